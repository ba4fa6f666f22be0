//! Searches again for those who want any short cut that a change of the grid has opened.

use glam::{Vec3, Vec3Swizzles};

use super::agent::Agent;
use crate::grid::{Frame, Rect};
use crate::search::Path;

/// So many such searches begin in one tick, at the most.
const MOST_IN_A_TICK: usize = 4;
/// The least time between two of one agent, in seconds.
pub(super) const PAUSE: f32 = 0.5;

/// One agent's look-out for short cuts.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ShortCutWatch {
    /// A change since its last search may have opened one.
    pub is_due: bool,
    /// Of the path that it walks.
    cost: f32,
    length: f32,
}

/// A change of the grid.
#[derive(Clone, Copy)]
pub(super) struct Change<'a> {
    pub cells: &'a [Rect],
    pub frame: &'a Frame,
    /// The least that a unit of length costs. Zero where a link may save any amount.
    pub cheapest: f32,
}

impl ShortCutWatch {
    pub fn note_path(&mut self, path: &Path) {
        (self.cost, self.length) = (path.cost, path.length);
    }

    /// For an agent that has `left` to walk from the first point to its goal, the second.
    pub fn note_change(&mut self, change: Change, ends: [Vec3; 2], left: f32) {
        // A cheaper way is no longer than this, which keeps it within an ellipse around the ends.
        let longest = self.cost / change.cheapest - (self.length - left).max(0.0);
        let may_help = |cells: &Rect| {
            let (min, max) = (cells.min - 1, cells.max);
            let corners = [min, max, min.with_x(max.x), min.with_y(max.y)];
            let corners = corners.map(|cell| change.frame.centre(cell, 0.0).xz());
            let middle = (corners[0] + corners[1]) / 2.0;
            let reach = corners.map(|corner| corner.distance(middle));
            let reach = reach.into_iter().fold(0.0, f32::max);
            let by_middle: f32 = ends.iter().map(|end| end.xz().distance(middle)).sum();
            change.cheapest == 0.0 || by_middle - 2.0 * reach < longest
        };
        self.is_due = self.is_due || change.cells.iter().any(may_help);
    }
}

/// Shares the searches of a tick out among a crowd's agents, in turn.
#[derive(Debug, Default)]
pub(super) struct ShortCutRota {
    /// Some agent may still want one.
    pub is_open: bool,
    next: usize,
}

impl ShortCutRota {
    pub fn serve(&mut self, agents: &mut [Agent]) {
        if !std::mem::take(&mut self.is_open) {
            return;
        }
        let (first, mut served) = (self.next.min(agents.len()), 0);
        for index in (first..agents.len()).chain(0..first) {
            let agent = &mut agents[index];
            self.is_open |= agent.short_cuts.is_due;
            if agent.short_cuts.is_due && agent.seek_short_cut() {
                (self.next, served) = (index + 1, served + 1);
                if served == MOST_IN_A_TICK {
                    return;
                }
            }
        }
    }
}
