//! The path of a member that reads no field, or that a field does not get past some wall.

use glam::{Vec3, Vec3Swizzles};

use super::ground::Footing;
use crate::cells::{Rect, cell_at};
use crate::search::Status;
use crate::smooth::Point;

#[derive(Clone, Copy)]
pub(super) struct Waypoint {
    pub point: Point,
    pub by_link: bool,
}

pub(super) struct Trail {
    /// The next one last.
    pub waypoints: Vec<Waypoint>,
    pub end: TrailEnd,
    /// Of all of it, in cells.
    pub cost: f32,
    /// What it was searched for.
    pub aim: Vec3,
    /// The grid's when it was searched.
    pub version: u64,
    /// Those in which a change may block it.
    pub columns: Rect,
    /// One of them has changed.
    pub is_doubted: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TrailEnd {
    Goal,
    /// As near to the goal as can be.
    Short,
    /// A little further along the member's field.
    Field,
    /// Its own place in the pack at the goal.
    Place,
}

impl Trail {
    /// Whether all that is left of it can be walked from `from`.
    pub fn is_clear(&self, mut from: Point, footing: Footing) -> bool {
        self.waypoints.iter().rev().all(|next| {
            let from = std::mem::replace(&mut from, next.point);
            footing.snapshot.surface().is_open(next.point.node)
                && (next.by_link || footing.is_clear(from, next.point))
        })
    }

    /// A straight one.
    pub fn to_place(footing: Footing, from: Point, point: Point) -> Box<Self> {
        let columns = Rect::of_cell(from.node.at()).union(Rect::of_cell(point.node.at()));
        Box::new(Self {
            waypoints: vec![Waypoint {
                point,
                by_link: false,
            }],
            end: TrailEnd::Place,
            cost: 0.0,
            aim: footing.feet_at(point),
            version: footing.snapshot.version(),
            columns: columns.grown(footing.snapshot.sources.view.influence()),
            is_doubted: false,
        })
    }

    /// With the cells that the search expanded. `None` when there is nowhere to start.
    pub fn find(
        footing: Footing,
        feet: Vec3,
        aim: Vec3,
        end: TrailEnd,
    ) -> (Option<Box<Self>>, u32) {
        let plane = footing.plane;
        let [from, to] = [feet, aim].map(|point| plane.to_world.transform_point3(point));
        let path = footing.snapshot.find_path(from, to);
        let waypoint = |(index, &point): (usize, &Vec3)| {
            Some(Waypoint {
                point: footing.place(plane.from_world.transform_point3(point))?,
                by_link: path.links.iter().any(|link| link.index + 1 == index),
            })
        };
        let skipped = usize::from(path.points.len() > 1);
        let points = path.points.iter().enumerate().skip(skipped).rev();
        let waypoints = Vec::from_iter(points.filter_map(waypoint));
        let start = Rect::of_cell(cell_at(plane.in_cells(feet.xz())));
        let columns = waypoints
            .iter()
            .map(|next| Rect::of_cell(next.point.node.at()))
            .fold(start, Rect::union);
        let version = footing.snapshot.version();
        let trail = (!waypoints.is_empty()).then(|| Self {
            waypoints,
            end: match (end, path.status) {
                (TrailEnd::Goal, Status::Partial) => TrailEnd::Short,
                _ => end,
            },
            aim,
            cost: path.cost / footing.snapshot.frame().cell_length(),
            version,
            columns: columns.grown(footing.snapshot.sources.view.influence()),
            is_doubted: false,
        });
        (trail.map(Box::new), path.expanded)
    }
}
