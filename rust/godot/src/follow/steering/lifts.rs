//! Lifts and moving platforms, which bakes leave out, so that the grid shows a hole in their place.

use godot::classes::{CharacterBody3D, PhysicsRayQueryParameters3D};
use godot::prelude::*;

/// The floor along a way is tried at no more places than this.
const MOST_RAYS: f32 = 12.0;

/// How far from `feet` along `motion` the floor goes on as a moving body's, level with the floor
/// before it to within `max_step`. Zero if the body stands on one.
pub fn distance_to_lift(
    body: &Gd<CharacterBody3D>,
    feet: Vector3,
    motion: Vector3,
    (radius, max_step): (f32, f32),
) -> Option<f32> {
    let mut space = body.get_world_3d()?.get_direct_space_state()?;
    let mut ray = PhysicsRayQueryParameters3D::new_gd();
    ray.set_exclude(&array![body.get_rid()]);
    ray.set_collision_mask(body.get_collision_mask());
    let count = (motion.length() / radius).ceil().clamp(1.0, MOST_RAYS);
    let stride = motion / count;
    let reach = Vector3::UP * (max_step + stride.length());
    // Where the last floor would be one stride on.
    let mut expected = feet;
    for index in 0..=count as u8 {
        ray.set_from(expected + reach);
        ray.set_to(expected - reach);
        let hit = space.intersect_ray(&ray);
        let [floor, normal] =
            ["position", "normal"].map(|key| hit.get(key)?.try_to::<Vector3>().ok());
        let (floor, normal) = (floor?, normal?);
        (normal.y > body.get_floor_max_angle().cos()).then_some(())?;
        let collider = hit.get("collider")?.try_to::<Gd<Object>>().ok();
        if collider.is_some_and(|collider| collider.is_class("AnimatableBody3D")) {
            return ((floor.y - expected.y).abs() <= max_step)
                .then(|| stride.length() * f32::from(index));
        }
        expected = floor + stride - Vector3::UP * (normal.dot(stride) / normal.y);
    }
    None
}
