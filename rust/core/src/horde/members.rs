//! A horde, and what a game can do with its members apart from giving them orders.

use glam::{Vec2, Vec3};

use super::guides::Guides;
use super::index::Index;
use super::member::{Activity, Member};
use super::plane::Plane;
use super::roster::{MAX_MEMBERS, MemberId, Roster};
use super::settings::{HordeSettings, SIZES, check_amount, check_length, check_point};
use crate::Error;
use crate::search::{Query, Snapshot};

/// Agents that have no bodies. Put it in a [`World`](crate::World) to make them move.
///
/// Points are in the world. A method that takes ids leaves out those that name no member, and
/// returns how many there were.
#[derive(Default)]
pub struct Horde {
    /// It stands still, and is in nobody's way.
    pub is_paused: bool,
    pub(super) settings: HordeSettings,
    pub(super) roster: Roster,
    pub(super) guides: Guides,
    pub(super) plane: Plane,
    /// How many tiles the grid had at the last tick. Zero before the members have floors.
    pub(super) tile_count: usize,
    pub(super) index: Index,
    /// Those that have come or been put elsewhere since the index was made.
    pub(super) unindexed: Vec<MemberId>,
    pub(super) sizes: Vec<Size>,
    /// By [`Outcome`](crate::follow::Outcome): those whose orders have ended.
    pub(super) finished: [Vec<MemberId>; 5],
    pub(super) ticks: usize,
    /// Cells that searches for trails have expanded, less the share of each tick since.
    pub(super) trail_debt: u32,
    /// Of the last tick, in seconds.
    pub(super) delta: f32,
    pub(super) has_own_radii: bool,
}

/// What the members of one size have in common.
#[derive(Default)]
pub(super) struct Size {
    pub count: usize,
    pub query: Query,
    /// Only during a tick.
    pub snapshot: Option<Snapshot>,
}

/// What a horde takes, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HordeMemory {
    /// All that grows with their number.
    pub members: usize,
    /// All that grows with the ground between them and their goals.
    pub fields: usize,
}

impl Horde {
    /// One with no members.
    pub fn new(settings: HordeSettings) -> Result<Self, Error> {
        settings.check()?;
        Ok(Self {
            settings,
            ..Self::default()
        })
    }

    /// What its members have in common.
    pub fn settings(&self) -> &HordeSettings {
        &self.settings
    }

    /// The new settings apply to the present members too.
    pub fn set_settings(&mut self, settings: HordeSettings) -> Result<(), Error> {
        settings.check()?;
        let old = std::mem::replace(&mut self.settings, settings);
        let (speed, radius) = (self.settings.speed, self.settings.radius);
        let needs_new_ways = (old.radius, &old.query) != (radius, &self.settings.query);
        if needs_new_ways {
            self.guides.forget_grid();
        }
        for place in 0..self.len() {
            let traits = self.roster.traits(self.roster.members[place].id);
            let member = &mut self.roster.members[place];
            if !traits.has_own_speed {
                member.speed = speed;
            }
            if needs_new_ways {
                member.trail = None;
                let own = traits.has_own_radius.then_some(member.radius);
                self.resize(place, own.unwrap_or(radius));
            }
        }
        Ok(())
    }

