//! Keeps a steered body from going over a drop. The grid knows where the floor ends, and the game
//! whether that is at a wall, a lift or a drop.

use glam::Vec2;

use super::situation::Situation;
use crate::avoid::{HalfPlane, Limits, Wall, wall_limit};

/// What lies past an edge of the grid's floor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Beyond {
    /// Something stops the body there.
    Wall,
    /// It could walk on, as on to a lift.
    Floor,
    /// It would fall.
    Drop,
}

/// Seconds in which a body may use up the room between it and a drop.
const LEDGE_HORIZON: f32 = 0.1;
/// How far from a drop the body's middle stays, in radii.
const BRINK: f32 = 0.6;
/// Nearer than this, it has slid round another body, and only backs away. In radii.
const TOO_NEAR: f32 = 0.4;
/// The share of its speed at which it does.
const BACKING_OFF: f32 = 0.25;
/// How far past an edge the game is asked about, in radii.
const BEYOND: f32 = 0.75;
/// Seconds for which an answer holds. A lift may come or go.
const ANSWER_LIFE: f32 = 0.3;

#[derive(Clone, Copy, Debug)]
struct ProbedEdge {
    wall: Wall,
    at: Vec2,
    beyond: Beyond,
    age: f32,
}

#[derive(Debug, Default)]
pub(super) struct LedgeGuard {
    probed: Vec<ProbedEdge>,
    /// For this tick. Empty unless a drop is near.
    planes: Vec<HalfPlane>,
    /// Away from a drop that is too near.
    way_back: Option<Vec2>,
}

impl LedgeGuard {
    pub fn rest(&mut self) {
        self.probed.clear();
        self.planes.clear();
        self.way_back = None;
    }

    /// `probe` is given the way from the feet to a point just past an edge.
    pub fn look(
        &mut self,
        body: Situation,
        wish: Vec2,
        delta: f32,
        mut probe: impl FnMut(Vec2) -> Beyond,
    ) {
        let (position, radius) = (body.position(), body.settings.radius);
        let horizon = LEDGE_HORIZON.max(2.0 * delta);
        self.probed.iter_mut().for_each(|edge| edge.age += delta);
        self.probed.retain(|edge| edge.age < ANSWER_LIFE);
        self.planes.clear();
        self.way_back = None;
        // On a lift the grid knows no edges, so the body stops where the way ahead has no floor.
        if !body.footing.is_on_floor() {
            let (ahead, speed) = wish.normalize_and_length();
            let is_at_drop = speed > 0.0
                && probe(ahead * (BRINK * radius + 2.0 * speed * delta)) == Beyond::Drop
                && probe(-ahead * BRINK * radius) == Beyond::Floor;
            return self.planes.extend(is_at_drop.then_some(HalfPlane {
                normal: -ahead,
                offset: 0.0,
            }));
        }
        let mut has_drop = false;
        for &wall in body.footing.walls() {
            let at = wall.nearest_to(position);
            let (inward, distance) = (at - position).normalize_and_length();
            if distance > radius + body.settings.speed * horizon {
                continue;
            }
            let known = self
                .probed
                .iter()
                .find(|edge| edge.wall == wall && edge.at.distance(at) < radius);
            let beyond = known.map(|edge| edge.beyond).unwrap_or_else(|| {
                let beyond = probe(inward * (distance + BEYOND * radius));
                self.probed.push(ProbedEdge {
                    wall,
                    at,
                    beyond,
                    age: 0.0,
                });
                beyond
            });
            has_drop |= beyond == Beyond::Drop;
            if beyond == Beyond::Drop && distance < TOO_NEAR * radius {
                self.way_back = Some(-inward);
            }
            let room = match beyond {
                Beyond::Drop => BRINK * radius,
                // A body that slides along a wall goes where it was not sent.
                Beyond::Wall => radius,
                Beyond::Floor => continue,
            };
            self.planes
                .extend(wall_limit(wall.gap_to_disc(position, room), horizon));
        }
        if !has_drop {
            self.planes.clear();
        }
    }

    /// The safe velocity that is nearest to `wanted`.
    pub fn limit(&self, wanted: Vec2) -> Vec2 {
        if self.planes.is_empty() {
            return wanted;
        }
        let is_heading_back = |way: &Vec2| wanted.dot(*way) > wanted.length() / 2.0;
        if let Some(way) = self.way_back.filter(|way| !is_heading_back(way)) {
            return way * wanted.length() * BACKING_OFF;
        }
        let mut limits = Limits::new(wanted.length());
        self.planes.iter().for_each(|&plane| limits.require(plane));
        limits.nearest(wanted)
    }
}
