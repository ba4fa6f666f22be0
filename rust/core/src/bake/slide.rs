//! Where a sliding region goes, and what has to be baked when it has.

use glam::IVec2;

use super::Settings;
use crate::grid::{Layout, Rect};

/// A region follows its target in steps of one part in this many of its size.
const STEPS: i32 = 8;

/// `region`, moved by whole steps to have `cell` near its middle. It stays until `cell` is more than
/// a step from there, so that pacing to and fro bakes nothing.
pub fn region_following(region: Rect, cell: IVec2) -> Rect {
    let (size, bounds) = (region.size(), Layout::bounds());
    let step = (size / STEPS).max(IVec2::ONE);
    let offset = cell.clamp(bounds.min, bounds.max) - (region.min + size / 2);
    let steps = (offset + offset.signum() * step / 2) / step;
    let shift = IVec2::select(offset.abs().cmpgt(step), steps * step, IVec2::ZERO);
    Rect::new(
        (region.min + shift).clamp(bounds.min, bounds.max - size),
        size,
    )
}

impl Settings {
    /// The cells to bake for a ground that had the region `old`. No two overlap.
    pub fn strips_after(&self, old: Rect) -> Vec<Rect> {
        let region = self.region;
        // Cells at an edge are baked without their neighbours, so those of each old and new edge are baked again.
        let (shared, seam) = (region.intersection(old), self.margin());
        let kept = Rect {
            min: IVec2::select(old.min.cmpne(region.min), shared.min + seam, shared.min),
            max: IVec2::select(old.max.cmpne(region.max), shared.max - seam, shared.max),
        };
        region.without(kept).collect()
    }
}
