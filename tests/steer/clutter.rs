//! Seeded thumbs in seeded rooms, at several cell sizes.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};

use crate::world::{DELTA, Solid, World};

const FAR_SIDE: f32 = 28.0;

fn rooms(random: &mut fastrand::Rng) -> Vec<Solid> {
    let mut between = |low: f32, high: f32| low + random.f32() * (high - low);
    let mut solids: Vec<_> = [-1.0, 1.0]
        .map(|side| Solid::between(vec2(-3.0, 4.0 * side), vec2(33.0, 4.3 * side)))
        .into();
    for room in 0..3 {
        let x = 9.0 * room as f32 + between(8.5, 9.0);
        let doors = [between(-2.4, -1.6), between(1.6, 2.4)].map(|y| (y, between(0.6, 0.9)));
        let edges = [
            -4.0,
            doors[0].0 - doors[0].1,
            doors[0].0 + doors[0].1,
            doors[1].0 - doors[1].1,
            doors[1].0 + doors[1].1,
            4.0,
        ];
        solids.extend(
            edges
                .chunks(2)
                .map(|span| Solid::between(vec2(x, span[0]), vec2(x + 0.3, span[1]))),
        );
        let mut placed: Vec<Vec2> = Vec::new();
        for _ in 0..30 {
            let centre = vec2(x - between(2.3, 6.3), between(-3.6, 3.6));
            if placed.iter().all(|other| other.distance(centre) > 2.6) {
                placed.push(centre);
                let size = between(0.3, 0.6);
                solids.push(match between(0.0, 1.0) < 0.4 {
                    true => Solid::pillar(centre, size),
                    false => Solid {
                        angle: between(-1.0, 1.0).max(0.0) * 1.5,
                        ..Solid::between(centre - size, centre + size)
                    },
                });
            }
        }
    }
    solids
}

#[test]
fn a_wandering_thumb_crosses_cluttered_rooms() {
    const RUNS: usize = 60;
    for cell in [0.15, 0.25, 0.5] {
        let (mut lost, mut stalls, mut ticks, mut searches) = (Vec::new(), 0, 0, 0);
        for seed in 0..RUNS {
            let mut random = fastrand::Rng::with_seed(seed as u64);
            let mut world = World::new(rooms(&mut random), cell);
            world.position.y = random.f32() * 6.0 - 3.0;
            let phases = [random.f32(), random.f32()];
            while world.position.x < FAR_SIDE && world.track.len() < 900 {
                let time = world.track.len() as f32 * DELTA;
                let wave = |hertz: f32, phase: f32| (TAU * (hertz * time + phase)).sin();
                world.tick(Vec2::from_angle(
                    0.25 * wave(0.23, phases[0]) + 0.12 * wave(4.0, phases[1]),
                ));
            }
            let name = format!("clutter-{cell}-{seed}");
            assert_eq!(world.dithers(), None, "{}", world.plot(&name));
            if world.position.x < FAR_SIDE {
                lost.push(world.plot(&name));
            }
            stalls += world.stalls();
            ticks += world.track.len();
            searches += world.steering.searches() as usize;
        }
        assert!(lost.len() <= RUNS / 20, "{lost:?}");
        assert!(
            stalls < ticks / 50 && searches < ticks / 10,
            "{stalls} stalls and {searches} searches in {ticks} ticks"
        );
    }
}
