//! A plain Dijkstra over a grid's cells, written from the rules and sharing no code with the search.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

use glam::{IVec2, Vec2, Vec3};
use gridwalk::grid::{DiagonalMode, Dir, Grid, Link, Node, Rect};
use gridwalk::search::Query;

/// For a grid with cells of one unit.
pub struct Oracle<'a> {
    grid: &'a Grid,
    query: &'a Query,
    roomy: HashSet<Node>,
    links: Vec<(Node, Node, f64)>,
}

impl<'a> Oracle<'a> {
    /// It must [`Self::understands`] each link.
    pub fn new(grid: &'a Grid, query: &'a Query, links: &[Link]) -> Self {
        let mut oracle = Self {
            grid,
            query,
            roomy: HashSet::new(),
            links: Vec::new(),
        };
        let fits = |node: &Node| oracle.has_room(*node);
        oracle.roomy = grid
            .region()
            .cells()
            .flat_map(|cell| grid.cells().column(cell))
            .filter(|&node| oracle.cost(node).is_finite())
            .filter(fits)
            .collect();
        for link in links {
            let ends = [link.from, link.to].map(|end| oracle.approaches(end).pop());
            if let [Some(first), Some(second)] = ends {
                let own = f64::from(link.from.distance(link.to)) * f64::from(link.cost)
                    + f64::from(link.extra_cost);
                let ways = [(&first, &second), (&second, &first)];
                for (entry, exit) in &ways[..1 + usize::from(link.two_way)] {
                    let entered = entry[..entry.len() - 1].iter().chain(&exit[1..]);
                    let cost = own + entered.map(|&node| oracle.cost(node)).sum::<f64>();
                    oracle
                        .links
                        .push((entry[entry.len() - 1], exit[exit.len() - 1], cost));
                }
            }
        }
        oracle
    }

    /// Whether the rules leave no choice of how to get on to the link and off it.
    pub fn understands(&self, link: &Link) -> bool {
        [link.from, link.to].into_iter().all(|end| {
            let approaches = self.approaches(end);
            let is_straight = |cells: &Vec<Node>| {
                (self.cell(cells[0]) - self.cell(cells[cells.len() - 1]))
                    .cmpeq(IVec2::ZERO)
                    .any()
            };
            approaches.len() <= 1 && approaches.iter().all(is_straight)
        })
    }

    /// The walks from a link's end to the nearest cells with room.
    fn approaches(&self, end: Vec3) -> Vec<Vec<Node>> {
        let floor = self.grid.cells().floor_for(end, self.grid.stature());
        let Some(first) = floor.filter(|&node| self.cost(node).is_finite()) else {
            return Vec::new();
        };
        // Every walk that never turns back, of which a straight line is one.
        let (mut walks, mut next) = (vec![vec![first]], 0);
        let reach = 2 * (self.query.agent_radius - 0.5).ceil().max(0.0) as i32;
        let offset = |node: Node| (self.cell(node) - self.cell(first)).abs();
        while let Some(walk) = walks.get(next).cloned() {
            next += 1;
            let last = walk[walk.len() - 1];
            for onward in Dir::STRAIGHT
                .into_iter()
                .filter_map(|side| self.open_beside(last, side))
            {
                if offset(onward).element_sum() as usize == walk.len()
                    && offset(onward).max_element() <= reach
                {
                    walks.push([&walk[..], &[onward]].concat());
                }
            }
        }
        walks.retain(|walk| self.roomy.contains(&walk[walk.len() - 1]));
        let distance = |walk: &Vec<Node>| offset(walk[walk.len() - 1]).length_squared();
        let least = walks.iter().map(distance).min();
        walks.retain(|walk| Some(distance(walk)) == least);
        walks
    }

    /// Each cell that a body at the centre overlaps must be open, and joined to it both by way of
    /// its row and by way of its column. So the walls of other storeys do not count.
    fn has_room(&self, node: Node) -> bool {
        let radius = self.query.agent_radius - 1e-4;
        let walk = |from: Node, offset: IVec2| {
            (0..offset.abs().element_sum())
                .try_fold(from, |node, _| self.open_beside(node, Dir::towards(offset)))
        };
        let around = Rect::of_cell(IVec2::ZERO)
            .grown(radius.ceil() as i32)
            .cells();
        let is_overlapped =
            |offset: &IVec2| (offset.abs().as_vec2() - 0.5).max(Vec2::ZERO).length() < radius;
        around.filter(is_overlapped).all(|offset| {
            [IVec2::X, IVec2::Y].into_iter().all(|axis| {
                walk(node, offset * axis)
                    .and_then(|turn| walk(turn, offset - offset * axis))
                    .is_some()
            })
        })
    }

    fn cell(&self, node: Node) -> IVec2 {
        self.grid.cells().cell(node)
    }

