use glam::Vec2;

/// A way around an obstacle: straight legs from corner to corner, then on along `exit`.
#[derive(Clone, Debug, Default)]
pub(super) struct Detour {
    /// Where the present leg began.
    pub from: Vec2,
    /// Still to be passed.
    pub turns: Vec<Vec2>,
    pub exit: Vec2,
    /// It leads through a gap that the cells show as narrower than the body.
    pub squeezes: bool,
    pub ends_in_gap: bool,
}

impl Detour {
    /// The direction and length of the leg that ends at turn `index`, or of the exit.
    fn leg(&self, index: usize) -> (Vec2, f32) {
        let start = index
            .checked_sub(1)
            .map_or(self.from, |before| self.turns[before]);
        match self.turns.get(index) {
            Some(&end) => (end - start).normalize_and_length(),
            None => (self.exit, f32::INFINITY),
        }
    }

    /// Drops the turns that `position` has passed, and returns the point `lead` further on.
    /// Heading for that point rounds off each turn.
    pub fn pursue(&mut self, position: Vec2, lead: f32) -> Vec2 {
        while let Some(&turn) = self.turns.first()
            && ((position - turn).dot(self.leg(0).0 + self.leg(1).0) >= 0.0
                || position.distance(turn) < lead / 3.0)
        {
            self.from = self.turns.remove(0);
        }
        let mut left = self.progress(position).min(self.leg(0).1) + lead;
        let mut point = self.from;
        for index in 0..=self.turns.len() {
            let (direction, length) = self.leg(index);
            point += direction * left.min(length);
            left = (left - length).max(0.0);
        }
        point
    }

    /// How far along the present leg `position` is.
    pub fn progress(&self, position: Vec2) -> f32 {
        (position - self.from).dot(self.leg(0).0).max(0.0)
    }

    /// How far `position` is from the present leg.
    pub fn stray(&self, position: Vec2) -> f32 {
        position.distance(self.from + self.leg(0).0 * self.progress(position))
    }
}
