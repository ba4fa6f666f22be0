//! The hordes of one grid, and their tick.

use std::sync::atomic::{AtomicBool, Ordering};

use glam::{Vec2, Vec3, Vec3Swizzles};
use slotmap::{Key, SlotMap};

use super::Horde;
use super::ground::Footing;
use super::index::{Buckets, Neighbour};
use super::member::{Heading, Member, Request};
use super::members::Size;
use super::plane::Plane;
use super::roster::MemberId;
use super::spacing::Spacing;
use super::step::Surroundings;
use super::trail::{Trail, TrailEnd};
use crate::avoid::Disc;
use crate::follow::Outcome;
use crate::grid::{Grid, Rect};
use crate::pool::Pool;
use crate::search::Exit;

/// Members that one thread steps at a time. No more than this are not worth waking a worker for.
const BATCH: usize = 256;
/// A member's cells are asked for this many steps before its own.
const MEMBERS_AHEAD: usize = 4;
/// Ticks between two sortings of the members by place, which keep neighbours together in memory.
const SORT_TICKS: usize = 32;
/// The cells that fields may grow by in a tick, and how many members earn one more.
const FIELD_CELLS: usize = 2048;
const MEMBERS_PER_FIELD_CELL: usize = 4;
/// How many times as many while members wait for their first field.
const HURRY: usize = 4;
/// The cells that searches for trails may expand in a tick. Each search counts as some more.
const TRAIL_CELLS: u32 = 6000;
const CELLS_PER_TRAIL: u32 = 60;
/// How many cells further along its field a member's detour ends.
const DETOUR_CELLS: usize = 6;
/// Each horde has two sets of buckets. A member sees those of this many hordes.
const MOST_SEEN: usize = 64;

slotmap::new_key_type! {
    /// Names a horde within its world.
    pub struct HordeId;
}

/// The hordes on one grid. They keep clear of each other.
#[derive(Default)]
pub struct Hordes {
    all: SlotMap<HordeId, Horde>,
    bodies: Bodies,
    /// In this tick, in the coordinates of nodes.
    changed: Vec<Rect>,
}

/// What members keep clear of besides each other. A neighbour's id is its place in `discs`.
#[derive(Default)]
pub(super) struct Bodies {
    discs: Vec<Disc>,
    pub buckets: Buckets,
}

impl Bodies {
    fn rebuild(&mut self, plane: &Plane, discs: impl Iterator<Item = Disc>) {
        self.discs.clear();
        self.discs.extend(discs.map(|disc| Disc {
            feet: plane.from_world.transform_point3(disc.feet),
            ..disc
        }));
        let widest = self
            .discs
            .iter()
            .map(|disc| disc.radius)
            .fold(0.0, f32::max);
        let entries = (0..).zip(&self.discs).map(|(place, disc)| Neighbour {
            at: disc.centre(),
            radius: disc.radius,
            id: MemberId(place),
            ..Neighbour::default()
        });
        self.buckets.rebuild(self.discs.len(), widest, entries);
    }

    /// By a member that stands at `height` and is `tall`.
    #[inline]
    pub fn is_avoided(&self, body: &Neighbour, height: f32, tall: f32, mask: u64) -> bool {
        let disc = &self.discs[body.id.0 as usize];
        disc.layers & mask != 0 && (-0.9 * disc.height..=tall).contains(&(disc.feet.y - height))
    }

    #[inline]
    pub fn may_be_near(&self, member: &Member) -> bool {
        let ([low, high], reach) = (
            self.buckets.bounds,
            2.0 * member.radius + self.buckets.widest,
        );
        (member.at().cmpge(low - reach) & member.at().cmple(high + reach)).all()
    }

    #[inline]
    pub fn touch(&self, member: &Member) -> bool {
        let (at, reach, mut touches) = (member.at(), member.radius + self.buckets.widest, false);
        self.buckets.each_run([at - reach, at + reach], |run, _| {
            touches |= self.buckets.entries[run]
                .iter()
                .any(|body| body.at.distance(at) < body.radius + member.radius);
        });
        touches
    }
}

