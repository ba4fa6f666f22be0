//! Finds the link by which an agent should leave its grid, on the way to a goal on another.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use glam::{Vec3, Vec3Swizzles};

use crate::grid::{Frame, Link, Rect};
use crate::search::{Query, Snapshot, Status};

/// What ending short of the goal costs, for each unit of length.
const SHORTFALL_COST: f32 = 1000.0;
/// After this many searches the best way so far is taken.
const MOST_SEARCHES: usize = 256;

/// Where a grid lies.
#[derive(Clone, Copy, Debug)]
pub struct GridPlace {
    /// The game's name for it.
    pub name: u64,
    /// Its place in the world.
    pub frame: Frame,
    /// Its cells.
    pub region: Rect,
    /// Below 32. Grids of different storeys may overlap.
    pub storey: u8,
}

/// A link that may join two grids.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Join {
    /// In the world.
    pub link: Link,
    /// For each end, a bit for each storey that it may be on. It leads to another storey only if
    /// the two differ.
    pub storeys: [u32; 2],
}

/// A way on to another grid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transfer {
    /// With its ends in the order of travel.
    pub link: Link,
    /// The [`GridPlace::name`] of the grid that it leads to.
    pub grid: u64,
}

/// Where an agent should search its next path to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Guidance {
    /// To its goal: no other grid gets nearer.
    Stay,
    /// To this link.
    Leave(Transfer),
    /// No link leads to the goal's storey.
    NoWay,
}

/// An order that may lead over several grids.
pub struct Trip {
    /// The index of the agent's grid.
    pub grid: usize,
    /// Where it stands.
    pub from: Vec3,
    /// Its goal.
    pub to: Vec3,
    /// The goal's storey.
    pub storey: u8,
    /// With the agent's size.
    pub query: Query,
}

/// One way over a link, between the indices of two grids.
struct Hop {
    link: Link,
    grids: [usize; 2],
}

/// A walk from the start or from the end of a hop, to the next hop or else to the goal.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Leg {
    after: Option<usize>,
    hop: Option<usize>,
    /// The bits of the cost at its end, once it has been searched.
    cost: Option<u32>,
}

impl GridPlace {
    /// From `point` to its region, seen from above.
    fn distance_to(&self, point: Vec3) -> f32 {
        let at = self.frame.to_cells(point).xz();
        let outside = (self.region.min.as_vec2() - at).max(at - self.region.max.as_vec2());
        outside.max_element().max(0.0) * self.frame.cell_length()
    }
}

/// How near to a link's entry a path has to lead. That may lie right at an edge.
pub(super) fn entry_reach(radius: f32, cell_length: f32) -> f32 {
    2.0 * radius + cell_length
}

