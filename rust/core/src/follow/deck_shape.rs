//! Which part of a moving body is its floor, and where one steps on to it.

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

use super::deck::Deck;
use crate::grid::Link;

/// Of parts that are at least this share of the largest, the lowest is the floor, and not the roof.
const ABOUT_AS_LARGE: f32 = 0.7;
/// The cosine of the steepest tilt at which a deck can be boarded.
const STEEPEST: f32 = 0.9;
/// The places along a side that are tried for a landing, as shares of half its length.
const ALONG_SIDE: [f32; 5] = [0.0, 0.4, -0.4, 0.8, -0.8];
/// Opposite sides are two apart.
const SIDES: [Vec2; 4] = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];

/// In the body's own space, with no scale.
#[derive(Clone, Debug, PartialEq)]
pub struct DeckShape {
    /// The middle of the floor's top.
    centre: Vec3,
    half_size: Vec2,
    /// The other parts, which may be railings or walls, from `centre`.
    walls: Vec<[Vec3; 2]>,
}

impl DeckShape {
    /// From the lowest and highest corner of each of the body's parts.
    pub fn of(parts: &[[Vec3; 2]]) -> Option<Self> {
        let area = |[low, high]: &[Vec3; 2]| (*high - *low).xz().element_product();
        let largest = parts.iter().map(area).fold(0.0, f32::max);
        let large = parts
            .iter()
            .filter(|part| area(part) > ABOUT_AS_LARGE * largest);
        let floor @ [low, high] = *large.min_by(|a, b| a[1].y.total_cmp(&b[1].y))?;
        let centre = low.midpoint(high).with_y(high.y);
        let walls = parts.iter().filter(|&&part| part != floor);
        Some(Self {
            centre,
            half_size: (high - low).xz() / 2.0,
            walls: walls
                .map(|part| part.map(|corner| corner - centre))
                .collect(),
        })
    }

    /// Where the top is while the body is at `pose`.
    pub fn top_at(&self, pose: Affine3A) -> Affine3A {
        pose * Affine3A::from_translation(self.centre)
    }

    /// Along the body's own x and z.
    pub fn half_size(&self) -> Vec2 {
        self.half_size
    }

    /// Those of the body's `stops` that it comes down on from another, where nobody should stand.
    /// One that it is `resting` at, or within a `step` of, is left out.
    pub fn shafts(
        &self,
        stops: &[Affine3A],
        resting: Option<Affine3A>,
        step: f32,
    ) -> Vec<Affine3A> {
        let rise = |from: &Affine3A, to: &Affine3A| {
            let way = self.top_at(*to).translation - self.top_at(*from).translation;
            (way.xz().length() < self.half_size.min_element()).then_some(way.y)
        };
        let is_shaft = |stop: &&Affine3A| {
            stop.y_axis.y > STEEPEST
                && stops
                    .iter()
                    .any(|other| rise(stop, other).is_some_and(|rise| rise > 2.0 * step))
                && resting
                    .and_then(|pose| rise(stop, &pose))
                    .is_none_or(|rise| rise.abs() > 2.0 * step)
        };
        stops.iter().filter(is_shaft).copied().collect()
    }

    /// Links like `pattern` between the landings of all `stops`, and across each. `floor_at` is
    /// given a point beside a deck and one on its edge. It returns the place on the floor at the
    /// first, if there is one from which the second can be reached.
    pub fn links(
        &self,
        stops: &[Deck],
        pattern: Link,
        mut floor_at: impl FnMut([Vec3; 2]) -> Option<Vec3>,
    ) -> Vec<Link> {
        let mut landings = Vec::new();
        for (index, stop) in stops
            .iter()
            .enumerate()
            .filter(|(_, stop)| stop.pose.y_axis.y > STEEPEST)
        {
            for (side, outward) in SIDES.into_iter().enumerate() {
                let found = ALONG_SIDE.into_iter().find_map(|share| {
                    let edge = (outward + outward.perp() * share) * self.half_size;
                    (!self.is_walled(edge, outward, stop)).then_some(())?;
                    let ends = [edge + outward * stop.reach, edge]
                        .map(|at| stop.pose.transform_point3(Vec3::new(at.x, 0.0, at.y)));
                    let landing =
                        floor_at(ends).filter(|floor| (floor.y - ends[0].y).abs() <= stop.step)?;
                    // The deck is itself a floor at its other stops, but only while it is there.
                    (!stops
                        .iter()
                        .any(|other| other.holds(other.to_local(landing), 0.0)))
                    .then_some(landing)
                });
                landings.extend(found.map(|point| (index, side, point)));
            }
        }
        let width = 2.0 * self.half_size.min_element();
        let mut links = Vec::new();
        for (count, &(stop, side, to)) in landings.iter().enumerate() {
            let joined = landings[..count]
                .iter()
                .filter(|other| other.0 != stop || other.1 + 2 == side);
            links.extend(joined.map(|&(_, _, from)| Link {
                from,
                to,
                width,
                ..pattern
            }));
        }
        links
    }

    /// Whether another part of the body stands at `edge`, too high to step over.
    fn is_walled(&self, edge: Vec2, outward: Vec2, deck: &Deck) -> bool {
        let [a, b] = [-0.5, 0.5].map(|share| edge + outward * deck.reach * share);
        let knee = 2.0 * deck.step;
        self.walls.iter().any(|[low, high]| {
            high.y > deck.step
                && low.y < 2.0 * knee
                && (low.xz().cmple(a.max(b)) & high.xz().cmpge(a.min(b))).all()
        })
    }
}
