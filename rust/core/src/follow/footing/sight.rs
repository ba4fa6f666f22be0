//! Straight lines over the floor: what an agent can walk to, and what it can see.

use glam::{Vec3, Vec3Swizzles};

use super::Footing;
use crate::follow::settings::Settings;
use crate::follow::site::Floors;
use crate::surface::{Closed, centre_of};

/// How far out and how far ahead the flanks of a body are checked, in radii.
const FLANK: f32 = 0.85;
const FLANK_RANGE: f32 = 6.0;
/// A walk that ends this near to a point has got there, in cells.
const SAME_PLACE: f32 = 0.01;

impl Footing {
    /// Whether a straight walk from `feet` ends within `height` of `to`. True with no floor to tell.
    pub fn sees(&self, feet: Vec3, to: Vec3, height: f32) -> bool {
        if let Some(hexagons) = self.hexagons() {
            return hexagons.furthest_between(feet, to, &self.closed) == to;
        }
        (self.floors().zip(self.node))
            .is_none_or(|(floors, node)| floors.sees(node, feet, to, height))
    }

    /// Whether both flanks of a body get along the start of the straight way from `feet` to `to`.
    pub fn clears_flanks(&self, feet: Vec3, to: Vec3, radius: f32) -> bool {
        let Some((floors, node)) = self
            .floors()
            .zip(self.node)
            .filter(|_| self.half_box.is_none())
        else {
            return true;
        };
        let ahead = (to - feet)
            .with_y(0.0)
            .clamp_length_max(FLANK_RANGE * radius + self.cell_length());
        let aside = ahead.normalize_or_zero().cross(Vec3::Y) * radius * FLANK;
        [feet + aside, feet - aside].into_iter().all(|flank| {
            let start = floors.walk(node, feet, flank).end();
            start.is_some_and(|start| floors.walk(start, flank, flank + ahead).end().is_some())
        })
    }

    /// Where a body that walks straight between two places would first be stopped.
    pub fn first_snag(&self, from: Vec3, to: Vec3, radius: f32) -> Option<Vec3> {
        let floors = self.floors()?;
        let Some(node) = floors.locate(from) else {
            return Some(from);
        };
        let half_width = if self.half_box.is_some() {
            0.0
        } else {
            radius * FLANK
        };
        let aside = (to - from).with_y(0.0).normalize_or_zero().cross(Vec3::Y) * half_width;
        let share_along = |offset: Vec3| {
            let start = floors.walk(node, from, from + offset).end();
            start.map_or(0.0, |start| {
                floors.walk(start, from + offset, to + offset).share
            })
        };
        let share = [aside, Vec3::ZERO, -aside]
            .map(share_along)
            .into_iter()
            .fold(1.0, f64::min);
        (share < 1.0).then(|| from.lerp(to, share as f32))
    }

    /// Whether `point` is in a wall, as the feet of a body that has been baked are.
    pub fn holds_wall(&self, point: Vec3) -> bool {
        self.floors().is_some_and(|floors| {
            let is_on = |node| floors.surface.holds(node, floors.in_plane(point));
            !floors.locate(point).is_some_and(is_on)
        })
    }

    /// As [`Self::sees`], but over forbidden terrain too.
    pub fn has_view(&self, feet: Vec3, to: Vec3, height: f32) -> bool {
        let only_walls = Closed::default().with([]);
        if let Some(hexagons) = self.hexagons() {
            return hexagons.has_view(feet, to);
        }
        let floors = self
            .site
            .as_ref()
            .map(|site| Floors::new(site, &only_walls, self.height));
        (floors.and_then(|floors| Some(floors.sees(floors.locate(feet)?, feet, to, height))))
            .unwrap_or(true)
    }

    /// Whether a body fits at `to`, and can walk there from `from`. True with no floors to tell.
    pub fn has_room_between(&self, from: Vec3, to: Vec3, settings: &Settings) -> bool {
        self.floors().is_none_or(|floors| {
            let needed = f64::from(floors.site.frame.radius_in_cells(settings.radius * 0.9));
            let end = floors
                .locate(from)
                .and_then(|node| floors.walk(node, from, to).end());
            end.is_some_and(|end| {
                floors.surface.clearance(end, floors.in_plane(to), needed) >= needed * 0.999
            })
        })
    }

    /// As [`Self::sees`], from any place on a floor.
    pub fn joins(&self, from: Vec3, to: Vec3, height: f32) -> bool {
        let end = self.furthest_between(from, to);
        end.xz().distance(to.xz()) < self.cell_length() * SAME_PLACE
            && (end.y - to.y).abs() <= height
    }

    /// How much of `way` can be walked from `from`.
    pub fn room_towards(&self, from: Vec3, way: Vec3) -> f32 {
        let walk = |floors: Floors| Some(floors.walk(floors.locate(from)?, from, from + way));
        way.length()
            * self
                .floors()
                .and_then(walk)
                .map_or(0.0, |walk| walk.share as f32)
    }

    /// How far a straight walk from `from` towards `to` gets: to the middle of its last cell, or to
    /// half a cell from a true wall.
    pub fn furthest_between(&self, from: Vec3, to: Vec3) -> Vec3 {
        if let Some(hexagons) = self.hexagons() {
            return hexagons.furthest_between(from, to, &self.closed);
        }
        let Some(floors) = self.floors() else {
            return to;
        };
        let Some(node) = floors.locate(from) else {
            return from;
        };
        let (walk, ground) = (floors.walk(node, from, to), &floors.site.ground);
        if walk.share == 1.0 {
            floors.end_of(walk, from, to)
        } else if floors.surface.is_cut(walk.node) {
            let short = floors
                .end_of(walk, from, to)
                .move_towards(from, self.cell_length() / 2.0);
            floors.end_of(floors.walk(node, from, short), from, short)
        } else {
            floors.to_world(centre_of(walk.node), ground.height(walk.node))
        }
    }
}
