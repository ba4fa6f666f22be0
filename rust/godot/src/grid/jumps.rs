//! The settings for generated links, and what is wrong with them.

use gridwalk::bake::{JumpLimits, MOST_HEIGHT};

use super::state::GridState;

impl GridState {
    pub fn set_max_drop(&mut self, drop: f32) {
        self.set_jump_limit("max_drop", drop, |jumps| &mut jumps.drop);
    }

    pub fn set_max_jump_height(&mut self, height: f32) {
        self.set_jump_limit("max_jump_height", height, |jumps| &mut jumps.height);
    }

    pub fn set_max_jump_distance(&mut self, distance: f32) {
        self.set_jump_limit("max_jump_distance", distance, |jumps| &mut jumps.distance);
    }

    pub fn set_jump_radius(&mut self, radius: f32) {
        let is_valid = (0.01..=MOST_HEIGHT).contains(&radius);
        if self.allows(is_valid, "jump_radius", "from 0.01 to 10000") {
            self.set_jump_limit("jump_radius", radius, |jumps| &mut jumps.radius);
        }
    }

    fn set_jump_limit(
        &mut self,
        name: &'static str,
        length: f32,
        limit: fn(&mut JumpLimits) -> &mut f32,
    ) {
        let mut walker = self.walker();
        *limit(&mut walker.jumps) = length;
        self.set_length(name, length, walker);
    }

    pub(super) fn jump_warnings(&self) -> impl Iterator<Item = String> {
        let (walker, cell) = (self.walker(), self.recipe().cell_size);
        let jumps = walker.jumps;
        let lengths = [
            ("Max Drop", jumps.drop),
            ("Max Jump Height", jumps.height),
            ("Max Jump Distance", jumps.distance),
        ];
        let idle = lengths
            .into_iter()
            .filter(move |&(_, length)| length > 0.0 && length <= walker.max_step);
        let idle = idle.map(|(name, _)| {
            format!("{name} is no more than Max Step, so it generates no links. Raise it, or set it to 0.")
        });
        let capped = [
            (
                "Max Jump Distance",
                jumps.distance,
                JumpLimits::MOST_DISTANCE,
            ),
            ("Jump Radius", jumps.radius, JumpLimits::MOST_RADIUS),
        ];
        let capped = capped
            .into_iter()
            .filter(move |&(_, length, most)| jumps.are_on() && length > most * cell);
        idle.chain(capped.map(|(name, _, most)| {
            format!("{name} is more than {most} cells, and counts as that. Lower it, or raise Cell Size.")
        }))
    }
}
