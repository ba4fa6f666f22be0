//! Gives each map in `DIR/uniform` seeded terrain costs, and writes it to `DIR/weighted` with the
//! optimal cost of 200 of its queries. Those come from the crate `pathfinding`, not from Gridwalk.
//!
//!     GRIDWALK_MAPS=DIR cargo run --release --example weighted_maps

use std::io;
use std::path::PathBuf;

use fastrand::Rng;
use glam::IVec2;
use gridwalk_checks::maps::{Map, Trip, read_set};

mod peer;

const QUERIES: usize = 200;
const HIGHEST_COST: u8 = 5;
/// Patches of one cost are about this wide, in cells. On every fourth map each cell has its own.
const PATCH: i32 = 24;

fn main() -> io::Result<()> {
    let maps = read_set("uniform");
    let folder =
        PathBuf::from(std::env::var_os("GRIDWALK_MAPS").unwrap_or_default()).join("weighted");
    // It fails if there is one, so that no maps are overwritten.
    std::fs::create_dir(&folder)
        .map_err(|error| io::Error::other(format!("{}: {error}", folder.display())))?;
    for (index, mut map) in maps.into_iter().enumerate() {
        paint(&mut map, if index % 4 == 3 { 1 } else { PATCH });
        let name = format!("w_{}.map", map.name);
        std::fs::write(folder.join(&name), map_text(&map))?;
        std::fs::write(
            folder.join(format!("{name}.scen")),
            queries_text(&map, &name),
        )?;
        println!("{name}");
    }
    Ok(())
}

/// Each cell takes the cost of the nearest of some seeds, one in each square of `patch` cells.
fn paint(map: &mut Map, patch: i32) {
    let seed_in = |square: IVec2| {
        let mut random = Rng::with_seed((square.x as u64) << 32 ^ square.y as u64);
        let place = square * patch + IVec2::new(random.i32(0..patch), random.i32(0..patch));
        (place, random.u8(1..=HIGHEST_COST))
    };
    let cells = map.region().cells();
    for (cell, terrain) in cells
        .zip(&mut map.terrains)
        .filter(|(_, terrain)| **terrain != 0)
    {
        let seeds = (0..9).map(|at| seed_in(cell / patch + IVec2::new(at % 3, at / 3) - 1));
        let nearest = seeds.min_by_key(|(place, _)| place.distance_squared(cell));
        *terrain = nearest.map_or(1, |(_, cost)| cost);
    }
}

fn map_text(map: &Map) -> String {
    let symbol = |&terrain: &u8| char::from(if terrain == 0 { b'@' } else { b'0' + terrain });
    let rows =
        (map.terrains.chunks(map.size.x as usize)).map(|row| row.iter().map(symbol).chain(['\n']));
    format!(
        "type octile\nheight {}\nwidth {}\nmap\n{}",
        map.size.y,
        map.size.x,
        String::from_iter(rows.flatten())
    )
}

fn queries_text(map: &Map, name: &str) -> String {
    let line = |trip: Trip| {
        let (cost, Trip { from, to, .. }) = (peer::least_cost(map, &trip)?, trip);
        Some(format!(
            "0\t{name}\t{}\t{}\t{}\t{}\t{}\t{}\t{cost:.5}\n",
            map.size.x, map.size.y, from.x, from.y, to.x, to.y
        ))
    };
    format!(
        "version 1\n{}",
        String::from_iter(map.sample(QUERIES).into_iter().filter_map(line))
    )
}
