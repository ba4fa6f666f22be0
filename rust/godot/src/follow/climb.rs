//! Slides a 3D body with gravity, and lifts it on to steps, which `move_and_slide` takes for walls.

use godot::classes::character_body_3d::MotionMode;
use godot::classes::{CharacterBody3D, PhysicsRayQueryParameters3D};
use godot::prelude::*;

use super::figure::Figure;

/// A body that has been lifted to the height of a step, and is held there until it is over the
/// edge. A round foot would slip off before that.
#[derive(Clone, Copy)]
pub struct Climb {
    edge: Vector3,
    inward: Vector3,
    seconds_left: f32,
}

pub struct Legs {
    pub figure: Figure,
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
    let hit = body.move_and_slide();

    let may_step = hit
        && legs.max_step > 0.0
        && walk != Vector3::ZERO
        && body.is_instance_valid()
        && body.is_on_wall();
    if may_step && (climb.is_some() || body.is_on_floor()) {
        return step_up(body, walk, legs).or(climb);
    }
    climb
}

fn step_up(body: &mut Gd<CharacterBody3D>, walk: Vector3, legs: &Legs) -> Option<Climb> {
    let slide = body.get_last_slide_collision()?;
    let slides =
        (0..body.get_slide_collision_count() - 1).filter_map(|i| body.get_slide_collision(i));
    let least_upright = body.get_floor_max_angle().cos();
    let (edge, inward) = slides.chain([slide]).find_map(|slide| {
        (0..slide.get_collision_count()).find_map(|index| {
            let normal = slide.get_normal_ex().collision_index(index).done();
            let inward = Vector3::new(-normal.x, 0.0, -normal.z).try_normalized()?;
            let collider = slide.get_collider_ex().collision_index(index).done()?;
            let is_riser = normal.y < least_upright && !collider.is_class("CharacterBody3D");
            (is_riser && inward.dot(walk) > 0.0).then(|| {
                (
                    slide.get_position_ex().collision_index(index).done(),
                    inward,
                )
            })
        })
    })?;

    let Figure {
        radius, to_feet, ..
    } = legs.figure;
    let sole = body.get_global_position().y + to_feet.y;
    let (over, margin) = (edge + inward * radius * 0.1, radius * 0.02);
    let mut ray = PhysicsRayQueryParameters3D::create(
        Vector3::new(over.x, sole + legs.max_step + margin, over.z),
        Vector3::new(over.x, sole + margin, over.z),
    )?;
    ray.set_collision_mask(body.get_collision_mask());
    ray.set_exclude(&array![body.get_rid()]);
    let tread = body
        .get_world_3d()?
        .get_direct_space_state()?
        .intersect_ray(&ray);
    let read = |key: &str| tread.get(key)?.try_to::<Vector3>().ok();
    let (top, normal) = read("position").zip(read("normal"))?;
    if normal.y < least_upright {
        return None;
    }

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
