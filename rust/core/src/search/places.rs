//! Questions about places, other than one path to one goal.

use glam::Vec3;

use super::find::Ending;
use super::run::Run;
use super::scratch::Scratch;
use super::{Path, Snapshot, Status};
use crate::cells::{Dir, Link, Node};
use crate::ordering::OrderBy;

/// Up to this many goals, a search for each is quicker than one that heads for none in particular.
const MOST_GOALS_SEARCHED_APART: usize = 32;
/// Blind picks before the reachable cells are counted instead.
const RANDOM_TRIES: usize = 64;

impl Snapshot {
    /// Whether [`Snapshot::find_path`] would find a whole path if it had no limits. It looks the
    /// answer up, or while the regions are not ready, floods from both ends until they meet.
    pub fn is_reachable(&self, from: Vec3, to: Vec3) -> bool {
        if self.has_hexagons() {
            return self.is_reachable_on_hexagons(from, to);
        }
        if let Some(opened) = self.opened_at(from) {
            return opened.is_reachable(from, to);
        }
        let start = Scratch::with(|scratch| self.begin(from, &mut scratch.goals));
        let ends = start
            .ok()
            .zip(self.in_cells(to).and_then(|to| self.goal_at(to)));
        ends.is_some_and(|(start, goal)| self.reachable_from(start.node).includes(goal.node))
    }

    /// The cell from which a search from `point` sets out.
    pub(crate) fn start_cell(&self, point: Vec3) -> Option<Node> {
        Scratch::with(|scratch| self.begin(point, &mut scratch.goals))
            .ok()
            .map(|start| start.node)
    }

    /// The cells one step from `node`, which may itself be blocked.
    pub fn steps_from(&self, node: Node) -> Vec<Node> {
        if self.has_hexagons() {
            let mut steps = Vec::new();
            self.hexagon_steps()
                .each(node, |next, _, _| steps.push(next));
            return steps;
        }
        let opened = self.opened_at(self.centre(node));
        let own = opened.as_ref().unwrap_or(self);
        let moves = Dir::each(own.moves(node) & own.allowed_moves).map(|dir| own.step(node, dir));
        let links = own.sources.view.crossings(own.ground()).leaving(node);
        let passages = links.filter(|edge| edge.link.tag == Link::PASSAGE_TAG);
        moves.chain(passages.map(|edge| edge.to)).collect()
    }

    /// A number that two cells share when each can reach the other without a one-way link. `None`
    /// where the agent cannot be. Any change to the grid may renumber the regions.
    pub fn region_of(&self, node: Node) -> Option<u32> {
        self.sources
            .view
            .regions(self.ground())
            .of(self.ground(), &self.sources.view, node)
    }

    /// `point` on its floor if the agent can stand there, or else the nearest place where it can: on whole
    /// cells, a centre.
    pub fn nearest_walkable(&self, point: Vec3) -> Option<Vec3> {
        let point = self.in_cells(point)?;
        let nearest = |scratch: &mut Scratch| {
            if self.has_hexagons() {
                return Some(self.end_in(self.nearest_hexagon(point, &mut scratch.goals)?));
            }
            self.nearest_cells(
                point,
                0.0,
                |_| true,
                |node| self.is_open(node),
                &mut scratch.goals,
            );
            scratch
                .goals
                .first()
                .copied()
                .map(|node| self.end_towards(node, self.in_plane(point)))
        };
        self.goal_at(point)
            .or_else(|| self.approach_to(point))
            .or_else(|| Scratch::with(nearest))
            .map(|end| self.to_world(end.point.node, end.point.at))
    }

    /// The path to whichever of `goals` is cheapest to reach. When none can be reached, it is what
    /// [`Snapshot::find_path`] gives for the one nearest in a straight line.
    pub fn find_path_to_nearest(&self, from: Vec3, goals: &[Vec3]) -> Path {
        if let Some(opened) = self.opened_at(from) {
            return opened.find_path_to_nearest(from, goals);
        }
        let nearest = (0..goals.len())
            .min_by(|&a, &b| goals[a].distance(from).total_cmp(&goals[b].distance(from)));
        let Some(nearest) = nearest.filter(|_| goals.iter().all(|goal| goal.is_finite())) else {
            return Path::none(self.refusal.unwrap_or(Status::Invalid));
        };
        let found = Scratch::with(|scratch| {
            let start = self.begin(from, &mut scratch.goals).ok()?;
            let ends: Vec<_> = goals
                .iter()
                .enumerate()
                .filter_map(|(index, &goal)| Some((index, self.goal_at(self.in_cells(goal)?)?)))
                .collect();
            let mut nodes: Vec<_> = ends.iter().map(|(_, end)| end.node).collect();
            nodes.sort_unstable();
            nodes.dedup();
            let mut expanded = 0;
            let (reached, cost) =
                self.route_to_cheapest(scratch, start.node, &mut nodes, &mut expanded)?;
            let &(index, end) = ends.iter().find(|(_, end)| end.node == reached)?;
            Some(Path {
                expanded,
                goal: Some(index),
                ..self.path_along(scratch, Status::Found, cost, start, end)
            })
        });
        found.unwrap_or_else(|| {
            let path = self.find_path(from, goals[nearest]);
            Path {
                goal: (path.status == Status::Found).then_some(nearest),
                ..path
            }
        })
    }

