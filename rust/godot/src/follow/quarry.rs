//! The node that a follower chases.

use std::rc::{Rc, Weak};

use glam::{Vec2, Vec3};
use gridwalk::follow::{Agent, TargetShape};

use super::body::{Body, Pose};
use super::body_size::BodySize;
use super::follower::Follower;
use super::rays::is_view_clear;
use crate::spatial::Spatial;

/// Seconds between two rays to a target.
const GLANCE_INTERVAL: f32 = 0.1;
/// The height of the eyes, as a share of a body's.
const EYES: f32 = 0.8;

pub struct Quarry {
    node: Spatial,
    follower: Weak<Follower>,
    to_feet: Vec3,
    height: f32,
    /// Where it faced when it was measured, unless it is round.
    front: Option<Vec2>,
    until_glance: f32,
}

impl Quarry {
    /// The node must be in the tree. One with no collider takes the size of any `follower` it has.
    pub fn new(node: Spatial, follower: Option<&Rc<Follower>>) -> (Self, TargetShape) {
        let usual = follower.map(|follower| follower.measure());
        let round =
            || usual.map(|size| (TargetShape::round(size.radius, size.height), size.to_feet));
        let (shape, to_feet) = BodySize::outline(&node).or_else(round).unwrap_or_default();
        let front = (!shape.is_round()).then(|| Pose::of(&node).front(false));
        (
            Self {
                node,
                follower: follower.map(Rc::downgrade).unwrap_or_default(),
                to_feet,
                height: shape.height,
                front,
                until_glance: 0.0,
            },
            shape,
        )
    }

    /// `None` for a node that has no follower.
    pub fn storey(&self) -> Option<u8> {
        Some(self.follower.upgrade()?.storey())
    }

    /// `None` once the node is gone.
    pub fn feet(&self) -> Option<Vec3> {
        Some(self.node.origin()? + self.to_feet)
    }

    /// Tells `agent` of it. Walls on `wall_layers` are looked for by physics, if that is given.
    pub fn show(&mut self, agent: &mut Agent, body: &Body, wall_layers: Option<u32>, delta: f32) {
        let mut feet = self.feet();
        if let Some((feet, front)) = feet.as_mut().zip(self.front) {
            let now = Pose::of(&self.node).front(false);
            let turn = Vec2::new(front.dot(now), front.perp_dot(now));
            let offset = turn.rotate(Vec2::new(self.to_feet.x, self.to_feet.z));
            *feet += Vec3::new(offset.x, self.to_feet.y, offset.y) - self.to_feet;
            agent.observe_target_turn(turn);
        }
        agent.observe_target(feet, delta);
        self.until_glance -= delta;
        if let Some(feet) =
            feet.filter(|_| self.until_glance <= 0.0 && agent.settings().has_chase_range())
        {
            self.until_glance = GLANCE_INTERVAL;
            let own_height = agent.settings().height;
            let height = if self.height > 0.0 {
                self.height.min(2.0 * own_height)
            } else {
                own_height
            };
            let eyes = [
                agent.feet() + Vec3::Y * own_height * EYES,
                feet + Vec3::Y * height * EYES,
            ];
            let is_clear = |layers| is_view_clear([&body.spatial(), &self.node], eyes, layers);
            agent.observe_target_view(wall_layers.map(is_clear));
        }
    }
}
