//! Bodies that stand still, and paths that lead round them.

use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};

use super::right_of_way::{Broadcast, same_goal};
use crate::avoid::{Disc, Wall};
use crate::ordering::OrderBy;
use crate::requests::Revision;
use crate::search::{Path, Snapshot, Status};

/// A body slips through a gap this wide, in radii.
pub(super) const PASSABLE: f32 = 2.2;
/// A body stands while it moves less than this many of its radii in a second.
const STILL: f32 = 0.2;
/// How much further a walker goes to spare those who would step aside, in its radii.
const COURTESY: f32 = 16.0;
/// A search goes round at most this many bodies: the nearest to the first that is in the way.
const MOST_PASSED: usize = 256;
/// A body this near to a goal is walked up to, and not round, as a share of both radii.
const AT_GOAL: f32 = 1.25;

#[derive(Clone, Copy, Debug)]
pub(super) struct StandingBody {
    pub disc: Disc,
    settled: Option<Vec3>,
}

impl StandingBody {
    pub fn of(disc: &Disc, broadcast: &Broadcast) -> Option<Self> {
        let has_nowhere_to_go = disc.mask == 0 || disc.priority.is_infinite();
        let is_still = || disc.velocity.length_squared() < (STILL * disc.radius).powi(2);
        (has_nowhere_to_go && !broadcast.is_landing_spot && is_still()).then_some(Self {
            disc: *disc,
            settled: broadcast.settled,
        })
    }

    /// Whether it steps aside for nobody.
    pub fn is_firm(&self) -> bool {
        self.disc.mask == 0
    }

    /// Whether it is what a `walker` is heading for, or in the group around that.
    pub fn is_at(&self, goal: Vec3, walker: &Disc) -> bool {
        let reach = AT_GOAL * (self.disc.radius + walker.radius);
        same_goal(self.settled, Some(goal), walker.radius) || self.disc.feet.distance(goal) < reach
    }

    /// Whether a `walker` that goes from one point to the other would brush it.
    pub fn blocks(&self, [from, to]: [Vec3; 2], walker: &Disc) -> bool {
        let (leg, centre) = (
            Wall {
                from: from.xz(),
                to: to.xz(),
            },
            self.disc.centre(),
        );
        let levels = from.y.min(to.y) - self.disc.height..=from.y.max(to.y) + walker.height;
        leg.distance_to(centre) < self.disc.radius + walker.radius
            && (centre - leg.from).dot(leg.to - leg.from) > 0.0
            && levels.contains(&self.disc.feet.y)
    }
}

/// Leads a `walker` round all `bodies` if that is not much further, or else round the firm ones,
/// or else leaves its path as it is. `aim` is where that leads, on the way to `goal`.
pub(super) fn way_round(
    bodies: Arc<[StandingBody]>,
    walker: Disc,
    [aim, goal]: [Vec3; 2],
) -> Revision {
    Box::new(move |grid: &Snapshot, plain: Path| {
        let counts = |body: &&StandingBody| {
            body.disc.layers & walker.mask != 0
                && body.disc.feet != walker.feet
                && !body.is_at(goal, &walker)
        };
        let avoiding = |only_firm: bool| {
            let chosen = bodies
                .iter()
                .filter(counts)
                .filter(|body| body.is_firm() || !only_firm);
            search_round(grid, chosen.collect(), &walker, aim, &plain)
        };
        (avoiding(false).filter(|path| path.cost <= plain.cost + COURTESY * walker.radius))
            .or_else(|| avoiding(true))
            .unwrap_or(plain)
    })
}

/// `None` if none of `bodies` is on the `plain` path, or no other gets as far.
fn search_round(
    grid: &Snapshot,
    mut bodies: Vec<&StandingBody>,
    walker: &Disc,
    aim: Vec3,
    plain: &Path,
) -> Option<Path> {
    let blocker_on = |leg: &[Vec3]| {
        bodies
            .iter()
            .find(|body| body.blocks([leg[0], leg[1]], walker))
    };
    let first = plain.points.windows(2).find_map(blocker_on)?.disc.feet;
    bodies.order_by_key(|body| body.disc.feet.distance_squared(first).to_bits());
    let own = grid.floor_for(walker.feet);
    bodies.truncate(MOST_PASSED);
    let floors = (bodies.iter().map(|body| (body.disc.feet, body.disc.radius)))
        .chain(plugs(&bodies, walker.radius))
        .flat_map(|(feet, radius)| grid.floors_under(feet, radius))
        .filter(|&node| Some(node) != own);
    let is_whole = plain.status == Status::Found;
    let end = if is_whole { aim } else { *plain.points.last()? };
    let path = grid.with_closed(floors).find_path(walker.feet, end);
    (path.status == Status::Found).then_some(Path {
        status: plain.status,
        ..path
    })
}

/// A disc in each gap between `bodies` that is too narrow for a walker of `radius`. The cells
/// under the bodies alone can leave a wider one.
fn plugs(bodies: &[&StandingBody], radius: f32) -> impl Iterator<Item = (Vec3, f32)> {
    let pairs = (0..bodies.len()).flat_map(|a| (0..a).map(move |b| [a, b]));
    pairs.filter_map(move |pair| {
        let [a, b] = pair.map(|index| &bodies[index].disc);
        let gap = a.gap_to(b);
        let is_narrow =
            gap < PASSABLE * radius && (a.feet.y - b.feet.y).abs() <= a.height.min(b.height);
        is_narrow.then(|| {
            (
                a.feet.move_towards(b.feet, a.radius + gap / 2.0),
                a.radius.min(b.radius).max(gap / 2.0),
            )
        })
    })
}
