use std::sync::Arc;

use glam::{DVec2, IVec2, Vec3, Vec3Swizzles};

use super::{Hierarchy, Landmarks, Query, Status};
use crate::cells::{Dir, Frame, Ground, Node, SOLID, Stature};
use crate::pool::Signal;
use crate::smooth::Sight;
use crate::view::{Corners, Costs, DiagonalMode, Terrain, Tile, View};

/// The shared, immutable data behind a snapshot.
#[derive(Clone)]
pub(crate) struct Sources {
    pub ground: Arc<Ground>,
    pub view: Arc<View>,
    pub costs: Arc<Costs>,
    /// With the factor that makes their distances lower bounds under `costs`.
    pub landmarks: Option<(Arc<Landmarks>, f64)>,
    pub hierarchy: Option<Arc<Hierarchy>>,
    pub frame: Frame,
    pub stature: Stature,
    pub diagonals: DiagonalMode,
    pub version: u64,
}

/// The grid at one moment, as one [`Query`] sees it: cells too tight for its radius are closed.
///
/// It is cheap to make and can go to any thread. Do not keep one between ticks: while it lives,
/// each edit has to copy the tiles that it touches. Points are in the world.
#[derive(Clone)]
pub struct Snapshot {
    pub(crate) from: Sources,
    /// Without its terrain costs, which are in `from`.
    pub(crate) query: Query,
    pub(crate) refusal: Option<Status>,
    /// In cells.
    pub(crate) radius: f64,
    pub(crate) cheapest: f64,
    pub(crate) mixed_costs: bool,
    pub(crate) allowed_moves: u8,
    pub(crate) is_repeatable: bool,
    /// Once raised, searches end early with any answer.
    pub(crate) unwanted: Option<Signal>,
}

impl Snapshot {
    pub(crate) fn new(from: Sources, query: &Query, refusal: Option<Status>) -> Self {
        let (cheapest, dearest) = from.costs.range(from.ground.terrains());
        Self {
            query: Query {
                terrain_costs: Vec::new(),
                ..*query
            },
            refusal,
            is_repeatable: false,
            unwanted: None,
            radius: f64::from(from.frame.radius_in_cells(query.agent_radius)),
            cheapest,
            mixed_costs: dearest > cheapest,
            allowed_moves: if from.diagonals == DiagonalMode::Never {
                Dir::STRAIGHT_BITS
            } else {
                u8::MAX
            },
            from,
        }
    }

    /// Why it answers nothing: the grid is not baked, or the query is bad.
    pub fn refusal(&self) -> Option<Status> {
        self.refusal
    }

    /// Ignores the tables that have a say in which path is found, since they arrive at no fixed time.
    pub fn repeatable(mut self) -> Self {
        (self.from.landmarks, self.from.hierarchy) = (None, None);
        self.is_repeatable = true;
        self
    }

    /// The [`Grid::version`](crate::grid::Grid::version) that it shows.
    pub fn version(&self) -> u64 {
        self.from.version
    }

    #[inline]
    pub fn frame(&self) -> &Frame {
        &self.from.frame
    }

    #[inline]
    pub fn ground(&self) -> &Ground {
        &self.from.ground
    }

    pub fn stature(&self) -> Stature {
        self.from.stature
    }

    /// The floor that a walker at `point` is on, if the agent has room in that cell.
    pub fn locate(&self, point: Vec3) -> Option<Node> {
        self.floor_for(point).filter(|&node| self.is_open(node))
    }

    /// The floor that a walker at `point` is on, open or not.
    pub fn floor_for(&self, point: Vec3) -> Option<Node> {
        self.ground()
            .floor_for(self.in_cells(point)?, self.stature())
    }

    /// Whether the agent has room in the cell. `node` must be a floor of this snapshot.
    #[inline]
    pub fn is_open(&self, node: Node) -> bool {
        self.tile(node).class[node.slot()] != SOLID
    }

    /// A [`Dir::bit`] for each neighbour that the agent can reach. With a radius, or the default
    /// diagonal mode, a diagonal is set only when all four cells round that corner are joined.
    #[inline]
    pub fn moves(&self, node: Node) -> u8 {
        self.tile(node).moves[node.slot()]
    }

    /// Where a move leads. It must be one of the node's [`Snapshot::moves`].
    #[inline]
    pub fn step(&self, node: Node, dir: Dir) -> Node {
        self.tile(node).step(node, dir)
    }

