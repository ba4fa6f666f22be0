//! Straight jumps over the tiles' stop bits: one word is read for each tile.

use super::{MoveTile, View};
use crate::cells::{Dir, Ground, Node};

/// Where a straight jump ends.
#[derive(Clone, Copy)]
pub(crate) struct Stop {
    pub steps: i32,
    /// Otherwise it is a dead end.
    pub is_junction: bool,
}

impl View {
    /// `from`, which is in `tile`, must have this move. After `enough` steps, at least one, the end
    /// of a tile counts as a junction, so that the tiles beyond it need not be derived.
    #[inline(always)]
    pub fn stop_along<const SIDE: usize>(
        &self,
        ground: &Ground,
        tile: &MoveTile,
        from: Node,
        enough: impl Fn() -> i32,
    ) -> Stop {
        let (mut lane, mut length) = tile.lane_from::<SIDE>(from);
        lane.stops &= !1;
        let mut steps = 0;
        while lane.stops == 0 {
            steps += length as i32;
            if steps > enough() {
                return Stop {
                    steps: steps - 1,
                    is_junction: true,
                };
            }
            let next = from.ahead(Dir::STRAIGHT[SIDE], steps);
            (lane, length) = self.tile(ground, next).lane_from::<SIDE>(next);
        }
        let stop = lane.stops.trailing_zeros();
        Stop {
            steps: steps + stop as i32,
            is_junction: lane.junctions >> stop & 1 != 0,
        }
    }

    /// As [`Self::stop_along`], for any straight move. It takes no steps where the move is closed.
    pub fn stop_towards(&self, ground: &Ground, from: Node, side: Dir) -> Stop {
        let tile = self.tile(ground, from);
        match side.index() {
            _ if tile.moves[from.slot()] & side.bit() == 0 => Stop {
                steps: 0,
                is_junction: false,
            },
            0 => self.stop_along::<0>(ground, tile, from, || i32::MAX),
            1 => self.stop_along::<1>(ground, tile, from, || i32::MAX),
            2 => self.stop_along::<2>(ground, tile, from, || i32::MAX),
            _ => self.stop_along::<3>(ground, tile, from, || i32::MAX),
        }
    }
}
