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
    pub layers: u32,
    /// In world units, as is the arc's height.
    pub width: f32,
    pub arc_height: f32,
    pub tag: u64,
}

impl PlacedLink {
    pub fn columns(&self) -> [IVec2; 2] {
        self.ends.map(|end| end.xz().floor().as_ivec2())
    }
}

/// Which links an agent takes. Agents that take the same ones have equal filters, and share a view.
/// The default takes all.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct LinkFilter {
    barred_layers: u32,
    /// The greatest width that is too narrow.
    too_narrow: f32,
}

impl LinkFilter {
    pub fn allows(&self, link: &PlacedLink) -> bool {
        link.layers & !self.barred_layers != 0
            && (link.width == 0.0 || link.width > self.too_narrow)
    }
}

/// An agent fits a link that is narrower by this share, which is rounding.
const WIDTH_ROUNDING: f32 = 1e-5;

#[derive(Debug, Default)]
pub(crate) struct LinkList {
    all: Vec<PlacedLink>,
    /// The column of each end, sorted by row.
    ends: Vec<IVec2>,
    /// Every layer that a link is on.
    layers: u32,
    /// Every width, rising.
    widths: Vec<f32>,
}

impl LinkList {
    pub fn new(all: Vec<PlacedLink>) -> Self {
        let mut ends = Vec::from_iter(all.iter().flat_map(PlacedLink::columns));
        ends.sort_unstable_by_key(|end| end.y);
        let mut widths = Vec::from_iter(all.iter().map(|link| link.width));
        widths.sort_unstable_by(f32::total_cmp);
        widths.dedup();
        Self {
            layers: all.iter().fold(0, |layers, link| layers | link.layers),
            all,
            ends,
            widths,
        }
    }

    /// For an agent of this `width` in world units, which takes the layers in `mask`.
    pub fn filter(&self, mask: u32, width: f32) -> LinkFilter {
        let least = width * (1.0 - WIDTH_ROUNDING);
        let narrower = &self.widths[..self.widths.partition_point(|&width| width < least)];
        LinkFilter {
            barred_layers: self.layers & !mask,
            too_narrow: narrower.last().copied().unwrap_or(0.0),
        }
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
