//! How a horde looks as it moves.

use glam::{Vec2, Vec3, Vec3Swizzles};
use gridwalk::follow::Outcome;
use gridwalk::horde::{Horde, HordeSettings};
use gridwalk::pool::Pool;
use gridwalk_checks::blocks::{self, Block, room_at};
use gridwalk_checks::hordes::{Stage, block_of, flat, overlaps, reversals};

use crate::{ASKEW, RADIUS, cells, door, level, mean, pillars};

fn assert_clear(tracks: &[Vec<Vec3>], walls: &[Block], radius: f32) {
    let room = tracks
        .iter()
        .flatten()
        .map(|at| room_at(walls, at.xz()))
        .fold(f32::MAX, f32::min);
    assert!(room > 0.98 * radius, "one came within {room} of a wall");
}

fn assert_calm(tracks: &[Vec<Vec3>]) {
    let rate = mean(tracks.iter().map(|track| reversals(track, 0.2)));
    assert!(rate < 0.25, "{rate} reversals a second");
}

fn assert_at_rest(stage: &mut Stage) {
    let before = stage.positions();
    stage.run(2.0);
    assert!(stage.positions() == before, "some still move");
    let overlap = mean(overlaps(&before, RADIUS).into_iter());
    assert!(overlap < 0.05, "they overlap by {overlap} of a radius");
}

#[test]
fn a_pack_follows_its_target_among_pillars_and_comes_to_rest_around_it() {
    let mut stage = Stage::new(level(&pillars(), 24.0), RADIUS);
    stage.chase(&block_of(600, Vec3::ZERO, 1.6), flat(8.0, 0.0));
    let run_round = |stage: &mut Stage, time: f32| {
        let at = Vec2::from_angle(time.min(5.0) * 0.5) * 8.0;
        stage.player.as_mut().unwrap().feet = flat(at.x, at.y);
    };
    let tracks = stage.tracks(25.0, run_round);
    assert_clear(&tracks, &pillars(), RADIUS);
    assert_calm(&tracks);
    assert_at_rest(&mut stage);
    let player = stage.player.unwrap();
    let gaps = Vec::from_iter(
        stage
            .positions()
            .iter()
            .map(|at| at.distance(player.feet) - player.radius - RADIUS),
    );
    assert_eq!(gaps.iter().find(|gap| !(-0.02..20.0).contains(*gap)), None);
    assert!(
        gaps.iter().filter(|&&gap| gap < 0.2).count() >= 4,
        "few are at the player"
    );
}

#[test]
fn in_the_open_they_walk_straight_at_any_angle() {
    let mut stage = Stage::new(cells(60, |_| 1), RADIUS);
    let starts = Vec::from_iter((0..24).map(|step| Vec2::from_angle(step as f32 * 0.26) * 50.0));
    stage.send(
        &Vec::from_iter(starts.iter().map(|at| flat(at.x, at.y))),
        Vec3::ZERO,
    );
    for (track, start) in stage.tracks(10.0, |_, _| {}).iter().zip(starts) {
        let end = track[track.len() - 1].xz();
        assert!(
            end.length() < 11.0 && end.angle_to(start).abs() < 0.15,
            "{start} led to {end}"
        );
    }
}

#[test]
fn all_get_through_a_door_that_one_just_fits() {
    let walls = door(2.25 * RADIUS);
    let mut stage = Stage::new(level(&walls, 12.0), RADIUS);
    stage.send(
        &block_of(40, ASKEW.at(-5.0, 0.0, 2.0), 0.7),
        ASKEW.at(8.0, 0.0, -2.0),
    );
    assert_clear(&stage.tracks(35.0, |_, _| {}), &walls, RADIUS);
    assert_eq!(stage.count(Outcome::Arrived), 40);
    assert_at_rest(&mut stage);
}

#[test]
fn small_ones_wind_through_thin_walls_that_cut_their_cells() {
    let wall = |number: u8| {
        let (x, [from, to]) = (
            f32::from(number) * 3.0 - 3.0,
            [[-30.0, 4.0], [-4.0, 30.0]][usize::from(number % 2)],
        );
        Block::wall([x, from], [x + 0.05, to]).placed(ASKEW)
    };
    let walls = [0, 1, 2].map(wall);
    let mut stage = Stage::new(
        blocks::baked(&walls, blocks::settings(12.0, 1.0, true)),
        0.12,
    );
    stage.send(
        &block_of(50, ASKEW.at(-6.0, 0.0, 0.0), 0.4),
        ASKEW.at(7.0, 0.0, 0.0),
    );
    assert_clear(&stage.tracks(30.0, |_, _| {}), &walls, 0.12);
    assert_eq!(stage.count(Outcome::Arrived), 50);
}

