//! A stick that moves an agent in place of an order.

use glam::Vec2;

use super::ledge_guard::LedgeGuard;
use super::situation::Situation;
use crate::grid::Grid;
use crate::search::Query;
use crate::steer::{Input, Steering};

#[derive(Debug, Default)]
pub(super) struct StickSteering {
    /// Along the world's x and z. `None` once the agent has no stick.
    pub stick: Option<Vec2>,
    pub steering: Steering,
    pub guard: LedgeGuard,
    /// What `steering` has seen the grid through.
    query: Query,
}

impl StickSteering {
    /// The velocity to walk at, or `None` to leave the body to its order. With no `grid` the
    /// stick is obeyed as it is.
    pub fn velocity(
        &mut self,
        grid: Option<&mut Grid>,
        body: Situation,
        has_order: bool,
        delta: f32,
        is_exempt: impl FnOnce(Vec2) -> bool,
    ) -> Option<Vec2> {
        let (stick, settings) = (self.stick?, body.settings);
        // An order that comes after the release outranks the segment that was left to finish.
        if stick == Vec2::ZERO && (has_order || !self.steering.is_active()) {
            self.steering.stop();
            return None;
        }
        let input = Input {
            position: body.feet(),
            radius: settings.radius,
            half_box: settings.half_box,
            height: settings.height,
            speed: settings.speed,
            braking: settings.acceleration,
            stick,
            delta,
        };
        if self.query.terrain_costs != settings.query.terrain_costs {
            self.query
                .terrain_costs
                .clone_from(&settings.query.terrain_costs);
            self.steering.leave_grid();
        }
        let grid = grid.filter(|_| settings.assist.strength > 0.0);
        let snapshot = grid.map(|grid| grid.snapshot(&self.query));
        self.steering
            .update(snapshot.as_ref(), &input, &settings.assist, is_exempt)
    }
}
