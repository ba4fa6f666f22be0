//! The figures under Debugger > Monitors. They are worked out only when the debugger asks.

use std::collections::HashMap;
use std::rc::Rc;
use std::time::{Duration, Instant};

use godot::classes::{Engine, Performance};
use godot::prelude::*;

use super::grid_followers::GridFollowers;

/// Gives every grid in the tree.
type Grids = fn() -> Vec<Rc<GridFollowers>>;

const QUEUE: &str = "Gridwalk/Queued searches";
const RATE: &str = "Gridwalk/Searches per second";
const TICK: &str = "Gridwalk/Tick time (ms)";
const FOLLOWERS: &str = "Gridwalk/Followers";
const FOLLOWER_TIME: &str = "Gridwalk/Follower time (ms)";

/// A rate taken over less time would only flicker.
const SHORTEST_SAMPLE: Duration = Duration::from_millis(250);

/// Does nothing if they are there already.
pub fn add(grids: Grids) {
    if Engine::singleton().is_editor_hint() || Performance::singleton().has_custom_monitor(RATE) {
        return;
    }
    let total = |name, figure: fn(&GridFollowers) -> f64| {
        monitor(name, move || {
            grids().iter().fold(0.0, |sum, grid| sum + figure(grid))
        });
    };
    let mut rate = Rate::new();
    monitor(RATE, move || rate.sample(grids));
    total(QUEUE, |grid| {
        grid.grid.with(|grid| grid.world.requests.len() as f64)
    });
    total(TICK, |grid| grid.tick_seconds.get() * 1000.0);
    total(FOLLOWERS, |grid| grid.len() as f64);
    total(FOLLOWER_TIME, |grid| grid.follower_seconds.get() * 1000.0);
}

/// The engine must hold no Rust closure when the library is unloaded.
pub fn remove() {
    let mut performance = Performance::singleton();
    for name in [QUEUE, RATE, TICK, FOLLOWERS, FOLLOWER_TIME] {
        if performance.has_custom_monitor(name) {
            performance.remove_custom_monitor(name);
        }
    }
}

fn monitor(name: &'static str, mut read: impl FnMut() -> f64 + 'static) {
    Performance::singleton().add_custom_monitor(name, &Callable::from_fn(name, move |_| read()));
}

struct Rate {
    since: Instant,
    counts: HashMap<InstanceId, u64>,
    per_second: f64,
}

impl Rate {
    fn new() -> Self {
        Self {
            since: Instant::now(),
            counts: HashMap::new(),
            per_second: 0.0,
        }
    }

    fn sample(&mut self, grids: Grids) -> f64 {
        let elapsed = self.since.elapsed();
        if elapsed >= SHORTEST_SAMPLE {
            let count =
                |grid: &Rc<GridFollowers>| Some((grid.node?, grid.grid.with(|grid| grid.searches)));
            let counts: HashMap<_, _> = grids().iter().filter_map(count).collect();
            let new = |(id, count): (_, &u64)| count - self.counts.get(id).unwrap_or(&0);
            *self = Self {
                since: Instant::now(),
                per_second: counts.iter().map(new).sum::<u64>() as f64 / elapsed.as_secs_f64(),
                counts,
            };
        }
        self.per_second
    }
}