impl Hordes {
    /// Its members stay where they are in the world, and their orders go on.
    pub fn add(&mut self, mut horde: Horde) -> HordeId {
        horde.move_to_plane(Plane::default());
        self.all.insert(horde)
    }

    /// `None` if it has left already.
    pub fn remove(&mut self, id: HordeId) -> Option<Horde> {
        self.all.remove(id)
    }

    /// `None` once it has left.
    pub fn get_mut(&mut self, id: HordeId) -> Option<&mut Horde> {
        self.all.get_mut(id)
    }

    /// Each of them.
    pub fn iter(&self) -> impl Iterator<Item = &Horde> {
        self.all.values()
    }

    /// Whether any has members.
    pub fn have_members(&self) -> bool {
        self.iter().any(|horde| !horde.is_empty())
    }

    /// Tells the members near `changed` cells to look at their floors again.
    pub(crate) fn catch_up<'a>(&mut self, grid: &Grid, changed: impl Iterator<Item = &'a Rect>) {
        let changed = changed.filter(|_| !self.all.is_empty());
        self.changed
            .splice(.., changed.map(|cells| cells.moved(-grid.region().min)));
        for horde in self.all.values_mut() {
            horde.follow_grid(grid);
            self.changed
                .iter()
                .for_each(|&columns| horde.disturb(columns));
        }
    }

    pub(crate) fn step(
        &mut self,
        grid: &mut Grid,
        pool: &Pool,
        delta: f32,
        bodies: impl Iterator<Item = Disc>,
    ) {
        let Some(plane) = self
            .iter()
            .next()
            .map(|horde| horde.plane)
            .filter(|_| grid.is_baked() && !grid.frame().shape().is_hexagon())
        else {
            return;
        };
        self.bodies.rebuild(&plane, bodies);
        let mut next = self.all.keys().next();
        while let Some(id) = next {
            next = self.all.keys().skip_while(|&key| key != id).nth(1);
            if !self.all[id].is_paused {
                self.all[id].prepare(grid, delta);
                let mut members = std::mem::take(&mut self.all[id].roster.members);
                let has_requests = self.step_members(id, &mut members, grid, pool);
                self.all[id].roster.members = members;
                if has_requests {
                    self.all[id].serve_requests();
                }
            }
        }
        // Only now, so that all hordes have seen each other as they were at the start.
        for horde in self.all.values_mut().filter(|horde| !horde.is_paused) {
            horde.publish();
        }
    }

    /// Returns whether any has left a request.
    fn step_members(&self, own: HordeId, members: &mut [Member], grid: &Grid, pool: &Pool) -> bool {
        let horde = &self.all[own];
        let (settings, delta) = (&horde.settings, horde.delta);
        let seen = |horde: &&Horde| {
            settings.avoids_members && horde.settings.avoids_members && !horde.is_paused
        };
        let others = self
            .all
            .iter()
            .filter(|&(id, _)| id != own)
            .map(|(_, other)| other);
        let all = std::iter::once(horde)
            .chain(others)
            .filter(seen)
            .flat_map(|horde| &horde.index.0);
        let is_filled = |buckets: &&Buckets| !buckets.entries.is_empty();
        let (mut buckets, mut count) = ([&self.bodies.buckets; 2 * MOST_SEEN], 0);
        for (listed, filled) in buckets.iter_mut().zip(all.filter(is_filled)) {
            (*listed, count) = (filled, count + 1);
        }
        let around = Surroundings {
            settings,
            baked: (grid.ground(), grid.edits()),
            guides: &horde.guides,
            members: &buckets[..count],
            own_buckets: horde.index.0.iter().filter(is_filled).count(),
            bodies: &self.bodies,
            changed: &self.changed,
            is_sliding: grid.is_sliding(),
            tick: horde.ticks,
            delta,
            fading: -(-delta / settings.impulse_time).exp_m1(),
            turn: Vec2::from_angle(match settings.turn_speed * delta {
                0.0 => std::f32::consts::PI,
                angle => angle.min(std::f32::consts::PI),
            }),
        };
        let has_requests = AtomicBool::new(false);
        pool.for_each_batch(members, BATCH, |first, members| {
            let (mut asks, mut spacing) = (false, Spacing::new(own.data().as_ffi() as u8));
            for offset in 0..members.len() {
                if let Some(next) = members.get(offset + MEMBERS_AHEAD)
                    && let Some(footing) = footing_for(&horde.sizes, &horde.plane, next.size)
                {
                    next.prefetch(footing, &horde.guides);
                }
                let (place, member) = (first + offset, &mut members[offset]);
                member.is_unindexed = false;
                match footing_for(&horde.sizes, &horde.plane, member.size) {
                    Some(footing) => member.step(place, footing, &around, &mut spacing),
                    None => member.lose_floor(),
                }
                asks |= member.request.is_some();
            }
            has_requests.fetch_or(asks, Ordering::Relaxed);
        });
        has_requests.into_inner()
    }
}

