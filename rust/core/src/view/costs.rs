use crate::cells::{SOLID, TerrainSet};

/// What each terrain costs to enter. Infinity forbids it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Costs {
    by_terrain: [f64; 256],
    classes: [u8; 256],
}

impl Default for Costs {
    fn default() -> Self {
        Self {
            by_terrain: [1.0; 256],
            classes: [0; 256],
        }
        .with(&[(SOLID, f32::INFINITY)])
    }
}

impl Costs {
    pub fn with(&self, changes: &[(u8, f32)]) -> Self {
        let mut by_terrain = self.by_terrain;
        for &(terrain, cost) in changes {
            by_terrain[usize::from(terrain)] = f64::from(cost);
        }
        let class = |cost: f64| {
            by_terrain
                .iter()
                .position(|&other| other == cost)
                .unwrap_or(0) as u8
        };
        Self {
            by_terrain,
            classes: by_terrain.map(class),
        }
    }

    #[inline]
    pub fn of(&self, terrain: u8) -> f64 {
        self.by_terrain[usize::from(terrain)]
    }

    /// For each terrain, the first that costs the same, so [`SOLID`] for a forbidden one. Jumps
    /// run straight across a border between terrains of one class.
    pub fn classes(&self) -> &[u8; 256] {
        &self.classes
    }

    /// Whether `classes` sort `terrains` as its own do. The price of an unused terrain then costs
    /// no new view.
    pub fn suit(&self, classes: &[u8; 256], terrains: TerrainSet) -> bool {
        let class = |terrain: u8| classes[usize::from(terrain)];
        let is_alike = |a: u8, b: u8| (class(a) == class(b)) == (self.of(a) == self.of(b));
        *classes == self.classes
            || terrains.iter().all(|terrain| {
                self.of(class(terrain)) == self.of(terrain)
                    && (class(terrain) == SOLID) == self.of(terrain).is_infinite()
                    && terrains.iter().all(|other| is_alike(terrain, other))
            })
    }

    /// The lowest and highest finite cost among `terrains`.
    pub fn range(&self, terrains: TerrainSet) -> (f64, f64) {
        let costs = terrains
            .iter()
            .map(|terrain| self.of(terrain))
            .filter(|cost| cost.is_finite());
        costs
            .map(|cost| (cost, cost))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            .unwrap_or((1.0, 1.0))
    }
}
