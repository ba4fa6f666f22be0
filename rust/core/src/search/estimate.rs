use std::f64::consts::{FRAC_1_SQRT_2, SQRT_2};

use glam::IVec2;

use super::landmarks::Bound;
use super::{Algorithm, Heuristic, Snapshot};
use crate::cells::{Dir, Node, Place, Rect};

/// A lower bound on the cost from a node to the nearest goal.
pub(super) struct Estimate<'a> {
    /// Holds every goal.
    pub goals: Rect,
    /// What the longer and the shorter axis of an offset cost. `None` for the straight line.
    axes: Option<(f64, f64)>,
    cheapest: f64,
    /// When links beat walking: all that they could save, and the least cost from taking one on.
    shortcuts: Option<(f64, f64)>,
    landmarks: Option<Bound<'a>>,
}

impl<'a> Estimate<'a> {
    /// With no goals the estimate is zero, and the search spreads evenly.
    pub fn new(snapshot: &'a Snapshot, goals: &[Node]) -> Self {
        let plain = snapshot.query.algorithm == Algorithm::AStar;
        let diagonal = snapshot.allowed_moves != Dir::STRAIGHT_BITS;
        let axes = match if plain {
            snapshot.query.heuristic
        } else {
            Heuristic::Auto
        } {
            _ if goals.is_empty() => Some((0.0, 0.0)),
            Heuristic::Euclidean => None,
            Heuristic::Auto | Heuristic::Manhattan if !diagonal => Some((1.0, 1.0)),
            Heuristic::Manhattan => Some((FRAC_1_SQRT_2, FRAC_1_SQRT_2)),
            Heuristic::Auto | Heuristic::Octile => Some((1.0, SQRT_2 - 1.0)),
        };
        let landmarks = snapshot
            .sources
            .landmarks
            .as_ref()
            .filter(|_| !plain && !goals.is_empty());
        let mut estimate = Self {
            goals: goals
                .iter()
                .map(|goal| Rect::of_cell(goal.at()))
                .fold(Rect::default(), Rect::union),
            axes: axes.map(|(long, short)| (long * snapshot.cheapest, short * snapshot.cheapest)),
            cheapest: snapshot.cheapest,
            shortcuts: None,
            landmarks: landmarks.map(|(landmarks, scale)| landmarks.towards(goals, *scale)),
        };
        for crossing in snapshot.crossings() {
            let cost = crossing.cost(&snapshot.sources.costs);
            let saving = estimate.span((crossing.to.at() - crossing.from.at()).abs()) - cost;
            if saving > 0.0 {
                let (saved, onward) = estimate.shortcuts.unwrap_or((0.0, f64::INFINITY));
                estimate.shortcuts = Some((
                    saved + saving,
                    onward.min(cost + estimate.walk(crossing.to)),
                ));
            }
        }
        estimate
    }

    #[inline(always)]
    fn span(&self, offset: IVec2) -> f64 {
        match self.axes {
            Some((long, short)) => {
                long * f64::from(offset.max_element()) + short * f64::from(offset.min_element())
            }
            None => offset.as_dvec2().length() * self.cheapest,
        }
    }

    /// The cost of the way to the goals if it were all open and of the cheapest terrain.
    #[inline(always)]
    pub fn walk(&self, node: Node) -> f64 {
        let at = node.at();
        self.span(
            (self.goals.min - at)
                .max(at + 1 - self.goals.max)
                .max(IVec2::ZERO),
        )
    }

    pub fn has_landmarks(&self) -> bool {
        self.landmarks.is_some()
    }

    #[inline(always)]
    pub fn of(&self, place: Place) -> f64 {
        let larger = |a: f64, b: f64| std::hint::select_unpredictable(a > b, a, b);
        let mut estimate = self.walk(place.node);
        if let Some((saved, onward)) = self.shortcuts {
            estimate = larger(
                estimate - saved,
                if onward < estimate { onward } else { estimate },
            );
        }
        match &self.landmarks {
            Some(bound) => larger(estimate, bound.of(place)),
            None => estimate,
        }
    }
}
