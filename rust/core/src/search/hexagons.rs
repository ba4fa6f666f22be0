//! Paths on hexagons, from points to points.

use glam::{Vec3, Vec3Swizzles};

use super::find::Ending;
use super::points::extend;
use super::scratch::Scratch;
use super::{Path, PathLink, Snapshot, Status};
use crate::cells::{NEIGHBOUR_REACH, Node, Rect};
use crate::smooth::{Corner, End, Point};

/// A point this near to a centre is taken for it, in cells.
pub(super) const NEAR_CENTRE: f32 = 1e-3;

impl Snapshot {
    #[inline]
    pub(crate) fn has_hexagons(&self) -> bool {
        self.frame().shape().is_hexagon()
    }

    /// `point` is in cell space.
    pub(super) fn hexagon_at(&self, point: Vec3) -> Option<Node> {
        let cell = self.frame().shape().cell_at(point.xz().as_dvec2());
        self.ground().column(cell).next()
    }

    pub(super) fn end_on_hexagon(&self, node: Node, point: Vec3) -> End {
        End::at(
            node,
            Point {
                node,
                at: self.in_plane(point),
            },
        )
    }

    /// The open one nearest to `point`, which is in cell space.
    pub(super) fn nearest_hexagon(&self, point: Vec3, spare: &mut Vec<Node>) -> Option<Node> {
        // That measures in cell space, so it only shows how far to look.
        self.nearest_cells(point, 0.0, |_| true, |node| self.is_open(node), spare);
        let (ground, shape, found) = (
            self.ground(),
            self.frame().shape(),
            self.cell(*spare.first()?),
        );
        let own = shape.cell_at(point.xz().as_dvec2());
        let reach = 4
            * (found - own)
                .abs()
                .max_element()
                .min(ground.region().size().max_element());
        let cells = Rect::of_cell(found)
            .grown(reach + NEIGHBOUR_REACH)
            .intersection(ground.region());
        let open = cells
            .cells()
            .flat_map(|cell| ground.column(cell))
            .filter(|&node| self.is_open(node));
        open.min_by_key(|&node| self.distance_to(node, point).to_bits())
    }

    fn distance_to(&self, node: Node, point: Vec3) -> f64 {
        let shape = self.frame().shape();
        shape
            .regular_centre(self.cell(node))
            .distance_squared(shape.to_regular(point.xz().as_dvec2()))
    }

    /// A piece starts in its own cell, blocked or not, unless that is deep in a wall.
    pub(super) fn begin_on_hexagons(
        &self,
        from: Vec3,
        spare: &mut Vec<Node>,
    ) -> Result<End, Status> {
        let ends = self
            .in_cells(from)
            .and_then(|from| Some((from, self.hexagon_at(from)?)));
        let (from, own) = ends.ok_or(self.refusal.unwrap_or(Status::Invalid))?;
        let is_start = self
            .sources
            .costs
            .of(self.ground().terrain(own))
            .is_finite()
            || self.terrain_under_piece(own).is_some();
        let node = is_start
            .then_some(own)
            .or_else(|| self.nearest_hexagon(from, spare));
        Ok(self.end_on_hexagon(node.ok_or(Status::Unreachable)?, from))
    }

    pub(super) fn is_reachable_on_hexagons(&self, from: Vec3, to: Vec3) -> bool {
        let mut unlimited = self.clone();
        let query = &mut unlimited.query;
        (query.allow_partial, query.max_cost, query.max_expansions) = (false, 0.0, 0);
        unlimited.find_path(from, to).status == Status::Found
    }

