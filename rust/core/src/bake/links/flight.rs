//! Sweeps a body along an arc, against the faces of the level.
//!
//! The body counts as an upright square prism that faces the way it goes, which holds any round one
//! of its width. So the faces in its lane can be seen from the side, in thin upright slices.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::scenery::{Scenery, Spot, cell_of};
use crate::bake::cover;
use crate::grid::Rect;

/// Slices for each radius of the body.
const SLICES: f64 = 4.0;
/// A small body on a long jump has no more than this.
const MOST_SLICES: f64 = 1024.0;

pub(super) struct Flight {
    pub start: Spot,
    pub end: Spot,
    /// As a link's, along the grid's own up axis.
    pub arc_height: f64,
    way: DVec2,
    /// In cells, seen from above.
    length: f64,
    radius: f64,
}

impl Flight {
    /// One that rises by `hop` above the higher end. `None` if the ends are too near for a jump.
    pub fn new(start: Spot, end: Spot, hop: f64, radius: f64) -> Option<Self> {
        let (way, length) = (end.at - start.at).normalize_and_length();
        let rise = (end.height - start.height).abs();
        (length > radius).then(|| Self {
            start,
            end,
            arc_height: ((hop.sqrt() + (hop + rise).sqrt()) / 2.0).powi(2),
            way,
            length,
            radius,
        })
    }

    /// The height of the feet, this many cells from the start.
    fn feet(&self, along: f64) -> f64 {
        let share = along / self.length;
        let line = self.start.height + (self.end.height - self.start.height) * share;
        line + 4.0 * self.arc_height * share * (1.0 - share)
    }

    fn apex(&self) -> f64 {
        self.length * (0.5 + (self.end.height - self.start.height) / (8.0 * self.arc_height))
    }

    /// The lowest and the highest that the feet are while any of the body is in a slice. Near the
    /// ends they count as a `step` higher, since a body stands over what it can step on.
    fn feet_over(&self, [near, far]: [f64; 2], step: f64) -> [f64; 2] {
        let [first, last] =
            [near - self.radius, far + self.radius].map(|at| at.max(0.0).min(self.length));
        let (lifts, lands) = (self.radius / 2.0, self.length - self.radius / 2.0);
        let lifted = |at: f64| match () {
            () if at < lifts => self.feet(at).max(self.start.height + step),
            () if at > lands => self.feet(at).max(self.end.height + step),
            () => self.feet(at),
        };
        let within = |at: f64| at.max(first).min(last);
        let [low, _] = cover::extent([first, last, within(lifts), within(lands)].map(lifted));
        [low, self.feet(within(self.apex()))]
    }

    /// The tallest body that gets through, up to `tallest`. `None` if the grid's own does not.
    pub fn head_room(&self, scenery: &Scenery, tallest: f64) -> Option<f64> {
        let (gait, radius) = (scenery.gait, self.radius);
        let whole = self.length + 2.0 * radius;
        let count = (whole / radius * SLICES).ceil().min(MOST_SLICES);
        let slice =
            |index: usize| [index, index + 1].map(|edge| edge as f64 * whole / count - radius);
        let feet = Vec::from_iter(
            (0..count as usize).map(|index| self.feet_over(slice(index), gait.step)),
        );
        let heights = [
            self.start.height.min(self.end.height),
            self.feet(self.apex()) + tallest,
        ];
        let (mut room, mut lane, mut half) = (tallest, Vec::new(), Vec::new());
        for face in scenery.faces_in(self.cells(), heights) {
            lane.clear();
            lane.extend(
                scenery
                    .tile
                    .faces
                    .corners(face)
                    .iter()
                    .map(|&corner| self.in_lane(corner)),
            );
            cover::clip(&lane, -radius, |across| across >= -radius, &mut half);
            cover::clip(&half, radius, |across| across <= radius, &mut lane);
            let [first, last] = cover::extent(lane.iter().map(|corner| corner.x))
                .map(|along| ((along + radius) / whole * count).floor() + 1.0);
            // A body stands on a slope with its middle, and its rim is then below the ground.
            let sunk = match scenery.tile.faces.all[face as usize].is_walkable {
                true => self.rise_under(scenery.slope_of(face), whole / count),
                false => 0.0,
            };
            let slices = feet.iter().enumerate().take(last as usize);
            for (index, &[lowest, highest]) in slices.skip((first as usize).saturating_sub(1)) {
                let [low, high] = cover::extent_within(&lane, 0, slice(index), 1);
                if high - sunk > lowest + gait.slack {
                    room = room.min(low - highest);
                    if room < gait.height {
                        return None;
                    }
                }
            }
        }
        Some(room)
    }

    /// How far a slope rises from the body's middle to its corner and one slice more.
    fn rise_under(&self, slope: DVec2, slice: f64) -> f64 {
        slope.dot(self.way).abs() * (self.radius + slice)
            + slope.perp_dot(self.way).abs() * self.radius
    }

    /// x runs along the way from the start, and z across it.
    fn in_lane(&self, point: DVec3) -> DVec3 {
        let offset = point.xz() - self.start.at;
        DVec3::new(self.way.dot(offset), point.y, self.way.perp_dot(offset))
    }

    fn cells(&self) -> Rect {
        let corner = self.radius * self.way.abs().element_sum();
        Rect {
            min: cell_of(self.start.at.min(self.end.at) - corner),
            max: cell_of(self.start.at.max(self.end.at) + corner) + 1,
        }
    }
}
