//! Asks physics whether what blocks the way is something to walk up to. Cells do not remember
//! which collider blocked them.

use glam::{Vec2, Vec3};
use godot::classes::{
    CharacterBody2D, CharacterBody3D, CollisionObject2D, CollisionObject3D, KinematicCollision2D,
    KinematicCollision3D, PhysicsRayQueryParameters2D, PhysicsRayQueryParameters3D,
    PhysicsServer2D, PhysicsServer3D,
};
use godot::prelude::*;

use super::lifts::distance_to_lift;
use crate::follow::body::{Body, BodyKind};
use crate::space::{to_2d, to_3d};
use crate::spatial::Spatial;

/// How many slopes the probe follows.
const MAX_SLOPES: usize = 3;

pub struct Exemptions<'a> {
    pub layers: u32,
    /// Each covers the colliders below it too.
    pub nodes: &'a [InstanceId],
}

/// A collider and its physics layers.
type ColliderHit = (Option<Gd<Object>>, u32);

impl Exemptions<'_> {
    /// Whether the first thing on the way is exempt. The body is swept, and a ray from `knee` finds
    /// what the body would pass through.
    pub fn lie_first(&self, body: &Body, knee: Vec3, motion: Vec2) -> bool {
        if self.layers == 0 && self.nodes.is_empty() {
            return false;
        }
        let motion = Vec3::new(motion.x, 0.0, motion.y);
        let is_exempt = |hit: Option<ColliderHit>| hit.is_some_and(|hit| self.cover(hit));
        let (node, own) = (body.spatial(), own_rid(body));
        is_exempt(match &node {
            Spatial::D2(node) => ray_2d(node, own, knee, motion),
            Spatial::D3(node) => ray_3d(node, own, knee, motion),
        }) || is_exempt(match body.kind.clone() {
            BodyKind::Character2D(body) => sweep_2d(body, motion),
            BodyKind::Character3D(body) => sweep_3d(body, motion),
            _ => None,
        })
    }

    fn cover(&self, (collider, layers): ColliderHit) -> bool {
        let node = collider.and_then(|collider| collider.try_cast::<Node>().ok());
        let mut lineage = std::iter::successors(node, |node| node.get_parent());
        layers & self.layers != 0 || lineage.any(|node| self.nodes.contains(&node.instance_id()))
    }
}

/// Whether the way from `feet` leads onto a lift that lies level with the floor, with no wall
/// before it. `size` is the body's radius and the highest step that it takes.
pub fn leads_onto_lift(body: &Body, feet: Vec3, motion: Vec2, size: (f32, f32)) -> bool {
    let (BodyKind::Character3D(body), motion) = (&body.kind, Vec3::new(motion.x, 0.0, motion.y))
    else {
        return false;
    };
    let is_lift = |(collider, _): ColliderHit| {
        collider.is_some_and(|collider| collider.is_class("AnimatableBody3D"))
    };
    distance_to_lift(body, to_3d(feet), to_3d(motion), size).is_some_and(|distance| {
        sweep_3d(body.clone(), motion.clamp_length_max(distance)).is_none_or(is_lift)
    })
}

fn own_rid(body: &Body) -> Rid {
    match_class! { body.spatial().to_node(),
        body @ CollisionObject2D => body.get_rid(),
        body @ CollisionObject3D => body.get_rid(),
        _ => Rid::Invalid,
    }
}

fn read_ray(found: VarDictionary, layers_of: impl Fn(Rid) -> u32) -> Option<ColliderHit> {
    let layers = layers_of(found.get("rid")?.try_to().ok()?);
    Some((found.get("collider")?.try_to().ok(), layers))
}

fn layers_2d(body: Rid) -> u32 {
    PhysicsServer2D::singleton().body_get_collision_layer(body)
}

fn layers_3d(body: Rid) -> u32 {
    PhysicsServer3D::singleton().body_get_collision_layer(body)
}

fn ray_2d(body: &Gd<Node2D>, own: Rid, from: Vec3, motion: Vec3) -> Option<ColliderHit> {
    let mut ray = PhysicsRayQueryParameters2D::create(to_2d(from), to_2d(from + motion))?;
    ray.set_exclude(&array![own]);
    let mut space = body.get_world_2d()?.get_direct_space_state()?;
    read_ray(space.intersect_ray(&ray), layers_2d)
}

fn ray_3d(body: &Gd<Node3D>, own: Rid, from: Vec3, motion: Vec3) -> Option<ColliderHit> {
    let mut ray = PhysicsRayQueryParameters3D::create(to_3d(from), to_3d(from + motion))?;
    ray.set_exclude(&array![own]);
    let mut space = body.get_world_3d()?.get_direct_space_state()?;
    read_ray(space.intersect_ray(&ray), layers_3d)
}

fn sweep_2d(mut body: Gd<CharacterBody2D>, motion: Vec3) -> Option<ColliderHit> {
    let (from, hit) = (body.get_global_transform(), KinematicCollision2D::new_gd());
    let collides = body
        .test_move_ex(from, to_2d(motion))
        .collision(&hit)
        .done();
    collides.then(|| (hit.get_collider(), layers_2d(hit.get_collider_rid())))
}

fn sweep_3d(mut body: Gd<CharacterBody3D>, motion: Vec3) -> Option<ColliderHit> {
    let (mut from, mut motion) = (body.get_global_transform(), to_3d(motion));
    let hit = KinematicCollision3D::new_gd();
    for _ in 0..=MAX_SLOPES {
        if !body.test_move_ex(from, motion).collision(&hit).done() {
            return None;
        }
        if hit.get_angle() > body.get_floor_max_angle() {
            return Some((hit.get_collider(), layers_3d(hit.get_collider_rid())));
        }
        from.origin += hit.get_travel();
        motion = hit.get_remainder().slide(hit.get_normal());
    }
    None
}
