//! Gaps in a floor that are narrow enough to step across.

use fastrand::Rng;
use glam::Vec2;
use gridwalk::search::{Query, Status};
use gridwalk_checks::blocks::{self, Block, Pose};

/// Half are along the grid or nearly so, where a crack stays under a row of centres.
fn any_pose(random: &mut Rng) -> Pose {
    let pose = Pose::random(random);
    let slant = (random.f32() - 0.5) * f32::from(random.u8(..3)) * 0.1;
    let along_grid = Vec2::from_angle(slant).rotate([Vec2::X, Vec2::Y][random.usize(..2)]);
    let turn = if random.bool() { along_grid } else { pose.turn };
    Pose { turn, ..pose }
}

#[test]
fn a_body_walks_straight_over_a_crack_and_never_over_a_trench() {
    for seed in 0..400 {
        let random = &mut Rng::with_seed(seed);
        let (pose, is_crack) = (any_pose(random), seed % 4 > 0);
        let gap = match is_crack {
            true => 0.01 + 0.19 * random.f32(),
            false => 0.32 + 0.3 * random.f32(),
        };
        let slabs = [[-5.0, 0.0], [gap, 5.0]].map(|[from, to]| {
            let slab = Block::wall([from, -3.0], [to, 3.0]);
            slab.between(-0.5, 0.0).placed(pose)
        });
        let mut grid = blocks::baked(&slabs, blocks::settings(8.0, 0.5, false));
        for agent_radius in [0.0, 0.2, 0.5] {
            let query = Query {
                agent_radius,
                ..Query::default()
            };
            let [from, to] = [-3.0, 3.0].map(|x| pose.at(x, 0.0, 3.0 * random.f32() - 1.5));
            let path = grid.find_path(from, to, &query);
            let case = format!("seed {seed}, gap {gap}, radius {agent_radius}, {pose:?}");
            assert_eq!(path.status == Status::Found, is_crack, "{case}");
            assert!(
                !is_crack || path.length < 1.01 * from.distance(to),
                "{case}"
            );
        }
    }
}
