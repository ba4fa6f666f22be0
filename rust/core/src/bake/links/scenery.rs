//! The true floors of a window, at any point.

use std::f64::consts::FRAC_PI_4;

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use crate::bake::column::{Stand, snapped};
use crate::bake::cover;
use crate::bake::tile::TileBaker;
use crate::bake::walker::CellWalker;
use crate::grid::{Floor, Rect};
use crate::ordering::OrderBy;

/// Points are looked up this far off, in cells, because levels put seams on round numbers.
const OFF_SEAMS: DVec2 = DVec2::new(0.000_213, 0.000_131);
/// A body that overhangs is moved back this many times, by a fifth of its radius.
const SETTLING_STEPS: usize = 5;

/// A point on a walkable face.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub at: DVec2,
    pub height: f64,
    pub face: u32,
}

impl Spot {
    pub fn point(self) -> DVec3 {
        DVec3::new(self.at.x, self.height, self.at.y)
    }
}

pub(super) struct Scenery<'a> {
    pub tile: &'a TileBaker,
    pub gait: &'a CellWalker,
}

pub(super) fn cell_of(point: DVec2) -> IVec2 {
    point.floor().as_ivec2()
}

impl<'a> Scenery<'a> {
    pub fn new(tile: &'a TileBaker, gait: &'a CellWalker) -> Self {
        Self { tile, gait }
    }

    fn index_of(&self, cell: IVec2) -> Option<usize> {
        let window = self.tile.window;
        window.contains(cell).then(|| window.index_of(cell))
    }

    /// The floors of a whole cell, lowest first.
    pub fn column(&self, cell: IVec2) -> (&'a [Stand], &'a [Floor]) {
        self.index_of(cell).map_or((&[], &[]), |index| {
            let stands = self.tile.stands_in(index);
            let first = self.tile.starts[index] as usize;
            (stands, &self.tile.floors[first..][..stands.len()])
        })
    }

    /// The number of the open floor of a whole cell that `point` is on.
    pub fn open_floor(&self, point: DVec3) -> Option<usize> {
        let near = self.gait.step + self.gait.rise * 0.75;
        let is_it = |stand: &Stand| stand.is_open && (stand.height - point.y).abs() <= near;
        self.column(cell_of(point.xz())).0.iter().position(is_it)
    }

    /// What a face gains for each cell along x and z.
    pub fn slope_of(&self, face: u32) -> DVec2 {
        let normal = self.tile.faces.all[face as usize].normal;
        -normal.xz() / normal.y
    }

    /// Every walkable face over or under `at` that is within `heights` there.
    pub fn spots(&self, at: DVec2, [low, high]: [f64; 2]) -> impl Iterator<Item = Spot> {
        let (low, high) = (low.max(self.gait.lowest), high.min(self.gait.highest));
        let pieces = self
            .index_of(cell_of(at))
            .into_iter()
            .flat_map(|index| self.tile.pieces_in(index));
        let pieces =
            pieces.filter(move |piece| piece.is_walkable && piece.high >= low && piece.low <= high);
        pieces.filter_map(move |piece| {
            let (face, corners) = (piece.face, self.tile.faces.corners(piece.face));
            let height = snapped(corners[0].y + self.slope_of(face).dot(at - corners[0].xz()));
            ((low..=high).contains(&height) && cover::is_over(corners, at + OFF_SEAMS))
                .then_some(Spot { at, height, face })
        })
    }

    /// The highest of them that is within `range` of `height`.
    pub fn spot_near(&self, at: DVec2, height: f64, range: f64) -> Option<Spot> {
        let spots = self.spots(at, [height - range, height + range]);
        spots.max_by(|a, b| a.height.total_cmp(&b.height).then(a.face.cmp(&b.face)))
    }

    /// Where the floor of `from` is at another point, if it goes on that far with at most a step.
    pub fn continued(&self, from: Spot, at: DVec2) -> Option<Spot> {
        let height = from.height + self.slope_of(from.face).dot(at - from.at);
        self.spot_near(at, height, self.gait.step)
    }

    /// The last point on the floor of `from`, going towards `beyond`, which is not on it.
    pub fn edge_towards(&self, from: Spot, mut beyond: DVec2) -> Spot {
        let mut last = from;
        for _ in 0..9 {
            let middle = last.at.midpoint(beyond);
            match self.continued(from, middle) {
                Some(spot) => last = spot,
                None => beyond = middle,
            }
        }
        last
    }

    /// A place at or near `at`, on the floor of `from`, with floor under all of a body. If the body
    /// can go a little further `inward` to a whole cell that is open, it does: a query with no size
    /// sees only those.
    pub fn standing(&self, from: Spot, at: DVec2, inward: DVec2, radius: f64) -> Option<Spot> {
        let range = self.gait.step + self.gait.rise * from.at.distance(at);
        let first =
            (self.continued(from, at)).or_else(|| self.spot_near(at, from.height, range))?;
        let spot = self.settled(first, inward, radius)?;
        let is_open = |spot: &Spot| self.open_floor(spot.point()).is_some();
        let further = [0.33, 0.67, 1.0].into_iter().filter_map(|cells| {
            let next = self
                .continued(spot, spot.at + inward * cells)
                .filter(is_open)?;
            self.overhang(next, inward, radius)
                .is_none()
                .then_some(next)
        });
        Some(spot)
            .filter(is_open)
            .into_iter()
            .chain(further)
            .next()
            .or(Some(spot))
    }

    fn settled(&self, mut spot: Spot, inward: DVec2, radius: f64) -> Option<Spot> {
        for _ in 0..=SETTLING_STEPS {
            let Some(outward) = self.overhang(spot, inward, radius) else {
                return Some(spot);
            };
            let back = outward.try_normalize()? * radius / SETTLING_STEPS as f64;
            spot = self.continued(spot, spot.at - back)?;
        }
        None
    }

    /// The sum of the directions in which a body's rim has no floor. `None` when it has all around.
    fn overhang(&self, spot: Spot, first: DVec2, radius: f64) -> Option<DVec2> {
        let turn = DVec2::from_angle(FRAC_PI_4);
        let ways = std::iter::successors(Some(first), |&way| Some(turn.rotate(way))).take(8);
        // A hair inside, as a body is put exactly its radius from a ledge.
        let lacks_floor = |way: &DVec2| {
            self.continued(spot, spot.at + *way * radius * 0.99)
                .is_none()
        };
        ways.filter(lacks_floor).reduce(|sum, way| sum + way)
    }

    /// Whether a body there is outside every solid. A sweep from there meets any that it enters.
    pub fn is_outside_solids(&self, spot: Spot) -> bool {
        let near = self.gait.step + self.gait.rise;
        let stands = self.column(cell_of(spot.at)).0.iter();
        let mut own = stands.filter(|stand| (stand.height - spot.height).abs() <= near);
        own.any(|stand| stand.is_clear)
    }

    /// The faces that may have a part in `cells` between two heights, each once.
    pub fn faces_in(&self, cells: Rect, [low, high]: [f64; 2]) -> Vec<u32> {
        let indices = cells.cells().filter_map(|cell| self.index_of(cell));
        let pieces = indices.flat_map(|index| self.tile.own_pieces(index));
        let pieces = pieces.chain(self.tile.sheets.iter().copied());
        let near = pieces.filter(|piece| piece.high > low && piece.low < high);
        let mut faces = Vec::from_iter(near.map(|piece| piece.face));
        faces.order();
        faces.dedup();
        faces
    }
}
