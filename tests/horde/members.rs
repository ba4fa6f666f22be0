//! Ids, limits, hits and instances.

use std::collections::HashSet;

use glam::{Affine3A, Vec3, Vec3Swizzles};
use gridwalk::horde::{Dimensions, Horde, InstanceFormat, MAX_MEMBERS, MemberId};
use gridwalk_checks::hordes::{Stage, block_of, flat};

use crate::{RADIUS, cells};

#[test]
fn a_stale_id_harms_nobody_and_is_not_given_out_again() {
    let mut horde = Horde::default();
    let (kept, mut seen) = (horde.add(&[Vec3::X]).unwrap(), HashSet::new());
    let mut stale = MemberId(-1);
    for _ in 0..20_000 {
        let ids = horde.add(&[Vec3::Z]).unwrap();
        assert!(ids[0].0 >= 0 && seen.insert(ids[0]));
        assert_eq!(
            (horde.remove(&[stale]), horde.position(stale), horde.len()),
            (1, None, 2)
        );
        assert_eq!(horde.remove(&[ids[0], ids[0]]), 1);
        stale = ids[0];
    }
    assert_eq!(horde.position(kept[0]), Some(Vec3::X));
    assert!(horde.slot_count() < 8);
}

#[test]
fn too_many_or_a_bad_point_adds_none() {
    let mut horde = Horde::default();
    assert!(horde.add(&[Vec3::ZERO, Vec3::NAN]).is_err() && horde.is_empty());
    horde.add(&vec![Vec3::ZERO; MAX_MEMBERS - 1]).unwrap();
    assert!(horde.add(&[Vec3::ZERO; 2]).is_err());
    assert_eq!(
        horde.add(&[Vec3::ZERO]).map(|_| horde.len()),
        Ok(MAX_MEMBERS)
    );
}

#[test]
fn an_impulse_carries_as_far_as_promised_and_a_speed_is_kept() {
    let mut stage = Stage::new(cells(30, |_| 1), RADIUS);
    let standing = stage.horde().add(&[flat(0.0, 9.0)]).unwrap();
    stage
        .horde()
        .add_impulse(&standing, flat(10.0, 0.0))
        .unwrap();
    let walking = stage.send(&[flat(-20.0, 0.0)], flat(20.0, 0.0));
    stage.horde().set_speed(&walking, Some(7.0)).unwrap();
    stage.run(2.0);
    assert!(stage.positions()[0].distance(flat(2.0, 9.0)) < 0.02);
    assert!(
        stage
            .horde()
            .velocity(walking[0])
            .unwrap()
            .distance(flat(7.0, 0.0))
            < 0.01
    );
}

#[test]
fn hits_agree_with_looking_at_everyone_even_between_ticks() {
    let (mut stage, mut random) = (
        Stage::new(cells(40, |_| 1), RADIUS),
        fastrand::Rng::with_seed(3),
    );
    let mut anywhere = || flat(random.f32() - 0.5, random.f32() - 0.5) * 70.0;
    let ids = stage.send(&block_of(800, Vec3::ZERO, 2.0), flat(5.0, 5.0));
    stage.horde().set_radius(&ids[700..720], Some(1.5)).unwrap();
    let mut hits = 0;
    for round in 0..60 {
        (0..round % 3).for_each(|_| stage.tick());
        let horde = stage.horde();
        horde.remove(&ids[round..=round]);
        horde.add(&[anywhere(), anywhere()]).unwrap();
        horde
            .teleport(&ids[100 + round..][..1], &[anywhere()])
            .unwrap();
        let (from, to) = (anywhere(), anywhere());
        let those = |holds: &dyn Fn(Vec3, f32) -> bool| {
            let mut ids = Vec::from_iter(
                horde
                    .ids()
                    .filter(|&id| holds(horde.position(id).unwrap(), horde.radius(id).unwrap())),
            );
            ids.sort();
            ids
        };
        assert_eq!(
            horde.in_sphere(from, 9.0),
            those(&|at, _| at.distance(from) <= 9.0)
        );
        let [low, high] = [from.min(to), from.max(to)];
        assert_eq!(
            horde.in_box([low, high]),
            those(&|at, _| at.clamp(low, high) == at)
        );
        let ray = gridwalk::avoid::Wall {
            from: from.xz(),
            to: to.xz(),
        };
        let mut shot = horde.along_ray([from + Vec3::Y, to + Vec3::Y], 0.2, 2.0);
        let along = Vec::from_iter(
            shot.iter()
                .map(|&id| horde.position(id).unwrap().distance(from)),
        );
        assert!(along.windows(2).all(|pair| pair[0] < pair[1] + 2.0));
        shot.sort();
        assert_eq!(
            shot,
            those(&|at, radius| ray.distance_to(at.xz()) <= radius + 0.2)
        );
        assert_eq!(
            horde.along_ray([from + Vec3::Y * 3.0, to + Vec3::Y * 3.0], 0.2, 2.0),
            []
        );
        hits += shot.len();
    }
    assert!(hits > 200);
}

#[test]
fn instances_lie_between_the_last_two_ticks_and_a_vacant_one_has_no_size() {
    let mut stage = Stage::new(cells(30, |_| 1), RADIUS);
    let ids = stage.send(&[flat(9.0, 0.0), flat(0.0, -20.0)], flat(0.0, 20.0));
    stage.run(1.0);
    stage.horde().remove(&ids[..1]);
    let before = stage.positions()[0];
    stage.tick();
    let middle = before.midpoint(stage.positions()[0]);
    let format = InstanceFormat {
        dimensions: Dimensions::Three {
            faces_plus_z: false,
        },

        from_world: Affine3A::from_translation(Vec3::Y),
    };
    let (mut numbers, pool) = ([9.0; 40], gridwalk::pool::Pool::new(0));
    stage
        .horde()
        .write_instances(&pool, &format, 0.5, &mut numbers);
    assert_eq!(numbers[..20], [0.0; 20]);
    let column = |x: usize| Vec3::new(numbers[20 + x], numbers[24 + x], numbers[28 + x]);
    assert!(column(3).distance(middle + Vec3::Y) < 1e-4);
    assert!(
        column(2).distance(Vec3::NEG_Z) < 1e-3
            && column(0).cross(column(1)).distance(column(2)) < 1e-3
    );
    let walked = middle.z + 20.0;
    assert!((numbers[36] - 4.0).abs() < 0.01);
    assert!((numbers[37] - (numbers[38] + walked / 1.5).fract()).abs() < 0.01);
}
