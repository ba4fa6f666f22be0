//! The floor that one agent stands on, and the walls around it.

mod hexagons;
mod sight;

use std::cell::RefCell;
use std::sync::Arc;

use glam::{Mat2, Vec2, Vec3, Vec3Swizzles};

use super::settings::Settings;
use super::site::{Floors, Site};
use crate::avoid::{Limits, wall_limit};
use crate::grid::{Frame, Node, Rect};
use crate::surface::{Closed, FloorMap, Wall, centre_of};
pub(super) use hexagons::Hexagons;

thread_local! {
    static MAP: RefCell<FloorMap> = RefCell::default();
}

/// The furthest that walls are listed, in cells.
const MAX_REACH: i32 = 31;
/// Cells that an agent may cross before its walls are listed again.
const SLACK: i32 = 1;
/// A body may come this near to a wall, as a share of its radius, so that a gap which is exactly
/// wide enough for a path is wide enough for a walk.
const SNUG: f32 = 0.98;
/// The same for a box, which would catch on the corner of any wall that it overlapped.
const SNUG_BOX: f32 = 0.999;
/// Room is made only for points this near, whose walls are listed, in radii.
const ROOM_RANGE: f32 = 3.0;

#[derive(Debug, Default)]
pub(super) struct Footing {
    site: Option<Arc<Site>>,
    closed: Closed,
    /// Along the grid's own up axis.
    height: f32,
    /// Among true walls, a box that does not turn keeps its own shape. See [`Query::agent_box`](crate::search::Query::agent_box).
    half_box: Option<Mat2>,
    node: Option<Node>,
    /// Inside the grid's region, but on no open floor.
    in_wall: bool,
    /// While in a wall: the last version of the grid in which it stood on open floor.
    before_burial: Option<Arc<Site>>,
    /// Well above its floor: in a jump, or hanging over the edge of a higher one.
    airborne: bool,
    changed_floor: bool,
    /// It has no use for floors or walls.
    flies: bool,
    walls: Vec<Wall>,
    /// The cells whose walls are listed.
    listed: Rect,
    /// To the walls, no body has a larger radius.
    widest: Option<f32>,
}

impl Footing {
    /// Moves on to another grid or version, which differs in `changed`; with `None`, anywhere.
    pub fn set_site(
        &mut self,
        site: Option<Arc<Site>>,
        costs: &[(u8, f32)],
        changed: Option<&[Rect]>,
    ) {
        let closed = site.as_ref().map(|site| site.closed).unwrap_or_default();
        self.closed = closed.with(costs.iter().copied());
        let before = std::mem::replace(&mut self.site, site);
        let near = self.listed.grown(1);
        if self.listed.is_empty()
            || changed.is_none_or(|all| all.iter().any(|r| r.intersects(near)))
        {
            if self.node.is_some() || changed.is_none() {
                self.before_burial = changed.and(before);
            }
            (self.node, self.in_wall, self.airborne, self.widest) = Default::default();
            self.listed = Rect::default();
            self.walls.clear();
        }
    }

    pub fn set_costs(&mut self, costs: &[(u8, f32)]) {
        self.set_site(self.site.clone(), costs, None);
    }

    pub fn frame(&self) -> Option<&Frame> {
        self.site.as_ref().map(|site| &site.frame)
    }

    pub fn cell_length(&self) -> f32 {
        self.frame().map_or(0.0, Frame::cell_length)
    }

    pub fn walls(&self) -> &[Wall] {
        &self.walls
    }

    /// Whether the grid has true walls and ledges, and so heights.
    pub fn knows_ledges(&self) -> bool {
        (self.site.as_ref()).is_some_and(|site| site.ground.is_exact() && site.ground.has_heights())
    }

    pub fn has_exact_walls(&self) -> bool {
        self.site
            .as_ref()
            .is_some_and(|site| site.ground.is_exact())
    }

    pub fn has_heights(&self) -> bool {
        self.site
            .as_ref()
            .is_some_and(|site| site.ground.has_heights())
    }

    /// Of the terrain underfoot, by the agent's `own` costs and then the grid's.
    pub fn cost_underfoot(&self, own: &[(u8, f32)]) -> Option<f32> {
        let site = self.site.as_ref()?;
        let terrain = site.ground.terrain(self.node?);
        let own = own.iter().rfind(|entry| entry.0 == terrain);
        Some(own.map_or(site.costs[usize::from(terrain)], |entry| entry.1))
    }

