//! What the members of one size with one goal share.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use glam::{Vec3, Vec3Swizzles};
use slotmap::SlotMap;

use super::fields::Fields;
use super::gathering::{Gathering, radius_of_pack};
use super::ground::Footing;
use super::member::Member;
use super::roster::{MemberId, Roster, reserve_little};
use crate::grid::Grid;
use crate::smooth::Point;

/// Fewer members than this each follow a trail, which costs far less than a field.
const FEWEST_FOR_FIELD: usize = 16;
const MOST_FIELDS: usize = 64;
/// In radii, for the square root of its count. A pack grows towards where its members come from.
const PACK_LENGTH: f32 = 4.5;
/// Fewer than this just stop behind each other.
const FEWEST_GATHERED: usize = 8;
/// In cells: a goal this near to the last one starts with its fields.
const SAME_AREA: f32 = 16.0;

/// Set in the group of one who cannot get to the goal, so that those who can do not stop at it.
pub(super) const SHORT_OF_GOAL: u32 = 2;

slotmap::new_key_type! {
    pub(super) struct GuideId;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Destination {
    /// The bits of a point in the world.
    Point([u32; 3]),
    /// The game's name for something that moves.
    Target(u64),
}

impl Destination {
    /// See [`Member::group`].
    pub fn group(self) -> u32 {
        BuildHasherDefault::<DefaultHasher>::default().hash_one(self) as u32 & !SHORT_OF_GOAL | 1
    }
}

pub(super) struct Guide {
    pub destination: Destination,
    /// That of the destination.
    group: u32,
    pub size: u8,
    /// As the game gave it.
    pub point: Vec3,
    /// The place nearest to that where a member fits. `None` with no floor near.
    pub goal: Option<Goal>,
    pub fields: Option<Box<Fields>>,
    pub gathering: Option<Box<Gathering>>,
    /// The point is outside a region that slides, and may come into it.
    is_beyond_region: bool,
    /// The point and the grid's version that `goal` was found for.
    found_for: Option<(Vec3, u64)>,
    pub count: usize,
    /// How many stand at the goal.
    arrivals: usize,
    /// Includes some that have left.
    members: Vec<MemberId>,
}

#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub point: Point,
    pub feet: Vec3,
}

impl Guide {
    pub fn is_chase(&self) -> bool {
        matches!(self.destination, Destination::Target(_))
    }

    /// Whether members who can get no nearer wait, in place of ending their orders.
    pub fn is_waited_for(&self) -> bool {
        self.is_chase() || self.is_beyond_region
    }

    /// Whether a member of `radius` at the goal is at the point that the game gave.
    pub fn is_goal_true(&self, radius: f32) -> bool {
        self.goal
            .is_some_and(|goal| goal.feet.xz().distance(self.point.xz()) <= 1.1 * radius)
    }

    /// Whether `member` is no further from the goal than those who have arrived reach in open ground.
    pub fn is_in_pack(&self, member: &Member, standoff: f32) -> bool {
        let radii = PACK_LENGTH * (self.arrivals as f32).sqrt() + 4.0;
        self.point.xz().distance(member.at()) <= standoff + radii * member.radius
    }

    /// Whether `member` should ask for a place in the pack, if it has the goal in sight.
    pub fn offers_place(&self, member: &Member) -> bool {
        match &self.gathering {
            Some(gathering) => gathering.admits(member),
            // Not before one stays: a game may remove each as it arrives.
            None => {
                self.arrivals > 0
                    && self.count >= FEWEST_GATHERED
                    && self.point.xz().distance(member.at())
                        < radius_of_pack(self.count, member.radius)
            }
        }
    }

    pub fn find_goal(&mut self, footing: Footing) {
        let now = (self.point, footing.snapshot.version());
        if self.found_for.replace(now) != Some(now) {
            self.goal = footing.place(self.point).map(|point| Goal {
                point,
                feet: footing.feet_at(point),
            });
        }
    }

    /// Gives it fields if it has none, and returns the cells that bringing them up to date took.
    pub fn review_fields(&mut self, grid: &Grid, footing: Footing) -> usize {
        let review = |goal: Goal| {
            (self.fields.get_or_insert_default()).review(grid, footing, goal.point.node, self.count)
        };
        self.goal.map_or(0, review)
    }

    fn grow_fields(
        &mut self,
        own: GuideId,
        footing: Footing,
        roster: &Roster,
        most: usize,
    ) -> usize {
        let Some((fields, goal)) = self.fields.as_mut().zip(self.goal) else {
            return 0;
        };
        let member = |at: usize| {
            let member = roster.get(self.members[at])?;
            (member.guide == Some(own) && member.is_on_floor())
                .then_some((member.node, member.feet))
        };
        fields.grow(footing, goal.feet, (self.members.len(), member), most)
    }
}

#[derive(Default)]
pub(super) struct Guides {
    pub all: SlotMap<GuideId, Guide>,
    by_destination: HashMap<(Destination, u8), GuideId>,
    /// By group: how many stand at its goal.
    packs: HashMap<u32, usize>,
}

