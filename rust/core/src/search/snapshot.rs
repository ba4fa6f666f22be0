use std::sync::Arc;

use glam::{DVec2, IVec2, Vec3};

use super::{Hierarchy, Landmarks, Query, Status};
use crate::cells::{Dir, Frame, Ground, Node, SOLID, Stature};
use crate::pool::Signal;
use crate::smooth::{Point, Sight};
use crate::surface::{Footprint, Surface};
use crate::view::{Corners, Costs, DiagonalMode, MoveTile, View, Viewed};

/// The shared, immutable data behind a snapshot.
#[derive(Clone)]
pub(crate) struct Sources {
    /// The one that `view` shows.
    pub ground: Arc<Ground>,
    /// With the true walls, if the grid has them.
    pub truest: Arc<Ground>,
    pub view: Arc<View>,
    pub costs: Arc<Costs>,
    /// With the factor that makes their distances lower bounds under `costs`.
    pub landmarks: Option<(Arc<Landmarks>, f64)>,
    pub hierarchy: Option<Arc<Hierarchy>>,
    pub hexagon_landmarks: Option<Arc<super::HexagonLandmarks>>,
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
    pub(crate) sources: Sources,
    /// Without its terrain costs and blocked cells, which are in `sources`.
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
    /// The cells without the query's `blocked_cells`, if it has any.
    pub(crate) unblocked: Option<Arc<Ground>>,
}

impl Snapshot {
    pub(crate) fn new(sources: Sources, query: &Query, refusal: Option<Status>) -> Self {
        let (cheapest, costliest) = sources.costs.range(sources.ground.terrains());
        Self {
            query: Query {
                terrain_costs: Vec::new(),
                blocked_cells: Vec::new(),
                ..*query
            },
            refusal,
            is_repeatable: false,
            unwanted: None,
            unblocked: None,
            radius: f64::from(sources.frame.radius_in_cells(query.agent_radius)),
            cheapest,
            mixed_costs: costliest > cheapest,
            allowed_moves: if sources.diagonals == DiagonalMode::Never {
                Dir::STRAIGHT_BITS
            } else {
                u8::MAX
            },
            sources,
        }
    }

    /// Why it answers nothing: the grid is not baked, or the query is bad.
    pub fn refusal(&self) -> Option<Status> {
        self.refusal
    }

    /// Ignores the tables that have a say in which path is found, since they arrive at no fixed time.
    pub fn repeatable(mut self) -> Self {
        (self.sources.landmarks, self.sources.hierarchy) = (None, None);
        self.sources.hexagon_landmarks = None;
        self.is_repeatable = true;
        self
    }

    /// The [`Grid::version`](crate::grid::Grid::version) that it shows.
    pub fn version(&self) -> u64 {
        self.sources.version
    }

    /// Where the cells lie in the world.
    #[inline]
    pub fn frame(&self) -> &Frame {
        &self.sources.frame
    }

    /// The cells that it shows.
    #[inline]
    pub fn ground(&self) -> &Ground {
        &self.sources.ground
    }

    /// The size of walker that the grid was baked for.
    pub fn stature(&self) -> Stature {
        self.sources.stature
    }

    /// The floor that a walker at `point` is on, if the agent has room in that cell.
    pub fn locate(&self, point: Vec3) -> Option<Node> {
        self.floor_for(point).filter(|&node| self.is_open(node))
    }

    /// The floor that a walker at `point` is on, open or not.
    pub fn floor_for(&self, point: Vec3) -> Option<Node> {
        if self.has_hexagons() {
            return self.hexagon_at(self.in_cells(point)?);
        }
        self.surface()
            .floor_for(self.in_cells(point)?, self.stature())
    }

    /// Whether the agent has room in the cell. `node` must be a floor of this snapshot.
    #[inline]
    pub fn is_open(&self, node: Node) -> bool {
        self.tile(node).class[node.slot()] != SOLID
    }

    /// A [`Dir::bit`] for each neighbour that the agent can reach. With a radius, or the default
    /// diagonal mode, a diagonal is set only when all four cells around that corner are joined.
    #[inline]
    pub fn moves(&self, node: Node) -> u8 {
        self.tile(node).moves[node.slot()]
    }

    /// Where a move leads. It must be one of the node's [`Snapshot::moves`].
    #[inline]
    pub fn step(&self, node: Node, dir: Dir) -> Node {
        self.tile(node).step(node, dir)
    }

    /// The column that `node` is a floor of.
    #[inline]
    pub fn cell(&self, node: Node) -> IVec2 {
        self.ground().cell(node)
    }

    /// Along the grid's own up axis.
    #[inline]
    pub fn height(&self, node: Node) -> f32 {
        self.ground().height(node)
    }

    /// Where the agent stands in a cell: its centre, unless a true wall is in the way.
    pub fn centre(&self, node: Node) -> Vec3 {
        match self.footprint() {
            Some(_) => self.to_world(node, self.viewed().stand(node)),
            None => self.frame().centre(self.cell(node), self.height(node)),
        }
    }

    /// `point`, which is over `node`, moved on to that floor, following its slope.
    pub fn on_floor(&self, node: Node, point: Vec3) -> Vec3 {
        self.to_world(node, self.in_plane(self.frame().to_cells(point)))
    }

