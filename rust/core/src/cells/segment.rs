use crate::ordering::OrderBy;
use std::hint::select_unpredictable;

use glam::{DVec2, IVec2};

/// A straight line between two points, seen from above. As a wall it faces [`Segment::front`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment {
    /// Its start.
    pub from: DVec2,
    /// Its end.
    pub to: DVec2,
}

impl Segment {
    /// From one point to another.
    pub fn new(from: DVec2, to: DVec2) -> Self {
        Self { from, to }
    }

    /// From its start to its end.
    #[inline]
    pub fn line(self) -> DVec2 {
        self.to - self.from
    }

    /// Of unit length: the line turned from +x towards +y.
    pub fn front(self) -> DVec2 {
        self.line().perp().normalize_or_zero()
    }

    /// The point at `share` of the way along it.
    #[inline]
    pub fn at(self, share: f64) -> DVec2 {
        self.from + self.line() * share
    }

    /// The piece between two shares of the way along it.
    pub fn part(self, [start, end]: [f64; 2]) -> Self {
        Self::new(self.at(start), self.at(end))
    }

    /// With its ends swapped.
    pub fn reversed(self) -> Self {
        Self::new(self.to, self.from)
    }

    /// The same length and direction, at another place.
    #[inline]
    pub fn moved(self, by: DVec2) -> Self {
        Self::new(self.from + by, self.to + by)
    }

    /// Its point that is nearest to `point`.
    pub fn nearest_to(self, point: DVec2) -> DVec2 {
        let length_squared = self.line().length_squared().max(f64::MIN_POSITIVE);
        self.at(((point - self.from).dot(self.line()) / length_squared).clamp(0.0, 1.0))
    }

    /// The share of this segment at which it crosses `other`.
    pub fn crossing(self, other: Self) -> Option<f64> {
        let (offset, turn) = (other.from - self.from, self.line().perp_dot(other.line()));
        let [own, others] = [other.line(), self.line()].map(|line| offset.perp_dot(line) / turn);
        // The allowance keeps a line from slipping between two walls that share an end.
        ((0.0..=1.0).contains(&own) && (-1e-9..=1.0 + 1e-9).contains(&others)).then_some(own)
    }

    /// The shares between which it is inside a box.
    pub fn shares_within(self, min: DVec2, max: DVec2) -> Option<[f64; 2]> {
        let (line, mut shares) = (self.line(), [0.0_f64, 1.0]);
        for axis in 0..2 {
            if line[axis] != 0.0 {
                let [a, b] = [min, max].map(|side| (side[axis] - self.from[axis]) / line[axis]);
                shares = [shares[0].max(a.min(b)), shares[1].min(a.max(b))];
            } else if !(min[axis]..max[axis]).contains(&self.from[axis]) {
                return None;
            }
        }
        (shares[0] < shares[1]).then_some(shares)
    }

    /// The cells that it passes through, in order, with the shares between which it is in each.
    #[inline]
    pub fn cells(self) -> impl Iterator<Item = (IVec2, [f64; 2])> {
        let (mut cell, last) = (cell_at(self.from), cell_at(self.to));
        let way = last.saturating_sub(cell).signum();
        let (per_cell, mut entered) = (self.line().recip(), Some(0.0));
        let to_edges = way.max(IVec2::ZERO).as_dvec2() - self.from;
        std::iter::from_fn(move || {
            let (here, start) = (cell, entered.take()?);
            if cell == last {
                return Some((here, [start, 1.0]));
            }
            let shares = (cell.as_dvec2() + to_edges) * per_cell;
            let along_y = (cell.x == last.x) | (cell.y != last.y) & (shares.y < shares.x);
            cell += way * IVec2::new((!along_y).into(), along_y.into());
            let end = select_unpredictable(along_y, shares.y, shares.x)
                .max(start)
                .min(1.0);
            entered = Some(end);
            Some((here, [start, end]))
        })
    }
}

/// The cell that holds `point`. `f64::floor` is a library call on plain x86-64.
#[inline]
pub(crate) fn cell_at(point: DVec2) -> IVec2 {
    let whole = point.as_ivec2();
    whole.saturating_sub(whole.as_dvec2().cmpgt(point).into())
}

/// The sides of the smallest convex polygon around `points`, facing out.
pub(crate) fn hull_sides(mut points: Vec<DVec2>) -> Vec<Segment> {
    points.order_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    points.dedup_by(|a, b| a.abs_diff_eq(*b, 1e-6));
    let mut sides = Vec::new();
    for _half in 0..2 {
        let mut chain: Vec<DVec2> = Vec::new();
        for &point in &points {
            while let [.., before, last] = chain[..]
                && (last - before).perp_dot(point - last) > -1e-9
            {
                chain.pop();
            }
            chain.push(point);
        }
        sides.extend(chain.windows(2).map(|pair| Segment::new(pair[0], pair[1])));
        points.reverse();
    }
    sides
}
