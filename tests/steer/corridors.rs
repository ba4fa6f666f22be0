//! Corridors between thin true walls, with open ground all around.

use fastrand::Rng;
use glam::{Vec2, vec2};
use gridwalk_checks::blocks::{self, Block, Pose};

use crate::world::{RADIUS, Solid, World};

#[test]
fn a_stick_that_points_into_a_corridor_goes_through_it() {
    let mut random = Rng::with_seed(3);
    let mut misses = Vec::new();
    for _ in 0..300 {
        let (pose, half) = (
            Pose::random(&mut random),
            RADIUS * (1.1 + 0.3 * random.f32()),
        );
        let place = |x, y| Vec2::new(pose.at(x, 0.0, y).x, pose.at(x, 0.0, y).z);
        let along = place(1.0, 0.0) - place(0.0, 0.0);
        let middles = [-1.0, 1.0].map(|side| side * (half + 0.025));
        let solid = |y| Solid {
            centre: place(0.0, y),
            half: vec2(3.0, 0.025),
            rounding: 0.0,
            angle: along.to_angle(),
        };
        let block = |y: f32| Block::wall([-3.0, y - 0.025], [3.0, y + 0.025]).placed(pose);
        let mut world = World::new(Vec::new(), 4.0);
        world.solids = middles.map(solid).into();
        world.grid = blocks::baked(&middles.map(block), blocks::settings(12.0, 0.5, true));
        world.position = place(-5.0, 0.0);
        world.hold(
            Vec2::from_angle(0.1 * (random.f32() - 0.5)).rotate(along),
            1.5,
        );
        let offset = world.position - place(0.0, 0.0);
        if along.perp_dot(offset).abs() > half || along.dot(offset) < 0.0 {
            misses.push((half / RADIUS, along.to_angle()));
        }
    }
    assert_eq!(misses, []);
}