    /// How many members it has.
    pub fn len(&self) -> usize {
        self.roster.members.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Every member, in the order of their [slots](MemberId::slot).
    pub fn ids(&self) -> impl Iterator<Item = MemberId> {
        (0..self.slot_count()).filter_map(|slot| Some(self.roster.in_slot(slot)?.id))
    }

    /// Why `count` more would be too many.
    pub fn check_room(&self, count: usize) -> Result<(), Error> {
        Error::unless(
            count <= MAX_MEMBERS - self.len(),
            "the number of agents",
            "at most 250000",
        )
    }

    /// Adds a member at each point, or none at all. The next tick moves each to the nearest place
    /// where it fits.
    pub fn add(&mut self, points: &[Vec3]) -> Result<Vec<MemberId>, Error> {
        self.check_room(points.len())?;
        points
            .iter()
            .try_for_each(|&point| check_point("points", point))?;
        let HordeSettings { speed, radius, .. } = self.settings;
        let size = self.settings.size_of(radius);
        self.size_mut(size).count += points.len();
        self.roster.reserve(points.len());
        let add = |&point: &Vec3| {
            let feet = self.plane.from_world.transform_point3(point);
            self.roster.add(|id| Member {
                is_unindexed: true,
                ..Member::new(id, feet, speed, radius, size)
            })
        };
        let ids = Vec::from_iter(points.iter().map(add));
        self.unindexed.extend(&ids);
        Ok(ids)
    }

    /// Their orders end with no outcome.
    pub fn remove(&mut self, ids: &[MemberId]) -> usize {
        let stale = self.each(ids, |horde, place| {
            let id = horde.roster.members[place].id;
            if let Some(mut member) = horde.roster.remove(id) {
                horde.guides.leave(&mut member);
                horde.size_mut(member.size).count -= 1;
            }
        });
        // With no ticks, nothing else would clear it.
        if self.unindexed.len() > 2 * self.len() {
            self.unindexed.retain(|&id| self.roster.get(id).is_some());
        }
        stale
    }

    /// Puts each of `ids` at its point, with its order.
    pub fn teleport(&mut self, ids: &[MemberId], points: &[Vec3]) -> Result<usize, Error> {
        Error::unless(ids.len() == points.len(), "points", "the same size as ids")?;
        points
            .iter()
            .try_for_each(|&point| check_point("points", point))?;
        let teleport = |(&id, &point): (&MemberId, &Vec3)| {
            self.each(&[id], |horde, place| {
                let member = &mut horde.roster.members[place];
                member.feet = horde.plane.from_world.transform_point3(point);
                (member.last_feet, member.velocity) = (member.feet, Vec2::ZERO);
                horde.guides.leave_pack(member);
                member.lose_floor();
                horde.note_unindexed(place);
            })
        };
        Ok(ids.iter().zip(points).map(teleport).sum())
    }

    /// With `None` they go back to the horde's speed.
    pub fn set_speed(&mut self, ids: &[MemberId], speed: Option<f32>) -> Result<usize, Error> {
        let own = speed.unwrap_or(self.settings.speed);
        check_amount("speed", own)?;
        Ok(self.each(ids, |horde, place| {
            horde.roster.members[place].speed = own;
            horde.roster.traits_at(place).has_own_speed = speed.is_some();
        }))
    }

    /// With `None` they go back to the horde's radius.
    pub fn set_radius(&mut self, ids: &[MemberId], radius: Option<f32>) -> Result<usize, Error> {
        let own = radius.unwrap_or(self.settings.radius);
        check_length("radius", own)?;
        self.has_own_radii |= radius.is_some();
        Ok(self.each(ids, |horde, place| {
            horde.roster.traits_at(place).has_own_radius = radius.is_some();
            horde.resize(place, own);
        }))
    }

    /// What their instances are drawn with: red, green, blue and alpha.
    pub fn set_colour(&mut self, ids: &[MemberId], colour: [u8; 4]) -> usize {
        self.each(ids, |horde, place| {
            horde.roster.traits_at(place).colour = colour
        })
    }

    /// Adds a velocity along the ground, which fades. Walls stop it, and orders go on.
    pub fn add_impulse(&mut self, ids: &[MemberId], velocity: Vec3) -> Result<usize, Error> {
        check_point("velocity", velocity)?;
        let impulse = self.plane.of_world_move(velocity);
        Ok(self.each(ids, |horde, place| {
            let member = &mut horde.roster.members[place];
            member.impulse += impulse;
            horde.guides.leave_pack(member);
        }))
    }

    /// The middle of its underside.
    pub fn position(&self, id: MemberId) -> Option<Vec3> {
        Some(
            self.plane
                .to_world
                .transform_point3(self.roster.get(id)?.feet),
        )
    }

    /// Over the last tick, and over the grid.
    pub fn velocity(&self, id: MemberId) -> Option<Vec3> {
        let member = self.roster.get(id)?;
        let moved = self
            .plane
            .to_world
            .transform_vector3(member.feet - member.last_feet);
        Some(moved / self.delta.max(crate::SHORTEST_TICK))
    }

    /// What it is doing.
    pub fn activity(&self, id: MemberId) -> Option<Activity> {
        Some(self.roster.get(id)?.activity)
    }

    /// Its own, or the horde's.
    pub fn radius(&self, id: MemberId) -> Option<f32> {
        Some(self.roster.get(id)?.radius)
    }

    /// What it takes now.
    pub fn memory(&self) -> HordeMemory {
        let trails = self
            .roster
            .members
            .iter()
            .filter_map(|member| member.trail.as_ref());
        let trails: usize = trails
            .map(|trail| size_of_val(&**trail) + size_of_val(&trail.waypoints[..]))
            .sum();
        HordeMemory {
            members: self.roster.bytes()
                + self.index.bytes()
                + self.guides.member_bytes()
                + size_of::<MemberId>() * self.unindexed.capacity()
                + trails,
            fields: self.guides.field_bytes(),
        }
    }

    /// Calls `act` with the place of each that is a member, and counts the others.
    pub(super) fn each(
        &mut self,
        ids: &[MemberId],
        mut act: impl FnMut(&mut Self, usize),
    ) -> usize {
        let is_stale = |&&id: &&MemberId| {
            self.roster
                .place_of(id)
                .map(|place| act(self, place))
                .is_none()
        };
        ids.iter().filter(is_stale).count()
    }

    fn size_mut(&mut self, size: u8) -> &mut Size {
        self.sizes.resize_with(SIZES, Size::default);
        &mut self.sizes[usize::from(size)]
    }

    fn resize(&mut self, place: usize, radius: f32) {
        let (old, size) = (
            self.roster.members[place].size,
            self.settings.size_of(radius),
        );
        self.size_mut(old).count -= 1;
        self.size_mut(size).count += 1;
        let member = &mut self.roster.members[place];
        (member.radius, member.size, member.needs_floor) = (radius, size, true);
        if let Some(guide) = member
            .guide
            .filter(|_| size != old)
            .map(|id| &self.guides.all[id])
        {
            self.guides
                .join(member, guide.destination, guide.point, 0.0);
        }
        self.note_unindexed(place);
    }

    pub(super) fn note_unindexed(&mut self, place: usize) {
        let member = &mut self.roster.members[place];
        if !std::mem::replace(&mut member.is_unindexed, true) {
            self.unindexed.push(member.id);
        }
    }
}
