//! What a game asks of its bakes, and the region and heights that would hold its level.

use glam::{IVec2, Vec3Swizzles};

use super::job::BakeResult;
use super::settings::Settings;
use super::walker::Walker;
use crate::grid::{CellShape, Frame, Hexagons, Layout, Rect};

/// The furthest above and below its grid that a bake looks, in world units.
pub const MOST_HEIGHT: f32 = 10_000.0;
/// A level that ends this little past the edge of a cell does not need the next, in cells.
const OVERHANG: f32 = 0.005;

/// The choices that decide a grid's cells.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Recipe {
    /// The cells to bake.
    pub region: Rect,
    /// The side of a cell, in world units.
    pub cell_size: f32,
    /// The physics layers to read.
    pub mask: u32,
    /// `None` in 2D.
    pub walker: Option<Walker>,
    /// Whether to keep where walls and ledges really are.
    pub exact_walls: bool,
    /// Whether the cells are hexagons, and how those lie when no tile map says.
    pub has_hexagons: bool,
    /// See `has_hexagons`.
    pub is_flat_topped: bool,
    /// Whether each whole bake is fitted to the level first.
    pub fits_on_bake: bool,
}

/// Where a level lies.
#[derive(Clone, Copy)]
pub struct LevelExtent {
    /// The cells that hold its colliders.
    pub region: Rect,
    /// Of those colliders and the settings.
    pub fingerprint: u64,
    /// Its highest point above the grid, in world units.
    pub top: f32,
    /// Its lowest.
    pub bottom: f32,
}

impl LevelExtent {
    /// From a bake or an inspection of a grid at `frame`.
    pub fn of(outcome: &BakeResult, frame: &Frame) -> Self {
        let [low, high] = outcome.bounds.unwrap_or_default();
        let unit = frame.cells_to_world().matrix3.y_axis.length();
        Self {
            region: Rect {
                min: (low.xz() + OVERHANG).floor().as_ivec2(),
                max: (high.xz() - OVERHANG).ceil().as_ivec2(),
            },
            fingerprint: outcome.fingerprint,
            top: high.y * unit,
            bottom: low.y * unit,
        }
    }
}

/// Why a grid cannot be fitted to its level.
#[derive(Clone, Copy)]
pub enum Misfit {
    /// There is nothing to hold.
    NoLevel,
    /// It would take this many cells.
    TooLarge(IVec2),
}

impl Recipe {
    /// For a grid at `frame`.
    pub fn settings(&self, frame: Frame) -> Settings {
        Settings {
            frame,
            region: self.region,
            walker: self.walker,
            exact_walls: self.exact_walls && !frame.shape().is_hexagon(),
        }
    }

    /// That of its cells, unless a tile map says otherwise.
    pub fn shape(&self) -> CellShape {
        match self.has_hexagons {
            true => CellShape::Hexagon(Hexagons {
                is_flat_topped: self.is_flat_topped,
                ..Hexagons::default()
            }),
            false => CellShape::Square,
        }
    }

    /// The recipe that holds `level` and `more_cells`. Its heights are raised if need be, and
    /// never lowered.
    pub fn fitted(self, level: LevelExtent, more_cells: Rect) -> Result<Self, Misfit> {
        let region = level.region.union(more_cells);
        if region.is_empty() {
            return Err(Misfit::NoLevel);
        }
        Layout::new(region).map_err(|_| Misfit::TooLarge(region.size()))?;
        let raised = |now: f32, needed: f32| match now < needed {
            true => needed.ceil().min(MOST_HEIGHT),
            false => now,
        };
        let walker = self.walker.map(|walker| Walker {
            above: raised(walker.above, level.top),
            below: raised(walker.below, -level.bottom),
            ..walker
        });
        Ok(Self {
            region,
            walker,
            ..self
        })
    }
}
