//! Searches on hexagons: A* over the cells, with no jumps. Costs here are in cells.

use glam::{IVec2, Vec3, Vec3Swizzles};

use super::find::Ending;
use super::points::extend;
use super::run::Frontier;
use super::scratch::Scratch;
use super::visits::{Arrival, Spread};
use super::{NOT_ROUNDING, Path, PathLink, Snapshot, Status, Step};
use crate::cells::{CellShape, Ground, Hexagons, NEIGHBOUR_REACH, Node, Rect};
use crate::smooth::{Corner, End, Point};
use crate::view::{Costs, LinkEdge};

/// A point this near to a centre is taken for it, in cells.
pub(super) const NEAR_CENTRE: f32 = 1e-3;
/// Buckets for each cheapest step.
const BUCKETS_PER_STEP: f64 = 4.0;

/// The six steps from any cell.
pub(super) struct HexagonSteps<'a> {
    ground: &'a Ground,
    costs: &'a Costs,
    hexagons: Hexagons,
    /// For even and for odd rows: to each neighbour.
    offsets: [[IVec2; 6]; 2],
    /// The same in axial numbers.
    axial_offsets: [IVec2; 6],
}

impl HexagonSteps<'_> {
    /// Calls `visit` with each open cell that a step joins to `node` in either direction, and the mean
    /// of their costs.
    pub fn each_join(&self, node: Node, mut visit: impl FnMut(Node, f64)) {
        let (ground, cost) = (self.ground, |node| self.costs.of(self.ground.terrain(node)));
        let row = self.hexagons.axial(ground.cell(node)).y;
        for (side, &offset) in self.offsets[(row & 1) as usize].iter().enumerate() {
            if ground.layout().extent().contains(node.at() + offset) {
                let next = node.moved(offset);
                let is_walled = ground.closed_exits(node) >> side
                    & ground.closed_exits(next) >> ((side + 3) % 6)
                    & 1
                    != 0;
                if !is_walled && cost(next).is_finite() {
                    visit(next, cost(node).midpoint(cost(next)));
                }
            }
        }
    }

    /// Calls `visit` with each cell that can be stepped on to, its axial numbers and what that costs.
    #[inline(always)]
    pub fn each(&self, node: Node, mut visit: impl FnMut(Node, IVec2, f64)) {
        let (ground, extent) = (self.ground, self.ground.layout().extent());
        let (axial, closed) = (
            self.hexagons.axial(ground.cell(node)),
            ground.closed_exits(node),
        );
        for (side, &offset) in self.offsets[(axial.y & 1) as usize].iter().enumerate() {
            if closed >> side & 1 == 0 && extent.contains(node.at() + offset) {
                let next = node.moved(offset);
                let cost = self.costs.of(ground.terrain(next));
                if cost < f64::INFINITY {
                    visit(next, axial + self.axial_offsets[side], cost);
                }
            }
        }
    }
}

impl Snapshot {
    #[inline]
    pub(crate) fn has_hexagons(&self) -> bool {
        self.frame().shape().is_hexagon()
    }

    pub(super) fn hexagon_steps(&self) -> HexagonSteps<'_> {
        let shape = self.frame().shape();
        let hexagons = match shape {
            CellShape::Hexagon(hexagons) => hexagons,
            CellShape::Square => Hexagons::default(),
        };
        let around = |cell| std::array::from_fn(|side| shape.neighbour(cell, side));
        let offsets = |cell| around(cell).map(|next| next - cell);
        HexagonSteps {
            ground: self.ground(),
            costs: &self.sources.costs,
            hexagons,
            // Side 1 leads to the next row.
            offsets: [IVec2::ZERO, shape.neighbour(IVec2::ZERO, 1)].map(offsets),
            axial_offsets: around(IVec2::ZERO).map(|cell| hexagons.axial(cell)),
        }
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

