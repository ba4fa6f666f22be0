//! From a route over cells to a path through the world.

use glam::{IVec2, Vec3};

use super::scratch::Scratch;
use super::{Path, PathLink, Smoothing, Snapshot, Status};
use crate::cells::Node;
use crate::smooth::{Corner, End, Point};
use crate::view::Part;

impl Snapshot {
    /// Turns the route in `scratch` into points. `cost` is in cells.
    pub(super) fn path_along(
        &self,
        scratch: &mut Scratch,
        status: Status,
        cost: f64,
        start: End,
        end: End,
    ) -> Path {
        if self.has_hexagons() {
            return self.path_over_hexagons(&scratch.route, status, cost, [start, end]);
        }
        let Scratch {
            route, smoother, ..
        } = scratch;
        Corner::drop_straight_runs(route);
        let mut path = Path {
            status,
            cost: (cost * f64::from(self.frame().cell_length())) as f32,
            corners: Vec::with_capacity(route.len()),
            ..Path::default()
        };
        let mut before: Option<Node> = None;
        let link_between = |from: Node, to: Node| self.link_or_byway(from, to)?.1;
        let is_walked =
            |from: &Corner, to: &Corner| !to.by_link || link_between(from.node, to.node).is_none();
        let mut legs = route.chunk_by(is_walked).peekable();
        while let Some(leg) = legs.next() {
            let (first, last) = (leg[0].node, leg[leg.len() - 1].node);
            let from = before.map_or(start, |_| self.end_in(first));
            let to = legs.peek().map_or(end, |_| self.end_in(last));
            if let Some(crossing) = before.and_then(|before| link_between(before, first)) {
                let [entry, exit] = self.ends_of(crossing);
                extend(&mut path.points, [entry]);
                path.links
                    .push(PathLink::over(crossing, path.points.len() - 1));
                path.points.push(exit);
            }
            let sight = self.sight();
            smoother.begin(|points| self.list_stops((from, leg, to), points, &mut path.corners));
            match self.query.smoothing {
                Smoothing::None => smoother.keep_corners(&sight),
                Smoothing::LineOfSight | Smoothing::Funnel => smoother.pull_taut(&sight),
                Smoothing::Curve => smoother.round_corners(&sight),
            }
            let points = smoother.finish(&sight, [from, to], self.stature().step / 2.0);
            extend(
                &mut path.points,
                points
                    .iter()
                    .map(|point| self.to_world(point.node, point.at)),
            );
            before = Some(last);
        }
        path.measure();
        path
    }

    /// Adds where the agent stands along a leg, and the cells at which its route turns.
    fn list_stops(
        &self,
        (from, leg, to): (End, &[Corner], End),
        points: &mut Vec<Point>,
        cells: &mut Vec<(IVec2, bool)>,
    ) {
        let viewed = self.viewed();
        let stops = |start: Part, end: Node| {
            let parts = viewed.ways_from(start, &self.sources.costs).parts_to(end);
            parts.into_iter().map(|part| Point {
                node: part.node,
                at: viewed.stand_in(part),
            })
        };
        points.extend(from.spot);
        if let Some(part) = from.spare_part {
            points.extend(stops(part, from.node));
        }
        for (index, &Corner { node, by_link }) in leg.iter().enumerate() {
            if by_link && index > 0 {
                for stop in stops(Part::main_of(leg[index - 1].node), node) {
                    cells.push((self.cell(stop.node), false));
                    points.push(stop);
                }
            }
            cells.push((self.cell(node), by_link && index == 0));
            points.push(Point {
                node,
                at: viewed.stand(node),
            });
        }
        if let Some(part) = to.spare_part {
            points.extend(stops(part, to.node).rev());
        }
        points.extend(to.spot);
        if from.spare_part.or(to.spare_part).is_some() {
            drop_loops(points);
        }
    }
}

/// The cell nearest to an end in a spare part may lie the wrong way, so that the route comes back.
fn drop_loops(points: &mut Vec<Point>) {
    let mut index = 0;
    while let Some(point) = points.get(index) {
        let last = points
            .iter()
            .rposition(|later| later == point)
            .unwrap_or(index);
        points.drain(index..last);
        index += 1;
    }
}

/// Adds `more` without repeating the last point.
pub(super) fn extend(points: &mut Vec<Vec3>, more: impl IntoIterator<Item = Vec3>) {
    let mut more = more.into_iter().peekable();
    points.reserve(more.size_hint().0);
    more.next_if(|first| {
        points
            .last()
            .is_some_and(|last| last.abs_diff_eq(*first, 1e-4))
    });
    points.extend(more);
}
