use std::sync::Arc;

use glam::IVec2;

use super::edits::Edit;
use super::stamps::Stamps;
use super::tile::{Tile, rows};
use super::{Edits, Effect, Ground, Node, Rect, SOLID, Stamp, StampId, TILE_AREA};

/// Past this many new tiles, comparing them with the old ones would stall a frame.
const MOST_TILES_COMPARED: usize = 100;

/// What has happened to the composed cells, in the coordinates of nodes.
#[derive(Debug, Default)]
pub(crate) struct Changes {
    pub rects: Vec<Rect>,
    /// Each cell whose terrain changed, with the terrain before and after.
    pub cells: Vec<(Node, u8, u8)>,
    /// Heights or connections changed.
    pub reshaped: bool,
    /// Nothing of the old cells can be relied on.
    pub replaced: bool,
}

impl Changes {
    pub fn clear(&mut self) {
        self.rects.clear();
        self.cells.clear();
        (self.reshaped, self.replaced) = (false, false);
    }
}

/// Baked ground, areas, script edits and obstacles, and the cells that they make together.
#[derive(Debug, Default)]
pub(crate) struct Layers {
    baked: Ground,
    edits: Edits,
    stamps: Stamps,
    composed: Arc<Ground>,
    pub changes: Changes,
}

impl Layers {
    pub fn baked(&self) -> &Ground {
        &self.baked
    }

    pub fn composed(&self) -> &Arc<Ground> {
        &self.composed
    }

    pub fn edits(&self) -> &Edits {
        &self.edits
    }

    pub fn set_baked(&mut self, ground: Ground) {
        let before = std::mem::replace(&mut self.baked, ground);
        let same = |index: &usize| match (
            before.tiles.get(*index).and_then(Option::as_ref),
            self.baked.tiles.get(*index).and_then(Option::as_ref),
        ) {
            (Some(old), Some(new)) => {
                old.shares_shape(new) && Arc::ptr_eq(&old.terrain, &new.terrain)
            }
            (old, new) => old.is_none() && new.is_none(),
        };
        let new_tiles: Vec<_> = (0..before.tiles.len().max(self.baked.tiles.len()))
            .filter(|index| !same(index))
            .collect();
        if before.layout() != self.baked.layout()
            || before.has_heights != self.baked.has_heights
            || new_tiles.len() > MOST_TILES_COMPARED
        {
            self.composed = Arc::new(self.baked.clone());
            let overlays: Vec<_> = self
                .edits
                .extents()
                .chain(self.stamps.iter().map(|stamp| stamp.rect))
                .collect();
            overlays.into_iter().for_each(|cells| self.recompose(cells));
            self.changes = Changes {
                replaced: true,
                ..Changes::default()
            };
        } else {
            Arc::make_mut(&mut self.composed).reserve_floors(self.baked.floor_count());
            new_tiles
                .into_iter()
                .for_each(|index| self.adopt_tile(index));
        }
    }

    /// Brings one composed tile up to date with a newly baked one.
    fn adopt_tile(&mut self, index: usize) {
        let (extent, floor) = self.baked.layout().tile_extent(index);
        let new = self.baked.tiles.get(index).and_then(Option::as_ref);
        let old = &mut Arc::make_mut(&mut self.composed).tiles[index];
        let shape = |tile: Option<&Tile>, node: Node| {
            tile.and_then(|tile| Some((tile.height(node.slot())?, tile.sides(node))))
        };
        if !old
            .as_ref()
            .zip(new)
            .is_some_and(|(old, new)| old.shares_shape(new))
        {
            let differs = |at: &IVec2| {
                shape(old.as_ref(), Node::new(*at, floor)) != shape(new, Node::new(*at, floor))
            };
            let reshaped = extent
                .cells()
                .filter(differs)
                .map(Rect::of_cell)
                .fold(Rect::default(), Rect::union);
            if !reshaped.is_empty() {
                self.changes.reshaped = true;
                self.changes.rects.push(reshaped);
            }
        }
        *old = new.map(|new| match old.take() {
            Some(old) => Tile {
                terrain: old.terrain,
                shape: new.shape.clone(),
            },
            None => Tile::solid(new.shape.clone()),
        });
        self.recompose_piece(extent, floor);
    }

    pub fn set_edits(&mut self, edits: Edits) {
        let touched: Vec<_> = self.edits.extents().chain(edits.extents()).collect();
        self.edits = edits;
        touched.into_iter().for_each(|cells| self.recompose(cells));
    }

    pub fn set_solid(&mut self, cell: IVec2, floor: Option<u8>, solid: bool) {
        // Opening a cell that was baked open only undoes an edit: a wall baked there later still blocks.
        let mut baked = self
            .baked
            .column(cell)
            .map(|node| self.baked.terrain(node))
            .peekable();
        let undoes = !solid
            && floor.is_none()
            && baked.peek().is_some()
            && baked.all(|terrain| terrain != SOLID);
        drop(baked);
        self.edit(cell, floor, |edit| edit.solid = (!undoes).then_some(solid));
    }

    pub fn set_terrain(&mut self, cell: IVec2, floor: Option<u8>, terrain: u8) {
        self.edit(cell, floor, |edit| edit.terrain = terrain);
    }

    pub fn clear_edit(&mut self, cell: IVec2, floor: Option<u8>) {
        self.edit(cell, floor, |edit| *edit = Edit::default());
    }

    fn edit(&mut self, cell: IVec2, floor: Option<u8>, change: impl Fn(&mut Edit)) {
        self.edits.change(cell, floor, change);
        self.recompose(Rect::of_cell(cell));
    }

    pub fn is_obstacle(&self, id: StampId) -> bool {
        self.stamps
            .get(id)
            .is_some_and(|stamp| stamp.effect == Effect::Obstacle)
    }