    /// To the cheapest of the sorted `goals`. With none, it visits all within `most_cost`.
    pub(super) fn search_hexagons(
        &self,
        frontier: &mut Frontier,
        start: Node,
        goals: &[Node],
        most_cost: f64,
        expanded: &mut u32,
        mut closed: impl FnMut(Node),
    ) -> Ending {
        let Frontier {
            visits,
            step_queue: queue,
            steps: trace,
            ..
        } = frontier;
        let (steps, costs) = (self.hexagon_steps(), &*self.sources.costs);
        let axial = |node| steps.hexagons.axial(self.cell(node));
        let (aim, unit) = match goals {
            &[goal] => (axial(goal), self.least_cost_of_a_hexagon(axial)),
            _ => (IVec2::ZERO, 0.0),
        };
        let cost_of = |node| costs.of(self.ground().terrain(node));
        let landmarks = (self.sources.hexagon_landmarks.as_deref())
            .filter(|_| {
                goals.len() == 1 && self.crossings().is_empty() && cost_of(goals[0]).is_finite()
            })
            .map(|table| (table, *table.at(goals[0]), cost_of(goals[0])));
        // A start that is blocked has an infinite cost, and so only the plain estimate.
        let estimate = |node: Node, at: IVec2, own_cost: f64| {
            let plain = unit * f64::from(Hexagons::steps(aim - at));
            landmarks
                .as_ref()
                .map_or(plain, |(table, goal, goal_cost)| {
                    plain.max(table.bound(node, goal) + (goal_cost - own_cost) / 2.0)
                })
        };
        let least = estimate(start, axial(start), cost_of(start));
        let links =
            (!self.crossings().is_empty()).then(|| self.sources.view.crossings(self.ground()));
        visits.reset(self.ground(), Spread::SideBySide);
        queue.reset(least, self.cheapest / BUCKETS_PER_STEP);
        visits.improve(start, 0.0, start, Arrival::START);
        queue.push(least, start);
        // The allowance lets a path cost exactly the limit, which came through an `f32`.
        let (mut limit, mut best) = (most_cost * (1.0 + 1e-6) + f64::MIN_POSITIVE, None);
        let (mut left, mut taken) = (self.expansions_left(*expanded), [start]);
        while left > 0
            && !self.is_unwanted()
            && let Some(count) = queue.pop_batch(limit, &mut taken)
        {
            let (node, visit) = (taken[0], visits.reached(taken[0]));
            if count == 0 || !visit.begin_expansion() {
                continue;
            }
            let cost = visit.cost;
            if goals.binary_search(&node).is_ok() {
                (best, limit) = (Some(node), cost * NOT_ROUNDING);
                continue;
            }
            (left, *expanded) = (left - 1, *expanded + 1);
            closed(node);
            trace
                .iter_mut()
                .for_each(|trace| trace.push(Step::Closed(node)));
            // As a link, a step is listed with no corners between its ends.
            let mut offer = |next: Node, at: IVec2, step: f64| {
                if !visits.improve(next, cost + step, node, Arrival::LINK) {
                    return;
                }
                let key = cost + step + estimate(next, at, step);
                if key < limit {
                    queue.push(key, next);
                    trace
                        .iter_mut()
                        .for_each(|trace| trace.push(Step::Opened(next)));
                }
            };
            steps.each(node, &mut offer);
            for link in links.iter().flat_map(|links| links.leaving(node)) {
                offer(link.to, axial(link.to), link.cost(costs));
            }
        }
        best.map_or(Ending::Unreachable, Ending::Reached)
    }

    /// By walking or by any link.
    fn least_cost_of_a_hexagon(&self, axial: impl Fn(Node) -> IVec2) -> f64 {
        let per_step = |link: &LinkEdge| {
            link.cost(&self.sources.costs)
                / f64::from(Hexagons::steps(axial(link.to) - axial(link.from)).max(1))
        };
        self.crossings()
            .iter()
            .map(per_step)
            .fold(self.cheapest, f64::min)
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
