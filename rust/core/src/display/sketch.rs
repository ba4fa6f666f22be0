//! Paths, markers and arrows as flat ribbons in the world, since lines have no width in 3D.

use std::f32::consts::TAU;

use glam::Vec3;

use super::palette::SHADOW;
use super::{Colour, Mesh, palette};
use crate::follow::Crowd;
use crate::grid::{Frame, arc_point};
use crate::horde::Horde;
use crate::search::Snapshot;

/// An arrow is as long as the way covered in this time.
const ARROW_SECONDS: f32 = 0.4;
const THINNEST_UNIT: f32 = 0.75;
const MOST_MEMBERS_DRAWN: usize = 500;
const CORNERS: usize = 16;
const ARC_PIECES: usize = 8;

/// What one follower is about.
#[derive(Clone, Copy, Debug, Default)]
pub struct FollowerSketch<'a> {
    /// The middle of its underside.
    pub feet: Vec3,
    /// Of its body.
    pub radius: f32,
    /// The next waypoint first.
    pub path: &'a [Vec3],
    /// Where its order leads.
    pub goal: Option<Vec3>,
    /// From the body to the look-ahead point.
    pub steering: &'a [Vec3],
    /// The velocity before avoidance.
    pub wish: Vec3,
    /// After avoidance.
    pub velocity: Vec3,
}

fn circle(centre: Vec3, radius: f32) -> [Vec3; CORNERS] {
    std::array::from_fn(|corner| {
        let (sin, cos) = (corner as f32 * TAU / CORNERS as f32).sin_cos();
        centre + Vec3::new(cos, 0.0, sin) * radius
    })
}

/// A drawing under way, with line widths that suit one grid.
pub struct Sketch {
    /// What has been drawn.
    pub mesh: Mesh,
    /// What all widths follow: the size of a cell, or more where cells are a fraction of a metre.
    unit: f32,
}

impl Sketch {
    /// An empty one for a grid at `frame`.
    pub fn new(frame: &Frame) -> Self {
        Self {
            mesh: Mesh::default(),
            unit: frame
                .cell_length()
                .max(THINNEST_UNIT.min(3.0 * frame.cell_length())),
        }
    }

    fn ribbon(&mut self, from: Vec3, to: Vec3, width: f32, colour: Colour) {
        let side = (to - from).cross(Vec3::Y).normalize_or(Vec3::X) * (width * self.unit / 2.0);
        self.mesh
            .add([from - side, to - side, to + side, from + side], colour);
    }

    fn disc(&mut self, centre: Vec3, radius: f32, colour: Colour) {
        self.mesh.add(circle(centre, radius * self.unit), colour);
    }

    /// Draws a dot.
    pub fn marker(&mut self, centre: Vec3, radius: f32, colour: Colour) {
        self.disc(centre, radius + 0.07, SHADOW);
        self.disc(centre, radius, colour);
    }

    /// With a dark border, to show on any ground.
    pub fn path(&mut self, points: impl Iterator<Item = Vec3> + Clone, colour: Colour) {
        for (width, colour) in [(0.3, SHADOW), (0.17, colour)] {
            for (from, to) in points.clone().zip(points.clone().skip(1)) {
                self.ribbon(from, to, width, colour);
            }
        }
    }

    /// Draws a line with a head at `to`.
    pub fn arrow(&mut self, from: Vec3, to: Vec3, colour: Colour) {
        let length = from.distance(to);
        if length > 0.05 * self.unit {
            let head = (to - from) * (0.7 * self.unit / length).min(0.5);
            let side = head.cross(Vec3::Y).normalize_or(Vec3::X) * head.length() * 0.5;
            self.ribbon(from, to - head, 0.2, colour);
            self.mesh
                .add([to - head - side, to, to - head + side], colour);
        }
    }

