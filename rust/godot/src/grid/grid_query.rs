use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use godot::prelude::*;
use gridwalk::Error;
use gridwalk::bake::find_terrain;
use gridwalk::search::{Algorithm, Heuristic, Query, Smoothing};

use crate::any_list::CellList;
use crate::refuse::require;
use crate::shared::Shared;
use crate::space::cell_to_core;

const SMOOTHINGS: [Smoothing; 4] = [
    Smoothing::None,
    Smoothing::LineOfSight,
    Smoothing::Funnel,
    Smoothing::Curve,
];
const ALGORITHMS: [Algorithm; 3] = [Algorithm::Auto, Algorithm::AStar, Algorithm::Hierarchical];
const HEURISTICS: [Heuristic; 4] = [
    Heuristic::Auto,
    Heuristic::Manhattan,
    Heuristic::Octile,
    Heuristic::Euclidean,
];

/// Counts the changes to any query's properties.
static CHANGES: AtomicU64 = AtomicU64::new(0);

/// Options for a search, on a 2D or a 3D grid.
///
/// Make one for each kind of agent, and pass it to the grid's queries or give it to a follower.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct GridQuery {
    values: Shared<Values>,
    /// Counts the changes to this query's properties.
    revision: Arc<AtomicU64>,

    /// How far the path keeps from walls and ledges, in metres or pixels. At most 64 cells. Any
    /// radius above zero also keeps diagonal steps from cutting corners.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    #[var(get, set)]
    agent_radius: PhantomVar<f32>,
    /// The head room that the path needs, on a 3D grid with `exact_walls`. 0, or less than the
    /// grid's own `agent_height`, is the grid's.
    #[export(range = (0.0, 4.0, 0.01, or_greater, suffix = "m"))]
    #[var(get, set)]
    agent_height: PhantomVar<f32>,
    /// When the goal cannot be reached, go to the nearest place that can.
    #[export]
    #[var(get, set)]
    allow_partial: PhantomVar<bool>,
    /// Costs for this agent in place of the grid's own, by terrain number or name. `INF` forbids
    /// a terrain.
    #[export]
    #[var(get, set)]
    terrain_costs: PhantomVar<VarDictionary>,
    /// The agent takes only the links that have one of these `layers`. Generated links are on layer 1.
    #[export(flags_3d_navigation)]
    #[var(get, set)]
    link_mask: PhantomVar<i64>,
    /// Cells that are solid for this query alone, such as those of other pieces. The grid does not
    /// change. A piece's own cell may be among them.
    #[export]
    #[var(get, set)]
    blocked_cells: PhantomVar<CellList>,
    /// How the route over cells becomes points. No method loses clearance, leaves the floor or
    /// cuts across costlier terrain.
    #[export(enum = (None, LineOfSight, Funnel, Curve))]
    #[var(get, set)]
    smoothing: PhantomVar<i64>,

    /// The kind of search.
    #[export_group(name = "Search")]
    #[export(enum = (Auto, AStar, Hierarchical))]
    #[var(get, set)]
    algorithm: PhantomVar<i64>,
    /// The estimate for `ALGORITHM_ASTAR`. It changes the speed; paths stay optimal.
    #[export(enum = (Auto, Manhattan, Octile, Euclidean))]
    #[var(get, set)]
    heuristic: PhantomVar<i64>,
    /// No path costs more than this. 0 is no limit.
    #[export(range = (0.0, 1000.0, 0.1, or_greater))]
    #[var(get, set)]
    max_cost: PhantomVar<f32>,
    /// The search gives up after expanding this many cells. 0 is no limit.
    #[export(range = (0.0, 100000.0, 1.0, or_greater, suffix = "cells"))]
    #[var(get, set)]
    max_expansions: PhantomVar<i64>,
}

/// Behind the properties of the same names.
#[derive(Clone)]
struct Values {
    agent_radius: f32,
    agent_height: f32,
    allow_partial: bool,
    terrain_costs: VarDictionary,
    link_mask: u32,
    blocked_cells: Array<Vector2i>,
    smoothing: i64,
    algorithm: i64,
    heuristic: i64,
    max_cost: f32,
    max_expansions: i64,
}