    pub fn is_on_floor(&self) -> bool {
        self.node.is_some() && !self.airborne
    }

    /// Inside the grid's region, but with no floor under its feet.
    pub fn is_adrift(&self) -> bool {
        self.in_wall || self.airborne
    }

    pub fn is_outside_region(&self, point: Vec3) -> bool {
        let is_outside =
            |site: &Arc<Site>| !site.ground.region().contains(site.frame.cell_at(point));
        self.site.as_ref().is_some_and(is_outside)
    }

    /// Inside the region with no floor, and not because a change has buried it.
    pub fn has_never_had_floor(&self) -> bool {
        self.in_wall && self.before_burial.is_none()
    }

    /// Whether the last [`Self::track`] found it somewhere that it could not have walked to.
    pub fn changed_floor(&self) -> bool {
        self.changed_floor
    }

    /// Finds the floor under `feet`, and lists the walls within `reach` of them.
    pub fn track(&mut self, feet: Vec3, reach: f32, settings: &Settings) {
        if settings.flies() != self.flies {
            self.flies = settings.flies();
            self.set_costs(&settings.query.terrain_costs);
        }
        if self.hexagons().is_some() {
            return self.track_hexagon(feet);
        }
        let Some(site) = self.site.as_ref().filter(|_| !self.flies) else {
            return;
        };
        self.height = site.frame.height_in_cells(settings.height);
        self.half_box = settings.half_box.filter(|_| site.ground.is_exact());
        let floors = Floors::new(site, &self.closed, self.height);
        let (ground, surface, point) = (&site.ground, floors.surface, site.frame.to_cells(feet));
        let (cell, at) = (point.xz().floor().as_ivec2(), surface.in_plane(point));
        let walked = self.node.and_then(|node| {
            // A body on the very edge of its cell may be rounded into the next.
            if (at - centre_of(node)).abs().max_element() <= 0.5001 {
                return Some(node);
            }
            (self.listed.contains(cell)).then(|| surface.floor_across(node, centre_of(node), at))?
        });
        let is_under = |&node: &Node| {
            let gap = (point.y - ground.height(node)).abs();
            gap <= site.stature.sink() && (ground.floor_count() == 1 || surface.holds(node, at))
        };
        self.node = walked.filter(is_under).or_else(|| floors.locate(feet));
        // An obstacle with true sides can bury a body and leave its cell open.
        if self.before_burial.is_some() {
            self.node.take_if(|node| !surface.holds(*node, at));
        }
        self.changed_floor = self.node != walked;
        self.in_wall = self.node.is_none() && ground.region().contains(cell);
        self.before_burial.take_if(|_| !self.in_wall);

        let is_far_above = |height: f32| point.y - height > site.stature.step;
        let airborne = ground.has_heights()
            && self.node.is_some_and(|node| {
                is_far_above(ground.height(node)) && is_far_above(surface.height_at(node, at))
            });
        self.changed_floor |= std::mem::replace(&mut self.airborne, airborne) && !airborne;

        let Some(node) = self.node.filter(|_| !airborne) else {
            self.walls.clear();
            self.listed = Rect::default();
            return;
        };
        let reach = (site.frame.radius_in_cells(reach) as i32).clamp(0, MAX_REACH - SLACK - 1) + 1;
        let home = Rect::of_cell(ground.cell(node));
        if self.changed_floor || self.listed.union(home.grown(reach)) != self.listed {
            self.listed = home.grown(reach + SLACK);
            self.walls.clear();
            MAP.with_borrow_mut(|map| {
                map.flood(surface, node, Rect::of_cell(node.at()).grown(reach + SLACK));
                map.each_wall(surface, |wall| {
                    let [from, to] = [wall.from, wall.to].map(|end| floors.flat(end, node));
                    self.walls.push(Wall { from, to });
                });
            });
        }
    }

    /// Whether a disc can go from `from` to `to`, near by, without touching a wall.
    pub fn is_clear(&self, from: Vec2, to: Vec2, radius: f32) -> bool {
        !self
            .walls_in(from.min(to) - radius, from.max(to) + radius)
            .any(|wall| wall.stops(from, to, self.narrowed(radius) * SNUG))
    }