impl Trip {
    /// Also returns how many searches that took. `snapshot` gives the grid of an index.
    ///
    /// It is A* over the links. A walk counts as a straight line until it comes up, and is only
    /// then searched.
    pub fn guide(
        &self,
        grids: &[GridPlace],
        joins: &[Join],
        mut snapshot: impl FnMut(usize, &Query) -> Snapshot,
    ) -> (Guidance, usize) {
        let hops = self.hops(grids, joins);
        let query = Query {
            allow_partial: true,
            ..self.query.clone()
        };
        let mut snapshots = HashMap::new();
        let mut seen = |grid: usize| {
            snapshots
                .entry(grid)
                .or_insert_with(|| snapshot(grid, &query))
                .clone()
        };
        let place_after = |hop: Option<usize>| {
            hop.map_or((self.grid, self.from), |hop| {
                (hops[hop].grids[1], hops[hop].link.to)
            })
        };
        // For each hop that has been made: the cost so far, and the first hop on the way to it.
        let mut made: HashMap<Option<usize>, (f32, Option<usize>)> = HashMap::new();
        let (mut open, mut searches) = (BinaryHeap::new(), 0);
        let mut newest = Some((None, 0.0, None));
        loop {
            if let Some((after, cost, first)) = newest.take() {
                made.insert(after, (cost, first));
                let (grid, at) = place_after(after);
                let onward = hops
                    .iter()
                    .enumerate()
                    .filter(|(_, hop)| hop.grids[0] == grid)
                    .map(|(index, hop)| {
                        (
                            Some(index),
                            at.distance(hop.link.from)
                                + cost_of(&hop.link)
                                + hop.link.to.distance(self.to),
                        )
                    });
                let to_goal =
                    at.distance(self.to) + SHORTFALL_COST * grids[grid].distance_to(self.to);
                for (hop, least) in onward.chain([(None, to_goal)]) {
                    open.push(Reverse((
                        (cost + least).to_bits(),
                        Leg {
                            after,
                            hop,
                            cost: None,
                        },
                    )));
                }
            }
            let Some(Reverse((_, leg))) = open.pop() else {
                let is_on_storey = grids[self.grid].storey == self.storey;
                return (
                    if is_on_storey {
                        Guidance::Stay
                    } else {
                        Guidance::NoWay
                    },
                    searches,
                );
            };
            let ((cost, first), (grid, at)) = (made[&leg.after], place_after(leg.after));
            match (leg.hop, leg.cost.map(f32::from_bits)) {
                (Some(_), _) if made.contains_key(&leg.hop) => {}
                (Some(_), Some(cost)) => newest = Some((leg.hop, cost, first.or(leg.hop))),
                (None, Some(_)) => {
                    let transfer = |hop: usize| Transfer {
                        link: hops[hop].link,
                        grid: grids[hops[hop].grids[1]].name,
                    };
                    return (
                        first.map_or(Guidance::Stay, |hop| Guidance::Leave(transfer(hop))),
                        searches,
                    );
                }
                (None, None) if grids[grid].storey != self.storey => {}
                (_, None) if searches >= MOST_SEARCHES => {}
                (hop, None) => {
                    searches += 1;
                    let found = match hop.map(|hop| &hops[hop]) {
                        Some(hop) => {
                            self.walk_to_link(&seen(grid), at, &hop.link, &seen(hop.grids[1]))
                        }
                        None => self.walk_to_goal(&seen(grid), at),
                    };
                    if let Some((walk, rest)) = found {
                        let leg = Leg {
                            cost: Some((cost + walk).to_bits()),
                            ..leg
                        };
                        open.push(Reverse(((cost + walk + rest).to_bits(), leg)));
                    }
                }
            }
        }
    }

    /// The cost up to the link's far end, and an estimate of the rest.
    fn walk_to_link(
        &self,
        grid: &Snapshot,
        from: Vec3,
        link: &Link,
        onward: &Snapshot,
    ) -> Option<(f32, f32)> {
        let radius = self.query.agent_radius;
        onward.is_walkable(link.to, radius / 16.0).then_some(())?;
        let path = grid.find_path(from, link.from);
        let gap = path.points.last()?.distance(link.from);
        let is_there =
            path.status == Status::Found || gap <= entry_reach(radius, grid.frame().cell_length());
        is_there.then(|| (path.cost + cost_of(link), link.to.distance(self.to)))
    }

    fn walk_to_goal(&self, grid: &Snapshot, from: Vec3) -> Option<(f32, f32)> {
        let path = grid.find_path(from, self.to);
        let gap = path.points.last()?.distance(self.to);
        Some((
            path.cost,
            if path.status == Status::Found {
                0.0
            } else {
                SHORTFALL_COST * gap
            },
        ))
    }

    fn hops(&self, grids: &[GridPlace], joins: &[Join]) -> Vec<Hop> {
        let mut hops = Vec::new();
        for &Join { link, storeys } in joins {
            let is_wide_enough = link.width == 0.0 || link.width >= 2.0 * self.query.agent_radius;
            if link.layers & self.query.link_mask == 0 || !is_wide_enough {
                continue;
            }
            let under = |end: Vec3, storeys: u32| {
                let holds = |grid: &GridPlace| {
                    storeys & 1 << grid.storey != 0 && grid.distance_to(end) == 0.0
                };
                Vec::from_iter((0..grids.len()).filter(|&index| holds(&grids[index])))
            };
            let ends = under(link.to, storeys[1]);
            for first in under(link.from, storeys[0]) {
                let may_join = |other: &&usize| {
                    **other != first
                        && (storeys[0] != storeys[1]
                            || grids[**other].storey == grids[first].storey)
                };
                for &second in ends.iter().filter(may_join) {
                    hops.push(Hop {
                        link,
                        grids: [first, second],
                    });
                    let back = Link {
                        from: link.to,
                        to: link.from,
                        ..link
                    };
                    hops.extend(link.two_way.then_some(Hop {
                        link: back,
                        grids: [second, first],
                    }));
                }
            }
        }
        hops
    }
}

fn cost_of(link: &Link) -> f32 {
    link.from.distance(link.to) * link.cost + link.extra_cost
}
