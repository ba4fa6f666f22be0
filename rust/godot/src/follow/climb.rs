//! Slides a 3D body with gravity, and lifts it on to steps, which `move_and_slide` takes for walls.

use godot::classes::character_body_3d::MotionMode;
use godot::classes::{CharacterBody3D, PhysicsRayQueryParameters3D};
use godot::prelude::*;

use super::body_size::BodySize;

/// The squared sine of 15°. A body that meets a wall more squarely is meant to stop.
const LEAST_GRAZE: f32 = 0.067;
/// How steeply a body that was stopped in error leaves the wall.
const PARTING: f32 = 0.2;

/// A body that has been lifted to the height of a step, and is held there until it is over the
/// edge. A round foot would slip off before that.
#[derive(Clone, Copy)]
pub struct Climb {
    edge: Vector3,
    inward: Vector3,
    seconds_left: f32,
}

/// Where a body touches a wall, and the level way into it.
#[derive(Clone, Copy)]
struct Contact {
    at: Vector3,
    inward: Vector3,
}

pub struct Legs {
    pub size: BodySize,
    pub max_step: f32,
    pub gravity_scale: f32,
}

/// Moves `body` at the level velocity `walk`. Its own vertical speed is kept, so a script can jump.
pub fn slide(
    body: &mut Gd<CharacterBody3D>,
    walk: Vector3,
    legs: &Legs,
    climb: Option<Climb>,
    delta: f32,
) -> Option<Climb> {
    let mut fall = body.get_velocity().y;
    let mut climb = climb.filter(|climb| {
        let short_of_edge = (climb.edge - body.get_global_position()).dot(climb.inward) > 0.0;
        climb.seconds_left > 0.0 && fall <= 0.0 && short_of_edge && walk.dot(climb.inward) > 0.0
    });
    if let Some(climb) = &mut climb {
        climb.seconds_left -= delta;
        fall = 0.0;
    } else if !body.is_on_floor() && body.get_motion_mode() == MotionMode::GROUNDED {
        fall += body.get_gravity().y * legs.gravity_scale * delta;
    }
    body.set_velocity(Vector3::new(walk.x, fall, walk.z));
    let before = body.get_global_position();
    let hit = body.move_and_slide();

    let is_at_wall = hit && walk != Vector3::ZERO && body.is_instance_valid() && body.is_on_wall();
    if !is_at_wall || climb.is_none() && !body.is_on_floor() {
        return climb;
    }
    let walls = walls_met(body, walk);
    let climb = walls
        .iter()
        .filter(|_| legs.max_step > 0.0)
        .find_map(|&wall| step_up(body, wall, walk, legs))
        .or(climb);
    if let Some(wall) = walls.first().filter(|_| climb.is_none()) {
        let gained = (body.get_global_position() - before).dot(walk) / delta;
        slip_along(body, wall.inward, walk, gained / walk.length_squared());
    }
    climb
}

/// The engine can stop a body dead at a wall that it only grazes, if the floor or the wall slopes.
/// `gained` is the share of `walk` that it went.
fn slip_along(body: &mut Gd<CharacterBody3D>, inward: Vector3, walk: Vector3, gained: f32) {
    let along = walk.slide(inward);
    let due = along.length_squared() / walk.length_squared();
    if due > LEAST_GRAZE && gained < due / 4.0 {
        body.set_velocity(along - inward * along.length() * PARTING);
        body.move_and_slide();
    }
}

/// What the last move ran into that is too steep to walk on. Other characters are left out.
fn walls_met(body: &mut Gd<CharacterBody3D>, walk: Vector3) -> Vec<Contact> {
    let least_upright = body.get_floor_max_angle().cos();
    let slides = (0..body.get_slide_collision_count()).filter_map(|i| body.get_slide_collision(i));
    let contacts = slides.flat_map(|slide| {
        (0..slide.get_collision_count()).filter_map(move |index| {
            let normal = slide.get_normal_ex().collision_index(index).done();
            let inward = Vector3::new(-normal.x, 0.0, -normal.z).try_normalized()?;
            let collider = slide.get_collider_ex().collision_index(index).done()?;
            let is_wall = normal.y < least_upright && !collider.is_class("CharacterBody3D");
            let at = slide.get_position_ex().collision_index(index).done();
            (is_wall && inward.dot(walk) > 0.0).then_some(Contact { at, inward })
        })
    });
    contacts.collect()
}

fn step_up(
    body: &mut Gd<CharacterBody3D>,
    wall: Contact,
    walk: Vector3,
    legs: &Legs,
) -> Option<Climb> {
    let BodySize {
        radius, to_feet, ..
    } = legs.size;
    let sole = body.get_global_position().y + to_feet.y;
    let (inward, margin) = (wall.inward, radius * 0.02);
    let least_upright = body.get_floor_max_angle().cos();
    let mut space = body.get_world_3d()?.get_direct_space_state()?;
    let mut surface_behind = |edge: Vector3, rise: f32| {
        let over = edge + inward * radius * 0.1;
        let mut ray = PhysicsRayQueryParameters3D::create(
            Vector3::new(over.x, sole + rise + margin, over.z),
            Vector3::new(over.x, sole + margin, over.z),
        )?;
        ray.set_collision_mask(body.get_collision_mask());
        ray.set_exclude(&array![body.get_rid()]);
        let tread = space.intersect_ray(&ray);
        let read = |key: &str| tread.get(key)?.try_to::<Vector3>().ok();
        let (top, normal) = read("position").zip(read("normal"))?;
        Some((edge, top, normal.y >= least_upright))
    };
    let first = surface_behind(wall.at, legs.max_step)?;
    // The top of a rock or of a rounded kerb begins further back, and goes on rising.
    let further = [0.3, 0.6].into_iter().filter_map(|depth| {
        surface_behind(
            wall.at + inward * legs.max_step * depth,
            legs.max_step * 1.2,
        )
    });
    let (edge, top, _) = std::iter::once(first)
        .chain(further)
        .find(|&(_, _, is_floor)| is_floor)?;

    // There must be room above, and then ahead: a ledge under a low beam is no step.
    let (pose, lift) = (
        body.get_global_transform(),
        Vector3::UP * (top.y - sole + margin),
    );
    if body.test_move(pose, lift) || body.test_move(pose.translated(lift), inward * margin * 4.0) {
        return None;
    }
    body.set_velocity(walk);
    body.set_global_transform(pose.translated(lift));
    Some(Climb {
        edge,
        inward,
        seconds_left: (3.0 * radius / walk.dot(inward)).min(2.0),
    })
}
