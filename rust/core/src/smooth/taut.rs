//! Pulls a line tight, as a string would be, so that it turns only where a corner holds it.

use glam::DVec2;

use super::sight::{Blocker, Toll};
use super::{Point, Sight, Smoother};

/// In cells: a pivot may lie this far outside the turn that it replaces.
const LEEWAY: f64 = 0.02;
/// Bounds the work for each point of a path, whatever the level is like.
const TRACES_A_POINT: usize = 48;

/// A point of the string.
#[derive(Clone, Copy)]
pub(super) struct Knot {
    point: Point,
    /// Towards the corner that it was put beside. Zero for one in open ground.
    inward: DVec2,
    /// Of the line from the knot before, once that is known.
    toll: Option<Toll>,
}

/// Scratch memory for [`Smoother::pull_taut`].
#[derive(Default)]
pub(super) struct Knots {
    behind: Vec<Knot>,
    /// The next one last.
    ahead: Vec<Knot>,
    wrapped: Vec<Knot>,
    traces_left: usize,
}

/// The triangle that a loose turn cuts off.
pub(super) struct CutTriangle {
    corners: [DVec2; 3],
    /// 1 when the loose point lies in front of the line between its neighbours, or else -1.
    pub side: f64,
    /// For each edge, what makes a cross product with it a distance inwards.
    scales: [f64; 3],
}

impl CutTriangle {
    fn new(corners @ [from, loose, to]: [DVec2; 3]) -> Self {
        let side = (to - from).perp_dot(loose - from).signum();
        let scales = [loose - from, to - loose, from - to].map(|edge| -side * edge.length_recip());
        Self {
            corners,
            side,
            scales,
        }
    }

    #[inline]
    pub fn holds(&self, point: DVec2, leeway: f64) -> bool {
        (0..3).all(|edge| {
            let (from, to) = (self.corners[edge], self.corners[(edge + 1) % 3]);
            (to - from).perp_dot(point - from) * self.scales[edge] > -leeway
        })
    }
}

impl Knot {
    /// Whether its corner is inside the turn that the string makes here.
    fn is_held(&self, before: DVec2, after: DVec2) -> bool {
        let (back, on) = (before - self.point.at, after - self.point.at);
        let turn = back.perp_dot(on);
        turn.abs() > 1e-9
            && back.perp_dot(self.inward) * turn > 0.0
            && self.inward.perp_dot(on) * turn > 0.0
    }
}

impl Smoother {
    pub fn pull_taut(&mut self, sight: &Sight) {
        self.skip_corners(sight);
        if self.points.len() < 3 {
            return;
        }
        let knots = &mut self.knots;
        knots.traces_left = TRACES_A_POINT * self.points.len();
        knots.behind.clear();
        knots.ahead.clear();
        let inward = DVec2::ZERO;
        knots
            .ahead
            .extend(self.points.drain(..).rev().map(|point| Knot {
                point,
                inward,
                toll: None,
            }));
        while let Some(knot) = knots.ahead.pop() {
            let ends = knots.behind.last().zip(knots.ahead.last());
            let loose = ends.filter(|(from, to)| !knot.is_held(from.point.at, to.point.at));
            let turn = loose.map(|(from, to)| [*from, knot, *to]);
            if turn.and_then(|turn| knots.wrap(sight, turn)).is_none() {
                knots.behind.push(knot);
                continue;
            }
            // The knot before may have come loose too.
            knots.ahead.extend(knots.wrapped.drain(..).rev());
            knots.ahead.extend(knots.behind.pop());
        }
        self.points
            .extend(knots.behind.iter().map(|knot| knot.point));
    }
}

impl Knots {
    /// Finds the knots that a string from `from` to `to` catches on when `loose` lets it go. `None`
    /// when that way is no better.
    fn wrap(&mut self, sight: &Sight, old: [Knot; 3]) -> Option<()> {
        let [from, loose, to] = old.map(|knot| knot.point);
        let turn = CutTriangle::new([from.at, loose.at, to.at]);
        let toll_to = |end: usize| match sight.costs {
            Some(_) => old[end]
                .toll
                .or_else(|| sight.toll(old[end - 1].point, old[end].point)),
            None => Some(Toll::default()),
        };
        let allowed = Toll::sum([toll_to(1)?, toll_to(2)?].into_iter());
        let wrapped = &mut self.wrapped;
        wrapped.clear();
        let last_of = |knots: &[Knot]| knots.last().map_or(from, |knot| knot.point);
        let (mut aim, mut inward) = (to.at, DVec2::ZERO);
        let (end, last_toll) = loop {
            self.traces_left = self.traces_left.checked_sub(1)?;
            let here = last_of(wrapped);
            match sight.trace_within(here, aim, allowed.costliest) {
                Ok(end) if inward == DVec2::ZERO => break end,
                Ok((node, toll)) => {
                    let (point, toll) = (Point { node, at: aim }, Some(toll));
                    wrapped.push(Knot {
                        point,
                        inward,
                        toll,
                    });
                    (aim, inward) = (to.at, DVec2::ZERO);
                }
                Err(blocker) => {
                    (aim, inward) = outermost(sight, blocker, &turn, [here.at, aim], allowed)?;
                    // A corner that juts out further lifts the string off those before it.
                    while let [before @ .., last] = &wrapped[..]
                        && let before = last_of(before).at
                        && (last.point.at - before).perp_dot(aim - before) * turn.side > 0.0
                    {
                        wrapped.pop();
                    }
                }
            }
        };
        let mut here = from;
        let mut saved = from.at.distance(loose.at) + loose.at.distance(to.at);
        for next in wrapped.iter().map(|knot| knot.point).chain([to]) {
            (sight.ends_have_room(here, next) && (next == to || sight.has_room(next)))
                .then_some(())?;
            (saved, here) = (saved - here.at.distance(next.at), next);
        }
        let toll = Toll::sum(
            wrapped
                .iter()
                .filter_map(|knot| knot.toll)
                .chain([last_toll]),
        );
        let is_better = saved > 1e-7 || wrapped.is_empty();
        (end == to.node && is_better && toll.is_within(allowed, 1.0 + 1e-9)).then_some(())?;
        self.ahead.last_mut()?.toll = Some(last_toll);
        Some(())
    }
}

/// Of the pivots of what blocks a line, the one that the line has to swing furthest to pass, with
/// the way to its corner.
fn outermost(
    sight: &Sight,
    blocker: Blocker,
    turn: &CutTriangle,
    line @ [from, to]: [DVec2; 2],
    allowed: Toll,
) -> Option<(DVec2, DVec2)> {
    let (mut aim, mut best, leeway) = (to - from, None, LEEWAY + sight.pivot_excess());
    sight.each_pivot(blocker, turn, line, allowed, |pivot, inward| {
        let offset = pivot - from;
        // The far end of a wall that the line runs along is straight behind it, and so on no side.
        let is_ahead = || {
            (to - from).perp_dot(offset) * turn.side > (-0.01 * (to - from).dot(offset)).max(0.0)
        };
        if aim.perp_dot(offset) * turn.side > 1e-10 && is_ahead() && turn.holds(pivot, leeway) {
            (aim, best) = (offset, Some((pivot, inward)));
        }
    });
    best
}
