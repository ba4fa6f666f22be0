//! The jumps and drops that a bake found. They are in cell space, so a change of region moves none.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{IVec2, Vec3, Vec3Swizzles};

use super::{Ground, Rect, TILE_SHIFT};
use crate::ordering::OrderBy;

/// A jump or a drop that a bake found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GeneratedLink {
    /// The cell that it is filed under: one at its ledge, in the rectangle that its ends span.
    pub anchor: IVec2,
    /// In cell space, in the order of travel.
    pub ends: [Vec3; 2],
    /// Whether it can also be taken from its end.
    pub two_way: bool,
    /// As [`Link::width`](super::Link::width), and never zero.
    pub width: f32,
    /// Only agents wider than this take it, in world units. The others have a shorter one.
    pub for_wider_than: f32,
    /// The tallest agent that clears it, along the grid's own up axis.
    pub head_room: f32,
    /// As [`Link::arc_height`](super::Link::arc_height).
    pub arc_height: f32,
}

impl GeneratedLink {
    /// The smallest rectangle that holds both ends.
    pub fn bounds(&self) -> Rect {
        let [from, to] = self.ends.map(|end| end.xz().floor().as_ivec2());
        Rect::new(
            from.min(to),
            (from.max(to).saturating_sub(from.min(to))).saturating_add(IVec2::ONE),
        )
    }

    /// Whether all its numbers are in range.
    pub(crate) fn is_sound(&self) -> bool {
        let amounts = [
            self.width,
            self.for_wider_than,
            self.head_room,
            self.arc_height,
        ];
        self.ends[0].distance(self.ends[1]).is_finite()
            && amounts
                .iter()
                .all(|amount| (0.0..f32::INFINITY).contains(amount))
            && self.width > 0.0
            && self.bounds().contains(self.anchor)
    }

    /// Whether both ends are in `region`.
    pub fn is_within(&self, region: Rect) -> bool {
        let has = |end: &Vec3| region.contains(end.xz().floor().as_ivec2());
        self.ends.iter().all(has)
    }
}

/// Every generated link that is anchored in a rectangle.
#[derive(Clone, Debug, PartialEq)]
pub struct LinkPatch {
    /// The cells.
    pub rect: Rect,
    /// Those with the same anchor keep this order.
    pub links: Vec<GeneratedLink>,
}

/// The generated links of a ground, in copy-on-write squares that are counted from cell (0, 0).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GeneratedLinks(Arc<BTreeMap<[i32; 2], Arc<[GeneratedLink]>>>);

fn square_of(cell: IVec2) -> [i32; 2] {
    (cell >> TILE_SHIFT).to_array()
}

impl GeneratedLinks {
    /// In an order that does not depend on how they were written.
    pub fn iter(&self) -> impl Iterator<Item = &GeneratedLink> {
        self.0.values().flat_map(|links| links.iter())
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// How many there are. One that can be taken both ways counts once.
    pub fn len(&self) -> usize {
        self.0.values().map(|links| links.len()).sum()
    }

    /// Drops those with an end outside `region`.
    pub fn keep_within(&mut self, region: Rect) {
        self.retain(|link| link.is_within(region));
    }

    /// Copies only the squares that lose a link.
    pub fn retain(&mut self, keeps: impl Fn(&GeneratedLink) -> bool) {
        for (&square, links) in self.0.clone().iter() {
            if !links.iter().all(&keeps) {
                self.set(square, links.iter().copied().filter(&keeps).collect());
            }
        }
    }

    /// Replaces those that are anchored in the patch's rectangle.
    fn write(&mut self, patch: &LinkPatch, region: Rect) {
        let rect = patch.rect.intersection(region);
        let mut by_square = BTreeMap::<_, Vec<_>>::new();
        let belongs = |link: &&GeneratedLink| rect.contains(link.anchor) && link.is_within(region);
        for link in patch.links.iter().filter(belongs) {
            by_square
                .entry(square_of(link.anchor))
                .or_default()
                .push(*link);
        }
        for square in rect.blocks(TILE_SHIFT).cells().map(|at| at.to_array()) {
            let mut links = by_square.remove(&square).unwrap_or_default();
            links.extend(
                self.in_square(square)
                    .iter()
                    .filter(|link| !rect.contains(link.anchor)),
            );
            links.order_by_key(|link| link.anchor.to_array());
            if links != self.in_square(square) {
                self.set(square, links);
            }
        }
    }

    fn in_square(&self, square: [i32; 2]) -> &[GeneratedLink] {
        self.0.get(&square).map_or(&[], |links| links)
    }

    fn set(&mut self, square: [i32; 2], links: Vec<GeneratedLink>) {
        let squares = Arc::make_mut(&mut self.0);
        match links.is_empty() {
            true => squares.remove(&square),
            false => squares.insert(square, links.into()),
        };
    }

    /// For each square that has links which `other` lacks, the cells that hold their ends.
    pub(crate) fn missing_from(&self, other: &Self) -> impl Iterator<Item = Rect> {
        let cells = |(&square, own): (&[i32; 2], &Arc<[GeneratedLink]>)| {
            let theirs = other.in_square(square);
            let is_shared = |link: &GeneratedLink| {
                let first =
                    theirs.partition_point(|at| at.anchor.to_array() < link.anchor.to_array());
                let mut same = theirs[first..]
                    .iter()
                    .take_while(|at| at.anchor == link.anchor);
                same.any(|at| at == link)
            };
            let own = if std::ptr::eq(&**own, theirs) {
                &[]
            } else {
                &**own
            };
            let missing = own.iter().filter(|link| !is_shared(link));
            missing.map(GeneratedLink::bounds).reduce(Rect::union)
        };
        self.0.iter().filter_map(cells)
    }

    /// Whether one is a clone of the other.
    pub(crate) fn is_clone_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Ground {
    /// The jumps and drops that its bake found.
    pub fn links(&self) -> &GeneratedLinks {
        &self.links
    }

    /// Takes those of `links` that have both ends in the region.
    pub fn set_links(&mut self, mut links: GeneratedLinks) {
        links.keep_within(self.region());
        self.links = links;
    }

    /// Replaces the links that are anchored in the patch. Those that leave the region are dropped.
    pub fn write_links(&mut self, patch: &LinkPatch) {
        self.links.write(patch, self.layout.region());
    }
}
