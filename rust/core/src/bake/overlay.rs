//! Keeps a grid's obstacles, areas and links as the game describes them.

use std::collections::BTreeMap;

use super::{Collider, Settings, stamp};
use crate::grid::{Effect, Grid, Link, LinkId, StampId};

/// What one node puts on a grid, in the world.
#[derive(Clone, Debug)]
pub enum Mark {
    /// An obstacle or an area.
    Shapes(Vec<Collider>, Effect),
    /// A way between two points.
    Link(Link),
}

#[derive(Default)]
struct Laid {
    stamps: Vec<StampId>,
    link: Option<LinkId>,
}

/// The marks on one grid, by their owners' keys.
#[derive(Default)]
pub struct Overlay {
    laid: BTreeMap<u64, Laid>,
}

impl Overlay {
    /// Replaces or removes what `key` has on `grid`. Cells that it covers both before and after
    /// never open in between, so paths and tables hear only of real changes.
    pub fn set(&mut self, grid: &mut Grid, settings: &Settings, key: u64, mark: Option<&Mark>) {
        let mut before = self.laid.remove(&key).unwrap_or_default();
        let mut laid = Laid::default();
        match mark {
            Some(Mark::Shapes(colliders, effect)) => {
                let stamps = colliders.iter().filter_map(|c| stamp(c, settings, *effect));
                laid.stamps
                    .extend(stamps.filter_map(|stamp| grid.add_stamp(stamp).ok()));
            }
            Some(&Mark::Link(link)) => {
                laid.link = match before.link {
                    Some(id) if grid.replace_link(id, link).is_ok() => before.link.take(),
                    _ => grid.add_link(link).ok(),
                };
            }
            None => {}
        }
        before
            .stamps
            .into_iter()
            .for_each(|id| grid.remove_stamp(id));
        before.link.into_iter().for_each(|id| grid.remove_link(id));
        if mark.is_some() {
            self.laid.insert(key, laid);
        }
    }
}