    #[inline]
    pub fn cell(&self, node: Node) -> IVec2 {
        self.ground().cell(node)
    }

    /// Along the grid's own up axis.
    #[inline]
    pub fn height(&self, node: Node) -> f32 {
        self.ground().height(node)
    }

    pub fn centre(&self, node: Node) -> Vec3 {
        self.frame().centre(self.cell(node), self.height(node))
    }

    /// `point`, which is over `node`, moved on to that floor, following its slope.
    pub fn on_floor(&self, node: Node, point: Vec3) -> Vec3 {
        self.to_world(node, self.in_plane(self.frame().to_cells(point)))
    }

    /// What it costs to enter the cell, for each unit of length.
    pub fn cost(&self, node: Node) -> f32 {
        self.from.costs.of(self.ground().terrain(node)) as f32
    }

    /// The distance from `point`, which is over `node`, to the nearest wall or ledge, up to `most`.
    pub fn clearance(&self, node: Node, point: Vec3, most: f32) -> f32 {
        let per_unit = self.frame().radius_in_cells(1.0);
        let point = self.in_plane(self.frame().to_cells(point));
        let open = self.terrain().is_open(node);
        if open {
            self.terrain()
                .clearance(node, point, f64::from(most * per_unit)) as f32
                / per_unit
        } else {
            0.0
        }
    }

    /// Whether `point` is on open floor with `radius` clear round it.
    pub fn is_walkable(&self, point: Vec3, radius: f32) -> bool {
        let floor = self
            .in_cells(point)
            .and_then(|point| self.ground().floor_under(point, self.stature()));
        floor.is_some_and(|node| {
            self.terrain().is_open(node) && self.clearance(node, point, radius) >= radius * 0.9999
        })
    }

    /// The floor reached by walking straight from `from`, which is over `node`, to the column of
    /// `to`. `None` when the agent would touch a wall or a ledge.
    pub fn walk_line(&self, node: Node, from: Vec3, to: Vec3) -> Option<Node> {
        let (from, to) = (
            self.in_plane(self.in_cells(from)?),
            self.in_plane(self.in_cells(to)?),
        );
        self.is_open(node)
            .then(|| self.sight().trace(node, from, to, |_, _| {}))?
    }

    /// Whether the agent can walk straight from one point to the other.
    pub fn has_line_of_sight(&self, from: Vec3, to: Vec3) -> bool {
        let ends = self.locate(from).zip(self.locate(to));
        ends.is_some_and(|(start, end)| self.walk_line(start, from, to) == Some(end))
    }

    #[inline]
    pub(crate) fn is_unwanted(&self) -> bool {
        self.unwanted.as_ref().is_some_and(Signal::is_raised)
    }

    #[inline]
    pub(crate) fn tile(&self, node: Node) -> &Tile {
        self.from.view.tile(&self.from.ground, node)
    }

    pub(crate) fn terrain(&self) -> Terrain<'_> {
        Terrain {
            ground: &self.from.ground,
            view: &self.from.view,
        }
    }

    pub(crate) fn sight(&self) -> Sight<'_> {
        Sight {
            terrain: self.terrain(),
            radius: self.radius,
            costs: self.mixed_costs.then_some(&self.from.costs),
        }
    }

    /// Jump point search's pruning is only proved for eight moves that cut no corners.
    pub(crate) fn allows_jumps(&self) -> bool {
        self.allowed_moves == u8::MAX && self.from.view.rules.corners == Corners::Kept
    }

    /// `None` when there is nothing to look the point up in, or it is not finite.
    pub(crate) fn in_cells(&self, point: Vec3) -> Option<Vec3> {
        Some(self.frame().to_cells(point))
            .filter(|point| point.is_finite() && self.refusal.is_none())
    }

    /// From cell space to the coordinates of nodes.
    pub(crate) fn in_plane(&self, point: Vec3) -> DVec2 {
        point.xz().as_dvec2() - self.ground().region().min.as_dvec2()
    }

    pub(crate) fn to_world(&self, node: Node, at: DVec2) -> Vec3 {
        let cell = (at + self.ground().region().min.as_dvec2()).as_vec2();
        self.frame().to_world(Vec3::new(
            cell.x,
            self.terrain().height_at(node, at),
            cell.y,
        ))
    }
}
