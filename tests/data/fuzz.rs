//! Mangled data with a true checksum. `fixtures/seeds.rs` tells how to run this for longer.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use fastrand::Rng;
use gridwalk::data::{Saved, Summary};
use gridwalk::grid::{Frame, Grid};
use gridwalk::search::Query;

use crate::boards::BOARD;
use crate::exact::WITH_EXACT_WALLS;
use crate::links::WITH_LINKS;
use crate::{flat, is_same, sample, sealed};

#[path = "../fixtures/seeds.rs"]
mod seeds;

static BODIES: LazyLock<[Vec<u8>; 3]> = LazyLock::new(|| {
    let small = Saved {
        bake: None,
        ..sample()
    };
    [sample(), flat(), small].map(|saved| saved.encode().unwrap().split_off(16))
});

fn mangle(body: &mut Vec<u8>, random: &mut Rng) {
    // The sizes and counts are near the start.
    let reach = if random.bool() {
        body.len()
    } else {
        body.len().min(48)
    };
    let at = random.usize(..reach);
    match random.u8(..12) {
        0 => body.insert(at, random.u8(..)),
        1 => drop(body.remove(at)),
        2 => body[at..]
            .iter_mut()
            .take(random.usize(1..10))
            .for_each(|byte| *byte = 255),
        3 => body[at] = body[random.usize(..reach)],
        4 | 5 => body[at] = random.u8(..18),
        6 | 7 => body[at] = random.u8(..),
        _ => body[at] ^= 1 << random.u8(..8),
    }
}

fn try_bytes(mut body: Vec<u8>, random: &mut Rng) -> bool {
    (0..random.u8(1..5)).for_each(|_| mangle(&mut body, random));
    try_body(&body, random)
}

/// Whatever is accepted must save again unchanged, and be safe to search. True if it was.
fn try_body(body: &[u8], random: &mut Rng) -> bool {
    let bytes = sealed(body);
    let summary = Summary::of(&bytes);
    let Ok(saved) = Saved::decode(&bytes) else {
        return false;
    };
    assert_eq!(
        summary.unwrap().origin,
        saved.bake.as_ref().map(|bake| bake.origin)
    );
    assert!(is_same(
        &Saved::decode(&saved.encode().unwrap()).unwrap(),
        &saved
    ));

    let mut grid = Grid::default();
    grid.set_edits(saved.edits.unwrap_or_default());
    for (terrain, cost) in saved.costs.unwrap_or_default() {
        grid.set_terrain_cost(terrain, cost).unwrap();
    }
    if let Some(bake) = saved.bake {
        let region = bake.ground.region();
        grid.set_frame(Frame::default().with_shape(bake.origin.shape));
        grid.set_ground(bake.ground);
        let query = Query {
            agent_radius: random.f32() * 0.8,
            agent_height: random.f32() * 4.0,
            ..Query::default()
        };
        for height in [0.0, 8.0] {
            let [from, to] =
                [region.min, region.max - 1].map(|cell| grid.frame().centre(cell, height));
            grid.snapshot(&query).find_path(from, to);
        }
    }
    true
}

#[test]
fn mangled_data_is_refused_or_safe() {
    seeds::run(3000, |seed| {
        let mut random = Rng::with_seed(seed);
        try_bytes(BODIES[random.usize(..BODIES.len())].clone(), &mut random);
    });
}

#[test]
fn mangled_exact_walls_are_refused_or_safe() {
    let accepted = AtomicU32::new(0);
    seeds::run(6000, |seed| {
        let is_accepted = try_bytes(WITH_EXACT_WALLS[16..].to_vec(), &mut Rng::with_seed(seed));
        accepted.fetch_add(is_accepted.into(), Relaxed);
    });
    assert!(
        accepted.into_inner() > 100,
        "too few got past the decoder to test the rest"
    );
}

#[test]
fn mangled_links_are_refused_or_safe() {
    // The links come last, so all before them can be left whole.
    let mut bare = Saved::decode(WITH_LINKS).unwrap();
    (bare.bake.iter_mut()).for_each(|bake| bake.ground.set_links(Default::default()));
    let (before, links) = WITH_LINKS[16..].split_at(bare.encode().unwrap().len() - 16);
    let accepted = AtomicU32::new(0);
    seeds::run(3000, |seed| {
        let (mut random, mut links) = (Rng::with_seed(seed), links.to_vec());
        (0..random.u8(1..5)).for_each(|_| mangle(&mut links, &mut random));
        let is_accepted = try_body(&[before, &links].concat(), &mut random);
        accepted.fetch_add(is_accepted.into(), Relaxed);
    });
    assert!(accepted.into_inner() > 100, "too few got past the decoder");
}

#[test]
fn mangled_boards_are_refused_or_safe() {
    let accepted = AtomicU32::new(0);
    seeds::run(6000, |seed| {
        let is_accepted = try_bytes(BOARD[16..].to_vec(), &mut Rng::with_seed(seed));
        accepted.fetch_add(is_accepted.into(), Relaxed);
    });
    assert!(accepted.into_inner() > 100, "too few got past the decoder");
}
