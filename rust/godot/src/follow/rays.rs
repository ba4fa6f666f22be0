//! Rays through the physics world of either dimension.

use glam::{Vec2, Vec3};
use godot::classes::{PhysicsRayQueryParameters2D, PhysicsRayQueryParameters3D};
use godot::prelude::*;
use gridwalk::follow::Beyond;

use super::body::{Body, BodyKind};
use crate::space::{from_2d, from_3d, to_2d, to_3d};
use crate::spatial::Spatial;

/// A ray passes through at most this many characters.
const MOST_PASSED: usize = 16;
/// A floor that is this many steps lower is a drop.
const DROP_STEPS: f32 = 1.5;
/// The upward part of the normal of the steepest floor, for a body that does not say.
const LEAST_UPRIGHT: f32 = std::f32::consts::FRAC_1_SQRT_2;

struct RayHit {
    collider: Gd<Node>,
    normal: Vec3,
}

/// The first thing on `layers` between two points that is part of the level: characters and rigid
/// bodies are not. `viewer` gives the world.
fn cast(viewer: &Spatial, [from, to]: [Vec3; 2], layers: u32) -> Option<RayHit> {
    macro_rules! cast {
        ($world:expr, $Ray:ident, $to_godot:ident, $to_core:ident) => {{
            let mut space = $world?.get_direct_space_state()?;
            let mut ray = $Ray::create($to_godot(from), $to_godot(to))?;
            ray.set_collision_mask(layers);
            let mut passed = Array::<Rid>::new();
            loop {
                let hit = space.intersect_ray(&ray);
                let collider = hit.get("collider")?.try_to::<Gd<Node>>().ok()?;
                let moves = [
                    "CharacterBody2D",
                    "CharacterBody3D",
                    "RigidBody2D",
                    "RigidBody3D",
                ]
                .into_iter()
                .any(|class| collider.is_class(class));
                if !moves && collider.instance_id() != viewer.id() {
                    break Some(RayHit {
                        collider,
                        normal: $to_core(hit.get("normal")?.try_to().ok()?),
                    });
                }
                (passed.len() < MOST_PASSED).then_some(())?;
                passed.push(hit.get("rid")?.try_to::<Rid>().ok()?);
                ray.set_exclude(&passed);
            }
        }};
    }
    match viewer {
        Spatial::D2(node) => cast!(
            node.get_world_2d(),
            PhysicsRayQueryParameters2D,
            to_2d,
            from_2d
        ),
        Spatial::D3(node) => cast!(
            node.get_world_3d(),
            PhysicsRayQueryParameters3D,
            to_3d,
            from_3d
        ),
    }
}

/// Whether the first thing between two pairs of `eyes` is the target, a part of it, or nothing.
pub fn is_view_clear([viewer, target]: [&Spatial; 2], eyes: [Vec3; 2], layers: u32) -> bool {
    cast(viewer, eyes, layers).is_none_or(|hit| {
        let target = target.to_node();
        hit.collider == target
            || target.is_ancestor_of(&hit.collider)
            || hit.collider.is_ancestor_of(&target)
    })
}

/// What `body` would meet on a `motion` from `feet` over the edge of the grid's floor.
pub fn look_beyond(body: &Body, feet: Vec3, motion: Vec2, max_step: f32) -> Beyond {
    let (layers, least_upright) = match &body.kind {
        BodyKind::Character2D(body) => (body.get_collision_mask(), None),
        BodyKind::Rigid2D(body) => (body.get_collision_mask(), None),
        BodyKind::Character3D(body) => (
            body.get_collision_mask(),
            Some(body.get_floor_max_angle().cos()),
        ),
        BodyKind::Rigid3D(body) => (body.get_collision_mask(), Some(LEAST_UPRIGHT)),
        BodyKind::Plain => return Beyond::Drop,
    };
    let (viewer, knee) = (body.spatial(), feet + Vec3::Y * max_step * 1.1);
    let over = knee + Vec3::new(motion.x, 0.0, motion.y);
    let is_floor = |hit: &RayHit| least_upright.is_some_and(|least| hit.normal.y >= least);
    if let Some(hit) = cast(&viewer, [knee, over], layers) {
        return if is_floor(&hit) {
            Beyond::Floor
        } else {
            Beyond::Wall
        };
    }
    let under = over.with_y(feet.y - DROP_STEPS * max_step);
    match least_upright.and_then(|_| cast(&viewer, [over, under], layers)) {
        Some(hit) if is_floor(&hit) => Beyond::Floor,
        _ => Beyond::Drop,
    }
}
