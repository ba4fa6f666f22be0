//! Hundreds of agents with goals of their own, in rooms and warehouses.

use glam::IVec2;

use crate::scene::{Scene, at, walker};

/// At least 99% must arrive within four times the longest walk alone, and none may touch a wall.
fn check_arrivals(name: &str, mut scene: Scene, pairs: &[[IVec2; 2]]) {
    let mut settings = walker(0.2);
    settings.query.agent_radius = settings.radius;
    let snapshot = scene.world.grid.snapshot(&settings.query);
    let mut longest = 0.0f32;
    for pair in pairs {
        let [from, to] = pair.map(|cell| at(cell.x as f32 + 0.5, cell.y as f32 + 0.5));
        longest = longest.max(snapshot.find_path(from, to).length / settings.speed);
        scene.send(settings.clone(), from, to);
    }
    let overlap = scene.finish_cleanly(4.0 * longest);
    let (arrivals, ratio) = (scene.arrivals(), scene.time / longest);
    println!(
        "{name}: {arrivals} of {} in {ratio:.2} longest walks, worst overlap {overlap:.4}",
        pairs.len()
    );
    assert!(arrivals * 100 >= pairs.len() * 99 && overlap < 0.02);
}

fn check_generated(name: &str, size: [i32; 2], is_open: fn(i32, i32) -> bool) {
    let mut cells: Vec<_> = (0..size[0] * size[1])
        .map(|i| IVec2::new(i % size[0], i / size[0]))
        .collect();
    cells.retain(|cell| is_open(cell.x, cell.y));
    let mut random = fastrand::Rng::with_seed(4);
    let [starts, goals] = [(); 2].map(|()| {
        random.shuffle(&mut cells);
        cells[..200].to_vec()
    });
    let pairs: Vec<_> = starts.into_iter().zip(goals).map(Into::into).collect();
    check_arrivals(name, Scene::generated(size, is_open), &pairs);
}

#[test]
fn everyone_arrives_through_small_rooms() {
    check_generated("rooms", [41, 41], |x, y| {
        (x % 6 != 5 || y % 6 == x / 6 % 5) && (y % 6 != 5 || x % 6 == 2)
    });
}

#[test]
fn everyone_arrives_through_narrow_aisles() {
    check_generated("aisles", [56, 31], |x, y| x % 11 == 0 || y % 3 == 0);
}

#[test]
#[ignore = "needs the public maps"]
fn everyone_arrives_on_the_public_maps() {
    for map in gridwalk_checks::maps::read_set("crowds") {
        let mut scene = Scene::without_ground();
        scene.world.grid = map.grid();
        let pairs: Vec<_> = map.trips[..200]
            .iter()
            .map(|trip| [trip.from, trip.to])
            .collect();
        check_arrivals(&map.name, scene, &pairs);
    }
}
