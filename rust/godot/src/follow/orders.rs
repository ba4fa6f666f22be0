//! The calls that start and end orders. A refused one leaves the present order alone.

use std::rc::Rc;

use glam::Vec3;
use godot::prelude::*;
use gridwalk::follow::Agent;

use super::body_size::BodySize;
use super::follower::Follower;
use crate::refuse::require;
use crate::space::is_in_world;
use crate::spatial::Spatial;

const IN_WORLD: &str = "finite, and within 1e9 of the origin";

impl Follower {
    pub fn move_to(self: &Rc<Self>, point: Vec3) {
        if require("move_to", is_in_world(point), "point", IN_WORLD) {
            self.order(None, |agent| agent.move_to(point));
        }
    }

    pub fn chase(self: &Rc<Self>, target: Option<Gd<Node>>) {
        let own = self.node().and_then(|node| node.get_parent());
        let target = target
            .filter(|target| Some(target) != own.as_ref())
            .and_then(Spatial::of);
        let origin = target.as_ref().and_then(Spatial::origin);
        require(
            "chase",
            origin.is_some(),
            "target",
            "a node in the tree, other than the follower's own body",
        );
        if let Some((target, origin)) = target.zip(origin) {
            let BodySize {
                to_feet, radius, ..
            } = BodySize::measure(&target, false).unwrap_or_default();
            self.order(Some((target, to_feet)), |agent| {
                agent.chase(origin + to_feet, radius)
            });
        }
    }

    pub fn follow_points(self: &Rc<Self>, points: &[Vec3]) {
        if require(
            "follow_points",
            points.iter().copied().all(is_in_world),
            "points",
            IN_WORLD,
        ) {
            self.order(None, |agent| agent.follow_points(points));
        }
    }

    pub fn stop(self: &Rc<Self>) {
        self.steering.borrow_mut().let_go();
        self.agent(Agent::drop_stick_segment);
        self.order(None, Agent::stop);
    }

    pub fn steer(self: &Rc<Self>, stick: Vector2) {
        if require("steer", stick.is_finite(), "stick", "finite") {
            let was_player = self.steering.borrow().has_input();
            self.steering.borrow_mut().steer(stick);
            if !was_player {
                self.mark_changed();
            }
        }
    }

    pub fn except_from_assist(&self, node: Option<Gd<Node>>, excepted: bool) {
        let call = if excepted {
            "add_assist_exception"
        } else {
            "remove_assist_exception"
        };
        require(call, node.is_some(), "node", "a node");
        if let Some(node) = node {
            self.steering
                .borrow_mut()
                .set_exception(node.instance_id(), excepted);
        }
    }

    pub fn replan(self: &Rc<Self>) {
        self.agent(Agent::replan);
        self.mark_changed();
    }

    fn order(self: &Rc<Self>, target: Option<(Spatial, Vec3)>, give: impl FnOnce(&mut Agent)) {
        self.target.replace(target);
        let of_earlier_orders = self.agent(|agent| {
            let count = agent.event_count() + usize::from(agent.goal().is_some());
            give(agent);
            count
        });
        self.mark_changed();
        // A handler that answers each failure with an order that fails at once would never return.
        match self.is_in_handler.get() {
            true => self.emit_first_events(of_earlier_orders),
            false => self.emit_events(),
        }
    }
}