/// `None` for a size that the grid refuses.
#[inline]
pub(super) fn footing_for<'a>(
    sizes: &'a [Size],
    plane: &'a Plane,
    size: u8,
) -> Option<Footing<'a>> {
    let snapshot = sizes[usize::from(size)].snapshot.as_ref()?;
    Some(Footing { snapshot, plane })
}

impl Horde {
    /// Rides a grid that has moved. On one that has other cells, members keep their places in the world.
    pub(super) fn follow_grid(&mut self, grid: &Grid) {
        let (frame, region, tile_count) = (
            grid.frame(),
            grid.region(),
            grid.truest_cells().tile_count(),
        );
        let tile_count = tile_count + grid.cells().tile_count() * usize::from(grid.is_baked());
        match self
            .plane
            .carried(frame, region)
            .filter(|_| grid.is_baked())
        {
            Some(plane) if self.tile_count == tile_count => self.plane = plane,
            Some(plane) if self.tile_count > 0 => {
                self.plane = plane;
                self.lose_floors();
            }
            _ if grid.is_baked() => self.move_to_plane(Plane::new(frame, region)),
            _ if self.tile_count > 0 => self.move_to_plane(Plane::default()),
            _ => {}
        }
        self.tile_count = if grid.is_baked() { tile_count } else { 0 };
    }

    fn move_to_plane(&mut self, plane: Plane) {
        let change = plane.from_world * std::mem::replace(&mut self.plane, plane).to_world;
        let turned = |flat: Vec2| {
            change
                .transform_vector3(Vec3::new(flat.x, 0.0, flat.y))
                .xz()
        };
        for member in &mut self.roster.members {
            member.feet = change.transform_point3(member.feet);
            member.last_feet = member.feet;
            member.heading = Heading::new(turned(member.heading.way()).normalize_or(Vec2::X));
            (member.velocity, member.way) = (turned(member.velocity), turned(member.way));
            member.impulse = turned(member.impulse);
        }
        for guide in self.guides.all.values_mut() {
            guide.point = change.transform_point3(guide.point);
        }
        self.tile_count = 0;
        self.lose_floors();
    }

    fn lose_floors(&mut self) {
        self.guides.forget_grid();
        for member in &mut self.roster.members {
            member.lose_floor();
            member.is_unindexed = false;
        }
        self.unindexed.clear();
        self.index.rebuild(&self.roster.members, None);
    }

    fn disturb(&mut self, cells: Rect) {
        // A body's size is rounded up, and a wall may stand anywhere in its cell.
        let cells = cells.grown(1);
        let corners = [
            cells.min,
            cells.min.with_x(cells.max.x),
            cells.max.with_x(cells.min.x),
            cells.max,
        ]
        .map(|corner| self.plane.of_cells(corner.as_dvec2()));
        let margin = self
            .index
            .0
            .iter()
            .map(|buckets| 0.25 * buckets.widest)
            .fold(self.settings.query.agent_radius, f32::max);
        let low = corners.into_iter().fold(Vec2::MAX, Vec2::min) - margin;
        let high = corners.into_iter().fold(Vec2::MIN, Vec2::max) + margin;
        self.index.each_in([low, high], |id| {
            if let Some(member) = self.roster.get_mut(id) {
                member.needs_floor = true;
            }
        });
    }

