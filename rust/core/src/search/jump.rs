//! Jump point search over the stop bits of a view: a straight jump reads one word for each tile.

use std::f64::consts::SQRT_2;

use super::run::Run;
use super::visits::Arrival;
use crate::cells::{Dir, Node};
use crate::view::{MoveTile, Stop};

/// Where a jump began.
#[derive(Clone, Copy)]
pub(super) struct JumpStart {
    pub node: Node,
    /// The cost of each unit of length, which cannot change before a jump stops.
    pub unit: f64,
}

impl<'a> Run<'a> {
    #[inline(always)]
    pub fn jump_start(&self, node: Node, class: impl FnOnce() -> u8) -> JumpStart {
        let unit = match self.snapshot.mixed_costs {
            true => self.snapshot.sources.costs.of(class()),
            false => self.snapshot.cheapest,
        };
        JumpStart { node, unit }
    }

    #[inline(always)]
    pub fn jump_from(&mut self, tile: &'a MoveTile, origin: JumpStart, cost: f64, moves: u8) {
        for dir in Dir::each(moves) {
            match dir.index() {
                0 => self.jump_sideways::<0>(origin, tile, cost),
                1 => self.jump_sideways::<1>(origin, tile, cost),
                2 => self.jump_sideways::<2>(origin, tile, cost),
                3 => self.jump_sideways::<3>(origin, tile, cost),
                4 => self.jump_diagonally::<0, 1>(origin, tile, cost),
                5 => self.jump_diagonally::<1, 2>(origin, tile, cost),
                6 => self.jump_diagonally::<2, 3>(origin, tile, cost),
                _ => self.jump_diagonally::<3, 0>(origin, tile, cost),
            }
        }
    }

    // Inlined, the set-up of all eight moves would be done for each node.
    #[inline(never)]
    fn jump_sideways<const SIDE: usize>(&mut self, origin: JumpStart, tile: &MoveTile, cost: f64) {
        self.jump_straight::<SIDE, true>(origin, tile, origin.node, cost);
    }

    /// `from`, which is in `tile`, must have this move. Only with `NEAR_GOALS` can it stop at one.
    #[inline(always)]
    fn jump_straight<const SIDE: usize, const NEAR_GOALS: bool>(
        &mut self,
        origin: JumpStart,
        tile: &MoveTile,
        from: Node,
        cost: f64,
    ) {
        let dir = Dir::STRAIGHT[SIDE];
        let enough = || match self.spares_tiles {
            true => self.steps_to_level::<SIDE>(from).unwrap_or(1),
            false => i32::MAX,
        };
        let Stop { steps, is_junction } = self.snapshot.sources.view.stop_along::<SIDE>(
            self.snapshot.ground(),
            tile,
            from,
            enough,
        );
        let to_goals = self
            .steps_to_goals::<SIDE>(from)
            .filter(|&to_goals| NEAR_GOALS && to_goals <= steps);
        if to_goals.is_some() || is_junction {
            let steps = to_goals.unwrap_or(steps);
            self.offer(
                from.ahead(dir, steps),
                cost + origin.unit * f64::from(steps),
                origin.node,
                Arrival::by(dir),
            );
        }
    }

    /// The steps along `SIDE` to the next cell in the goals' bounds.
    #[inline(always)]
    fn steps_to_goals<const SIDE: usize>(&self, from: Node) -> Option<i32> {
        let (across, goals) = (1 - SIDE % 2, self.estimate.goals);
        let is_in_line = (goals.min[across]..goals.max[across]).contains(&from.at()[across]);
        is_in_line.then(|| self.steps_to_level::<SIDE>(from))?
    }

    /// The steps along `SIDE` until it is level with the goals' bounds.
    #[inline(always)]
    fn steps_to_level<const SIDE: usize>(&self, from: Node) -> Option<i32> {
        let (along, at, goals) = (SIDE % 2, from.at(), self.estimate.goals);
        let (low, high) = (
            goals.min[along] - at[along],
            goals.max[along] - 1 - at[along],
        );
        let (near, far) = if SIDE < 2 { (low, high) } else { (-high, -low) };
        (far >= 1).then_some(near.max(1))
    }

    /// The diagonal between sides `A` and `B`. What its straight jumps find is opened directly.
    #[inline(never)]
    fn jump_diagonally<const A: usize, const B: usize>(
        &mut self,
        origin: JumpStart,
        mut tile: &'a MoveTile,
        mut cost: f64,
    ) {
        let dir = Dir::DIAGONAL[A];
        let snapshot = self.snapshot;
        let mut node = origin.node;
        // Until it is level with the goals on either axis, no jump can meet them.
        let far = [
            self.steps_to_level::<A>(node),
            self.steps_to_level::<B>(node),
        ]
        .into_iter()
        .flatten()
        .fold(i32::MAX, i32::min);
        for step in 1..self.longest_diagonal() {
            let next = node.ahead(dir, 1);
            if !next.shares_tile(node) {
                tile = snapshot.tile(next);
            }
            node = next;
            cost += origin.unit * SQRT_2;
            let near_goals = step >= far;
            if tile.is_special(node) || near_goals && self.estimate.goals.contains(node.at()) {
                return self.offer(node, cost, origin.node, Arrival::by(dir));
            }
            let moves = tile.moves[node.slot()];
            if near_goals {
                self.jump_both::<A, B, true>(origin, tile, node, cost, moves);
            } else {
                self.jump_both::<A, B, false>(origin, tile, node, cost, moves);
            }
            if moves & dir.bit() == 0 {
                return;
            }
        }
        self.offer(
            node.ahead(dir, 1),
            cost + origin.unit * SQRT_2,
            origin.node,
            Arrival::by(dir),
        );
    }

    #[inline(always)]
    fn jump_both<const A: usize, const B: usize, const NEAR_GOALS: bool>(
        &mut self,
        origin: JumpStart,
        tile: &MoveTile,
        node: Node,
        cost: f64,
        moves: u8,
    ) {
        if moves & Dir::STRAIGHT[A].bit() != 0 {
            self.jump_straight::<A, NEAR_GOALS>(origin, tile, node, cost);
        }
        if moves & Dir::STRAIGHT[B].bit() != 0 {
            self.jump_straight::<B, NEAR_GOALS>(origin, tile, node, cost);
        }
    }

    /// A diagonal goes back in the queue after this many steps, so that one heading away from the
    /// goal, or over ground that is covered already, is not followed to its end.
    #[inline]
    fn longest_diagonal(&self) -> i32 {
        match (self.snapshot.mixed_costs, self.estimate.has_landmarks()) {
            (true, _) => 4,
            (false, true) => 12,
            (false, false) => 16,
        }
    }
}
