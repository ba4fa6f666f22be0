use std::collections::HashMap;
use std::sync::Arc;

use crate::cells::{Changes, Ground};
use crate::search::Sources;
use crate::surface::BodyShape;
use crate::view::{Costs, DiagonalMode, LinkList, PlacedLink, View};

/// Landmarks are measured again once one cell in this many has become costlier.
const WEAKENED_AT: u64 = 200;

/// The sizes of some agents on exact ground, in cells.
#[derive(Clone, Copy)]
pub(super) struct BodyRange {
    least_half_width: f64,
    most_reach: i32,
}

impl BodyRange {
    /// `None` when all are views of whole cells.
    pub fn of<'a>(views: impl IntoIterator<Item = &'a View>) -> Option<Self> {
        let own = |view: &View| {
            Some(Self {
                least_half_width: view.footprint.as_ref()?.half_width,
                most_reach: view.rules.size.body()?.reach(),
            })
        };
        views.into_iter().filter_map(own).reduce(|a, b| Self {
            least_half_width: a.least_half_width.min(b.least_half_width),
            most_reach: a.most_reach.max(b.most_reach),
        })
    }

    pub fn stand_in(self) -> BodyShape {
        BodyShape::stand_in(self.least_half_width, self.most_reach)
    }
}

/// The grid that some landmarks were measured on. They stay valid while no cell is cheaper than
/// it was there, so closing a door costs nothing, and nor does opening it again.
pub(super) struct Basis {
    ground: Ground,
    /// `None` for whole cells.
    pub bodies: Option<BodyRange>,
    costs: Arc<Costs>,
    links: Arc<LinkList>,
    /// The last list that was compared with those, and whether it had no others. Landmarks take
    /// every link both ways.
    checked_links: (Arc<LinkList>, bool),
    diagonals: DiagonalMode,
    cheaper_cells: i64,
    /// Cells made costlier by edits and areas, which weaken the landmarks.
    costlier_cells: i64,
    pub reshaped: bool,
}

impl Basis {
    pub fn new(from: &Sources, bodies: Option<BodyRange>) -> Self {
        Self {
            ground: Ground::clone(&from.ground),
            bodies,
            costs: from.costs.clone(),
            links: from.view.links.clone(),
            checked_links: (from.view.links.clone(), true),
            diagonals: from.diagonals,
            cheaper_cells: 0,
            costlier_cells: 0,
            reshaped: false,
        }
    }

    pub fn note(&mut self, changes: &Changes, by_obstacle: bool) {
        self.reshaped |= changes.reshaped || changes.rewalled && !by_obstacle;
        for &(node, before, after) in changes.cells.iter().filter(|_| !self.reshaped) {
            let [measured, before, after] =
                [self.ground.terrain(node), before, after].map(|terrain| self.costs.of(terrain));
            self.cheaper_cells += i64::from(after < measured) - i64::from(before < measured);
            if !by_obstacle {
                self.costlier_cells += i64::from(after > measured) - i64::from(before > measured);
            }
        }
    }

    /// Whether the landmarks still give lower bounds.
    pub fn holds(&mut self, links: &Arc<LinkList>, diagonals: DiagonalMode) -> bool {
        if !Arc::ptr_eq(links, &self.checked_links.0) {
            let key = |link: &PlacedLink| {
                (
                    link.ends.map(|end| end.to_array().map(f32::to_bits)),
                    link.cost.to_bits(),
                )
            };
            let known = HashMap::<_, _>::from_iter(self.links.iter().map(|link| (key(link), link)));
            let is_known = |link: &PlacedLink| {
                known
                    .get(&key(link))
                    .is_some_and(|known| known.stature == link.stature)
            };
            self.checked_links = (links.clone(), links.iter().all(is_known));
        }
        !self.reshaped
            && self.cheaper_cells == 0
            && diagonals == self.diagonals
            && self.checked_links.1
    }

    /// Whether they hold for agents of these sizes.
    pub fn serves(&self, bodies: Option<BodyRange>) -> bool {
        bodies.zip(self.bodies).is_none_or(|(asking, served)| {
            // A larger agent may have to start a link from further away.
            asking.least_half_width >= served.least_half_width
                && (self.links.is_empty() || asking.most_reach <= served.most_reach)
        })
    }

    /// Whether measuring again would give clearly better bounds.
    pub fn is_weakened(&self, costs: &Arc<Costs>) -> bool {
        let same_costs = Arc::ptr_eq(costs, &self.costs) || *costs == self.costs;
        !same_costs || self.costlier_cells.max(0) as u64 * WEAKENED_AT > self.ground.region().area()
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
