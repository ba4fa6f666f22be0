use std::sync::Arc;

use glam::IVec2;

use super::composed::{Composed, store};
use super::edits::Edit;
use super::overlays::{Composer, Overlays};
use super::{CellShape, Edge, Edits, Effect, Ground, Rect, SOLID, Stamp, StampId};

/// Baked ground, areas, script edits and obstacles, and the cells that they make together.
#[derive(Debug, Default)]
pub(crate) struct Layers {
    baked: Ground,
    overlays: Overlays,
    pub whole: Composed,
    /// With no region unless the bake has exact walls.
    pub exact: Composed,
}

impl Layers {
    pub fn baked(&self) -> &Ground {
        &self.baked
    }

    pub fn composed(&self) -> &Arc<Ground> {
        &self.whole.ground
    }

    pub fn has_exact_walls(&self) -> bool {
        self.exact.ground.is_exact()
    }

    pub fn composed_for(&self, is_exact: bool) -> &Arc<Ground> {
        if is_exact {
            &self.exact.ground
        } else {
            &self.whole.ground
        }
    }

    /// The composed ground with the true walls, if there is one.
    pub fn truest(&self) -> &Arc<Ground> {
        self.composed_for(self.has_exact_walls())
    }

    pub fn edits(&self) -> &Edits {
        &self.overlays.edits
    }

    pub fn set_baked(&mut self, ground: Ground) {
        let before = std::mem::replace(&mut self.baked, ground);
        let composer = composer(&self.overlays, &self.baked);
        self.whole.rebase(&before, composer);
        if before.exact().is_some() || self.baked.exact().is_some() {
            let none = Ground::default();
            let baked = self.baked.exact().unwrap_or(&none);
            let before = before.exact().unwrap_or(&none);
            self.exact.rebase(before, Composer { baked, ..composer });
        }
        if !before.edges.is_clone_of(&self.baked.edges) {
            self.recompose_edges(self.baked.region());
        }
    }

    pub fn set_shape(&mut self, shape: CellShape) {
        if std::mem::replace(&mut self.overlays.shape, shape) != shape {
            let baked = std::mem::take(&mut self.baked);
            self.set_baked(Ground::default());
            self.set_baked(baked);
        }
    }

    /// With no `edge`, it goes back to what was baked.
    pub fn edit_edge(&mut self, [cell, neighbour]: [IVec2; 2], edge: Option<Edge>) {
        let edges = &mut self.overlays.edits.edges;
        edges.remove(cell, neighbour);
        edges.remove(neighbour, cell);
        edge.into_iter().for_each(|edge| edges.insert(edge));
        self.recompose_edges(Rect::of_cell(cell).union(Rect::of_cell(neighbour)));
    }

    fn recompose_edges(&mut self, cells: Rect) {
        let composer = composer(&self.overlays, &self.baked);
        self.whole.recompose_edges(cells, composer);
        if let Some(baked) = self.baked.exact() {
            self.exact
                .recompose_edges(cells, Composer { baked, ..composer });
        }
    }

    pub fn set_edits(&mut self, edits: Edits) {
        let touched: Vec<_> = self.edits().extents().chain(edits.extents()).collect();
        self.overlays.edits = edits;
        self.recompose(&touched);
        self.recompose_edges(self.baked.region());
    }

    pub fn set_solid(&mut self, cells: Rect, floor: Option<u8>, solid: bool) {
        self.edit(cells, floor, |baked, cell, edit| {
            // Opening a cell that was baked open only undoes an edit: a wall baked there later still blocks.
            let mut baked = baked
                .column(cell)
                .map(|node| baked.terrain(node))
                .peekable();
            let undoes = !solid
                && floor.is_none()
                && baked.peek().is_some()
                && baked.all(|terrain| terrain != SOLID);
            edit.solid = (!undoes).then_some(solid);
        });
    }

    pub fn set_terrain(&mut self, cells: Rect, floor: Option<u8>, terrain: u8) {
        self.edit(cells, floor, |_, _, edit| edit.terrain = terrain);
    }

