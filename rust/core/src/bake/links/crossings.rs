//! Finds ledges, and the floors that can be seen from them.

use std::f64::consts::FRAC_PI_6;

use glam::{DVec2, IVec2, Vec3Swizzles};

use super::Jumper;
use super::scenery::{Scenery, Spot};
use crate::bake::cover::{self, SAMPLE};
use crate::grid::{Rect, SIDES, Segment};
use crate::ordering::OrderBy;

/// The directions in which to look, as turns from straight out.
const TURNS: [f64; 5] = [
    0.0,
    FRAC_PI_6,
    -FRAC_PI_6,
    2.0 * FRAC_PI_6,
    -2.0 * FRAC_PI_6,
];
/// A level gap is seen from both sides. It is left to the side that looks this way, which is along
/// no axis or diagonal.
const TIE_BREAK: DVec2 = DVec2::new(1.0, 0.37);
/// In usual widths: no body stands on a narrower floor.
const LEAST_STONE: f64 = 0.4;
/// In cells: how exactly edges are found.
const ROUNDING: f64 = 0.01;

/// From the edge of one floor to where another begins, which is not higher by more than a step.
pub(super) struct Crossing {
    /// The cell that found it.
    pub cell: IVec2,
    pub ledge: Spot,
    /// Straight out from the ledge.
    pub outward: DVec2,
    /// Towards the landing.
    pub way: DVec2,
    pub landing: Spot,
    /// Whether it can be taken from the ledge, and back.
    pub directions: [bool; 2],
}

impl Crossing {
    /// In cells.
    pub fn gap(&self) -> f64 {
        self.ledge.at.distance(self.landing.at)
    }

    fn is_oblique(&self) -> bool {
        self.way != self.outward
    }

    /// Whether `next` is over a further gap, as from one stepping stone to the next.
    fn is_before(&self, next: &Self, jumper: &Jumper) -> bool {
        let least = LEAST_STONE * jumper.width;
        self.gap().min(next.gap()) > least
            && (next.ledge.at - self.landing.at).dot(self.way) > least
    }

    /// Whether a link here makes one at `other`, which is in the same block, needless.
    pub fn serves_for(&self, other: &Self, jumper: &Jumper) -> bool {
        let is_level = |a: Spot, b: Spot| (a.height - b.height).abs() <= jumper.gait.height / 2.0;
        let is_alike = match self.is_oblique() || other.is_oblique() {
            true => self.way.dot(other.way) > 0.3,
            false => {
                self.way.dot(other.way) > 0.5 && (self.gap() - other.gap()).abs() <= jumper.width
            }
        };
        is_alike
            && !self.is_before(other, jumper)
            && !other.is_before(self, jumper)
            && is_level(self.ledge, other.ledge)
            && is_level(self.landing, other.landing)
            && (0..2).all(|way| self.directions[way] || !other.directions[way])
    }
}

impl Jumper {
    /// Those from the ledges in `block`, the most useful first.
    pub(super) fn crossings_in(&self, scenery: &Scenery, block: Rect) -> Vec<Crossing> {
        let mut crossings = Vec::new();
        for cell in block.cells() {
            let (stands, floors) = scenery.column(cell);
            for (stand, floor) in stands
                .iter()
                .zip(floors)
                .filter(|(stand, _)| stand.is_clear)
            {
                let mut seen: Option<DVec2> = None;
                for (side, joined) in SIDES.into_iter().zip(floor.sides) {
                    let beside = scenery.column(cell + side).0.get(usize::from(joined));
                    if beside.is_none()
                        && let Some((ledge, outward)) = ledge_of(scenery, cell, stand.height, side)
                        && seen
                            .replace(outward)
                            .is_none_or(|seen| seen.dot(outward) < 0.9)
                    {
                        self.look_out(scenery, cell, ledge, outward, &mut crossings);
                    }
                }
            }
        }
        let middle = (block.min + block.max).as_dvec2() / 2.0;
        let rank = |crossing: &Crossing| {
            // Shorter by a body's width counts for more than nearer the middle.
            let length = (crossing.gap() / self.width) as i32;
            let off_middle = (crossing.ledge.at.distance(middle) * 16.0) as i32;
            let is_one_way = crossing.directions != [true; 2];
            (crossing.is_oblique(), is_one_way, length, off_middle)
        };
        let mut ranked = Vec::from_iter(
            crossings
                .into_iter()
                .map(|crossing| (rank(&crossing), crossing)),
        );
        ranked.order_by_key(|ranked| ranked.0);
        ranked.into_iter().map(|ranked| ranked.1).collect()
    }

