//! Places for many members who come to one point from one side.
//!
//! If each stopped behind the last, their pack would be a long tail that plugs any door on the way.
//! So they fill a disc around the point in rows, the furthest first.

use glam::{Vec2, Vec3Swizzles};

use super::Horde;
use super::ground::Footing;
use super::guides::Goal;
use super::member::Member;
use super::tick::footing_for;
use super::trail::Trail;
use crate::ordering::OrderBy;
use crate::smooth::Point;

/// In radii: between two places.
const SPACING: f32 = 2.3;
const ROW_SPACING: f32 = SPACING * 0.866;
/// The cosine of the angle within which a member counts as coming from the pack's side.
const SAME_SIDE: f32 = 0.5;

/// Of the disc that holds `count` members.
pub(super) fn radius_of_pack(count: usize, radius: f32) -> f32 {
    radius * (1.0 + (count as f32 * SPACING * ROW_SPACING / std::f32::consts::PI).sqrt())
}

#[derive(Default)]
pub(super) struct Gathering {
    centre: Vec2,
    reach: f32,
    /// The way that they come. Zero when they come from all sides, and so need no places.
    axis: Vec2,
    /// How many rows have been begun, and the free places of the last.
    rows: u32,
    free: Vec<Point>,
    given: u32,
}

impl Gathering {
    /// `mean_way` is that of the first to come, who are of `radius`.
    fn new(footing: Footing, goal: Goal, mean_way: Vec2, count: usize, radius: f32) -> Self {
        if mean_way.length() < SAME_SIDE {
            return Self::default();
        }
        let (axis, reach) = (mean_way.normalize(), radius_of_pack(count, radius));
        // To the sides, since straight back may lead through the door.
        let depth_behind = |turn: f32| {
            let back = footing.plane.in_cells((axis.perp() * turn - axis) * reach);
            let surface = footing.snapshot.surface();
            reach
                * surface
                    .walk(goal.point.node, goal.point.at, goal.point.at + back)
                    .share as f32
        };
        let depth = depth_behind(0.6).max(depth_behind(-0.6));
        let shift = if depth < reach {
            reach - depth + 2.0 * SPACING * radius
        } else {
            0.0
        };
        Self {
            centre: goal.feet.xz() + axis * shift,
            reach,
            axis,
            ..Self::default()
        }
    }

    #[inline]
    pub fn admits(&self, member: &Member) -> bool {
        let offset = member.at() - self.centre;
        offset.length() < self.reach + 4.0 * SPACING * member.radius
            && member.way.dot(self.axis) > 0.0
            && offset.dot(self.axis) < self.depth_of_row(member.radius)
    }

    /// From the centre, along the axis.
    fn depth_of_row(&self, radius: f32) -> f32 {
        self.reach - self.rows as f32 * ROW_SPACING * radius
    }

    /// The nearest free place of the furthest row that has any, if `member` can see it.
    fn take_place(&mut self, footing: Footing, goal: Point, member: &Member) -> Option<Point> {
        while self.free.is_empty() && self.admits(member) {
            self.begin_row(footing, goal, member.radius);
        }
        let here = member.point(footing);
        let remoteness = |&at: &usize| self.free[at].at.distance_squared(here.at).to_bits();
        let nearest = (0..self.free.len()).min_by_key(remoteness)?;
        (self.admits(member) && footing.is_clear(here, self.free[nearest])).then(|| {
            self.given += 1;
            self.free.swap_remove(nearest)
        })
    }

    /// Lists those of its places that are in sight of the goal.
    fn begin_row(&mut self, footing: Footing, goal: Point, radius: f32) {
        self.rows += 1;
        let (depth, spacing) = (self.depth_of_row(radius), SPACING * radius);
        let half = ((self.reach.powi(2) - depth.powi(2)).max(0.0).sqrt() / spacing) as i32;
        let odd = (self.rows % 2) as i32;
        let place = |number: i32| {
            let aside = (number as f32 + odd as f32 / 2.0) * spacing;
            let at = footing
                .plane
                .in_cells(self.centre + self.axis * depth + self.axis.perp() * aside);
            let node = footing
                .snapshot
                .surface()
                .walk(goal.node, goal.at, at)
                .end()?;
            Some(Point { node, at }).filter(|&place| footing.is_clear(goal, place))
        };
        self.free.extend((-half - odd..=half).filter_map(place));
    }
}

impl Horde {
    /// `asking` are places among the members.
    pub(super) fn give_places(&mut self, mut asking: Vec<usize>) {
        let members = &mut self.roster.members;
        asking.order_by(|&a, &b| members[a].rank.total_cmp(&members[b].rank));
        for &place in &asking {
            let member = &members[place];
            let footing = footing_for(&self.sizes, &self.plane, member.size);
            let Some((id, footing)) = member.guide.zip(footing) else {
                continue;
            };
            let guide = &mut self.guides.all[id];
            let Some(goal) = guide.goal else {
                continue;
            };
            let gathering = guide.gathering.get_or_insert_with(|| {
                let all = asking.iter().map(|&other| &members[other]);
                let fellows = all.filter(|other| other.guide == Some(id));
                let mean_way =
                    fellows.clone().map(|other| other.way).sum::<Vec2>() / fellows.count() as f32;
                Box::new(Gathering::new(
                    footing,
                    goal,
                    mean_way,
                    guide.count,
                    member.radius,
                ))
            });
            if let Some(end) = gathering.take_place(footing, goal.point, member) {
                let trail = Trail::to_place(footing, member.point(footing), end);
                // Ahead of all who have no place yet, and behind those who got theirs first.
                let rank = gathering.given as f32 - super::MAX_MEMBERS as f32;
                (members[place].trail, members[place].rank) = (Some(trail), rank);
                members[place].way_holds = 0;
            }
        }
    }
}
