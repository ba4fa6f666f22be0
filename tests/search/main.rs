//! The grid and its searches, against a plain Dijkstra on generated worlds.

mod boards;
mod changes;
mod exact_walls;
mod jump_table;
mod link_rules;
mod little_work;
mod mazes;
mod optimal;
mod places;
mod shortcuts;
mod sight;
mod smoothing;

use fastrand::Rng;
use proptest::test_runner::{Config, RngSeed, TestRunner};

/// Runs `property` on `cases` seeds, the same ones each time. `GRIDWALK_CASES` multiplies them.
fn for_seeds(cases: u32, property: impl Fn(&mut Rng)) {
    let factor = std::env::var("GRIDWALK_CASES").map_or(1, |factor| {
        factor.parse().expect("GRIDWALK_CASES is a number")
    });
    let config = Config {
        cases: cases * factor,
        rng_seed: RngSeed::Fixed(1),
        max_shrink_iters: 0,
        failure_persistence: None,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&proptest::num::u64::ANY, |seed| {
        property(&mut Rng::with_seed(seed));
        Ok(())
    });
    outcome.unwrap();
}

fn assert_same_cost(got: f32, want: f64, case: &str) {
    assert!(
        (f64::from(got) - want).abs() <= 1e-4 + 1e-5 * want,
        "{case}: costs {got}, not {want}"
    );
}
