//! Paths as an agent takes them in, from the grid or from elsewhere.

use glam::{Vec3, Vec3Swizzles};

use super::settings::Settings;
use crate::avoid::Wall;
use crate::search::{Path, PathLink, Status};

/// How near to an edge of a graph counts as on it, in radii.
const ON_EDGE: f32 = 2.0;

/// The reply to [`Agent::wanted_path`](super::Agent::wanted_path).
#[derive(Clone, Debug, Default)]
pub struct AgentPath {
    /// From the agent on; empty when there is no way.
    pub points: Vec<Vec3>,
    /// The links among `points`.
    pub links: Vec<PathLink>,
    /// The points end short of the goal.
    pub partial: bool,
}

impl From<Path> for AgentPath {
    fn from(path: Path) -> Self {
        Self {
            partial: path.status == Status::Partial,
            points: path.points,
            links: path.links,
        }
    }
}

impl AgentPath {
    /// From a source that does not say whether its `points` get to the `goal`.
    pub fn towards(goal: Vec3, mut points: Vec<Vec3>, settings: &Settings) -> Self {
        let partial = points.last().is_some_and(|end| {
            end.xz().distance(goal.xz()) > settings.radius
                || (end.y - goal.y).abs() > settings.height
        });
        if partial && !settings.query.allow_partial {
            points.clear();
        }
        Self {
            points,
            links: Vec::new(),
            partial,
        }
    }
}

/// From `from` over a graph's `points`, and on to `to` if they get to `exit`, the point nearest to it.
pub fn join_graph(mut points: Vec<Vec3>, [from, exit, to]: [Vec3; 3], radius: f32) -> Vec<Vec3> {
    // An end that lies on the first or last edge does not walk to its far point and back.
    let is_on = |&[a, b]: &[Vec3; 2], point: Vec3| {
        let edge = Wall {
            from: a.xz(),
            to: b.xz(),
        };
        edge.distance_to(point.xz()) < ON_EDGE * radius
    };
    let reaches = points.last() == Some(&exit);
    let skips_first = points.first_chunk().is_some_and(|edge| is_on(edge, from));
    if reaches && points.last_chunk().is_some_and(|edge| is_on(edge, to)) {
        points.pop();
    }
    points.splice(..usize::from(skips_first), [from]);
    points.extend(reaches.then_some(to));
    points
}