    fn route_to_cheapest(
        &self,
        scratch: &mut Scratch,
        start: Node,
        goals: &mut [Node],
        expanded: &mut u32,
    ) -> Option<(Node, f64)> {
        let apart = goals.len() <= MOST_GOALS_SEARCHED_APART;
        if apart {
            goals.order_by_key(|goal| goal.at().distance_squared(start.at()));
        }
        let mut best = None;
        for goals in goals.chunks(if apart { 1 } else { goals.len() }) {
            let most = best.map_or(self.most_cost(), |(_, cost)| cost);
            if let Ending::Reached(goal) =
                self.search(&mut scratch.frontier, start, goals, most, expanded)
                && (best.is_none() || scratch.frontier.visits.reached(goal).cost < most)
            {
                best = Some((goal, scratch.frontier.route_to(goal, &mut scratch.route)));
            }
        }
        best
    }

    /// Every cell that can be reached for at most `cost`, with what it costs, cheapest first.
    pub fn cells_within_cost(&self, from: Vec3, cost: f32) -> Vec<(Node, f32)> {
        if let Some(opened) = self.opened_at(from) {
            return opened.cells_within_cost(from, cost);
        }
        Scratch::with(|scratch| {
            let Ok(start) = self.begin(from, &mut scratch.goals) else {
                return Vec::new();
            };
            let mut cells = self.spread(scratch, start.node, cost);
            cells.sort_unstable_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
            cells
        })
    }

    /// In the order of their nodes. The search stays in `scratch`.
    fn spread(&self, scratch: &mut Scratch, start: Node, cost: f32) -> Vec<(Node, f32)> {
        let cell_length = f64::from(self.frame().cell_length());
        let mut nodes = Vec::new();
        let most = (f64::from(cost) / cell_length).min(self.most_cost());
        let (frontier, closed) = (&mut scratch.frontier, |node| nodes.push(node));
        if self.has_hexagons() {
            self.search_hexagons(frontier, start, &[], most, &mut 0, closed);
        } else {
            Run::new(self, frontier, start, &[], most).resume(self.expansions_left(0), closed);
        }
        nodes.sort_unstable();
        nodes.dedup();
        nodes
            .into_iter()
            .map(|node| {
                (
                    node,
                    (scratch.frontier.visits.reached(node).cost * cell_length) as f32,
                )
            })
            .collect()
    }

    /// The centre of a cell that can be reached for at most `cost`, which may be infinite. Each is
    /// equally likely, given that `random(n)` picks evenly from `0..n`.
    pub fn random_reachable(
        &self,
        from: Vec3,
        cost: f32,
        mut random: impl FnMut(usize) -> usize,
    ) -> Option<Vec3> {
        if let Some(opened) = self.opened_at(from) {
            return opened.random_reachable(from, cost, random);
        }
        let node = Scratch::with(|scratch| {
            let start = self.begin(from, &mut scratch.goals).ok()?.node;
            if cost.is_infinite() && self.most_cost().is_infinite() && !self.has_hexagons() {
                let (mut reachable, size) =
                    (self.reachable_from(start), self.ground().region().size());
                let pick = |_| {
                    Node::new(
                        size.to_array()
                            .map(|side| random(side as usize) as i32)
                            .into(),
                        random(self.ground().floor_count()),
                    )
                };
                let is_reachable =
                    |&node: &Node| self.ground().floor(node).is_some() && reachable.includes(node);
                if let Some(node) = (0..RANDOM_TRIES).map(pick).find(is_reachable) {
                    return Some(node);
                }
            }
            let cells = self.spread(scratch, start, cost);
            cells.get(random(cells.len().max(1))).map(|&(node, _)| node)
        });
        node.map(|node| self.centre(node))
    }

    /// A path costing at most `cost` to the place that is furthest from `threat` by walking, among
    /// those that the agent can get to first.
    pub fn flee(&self, from: Vec3, threat: Vec3, cost: f32) -> Path {
        if let Some(opened) = self.opened_at(from) {
            return opened.flee(from, threat, cost);
        }
        Scratch::with(|scratch| {
            let start = match self.begin(from, &mut scratch.goals) {
                Ok(start) if threat.is_finite() && cost >= 0.0 => start,
                other => return Path::none(other.err().unwrap_or(Status::Invalid)),
            };
            // Past this the threat is too far away for the shape of the level to matter.
            let horizon = 3.0 * cost;
            let chase = self
                .begin(threat, &mut scratch.goals)
                .map_or(Vec::new(), |threat| {
                    self.spread(scratch, threat.node, horizon)
                });
            let safety = |&(node, own): &(Node, f32)| {
                let chased = chase
                    .binary_search_by_key(&node, |&(node, _)| node)
                    .map_or(horizon, |index| chase[index].1);
                (own <= chased, chased, self.centre(node).distance(threat))
            };
            let places = self.spread(scratch, start.node, cost);
            let safest = places.iter().max_by(|a, b| {
                safety(a)
                    .partial_cmp(&safety(b))
                    .unwrap_or(std::cmp::Ordering::Equal)
            });
            let end = safest.map_or(start.node, |&(node, _)| node);
            let cost = scratch.frontier.route_to(end, &mut scratch.route);
            self.path_along(scratch, Status::Found, cost, start, self.end_in(end))
        })
    }
}
