//! The one model of floor and walls: what can be stood on, however narrow, and where it ends.
//!
//! Searches, smoothing, followers and steering all read the ground through a [`Surface`]. On exact
//! ground it knows the true walls, and on whole cells the cells' edges. Points are in the
//! coordinates of nodes.

mod clearance;
mod floor_map;
mod footprint;
mod heights;
mod walk;
mod wall;

use glam::{DVec2, IVec2, Vec3, Vec3Swizzles};

pub(crate) use floor_map::{FloorMap, edge_of, is_hidden};
pub(crate) use footprint::{Barrier, BodyShape, Footprint, Slab};
pub(crate) use walk::{Walk, nearest_cell};
pub use wall::Wall;

use crate::cells::{Boundary, Dir, Ground, Node, Rect, SOLID, Segment, Stature};

/// A set of terrains that may not be entered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Closed([u64; 4]);

impl Closed {
    pub fn with(mut self, costs: impl IntoIterator<Item = (u8, f32)>) -> Self {
        for (terrain, cost) in costs.into_iter().chain([(SOLID, f32::INFINITY)]) {
            let (word, bit) = (&mut self.0[usize::from(terrain / 64)], terrain % 64);
            *word = *word & !(1 << bit) | u64::from(cost.is_infinite()) << bit;
        }
        self
    }

    #[inline]
    pub fn holds(&self, terrain: u8) -> bool {
        self.0[usize::from(terrain / 64)] >> (terrain % 64) & 1 != 0
    }
}

/// A ground as one kind of agent may walk it.
#[derive(Clone, Copy)]
pub(crate) struct Surface<'a> {
    pub ground: &'a Ground,
    pub closed: &'a Closed,
    /// Of the agent, along the grid's own up axis. Lower ceilings are walls to it.
    pub height: f32,
}

/// The middle of the cell of `node`.
#[inline]
pub(crate) fn centre_of(node: Node) -> DVec2 {
    node.at().as_dvec2() + 0.5
}

