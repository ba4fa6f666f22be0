//! An order in a world of several grids, which may have to leave the agent's own.

use glam::Vec3;

use super::Order;
use super::route::LinkAhead;
use crate::follow::answer::AgentPath;
use crate::follow::situation::Situation;
use crate::follow::transfer::{Guidance, Transfer, entry_reach};
use crate::search::PathLink;

/// The least time between two searches for the sake of changes on other grids, in seconds.
const CHANGE_PAUSE: f32 = 0.5;

#[derive(Debug, Default)]
pub(super) struct Onward {
    /// The goal is on another storey, however near it looks.
    is_goal_elsewhere: bool,
    /// A search of this grid has fallen short of it.
    is_cut_off: bool,
    /// `transfer` has been worked out since the last search.
    is_guided: bool,
    pub transfer: Option<Transfer>,
    /// The [`Outlook::others_version`](crate::follow::Outlook::others_version) that it goes by.
    version: u64,
}

impl Onward {
    fn looks_further(&self) -> bool {
        self.is_goal_elsewhere || self.is_cut_off
    }
}

impl Order {
    pub fn set_other_grids(&mut self, are_joined: bool, is_goal_elsewhere: bool) {
        let was_elsewhere = self.is_goal_elsewhere();
        if are_joined || is_goal_elsewhere {
            self.onward.get_or_insert_default().is_goal_elsewhere = is_goal_elsewhere;
        } else {
            self.onward = None;
        }
        if was_elsewhere != is_goal_elsewhere {
            self.replan();
        }
    }

    /// The way beyond a link may have been shut since the link was chosen.
    pub(super) fn note_other_grids(&mut self, version: u64) {
        let Some(onward) = &self.onward else {
            return;
        };
        let is_current = onward.transfer.is_none()
            || onward.version == version
            || self.replan_after(CHANGE_PAUSE);
        if let Some(onward) = self.onward.as_mut().filter(|_| is_current) {
            onward.version = version;
        }
    }

    pub(super) fn is_goal_elsewhere(&self) -> bool {
        self.onward
            .as_ref()
            .is_some_and(|onward| onward.is_goal_elsewhere)
    }

    /// Whether its next search has to wait for [`Self::guide`].
    pub fn lacks_guidance(&self) -> bool {
        self.onward
            .as_ref()
            .is_some_and(|onward| onward.looks_further() && !onward.is_guided)
    }

    pub fn guide(&mut self, guidance: Guidance, body: Situation) {
        let Some(onward) = &mut self.onward else {
            return;
        };
        onward.is_guided = true;
        onward.transfer = match guidance {
            Guidance::Leave(transfer) => Some(transfer),
            _ => None,
        };
        if guidance == Guidance::NoWay {
            self.ask_for_path(body);
            self.take_path(AgentPath::default(), body);
        }
    }

    /// Where the search that starts now should lead, if not to the goal.
    pub(super) fn take_entry(&mut self) -> Option<Vec3> {
        let onward = self.onward.as_mut()?;
        let is_guided = std::mem::take(&mut onward.is_guided);
        onward.transfer = onward.transfer.filter(|_| is_guided);
        Some(onward.transfer?.link.from)
    }

    /// Leads a path to the entry of the transfer on over its link. The last leg is only a guess at
    /// the way, until the other grid has been searched.
    pub(super) fn add_transfer(&self, path: &mut AgentPath, body: Situation) -> Option<()> {
        let (link, end) = (self.onward.as_ref()?.transfer?.link, *path.points.last()?);
        let gap = end.distance(link.from);
        (!path.partial || gap <= entry_reach(body.settings.radius, body.footing.cell_length()))
            .then_some(())?;
        let is_own_point = gap > body.settings.radius / 4.0
            || path
                .links
                .last()
                .is_some_and(|last| last.index + 2 == path.points.len());
        path.points
            .truncate(path.points.len() - usize::from(!is_own_point && path.points.len() > 1));
        path.links.push(PathLink {
            index: path.points.len(),
            tag: link.tag,
            width: link.width,
            arc_height: link.arc_height,
        });
        path.points.extend([link.from, link.to, self.goal()?]);
        path.partial = false;
        Some(())
    }

    /// Returns whether other grids should be tried before a path that falls short is taken.
    pub(super) fn try_other_grids(&mut self) -> bool {
        let onward = self
            .onward
            .as_mut()
            .filter(|onward| !onward.looks_further());
        onward.map(|onward| onward.is_cut_off = true).is_some()
    }

    pub(super) fn forget_other_grids(&mut self) {
        if let Some(onward) = &mut self.onward {
            **onward = Onward {
                is_goal_elsewhere: onward.is_goal_elsewhere,
                ..Onward::default()
            };
        }
    }

    /// The grid that `link` leads to, if that is another.
    pub(super) fn grid_beyond(&self, link: &LinkAhead) -> Option<u64> {
        let transfer = self.onward.as_ref()?.transfer?;
        (transfer.link.tag == link.link.tag && self.route.is_last_link(link.link))
            .then_some(transfer.grid)
    }

    pub fn new_grid(&self) -> Option<u64> {
        self.new_grid
    }

    pub fn note_new_crowd(&mut self) {
        (self.onward, self.new_grid) = (None, None);
    }
}
