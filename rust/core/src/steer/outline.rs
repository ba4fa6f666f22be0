//! The edge of the open floor, and a round body's moves inside it.

use glam::{Vec2, Vec4};

use crate::ordering::OrderBy;
use crate::surface::Wall;

/// The sine of how far off the normal of a short wall may be, since its ends are rounded.
const NORMAL_ERROR: f32 = 0.1;

/// A corner that juts into the open.
#[derive(Clone, Copy, Debug)]
pub(super) struct OuterCorner {
    pub at: Vec2,
    /// The normals of the two walls that meet here.
    pub out: [Vec2; 2],
}

/// Four points or directions.
#[derive(Clone, Copy, Debug)]
struct Four {
    x: Vec4,
    y: Vec4,
}

impl Four {
    /// A short chunk repeats its last item.
    fn of<T>(chunk: &[T], part: impl Fn(&T) -> Vec2) -> Self {
        let parts = [0, 1, 2, 3].map(|lane: usize| part(&chunk[lane.min(chunk.len() - 1)]));
        Self {
            x: parts.map(|part| part.x).into(),
            y: parts.map(|part| part.y).into(),
        }
    }

    fn to(self, point: Vec2) -> Self {
        Self {
            x: point.x - self.x,
            y: point.y - self.y,
        }
    }

    fn dot(self, other: Self) -> Vec4 {
        self.x * other.x + self.y * other.y
    }

    fn along(self, direction: Vec2) -> Vec4 {
        self.x * direction.x + self.y * direction.y
    }
}

#[derive(Clone, Copy, Debug)]
struct FourWalls {
    start: Four,
    along: Four,
    length: Vec4,
    normal: Four,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Outline {
    /// Each only stops what comes from its front.
    pub walls: Vec<Wall>,
    pub corners: Vec<OuterCorner>,
    /// The same in fours, because every tick looks at all of them.
    packed_walls: Vec<FourWalls>,
    packed_corners: Vec<Four>,
    /// Scratch: for each wall, whether another ends where it starts.
    is_led_into: Vec<bool>,
}

impl Outline {
    /// Must follow any change to the walls.
    pub fn finish(&mut self) {
        self.find_corners();
        self.packed_walls.clear();
        self.packed_walls
            .extend(self.walls.chunks(4).map(|walls| FourWalls {
                start: Four::of(walls, |wall| wall.from),
                along: Four::of(walls, |wall| -wall.front().perp()),
                length: Four::of(walls, |wall| Vec2::splat(wall.from.distance(wall.to))).x,
                normal: Four::of(walls, Wall::front),
            }));
        self.packed_corners.clear();
        self.packed_corners.extend(
            self.corners
                .chunks(4)
                .map(|corners| Four::of(corners, |corner| corner.at)),
        );
    }

    fn find_corners(&mut self) {
        let key = |point: Vec2| point.to_array().map(|part| (part + 0.0).to_bits());
        self.walls
            .order_by_key(|wall| (key(wall.from), key(wall.to)));
        self.corners.clear();
        self.is_led_into.clear();
        self.is_led_into.resize(self.walls.len(), false);
        for wall in &self.walls {
            let (at, front) = (wall.to, wall.front());
            let first = self.walls.partition_point(|next| key(next.from) < key(at));
            let meeting = (first..self.walls.len()).take_while(|&next| self.walls[next].from == at);
            let turn_to = |next: usize| front.perp_dot(self.walls[next].front());
            // The tip of a thin or sharp wall counts as two ends, each with a corner of its own.
            let next = meeting.max_by(|&a, &b| turn_to(a).total_cmp(&turn_to(b)));
            match next
                .filter(|&next| turn_to(next) > 1e-3 || front.dot(self.walls[next].front()) > -0.5)
            {
                Some(next) => {
                    self.is_led_into[next] = true;
                    let out = [front, self.walls[next].front()];
                    self.corners
                        .extend((turn_to(next) < -1e-3).then_some(OuterCorner { at, out }));
                }
                None => self.corners.push(OuterCorner {
                    at,
                    out: [front, -front.perp()],
                }),
            }
        }
        let starts = self
            .walls
            .iter()
            .zip(&self.is_led_into)
            .filter(|(_, is_led_into)| !**is_led_into);
        self.corners.extend(starts.map(|(wall, _)| OuterCorner {
            at: wall.from,
            out: [wall.front(), wall.front().perp()],
        }));
    }