impl Surface<'_> {
    #[inline]
    pub fn is_open(&self, node: Node) -> bool {
        !self.closed.holds(self.ground.terrain(node))
    }

    #[inline]
    pub fn beside(&self, node: Node, side: Dir) -> Option<Node> {
        let next = self.ground.beside(node, side)?;
        self.is_open(next).then_some(next)
    }

    /// The open floor that a walker steps on to at `point`, on that side. At the foot of a narrow
    /// stair one floor meets two, of which only one is joined to it.
    #[inline]
    pub fn beside_at(&self, node: Node, side: Dir, point: DVec2) -> Option<Node> {
        let (ground, at) = (self.ground, node.at() + side.offset());
        let joined = ground.beside(node, side);
        let may_fork = ground.floor_count() > 1
            && ground.layout().extent().contains(at)
            && self.is_cut(node.ahead(side, 1)) | self.is_cut(node)
            && joined.is_none_or(|joined| !self.holds(joined, point));
        let is_met = |&other: &Node| {
            let back = ground.beside(other, side.reversed());
            // Two floors that meet, and have no other to be joined to, are joined to each other.
            joined.or(back).is_some()
                && self.holds(other, point)
                && back.is_none_or(|back| !self.holds(back, point))
        };
        let rise = |other: &Node| {
            (ground.height(*other) - ground.height(node))
                .abs()
                .to_bits()
        };
        let met = may_fork.then(|| ground.nodes_at(at).filter(is_met).min_by_key(rise));
        met.flatten().or(joined).filter(|&next| self.is_open(next))
    }

    /// From cell space to the coordinates of nodes.
    #[inline]
    pub fn in_plane(&self, point: Vec3) -> DVec2 {
        point.xz().as_dvec2() - self.origin()
    }

    /// The cell-space place of the first node's corner.
    #[inline]
    pub fn origin(&self) -> DVec2 {
        self.ground.region().min.as_dvec2()
    }

    /// The true walls that stop this agent and whose bounds meet `columns`, with their heights.
    pub fn each_true_wall(&self, columns: Rect, mut visit: impl FnMut(Segment, f32)) {
        let cells = columns.moved(self.ground.region().min);
        self.ground
            .each_boundary_below(cells, self.height, |boundary| {
                visit(boundary.segment().moved(-self.origin()), boundary.height);
            });
    }

    /// False when no true wall passes through the column of `node`, on any floor.
    #[inline]
    pub fn is_cut(&self, node: Node) -> bool {
        self.ground.is_cut(node, self.height)
    }

    /// Whether true walls alone say where the floor ends on that side, though no floor is joined
    /// there. At the foot of a stair one floor meets two, and can be joined to only one of them.
    pub fn is_outlined(&self, node: Node, side: Dir) -> bool {
        let next = node.ahead(side, 1);
        self.ground.is_exact()
            && self.ground.beside(node, side).is_none()
            && self.ground.layout().extent().contains(next.at())
            && (self.is_cut(node) || self.is_cut(next))
            && !self.ground.has_edge(node, side)
    }

    /// Whether a true wall at `height` in the column of `node` bounds that floor and no other.
    pub fn is_bounded_at(&self, node: Node, height: f32) -> bool {
        self.ground.floor_count() == 1 || self.ground.floor_nearest(node.at(), height) == Some(node)
    }

    /// Whether `point`, in the cell of `node`, is on that floor: not in a wall or past a ledge.
    pub fn holds(&self, node: Node, point: DVec2) -> bool {
        if !self.is_cut(node) {
            return true;
        }
        let mut facing = Facing::new(node.at(), point);
        self.each_true_wall(Rect::of_cell(node.at()), |wall, height| {
            if self.is_bounded_at(node, height) {
                facing.consider(wall);
            }
        });
        facing.is_in_front()
    }

    /// Whether a true wall or ledge parts two floors that are joined at `side` and differ in height.
    pub fn is_stepped_apart(&self, node: Node, side: Dir, next: Node) -> bool {
        let is_shared = |share| {
            let point = edge_of(node.at(), side.index()).at(share);
            self.holds(node, point) && self.holds(next, point)
        };
        self.ground.height(node) != self.ground.height(next)
            && self.is_cut(node)
            && self.is_cut(next)
            && ![0.5, 0.02, 0.98].into_iter().any(is_shared)
    }

    /// The floor in the column of `point`, which is in cell space, that a walker there is on.
    pub fn floor_under(&self, point: Vec3, stature: Stature) -> Option<Node> {
        let under = self.ground.floor_under(point, stature)?;
        if !self.is_cut(under) {
            return Some(under);
        }
        // A column that a ledge passes through has the floors on both sides of it.
        let is_underfoot = |&node: &Node| {
            stature.stands_on(self.ground.height(node), point.y)
                && self.is_open(node)
                && self.holds(node, self.in_plane(point))
        };
        // Where a ledge tapers into a slope, both of them hold the point.
        let unlikeliness = |&node: &Node| {
            let is_sliver = Dir::STRAIGHT
                .into_iter()
                .all(|side| self.ground.beside(node, side).is_none());
            (
                is_sliver,
                (self.ground.height(node) - point.y).abs().to_bits(),
            )
        };
        let floors = self.ground.nodes_at(under.at()).filter(is_underfoot);
        floors.min_by_key(unlikeliness).or(Some(under))
    }

    /// As [`Self::floor_under`], but one who overhangs a ledge is on the ledge.
    pub fn floor_for(&self, point: Vec3, stature: Stature) -> Option<Node> {
        let floor = self.ground.floor_for(point, stature)?;
        let is_own_column = floor.at() == self.in_plane(point).floor().as_ivec2();
        match is_own_column && self.is_cut(floor) {
            true => self.floor_under(point, stature),
            false => Some(floor),
        }
    }

    /// The open floor under `point`, which is in cell space.
    pub fn locate(&self, point: Vec3, stature: Stature) -> Option<Node> {
        self.floor_under(point, stature)
            .filter(|&node| self.is_open(node))
    }
}

/// Finds which side of the walls in its cell a point is on: the nearest of them decides.
pub(crate) struct Facing {
    corner: DVec2,
    point: DVec2,
    distance: f64,
    front: DVec2,
    /// From the line of the nearest wall, towards its `front`.
    ahead: f64,
}

impl Facing {
    pub fn new(cell: IVec2, point: DVec2) -> Self {
        Self {
            corner: cell.as_dvec2(),
            point,
            distance: f64::MAX,
            front: DVec2::ZERO,
            ahead: 0.0,
        }
    }

    pub fn consider(&mut self, wall: Segment) {
        /// In cells: what rounding the ends of boundaries can do.
        const TIE: f64 = 0.003;
        let Some(shares) = Boundary::nudged(wall).shares_within(self.corner, self.corner + 1.0)
        else {
            return;
        };
        let distance = wall
            .part(shares)
            .nearest_to(self.point)
            .distance(self.point);
        let front = wall.front();
        let ahead = front.dot(self.point - wall.from);
        let is_better = || match front.dot(self.front) < -0.7 {
            // Back to back, as a wall and the ledge on top of it are, they have floor on both sides.
            true => ahead > self.ahead,
            // Of two walls that meet at the nearest point, the one seen more squarely is right.
            false => {
                ahead.abs() + TIE * ahead.signum() > self.ahead.abs() + TIE * self.ahead.signum()
            }
        };
        if distance < self.distance - TIE || distance < self.distance + TIE && is_better() {
            (self.distance, self.front, self.ahead) = (distance, front, ahead);
        }
    }

    pub fn is_in_front(&self) -> bool {
        self.ahead >= 0.0
    }
}
