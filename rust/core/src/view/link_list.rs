//! All the links of a grid, whatever the agent.

use std::ops::Deref;

use glam::{IVec2, Vec3, Vec3Swizzles};

use crate::cells::{Link, Rect, Stature};
use crate::ordering::OrderBy;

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
    /// Of a generated link.
    pub fit: Option<BodyFit>,
    pub tag: u64,
}

/// The bodies that a [`GeneratedLink`](crate::cells::GeneratedLink) was made for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BodyFit {
    pub for_wider_than: f32,
    pub head_room: f32,
    /// Half its width in cells. The bake found floor this far around each end.
    pub floor_radius: f32,
}

impl PlacedLink {
    fn for_wider_than(&self) -> f32 {
        self.fit.map_or(0.0, |fit| fit.for_wider_than)
    }

    pub fn columns(&self) -> [IVec2; 2] {
        self.ends.map(|end| end.xz().floor().as_ivec2())
    }
}

/// Which links an agent takes. Agents that take the same ones have equal filters, and share a view.
/// The default is that of a point with every layer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct LinkFilter {
    barred_layers: u32,
    /// The greatest width that is too narrow.
    too_narrow: f32,
    /// It also takes the generated links that are meant for wider agents.
    is_every_size: bool,
}

impl LinkFilter {
    /// For landmarks, which serve every agent.
    pub const ALL: Self = Self {
        barred_layers: 0,
        too_narrow: 0.0,
        is_every_size: true,
    };

    pub fn allows(&self, link: &PlacedLink) -> bool {
        (link.layers & !self.barred_layers != 0 || link.tag == Link::PASSAGE_TAG)
            && (link.width == 0.0 || link.width > self.too_narrow)
            && (self.is_every_size || link.for_wider_than() <= self.too_narrow)
    }
}

/// An agent fits a link that is narrower by this share, which is rounding.
const WIDTH_ROUNDING: f32 = 1e-5;

#[derive(Debug, Default)]
pub(crate) struct LinkList {
    all: Vec<PlacedLink>,
    /// The column of each end and the index of its link, sorted by row.
    ends: Vec<(IVec2, u32)>,
    /// Every layer that a link is on.
    layers: u32,
    /// Every width that decides who takes a link, rising.
    widths: Vec<f32>,
}

impl LinkList {
    pub fn new(all: Vec<PlacedLink>) -> Self {
        let ends =
            (all.iter().zip(0..)).flat_map(|(link, index)| link.columns().map(|end| (end, index)));
        let mut ends = Vec::from_iter(ends);
        ends.order_by_key(|(end, _)| end.y);
        let mut widths = Vec::from_iter(
            all.iter()
                .flat_map(|link| [link.width, link.for_wider_than()]),
        );
        widths.order_by(f32::total_cmp);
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
            is_every_size: false,
        }
    }

    /// Whether a point leaves some links to wider agents.
    pub fn has_sizes(&self) -> bool {
        self.all.iter().any(|link| link.for_wider_than() > 0.0)
    }

    pub fn ends_in(&self, columns: Rect) -> impl Iterator<Item = IVec2> {
        self.with_end_in(columns).map(|(end, _)| end)
    }

    /// Each end that is in `columns`, with its link.
    pub fn with_end_in(&self, columns: Rect) -> impl Iterator<Item = (IVec2, &PlacedLink)> {
        let first = self.ends.partition_point(|(end, _)| end.y < columns.min.y);
        let rows = (self.ends[first..].iter()).take_while(move |(end, _)| end.y < columns.max.y);
        rows.filter(move |(end, _)| columns.contains(*end))
            .map(|&(end, index)| (end, &self.all[index as usize]))
    }
}

impl Deref for LinkList {
    type Target = [PlacedLink];

    fn deref(&self) -> &[PlacedLink] {
        &self.all
    }
}