impl Guides {
    /// Moves `member` from any guide that it has to the one for `destination`, which is at `point`.
    pub fn join(&mut self, member: &mut Member, destination: Destination, point: Vec3, cell: f32) {
        let size = member.size;
        let left = self.leave(member);
        let id = *self
            .by_destination
            .entry((destination, size))
            .or_insert_with(|| {
                self.all.insert(Guide {
                    destination,
                    group: destination.group(),
                    size,
                    point,
                    goal: None,
                    fields: None,
                    gathering: None,
                    is_beyond_region: false,
                    found_for: None,
                    count: 0,
                    arrivals: 0,
                    members: Vec::new(),
                })
            });
        let guide = &mut self.all[id];
        // A game may well give a new point in every tick, which no new field would keep up with.
        let is_alike =
            |left: &Guide| left.size == size && left.point.distance(point) < SAME_AREA * cell;
        if guide.fields.is_none() {
            guide.fields = left.filter(is_alike).and_then(|left| left.fields);
            guide
                .fields
                .iter_mut()
                .for_each(|fields| fields.restart_count());
        }
        guide.point = point;
        guide.count += 1;
        reserve_little(&mut guide.members, 1);
        guide.members.push(member.id);
        (member.guide, member.group) = (Some(id), guide.group);
    }

    /// For one whose order has ended at or near its goal.
    pub fn join_pack(&mut self, member: &Member) {
        *self.packs.entry(member.group).or_default() += 1;
    }

    /// For one who may stand in a pack, and is moved off. Others then no longer stop at it.
    pub fn leave_pack(&mut self, member: &mut Member) {
        if member.guide.is_none()
            && let Entry::Occupied(mut pack) = self.packs.entry(std::mem::take(&mut member.group))
        {
            *pack.get_mut() -= 1;
            if *pack.get() == 0 {
                pack.remove();
            }
        }
    }

    /// Returns the guide if `member` was its last.
    pub fn leave(&mut self, member: &mut Member) -> Option<Guide> {
        self.leave_pack(member);
        (member.trail, member.way_holds) = (None, 0);
        let id = member.guide.take()?;
        self.all[id].count -= 1;
        let guide = (self.all[id].count == 0).then(|| self.all.remove(id))??;
        self.by_destination.remove(&(guide.destination, guide.size));
        Some(guide)
    }

    pub fn are_any_awaited(&self) -> bool {
        self.all.values().any(|guide| {
            guide
                .fields
                .as_ref()
                .is_some_and(|fields| fields.is_awaited())
        })
    }

    pub fn commonest(&self) -> Option<GuideId> {
        self.all
            .iter()
            .max_by_key(|(_, guide)| guide.count)
            .map(|(id, _)| id)
    }

    /// For when the nodes of the grid are others.
    pub fn forget_grid(&mut self) {
        for guide in self.all.values_mut() {
            (guide.goal, guide.fields, guide.found_for, guide.gathering) = (None, None, None, None);
        }
    }

    /// Finds each goal, and works on the fields until that has taken `most` cells.
    pub fn advance<'a>(
        &mut self,
        grid: &Grid,
        footing_for: impl Fn(u8) -> Option<Footing<'a>>,
        roster: &Roster,
        most: usize,
    ) {
        let mut with_fields = self
            .all
            .values()
            .filter(|guide| guide.fields.is_some())
            .count();
        let (mut work, mut growing) = (0, 0);
        for (id, guide) in &mut self.all {
            if guide.members.len() > 2 * guide.count + FEWEST_FOR_FIELD {
                let stays = |&member: &MemberId| {
                    roster
                        .get(member)
                        .is_some_and(|member| member.guide == Some(id))
                };
                guide.members.retain(stays);
                guide.members.sort_unstable();
                guide.members.dedup();
                guide
                    .fields
                    .iter_mut()
                    .for_each(|fields| fields.restart_count());
            }
            let Some(footing) = footing_for(guide.size) else {
                continue;
            };
            guide.find_goal(footing);
            guide.is_beyond_region = grid.is_sliding() && !footing.is_in_region(guide.point);
            guide.arrivals = self.packs.get(&guide.group).copied().unwrap_or_default();
            let earns_fields = guide.fields.is_none()
                && guide.count >= FEWEST_FOR_FIELD
                && with_fields < MOST_FIELDS;
            with_fields += usize::from(earns_fields);
            if earns_fields || guide.fields.is_some() {
                work += guide.review_fields(grid, footing);
                growing += usize::from(
                    guide
                        .fields
                        .as_ref()
                        .is_some_and(|fields| !fields.is_at_rest()),
                );
            }
        }
        let share = most.saturating_sub(work).max(most / 4) / growing.max(1);
        for (id, guide) in self.all.iter_mut().filter(|_| growing > 0) {
            if let Some(footing) = footing_for(guide.size) {
                guide.grow_fields(id, footing, roster, share.max(1));
            }
        }
    }

    pub fn member_bytes(&self) -> usize {
        let own =
            |guide: &Guide| size_of::<Guide>() + guide.members.capacity() * size_of::<MemberId>();
        self.all.values().map(own).sum()
    }

    pub fn field_bytes(&self) -> usize {
        self.all
            .values()
            .filter_map(|guide| Some(guide.fields.as_ref()?.bytes()))
            .sum()
    }
}