    /// An arrow for each way that a link can be taken. One with an end off the floor has none.
    pub fn links(&mut self, snapshot: &Snapshot) {
        if snapshot.refusal().is_none() {
            for crossing in snapshot.sources.view.crossings(snapshot.ground()).all() {
                if crossing.link.tag == crate::grid::Link::PASSAGE_TAG {
                    continue;
                }
                if crossing.link.arc_height > 0.0 {
                    let ends = snapshot.ends_of(crossing);
                    self.arc(ends, crossing.link.arc_height, palette::LINK);
                } else {
                    let [from, to] = [crossing.from, crossing.to].map(|end| snapshot.centre(end));
                    self.arrow(from, to, palette::LINK);
                }
            }
        }
    }

    /// It is thinner than an arrow, as a level has hundreds, and shows from the side as from above.
    fn arc(&mut self, [from, to]: [Vec3; 2], height: f32, colour: Colour) {
        let side = (to - from).cross(Vec3::Y).normalize_or(Vec3::X);
        let at = |piece: usize| arc_point(from, to, height, piece as f32 / ARC_PIECES as f32);
        for piece in 0..ARC_PIECES {
            let (start, end) = (at(piece), at(piece + 1));
            let along = (end - start).normalize_or_zero();
            for across in [side, side.cross(along)].map(|across| across * self.unit) {
                let half = across * 0.04;
                self.mesh
                    .add([start - half, end - half, end + half, start + half], colour);
                if piece + 1 == ARC_PIECES {
                    let back = end - along * 0.45 * self.unit;
                    self.mesh
                        .add([back - across * 0.18, end, back + across * 0.18], colour);
                }
            }
        }
    }

    /// Draws every agent.
    pub fn crowd(&mut self, crowd: &Crowd) {
        for (_, agent) in crowd.iter() {
            self.follower(FollowerSketch {
                feet: agent.feet(),
                radius: agent.settings().radius,
                path: agent.path_left(),
                goal: agent.goal(),
                steering: &agent.steering_path(),
                wish: Vec3::new(agent.wish().x, 0.0, agent.wish().y),
                velocity: agent.velocity(),
            });
        }
    }

    /// Draws its goals, and an even sample of its members with where each wants to go.
    pub fn horde(&mut self, horde: &Horde) {
        for goal in horde.goals().take(MOST_MEMBERS_DRAWN) {
            self.marker(goal, 0.55, palette::GOAL);
        }
        for id in horde
            .ids()
            .step_by(horde.len().div_ceil(MOST_MEMBERS_DRAWN).max(1))
        {
            self.follower(FollowerSketch {
                feet: horde.position(id).unwrap_or_default(),
                radius: horde.radius(id).unwrap_or_default(),
                wish: horde.wish(id).unwrap_or_default(),
                velocity: horde.velocity(id).unwrap_or_default(),
                ..FollowerSketch::default()
            });
        }
    }

    /// Draws a body, its ways and its velocities.
    pub fn follower(&mut self, follower: FollowerSketch) {
        let FollowerSketch { feet, .. } = follower;
        if follower.radius > 0.0 {
            self.mesh.add(circle(feet, follower.radius), palette::BODY);
        }
        let path = std::iter::once(feet).chain(follower.path.iter().copied());
        self.path(path, palette::PATH);
        self.path(follower.steering.iter().copied(), palette::LOOK_AHEAD);
        let markers = [
            (follower.goal, 0.55, palette::GOAL),
            (follower.path.first().copied(), 0.3, palette::WAYPOINT),
            (follower.steering.last().copied(), 0.4, palette::LOOK_AHEAD),
        ];
        for (centre, radius, colour) in markers {
            if let Some(centre) = centre {
                self.marker(centre, radius, colour);
            }
        }
        self.arrow(feet, feet + follower.wish * ARROW_SECONDS, palette::WISH);
        self.arrow(
            feet,
            feet + follower.velocity * ARROW_SECONDS,
            palette::VELOCITY,
        );
    }
}
