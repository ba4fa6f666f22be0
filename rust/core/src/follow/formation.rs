//! Places for the members of a group, around the point that it is sent to.

use std::collections::{HashSet, VecDeque};

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::cells::{SIDES, Segment};
use crate::ordering::OrderBy;
use crate::search::{Snapshot, Status};

/// From one slot to the next, in the largest member's radii.
const SPACING: f32 = 3.0;
/// The same where there are several rows, which a latecomer must be able to walk through.
const ROW_SPACING: f32 = 4.2;
/// Spare places are tried this far apart, as a share of that.
const SPARE_STEP: f32 = 0.5;
/// How many are tried for each member, and at the least.
const SPARES_PER_MEMBER: usize = 24;
const FEWEST_SPARES: usize = 512;
/// How much a way round a wall counts against a spare place, beside its distance.
const DETOUR_WEIGHT: f32 = 4.0;
/// Rounds of swapping slots. Few groups need more than four.
const MOST_ROUNDS: usize = 24;

/// The shape in which a group comes to rest. All but the last face the way that it has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Formation {
    /// One row, side by side.
    Line,
    /// Rows that make about a square.
    #[default]
    Box,
    /// A triangle with its tip in front.
    Wedge,
    /// As the members stand now.
    KeepShape,
}

/// One of a group, before it sets out.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    /// Where it stands.
    pub feet: Vec3,
    /// Above zero.
    pub radius: f32,
    /// Its top speed.
    pub speed: f32,
}

/// One member's part in a group's move. See [`Agent::move_to_slot`](super::Agent::move_to_slot).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slot {
    /// Where it comes to rest.
    pub point: Vec3,
    /// That of the slowest member that can move.
    pub speed: f32,
    /// The group cannot get to where it was sent.
    pub falls_short: bool,
    /// Where the group was sent, if no grid was ready to fit the slots to.
    pub(super) unfitted_centre: Option<Vec3>,
    /// The same, if walls leave the group no room for its shape. Its members then trade slots.
    pub(super) cramped_centre: Option<Vec3>,
}

impl Formation {
    /// A slot for each of `members`, with their middle at `point`. Straight lines from the members
    /// to their slots do not cross. With a `grid`, seen by the largest member, a slot that a wall
    /// takes or cuts off moves to the nearest free place.
    pub fn slots(self, members: &[Member], point: Vec3, grid: Option<&Snapshot>) -> Vec<Slot> {
        let middle = mean(members.iter().map(|member| member.feet.xz()));
        let off_middle = |member: &&Member| member.feet.xz().distance_squared(middle).to_bits();
        let Some(leader) = members.iter().min_by_key(off_middle) else {
            return Vec::new();
        };
        let path = grid
            .map(|grid| grid.find_path(leader.feet, point))
            .unwrap_or_default();
        let centre = path.points.last().copied().unwrap_or(point);
        let radius = members
            .iter()
            .map(|member| member.radius)
            .fold(0.0, f32::max);
        let spacing = radius
            * if matches!(self, Self::Box | Self::Wedge) {
                ROW_SPACING
            } else {
                SPACING
            };
        // A short last leg only rounds a corner, and says little of the way that the group comes.
        let corners = path.points.iter().skip(1).map(|corner| corner.xz());
        let from = corners
            .rev()
            .find(|corner| corner.distance(centre.xz()) > 2.0 * spacing);
        let front = (centre.xz() - from.unwrap_or(middle)).normalize_or(Vec2::X);

        let offsets: Vec<Vec2> = match self {
            Self::KeepShape => members
                .iter()
                .map(|member| member.feet.xz() - middle)
                .collect(),
            _ => (self.rows(members.len()).into_iter())
                .map(|offset| front.rotate(offset) * spacing)
                .collect(),
        };
        let mut points = Vec::from_iter(
            offsets
                .iter()
                .map(|offset| centre + Vec3::new(offset.x, 0.0, offset.y)),
        );
        let unfitted_centre =
            (grid.is_some() && path.status == Status::NotBaked && centre.is_finite())
                .then_some(centre);
        let is_cramped = grid
            .filter(|_| !path.points.is_empty())
            .is_some_and(|grid| !fit_to_floor(&mut points, centre, front * SPACING * radius, grid));
        if self != Self::KeepShape {
            assign(members, &mut points);
        }
        let speeds = members
            .iter()
            .map(|member| member.speed)
            .filter(|&speed| speed > 0.0);
        let (speed, falls_short) = (
            speeds.fold(f32::MAX, f32::min),
            path.status == Status::Partial,
        );
        points
            .into_iter()
            .map(|point| Slot {
                point,
                speed,
                falls_short,
                unfitted_centre,
                cramped_centre: is_cramped.then_some(centre),
            })
            .collect()
    }

    /// In spacings from the middle, with the front towards +x.
    fn rows(self, count: usize) -> Vec<Vec2> {
        let mut offsets = Vec::with_capacity(count);
        for row in 0..count {
            let width = match self {
                Self::Wedge => row + 1,
                Self::Line => count,
                _ => (count - 1).isqrt() + 1,
            };
            let width = width.min(count - offsets.len());
            offsets.extend(
                (0..width)
                    .map(|file| Vec2::new(-(row as f32), file as f32 - (width - 1) as f32 / 2.0)),
            );
        }
        let middle = mean(offsets.iter().copied());
        offsets.into_iter().map(|offset| offset - middle).collect()
    }
}

