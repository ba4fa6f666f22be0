//! The moving bodies that have no follower, such as the player, which followers avoid too.

use std::collections::HashSet;

use glam::{Vec2, Vec3, Vec3Swizzles};
use godot::classes::{CharacterBody2D, CharacterBody3D, RigidBody2D, RigidBody3D};
use godot::classes::{CollisionObject2D, CollisionObject3D};
use godot::prelude::*;
use gridwalk::avoid::Disc;

use super::body::Spatial;
use super::figure::Figure;
use super::options::body_layers;

/// Ticks between two readings of a body's colliders and layers.
const REMEASURE: u32 = 30;

#[derive(Default)]
pub struct PassersBy {
    bodies: Vec<PasserBy>,
    ids: HashSet<InstanceId>,
}

impl PassersBy {
    /// Ignores a node that is known already, or is no moving body.
    pub fn notice(&mut self, node: Gd<Node>) {
        let new = PasserBy::of(node).filter(|body| self.ids.insert(body.id));
        self.bodies.extend(new);
    }

    /// Reads each body, and forgets those that have left the tree or gained a follower.
    pub fn observe(&mut self, is_driven: impl Fn(InstanceId) -> bool, delta: f32) {
        self.bodies.retain_mut(|body| {
            let stays = !is_driven(body.id) && body.observe(delta);
            if !stays {
                self.ids.remove(&body.id);
            }
            stays
        });
    }

    pub fn discs_in(&self, world: Option<InstanceId>) -> impl Iterator<Item = Disc> {
        let here = self.bodies.iter().filter(move |body| body.world == world);
        here.filter_map(|body| body.disc)
    }
}

struct PasserBy {
    id: InstanceId,
    node: Spatial,
    world: Option<InstanceId>,
    origin: Option<Vec3>,
    figure: Option<Figure>,
    layers: u64,
    age: u32,
    disc: Option<Disc>,
}

impl PasserBy {
    /// `None` for a node that is not a body which moves about.
    fn of(node: Gd<Node>) -> Option<Self> {
        let id = node.instance_id();
        let moves = match_class! { node.clone(),
            _ @ CharacterBody3D => true,
            _ @ RigidBody3D => true,
            _ @ CharacterBody2D => true,
            _ @ RigidBody2D => true,
            _ => false,
        };
        Some(Self {
            id,
            node: moves.then(|| Spatial::of(node))??,
            world: None,
            origin: None,
            figure: None,
            layers: 0,
            age: 0,
            disc: None,
        })
    }

    /// Reads the body. False once it has left the tree.
    fn observe(&mut self, delta: f32) -> bool {
        let Some(origin) = self.node.origin() else {
            return false;
        };
        if self.age.is_multiple_of(REMEASURE) {
            self.world = self.node.world();
            self.figure = Figure::measure(&self.node, false);
            self.layers = body_layers(match self.node.clone() {
                Spatial::Flat(node) => node.cast::<CollisionObject2D>().get_collision_layer(),
                Spatial::Solid(node) => node.cast::<CollisionObject3D>().get_collision_layer(),
            });
        }
        self.age = self.age.wrapping_add(1);
        let moved = (origin - self.origin.replace(origin).unwrap_or(origin)).xz();
        let is_solid = self.layers != 0 && !self.node.is_disabled();
        self.disc = self.figure.filter(|_| is_solid).map(|figure| Disc {
            feet: origin + figure.to_feet,
            // A teleport is not a speed.
            velocity: if moved.length() < 8.0 * figure.radius {
                moved / delta
            } else {
                Vec2::ZERO
            },
            radius: figure.radius,
            height: figure.height,
            layers: self.layers,
            mask: 0,
            priority: 0.0,
        });
        true
    }
}
