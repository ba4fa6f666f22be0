//! The floor that one agent stands on, and the walls round it.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::site::{Closed, Floors, Site};
use super::walls::{self, MAX_REACH};
use crate::avoid::{Limits, Wall};
use crate::grid::{Frame, Node, Rect};

/// Cells that an agent may cross before its walls are listed again.
const SLACK: i32 = 1;
/// A body may come this near to a wall, as a share of its radius, so that a gap which is exactly
/// wide enough for a path is wide enough for a walk.
const SNUG: f32 = 0.98;

#[derive(Debug, Default)]
pub(super) struct Footing {
    site: Option<Arc<Site>>,
    closed: Closed,
    node: Option<Node>,
    /// Inside the grid's region, but on no open floor.
    in_wall: bool,
    /// While in a wall: the last version of the grid in which it stood on open floor.
    before_burial: Option<Arc<Site>>,
    /// Well above its floor: in a jump, or hanging over the edge of a higher one.
    airborne: bool,
    changed_floor: bool,
    walls: Vec<Wall>,
    /// The cells whose walls are listed.
    listed: Rect,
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
            (self.node, self.in_wall, self.airborne) = (None, false, false);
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

    pub fn first_wall(&self) -> Option<Wall> {
        self.walls.first().copied()
    }

    pub fn is_on_floor(&self) -> bool {
        self.node.is_some() && !self.airborne
    }

    /// Inside the grid's region, but with no floor under its feet.
    pub fn is_adrift(&self) -> bool {
        self.in_wall || self.airborne
    }

    /// Whether the last [`Self::track`] found it somewhere that it could not have walked to.
    pub fn changed_floor(&self) -> bool {
        self.changed_floor
    }