    pub(super) fn find_on_hexagons(&self, scratch: &mut Scratch, from: Vec3, to: Vec3) -> Path {
        let start = self.begin_on_hexagons(from, &mut scratch.goals);
        let (start, to) = match (start, self.in_cells(to)) {
            (Ok(start), Some(to)) => (start, to),
            (start, _) => return Path::none(start.err().unwrap_or(Status::Invalid)),
        };
        let own_cell = self.hexagon_at(to).filter(|&node| node == start.node);
        let goal = own_cell
            .map(|node| self.end_on_hexagon(node, to))
            .or_else(|| self.goal_at(to));
        let (frontier, most, mut expanded) = (&mut scratch.frontier, self.most_cost(), 0);
        let is_reached = goal.is_some_and(|goal| {
            let ending = self.search_hexagons(
                frontier,
                start.node,
                &[goal.node],
                most,
                &mut expanded,
                |_| {},
            );
            matches!(ending, Ending::Reached(_))
        });
        let (status, end) = match goal {
            Some(goal) if is_reached => (Status::Found, goal),
            _ if !self.query.allow_partial || self.is_unwanted() => {
                return Path {
                    expanded,
                    ..Path::none(Status::Unreachable)
                };
            }
            _ => {
                // Cells come cheapest first, so of two that are as near, the cheaper stays.
                let mut nearest = (f64::INFINITY, start.node);
                let mut spent = 0;
                self.search_hexagons(frontier, start.node, &[], most, &mut spent, |node| {
                    let distance = self.distance_to(node, to);
                    if distance < nearest.0 - 1e-4 {
                        nearest = (distance, node);
                    }
                });
                expanded += spent;
                (Status::Partial, self.end_in(nearest.1))
            }
        };
        let cost = frontier.route_to(end.node, &mut scratch.route);
        Path {
            expanded,
            ..self.path_over_hexagons(&scratch.route, status, cost, [start, end])
        }
    }

    pub(super) fn path_over_hexagons(
        &self,
        route: &[Corner],
        status: Status,
        cost: f64,
        ends: [End; 2],
    ) -> Path {
        // An end that was given as a centre comes back as that very point, with no rounding.
        let [from, to] = ends.map(|end| {
            let (point, centre) = (self.to_world(end.node, end.point.at), self.centre(end.node));
            let is_centre = point.distance(centre) < NEAR_CENTRE * self.frame().cell_length();
            if is_centre { centre } else { point }
        });
        let mut path = Path {
            status,
            cost: (cost * f64::from(self.frame().cell_length())) as f32,
            corners: route
                .iter()
                .map(|corner| (self.cell(corner.node), true))
                .collect(),
            points: Vec::with_capacity(route.len() + 2),
            ..Path::default()
        };
        path.points.push(from);
        let (shape, costs) = (self.frame().shape(), &*self.sources.costs);
        let (steps, from_regular) = (self.hexagon_steps(), shape.regular_axes().inverse());
        let centre = |node| {
            let at = (from_regular * shape.regular_centre(self.cell(node)) + 0.5).as_vec2();
            self.frame().to_world(Vec3::new(at.x, 0.0, at.y))
        };
        let links =
            (!self.crossings().is_empty()).then(|| self.sources.view.crossings(self.ground()));
        let is_own_cell = self.frame().cell_at(from) == self.cell(ends[0].node);
        extend(
            &mut path.points,
            (!is_own_cell).then(|| centre(ends[0].node)),
        );
        for (index, pair) in route.windows(2).enumerate() {
            let [here, next] = [pair[0].node, pair[1].node];
            let link = links
                .and_then(|links| links.between(here, next, costs))
                .filter(|link| {
                    let mut is_cheapest = true;
                    steps.each(here, |other, _, step| {
                        is_cheapest &= other != next || link.cost(costs) < step
                    });
                    is_cheapest
                });
            if let Some(edge) = link {
                extend(&mut path.points, [centre(here)]);
                path.links.push(PathLink::over(edge, path.points.len() - 1));
            }
            if link.is_some() || index + 2 < route.len() {
                path.points.push(centre(next));
            }
        }
        extend(&mut path.points, [to]);
        path.measure();
        path
    }
}
