use std::f64::consts::{FRAC_1_SQRT_2, SQRT_2};

use glam::IVec2;

use super::landmarks::Bound;
use super::{Algorithm, Heuristic, Snapshot};
use crate::cells::{Dir, Node, Place, Rect};
use crate::view::{Distances, Metric};

/// A lower bound on the cost from a node to the nearest goal.
pub(super) struct Estimate<'a> {
    /// Holds every goal.
    pub goals: Rect,
    plain: Metric,
    /// Scaled down as far as most links need.
    metric: Metric,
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
        let plain = Metric {
            axes,
            cheapest: 1.0,
        }
        .scaled(snapshot.cheapest);
        let mut estimate = Self {
            goals: goals
                .iter()
                .map(|goal| Rect::of_cell(goal.at()))
                .fold(Rect::default(), Rect::union),
            plain,
            metric: plain,
            shortcuts: None,
            landmarks: landmarks.map(|(landmarks, scale)| landmarks.towards(goals, *scale)),
        };
        if let Some(shortcuts) = snapshot
            .shortcuts(estimate.metric)
            .filter(|_| !goals.is_empty())
        {
            estimate.metric = estimate.metric.scaled(shortcuts.share);
            let onward = shortcuts
                .listed
                .iter()
                .map(|&(to, cost)| cost + estimate.walk_from(to));
            estimate.shortcuts = onward
                .reduce(f64::min)
                .map(|onward| (shortcuts.saved, onward));
        }
        estimate
    }

    /// The cost of the way to the goals if it were all open, of the cheapest terrain and without links.
    pub fn walk(&self, node: Node) -> f64 {
        self.plain.span(self.offset_from(node.at()))
    }

    #[inline(always)]
    fn offset_from(&self, at: IVec2) -> IVec2 {
        (self.goals.min - at)
            .max(at + 1 - self.goals.max)
            .max(IVec2::ZERO)
    }

    #[inline(always)]
    fn walk_from(&self, at: IVec2) -> f64 {
        self.metric.span(self.offset_from(at))
    }

    #[inline(always)]
    pub fn prefetch(&self, place: Place) {
        if let Some(bound) = &self.landmarks {
            bound.table.prefetch(place);
        }
    }

    #[inline(always)]
    pub fn prefetch_around(&self, place: Place) {
        if let Some(bound) = &self.landmarks {
            bound.table.prefetch_around(place);
        }
    }

    pub fn has_landmarks(&self) -> bool {
        self.landmarks.is_some()
    }

    pub fn landmarks_serial(&self) -> Option<u64> {
        self.landmarks.as_ref().map(|bound| bound.table.serial)
    }

    #[inline(always)]
    pub fn of(&self, place: Place) -> f64 {
        match &self.landmarks {
            Some(bound) => self.given(place.node, bound.table.row(place)),
            None => self.without_landmarks(place.node),
        }
    }

    /// As [`Self::of`], for a node whose `distances` from the landmarks are at hand.
    #[inline(always)]
    pub fn given(&self, node: Node, distances: &Distances) -> f64 {
        let walk = self.without_landmarks(node);
        match &self.landmarks {
            Some(bound) => larger(walk, bound.of(distances)),
            None => walk,
        }
    }

    #[inline(always)]
    fn without_landmarks(&self, node: Node) -> f64 {
        let walk = self.walk_from(node.at());
        match self.shortcuts {
            Some((saved, onward)) => {
                larger(walk - saved, if onward < walk { onward } else { walk })
            }
            None => walk,
        }
    }
}

#[inline(always)]
pub(super) fn larger(a: f64, b: f64) -> f64 {
    std::hint::select_unpredictable(a > b, a, b)
}
