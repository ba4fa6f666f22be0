//! The boxes with which to ask a physics engine for the colliders of some cells.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use glam::{Affine3A, BVec3, IVec2, Vec3};

use super::Settings;
use super::settings::cuts;
use crate::grid::{Frame, Rect};
use crate::ordering::OrderBy;

/// How far past its cells a box reaches, in cells and in height.
const MARGIN: f32 = 0.05;
/// The top of a closed mesh is found up to this far above the span, so that cells deep inside it
/// are known to be solid.
const OVERHEAD: f32 = 500.0;
/// Godot Physics looks at no more than 2,048 shapes for one query, excluded ones among them. A
/// probe is four boxes large.
const MOST_HIDDEN: usize = 400;
/// Hidden shapes are counted in squares of `1 << HIDDEN_SHIFT` cells.
const HIDDEN_SHIFT: u32 = 2;
/// How far from the origin [`Sweep::everywhere`] looks.
const EVERYWHERE: i32 = 1 << 14;

/// A corner, how far to reach from it, and whether it is at the top.
type ProbeBox = ([i32; 2], [i32; 2], bool);

/// First come boxes that cover the cells. But engines overlook a face whose back is to the middle
/// of the box, so then come probes: boxes whose middles are the corners of the first ones. Any face
/// in a box has one of its eight corners in front.
pub struct Sweep {
    start: Frame,
    frame: Frame,
    span: [f32; 2],
    boxes: Vec<Rect>,
    probes: BTreeSet<ProbeBox>,
    /// Those that stand in for crowded ones, finished or not. Neighbours share most of them.
    finer_probes: BTreeSet<ProbeBox>,
    /// How many of `boxes` have not been split. They come first.
    unsplit: usize,
    /// By the row and column of their square.
    hidden: BTreeMap<(i32, i32), usize>,
}

impl Sweep {
    /// Covers all that decides the floors and links of `rects`.
    pub fn new(settings: &Settings, rects: &[Rect]) -> Self {
        let mut boxes = Vec::new();
        for &rect in rects {
            let window = settings.reading(rect);
            let mut top = window.min.y;
            // Each row of boxes completes a band.
            let bands = match settings.link_anchors(rect) {
                anchors if anchors.is_empty() => settings.bands(rect),
                anchors => settings.bands(anchors),
            };
            let rows = |band| settings.window(band).union(settings.link_window(band));
            for bottom in bands.into_iter().map(|band| rows(band).max.y) {
                let columns = cuts(window.min.x, window.min.x, window.max.x);
                boxes.extend(columns.filter(|_| top < bottom).map(|(left, right)| Rect {
                    min: IVec2::new(left, top),
                    max: IVec2::new(right, bottom),
                }));
                top = bottom;
            }
        }
        boxes.order_by_key(|rect| Reverse(rect.min.y));
        Self::of(settings.frame, settings.span(), boxes)
    }

    /// Covers any level, whatever the region.
    pub fn everywhere(frame: Frame) -> Self {
        let span = [-2.0 * OVERHEAD, 2.0 * OVERHEAD];
        Self::of(frame, span, vec![Rect::default().grown(EVERYWHERE)])
    }

    fn of(frame: Frame, span: [f32; 2], boxes: Vec<Rect>) -> Self {
        Self {
            start: frame,
            frame,
            span,
            unsplit: boxes.len(),
            hidden: BTreeMap::new(),
            boxes,
            probes: BTreeSet::new(),
            finer_probes: BTreeSet::new(),
        }
    }

    /// The grid may be on a ship that sails on while its level is read.
    pub fn follow(&mut self, frame: &Frame) {
        self.frame = *frame;
    }

    /// Where something that moves with the grid was when the sweep began.
    pub fn to_start(&self, now: Affine3A) -> Affine3A {
        if self.frame == self.start {
            return now;
        }
        self.start.cells_to_world() * self.frame.world_to_cells() * now
    }

    /// No box is left in the rows before this one.
    pub fn frontier(&self) -> i32 {
        let next = &self.boxes[self.unsplit.saturating_sub(1)..];
        next.iter().map(|rect| rect.min.y).min().unwrap_or(i32::MAX)
    }

    /// The least and greatest corner in the world. It stays until it is finished or split.
    pub fn next_box(&self) -> Option<[Vec3; 2]> {
        Some(self.around(*self.boxes.last()?, self.span))
    }

    /// Notes a shape that has been read and is excluded from further queries.
    pub fn hide(&mut self, position: Vec3) {
        let square = self.start.cell_at(position) >> HIDDEN_SHIFT;
        *self.hidden.entry((square.y, square.x)).or_default() += 1;
    }

