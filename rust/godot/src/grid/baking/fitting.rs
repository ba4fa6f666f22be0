//! The region and heights that hold a level, for the editor's button and for a running game.

use glam::IVec2;
use gridwalk::bake::leaves_out;
use gridwalk::grid::{Layout, Rect};

use crate::bake::Level;
use crate::grid::{GridNode, GridState};

/// The settings with which a grid holds its level.
#[derive(Clone, Copy)]
pub struct Fit {
    pub region: Rect,
    /// `bake_height` and `bake_depth`, in 3D. They are raised if need be, and never lowered.
    pub heights: Option<[f32; 2]>,
}

#[derive(Clone, Copy)]
pub enum Misfit {
    NoLevel,
    TooLarge(IVec2),
}

impl std::fmt::Display for Misfit {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::NoLevel => out.write_str(
                "There is nothing to fit to: Collision Mask matches no static collider.",
            ),
            Self::TooLarge(IVec2 { x, y }) => write!(
                out,
                "The level is {x} x {y} cells, which is too many for one grid. Raise Cell Size."
            ),
        }
    }
}

/// The most that `bake_height` and `bake_depth` take.
pub const MOST_HEIGHT: f32 = 10_000.0;

impl<G: GridNode> GridState<G> {
    pub fn fit_for(&self, level: Level) -> Result<Fit, Misfit> {
        let region = level.region.union(self.tiled_cells());
        if region.is_empty() {
            return Err(Misfit::NoLevel);
        }
        Layout::new(region).map_err(|_| Misfit::TooLarge(region.size()))?;
        let raised = |now: f32, needed: f32| match now < needed {
            true => needed.ceil().min(MOST_HEIGHT),
            false => now,
        };
        let heights = self.baking.recipe.walker.map(|walker| {
            [
                raised(walker.above, level.top),
                raised(walker.below, -level.bottom),
            ]
        });
        Ok(Fit { region, heights })
    }

    /// Whether the next bake will move the region to follow `level`.
    pub fn is_due_to_fit(&self, level: Level) -> bool {
        let moves = |fit: Fit| fit.region != self.baking.recipe.region;
        self.baking.fits_on_bake && self.fit_for(level).is_ok_and(moves)
    }

    /// Whether part of the level lies outside the region, by the editor's latest reading of it or
    /// else by the last bake.
    pub(in crate::grid) fn leaves_level_out(&self) -> bool {
        let region = self.baking.recipe.region;
        let has_colliders_outside = match self.drawing.level {
            Some(level) => leaves_out(region, level.region),
            None => self.baking.has_colliders_outside,
        };
        has_colliders_outside || leaves_out(region, self.tiled_cells())
    }

    /// Floor tiles have no colliders.
    fn tiled_cells(&self) -> Rect {
        self.baking.tiles.used_cells(self.grid.frame())
    }
}
