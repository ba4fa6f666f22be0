//! Tells cheaply whether a body still collides as it did. The engine gives no notice when a body
//! moves or changes layer, or when one of its shapes is disabled, moved or replaced.

use godot::classes::{CollisionObject2D, CollisionObject3D};
use godot::prelude::*;

/// Returns whether anything has changed since it was last called.
pub type Glance = Box<dyn FnMut() -> bool>;

/// Stores `now`, and returns whether it is new.
fn is_new<T: PartialEq>(seen: &mut T, now: T) -> bool {
    *seen != now && {
        *seen = now;
        true
    }
}

macro_rules! glance_at {
    ($body:ident) => {{
        let (mut whole, mut owners, mut parts) = (None, PackedInt32Array::new(), Vec::new());
        Box::new(move || {
            let now = (
                $body.get_global_transform(),
                $body.get_collision_layer(),
                $body.can_process(),
            );
            let mut has_changed = is_new(&mut whole, Some(now));
            has_changed |= is_new(&mut owners, $body.get_shape_owners());
            parts.resize(owners.len(), None);
            for (&owner, seen) in owners.as_slice().iter().zip(&mut parts) {
                let owner = owner as u32;
                let count = $body.shape_owner_get_shape_count(owner);
                // A polygon replaces all of its shapes at once.
                let first = (count > 0)
                    .then(|| $body.shape_owner_get_shape(owner, 0))
                    .flatten();
                let now = (
                    $body.is_shape_owner_disabled(owner),
                    $body.shape_owner_get_transform(owner),
                    (count, first.map(|shape| shape.instance_id_unchecked())),
                );
                has_changed |= is_new(seen, Some(now));
            }
            has_changed
        })
    }};
}

/// A CSG shape has no cheap signs, and always counts as changed.
pub fn glance_at(collider: &Gd<Node>) -> Glance {
    match_class! { collider.clone(),
        body @ CollisionObject3D => glance_at!(body),
        body @ CollisionObject2D => glance_at!(body),
        _ => Box::new(|| true),
    }
}
