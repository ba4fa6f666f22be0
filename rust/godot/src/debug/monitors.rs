//! The figures under Debugger > Monitors. They are worked out only when the debugger asks.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use godot::classes::{Engine, Performance};
use godot::prelude::*;

use super::{AnyGrid, with_grid};
use crate::follow::Team;
use crate::grid::GridNode;

const QUEUE: &str = "Gridwalk/Queued searches";
const RATE: &str = "Gridwalk/Searches per second";
const TICK: &str = "Gridwalk/Tick time (ms)";
const FOLLOWERS: &str = "Gridwalk/Followers";
const FOLLOWER_TIME: &str = "Gridwalk/Follower time (ms)";

/// A rate taken over less time would only flicker.
const SHORTEST_SAMPLE: Duration = Duration::from_millis(250);

pub fn add() {
    let mut rate = Rate::new();
    monitor(RATE, move || rate.sample());
    monitor(QUEUE, || {
        total(|grid| with_grid!(grid, |node| node.state().requests.len() as f64))
    });
    monitor(TICK, || {
        total(|grid| with_grid!(grid, |node| node.state().tick_seconds * 1000.0))
    });
    monitor(FOLLOWERS, || total_of_teams(|team| team.len() as f64));
    monitor(FOLLOWER_TIME, || {
        total_of_teams(|team| team.tick_seconds() * 1000.0)
    });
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
    if !Engine::singleton().is_editor_hint() {
        Performance::singleton()
            .add_custom_monitor(name, &Callable::from_fn(name, move |_| read()));
    }
}

fn total(figure: impl Fn(&AnyGrid) -> f64) -> f64 {
    AnyGrid::in_tree()
        .iter()
        .map(figure)
        .fold(0.0, |sum, part| sum + part)
}

fn total_of_teams(figure: fn(&Team) -> f64) -> f64 {
    total(|grid| {
        with_grid!(grid, |node| node
            .state()
            .team
            .as_deref()
            .map_or(0.0, figure))
    })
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

    fn sample(&mut self) -> f64 {
        let elapsed = self.since.elapsed();
        if elapsed >= SHORTEST_SAMPLE {
            let count =
                |grid: &AnyGrid| (grid.id(), with_grid!(grid, |node| node.state().searches));
            let counts: HashMap<_, _> = AnyGrid::in_tree().iter().map(count).collect();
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
