//! A snapshot with further cells closed, which the grid never hears of.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};

use super::Snapshot;
use crate::cells::{Node, Rect, TILE_SHIFT};
use crate::view::Upkeep;

impl Snapshot {
    /// The floors that a body of `radius` stands on: that of its `feet`, and those whose middles
    /// it covers.
    pub(crate) fn floors_under(&self, feet: Vec3, radius: f32) -> impl Iterator<Item = Node> {
        let (point, ground) = (self.frame().to_cells(feet), self.ground());
        let (home, radius) = (
            point.xz().floor().as_ivec2(),
            self.frame().radius_in_cells(radius),
        );
        let around = Rect::of_cell(home).grown(radius.min(f32::from(u8::MAX)) as i32 + 1);
        (around.intersection(ground.region()).cells())
            .filter(move |&cell| {
                cell == home || (cell.as_vec2() + 0.5).distance(point.xz()) < radius
            })
            .flat_map(|cell| ground.column(cell))
            .filter(move |&node| (ground.height(node) - point.y).abs() <= self.stature().sink())
    }

    /// Closing cells makes no way shorter, so the landmarks still hold.
    pub(crate) fn with_closed(&self, floors: impl Iterator<Item = Node>) -> Self {
        let mut closed = self.clone();
        let sources = &mut closed.sources;
        let mut by_tile = BTreeMap::<_, Rect>::new();
        for node in floors {
            Arc::make_mut(&mut sources.ground).close(node);
            let changed = by_tile
                .entry((node.at() >> TILE_SHIFT).to_array())
                .or_default();
            *changed = changed.union(Rect::of_cell(node.at()));
        }
        let (links, changed) = (
            sources.view.links.clone(),
            Vec::from_iter(by_tile.into_values()),
        );
        Arc::make_mut(&mut sources.view).update(&sources.ground, &links, &changed, Upkeep::Patch);
        sources.hierarchy = None;
        closed
    }
}