    pub fn clear_edits(&mut self, cells: Rect, floor: Option<u8>) {
        self.edit(cells, floor, |_, _, edit| *edit = Edit::default());
        let listed = self
            .edits()
            .transparent_cells
            .iter()
            .map(|&cell| IVec2::from(cell));
        let cleared = match cells.area() {
            _ if floor.is_some() => Vec::new(),
            1 => vec![cells.min],
            _ => listed.filter(|&cell| cells.contains(cell)).collect(),
        };
        cleared
            .into_iter()
            .for_each(|cell| self.set_transparent(cell, false));
    }

    pub fn set_transparent(&mut self, cell: IVec2, is_transparent: bool) {
        let cells = Arc::make_mut(&mut self.overlays.edits.transparent_cells);
        match is_transparent {
            true => cells.insert(cell.into()),
            false => cells.remove(&cell.to_array()),
        };
    }

    fn edit(&mut self, cells: Rect, floor: Option<u8>, change: impl Fn(&Ground, IVec2, &mut Edit)) {
        let edits = &mut self.overlays.edits;
        edits.change_all(cells, floor, |cell, edit| change(&self.baked, cell, edit));
        self.recompose(&[cells]);
    }

    pub fn is_obstacle(&self, id: StampId) -> bool {
        let stamp = self.overlays.stamps.get(id);
        stamp.is_some_and(|stamp| stamp.effect == Effect::Obstacle)
    }

    pub fn add_stamp(&mut self, stamp: Stamp) -> StampId {
        let rect = stamp.rect;
        let id = self.overlays.stamps.add(stamp);
        self.recompose(&[rect]);
        id
    }

    pub fn replace_stamp(&mut self, id: StampId, stamp: Stamp) {
        let rect = stamp.rect;
        if let Some(before) = self.overlays.stamps.replace(id, stamp) {
            self.recompose(&[before, rect]);
        }
    }

    pub fn remove_stamp(&mut self, id: StampId) {
        if let Some(rect) = self.overlays.stamps.remove(id) {
            self.recompose(&[rect]);
        }
    }

    /// [`Self::composed_for`] as it would be if every obstacle were gone. `None` when there are none.
    pub fn without_obstacles(&self, is_exact: bool) -> Option<Ground> {
        let stamps = self.overlays.stamps.iter();
        let mut obstacles = stamps
            .filter(|stamp| stamp.effect == Effect::Obstacle)
            .peekable();
        obstacles.peek()?;
        let mut ground = Ground::clone(self.composed_for(is_exact));
        let composer = Composer {
            baked: self
                .baked
                .exact()
                .filter(|_| is_exact)
                .unwrap_or(&self.baked),
            ..composer(&self.overlays, &self.baked)
        };
        let layout = *ground.layout();
        for stamp in obstacles {
            for piece in layout.pieces(layout.local(stamp.rect)) {
                for floor in 0..ground.floor_count() {
                    if let Some(terrain) = composer.terrains(piece, floor, false) {
                        store(&mut ground, piece, floor, &terrain);
                    }
                }
            }
        }
        for tile in 0..ground.boundaries.len() {
            match composer.boundaries(tile, false) {
                Some(all) => ground.set_boundaries(tile, all),
                None => ground.boundaries[tile] = composer.baked.boundaries[tile].clone(),
            }
        }
        Some(ground)
    }

    fn recompose(&mut self, changed: &[Rect]) {
        let composer = composer(&self.overlays, &self.baked);
        self.whole.recompose(changed, composer);
        if let Some(baked) = self.baked.exact() {
            self.exact
                .recompose(changed, Composer { baked, ..composer });
        }
    }

    pub fn bytes(&self) -> usize {
        self.baked.bytes()
            + self.whole.bytes(&self.baked)
            + self
                .baked
                .exact()
                .map_or(0, |exact| self.exact.bytes(exact))
            + self.overlays.edits.bytes()
            + self.overlays.stamps.bytes()
    }
}

fn composer<'a>(overlays: &'a Overlays, whole: &'a Ground) -> Composer<'a> {
    Composer {
        overlays,
        baked: whole,
        whole,
    }
}
