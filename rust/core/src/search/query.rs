use glam::{IVec2, Mat2};

use crate::Error;

/// How a route over cells becomes points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Smoothing {
    /// The centres of the cells where the route turns.
    None,
    /// Pulls the line taut, so that it turns only at corners.
    #[default]
    LineOfSight,
    /// The same as [`Smoothing::LineOfSight`].
    Funnel,
    /// A Catmull-Rom curve through the turns that no straight line can skip.
    Curve,
}

/// The kind of search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Algorithm {
    /// The fastest optimal search that the grid allows.
    #[default]
    Auto,
    /// A* from cell to cell, with no jumps or landmarks.
    AStar,
    /// HPA*: quick on very large or weighted grids, and a little costlier than optimal.
    Hierarchical,
}

/// The estimate that [`Algorithm::AStar`] uses. Each is scaled so that paths stay optimal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Heuristic {
    /// Octile, or Manhattan with no diagonal moves.
    #[default]
    Auto,
    /// The sum of the distances along both axes.
    Manhattan,
    /// The length of the way by straight and diagonal steps.
    Octile,
    /// The length of the straight line.
    Euclidean,
}

/// Search options.
#[derive(Clone, Debug, PartialEq)]
pub struct Query {
    /// In world units.
    pub agent_radius: f32,
    /// In world units. Zero, or less than the grid's own, is the grid's. Needs exact walls.
    pub agent_height: f32,
    /// For a box that does not turn, which exact walls go by in place of the radius. Its columns lead
    /// from its centre to two sides, along the world's x and z.
    pub agent_box: Option<Mat2>,
    /// Go as near as possible when the goal cannot be reached.
    pub allow_partial: bool,
    /// Replaces the grid's cost for these terrains. Infinity forbids one.
    pub terrain_costs: Vec<(u8, f32)>,
    /// The layers of the links that it may take.
    pub link_mask: u32,
    /// Closed on every floor, for this query alone.
    pub blocked_cells: Vec<IVec2>,
    /// How the route over cells becomes points.
    pub smoothing: Smoothing,
    /// The kind of search.
    pub algorithm: Algorithm,
    /// For [`Algorithm::AStar`].
    pub heuristic: Heuristic,
    /// No path costs more than this, in world units. Zero for no limit.
    pub max_cost: f32,
    /// The search gives up after expanding this many cells. Zero for no limit.
    pub max_expansions: u32,
}

impl Default for Query {
    fn default() -> Self {
        Self {
            agent_radius: 0.0,
            agent_height: 0.0,
            agent_box: None,
            allow_partial: true,
            terrain_costs: Vec::new(),
            blocked_cells: Vec::new(),
            link_mask: u32::MAX,
            smoothing: Smoothing::default(),
            algorithm: Algorithm::default(),
            heuristic: Heuristic::default(),
            max_cost: 0.0,
            max_expansions: 0,
        }
    }
}

impl Query {
    /// Why no grid would take it.
    pub fn check(&self) -> Result<(), Error> {
        Error::unless(
            (0.0..f32::INFINITY).contains(&self.agent_radius),
            "agent_radius",
            "finite and not negative",
        )?;
        Error::unless(
            (0.0..f32::INFINITY).contains(&self.agent_height),
            "agent_height",
            "finite and not negative",
        )?;
        Error::unless(self.max_cost >= 0.0, "max_cost", "zero or more")?;
        self.terrain_costs
            .iter()
            .try_for_each(|&(terrain, cost)| Self::check_cost(terrain, cost))
    }

    /// Refuses terrain 0, and a cost that is not above zero.
    pub fn check_cost(terrain: u8, cost: f32) -> Result<(), Error> {
        Error::unless(terrain != 0, "terrain", "from 1 to 255")?;
        Error::unless(cost > 0.0, "cost", "above zero (INF forbids the terrain)")
    }
}