impl Default for Values {
    fn default() -> Self {
        Self {
            agent_radius: 0.0,
            agent_height: 0.0,
            allow_partial: true,
            terrain_costs: VarDictionary::new(),
            link_mask: u32::MAX,
            blocked_cells: Array::new(),
            smoothing: GridQuery::SMOOTHING_LINE_OF_SIGHT,
            algorithm: 0,
            heuristic: 0,
            max_cost: 0.0,
            max_expansions: 0,
        }
    }
}

fn is_size(name: &'static str, value: f32) -> bool {
    let is_valid = (0.0..f32::INFINITY).contains(&value);
    require("GridQuery", is_valid, name, "finite and not negative")
}

#[godot_api]
impl GridQuery {
    /// The centres of the cells where the route turns. With a radius, they move clear of exact walls.
    #[constant]
    const SMOOTHING_NONE: i64 = 0;
    /// Pulls the line taut, so that it turns only at corners, as near to them as the radius allows.
    #[constant]
    const SMOOTHING_LINE_OF_SIGHT: i64 = 1;
    /// The same as `SMOOTHING_LINE_OF_SIGHT`.
    #[constant]
    const SMOOTHING_FUNNEL: i64 = 2;
    /// A Catmull-Rom curve through the turns that no straight line can skip.
    #[constant]
    const SMOOTHING_CURVE: i64 = 3;

    /// The fastest optimal search that the grid allows.
    #[constant]
    const ALGORITHM_AUTO: i64 = 0;
    /// Plain A* from cell to cell, with `heuristic`.
    #[constant]
    const ALGORITHM_ASTAR: i64 = 1;
    /// For very large or weighted grids: faster, with paths a few percent costlier than the best.
    #[constant]
    const ALGORITHM_HIERARCHICAL: i64 = 2;

    /// Octile, or Manhattan when the grid has no diagonal moves.
    #[constant]
    const HEURISTIC_AUTO: i64 = 0;
    /// The sum of the distances along both axes, scaled down when diagonal moves are allowed.
    #[constant]
    const HEURISTIC_MANHATTAN: i64 = 1;
    /// The length of the way by straight and diagonal steps.
    #[constant]
    const HEURISTIC_OCTILE: i64 = 2;
    /// The length of the straight line.
    #[constant]
    const HEURISTIC_EUCLIDEAN: i64 = 3;

    /// Returns `agent_radius`.
    #[func]
    fn get_agent_radius(&self) -> f32 {
        self.values.with(|values| values.agent_radius)
    }

    /// Sets `agent_radius`.
    #[func]
    fn set_agent_radius(&self, radius: f32) {
        if is_size("agent_radius", radius) {
            self.change(|values| values.agent_radius = radius);
        }
    }

    /// Returns `agent_height`.
    #[func]
    fn get_agent_height(&self) -> f32 {
        self.values.with(|values| values.agent_height)
    }

    /// Sets `agent_height`.
    #[func]
    fn set_agent_height(&self, height: f32) {
        if is_size("agent_height", height) {
            self.change(|values| values.agent_height = height);
        }
    }

    /// Returns `allow_partial`.
    #[func]
    fn get_allow_partial(&self) -> bool {
        self.values.with(|values| values.allow_partial)
    }

    /// Sets `allow_partial`.
    #[func]
    fn set_allow_partial(&self, allow_partial: bool) {
        self.change(|values| values.allow_partial = allow_partial);
    }

    /// Returns `terrain_costs`.
    #[func]
    fn get_terrain_costs(&self) -> VarDictionary {
        self.values.with(|values| values.terrain_costs.clone())
    }

    /// Sets `terrain_costs`.
    #[func]
    fn set_terrain_costs(&self, terrain_costs: VarDictionary) {
        self.change(|values| values.terrain_costs = terrain_costs);
    }

    /// Returns `link_mask`.
    #[func]
    fn get_link_mask(&self) -> i64 {
        self.values.with(|values| values.link_mask.into())
    }

