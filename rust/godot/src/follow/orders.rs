//! The calls that start and end orders. A refused one leaves the present order alone.

use std::rc::Rc;

use glam::Vec3;
use godot::prelude::*;
use gridwalk::follow::{Agent, Formation, Member};

use super::follower::Follower;
use super::options::{DRIVE_GRID, SOURCE_DIRECT};
use super::quarry::Quarry;
use crate::grid::SharedGrid;
use crate::marks::storeys::{STOREYS, is_storey};
use crate::refuse::require;
use crate::space::is_in_world;
use crate::spatial::Spatial;

/// By the value of its constant.
const FORMATIONS: [Formation; 4] = [
    Formation::Line,
    Formation::Box,
    Formation::Wedge,
    Formation::KeepShape,
];
/// Giving out slots takes the square of this.
const LARGEST_GROUP: usize = 1024;
const IN_WORLD: &str = "finite, and within 1e9 of the origin";

impl Follower {
    pub fn move_to(self: &Rc<Self>, point: Vec3) {
        if require("move_to", is_in_world(point), "point", IN_WORLD) {
            self.order(None, |agent| agent.move_to(point));
        }
    }

    pub fn move_to_storey(self: &Rc<Self>, point: Vec3, storey: i64) {
        const CALL: &str = "move_to_storey";
        if require(CALL, is_in_world(point), "point", IN_WORLD)
            && require(CALL, is_storey(storey), "storey", STOREYS)
        {
            self.order(None, |agent| {
                self.goal_storey.set(storey as u8);
                agent.move_to(point);
            });
        }
    }

    pub fn queue_move(self: &Rc<Self>, point: Vec3) {
        if require("queue_move", is_in_world(point), "point", IN_WORLD) {
            self.follow_ground();
            if self.agent(|agent| agent.goal().is_none()) {
                self.goal_storey.set(self.storey());
            }
            self.agent(|agent| agent.queue_move(point));
            self.mark_changed();
        }
    }

    pub fn add_impulse(self: &Rc<Self>, velocity: Vec3) {
        if !require(
            "add_impulse",
            is_in_world(velocity),
            "velocity",
            "finite, and at most 1e9",
        ) {
            return;
        }
        self.agent(|agent| agent.add_impulse(velocity));
        let options = self.options.borrow();
        let has_gravity = options.drive_mode != DRIVE_GRID && options.path_source != SOURCE_DIRECT;
        if has_gravity && let Some(mut body) = self.body() {
            body.toss(velocity.y);
        }
    }

    /// With `seconds` of zero, until [`Agent::hold`] ends it.
    pub fn hold(&self, seconds: f32) {
        if require("hold", seconds >= 0.0, "seconds", "zero or more") {
            self.agent(|agent| {
                agent.hold(if seconds > 0.0 {
                    seconds
                } else {
                    f32::INFINITY
                })
            });
        }
    }

    pub fn chase(self: &Rc<Self>, target: Option<Gd<Node>>, its_follower: Option<Rc<Self>>) {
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
            let (quarry, shape) = Quarry::new(target, its_follower.as_ref());
            let feet = quarry.feet().unwrap_or(origin);
            self.order(Some(quarry), |agent| agent.chase(feet, shape));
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

    /// As the body stands now, which the agent has not seen if it has just been added or moved.
    fn as_member(&self) -> Option<Member> {
        Some(Member {
            feet: self.find_feet(true)?,
            radius: self.measure().radius,
            speed: self.options.borrow().speed,
        })
    }

    fn order(self: &Rc<Self>, quarry: Option<Quarry>, give: impl FnOnce(&mut Agent)) {
        self.quarry.replace(quarry);
        self.goal_storey.set(self.storey());
        self.follow_ground();
        let of_earlier_orders = self.agent(|agent| {
            let count = agent.event_count() + agent.order_count();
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

/// Sends each of `followers` to a slot on `grid`. They are `None` where the game gave something else.
pub fn move_group(
    grid: &SharedGrid,
    followers: &[Option<Rc<Follower>>],
    point: Vec3,
    formation: i64,
) {
    let is_2d = grid.with(|grid| grid.is_2d);
    let mut seen = std::collections::HashSet::new();
    let member_of = |follower: &Option<Rc<Follower>>| {
        let follower = follower
            .clone()
            .filter(|follower| follower.is_2d == is_2d)?;
        Some((follower.as_member()?, follower))
    };
    let measured = Option::<Vec<_>>::from_iter(followers.iter().map(member_of));
    let formation = usize::try_from(formation)
        .ok()
        .and_then(|index| FORMATIONS.get(index));
    let needs = "followers of the grid's dimension, or their bodies, in the tree";
    let is_valid = require("move_group", is_in_world(point), "point", IN_WORLD)
        && require(
            "move_group",
            formation.is_some(),
            "formation",
            "a FORMATION_ constant",
        )
        && require(
            "move_group",
            followers.len() <= LARGEST_GROUP,
            "followers",
            "at most 1024",
        )
        && require("move_group", measured.is_some(), "followers", needs);
    let Some((formation, measured)) = formation.zip(measured).filter(|_| is_valid) else {
        return;
    };
    let (members, followers): (Vec<_>, Vec<_>) = (measured.into_iter())
        .filter(|(_, follower)| seen.insert(follower.id()))
        .unzip();
    let walkers = members
        .iter()
        .zip(&followers)
        .filter(|(_, follower)| follower.options.borrow().path_source != SOURCE_DIRECT);
    let largest = walkers.max_by(|a, b| a.0.radius.total_cmp(&b.0.radius));
    let snapshot = largest.map(|(_, follower)| {
        grid.synced(|grid| {
            let query = follower.search_query(&grid.names.known);
            grid.world.grid.snapshot(&query)
        })
    });
    let slots = formation.slots(&members, point, snapshot.as_ref());
    drop(snapshot);
    for (follower, slot) in followers.iter().zip(slots) {
        follower.order(None, |agent| agent.move_to_slot(slot));
    }
}
