//! How far links can beat a walk over open ground, which an estimate must allow for.

use crate::ordering::OrderBy;
use glam::IVec2;

/// The links that save most are looked at by each search. The rest only scale its estimate.
const MOST_LISTED: usize = 32;

/// The cost of a way that is all open and of the cheapest terrain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Metric {
    /// What the longer and the shorter axis of an offset cost. `None` for the straight line.
    pub axes: Option<(f64, f64)>,
    pub cheapest: f64,
}

impl Metric {
    /// `offset` is not negative.
    #[inline(always)]
    pub fn span(&self, offset: IVec2) -> f64 {
        match self.axes {
            Some((long, short)) => {
                long * f64::from(offset.max_element()) + short * f64::from(offset.min_element())
            }
            None => offset.as_dvec2().length() * self.cheapest,
        }
    }

    pub fn scaled(self, by: f64) -> Self {
        Self {
            axes: self.axes.map(|(long, short)| (long * by, short * by)),
            cheapest: self.cheapest * by,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Shortcuts {
    pub metric: Metric,
    /// No link but those that are `listed` costs less than this share of its span.
    pub share: f64,
    /// The far end and the least cost of each.
    pub listed: Vec<(IVec2, f64)>,
    /// All that they could save on that share.
    pub saved: f64,
}

impl Shortcuts {
    /// Each of `ways` is a start, an end and the least that it costs.
    pub fn new(ways: impl Iterator<Item = (IVec2, IVec2, f64)>, metric: Metric) -> Self {
        let spans = ways.map(|(from, to, cost)| (to, cost, metric.span((to - from).abs())));
        let mut saving = Vec::from_iter(spans.filter(|&(_, cost, span)| cost < span));
        saving.order_by(|a, b| (a.1 / a.2).total_cmp(&(b.1 / b.2)));
        // A little under, so that rounding never lifts an estimate over the true cost.
        let share = saving
            .get(MOST_LISTED)
            .map_or(1.0, |&(_, cost, span)| cost / span * (1.0 - 1e-12));
        saving.truncate(MOST_LISTED);
        saving.retain(|&(_, cost, span)| cost < span * share);
        Self {
            metric,
            share,
            saved: saving
                .iter()
                .map(|&(_, cost, span)| span * share - cost)
                .sum(),
            listed: saving.into_iter().map(|(to, cost, _)| (to, cost)).collect(),
        }
    }

    /// Whether walking is never beaten.
    pub fn are_none(&self) -> bool {
        self.share == 1.0 && self.listed.is_empty()
    }
}
