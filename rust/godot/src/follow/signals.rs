//! Sends a follower's events out as signals, with nothing borrowed.

use glam::Vec3;
use godot::prelude::*;
use gridwalk::follow::{Event, Outcome};

use super::follower::Follower;
use crate::space::{cell_to_godot, to_2d, to_3d};

impl Follower {
    pub fn emit_events(&self) {
        self.emit_first_events(self.agent(|agent| agent.event_count()));
    }

    /// A replaced order is reported before the call that replaced it returns, so that
    /// `await finished` after that call waits for the new order.
    pub(super) fn emit_first_events(&self, count: usize) {
        // A handler that answers each cancellation with an order cancels another. Those wait for
        // the next tick, or the two would call each other for ever.
        if self.is_cancelling.get() {
            return;
        }
        for _event in 0..count {
            let Some((event, mut node)) = self.agent(|agent| agent.next_event()).zip(self.node())
            else {
                return;
            };
            let (signal, arguments) = self.describe(event);
            self.is_cancelling
                .set(event == Event::Finished(Outcome::Cancelled));
            let was_in_handler = self.is_in_handler.replace(true);
            node.emit_signal(signal, &arguments);
            self.is_in_handler.set(was_in_handler);
            self.is_cancelling.set(false);
        }
    }

    pub(super) fn vector(&self, point: Vec3) -> Variant {
        match self.is_2d {
            true => to_2d(point).to_variant(),
            false => to_3d(point).to_variant(),
        }
    }

    fn describe(&self, event: Event) -> (&'static str, Vec<Variant>) {
        let vector = |point| self.vector(point);
        let node = |tag: u64| {
            let id = InstanceId::try_from_i64(tag as i64);
            id.and_then(|id| Gd::<Node>::try_from_instance_id(id).ok())
                .to_variant()
        };
        match event {
            Event::Finished(outcome) => ("finished", vec![(outcome as i64).to_variant()]),
            Event::PathChanged => ("path_changed", Vec::new()),
            Event::GaitChanged(gait) => ("gait_changed", vec![(gait as i64).to_variant()]),
            Event::WaypointReached { index, point } => (
                "waypoint_reached",
                vec![(index as i64).to_variant(), vector(point)],
            ),
            Event::LinkReached { tag, from, to } => {
                ("link_reached", vec![node(tag), vector(from), vector(to)])
            }
            Event::JumpStarted { from, to, duration } => (
                "jump_started",
                vec![vector(from), vector(to), duration.to_variant()],
            ),
            Event::StepStarted { from, to } => (
                "step_started",
                [from, to]
                    .map(|cell| cell_to_godot(cell).to_variant())
                    .into(),
            ),
            Event::CellReached(cell) => ("cell_reached", vec![cell_to_godot(cell).to_variant()]),
            Event::JumpEnded => ("jump_ended", Vec::new()),
            Event::RideStarted { tag } => ("ride_started", vec![node(tag)]),
            Event::RideEnded { tag } => ("ride_ended", vec![node(tag)]),
        }
    }
}
