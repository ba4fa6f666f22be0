//! Spreads a crowd across a gap. Every shortest path touches the same corner, and a crowd that
//! kept to them would knot up there while the rest of the gap stood empty.

use glam::{Vec3, Vec3Swizzles};

use super::Agent;
use super::jostle::{Company, draw_lot};

/// The widest berth, and the furthest from a corner that one is chosen, in radii.
const WIDEST: f32 = 60.0;

impl Agent {
    /// Moves the next corner out into the gap beside it, once, if a crowd slows the agent there.
    pub(super) fn give_wide_berth(&mut self, company: &Company) {
        let (corner, radius) = (self.route.target(), self.settings.radius);
        let distance = corner.xz().distance(self.feet.xz());
        let is_slowed = self.seen_velocity.dot(self.wish) < 0.7 * self.wish.length_squared();
        let may_move =
            self.searches_grid() && self.footing.is_on_floor() && distance < WIDEST * radius;
        if !is_slowed || !may_move || company.within(2.0 * radius).count() < 3 {
            return;
        }
        let Some((outward, turns_right)) = self.route.take_outside_of_corner() else {
            return;
        };
        // The further out the crowd begins, the more of the gap it needs.
        let outward = Vec3::new(outward.x, 0.0, outward.y);
        let needed = (3.0 * distance).min(WIDEST * radius);
        let far_side = self
            .footing
            .room_towards(corner, outward * (needed + radius))
            - radius;
        // Each direction keeps to the right half.
        let lot = draw_lot(company.index, 0) as u16 as f32 / f32::from(u16::MAX);
        let share = 0.45 * lot + if turns_right { 0.0 } else { 0.55 };
        let berth = self
            .footing
            .furthest_between(corner, corner + outward * far_side.max(0.0) * share);

        // The end of a thick wall has several corners, and one berth serves them all.
        let height = self.settings.height;
        let near = |point: &&Vec3| point.xz().distance(corner.xz()) <= far_side.max(0.0);
        let ahead = self.route.corners_ahead();
        let replaced = ahead.iter().take_while(near).count().max(1);
        let leads_on = |&count: &usize| {
            self.footing
                .joins(berth, self.route.points_left()[count], height)
        };
        if let Some(count) = (1..=replaced).rev().find(leads_on)
            && self.footing.sees(self.feet, berth, height)
        {
            let before = self.distance_left();
            self.route.replace_corners(count, berth);
            self.route.restart_leg(self.feet);
            self.rebase_progress(before);
        }
    }
}