    /// How far a circle gets along a unit `direction`, up to `most`. It may leave or skim a wall
    /// that it overlaps already.
    pub fn sweep(&self, from: Vec2, direction: Vec2, most: f32, radius: f32) -> f32 {
        let mut free = Vec4::splat(most);
        for walls in &self.packed_walls {
            let approach = walls.normal.along(-direction);
            let offset = walls.start.to(from);
            let gap = offset.dot(walls.normal);
            let travel = (gap - radius).max(Vec4::ZERO) / approach;
            let along = offset.dot(walls.along) + walls.along.along(direction) * travel;
            let faces = approach.cmpgt(Vec4::splat(1e-4)) & gap.cmpge(Vec4::ZERO);
            let hits = faces & along.cmpge(Vec4::ZERO) & along.cmple(walls.length);
            free = Vec4::select(hits, free.min(travel), free);
        }
        for corners in &self.packed_corners {
            let offset = corners.to(from);
            let (ahead, aside) = (offset.along(-direction), offset.along(direction.perp()));
            let half_chord_squared = radius * radius - aside * aside;
            let hits = half_chord_squared.cmpgt(Vec4::ZERO) & ahead.cmpgt(Vec4::ZERO);
            let travel = (ahead - half_chord_squared.abs().sqrt()).max(Vec4::ZERO);
            free = Vec4::select(hits, free.min(travel), free);
        }
        free.min_element()
    }

    pub fn is_clear(&self, from: Vec2, direction: Vec2, length: f32, radius: f32) -> bool {
        self.sweep(from, direction, length, radius) >= length
    }

    /// The distance to the nearest wall, up to `most`, and the way out from it.
    pub fn clearance(&self, point: Vec2, most: f32) -> (f32, Vec2) {
        let mut nearest = (most * most, Vec2::ZERO);
        let near = self
            .packed_walls
            .iter()
            .zip(self.walls.chunks(4))
            .filter(|(walls, _)| {
                let offset = walls.start.to(point);
                let (gap, along) = (offset.dot(walls.normal), offset.dot(walls.along));
                let beyond = (along - walls.length).max(-along);
                gap.abs().max(beyond).cmplt(Vec4::splat(most)).any()
            });
        for wall in near.flat_map(|(_, walls)| walls) {
            let away = point - wall.nearest_to(point);
            if away.length_squared() < nearest.0 {
                nearest = (away.length_squared(), away);
            }
        }
        (nearest.0.sqrt(), nearest.1.normalize_or_zero())
    }

    /// Moves `point` away from the walls until it has `radius` of room, or as much as there is.
    /// Returns it with the room that it got, up to `most`. Cells are coarser than colliders, so a body is often
    /// nearer to the outline than its radius.
    pub fn make_room(&self, mut point: Vec2, radius: f32, most: f32) -> (Vec2, f32) {
        let (mut room, mut away) = self.clearance(point, most);
        let mut boldness = 1.0;
        for _ in 0..6 {
            if room >= radius * 0.99 {
                break;
            }
            // No longer than the room, plus a little, so that it cannot jump a wall.
            let step = ((radius - room) * boldness).min(room + radius * 0.5);
            let moved = point + away * step;
            let (new_room, new_away) = self.clearance(moved, most);
            if new_room > room && self.is_clear(point, away, step, 0.0) {
                (point, room, away) = (moved, new_room, new_away);
            } else {
                boldness /= 2.0;
            }
        }
        (point, room)
    }

    /// From `corner` to the nearest wall that faces it within `most`.
    pub fn gap_at(&self, corner: &OuterCorner, most: f32) -> Option<Vec2> {
        let tiny = most * 1e-3;
        let spans = self
            .walls
            .iter()
            .map(|wall| (wall, wall.nearest_to(corner.at) - corner.at));
        spans
            .filter(|(wall, span)| {
                span.length_squared() < most * most && span.dot(wall.front()) < -tiny
            })
            .map(|(_, span)| span)
            .filter(|span| {
                corner
                    .out
                    .iter()
                    .all(|out| span.dot(*out) > -NORMAL_ERROR * span.length())
            })
            .min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
    }
}
