//! All the links of a grid, whatever the agent.

use std::ops::Deref;

use glam::{IVec2, Vec3, Vec3Swizzles};

use crate::cells::{Rect, Stature};

/// A link in cell space, with x and z in the coordinates of nodes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PlacedLink {
    pub ends: [Vec3; 2],
    pub two_way: bool,
    /// In cells.
    pub cost: f64,
    pub stature: Stature,
    pub tag: u64,
}

impl PlacedLink {
    pub fn columns(&self) -> [IVec2; 2] {
        self.ends.map(|end| end.xz().floor().as_ivec2())
    }
}

#[derive(Debug, Default)]
pub(crate) struct LinkList {
    all: Vec<PlacedLink>,
    /// The column of each end, sorted by row.
    ends: Vec<IVec2>,
}

impl LinkList {
    pub fn new(all: Vec<PlacedLink>) -> Self {
        let mut ends = Vec::from_iter(all.iter().flat_map(PlacedLink::columns));
        ends.sort_unstable_by_key(|end| end.y);
        Self { all, ends }
    }

    pub fn ends_in(&self, columns: Rect) -> impl Iterator<Item = IVec2> {
        let first = self.ends.partition_point(|end| end.y < columns.min.y);
        let rows = self.ends[first..]
            .iter()
            .copied()
            .take_while(move |end| end.y < columns.max.y);
        rows.filter(move |&end| columns.contains(end))
    }
}

impl Deref for LinkList {
    type Target = [PlacedLink];

    fn deref(&self) -> &[PlacedLink] {
        &self.all
    }
}