    fn look_out(
        &self,
        scenery: &Scenery,
        cell: IVec2,
        ledge: Spot,
        outward: DVec2,
        crossings: &mut Vec<Crossing>,
    ) {
        let turns = if self.distance > 0.0 {
            &TURNS[..]
        } else {
            &TURNS[..1]
        };
        for &turn in turns {
            let way = DVec2::from_angle(turn).rotate(outward);
            for landing in self.landings(scenery, ledge, way) {
                let crossing = Crossing {
                    cell,
                    ledge,
                    outward,
                    way,
                    landing,
                    directions: self.directions(ledge.height - landing.height),
                };
                crossings.extend(self.is_wanted(&crossing).then_some(crossing));
            }
        }
    }

    /// Whether a jump to a floor that is this much lower can be made, and the jump back.
    pub(super) fn directions(&self, fall: f64) -> [bool; 2] {
        [self.drop, self.climb].map(|limit| fall <= limit.max(self.gait.step))
    }

    fn is_wanted(&self, crossing: &Crossing) -> bool {
        let (gap, fall) = (
            crossing.gap(),
            crossing.ledge.height - crossing.landing.height,
        );
        let is_gap = (self.gait.widest_crack..=self.distance + ROUNDING).contains(&gap);
        match fall <= self.gait.step {
            true => is_gap && crossing.way.dot(TIE_BREAK) > 0.0,
            false if crossing.is_oblique() => is_gap,
            false => gap <= self.widest_gap(fall) + ROUNDING,
        }
    }

    /// Where each floor begins that lies along `way`, at a height that could be jumped to.
    fn landings(&self, scenery: &Scenery, ledge: Spot, way: DVec2) -> Vec<Spot> {
        let deepest = self.drop.max(self.climb).max(self.gait.step);
        let heights = [ledge.height - deepest, ledge.height + self.gait.step];
        let stride = self.width.clamp(0.25, 1.0) * 0.75;
        let rise = self.gait.step + self.gait.rise * stride;
        let (mut landings, mut before, mut here) = (Vec::new(), vec![ledge], Vec::new());
        for step in 1..=(self.widest_gap(deepest) / stride) as i32 + 2 {
            let [back, at] = [step - 1, step].map(|step| ledge.at + way * stride * f64::from(step));
            here.clear();
            here.extend(scenery.spots(at, heights));
            for &spot in &here {
                let goes_on = |last: &Spot| {
                    (last.height - spot.height).abs() <= rise
                        && scenery.continued(*last, at).is_some()
                };
                let is_top = |other: &Spot| {
                    other.height <= spot.height || other.height > spot.height + self.gait.step
                };
                if !before.iter().any(goes_on) && here.iter().all(is_top) {
                    // The ground under a ledge has no edge to look for.
                    let under = scenery.continued(spot, back);
                    landings.push(under.unwrap_or_else(|| scenery.edge_towards(spot, back)));
                }
            }
            std::mem::swap(&mut before, &mut here);
        }
        landings
    }
}

/// Where a floor ends between the centres of a cell and the next, and the way straight out.
fn ledge_of(scenery: &Scenery, cell: IVec2, height: f64, side: IVec2) -> Option<(Spot, DVec2)> {
    let (centre, side) = (cell.as_dvec2() + SAMPLE, side.as_dvec2());
    let start = scenery.spot_near(centre, height, scenery.gait.step)?;
    let mut ahead = [0.5, 1.0].into_iter().map(|cells| centre + side * cells);
    let beyond = ahead.find(|&at| scenery.continued(start, at).is_none())?;
    let ledge = scenery.edge_towards(start, beyond);
    let corners = scenery.tile.faces.corners(ledge.face);
    let sides = cover::edges(corners).map(|(from, to)| Segment::new(from.xz(), to.xz()));
    let distance = |edge: &Segment| edge.nearest_to(ledge.at).distance(ledge.at);
    let across = sides.filter(|edge| edge.line().normalize_or_zero().perp_dot(side).abs() > 0.05);
    let edge = across.min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
    let normal = edge.line().perp().try_normalize()?;
    Some((ledge, normal * normal.dot(side).signum()))
}