#[test]
fn two_armies_pass_each_other_in_a_corridor() {
    let mut stage = Stage::new(cells(20, |cell| u8::from(cell.y.abs() < 2)), RADIUS);
    stage.send(&block_of(40, flat(-8.0, 0.5), 0.4), flat(17.0, 0.5));
    stage.send(&block_of(40, flat(8.0, 0.5), 0.4), flat(-17.0, 0.5));
    assert_calm(&stage.tracks(30.0, |_, _| {}));
    assert_eq!(stage.count(Outcome::Arrived), 80);
}

#[test]
fn those_who_stand_are_not_moved_by_those_who_pass() {
    let mut stage = Stage::new(cells(20, |_| 1), RADIUS);
    let standing = block_of(64, Vec3::ZERO, 0.65);
    stage.horde().add(&standing).unwrap();
    stage.send(&block_of(40, flat(-12.0, 0.0), 0.8), flat(14.0, 0.0));
    stage.run(25.0);
    assert_eq!(stage.count(Outcome::Arrived), 40);
    assert!(
        stage
            .positions()
            .iter()
            .zip(standing)
            .all(|(at, place)| at.distance(place) < 1e-4)
    );
}

#[test]
fn a_heap_spreads_out_and_makes_room_for_a_player() {
    let mut stage = Stage::new(cells(20, |_| 1), RADIUS);
    stage.chase(&[], flat(-9.0, 0.1));
    stage.horde().add(&[Vec3::ZERO; 200]).unwrap();
    stage.run(5.0);
    let walk_in = |stage: &mut Stage, time: f32| {
        stage.player.as_mut().unwrap().feet.x = (3.0 * time - 9.0).min(0.0)
    };
    stage.tracks(20.0, walk_in);
    assert_at_rest(&mut stage);
    assert!(
        stage
            .positions()
            .iter()
            .all(|at| at.distance(flat(0.0, 0.1)) > 0.62)
    );
}

#[test]
fn hordes_and_sizes_keep_clear_of_each_other() {
    let mut stage = Stage::new(cells(20, |_| 1), RADIUS);
    let small = stage.send(&block_of(100, flat(-10.0, 0.0), 1.0), Vec3::ZERO);
    stage.horde().set_radius(&small[..2], Some(1.0)).unwrap();
    let mut other = Horde::new(HordeSettings::default()).unwrap();
    let ids = other.add(&block_of(100, flat(10.0, 0.0), 1.0)).unwrap();
    other.move_to(&ids, Vec3::ZERO).unwrap();
    let other = stage.world.hordes.add(other);
    stage.run(20.0);
    let mut discs = Vec::new();
    for id in [stage.id, other] {
        let horde = stage.world.hordes.get_mut(id).unwrap();
        discs.extend(
            horde
                .ids()
                .map(|id| (horde.position(id).unwrap(), horde.radius(id).unwrap())),
        );
    }
    for (index, &(at, radius)) in discs.iter().enumerate() {
        assert!(at.length() < 10.0);
        assert!(
            discs[..index]
                .iter()
                .all(|other| at.distance(other.0) > radius + other.1 - 0.08)
        );
    }
}

#[test]
fn any_number_of_threads_gives_the_same_motion() {
    let play = |workers| {
        let mut stage = Stage::new(level(&pillars(), 24.0), RADIUS);
        (stage.pool, stage.world.skips_tables) = (Pool::new(workers), false);
        stage.chase(&block_of(1500, Vec3::ZERO, 1.0), Vec3::ZERO);
        for (index, start) in block_of(30, flat(0.0, 9.0), 2.0).into_iter().enumerate() {
            stage.send(&[start], flat(index as f32 - 15.0, -20.0));
        }
        stage.tracks(4.0, |stage, time| {
            stage.player.as_mut().unwrap().feet.x = 4.0 * time;
            let cell = glam::IVec2::new((time * 4.0) as i32, 3);
            stage.world.grid.set_cell_solid(cell, None, true).unwrap();
        })
    };
    assert!(play(0) == play(3));
}
