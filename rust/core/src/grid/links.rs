//! The grid's links. Changes to them are gathered, and passed on before the grid is next read.

use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};
use slotmap::SlotMap;

use super::Grid;
use super::generated_links::PlacedGenerated;
use crate::Error;
use crate::cells::{Link, LinkId, Rect};
use crate::view::{LinkList, PlacedLink};

/// Moving a grid with its links changes them by rounding: a cost by this share, and an end by this
/// many cells. That must not count as a change.
const COST_ROUNDING: f64 = 1e-4;
const END_ROUNDING: f32 = 1e-3;

#[derive(Default)]
pub(super) struct Links {
    /// With their ends in cell space, so that they move with the grid, and as searches see them.
    all: SlotMap<LinkId, (Link, Option<PlacedLink>)>,
    /// The old and new ends of those that have changed, in the coordinates of nodes.
    changed_ends: Vec<Rect>,
    pub generated: PlacedGenerated,
    /// For the one-way edges between squares.
    pub passages: Vec<PlacedLink>,
    pub are_passages_stale: bool,
}

impl Links {
    pub fn have_changed(&self) -> bool {
        !self.changed_ends.is_empty()
    }
}

impl Grid {
    pub(crate) fn has_links(&self) -> bool {
        !self.links.all.is_empty() || !self.ground().links().is_empty()
    }

    /// The link's ends are in the world, and move with the grid from then on.
    pub fn add_link(&mut self, link: Link) -> Result<LinkId, Error> {
        let id = self.links.all.insert((self.link_in_cells(link)?, None));
        self.place_link(id);
        Ok(id)
    }

    /// Does nothing when `id` has been removed.
    pub fn replace_link(&mut self, id: LinkId, link: Link) -> Result<(), Error> {
        let link = self.link_in_cells(link)?;
        if let Some((known, _)) = self.links.all.get_mut(id) {
            *known = link;
            self.place_link(id);
        }
        Ok(())
    }

    /// Does nothing when `id` has been removed.
    pub fn remove_link(&mut self, id: LinkId) {
        let placed = self.links.all.remove(id).and_then(|(_, placed)| placed);
        self.note_link_change(placed);
    }

    /// For when the grid has moved, or has other cells or another stature.
    pub(super) fn place_links(&mut self) {
        for id in Vec::from_iter(self.links.all.keys()) {
            self.place_link(id);
        }
        self.place_generated_links();
        self.links.are_passages_stale = true;
    }

    /// Passes the changes on to the views, the tables and the game.
    pub(super) fn publish_links(&mut self) {
        if std::mem::take(&mut self.links.are_passages_stale) {
            self.place_passages();
        }
        if self.links.changed_ends.is_empty() {
            return;
        }
        let ends = std::mem::take(&mut self.links.changed_ends);
        self.net_change.note_lasting();
        if self.has_exact_walls() {
            self.layers.exact.changes.rects.extend(&ends);
        }
        self.layers.whole.changes.rects.extend(ends);
        let placed = self.links.all.values().filter_map(|(_, placed)| *placed);
        self.views.links = Arc::new(LinkList::new(
            placed
                .chain(self.generated_links())
                .chain(self.links.passages.iter().copied())
                .collect(),
        ));
        self.publish(false);
    }

    fn place_link(&mut self, id: LinkId) {
        let (link, old) = self.links.all[id];
        let new = self.placed(&link);
        if !old
            .zip(new)
            .map_or(old == new, |(old, new)| is_same(&old, &new))
        {
            self.links.all[id].1 = new;
            self.note_link_change(old);
            self.note_link_change(new);
        }
    }

    fn note_link_change(&mut self, link: Option<PlacedLink>) {
        self.note_link_ends(link.iter().flat_map(PlacedLink::columns).map(Rect::of_cell));
    }

    /// `ends` are in the coordinates of nodes.
    pub(super) fn note_link_ends(&mut self, ends: impl Iterator<Item = Rect>) {
        let before = self.links.changed_ends.len();
        self.links.changed_ends.extend(ends);
        self.version += u64::from(self.links.changed_ends.len() > before);
    }

    /// `None` for one that costs too much to take, or is on no layer.
    pub(super) fn placed(&self, link: &Link) -> Option<PlacedLink> {
        let (frame, origin) = (&self.frame, self.region().min.as_vec2());
        let length = (frame
            .cells_to_world()
            .transform_vector3(link.to - link.from))
        .length();
        let cost = (f64::from(length) * f64::from(link.cost) + f64::from(link.extra_cost))
            / f64::from(frame.cell_length());
        // A hexagon reaches out of the square of cell space that has its number.
        let in_own_column = |end: Vec3| match frame.shape().is_hexagon() {
            true => {
                let cell = frame.shape().cell_at(end.xz().as_dvec2()).as_vec2();
                Vec3::new(cell.x + 0.5, 0.0, cell.y + 0.5)
            }
            false => end,
        };
        (cost.is_finite() && link.layers != 0).then(|| PlacedLink {
            ends: [link.from, link.to]
                .map(|end| in_own_column(end) - Vec3::new(origin.x, 0.0, origin.y)),
            two_way: link.two_way,
            cost,
            stature: self.stature,
            layers: link.layers,
            width: link.width,
            arc_height: link.arc_height,
            fit: None,
            tag: link.tag,
        })
    }

    fn link_in_cells(&self, link: Link) -> Result<Link, Error> {
        let link = Link {
            from: self.frame.to_cells(link.from),
            to: self.frame.to_cells(link.to),
            ..link
        };
        link.check().map(|()| link)
    }
}

fn is_same(old: &PlacedLink, new: &PlacedLink) -> bool {
    PlacedLink {
        cost: old.cost,
        ends: old.ends,
        ..*new
    } == *old
        && old.columns() == new.columns()
        && (0..2).all(|end| old.ends[end].abs_diff_eq(new.ends[end], END_ROUNDING))
        && (old.cost - new.cost).abs() <= COST_ROUNDING * old.cost
}