    /// Whether the body has to be on a corner, and not only near it, before it goes on.
    pub fn keeps_its_shape(&self) -> bool {
        self.half_box.is_some()
    }

    /// Whether paths lead right up to walls that slope, step or overhang in ways that no outline shows.
    pub fn may_snag(&self) -> bool {
        self.half_box.is_none() && self.knows_ledges()
    }

    /// The way out from a wall for the body at `centre`, and how much nearer it may come.
    fn gap_to(&self, wall: &Wall, centre: Vec2, radius: f32) -> (Vec2, f32) {
        match self.half_box {
            Some(half_box) => wall.gap_to_box(centre, half_box * SNUG_BOX),
            None => wall.gap_to_disc(centre, self.narrowed(radius) * SNUG),
        }
    }

    fn narrowed(&self, radius: f32) -> f32 {
        self.widest.map_or(radius, |widest| radius.min(widest))
    }

    /// The walls that may reach into the box between two corners.
    fn walls_in(&self, low: Vec2, high: Vec2) -> impl Iterator<Item = &Wall> {
        self.walls.iter().filter(move |wall| {
            (wall.from.min(wall.to).cmplt(high) & wall.from.max(wall.to).cmpgt(low)).all()
        })
    }

    pub fn limit(&self, limits: &mut Limits, centre: Vec2, radius: f32, horizon: f32) {
        let reach = radius + limits.max_speed() * horizon;
        for wall in self.walls_in(centre - reach, centre + reach) {
            if let Some(plane) = wall_limit(self.gap_to(wall, centre, radius), horizon) {
                limits.require(plane);
            }
        }
    }

    /// `velocity`, turned to run along any wall that a disc is about to meet.
    pub fn along_walls(&self, centre: Vec2, velocity: Vec2, radius: f32) -> Vec2 {
        let speed = velocity.length();
        let mut limits = Limits::new(speed);
        self.limit(&mut limits, centre, radius, radius / speed);
        limits.nearest(velocity).normalize_or_zero() * speed
    }

    /// The place nearest to `point` where a disc fits, if that is not `point` itself. The disc
    /// comes from `from`.
    pub fn make_room(&self, point: Vec2, from: Vec2, radius: f32) -> Option<Vec2> {
        if point.distance_squared(from) > (ROOM_RANGE * radius).powi(2) {
            return None;
        }
        let mut clear = point;
        for _round in 0..2 {
            for wall in &self.walls {
                // A point on the wall goes to the side that the body comes from.
                let (away, gap) =
                    self.gap_to(wall, clear.move_towards(from, radius * 1e-3), radius);
                if gap < -radius * 2e-3 {
                    clear += away * (radius * (1.0 - SNUG) / 2.0 - gap);
                }
            }
        }
        (clear != point).then_some(clear)
    }

    /// Where `step` takes `feet`: over the floor and never through a wall. Feet that a change has
    /// buried in a wall go up to `stride` towards the nearest floor instead.
    pub fn glide(&mut self, feet: Vec3, step: Vec3, stride: f32) -> Vec3 {
        let Some(floors) = self.floors() else {
            return self.on_hexagon(feet + step);
        };
        let Some(node) = self.node else {
            if !self.in_wall {
                return feet + step;
            }
            let before = self
                .before_burial
                .as_deref()
                .map(|site| Floors::new(site, &self.closed, self.height));
            return match (stride > 0.0)
                .then(|| floors.way_out(feet, before))
                .flatten()
            {
                Some(exit) => feet.move_towards(exit, stride),
                None if before.is_some() => feet,
                None => feet + step,
            };
        };
        let end = feet + step.with_y(0.0);
        let walk = floors.walk(node, feet, end);
        let to = floors.end_of(walk, feet, end);
        // The way to cell space and back must not make a resting body creep.
        let rests = step.xz() == Vec2::ZERO;
        self.node = Some(if rests { node } else { walk.node });
        if rests { feet.with_y(to.y) } else { to }
    }

    fn floors(&self) -> Option<Floors<'_>> {
        let site = (self.site.as_ref()).filter(|site| !self.flies && site.hexagons.is_none())?;
        Some(Floors::new(site, &self.closed, self.height))
    }
}