    /// Sets `link_mask`.
    #[func]
    fn set_link_mask(&self, mask: i64) {
        // As the engine's masks do, it takes -1 and ~2 for their low bits.
        self.change(|values| values.link_mask = mask as u32);
    }

    /// Returns `blocked_cells`.
    #[func]
    fn get_blocked_cells(&self) -> CellList {
        self.values
            .with(|values| CellList::of(&values.blocked_cells))
    }

    /// Sets `blocked_cells`.
    #[func]
    fn set_blocked_cells(&self, cells: CellList) {
        match cells.typed() {
            Some(cells) => self.change(|values| values.blocked_cells = cells),
            None => _ = require("GridQuery", false, "blocked_cells", "an array of Vector2i"),
        }
    }

    /// Returns `smoothing`.
    #[func]
    fn get_smoothing(&self) -> i64 {
        self.values.with(|values| values.smoothing)
    }

    /// Sets `smoothing`.
    #[func]
    fn set_smoothing(&self, smoothing: i64) {
        if require(
            "GridQuery",
            (0..SMOOTHINGS.len() as i64).contains(&smoothing),
            "smoothing",
            "a SMOOTHING_ constant",
        ) {
            self.change(|values| values.smoothing = smoothing);
        }
    }

    /// Returns `algorithm`.
    #[func]
    fn get_algorithm(&self) -> i64 {
        self.values.with(|values| values.algorithm)
    }

    /// Sets `algorithm`.
    #[func]
    fn set_algorithm(&self, algorithm: i64) {
        if require(
            "GridQuery",
            (0..ALGORITHMS.len() as i64).contains(&algorithm),
            "algorithm",
            "an ALGORITHM_ constant",
        ) {
            self.change(|values| values.algorithm = algorithm);
        }
    }

    /// Returns `heuristic`.
    #[func]
    fn get_heuristic(&self) -> i64 {
        self.values.with(|values| values.heuristic)
    }

    /// Sets `heuristic`.
    #[func]
    fn set_heuristic(&self, heuristic: i64) {
        if require(
            "GridQuery",
            (0..HEURISTICS.len() as i64).contains(&heuristic),
            "heuristic",
            "a HEURISTIC_ constant",
        ) {
            self.change(|values| values.heuristic = heuristic);
        }
    }

    /// Returns `max_cost`.
    #[func]
    fn get_max_cost(&self) -> f32 {
        self.values.with(|values| values.max_cost)
    }

    /// Sets `max_cost`.
    #[func]
    fn set_max_cost(&self, cost: f32) {
        if require("GridQuery", cost >= 0.0, "max_cost", "zero or more") {
            self.change(|values| values.max_cost = cost);
        }
    }

    /// Returns `max_expansions`.
    #[func]
    fn get_max_expansions(&self) -> i64 {
        self.values.with(|values| values.max_expansions)
    }

    /// Sets `max_expansions`.
    #[func]
    fn set_max_expansions(&self, cells: i64) {
        if require("GridQuery", cells >= 0, "max_expansions", "zero or more") {
            self.change(|values| values.max_expansions = cells);
        }
    }
}

impl GridQuery {
    fn change(&self, change: impl FnOnce(&mut Values)) {
        self.values.with(change);
        CHANGES.fetch_add(1, Ordering::SeqCst);
        self.revision.fetch_add(1, Ordering::SeqCst);
    }

    fn values(query: &Gd<Self>) -> Values {
        query.bind().values.with(|values| values.clone())
    }

    /// Read at each use, because a script can change the dictionary and the array in place.
    pub fn read(
        query: Option<&Gd<Self>>,
        terrain_names: &HashMap<String, u8>,
    ) -> Result<Query, Error> {
        query.map_or_else(
            || Ok(Query::default()),
            |query| Self::values(query).options(terrain_names),
        )
    }
}

