use glam::Vec3;

/// In radii, for the root of the count. Discs that push into place cover about half of the ground.
const SPACING: f32 = 1.4;
/// Room for one more body, in radii.
const MARGIN: f32 = 1.5;

/// Counts the agents that have settled around each goal.
#[derive(Debug, Default)]
pub(super) struct GoalGroups {
    /// One entry for each agent, sorted.
    goals: Vec<[u32; 3]>,
}

impl GoalGroups {
    pub fn recount(&mut self, settled: impl Iterator<Item = Vec3>) {
        self.goals.clear();
        self.goals.extend(settled.map(key));
        self.goals.sort_unstable();
    }

    /// How far from `goal` one more body of `radius` should have to stand.
    pub fn radius(&self, goal: Vec3, radius: f32) -> f32 {
        let key = key(goal);
        let count = self.goals.partition_point(|other| *other <= key)
            - self.goals.partition_point(|other| *other < key);
        radius * (MARGIN + SPACING * (count.max(1) as f32).sqrt())
    }
}

fn key(goal: Vec3) -> [u32; 3] {
    goal.to_array().map(f32::to_bits)
}
