//! One member's tick. It reads only what was published before anyone stepped.

use glam::{Vec2, Vec3Swizzles};

use super::course::Course;
use super::ground::Footing;
use super::guides::{Guide, Guides, SHORT_OF_GOAL};
use super::index::Buckets;
use super::member::{Activity, Member, Request};
use super::settings::HordeSettings;
use super::spacing::Spacing;
use super::tick::Bodies;
use super::walk::Walk;
use crate::follow::Outcome;
use crate::grid::{Edits, Ground, Rect};
use crate::smooth::Point;

/// One who stands looks around once in this many ticks.
const GLANCE_TICKS: usize = 4;

pub(super) struct Surroundings<'a> {
    pub settings: &'a HordeSettings,
    /// What lies under the obstacles.
    pub baked: (&'a Ground, &'a Edits),
    pub guides: &'a Guides,
    /// Of every horde, this one's first.
    pub members: &'a [&'a Buckets],
    /// How many of those are this horde's.
    pub own_buckets: usize,
    pub bodies: &'a Bodies,
    /// The columns that have changed since the last tick.
    pub changed: &'a [Rect],
    /// See [`Grid::is_sliding`](crate::grid::Grid::is_sliding).
    pub is_sliding: bool,
    pub tick: usize,
    pub delta: f32,
    /// The share of an impulse that is spent in this tick.
    pub fading: f32,
    /// The most that a member turns in this tick, as a rotation.
    pub turn: Vec2,
}

impl Member {
    /// Asks for the cells that its step will read. In a large level nobody near has read them.
    #[inline]
    pub fn prefetch(&self, footing: Footing, guides: &Guides) {
        if self.way_holds > 0 || self.needs_floor || self.activity != Activity::Moving {
            return;
        }
        let snapshot = footing.snapshot;
        snapshot.sources.view.prefetch(snapshot.ground(), self.node);
        if let Some(fields) = self.guide.and_then(|id| guides.all[id].fields.as_ref()) {
            fields.prefetch(self.node);
        }
    }

    /// `place` is among the members.
    #[inline]
    pub fn step(
        &mut self,
        place: usize,
        footing: Footing,
        around: &Surroundings,
        spacing: &mut Spacing,
    ) {
        self.last_feet = self.feet;
        if self.needs_floor && around.is_sliding && !footing.is_in_region(self.feet) {
            return self.lose_floor();
        }
        if self.needs_floor && footing.is_far_outside(self.feet) {
            self.lose_floor();
        } else if self.needs_floor {
            self.find_floor(footing, around.baked);
        }
        let guide = self.guide.map(|id| &around.guides.all[id]);
        match self.activity {
            Activity::OffGrid => return self.give_up(guide),
            Activity::CrossingLink => return self.cross(footing, around),
            Activity::Moving => {}
            Activity::Idle | Activity::Packed => {
                // By runs of places, which a processor predicts.
                let glances = (around.tick + place / 16).is_multiple_of(GLANCE_TICKS);
                if !(glances
                    || self.is_jostled
                    || self.impulse != Vec2::ZERO
                    || around.bodies.may_be_near(self) && around.bodies.touch(self))
                {
                    return;
                }
            }
        }
        let here = self.point(footing);
        // Neighbours go by the old one until the tick is over. On a trail it falls as the member walks.
        let mut rank = self.rank
            - self.velocity.dot(self.way) * around.delta / footing.snapshot.frame().cell_length();
        let course = match guide.map(|guide| (guide, guide.goal)) {
            Some(_) if self.way_holds > 0 => {
                self.way_holds -= 1;
                Course::along(self.way, false)
            }
            Some((guide, Some(goal))) => {
                Course::of(self, here, guide, goal, (footing, around), &mut rank)
            }
            _ => {
                self.give_up(guide);
                Course::Unknown
            }
        };
        if let Course::Link(exit) = course {
            (self.activity, self.node, self.needs_floor) = (Activity::CrossingLink, exit, true);
            return self.cross(footing, around);
        }
        if let Course::Onward { is_short, .. } | Course::Last { is_short, .. } = course {
            self.group = self.group & !SHORT_OF_GOAL | (SHORT_OF_GOAL * u32::from(is_short));
        }
        let walk = Walk {
            here,
            is_on_plain: self.is_on_plain,
            course,
            guide,
            footing,
            around,
        };
        self.walk(&walk, spacing);
        self.rank = rank;
    }

    #[cold]
    fn find_floor(&mut self, footing: Footing, baked: (&Ground, &Edits)) {
        self.needs_floor = self.activity == Activity::CrossingLink;
        if self.needs_floor {
            return;
        }
        let is_open_to = |end: Point| {
            self.activity == Activity::OffGrid
                || footing.crosses_only_obstacles(baked, self.point(footing), end)
        };
        let Some(point) = footing.place_where(self.feet, is_open_to) else {
            self.activity = Activity::OffGrid;
            return;
        };
        let feet = footing.feet_at(point);
        let has_moved = point.at != footing.plane.in_cells(self.at());
        self.feet = if has_moved {
            feet
        } else {
            self.feet.with_y(feet.y)
        };
        if self.activity == Activity::OffGrid {
            (self.last_feet, self.activity) = (self.feet, self.usual_activity());
        }
        (self.node, self.is_jostled) = (point.node, true);
        (self.is_on_plain, self.way_holds) = (footing.is_plain(point.node), 0);
    }

    /// A chase waits instead, as its target may come back.
    fn give_up(&mut self, guide: Option<&Guide>) {
        if guide.is_some_and(|guide| !guide.is_waited_for()) {
            self.request = Some(Request::Finish(Outcome::Unreachable));
        }
    }

    #[cold]
    fn cross(&mut self, footing: Footing, around: &Surroundings) {
        let exit = footing.feet_at(footing.stand(self.node));
        let way = (exit - self.feet).xz().normalize_or_zero();
        self.feet = self.feet.move_towards(exit, self.speed * around.delta);
        self.velocity = way * self.speed;
        self.animate(way, around);
        if self.feet == exit {
            (self.activity, self.stalled, self.is_jostled) = (self.usual_activity(), 0.0, true);
        }
    }
}
