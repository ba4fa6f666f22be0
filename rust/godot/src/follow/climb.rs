//! Slides a 3D body with gravity, and takes it up and down steps, which `move_and_slide` takes for walls.

use godot::classes::character_body_3d::MotionMode;
use godot::classes::{CharacterBody3D, PhysicsRayQueryParameters3D};
use godot::prelude::*;

use super::body_size::BodySize;
use crate::space::to_3d;

/// The squared sine of 15°. A body that meets a wall more squarely is meant to stop.
const LEAST_GRAZE: f32 = 0.067;
/// How steeply a body that was stopped in error leaves the wall.
const PARTING: f32 = 0.2;
/// The steepest contact that counts as a floor on the edge of a tread, in radians.
const EDGE_ANGLE: f32 = 1.53;
/// How far below its middle a body's tread may be, in steps. A round foot rests on the edge above.
const TREAD_DEPTH: f32 = 1.5;

/// What a body remembers of stairs between ticks.
#[derive(Clone, Copy, Default)]
pub struct Footwork {
    climb: Option<Climb>,
    was_on_floor: bool,
}

/// A body that has been lifted to the height of a step, and is held there until it is over the
/// edge. A round foot would slip off before that.
#[derive(Clone, Copy)]
struct Climb {
    edge: Vector3,
    inward: Vector3,
    /// Of the body's origin.
    height: f32,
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

impl Footwork {
    /// Moves `body` at the level velocity `walk`. Its own vertical speed is kept, so a script can jump.
    pub fn slide(
        &mut self,
        body: &mut Gd<CharacterBody3D>,
        walk: Vector3,
        legs: &Legs,
        delta: f32,
    ) {
        let mut fall = body.get_velocity().y;
        self.review_climb(body, walk, delta);
        if self.climb.is_some() {
            fall = 0.0;
        } else if !body.is_on_floor() && body.get_motion_mode() == MotionMode::GROUNDED {
            fall += body.get_gravity().y * legs.gravity_scale * delta;
        }
        body.set_velocity(Vector3::new(walk.x, fall, walk.z));
        let before = body.get_global_position();
        body.move_and_slide();
        if body.is_instance_valid()
            && let Some(wall) = self.take_steps(body, walk, legs)
        {
            let gained = (body.get_global_position() - before).dot(walk) / delta;
            slip_along(body, wall.inward, walk, gained / walk.length_squared());
        }
    }

    /// For a body that a script has slid, and that is meant to go at `walk`.
    pub fn assist(
        &mut self,
        body: &mut Gd<CharacterBody3D>,
        walk: Vector3,
        legs: &Legs,
        delta: f32,
    ) {
        self.review_climb(body, walk, delta);
        self.take_steps(body, walk, legs);
    }

    fn review_climb(&mut self, body: &Gd<CharacterBody3D>, walk: Vector3, delta: f32) {
        self.climb.take_if(|climb| {
            climb.seconds_left -= delta;
            let short_of_edge = (climb.edge - body.get_global_position()).dot(climb.inward) > 0.0;
            climb.seconds_left < 0.0
                || body.get_velocity().y > 0.0
                || !short_of_edge
                || walk.dot(climb.inward) <= 0.0
        });
    }

    /// After a slide: steps up or down. Returns any wall that is no step.
    fn take_steps(
        &mut self,
        body: &mut Gd<CharacterBody3D>,
        walk: Vector3,
        legs: &Legs,
    ) -> Option<Contact> {
        let mut is_on_floor = body.is_on_floor();
        let stands = is_on_floor || self.climb.is_some();
        let is_at_wall =
            walk != Vector3::ZERO && (stands || self.was_on_floor) && body.is_on_wall();
        let walls = if is_at_wall {
            walls_met(body, walk)
        } else {
            Vec::new()
        };
        let mut steps = walls.iter().filter(|_| legs.max_step > 0.0);
        self.climb = steps
            .find_map(|&wall| step_up(body, wall, walk, legs))
            .or(self.climb);
        if let Some(climb) = self.climb {
            hold_up(body, climb, legs);
            is_on_floor = true;
        } else if self.was_on_floor && !is_on_floor {
            is_on_floor = step_down(body, legs);
        }
        self.was_on_floor = is_on_floor;
        walls
            .first()
            .copied()
            .filter(|_| self.climb.is_none() && stands)
    }
}

/// Keeps a climbing body at the height of its step, and has the engine count it as on the floor.
fn hold_up(body: &mut Gd<CharacterBody3D>, climb: Climb, legs: &Legs) {
    let mut place = body.get_global_position();
    place.y = place.y.max(climb.height);
    snap_to_edge(body, legs.max_step * TREAD_DEPTH);
    body.set_global_position(place);
    let velocity = body.get_velocity();
    body.set_velocity(Vector3::new(velocity.x, 0.0, velocity.z));
}

/// Brings a body that has just walked off a tread down to the next. Returns whether it stands.
fn step_down(body: &mut Gd<CharacterBody3D>, legs: &Legs) -> bool {
    let velocity = body.get_velocity();
    let sole = body.get_global_position() + to_3d(legs.size.to_feet);
    let ends = [
        sole + Vector3::UP * legs.size.radius / 2.0,
        sole + Vector3::DOWN * legs.max_step * TREAD_DEPTH,
    ];
    let falls = velocity.y <= 0.0 && legs.gravity_scale > 0.0 && legs.max_step > 0.0;
    if falls && surface_between(body, ends).is_some_and(|(_, is_floor)| is_floor) {
        snap_to_edge(body, legs.max_step * 1.05);
        // A flat foot that only grazes the edge finds no floor there.
        let nudge = velocity.normalized_or_zero() * legs.size.radius * 0.02;
        if !body.is_on_floor() && body.move_and_collide(nudge).is_none() {
            snap_to_edge(body, legs.max_step * 1.05);
        }
    }
    let stands = body.is_on_floor();
    if stands {
        body.set_velocity(Vector3::new(velocity.x, 0.0, velocity.z));
    }
    stands
}

/// The engine takes the edge under a round foot for a wall, unless it is told otherwise.
fn snap_to_edge(body: &mut Gd<CharacterBody3D>, depth: f32) {
    let (angle, length) = (body.get_floor_max_angle(), body.get_floor_snap_length());
    body.set_floor_max_angle(EDGE_ANGLE);
    body.set_floor_snap_length(depth);
    body.apply_floor_snap();
    body.set_floor_max_angle(angle);
    body.set_floor_snap_length(length);
}

/// The first point on a ray that the body would collide with, and whether it could stand there.
fn surface_between(
    body: &Gd<CharacterBody3D>,
    [from, to]: [Vector3; 2],
) -> Option<(Vector3, bool)> {
    let mut ray = PhysicsRayQueryParameters3D::create(from, to)?;
    ray.set_collision_mask(body.get_collision_mask());
    ray.set_exclude(&array![body.get_rid()]);
    let hit = body
        .get_world_3d()?
        .get_direct_space_state()?
        .intersect_ray(&ray);
    let read = |key: &str| hit.get(key)?.try_to::<Vector3>().ok();
    Some((
        read("position")?,
        read("normal")?.y >= body.get_floor_max_angle().cos(),
    ))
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
    let surface_behind = |edge: Vector3, rise: f32| {
        let over = edge + inward * radius * 0.1;
        let ends = [rise, 0.0].map(|rise| Vector3::new(over.x, sole + rise + margin, over.z));
        surface_between(body, ends).map(|(top, is_floor)| (edge, top, is_floor))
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
        height: pose.origin.y + lift.y,
        seconds_left: (3.0 * radius / walk.dot(inward)).min(2.0),
    })
}
