//! What walls leave of one cell for a body's centre.
//!
//! The cell's rim is cut into open arcs and blocked stretches. Two arcs are joined through the
//! cell unless one chain of touching barriers lies between them both ways around.

use glam::{DVec2, Vec2};

use crate::cells::{Node, Segment};
use crate::ordering::OrderBy;
use crate::surface::{Barrier, Footprint, Surface, centre_of, edge_of};

/// A gate has a bit for each of this many stretches of a side.
const STRETCHES: f64 = 64.0;
/// A shorter arc is a graze.
const SHORTEST_ARC: f64 = 1e-6;
/// A body is pushed out of walls this many times in the search for an island.
const ISLAND_MOVES: usize = 8;
/// And this much too far, so that it does not stand on the very edge.
const OVERSHOOT: f64 = 1.05;

/// One part of a cell.
#[derive(Clone, Copy)]
pub(super) struct Passage {
    /// A place in it, from the cell's centre.
    pub stand: Vec2,
    /// Bits run along +x or +y, so that the two cells at a side agree.
    pub gates: [u64; 4],
}

/// Places on the rim count from 0 to 4, a side at a time. An arc may end past 4.
#[derive(Clone, Copy)]
struct Arc {
    span: [f64; 2],
    /// A barrier in the blocked stretch that follows.
    then: usize,
    /// The first arc of its part.
    part: usize,
}

/// Scratch memory for [`Surveyor::survey`].
#[derive(Default)]
pub(super) struct Surveyor {
    blocked: Vec<([f64; 2], usize)>,
    arcs: Vec<Arc>,
    /// With a place on the rim of each.
    parts: Vec<(usize, DVec2)>,
    /// For each barrier, a number that it shares with those it touches in the cell.
    chains: Vec<usize>,
    polygons: [Vec<DVec2>; 3],
}

fn on_rim(node: Node, place: f64) -> DVec2 {
    edge_of(node.at(), place as usize % 4).at(place.fract())
}

/// Room in the middle of a cell whose whole rim is blocked, as on a small stepping stone.
fn island_in(node: Node, barriers: &[Barrier], footprint: &Footprint) -> Option<DVec2> {
    let (centre, mut at) = (centre_of(node), centre_of(node));
    for _ in 0..ISLAND_MOVES {
        match barriers
            .iter()
            .find_map(|barrier| footprint.way_out(barrier, at))
        {
            Some(way) => at += way * OVERSHOOT,
            None => return Some(at),
        }
        ((at - centre).abs().max_element() < 0.5).then_some(())?;
    }
    None
}

impl Surveyor {
    /// Adds the parts of the cell that a body can enter, the likeliest way through first.
    pub fn survey(
        &mut self,
        node: Node,
        barriers: &[Barrier],
        surface: Surface,
        footprint: &Footprint,
        passages: &mut Vec<Passage>,
    ) {
        self.find_arcs(node, barriers, footprint);
        if self.arcs.is_empty() {
            let stand = island_in(node, barriers, footprint).filter(|&at| surface.holds(node, at));
            return passages.extend(stand.map(|at| Passage {
                stand: (at - centre_of(node)).as_vec2(),
                gates: [0; 4],
            }));
        }
        if self.arcs.len() > 1 {
            self.find_chains(node, barriers, footprint);
            self.find_parts();
        }
        let arcs = &self.arcs;
        let arcs_of = |part: usize| arcs.iter().filter(move |arc| arc.part == part);
        let length = |arc: &Arc| arc.span[1] - arc.span[0];
        let anchor = |part: usize| {
            let longest = arcs_of(part).max_by(|a, b| length(a).total_cmp(&length(b)))?;
            Some(on_rim(node, longest.span[0].midpoint(longest.span[1])))
        };
        let worth = |part: usize| {
            let holds =
                |corner: f64| arcs_of(part).any(|arc| (arc.span[0]..arc.span[1]).contains(&corner));
            let corners = (0..8).filter(|&corner| holds(corner.into())).count();
            // A part around one corner can be passed in the next cells. Of two parts along a thin
            // wall, every cell keeps the one on the same side, so no corridor loses both its halves.
            let keeps_side = holds(3.0) || holds(7.0);
            let (count, total) =
                arcs_of(part).fold((0, 0.0), |(n, sum), arc| (n + 1, sum + length(arc)));
            (
                count > 1,
                corners > 1,
                corners > 0,
                keeps_side,
                (total * 1e6) as u32,
            )
        };
        self.parts.clear();
        let parts = (0..arcs.len()).filter_map(|part| Some((part, anchor(part)?)));
        self.parts
            .extend(parts.filter(|&(_, anchor)| surface.holds(node, anchor)));
        self.parts
            .order_by_key(|&(part, _)| std::cmp::Reverse(worth(part)));
        passages.extend(self.parts.iter().map(|&(part, anchor)| {
            let inwards = Segment::new(anchor, centre_of(node));
            let met = barriers
                .iter()
                .filter_map(|barrier| footprint.overlap(barrier, inwards));
            let free = met.map(|shares| shares[0] / 2.0).fold(1.0, f64::min);
            Passage {
                stand: ((anchor - inwards.to) * (1.0 - free.max(1e-6))).as_vec2(),
                gates: gates_of(arcs_of(part)),
            }
        }));
    }