    fn prepare(&mut self, grid: &mut Grid, delta: f32) {
        (self.ticks, self.delta) = (self.ticks + 1, delta);
        self.trail_debt = self.trail_debt.saturating_sub(TRAIL_CELLS);
        for (number, size) in self
            .sizes
            .iter_mut()
            .enumerate()
            .filter(|(_, size)| size.count > 0)
        {
            self.settings.write_query(number, &mut size.query);
            size.snapshot =
                Some(grid.repeatable_snapshot(&size.query)).filter(|own| own.refusal().is_none());
        }
        let cells = FIELD_CELLS + self.len() / MEMBERS_PER_FIELD_CELL;
        let hurry = if self.guides.are_any_awaited() {
            HURRY
        } else {
            1
        };
        let footing_for = |size| footing_for(&self.sizes, &self.plane, size);
        self.guides
            .advance(grid, footing_for, &self.roster, cells * hurry);
    }

    fn serve_requests(&mut self) {
        // From another member each time, so that nobody waits for ever.
        let (count, mut gathering) = (self.len(), Vec::new());
        let first = self.ticks.wrapping_mul(7919) % count;
        for place in (first..count).chain(0..first) {
            let member = &mut self.roster.members[place];
            match member.request.take().zip(member.guide) {
                Some((Request::Finish(outcome), _)) => self.finish(place, outcome),
                Some((Request::WiderField, guide)) => {
                    self.guides.all[guide]
                        .fields
                        .iter_mut()
                        .for_each(|fields| fields.widen());
                }
                Some((Request::Trail, _)) if self.trail_debt < TRAIL_CELLS => {
                    self.trail_debt += CELLS_PER_TRAIL + self.find_trail(place).unwrap_or(0);
                }
                // Waiting for its turn is not being stuck.
                Some((Request::Trail, _)) => {
                    (member.request, member.snagged) = (Some(Request::Trail), 0.0)
                }
                Some((Request::Place, _)) => gathering.push(place),
                None => {}
            }
        }
        self.give_places(gathering);
    }

    /// Returns the cells that the search expanded.
    fn find_trail(&mut self, place: usize) -> Option<u32> {
        let member = &mut self.roster.members[place];
        let guide = &self.guides.all[member.guide?];
        let footing = footing_for(&self.sizes, &self.plane, member.size)?;
        let start = footing
            .snapshot
            .start_cell(self.plane.to_world.transform_point3(member.feet));
        let onward = |&node: &_| {
            let (cell, field) = guide.fields.as_ref()?.read(node)?;
            match cell.exit {
                Exit::Step(dir, _) => (footing.snapshot.moves(node) & dir.bit() != 0)
                    .then(|| footing.snapshot.step(node, dir)),
                _ => field.link_from(node).filter(|_| cell.exit != Exit::None),
            }
        };
        let ahead = std::iter::successors(start, onward).nth(DETOUR_CELLS);
        let aim = ahead.map_or(guide.goal?.feet, |node| {
            footing.feet_at(footing.stand(node))
        });
        let end = if ahead.is_some() {
            TrailEnd::Field
        } else {
            TrailEnd::Goal
        };
        let (trail, expanded) = Trail::find(footing, member.feet, aim, end);
        let beyond = |node| {
            guide.fields.as_ref().and_then(|fields| {
                fields
                    .read(node)
                    .map(|(cell, field)| fields.cost_of(cell, field))
            })
        };
        member.rank =
            trail.as_ref().map_or(0.0, |trail| trail.cost) + ahead.and_then(beyond).unwrap_or(0.0);
        member.trail = trail;
        if member.trail.is_none() && !guide.is_waited_for() {
            self.finish(place, Outcome::Unreachable);
        }
        Some(expanded)
    }

    fn publish(&mut self) {
        // A snapshot that is kept makes the next edit copy a tile.
        self.sizes.iter_mut().for_each(|size| size.snapshot = None);
        self.unindexed.clear();
        self.unindexed.shrink_to(BATCH);
        let radius = (!self.has_own_radii).then_some(self.settings.radius);
        self.index.rebuild(&self.roster.members, radius);
        if self.ticks % SORT_TICKS == 1 {
            self.roster.reorder(self.index.ids());
        }
    }
}