/// Fits the slots that were given out before there was a `grid`. `leader` is one of their members.
pub(super) fn fit_late(slots: &mut [&mut Slot], centre: Vec3, leader: Member, grid: &Snapshot) {
    let path = grid.find_path(leader.feet, centre);
    let end = path.points.last().copied();
    let mut points = Vec::from_iter(
        slots
            .iter()
            .map(|slot| slot.point + end.unwrap_or(centre) - centre),
    );
    if let Some(end) = end {
        fit_to_floor(&mut points, end, Vec2::X * SPACING * leader.radius, grid);
    }
    for (slot, point) in slots.iter_mut().zip(points) {
        (slot.point, slot.falls_short, slot.unfitted_centre) =
            (point, path.status == Status::Partial, None);
    }
}

fn mean(points: impl ExactSizeIterator<Item = Vec2>) -> Vec2 {
    let count = points.len().max(1) as f64;
    (points.map(|point| point.as_dvec2()).sum::<glam::DVec2>() / count).as_vec2()
}

/// Puts each point on the floor, or at a spare place if it cannot be walked to from `centre`.
/// `spacing` leads from one spare row to the one before it. True if all could stay.
fn fit_to_floor(points: &mut [Vec3], centre: Vec3, spacing: Vec2, grid: &Snapshot) -> bool {
    let walk = |from: Vec3, to: Vec3| {
        let node = grid.walk_line(grid.floor_for(from)?, from, to)?;
        let (end, radius) = (grid.on_floor(node, to), grid.query.agent_radius);
        (grid.clearance(node, end, radius) >= 0.99 * radius).then_some(end)
    };
    let mut fitted = Vec::from_iter(points.iter().map(|&point| walk(centre, point)));
    let all_fit = !fitted.contains(&None);
    if !all_fit {
        let spares = spare_places(
            centre,
            spacing * SPARE_STEP,
            (points.len() * SPARES_PER_MEMBER).max(FEWEST_SPARES),
            walk,
        );
        let least = 0.9 * spacing.length();
        for (index, &wanted) in points.iter().enumerate() {
            if fitted[index].is_none() {
                let is_free = |spare: &&Spare| {
                    fitted
                        .iter()
                        .flatten()
                        .all(|taken| taken.distance(spare.point) >= least)
                };
                let mut nearest = Vec::from_iter(&spares);
                // Near to the middle too, on foot, which keeps a group out of the next room.
                nearest.order_by_key(|spare| {
                    (spare.point.distance(wanted)
                        + 0.5 * spare.point.distance(centre)
                        + DETOUR_WEIGHT * spare.detour)
                        .to_bits()
                });
                fitted[index] = nearest.into_iter().find(is_free).map(|spare| spare.point);
            }
        }
    }
    for (point, fitted) in points.iter_mut().zip(fitted) {
        *point = fitted.unwrap_or(centre);
    }
    all_fit
}

struct Spare {
    point: Vec3,
    /// How much longer walls make the walk from the middle.
    detour: f32,
}

/// Up to `most` points of a lattice, those that are the fewest steps from `centre`.
fn spare_places(
    centre: Vec3,
    step: Vec2,
    most: usize,
    walk: impl Fn(Vec3, Vec3) -> Option<Vec3>,
) -> Vec<Spare> {
    let (mut places, mut seen) = (Vec::new(), HashSet::from([IVec2::ZERO]));
    let mut open = VecDeque::from([(IVec2::ZERO, centre, 0)]);
    while let Some((at, place, steps)) = open.pop_front().filter(|_| places.len() < most) {
        places.push(Spare {
            point: place,
            detour: (steps - at.abs().element_sum()) as f32 * step.length(),
        });
        for side in SIDES {
            let offset = step.rotate(side.as_vec2());
            if !seen.contains(&(at + side))
                && let Some(next) = walk(place, place + Vec3::new(offset.x, 0.0, offset.y))
            {
                seen.insert(at + side);
                open.push_back((at + side, next, steps + 1));
            }
        }
    }
    places
}

/// Orders `points` as `members`: first so that the group keeps its order, then so that no two ways cross.
fn assign(members: &[Member], points: &mut [Vec3]) {
    let starts = Vec::from_iter(members.iter().map(|member| member.feet.xz().as_dvec2()));
    let mut swap_while = |should_swap: fn(Segment, Segment) -> bool| {
        for _round in 0..MOST_ROUNDS {
            let mut has_swapped = false;
            for (a, b) in (0..starts.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
                let [first, second] =
                    [a, b].map(|index| Segment::new(starts[index], points[index].xz().as_dvec2()));
                if should_swap(first, second) {
                    points.swap(a, b);
                    has_swapped = true;
                }
            }
            if !has_swapped {
                break;
            }
        }
    };
    swap_while(|a, b| (a.from - b.from).dot(a.to - b.to) < 0.0);
    let crosses = |a: Segment, b: Segment| {
        let parts = |line: Segment, other: Segment| {
            line.line().perp_dot(other.from - line.from)
                * line.line().perp_dot(other.to - line.from)
                < 0.0
        };
        parts(a, b) && parts(b, a)
    };
    swap_while(crosses);
}
