//! The moving bodies that have no follower, such as the player, which followers avoid too.

use std::collections::{HashMap, HashSet};

use glam::{Vec2, Vec3, Vec3Swizzles};
use godot::classes::{AnimatableBody3D, CollisionObject2D, CollisionObject3D};
use godot::classes::{CharacterBody2D, CharacterBody3D, RigidBody2D, RigidBody3D};
use godot::prelude::*;
use gridwalk::avoid::Disc;

use crate::follow::BodySize;
use crate::follow::options::body_layers;
use crate::spatial::Spatial;

/// Ticks between two readings of a body's colliders and layers.
const REMEASURE: u32 = 30;
/// A body that moves further in one tick was put there, and has no speed, in radii.
const TELEPORT: f32 = 8.0;
/// While nobody avoids them, the bodies that have gone are forgotten this many ticks apart.
const TIDY_TICKS: u32 = 64;

#[derive(Default)]
pub struct PassersBy {
    bodies: Vec<PasserBy>,
    ids: HashSet<InstanceId>,
    /// How many followers each driven body has.
    driven: HashMap<InstanceId, usize>,
    ticks_at_rest: u32,
    /// Until there has been one, steering casts no rays for them.
    pub has_seen_lift: bool,
}

impl PassersBy {
    /// Finds those that are in the tree already.
    pub fn search(&mut self, tree: &SceneTree) {
        let mut unvisited: Vec<Gd<Node>> = tree.get_root().map(Gd::upcast).into_iter().collect();
        while let Some(node) = unvisited.pop() {
            unvisited.extend(node.get_children().iter_shared());
            self.notice(node);
        }
    }

    pub fn note_follower(&mut self, body: InstanceId) {
        *self.driven.entry(body).or_default() += 1;
    }

    pub fn note_follower_left(&mut self, body: InstanceId) {
        let others = self.driven.remove(&body).unwrap_or(1) - 1;
        if others > 0 {
            self.driven.insert(body, others);
        } else if let Ok(node) = Gd::try_from_instance_id(body) {
            self.notice(node);
        }
    }

    /// Ignores a node that is known already, or is no moving body.
    pub fn notice(&mut self, node: Gd<Node>) {
        self.has_seen_lift |= node.clone().try_cast::<AnimatableBody3D>().is_ok();
        let new = PasserBy::of(node).filter(|body| self.ids.insert(body.id));
        self.bodies.extend(new);
    }

    /// Reads each body, and forgets those that have left the tree or gained a follower.
    pub fn observe(&mut self, delta: f32) {
        self.ticks_at_rest = 0;
        self.retain(|body| body.observe(delta));
    }

    /// In place of [`Self::observe`], in a tick with no followers.
    pub fn rest(&mut self) {
        if self.ticks_at_rest.is_multiple_of(TIDY_TICKS) {
            self.retain(|body| {
                (body.origin, body.age) = (None, 0);
                body.node.origin().is_some()
            });
        }
        self.ticks_at_rest = self.ticks_at_rest.wrapping_add(1);
    }

    fn retain(&mut self, mut keeps: impl FnMut(&mut PasserBy) -> bool) {
        self.bodies.retain_mut(|body| {
            let stays = !self.driven.contains_key(&body.id) && keeps(body);
            if !stays {
                self.ids.remove(&body.id);
            }
            stays
        });
    }

    pub fn discs_in(&self, world: InstanceId) -> impl Iterator<Item = Disc> {
        let here = self
            .bodies
            .iter()
            .filter(move |body| body.world == Some(world));
        here.filter_map(|body| body.disc)
    }
}

struct PasserBy {
    id: InstanceId,
    node: Spatial,
    world: Option<InstanceId>,
    origin: Option<Vec3>,
    size: Option<BodySize>,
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
            size: None,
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
            self.size = BodySize::measure(&self.node, false);
            self.layers = body_layers(match self.node.clone() {
                Spatial::D2(node) => node.cast::<CollisionObject2D>().get_collision_layer(),
                Spatial::D3(node) => node.cast::<CollisionObject3D>().get_collision_layer(),
            });
        }
        self.age = self.age.wrapping_add(1);
        let moved = (origin - self.origin.replace(origin).unwrap_or(origin)).xz();
        let is_solid = self.layers != 0 && !self.node.is_disabled();
        self.disc = self.size.filter(|_| is_solid).map(|size| Disc {
            feet: origin + size.to_feet,
            // A teleport is not a speed.
            velocity: if moved.length() < TELEPORT * size.radius {
                moved / delta
            } else {
                Vec2::ZERO
            },
            radius: size.radius,
            height: size.height,
            layers: self.layers,
            mask: 0,
            priority: 0.0,
        });
        true
    }
}
