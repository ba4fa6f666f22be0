//! A grid with its searches and its walkers, and their one tick.

use crate::follow::{Agent, AgentId, Crowd, Senses};
use crate::grid::{Grid, Rect};
use crate::horde::Hordes;
use crate::pool::Pool;
use crate::requests::{Answer, Requests};

/// In seconds. A shorter tick, as in a game whose time stands still, moves nothing.
pub const SHORTEST_TICK: f32 = 1e-6;

/// One grid, the searches that wait for it, and the agents that walk on it.
///
/// In each step of the game:
///
/// 1. tell each agent where its body is with [`Agent::observe`], and give it any order or stick.
///    On a grid that moves, [`Agent::follow_ground`] comes first;
/// 2. call [`World::tick`];
/// 3. move each body as its agent says, and take [`Agent::next_event`].
///
/// With [`Requests::delivery_ticks`] above zero, the result is the same on any number of threads.
#[derive(Default)]
pub struct World {
    /// The cells. They may be changed at any time between ticks.
    pub grid: Grid,
    /// Background searches: the agents', and any that the game submits.
    pub requests: Requests,
    /// The agents.
    pub crowd: Crowd,
    /// The agents that have no bodies. They avoid those of the crowd, and its passers-by.
    pub hordes: Hordes,
    /// Builds no speed tables, as suits an editor.
    pub skips_tables: bool,
}

/// What one tick has to tell the game.
#[derive(Debug, Default)]
pub struct TickReport {
    /// The cells that changed since the last tick.
    pub changed_cells: Vec<Rect>,
    /// The cells in which true walls moved.
    pub moved_walls: Vec<Rect>,
    /// To the requests that the game submitted.
    pub answers: Vec<Answer>,
    /// How many searches were answered, the agents' included.
    pub searches: usize,
}

impl World {
    /// Advances by `delta` seconds.
    pub fn tick(&mut self, pool: &Pool, delta: f32) -> TickReport {
        self.tick_with(pool, delta, &mut ())
    }

    /// As [`Self::tick`], in a game that can tell steered agents more than the grid does.
    pub fn tick_with(&mut self, pool: &Pool, delta: f32, senses: &mut impl Senses) -> TickReport {
        let Self {
            grid,
            requests,
            crowd,
            hordes,
            ..
        } = self;
        let (changed_cells, moved_walls) = (grid.take_changes(), grid.take_wall_changes());
        let was_edited = grid.take_was_edited();
        crowd.outlook.is_sliding = grid.is_sliding();
        crowd.withdraw_stale_requests(grid.frame(), requests);
        crowd.catch_up(grid, &changed_cells, &moved_walls, was_edited);
        hordes.catch_up(grid, changed_cells.iter().chain(&moved_walls));

        let answers = requests.collect();
        let searches = answers.len();
        let answers = answers
            .into_iter()
            .filter_map(|answer| crowd.deliver(answer))
            .collect();

        if delta >= SHORTEST_TICK && !crowd.is_empty() {
            crowd.read_sticks(grid, delta, senses);
            crowd.step(grid, pool, delta);
        }

        if delta >= SHORTEST_TICK {
            hordes.step(
                grid,
                pool,
                delta,
                crowd.discs().chain(crowd.passers_by.iter().copied()),
            );
        }

        // Last, so that searches and tables are worked out between ticks.
        crowd.request_paths(requests);
        requests.dispatch(grid, pool);
        if !self.skips_tables {
            grid.maintain(pool);
        }
        TickReport {
            changed_cells,
            moved_walls,
            answers,
            searches,
        }
    }

    /// Takes an agent out, with its order, and withdraws its search.
    pub fn remove_agent(&mut self, id: AgentId) -> Option<Agent> {
        self.crowd.remove(id, &mut self.requests)
    }
}

/// Which of `count` grids a body should walk on, by its index: the one of least
/// [`Grid::remoteness`]. The `present` one wins a tie, and no other is asked while it has a floor
/// under the body.
pub fn choose_grid(
    count: usize,
    present: Option<usize>,
    mut remoteness: impl FnMut(usize) -> u64,
) -> Option<usize> {
    if count == 1 {
        return Some(0);
    }
    let staying = present.filter(|&index| remoteness(index) == 0);
    staying.or_else(|| (0..count).min_by_key(|&index| (remoteness(index), Some(index) != present)))
}
