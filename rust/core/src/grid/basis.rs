use std::sync::Arc;

use crate::cells::{Changes, Ground};
use crate::search::Sources;
use crate::view::{Costs, DiagonalMode, PlacedLink};

/// Landmarks are measured again once one cell in this many has become dearer.
const WEAKENED_AT: u64 = 200;

/// The grid that some landmarks were measured on. They stay valid while no cell is cheaper than
/// it was there, so closing a door costs nothing, and nor does opening it again.
pub(super) struct Basis {
    ground: Ground,
    costs: Arc<Costs>,
    links: Arc<[PlacedLink]>,
    diagonals: DiagonalMode,
    cheaper_cells: i64,
    /// Cells made dearer by edits and areas, which weaken the landmarks.
    dearer_cells: i64,
    pub reshaped: bool,
}

impl Basis {
    pub fn new(from: &Sources) -> Self {
        Self {
            ground: Ground::clone(&from.ground),
            costs: from.costs.clone(),
            links: from.view.links.clone(),
            diagonals: from.diagonals,
            cheaper_cells: 0,
            dearer_cells: 0,
            reshaped: false,
        }
    }

    pub fn note(&mut self, changes: &Changes, by_obstacle: bool) {
        self.reshaped |= changes.reshaped;
        for &(node, before, after) in changes.cells.iter().filter(|_| !self.reshaped) {
            let [measured, before, after] =
                [self.ground.terrain(node), before, after].map(|terrain| self.costs.of(terrain));
            self.cheaper_cells += i64::from(after < measured) - i64::from(before < measured);
            if !by_obstacle {
                self.dearer_cells += i64::from(after > measured) - i64::from(before > measured);
            }
        }
    }

    /// Whether the landmarks still give lower bounds.
    pub fn holds(&self, links: &Arc<[PlacedLink]>, diagonals: DiagonalMode) -> bool {
        let known_links = || {
            Arc::ptr_eq(links, &self.links) || links.iter().all(|link| self.links.contains(link))
        };
        !self.reshaped && self.cheaper_cells == 0 && diagonals == self.diagonals && known_links()
    }

    /// Whether measuring again would give clearly better bounds.
    pub fn is_weakened(&self, costs: &Arc<Costs>) -> bool {
        let same_costs = Arc::ptr_eq(costs, &self.costs) || *costs == self.costs;
        !same_costs || self.dearer_cells.max(0) as u64 * WEAKENED_AT > self.ground.region().area()
    }

    /// What the landmarks' distances must be multiplied by to be lower bounds under `costs`.
    pub fn scale(&self, ground: &Ground, costs: &Arc<Costs>) -> f64 {
        if Arc::ptr_eq(costs, &self.costs) {
            return 1.0;
        }
        let allowed = ground
            .terrains()
            .iter()
            .filter(|&terrain| costs.of(terrain).is_finite());
        let most = if self.links.is_empty() {
            f64::from(f32::MAX)
        } else {
            1.0
        };
        allowed
            .map(|terrain| costs.of(terrain) / self.costs.of(terrain))
            .fold(most, f64::min)
    }
}