    fn open_beside(&self, node: Node, side: Dir) -> Option<Node> {
        let next = self.grid.cells().beside(node, side);
        next.filter(|&next| self.cost(next).is_finite())
    }

    pub fn cost(&self, node: Node) -> f64 {
        let terrain = self.grid.cells().terrain(node);
        let own = self
            .query
            .terrain_costs
            .iter()
            .find(|(other, _)| *other == terrain);
        own.map_or(self.grid.terrain_cost(terrain), |(_, cost)| *cost)
            .into()
    }

    /// The distance to the nearest closed cell of a flat grid, up to `most`.
    pub fn clearance(&self, point: Vec2, most: f32) -> f32 {
        let near = Rect::of_cell(point.floor().as_ivec2())
            .grown(most.ceil() as i32 + 1)
            .cells();
        let closed = near.filter(|&cell| {
            !self
                .grid
                .cells()
                .column(cell)
                .any(|node| self.cost(node).is_finite())
        });
        closed
            .map(|cell| point.distance(point.clamp(cell.as_vec2(), cell.as_vec2() + 1.0)))
            .fold(most, f32::min)
    }

    /// The cells where the agent has room, in a fixed order.
    pub fn nodes(&self) -> Vec<Node> {
        let mut nodes: Vec<_> = self.roomy.iter().copied().collect();
        nodes.sort();
        nodes
    }

    fn beside(&self, node: Node, side: Dir) -> Option<Node> {
        self.grid
            .cells()
            .beside(node, side)
            .filter(|next| self.roomy.contains(next))
    }

    fn routes(&self, node: Node, dir: Dir) -> [Option<Node>; 2] {
        let [x, y] = [IVec2::X, IVec2::Y].map(|axis| Dir::towards(dir.offset() * axis));
        [(x, y), (y, x)].map(|(first, second)| self.beside(self.beside(node, first)?, second))
    }

    pub fn step(&self, node: Node, dir: Dir) -> Option<Node> {
        if !dir.is_diagonal() {
            return self.beside(node, dir);
        }
        let cells = self.grid.cells();
        let whole = |routes: [Option<Node>; 2]| routes[0].filter(|_| routes[0] == routes[1]);
        let routes = self.routes(node, dir);
        let across = cells
            .column(cells.cell(node) + dir.offset())
            .find(|other| other.floor() == node.floor() && self.roomy.contains(other));
        let grazing = across.filter(|&other| routes.contains(&Some(other)));
        let level = |other: &Node| {
            cells.height(*other) == cells.height(node)
                && whole(self.routes(*other, dir.reversed())).is_none()
        };
        match self.grid.diagonal_mode() {
            DiagonalMode::Never => None,
            DiagonalMode::AtLeastOneWalkable if self.query.agent_radius == 0.0 => {
                whole(routes).or(grazing)
            }
            DiagonalMode::Always if self.query.agent_radius == 0.0 => {
                whole(routes).or(grazing).or(across.filter(level))
            }
            _ => whole(routes),
        }
    }

    fn edges(&self, node: Node) -> impl Iterator<Item = (Node, f64)> {
        let steps = Dir::each(u8::MAX).filter_map(move |dir| {
            self.step(node, dir)
                .map(|next| (next, self.cost(next) * dir.length()))
        });
        steps.chain(
            self.links
                .iter()
                .filter(move |link| link.0 == node)
                .map(|link| (link.1, link.2)),
        )
    }

    /// The least cost to every cell that can be reached.
    pub fn costs_from(&self, start: Node) -> HashMap<Node, f64> {
        let mut costs = HashMap::new();
        let mut open = BinaryHeap::from([Reverse((0.0_f64.to_bits(), start))]);
        while let Some(Reverse((bits, node))) = open.pop() {
            if costs.contains_key(&node) {
                continue;
            }
            let cost = f64::from_bits(bits);
            costs.insert(node, cost);
            open.extend(
                self.edges(node)
                    .map(|(next, step)| Reverse(((cost + step).to_bits(), next))),
            );
        }
        costs
    }

    /// The least cost of a legal walk through `cells` from one floor to another, if there is one.
    pub fn cost_of_walk(&self, start: Node, cells: &[IVec2], end: Node) -> Option<f64> {
        let mut walks = vec![(start, 0.0)];
        walks.retain(|_| cells.first() == Some(&self.grid.cells().cell(start)));
        for &cell in cells.iter().skip(1) {
            let onward = walks.iter().flat_map(|&(node, cost)| {
                self.edges(node)
                    .map(move |(next, step)| (next, cost + step))
            });
            walks = onward
                .filter(|&(next, _)| self.grid.cells().cell(next) == cell)
                .collect();
            walks.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
            walks.dedup_by_key(|walk| walk.0);
        }
        walks.iter().find(|walk| walk.0 == end).map(|walk| walk.1)
    }
}
