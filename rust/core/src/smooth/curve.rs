use glam::DVec2;

use super::{Point, Sight, Smoother};

/// How far a bend may reach along a span, in cells. A whole long span would bow far from its line.
const LONGEST_BEND: f64 = 4.0;
const SAMPLES_PER_CELL: f64 = 2.0;
/// How much costlier than its straight span a curved one may be, being longer.
const MOST_DETOUR: f64 = 1.25;

impl Smoother {
    /// A span whose curve is not clear is bent less, and at worst left straight.
    pub fn round_corners(&mut self, sight: &Sight) {
        self.skip_corners(sight);
        if self.points.len() < 3 {
            return;
        }
        self.add_knots(sight);
        let (knots, curve) = (&self.spare, &mut self.points);
        curve.truncate(1);
        for index in 1..knots.len() {
            let (from, to) = (knots[index - 1], knots[index]);
            let before = index
                .checked_sub(2)
                .map_or(2.0 * from.at - to.at, |before| knots[before].at);
            let after = knots
                .get(index + 1)
                .map_or(2.0 * to.at - from.at, |after| after.at);
            let tangents = [
                tangent(before, from.at, to.at),
                -tangent(after, to.at, from.at),
            ];
            let start = curve.len();
            let bent = [1.0, 0.5, 0.25].into_iter().any(|bend| {
                curve.truncate(start);
                sample(
                    sight,
                    [from, to],
                    tangents.map(|tangent| (to.at - from.at).lerp(tangent, bend)),
                    curve,
                )
                .is_some()
            });
            if !bent {
                curve.truncate(start);
                curve.push(to);
            }
        }
    }

    /// Copies the points to `spare`, with more near the ends of long spans to keep their middles straight.
    fn add_knots(&mut self, sight: &Sight) {
        self.spare.clear();
        self.spare.push(self.points[0]);
        for pair in self.points.windows(2) {
            let (from, to) = (pair[0], pair[1]);
            if from.at.distance(to.at) > 3.0 * LONGEST_BEND {
                let knots = [
                    from.at.move_towards(to.at, LONGEST_BEND),
                    to.at.move_towards(from.at, LONGEST_BEND),
                ];
                self.spare.extend(knots.into_iter().filter_map(|at| {
                    Some(Point {
                        node: sight.trace(from.node, from.at, at, |_, _| {})?,
                        at,
                    })
                }));
            }
            self.spare.push(to);
        }
    }
}

/// The centripetal Catmull-Rom tangent at `at`, scaled for the span to `next`.
fn tangent(before: DVec2, at: DVec2, next: DVec2) -> DVec2 {
    let (behind, ahead) = (
        before.distance(at).sqrt().max(1e-6),
        at.distance(next).sqrt().max(1e-6),
    );
    ((at - before) / behind - (next - before) / (behind + ahead) + (next - at) / ahead) * ahead
}

/// Adds one span to `curve`, which ends at its start. `None` when the span is not clear.
fn sample(
    sight: &Sight,
    [from, to]: [Point; 2],
    tangents: [DVec2; 2],
    curve: &mut Vec<Point>,
) -> Option<()> {
    let (chord, first) = (to.at - from.at, curve.len() - 1);
    let is_straight = tangents
        .iter()
        .all(|tangent| tangent.normalize_or_zero().dot(chord) > chord.length() * (1.0 - 1e-9));
    let samples = if is_straight {
        1
    } else {
        (chord.length() * SAMPLES_PER_CELL).ceil().clamp(3.0, 12.0) as u32
    };
    let mut last = from;
    for t in (1..samples).map(|sample| f64::from(sample) / f64::from(samples)) {
        let at = from.at
            + chord * (t * t * (3.0 - 2.0 * t))
            + (tangents[0] * (1.0 - t) - tangents[1] * t) * (t * (1.0 - t));
        last = Some(Point {
            node: sight.trace(last.node, last.at, at, |_, _| {})?,
            at,
        })
        .filter(|&point| sight.has_room(point))?;
        curve.push(last);
    }
    curve.push(to);
    let roomy = curve[first..]
        .windows(2)
        .all(|pair| sight.ends_have_room(pair[0], pair[1]));
    (roomy
        && sight
            .toll_along(&curve[first..])?
            .is_within(sight.toll(from, to)?, MOST_DETOUR))
    .then_some(())
}
