//! The hexagons that faces touch. In 3D a board is level, at the height of its grid.

use std::collections::HashMap;

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use super::cover;
use super::walker::CellWalker;
use crate::grid::{CellShape, Patch, Rect, SOLID};

/// In cells: how far a hexagon reaches out of the square that has its number.
pub(super) const OVERHANG: i32 = 2;
/// A collider counts inside this share of a hexagon, since those drawn on tiles are seldom exact.
const CORE: f64 = 0.9;

/// The cells of `rect` that a convex face overlaps from above.
pub(super) fn touched(
    corners: &[DVec3],
    shape: CellShape,
    rect: Rect,
) -> impl Iterator<Item = IVec2> + use<> {
    let outline = Vec::from_iter(corners.iter().map(|corner| shape.to_regular(corner.xz())));
    let hexagon: [DVec2; 6] = std::array::from_fn(|side| shape.ends_of(side)[0] * CORE);
    let sides = outline.iter().zip(outline.iter().cycle().skip(1));
    let axes = sides.filter_map(|(a, b)| (*b - *a).perp().try_normalize());
    // Two convex shapes overlap unless a side of one of them parts them.
    let spans = axes
        .chain((0..3).map(|side| shape.normal(side)))
        .map(|axis| {
            let [low, high] = cover::extent(outline.iter().map(|corner| corner.dot(axis)));
            let reach = cover::extent(hexagon.map(|corner| corner.dot(axis)))[1];
            (axis, low - reach..high + reach)
        });
    let spans = Vec::from_iter(spans);
    near(corners, rect).cells().filter(move |&cell| {
        let centre = shape.regular_centre(cell);
        spans
            .iter()
            .all(|(axis, span)| span.contains(&centre.dot(*axis)))
    })
}

/// The cells of `rect` whose centres a face lies over.
pub(super) fn under(
    corners: &[DVec3],
    shape: CellShape,
    rect: Rect,
) -> impl Iterator<Item = IVec2> {
    let is_flat_on = cover::normal_of(corners).y != 0.0;
    let cells = near(corners, rect).cells().take_while(move |_| is_flat_on);
    cells.filter(move |&cell| cover::is_over(corners, sample(shape, cell)))
}

fn sample(shape: CellShape, cell: IVec2) -> DVec2 {
    shape.centre(cell) + (cover::SAMPLE - 0.5)
}

fn near(corners: &[DVec3], rect: Rect) -> Rect {
    let bounds = corners.iter().map(|&corner| [corner; 2]);
    let bounds = bounds.reduce(|[low, high], [at, _]| [low.min(at), high.max(at)]);
    bounds.map_or(Rect::default(), |bounds| {
        cover::cells_near(bounds).grown(OVERHANG).intersection(rect)
    })
}

/// Takes the faces near some cells, and gives their terrains.
pub(super) struct BoardBaker {
    shape: CellShape,
    rect: Rect,
    gait: Option<CellWalker>,
    has_floor: Vec<bool>,
    is_blocked: Vec<bool>,
    /// By cell and collider.
    crossings: HashMap<(usize, usize), Crossings>,
}

/// The faces of one collider that lie over and under a cell's centre.
#[derive(Default)]
struct Crossings {
    /// The lowest above a step: its height, and whether it faces up.
    above: Option<(f64, bool)>,
    has_underside_below: bool,
}

impl BoardBaker {
    pub fn new(shape: CellShape, rect: Rect, gait: Option<CellWalker>) -> Self {
        let count = rect.area() as usize;
        Self {
            shape,
            rect,
            has_floor: vec![gait.is_none(); count],
            is_blocked: vec![false; count],
            gait,
            crossings: HashMap::new(),
        }
    }

    pub fn add_face(&mut self, corners: &[DVec3], collider: usize, is_two_sided: bool) {
        let (shape, rect) = (self.shape, self.rect);
        let in_the_way = match &self.gait {
            Some(gait) => clipped(&clipped(corners, gait.step, 1.0), gait.height, -1.0),
            None => corners.to_vec(),
        };
        touched(&in_the_way, shape, rect)
            .for_each(|cell| self.is_blocked[rect.index_of(cell)] = true);
        let Some((gait, normal)) = self
            .gait
            .as_ref()
            .zip(cover::normal_of(corners).try_normalize())
        else {
            return;
        };
        let is_walkable = gait.can_stand_on(normal) || is_two_sided && gait.can_stand_on(-normal);
        for cell in under(corners, shape, rect) {
            let height =
                corners[0].y - normal.xz().dot(sample(shape, cell) - corners[0].xz()) / normal.y;
            self.has_floor[rect.index_of(cell)] |= is_walkable && height.abs() <= gait.step;
            let known = self
                .crossings
                .entry((rect.index_of(cell), collider))
                .or_default();
            if height <= gait.step {
                known.has_underside_below |= normal.y < 0.0;
            } else if known.above.is_none_or(|(lowest, _)| height < lowest) {
                known.above = Some((height, normal.y > 0.0));
            }
        }
    }

    pub fn finish(mut self) -> Patch {
        for (&(index, _), faces) in &self.crossings {
            let is_inside =
                faces.has_underside_below && faces.above.is_some_and(|(_, faces_up)| faces_up);
            self.is_blocked[index] |= is_inside;
        }
        let terrain = |(&has_floor, &is_blocked): (&bool, &bool)| {
            if has_floor && !is_blocked { 1 } else { SOLID }
        };
        Patch::Flat {
            rect: self.rect,
            terrains: self
                .has_floor
                .iter()
                .zip(&self.is_blocked)
                .map(terrain)
                .collect(),
        }
    }
}

/// The part of a face above `height`, or with a `sign` of -1, below it.
fn clipped(corners: &[DVec3], height: f64, sign: f64) -> Vec<DVec3> {
    let mut kept = Vec::new();
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let [start, end] = [from, to].map(|corner| (corner.y - height) * sign);
        kept.extend((start > 0.0).then_some(from));
        kept.extend(((start > 0.0) != (end > 0.0)).then(|| from.lerp(to, start / (start - end))));
    }
    kept
}