    /// What it costs to enter the cell, for each unit of length.
    pub fn cost(&self, node: Node) -> f32 {
        self.sources.costs.of(self.ground().terrain(node)) as f32
    }

    /// The distance from `point`, which is over `node`, to the nearest wall or ledge, up to `most`.
    pub fn clearance(&self, node: Node, point: Vec3, most: f32) -> f32 {
        let per_unit = self.frame().radius_in_cells(1.0);
        let point = self.in_plane(self.frame().to_cells(point));
        let open = self.surface().is_open(node);
        if open {
            self.surface()
                .clearance(node, point, f64::from(most * per_unit)) as f32
                / per_unit
        } else {
            0.0
        }
    }

    /// Whether `point` is on open floor with `radius` clear around it.
    pub fn is_walkable(&self, point: Vec3, radius: f32) -> bool {
        self.walkable_floor(point, radius).is_some()
    }

    /// The place on the floor that [`Self::is_walkable`] judges, if it is walkable.
    pub fn walkable_floor(&self, point: Vec3, radius: f32) -> Option<Vec3> {
        if self.has_hexagons() {
            return Some(self.on_floor(self.locate(point)?, point));
        }
        let surface = match radius > 0.0 {
            true => self.true_surface(self.query.agent_height),
            false => self.surface(),
        };
        let radius = f64::from(self.frame().radius_in_cells(radius));
        let point = self.in_cells(point)?;
        let (at, node) = (self.in_plane(point), surface.locate(point, self.stature())?);
        (surface.clearance(node, at, radius) >= radius * 0.9999).then(|| {
            self.frame()
                .to_world(point.with_y(surface.height_at(node, at)))
        })
    }

    /// The floor reached by walking straight from `from`, which is over `node`, to the column of
    /// `to`. `None` when the agent would touch a wall or a ledge.
    pub fn walk_line(&self, node: Node, from: Vec3, to: Vec3) -> Option<Node> {
        let (from, to) = (
            self.in_plane(self.in_cells(from)?),
            self.in_plane(self.in_cells(to)?),
        );
        if self.footprint().is_none() {
            return self
                .is_open(node)
                .then(|| self.sight().trace(node, from, to, |_, _| {}))?;
        }
        let surface = self.surface();
        let end = surface
            .walk(node, from, to)
            .end()
            .filter(|_| surface.holds(node, from))?;
        let [from, to] = [(node, from), (end, to)].map(|(node, at)| self.eased(Point { node, at }));
        self.sight().is_clear(from, to).then_some(end)
    }

    /// Whether the agent can walk straight from one point to the other.
    pub fn has_line_of_sight(&self, from: Vec3, to: Vec3) -> bool {
        if self.has_hexagons() {
            return self.is_walked_straight(from, to);
        }
        let ends = self.floor_for(from).zip(self.floor_for(to));
        ends.is_some_and(|(start, end)| self.walk_line(start, from, to) == Some(end))
    }

    #[inline]
    pub(crate) fn is_unwanted(&self) -> bool {
        self.unwanted.as_ref().is_some_and(Signal::is_raised)
    }

    #[inline]
    pub(crate) fn tile(&self, node: Node) -> &MoveTile {
        self.sources.view.tile(&self.sources.ground, node)
    }

    #[inline]
    pub(crate) fn surface(&self) -> Surface<'_> {
        self.viewed().surface()
    }

    /// The floor up to its true walls, if the grid has them, whatever the query's radius. `height`
    /// is an agent's, in the world.
    pub(crate) fn true_surface(&self, height: f32) -> Surface<'_> {
        Surface {
            ground: &self.sources.truest,
            height: self.frame().height_in_cells(height),
            ..self.surface()
        }
    }

    #[inline]
    pub(crate) fn footprint(&self) -> Option<&Footprint> {
        self.sources.view.footprint.as_ref()
    }

    #[inline]
    pub(crate) fn viewed(&self) -> Viewed<'_> {
        Viewed {
            ground: &self.sources.ground,
            view: &self.sources.view,
        }
    }

    pub(crate) fn sight(&self) -> Sight<'_> {
        Sight {
            viewed: self.viewed(),
            radius: self.radius,
            costs: self.mixed_costs.then_some(&self.sources.costs),
        }
    }

    /// Jump point search's pruning is only proved for eight moves that cut no corners.
    pub(crate) fn allows_jumps(&self) -> bool {
        self.allowed_moves == u8::MAX && self.sources.view.rules.corners == Corners::Kept
    }

    /// `None` when there is nothing to look the point up in, or it is not finite.
    pub(crate) fn in_cells(&self, point: Vec3) -> Option<Vec3> {
        Some(self.frame().to_cells(point))
            .filter(|point| point.is_finite() && self.refusal.is_none())
    }

    /// From cell space to the coordinates of nodes.
    pub(crate) fn in_plane(&self, point: Vec3) -> DVec2 {
        self.surface().in_plane(point)
    }

    pub(crate) fn to_world(&self, node: Node, at: DVec2) -> Vec3 {
        let cell = (at + self.ground().region().min.as_dvec2()).as_vec2();
        self.frame()
            .to_world(Vec3::new(cell.x, self.viewed().height_at(node, at), cell.y))
    }
}
