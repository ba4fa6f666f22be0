//! Puts members on the floor, and keeps them out of its walls.

use glam::{DVec2, IVec2, Vec2, Vec3, Vec3Swizzles};

use super::plane::{Plane, lift};
use crate::cells::{Dir, Node, cell_at};
use crate::grid::{Edits, Ground};
use crate::search::Snapshot;
use crate::smooth::Point;
use crate::surface::{Footprint, Surface, centre_of, nearest_cell};

/// In cells: how far from a point a floor with room is looked for.
const FURTHEST_FLOOR: i32 = 24;
/// In cells. A longer move is made in pieces, so that it passes through nothing.
const LONGEST_PIECE: f64 = 0.4;
const MOST_PIECES: u32 = 48;
/// Out of one wall after another.
const MOST_PUSHES: usize = 4;
/// In cells: what keeps a body on whole cells from being rounded into the next.
const EDGE: f64 = 0.002;

/// The grid for members of one size.
#[derive(Clone, Copy)]
pub(super) struct Footing<'a> {
    pub snapshot: &'a Snapshot,
    pub plane: &'a Plane,
}

impl Footing<'_> {
    #[inline]
    pub fn feet_at(&self, point: Point) -> Vec3 {
        let height = self.snapshot.viewed().height_at(point.node, point.at);
        lift(self.plane.of_cells(point.at), height)
    }

    pub fn stand(&self, node: Node) -> Point {
        self.snapshot.sight().stand(node)
    }

    pub fn is_clear(&self, from: Point, to: Point) -> bool {
        self.snapshot.sight().is_clear(from, to)
    }

    pub fn is_in_region(&self, feet: Vec3) -> bool {
        let extent = self.snapshot.ground().layout().extent();
        extent.contains(cell_at(self.plane.in_cells(feet.xz())))
    }

    /// Whether the region is too far off to look for a floor in.
    pub fn is_far_outside(&self, feet: Vec3) -> bool {
        let extent = self.snapshot.ground().layout().extent();
        !(extent.grown(FURTHEST_FLOOR)).contains(cell_at(self.plane.in_cells(feet.xz())))
    }

    /// Whether no wall can touch a body in the cell.
    #[inline]
    pub fn is_in_the_open(&self, node: Node) -> bool {
        let tile = self.snapshot.tile(node);
        tile.moves[node.slot()] == u8::MAX && !tile.is_near_true_wall(node)
    }

    /// Whether the cell is in the open, and as high as all around it.
    #[inline]
    pub fn is_plain(&self, node: Node) -> bool {
        let (ground, tile) = (self.snapshot.ground(), self.snapshot.tile(node));
        let is_level = || {
            let height = ground.height(node);
            Dir::each(u8::MAX).all(|dir| ground.height(tile.step(node, dir)) == height)
        };
        self.is_in_the_open(node) && (!ground.has_heights() || is_level())
    }

    /// `feet` on its floor if a body fits there, or else the nearest place where one does.
    pub fn place(&self, feet: Vec3) -> Option<Point> {
        self.place_where(feet, |_| true)
    }

    /// The same, but off a closed cell it goes to a place that `is_preferred` if there is one.
    pub fn place_where(&self, feet: Vec3, is_preferred: impl Fn(Point) -> bool) -> Option<Point> {
        let (snapshot, surface) = (self.snapshot, self.snapshot.surface());
        let size = snapshot.ground().layout().extent().max.as_dvec2();
        let at = self
            .plane
            .in_cells(feet.xz())
            .clamp(DVec2::splat(EDGE), size - EDGE);
        let floor_at = |at: DVec2| {
            let point = lift((at + surface.origin()).as_vec2(), feet.y);
            let lowest = || surface.ground.nodes_at(cell_at(at)).next();
            surface
                .floor_under(point, snapshot.stature())
                .or_else(lowest)
        };
        let own = floor_at(at).filter(|&node| surface.is_open(node));
        let roomy = |node: Node| {
            self.with_room(self.stand(node))
                .filter(|_| snapshot.is_open(node))
        };
        let on_own_side = |node| {
            let reach = 2 * snapshot.sources.view.rules.size.reach() + 2;
            self.with_room(Point { node, at })
                .or_else(|| roomy(snapshot.viewed().nearest_usable(node, at, reach)?))
        };
        let around = |centre| roomy(floor_at(centre)?);
        let preferred = |centre| around(centre).filter(|&point| is_preferred(point));
        (own.and_then(on_own_side)
            .filter(|&point| point.at == at || is_preferred(point)))
        .or_else(|| nearest_cell(at, FURTHEST_FLOOR, preferred))
        .or_else(|| own.and_then(on_own_side))
        .or_else(|| nearest_cell(at, FURTHEST_FLOOR, around))
    }

    /// Whether no baked wall or edited cell lies on the straight way.
    pub fn crosses_only_obstacles(
        &self,
        (baked, edits): (&Ground, &Edits),
        from: Point,
        to: Point,
    ) -> bool {
        let exact = baked.exact().filter(|_| self.snapshot.ground().is_exact());
        let ground = exact.unwrap_or(baked);
        let baked = Surface {
            ground,
            ..self.snapshot.surface()
        };
        let mut is_edited = false;
        let walk = baked.walk_listing(from.node, from.at, to.at, |node| {
            is_edited |= edits.is_solid(ground.cell(node), node.floor());
        });
        walk.end().is_some() && !is_edited
    }

    fn with_room(&self, point: Point) -> Option<Point> {
        match self.snapshot.footprint() {
            Some(footprint) => self.snapshot.spot_near(footprint, point),
            None => self
                .snapshot
                .is_open(point.node)
                .then(|| self.within_cell(point)),
        }
    }

    /// Where a move of `step` ends. It slides along walls.
    pub fn moved(&self, mut point: Point, step: Vec2) -> Point {
        let step = self.plane.in_cells(step);
        let footprint = self.snapshot.footprint();
        let longest =
            footprint.map_or(LONGEST_PIECE, |own| LONGEST_PIECE.min(0.8 * own.half_width));
        let pieces = (step.abs().element_sum() / longest) as u32 + 1;
        let piece = step / f64::from(pieces);
        for _ in 0..pieces.min(MOST_PIECES) {
            point = match footprint {
                Some(footprint) => self.among_walls(footprint, point, piece).unwrap_or(point),
                None => self.over_cells(point, piece),
            };
        }
        point
    }

    /// `None` where the body is wedged.
    #[inline]
    fn among_walls(
        &self,
        footprint: &Footprint,
        mut point: Point,
        mut step: DVec2,
    ) -> Option<Point> {
        for _ in 0..=MOST_PUSHES {
            point = self.moved_across(point, step)?;
            let mut barriers = self.snapshot.viewed().barriers(point.node);
            match barriers.find_map(|barrier| footprint.way_out(barrier, point.at)) {
                Some(push) => step = push,
                None => return Some(point),
            }
        }
        None
    }

    #[inline]
    fn moved_across(&self, from: Point, step: DVec2) -> Option<Point> {
        let at = from.at + step;
        let offset = cell_at(at) - from.node.at();
        if offset == IVec2::ZERO {
            return Some(Point { at, ..from });
        }
        let (tile, dir) = (self.snapshot.tile(from.node), Dir::towards(offset));
        let is_a_move = offset == dir.offset()
            && tile.moves[from.node.slot()] & dir.bit() != 0
            && !tile.byways.forks_at(from.node);
        let node = match is_a_move {
            true => tile.step(from.node, dir),
            false => self.snapshot.surface().walk(from.node, from.at, at).end()?,
        };
        Some(Point { node, at })
    }

    #[inline]
    fn over_cells(&self, from: Point, step: DVec2) -> Point {
        let mut point = self.within_cell(Point {
            at: from.at + step,
            ..from
        });
        for axis in [IVec2::X, IVec2::Y] {
            let offset = (cell_at(point.at) - point.node.at()) * axis;
            if offset != IVec2::ZERO {
                let node = self.snapshot.step(point.node, Dir::towards(offset));
                point = self.within_cell(Point { node, ..point });
            }
        }
        point
    }

    /// On whole cells: `point`, kept off the closed sides and corners of its cell. A body wider than
    /// a cell has a view that closes the cells where it lacks room, and keeps among their centres.
    #[inline]
    fn within_cell(&self, point: Point) -> Point {
        let (moves, centre) = (self.snapshot.moves(point.node), centre_of(point.node));
        if moves == u8::MAX {
            return point;
        }
        let (radius, mut offset) = (self.snapshot.radius.clamp(EDGE, 0.5), point.at - centre);
        // A closed side hides the corners at its ends.
        let juts = |corner: &Dir| corner.flanks().iter().all(|side| moves & side.bit() != 0);
        for corner in Dir::each(!moves & !Dir::STRAIGHT_BITS).filter(juts) {
            let corner = corner.offset().as_dvec2() / 2.0;
            let (away, distance) = (offset - corner).normalize_and_length();
            if distance < radius && away.dot(corner) < 0.0 {
                offset = corner + away * radius;
            }
        }
        for side in Dir::each(!moves & Dir::STRAIGHT_BITS) {
            let outwards = side.offset().as_dvec2();
            offset -= outwards * (offset.dot(outwards) - (0.5 - radius)).max(0.0);
        }
        Point {
            at: centre + offset,
            ..point
        }
    }
}
