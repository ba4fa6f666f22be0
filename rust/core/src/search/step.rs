//! Expanding a node to its neighbours, one cell away.
//!
//! Which neighbours improve cannot be predicted, and a wrong guess costs the processor more than
//! testing all eight. So the tests here build bit masks and do not branch.

use std::f64::consts::SQRT_2;

use super::Snapshot;
use super::run::{Frontier, Run};
use super::visits::{Arrival, Spread};
use crate::cells::{Dir, Node, Place};
use crate::view::{JunctionId, MoveTile};

impl Snapshot {
    /// What entering each neighbour costs, for each unit of length. Only `moves` are meaningful.
    #[inline(always)]
    pub(super) fn units_around(&self, tile: &MoveTile, node: Node, moves: u8) -> [f64; 8] {
        let costs = &*self.sources.costs;
        if tile.holds_neighbours(node) {
            return {
                let classes = node.around(&tile.class);
                std::array::from_fn(|dir| costs.of(*classes[dir]))
            };
        }
        let mut units = [0.0; 8];
        for dir in Dir::each(moves) {
            let next = tile.step(node, dir);
            units[dir.index()] = costs.of(self.tile(next).class[next.slot()]);
        }
        units
    }

    /// Calls `visit` with each move's direction, end and cost for each unit of length.
    #[inline]
    pub(super) fn each_move(
        &self,
        tile: &MoveTile,
        node: Node,
        moves: u8,
        mut visit: impl FnMut(Dir, Node, f64),
    ) {
        let units = self.units_around(tile, node, moves);
        Dir::each(moves).for_each(|dir| visit(dir, tile.step(node, dir), units[dir.index()]));
    }
}

/// Jump point search's pruning, where neighbours' costs differ. A move is dropped when the cell
/// before has a cheaper way there, or an equal one that ends with a straight step.
#[inline(always)]
fn onward_across_costs(arrival: Dir, moves: u8, own: f64, units: &[f64; 8]) -> u8 {
    let unit = |dir: Dir| units[dir.index()];
    let keep = |dir: Dir, kept: bool| u8::from(kept) << dir.index();
    let mut onward = arrival.bit();
    for (flank, turn) in arrival.flanks().into_iter().zip([3, 1]) {
        let (side, behind) = (arrival.turned(turn), flank.turned(turn));
        let diagonally = flank.bit()
            | keep(
                side,
                unit(behind) > SQRT_2 * own + (SQRT_2 - 1.0) * unit(side),
            );
        let hidden = moves & behind.bit() == 0;
        let straight = keep(side, hidden | ((SQRT_2 - 1.0) * unit(side) >= own))
            | keep(
                flank,
                hidden | (SQRT_2 * (unit(side) - unit(flank)) > own - unit(flank)),
            );
        onward |= std::hint::select_unpredictable(arrival.is_diagonal(), diagonally, straight);
    }
    onward & moves
}

impl Run<'_> {
    #[inline(always)]
    pub fn step_from(
        &mut self,
        tile: &MoveTile,
        place: Place,
        cost: f64,
        arrival: Arrival,
        mut moves: u8,
    ) {
        let node = place.node;
        let units = self.snapshot.units_around(tile, node, moves);
        if let Some(dir) = arrival
            .dir()
            .filter(|_| self.jumps && !tile.is_amid_special(node))
        {
            moves = onward_across_costs(
                dir,
                moves,
                self.snapshot.sources.costs.of(tile.class[node.slot()]),
                &units,
            );
        }
        let costs: [f64; 8] =
            std::array::from_fn(|dir| cost + units[dir] * Dir::from_index(dir).length());
        if tile.holds_neighbours(node) && self.frontier.visits.spread() == Spread::SideBySide {
            let Frontier {
                visits, improved, ..
            } = &mut *self.frontier;
            visits.improve_around(place, moves, &costs, |next, cost| {
                improved.push((next, JunctionId::NONE, cost))
            });
        } else {
            Dir::each(moves).for_each(|dir| {
                self.offer(
                    tile.step(node, dir),
                    costs[dir.index()],
                    node,
                    Arrival::by(dir),
                )
            });
        }
    }
}