    /// Finds the floor under `feet`, and lists the walls within `reach` of them.
    pub fn track(&mut self, feet: Vec3, reach: f32) {
        let Some(site) = &self.site else {
            return;
        };
        let floors = Floors {
            site,
            closed: &self.closed,
        };
        let (ground, point) = (&site.ground, site.frame.to_cells(feet));
        let cell = point.xz().floor().as_ivec2();
        let walked = self.node.and_then(|node| {
            let from = ground.cell(node);
            // A body on the very edge of its cell may be rounded into the next.
            if (point.xz() - from.as_vec2() - 0.5).abs().max_element() <= 0.5001 {
                return Some(node);
            }
            let walk = (self.listed.contains(cell))
                .then(|| floors.walk(node, from.as_vec2() + 0.5, point.xz()))?;
            (walk.share == 1.0).then_some(walk.node)
        });
        let is_under = |&node: &Node| (point.y - ground.height(node)).abs() <= site.stature.sink();
        self.node = walked.filter(is_under).or_else(|| floors.locate(point));
        self.changed_floor = self.node != walked;
        self.in_wall = self.node.is_none() && ground.region().contains(cell);
        self.before_burial.take_if(|_| !self.in_wall);

        let is_far_above = |height: f32| point.y - height > site.stature.step;
        let airborne = ground.has_heights()
            && self.node.is_some_and(|node| {
                is_far_above(ground.height(node)) && is_far_above(floors.settle(node, point.xz()).y)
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
            walls::gather(floors, node, reach + SLACK, &mut self.walls);
        }
    }

    /// Whether a disc can go from `from` to `to`, near by, without touching a wall.
    pub fn is_clear(&self, from: Vec2, to: Vec2, radius: f32) -> bool {
        !self
            .walls_in(from.min(to) - radius, from.max(to) + radius)
            .any(|wall| wall.stops(from, to, radius * SNUG))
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
            if let Some(plane) = wall.limit(centre, radius * SNUG, horizon) {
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
        if point.distance_squared(from) > 9.0 * radius * radius {
            return None;
        }
        let mut clear = point;
        for _round in 0..2 {
            for wall in &self.walls {
                let nearest = wall.nearest_to(clear);
                if nearest.distance_squared(clear) < (radius * SNUG).powi(2) {
                    let outward = clear - nearest + (from - nearest) * 1e-3;
                    clear = nearest + outward.normalize_or_zero() * radius * (1.0 + SNUG) / 2.0;
                }
            }
        }
        (clear != point).then_some(clear)
    }

    /// Whether a straight walk from `feet` ends within `height` of `to`. True with no floor to tell.
    pub fn sees(&self, feet: Vec3, to: Vec3, height: f32) -> bool {
        let Some((floors, node)) = self.floors().zip(self.node) else {
            return true;
        };
        let (frame, ground) = (&floors.site.frame, &floors.site.ground);
        let (start, end) = (frame.to_cells(feet), frame.to_cells(to));
        let walk = floors.walk(node, start.xz(), end.xz());
        // A body that leans on a wall has its centre in a cell that the wall closes.
        let leans = || {
            (1.0 - walk.share) * start.xz().distance(end.xz()) < 1.0 && floors.locate(end).is_none()
        };
        let floor = frame.centre(ground.cell(walk.node), ground.height(walk.node));
        (walk.share == 1.0 || leans())
            && (floor.y - to.y).abs() <= height.max(frame.cell_length() / 2.0)
    }

    /// As [`Self::sees`], from any place on a floor.
    pub fn joins(&self, from: Vec3, to: Vec3, height: f32) -> bool {
        let end = self.furthest_between(from, to);
        end.xz().distance(to.xz()) < self.cell_length() * 0.01 && (end.y - to.y).abs() <= height
    }

    /// How much of `way` can be walked from `from`.
    pub fn room_towards(&self, from: Vec3, way: Vec3) -> f32 {
        let share = self.floors().and_then(|floors| {
            let [start, end] = [from, from + way].map(|point| floors.site.frame.to_cells(point));
            Some(
                floors
                    .walk(floors.locate(start)?, start.xz(), end.xz())
                    .share,
            )
        });
        way.length() * share.unwrap_or(0.0)
    }

    /// How far a straight walk from `from` towards `to` gets, to the middle of its last cell.
    pub fn furthest_between(&self, from: Vec3, to: Vec3) -> Vec3 {
        let Some(floors) = self.floors() else {
            return to;
        };
        let (frame, ground) = (&floors.site.frame, &floors.site.ground);
        let (start, end) = (frame.to_cells(from), frame.to_cells(to).xz());
        let Some(node) = floors.locate(start) else {
            return from;
        };
        let walk = floors.walk(node, start.xz(), end);
        match walk.share == 1.0 {
            true => frame.to_world(floors.settle(walk.node, end)),
            false => frame.centre(ground.cell(walk.node), ground.height(walk.node)),
        }
    }

    /// Where `step` takes `feet`: over the floor and never through a wall. Feet that a change has
    /// buried in a wall go up to `stride` towards the nearest floor instead.
    pub fn glide(&mut self, feet: Vec3, step: Vec3, stride: f32) -> Vec3 {
        let Some(floors) = self.floors() else {
            return feet + step;
        };
        let frame = &floors.site.frame;
        let start = frame.to_cells(feet);
        let Some(node) = self.node else {
            if !self.in_wall {
                return feet + step;
            }
            let before = self
                .before_burial
                .as_deref()
                .map(|site| Floors { site, ..floors });
            return match (stride > 0.0)
                .then(|| floors.way_out(start, before))
                .flatten()
            {
                Some(exit) => feet.move_towards(frame.to_world(exit), stride),
                None if before.is_some() => feet,
                None => feet + step,
            };
        };
        let end = frame.to_cells(feet + step.with_y(0.0)).xz();
        let walk = floors.walk(node, start.xz(), end);
        let to = frame.to_world(floors.settle(walk.node, start.xz().lerp(end, walk.share)));
        // The way to cell space and back must not make a resting body creep.
        let rests = step.xz() == Vec2::ZERO;
        self.node = Some(if rests { node } else { walk.node });
        if rests { feet.with_y(to.y) } else { to }
    }

    fn floors(&self) -> Option<Floors<'_>> {
        let site = self.site.as_ref()?;
        Some(Floors {
            site,
            closed: &self.closed,
        })
    }
}