    fn may_hide_others(&self, rect: Rect) -> bool {
        let Rect { min, max } = rect.blocks(HIDDEN_SHIFT);
        let rows = (min.y..max.y).take_while(|_| !self.hidden.is_empty());
        let squares = rows.flat_map(|row| self.hidden.range((row, min.x)..(row, max.x)));
        rect.area() > 1 << (2 * HIDDEN_SHIFT)
            && squares.map(|(_, count)| count).sum::<usize>() > MOST_HIDDEN
    }

    /// For a box whose query had room left. It is split instead if hidden shapes may have filled it.
    pub fn finish_box(&mut self) {
        if self
            .boxes
            .last()
            .is_some_and(|&rect| self.may_hide_others(rect))
            && self.split_box()
        {
            return;
        }
        let Some(Rect { min, max }) = self.boxes.pop() else {
            return;
        };
        self.unsplit = self.unsplit.min(self.boxes.len());
        for corner in [min, max, min.with_x(max.x), max.with_x(min.x)] {
            let probes = [false, true].map(|is_top| (corner.into(), (max - min).into(), is_top));
            self.probes.extend(probes);
        }
    }

    /// Halves the box. False if it is a single cell.
    pub fn split_box(&mut self) -> bool {
        let Some(whole) = self.boxes.pop_if(|rect| rect.area() > 1) else {
            return false;
        };
        self.unsplit = self.unsplit.min(self.boxes.len());
        let axis = whole.size().max_position();
        let (mut first, mut second) = (whole, whole);
        first.max[axis] = whole.min[axis].midpoint(whole.max[axis]);
        second.min[axis] = first.max[axis];
        self.boxes.extend([first, second]);
        true
    }

    /// The next box to probe, by its corners in the world.
    pub fn next_probe(&self) -> Option<[Vec3; 2]> {
        let &(corner, reach, is_top) = self.probes.last()?;
        let (corner, reach) = (IVec2::from(corner), IVec2::from(reach));
        let [low, high] = self.span;
        let span = if is_top {
            [low, 2.0 * (high + OVERHEAD) - low]
        } else {
            [2.0 * low - high, high]
        };
        Some(self.around(Rect::new(corner - reach, reach * 2), span))
    }

    /// Moves on from the box of [`Self::next_probe`].
    pub fn finish_probe(&mut self) {
        self.probes.pop_last();
    }

    /// Replaces the probe with those of smaller boxes, if there are any.
    pub fn split_probe(&mut self) {
        let Some((corner, reach, _)) = self.probes.pop_last() else {
            return;
        };
        let (corner, reach) = (IVec2::from(corner), IVec2::from(reach));
        let Some(shift) = (reach.max_element() - 1).checked_ilog2() else {
            return;
        };
        let Rect { min, max } = Rect::new(corner - reach, reach * 2).blocks(shift);
        for corner in (Rect { min, max: max + 1 }).cells() {
            for is_top in [false, true] {
                let probe = ((corner << shift).into(), [1 << shift; 2], is_top);
                if self.finer_probes.insert(probe) {
                    self.probes.insert(probe);
                }
            }
        }
    }

    /// The least and greatest corner in the world of any `cells`.
    pub fn box_over(&self, cells: Rect) -> [Vec3; 2] {
        self.around(cells, self.span)
    }

    fn around(&self, rect: Rect, [low, high]: [f32; 2]) -> [Vec3; 2] {
        let min = Vec3::new(rect.min.x as f32, low, rect.min.y as f32) - MARGIN;
        let max = Vec3::new(rect.max.x as f32, high, rect.max.y as f32) + MARGIN;
        let corners = box_corners([min, max]).map(|corner| self.frame.to_world(corner));
        corners.fold([Vec3::MAX, Vec3::MIN], |[min, max], at| {
            [min.min(at), max.max(at)]
        })
    }
}

/// The eight corners of the box from `min` to `max`.
pub fn box_corners([min, max]: [Vec3; 2]) -> impl Iterator<Item = Vec3> {
    (0..8).map(move |bits| {
        Vec3::select(
            BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0),
            max,
            min,
        )
    })
}

/// The lowest and highest corner around a box that `place` has moved.
pub fn bounds_after(place: glam::Affine3A, corners: [Vec3; 2]) -> [Vec3; 2] {
    let grow = |[low, high]: [Vec3; 2], at: Vec3| [low.min(at), high.max(at)];
    box_corners(corners)
        .map(|corner| place.transform_point3(corner))
        .fold([Vec3::MAX, Vec3::MIN], grow)
}
