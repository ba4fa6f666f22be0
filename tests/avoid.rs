//! The parts of avoidance, each against a slower or independent method.

use std::borrow::Cow;

use glam::{Vec2, Vec3};
use gridwalk::avoid::{Disc, DiscIndex, HalfPlane, Limits, MAX_NEIGHBOURS, orca_limit};

fn vector(random: &mut fastrand::Rng, most: f32) -> Vec2 {
    (Vec2::new(random.f32(), random.f32()) * 2.0 - 1.0) * most
}

fn disc(at: Vec2, velocity: Vec2, radius: f32) -> Disc {
    Disc {
        feet: Vec3::new(at.x, 0.0, at.y),
        velocity,
        radius,
        height: 2.0,
        layers: 1,
        mask: 1,
        priority: 0.5,
    }
}

fn oracle_vector(vector: Vec2) -> dodgy_2d::Vec2 {
    dodgy_2d::Vec2::new(vector.x, vector.y)
}

fn oracle_agent(disc: &Disc) -> dodgy_2d::Agent {
    dodgy_2d::Agent {
        position: oracle_vector(disc.centre()),
        velocity: oracle_vector(disc.velocity),
        radius: disc.radius,
        avoidance_responsibility: 1.0,
    }
}

#[test]
fn orca_agrees_with_dodgy() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut compared = 0;
    for _ in 0..20_000 {
        let me = disc(Vec2::ZERO, vector(&mut random, 2.0), 0.4);
        let other = disc(
            vector(&mut random, 4.0),
            vector(&mut random, 2.0),
            0.1 + random.f32(),
        );
        let wanted = vector(&mut random, 3.0);
        let plane = orca_limit(&me, &other, 0.5, 1.5, || Vec2::X);
        // Off a collision course, dodgy gives each agent all of the slack instead of half.
        if me.gap_to(&other) <= 0.0 || plane.breach(me.velocity) <= 0.0 || plane.offset > 3.0 {
            continue;
        }
        let mut limits = Limits::new(3.0);
        limits.prefer(plane);
        let options = dodgy_2d::AvoidanceOptions {
            obstacle_margin: 0.0,
            time_horizon: 1.5,
            obstacle_time_horizon: 1.0,
        };
        let neighbours = [Cow::Owned(oracle_agent(&other))];
        let theirs = oracle_agent(&me).compute_avoiding_velocity(
            &neighbours,
            &[],
            oracle_vector(wanted),
            3.0,
            0.1,
            &options,
        );
        let ours = limits.nearest(wanted);
        assert!(
            oracle_vector(ours).distance(theirs) < 5e-3,
            "{ours} and {theirs} for {me:?}, {other:?}"
        );
        compared += 1;
    }
    assert!(compared > 1000, "{compared}");
}

#[test]
fn no_sampled_velocity_beats_the_chosen_one() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut infeasible = 0;
    for _ in 0..400 {
        let mut plane = |most: f32| HalfPlane {
            normal: Vec2::from_angle(random.f32() * 6.3),
            offset: most - random.f32(),
        };
        let (hard, soft) = ([0.0; 3].map(&mut plane), [0.5; 5].map(&mut plane));
        let mut limits = Limits::new(1.0);
        hard.into_iter().for_each(|plane| limits.require(plane));
        soft.into_iter().for_each(|plane| limits.prefer(plane));
        let worst =
            |planes: &[HalfPlane], v| planes.iter().map(|p| p.breach(v)).fold(0.0, f32::max);
        let wanted = vector(&mut random, 1.0);
        let chosen = limits.nearest(wanted);
        assert!(worst(&hard, chosen) < 1e-4 && chosen.length() < 1.0001);
        infeasible += usize::from(worst(&soft, chosen) > 1e-3);
        for _ in 0..2000 {
            let rival = vector(&mut random, 1.0).clamp_length_max(1.0);
            if worst(&hard, rival) == 0.0 {
                assert!(worst(&soft, rival) > worst(&soft, chosen) - 1e-3);
                let nearer = rival.distance(wanted) < chosen.distance(wanted) - 1e-3;
                assert!(!(nearer && worst(&soft, rival) == 0.0));
            }
        }
    }
    assert!((50..350).contains(&infeasible), "{infeasible}");
}

#[test]
fn the_index_finds_what_a_full_scan_does() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut index = DiscIndex::default();
    for round in 0..200 {
        let (spread, range) = ([3.0, 20.0, 300.0][round % 3], 0.5 + random.f32() * 30.0);
        let count = [1, 2, 3, 9, 40, 300][random.usize(..6)];
        let discs: Vec<_> = (0..count)
            .map(|_| {
                let mut disc = disc(vector(&mut random, spread), Vec2::ZERO, 0.3);
                (disc.layers, disc.feet.y) = (random.u64(1..4), 3.0 * f32::from(random.u8(..2)));
                disc
            })
            .collect();
        index.rebuild(&discs);
        for (of, me) in discs.iter().enumerate() {
            let seen = |&other: &usize| {
                other != of && me.avoids(&discs[other]) && me.gap_to(&discs[other]) < range
            };
            let mut scanned: Vec<_> = (0..count).filter(seen).collect();
            scanned.sort_by(|&a, &b| me.gap_to(&discs[a]).total_cmp(&me.gap_to(&discs[b])));
            scanned.truncate(MAX_NEIGHBOURS);
            assert_eq!(
                index
                    .neighbours(&discs, of, range)
                    .iter()
                    .collect::<Vec<_>>(),
                scanned
            );
        }
    }
}

#[test]
fn a_giant_is_found_by_its_rim() {
    let mut discs: Vec<_> = (0..100)
        .map(|i| disc(Vec2::new(i as f32, 0.0), Vec2::ZERO, 0.2))
        .collect();
    discs.push(disc(Vec2::new(0.0, 10.3), Vec2::ZERO, 10.0));
    let mut index = DiscIndex::default();
    index.rebuild(&discs);
    assert_eq!(
        index.neighbours(&discs, 0, 0.5).iter().collect::<Vec<_>>(),
        [100]
    );
}
