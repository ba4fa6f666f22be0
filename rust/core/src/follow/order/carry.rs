//! Moves an order with the ground that it was given on.

use glam::Vec3;

use super::{Goal, Order};
use crate::follow::ground_move::GroundMove;

impl Order {
    /// `height` is that of the feet.
    pub fn carry(&mut self, ground: &GroundMove, height: f32) {
        match (&mut self.goal, &mut self.settled_goal) {
            // A chased target is observed afresh in each tick, so its rounding does not add up.
            (Some(Goal::Chase(chase)), settled) => {
                chase.target.feet = ground.point(chase.target.feet);
                chase.surround.carry(ground, height);
                *settled = settled.map(|goal| ground.point(goal));
            }
            (Some(Goal::Slot(slot)), _) => {
                ground.carry(&mut slot.point, &mut self.goal_remainder);
                let centres = [&mut slot.unfitted_centre, &mut slot.cramped_centre];
                for centre in centres.into_iter().flatten() {
                    *centre = ground.point(*centre);
                }
            }
            (Some(Goal::Point(point) | Goal::LastPoint(point)), _) | (None, Some(point)) => {
                ground.carry(point, &mut self.goal_remainder)
            }
            (None, None) => {}
        }
        for QueuedGoal { point, remainder } in &mut self.queue {
            ground.carry(point, remainder);
        }
        self.resting_place = ground.level_point(self.resting_place, height);
        if let Some(crossing) = &mut self.crossing {
            crossing.carry(ground);
        }
        if let Some(turn) = &mut self.turn {
            turn.carry(ground);
        }
        if let Some(transfer) = self
            .onward
            .as_mut()
            .and_then(|onward| onward.transfer.as_mut())
        {
            let link = &mut transfer.link;
            (link.from, link.to) = (ground.point(link.from), ground.point(link.to));
        }
        self.route.carry(ground);
        self.plan.carry(ground);
        self.progress.carry(ground, height);
    }
}

/// A point to walk to later.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct QueuedGoal {
    pub point: Vec3,
    /// See [`GroundMove::carry`].
    pub remainder: Vec3,
}