impl Values {
    fn options(&self, terrain_names: &HashMap<String, u8>) -> Result<Query, Error> {
        let entry = |(terrain, cost): (Variant, Variant)| {
            let terrain = match terrain.get_type() {
                VariantType::STRING | VariantType::STRING_NAME => {
                    find_terrain(terrain_names, &terrain.to_string())
                }
                _ => terrain.try_to::<u8>().ok(),
            };
            let cost = cost
                .try_to::<f32>()
                .or_else(|_| cost.try_to::<i64>().map(|cost| cost as f32))
                .ok();
            let needs = "a map from terrain numbers (1 to 255) or the grid's terrain names to costs above zero";
            let valid = terrain
                .zip(cost)
                .filter(|&(terrain, cost)| Query::check_cost(terrain, cost).is_ok());
            valid.ok_or(Error::Argument {
                name: "terrain_costs",
                needs,
            })
        };
        let costs = &self.terrain_costs;
        Ok(Query {
            agent_radius: self.agent_radius,
            agent_height: self.agent_height,
            agent_box: None,
            allow_partial: self.allow_partial,
            terrain_costs: if costs.is_empty() {
                Vec::new()
            } else {
                costs.iter_shared().map(entry).collect::<Result<_, _>>()?
            },
            link_mask: self.link_mask,
            blocked_cells: match self.blocked_cells.is_empty() {
                true => Vec::new(),
                false => self.blocked_cells.iter_shared().map(cell_to_core).collect(),
            },
            smoothing: SMOOTHINGS[self.smoothing as usize],
            algorithm: ALGORITHMS[self.algorithm as usize],
            heuristic: HEURISTICS[self.heuristic as usize],
            max_cost: self.max_cost,
            max_expansions: self.max_expansions.try_into().unwrap_or(0),
        })
    }
}

/// The options of the query that was read last. Unlocking a query is a system call, which takes
/// longer than a short search.
#[derive(Default)]
pub struct LastQuery {
    /// The query, and [`CHANGES`] at the time.
    source: Option<(InstanceId, u64)>,
    /// The query's own dictionary and array.
    terrain_costs: VarDictionary,
    blocked_cells: Array<Vector2i>,
    options: Query,
}

impl LastQuery {
    /// As [`GridQuery::read`].
    pub fn read(
        &mut self,
        query: Option<&Gd<GridQuery>>,
        terrain_names: &HashMap<String, u8>,
    ) -> Result<Query, Error> {
        let Some(query) = query else {
            return Ok(Query::default());
        };
        let source = Some((
            query.instance_id_unchecked(),
            CHANGES.load(Ordering::SeqCst),
        ));
        let has_costs =
            || !(self.options.terrain_costs.is_empty() && self.terrain_costs.is_empty());
        let has_cells =
            || !(self.options.blocked_cells.is_empty() && self.blocked_cells.is_empty());
        if source != self.source || has_costs() || has_cells() {
            let query = GridQuery::values(query);
            *self = Self {
                source,
                terrain_costs: query.terrain_costs.clone(),
                blocked_cells: query.blocked_cells.clone(),
                options: query.options(terrain_names)?,
            };
        }
        Ok(self.options.clone())
    }
}

/// Tells whether a query has changed, without unlocking it.
pub struct QueryWatch {
    revision: Arc<AtomicU64>,
    /// The query's own dictionary and array, which a script can change in place.
    terrain_costs: VarDictionary,
    blocked_cells: Array<Vector2i>,
    seen: (u64, [u32; 2]),
}

impl QueryWatch {
    pub fn new(query: &Gd<GridQuery>) -> Self {
        let revision = query.bind().revision.clone();
        let count = revision.load(Ordering::SeqCst);
        let values = GridQuery::values(query);
        let mut watch = Self {
            revision,
            terrain_costs: values.terrain_costs,
            blocked_cells: values.blocked_cells,
            seen: Default::default(),
        };
        watch.seen = (count, watch.hashes());
        watch
    }

    pub fn has_changed(&self) -> bool {
        self.seen != (self.revision.load(Ordering::SeqCst), self.hashes())
    }

    fn hashes(&self) -> [u32; 2] {
        [self.terrain_costs.hash_u32(), self.blocked_cells.hash_u32()]
    }
}