    fn find_arcs(&mut self, node: Node, barriers: &[Barrier], footprint: &Footprint) {
        self.blocked.clear();
        for side in 0..4 {
            let edge = edge_of(node.at(), side);
            for (number, barrier) in barriers.iter().enumerate() {
                let overlap = footprint.overlap(barrier, edge);
                self.blocked.extend(
                    overlap.map(|shares| (shares.map(|share| side as f64 + share), number)),
                );
            }
        }
        self.blocked.order_by(|a, b| a.0[0].total_cmp(&b.0[0]));
        self.arcs.clear();
        let Some(&([first, mut reached], number)) = self.blocked.first() else {
            return self.arcs.push(Arc {
                span: [0.0, 4.0],
                then: 0,
                part: 0,
            });
        };
        for &([from, to], then) in self.blocked.iter().chain(&[([first + 4.0; 2], number)]) {
            if from - reached > SHORTEST_ARC {
                let part = self.arcs.len();
                self.arcs.push(Arc {
                    span: [reached, from],
                    then,
                    part,
                });
            }
            reached = reached.max(to);
        }
    }

    fn find_chains(&mut self, node: Node, barriers: &[Barrier], footprint: &Footprint) {
        self.chains.clear();
        self.chains.extend(0..barriers.len());
        let [own, common, spare] = &mut self.polygons;
        for (number, barrier) in barriers.iter().enumerate().skip(1) {
            own.clear();
            own.extend((0..4).map(|side| edge_of(node.at(), side).from));
            clip(own, spare, barrier, footprint);
            for (earlier, other) in barriers[..number].iter().enumerate() {
                let (kept, merged) = (self.chains[earlier], self.chains[number]);
                if kept != merged {
                    common.clone_from(own);
                    clip(common, spare, other, footprint);
                    if !common.is_empty() {
                        self.chains
                            .iter_mut()
                            .filter(|chain| **chain == merged)
                            .for_each(|chain| *chain = kept);
                    }
                }
            }
        }
    }

    fn find_parts(&mut self) {
        for later in 1..self.arcs.len() {
            let chain = |arc: &Arc| self.chains[arc.then];
            let is_joined = |&earlier: &usize| {
                let mut other_way = self.arcs[..earlier].iter().chain(&self.arcs[later..]);
                !other_way.any(|far| {
                    self.arcs[earlier..later]
                        .iter()
                        .any(|near| chain(near) == chain(far))
                })
            };
            if let Some(earlier) = (0..later).find(is_joined) {
                self.arcs[later].part = self.arcs[earlier].part;
            }
        }
    }
}

/// Cuts a convex polygon down to what `barrier` denies.
fn clip(
    polygon: &mut Vec<DVec2>,
    spare: &mut Vec<DVec2>,
    barrier: &Barrier,
    footprint: &Footprint,
) {
    for slab in footprint.slabs(barrier) {
        for (axis, most) in [(slab.axis, slab.high), (-slab.axis, -slab.low)] {
            let excess = |corner: DVec2| corner.dot(axis) - most;
            if polygon.iter().all(|&corner| excess(corner) <= 0.0) {
                continue;
            }
            std::mem::swap(polygon, spare);
            polygon.clear();
            for (&a, &b) in spare.iter().zip(spare.iter().cycle().skip(1)) {
                polygon.extend((excess(a) <= 0.0).then_some(a));
                if (excess(a) <= 0.0) != (excess(b) <= 0.0) {
                    polygon.push(a.lerp(b, excess(a) / (excess(a) - excess(b))));
                }
            }
        }
    }
}

fn gates_of<'a>(arcs: impl Iterator<Item = &'a Arc>) -> [u64; 4] {
    let mut gates = [0_u64; 4];
    for arc in arcs {
        for side in arc.span[0] as usize..arc.span[1].ceil() as usize {
            let [from, to] = arc.span.map(|place| (place - side as f64).clamp(0.0, 1.0));
            if to - from > SHORTEST_ARC / 2.0 {
                // Sides 1 and 2 run against their axes.
                let span = if (1..=2).contains(&(side % 4)) {
                    [1.0 - to, 1.0 - from]
                } else {
                    [from, to]
                };
                let [first, last] =
                    span.map(|share| ((share * STRETCHES) as u32).min(u64::BITS - 1));
                gates[side % 4] |= u64::MAX << first & u64::MAX >> (u64::BITS - 1 - last);
            }
        }
    }
    gates
}