    pub fn add_stamp(&mut self, stamp: Stamp) -> StampId {
        let rect = stamp.rect;
        let id = self.stamps.add(stamp);
        self.recompose(rect);
        id
    }

    pub fn replace_stamp(&mut self, id: StampId, stamp: Stamp) {
        let rect = stamp.rect;
        if let Some(before) = self.stamps.replace(id, stamp) {
            self.recompose(before);
            self.recompose(rect);
        }
    }

    pub fn remove_stamp(&mut self, id: StampId) {
        if let Some(rect) = self.stamps.remove(id) {
            self.recompose(rect);
        }
    }

    /// The cells as they would be if every obstacle were gone. `None` when there are none.
    pub fn without_obstacles(&self) -> Option<Ground> {
        let mut obstacles = self
            .stamps
            .iter()
            .filter(|stamp| stamp.effect == Effect::Obstacle)
            .peekable();
        obstacles.peek()?;
        let mut ground = Ground::clone(&self.composed);
        let layout = *ground.layout();
        for stamp in obstacles {
            for piece in layout.pieces(layout.local(stamp.rect)) {
                for floor in 0..ground.floor_count() {
                    if let Some(terrain) = self.compose(piece, floor, false) {
                        store(&mut ground, piece, floor, &terrain);
                    }
                }
            }
        }
        Some(ground)
    }

    fn recompose(&mut self, cells: Rect) {
        let layout = *self.baked.layout();
        for piece in layout.pieces(layout.local(cells)) {
            (0..self.baked.floor_count()).for_each(|floor| self.recompose_piece(piece, floor));
        }
    }

    fn recompose_piece(&mut self, piece: Rect, floor: usize) {
        let corner = Node::new(piece.min, floor);
        let (Some(terrain), Some(current)) =
            (self.compose(piece, floor, true), self.composed.tile(corner))
        else {
            return;
        };
        let mut changed = Rect::default();
        for (first, slots) in rows(piece)
            .filter(|(_, slots)| current.terrain[slots.clone()] != terrain[slots.clone()])
        {
            for (x, slot) in (first.x..)
                .zip(slots)
                .filter(|&(_, slot)| current.terrain[slot] != terrain[slot])
            {
                let at = IVec2::new(x, first.y);
                self.changes.cells.push((
                    Node::new(at, floor),
                    current.terrain[slot],
                    terrain[slot],
                ));
                changed = changed.union(Rect::of_cell(at));
            }
        }
        if !changed.is_empty() {
            store(Arc::make_mut(&mut self.composed), changed, floor, &terrain);
            self.changes.rects.push(changed);
        }
    }

    /// The terrains of a tile, right within `piece`.
    fn compose(&self, piece: Rect, floor: usize, with_obstacles: bool) -> Option<[u8; TILE_AREA]> {
        let tile = self.baked.tile(Node::new(piece.min, floor))?;
        let origin = self.baked.region().min;
        let cells = piece.moved(origin);
        let slot_of = |cell: IVec2| Node::new(cell - origin, floor).slot();
        let mut terrain = *tile.terrain;
        let mut solid = [false; TILE_AREA];
        for slot in rows(piece).flat_map(|(_, slots)| slots) {
            solid[slot] = terrain[slot] == SOLID;
            terrain[slot] = terrain[slot].max(1);
        }
        let stamps = self.stamps.touching(cells);
        let covered = |stamp: &Stamp, cell| {
            tile.height(slot_of(cell))
                .is_some_and(|height| stamp.covers(cell, height))
        };
        let paint = |terrain: &mut [u8; TILE_AREA], stamp: &Stamp, value| {
            let under = stamp
                .rect
                .intersection(cells)
                .cells()
                .filter(|&cell| covered(stamp, cell));
            under.for_each(|cell| terrain[slot_of(cell)] = value);
        };
        for stamp in &stamps {
            if let Effect::Area { terrain: value, .. } = stamp.effect {
                paint(&mut terrain, stamp, value);
            }
        }
        self.edits.each_in(cells, floor, |cell, edit| {
            let slot = slot_of(cell);
            solid[slot] = edit.solid.unwrap_or(solid[slot]);
            if edit.terrain != SOLID && terrain[slot] != SOLID {
                terrain[slot] = edit.terrain;
            }
        });
        for stamp in stamps
            .iter()
            .filter(|stamp| with_obstacles && stamp.effect == Effect::Obstacle)
        {
            paint(&mut terrain, stamp, SOLID);
        }
        for slot in rows(piece).flat_map(|(_, slots)| slots) {
            if solid[slot] || tile.height(slot).is_none() {
                terrain[slot] = SOLID;
            }
        }
        Some(terrain)
    }

    pub fn bytes(&self) -> usize {
        let tiles = self.composed.tiles.iter().zip(&self.baked.tiles);
        let own = tiles.filter(|(composed, baked)| matches!((composed, baked), (Some(a), Some(b)) if !Arc::ptr_eq(&a.terrain, &b.terrain)));
        self.baked.bytes()
            + own.count() * TILE_AREA
            + size_of_val(self.composed.tiles.as_slice())
            + self.edits.bytes()
            + self.stamps.bytes()
    }
}

fn store(ground: &mut Ground, piece: Rect, floor: usize, terrain: &[u8; TILE_AREA]) {
    let index = ground.layout().tile_of(Node::new(piece.min, floor));
    let Some(tile) = &mut ground.tiles[index] else {
        return;
    };
    let stored = Arc::make_mut(&mut tile.terrain);
    for slot in rows(piece).flat_map(|(_, slots)| slots) {
        stored[slot] = terrain[slot];
        ground.terrains.insert(terrain[slot]);
    }
}
