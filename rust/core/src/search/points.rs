//! From a route over cells to a path through the world.

use glam::Vec3;

use super::run::Scratch;
use super::{Path, PathLink, Smoothing, Snapshot, Status};
use crate::cells::Node;
use crate::smooth::{Corner, End};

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
        let Scratch {
            route, smoother, ..
        } = scratch;
        Corner::drop_straight_runs(route);
        let mut path = Path {
            status,
            cost: (cost * f64::from(self.frame().cell_length())) as f32,
            corners: route
                .iter()
                .map(|corner| (self.cell(corner.node), corner.by_link))
                .collect(),
            ..Path::default()
        };
        let mut before: Option<Node> = None;
        let mut legs = route.chunk_by(|_, next| !next.by_link).peekable();
        while let Some(leg) = legs.next() {
            let (first, last) = (leg[0].node, leg[leg.len() - 1].node);
            let from = before.map_or(start, |_| self.end_in(first));
            let to = legs.peek().map_or(end, |_| self.end_in(last));
            let crossing = before.and_then(|before| {
                self.from
                    .view
                    .crossings(self.ground())
                    .between(before, first, &self.from.costs)
            });
            if let Some(crossing) = crossing {
                let origin = self.ground().region().min.as_vec2();
                let [entry, exit] = crossing.link.ends.map(|end| {
                    self.frame()
                        .to_world(end + Vec3::new(origin.x, 0.0, origin.y))
                });
                extend(&mut path.points, [entry]);
                path.links.push(PathLink {
                    index: path.points.len() - 1,
                    tag: crossing.link.tag,
                });
                path.points.push(exit);
            }
            let sight = self.sight();
            smoother.begin(&sight, from, leg, to);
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
        path.length = path
            .points
            .windows(2)
            .map(|pair| pair[0].distance(pair[1]))
            .sum();
        path
    }
}

/// Adds `more` without repeating the last point.
fn extend(points: &mut Vec<Vec3>, more: impl IntoIterator<Item = Vec3>) {
    let mut more = more.into_iter().peekable();
    points.reserve(more.size_hint().0);
    more.next_if(|first| {
        points
            .last()
            .is_some_and(|last| last.abs_diff_eq(*first, 1e-4))
    });
    points.extend(more);
}
