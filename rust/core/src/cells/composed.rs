//! Baked ground with its overlays applied, kept up to date piece by piece.

use std::sync::Arc;

use glam::IVec2;

use super::edges::closed_exits;
use super::overlays::Composer;
use super::tile::{Tile, rows};
use super::{Boundaries, Ground, Node, Rect, TILE_AREA};
use crate::ordering::OrderBy;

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
    /// True walls came or went.
    pub rewalled: bool,
    /// Edges were closed or opened.
    pub has_new_edges: bool,
    /// Nothing of the old cells can be relied on.
    pub replaced: bool,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.rects.is_empty() && !self.replaced
    }

    pub fn clear(&mut self) {
        self.rects.clear();
        self.cells.clear();
        (
            self.reshaped,
            self.rewalled,
            self.has_new_edges,
            self.replaced,
        ) = Default::default();
    }
}

#[derive(Debug, Default)]
pub(crate) struct Composed {
    pub ground: Arc<Ground>,
    pub changes: Changes,
}

impl Composed {
    /// Catches up with the composer's baked ground, which was `before`.
    pub(super) fn rebase(&mut self, before: &Ground, composer: Composer) {
        let baked = composer.baked;
        let same = |index: &usize| match (
            before.tiles.get(*index).and_then(Option::as_ref),
            baked.tiles.get(*index).and_then(Option::as_ref),
        ) {
            (Some(old), Some(new)) => {
                old.shares_shape(new) && Arc::ptr_eq(&old.terrain, &new.terrain)
            }
            (old, new) => old.is_none() && new.is_none(),
        };
        let new_tiles: Vec<_> = (0..before.tiles.len().max(baked.tiles.len()))
            .filter(|index| !same(index))
            .collect();
        if before.layout() != baked.layout()
            || before.has_heights != baked.has_heights
            || new_tiles.len() > MOST_TILES_COMPARED
        {
            return self.restart(composer);
        }
        Arc::make_mut(&mut self.ground).reserve_floors(baked.floor_count());
        for &index in &new_tiles {
            self.adopt_tile(index, composer);
        }
        for tile in 0..baked.boundaries.len() {
            let has_new_floor = |index: &usize| index % baked.boundaries.len() == tile;
            let address = |ground: &Ground| ground.boundaries_of(tile).as_ptr();
            if address(before) != address(baked) || new_tiles.iter().any(has_new_floor) {
                self.recompose_boundaries(baked.layout().tile_extent(tile).0, composer);
            }
        }
    }

    fn restart(&mut self, composer: Composer) {
        let mut ground = composer.baked.clone();
        (ground.exact, ground.links) = Default::default();
        self.ground = Arc::new(ground);
        let stamps = composer.overlays.stamps.iter().map(|stamp| stamp.rect);
        let overlays: Vec<_> = composer.overlays.edits.extents().chain(stamps).collect();
        self.recompose(&overlays, composer);
        self.recompose_edges(composer.baked.region(), composer);
        self.changes = Changes {
            replaced: true,
            ..Changes::default()
        };
    }

    /// Brings one composed tile up to date with a newly baked one.
    fn adopt_tile(&mut self, index: usize, composer: Composer) {
        let (extent, floor) = composer.baked.layout().tile_extent(index);
        let new = self.cut_tile(index, composer);
        let new = new.as_ref();
        let old = &mut Arc::make_mut(&mut self.ground).tiles[index];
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
        self.recompose_piece(extent, floor, composer);
    }

    /// The baked tile, without the joins that edges have cut.
    fn cut_tile(&self, index: usize, composer: Composer) -> Option<Tile> {
        let (per_floor, is_square) = (
            self.ground.layout.tiles_per_floor(),
            !composer.overlays.shape.is_hexagon(),
        );
        let exits = self
            .ground
            .closed_exits
            .get(index % per_floor)
            .filter(|_| is_square);
        let baked = composer.baked.tiles.get(index)?.clone()?;
        Some(baked.cut_at(index / per_floor, exits.and_then(Option::as_deref)))
    }

    /// Catches up with the edges in the tiles that hold `cells`.
    pub(super) fn recompose_edges(&mut self, cells: Rect, composer: Composer) {
        let layers = [&composer.whole.edges, &composer.overlays.edits.edges];
        if self.ground.closed_exits.is_empty() && layers.iter().all(|edges| edges.is_empty()) {
            return;
        }
        let (layout, origin) = (self.ground.layout, self.ground.region().min);
        for piece in layout.pieces(layout.local(cells)) {
            let tile = layout.tile_of(Node::new(piece.min, 0));
            let extent = layout.tile_extent(tile).0;
            let new = closed_exits(
                composer.overlays.shape,
                extent.moved(origin),
                origin,
                layers,
            );
            let differs = |&at: &IVec2| {
                let node = Node::new(at, 0);
                self.ground.closed_exits(node) != new.as_ref().map_or(0, |new| new[node.slot()])
            };
            let changed = extent.cells().filter(differs).map(Rect::of_cell);
            let Some(changed) = changed.reduce(Rect::union) else {
                continue;
            };
            let all = &mut Arc::make_mut(&mut self.ground).closed_exits;
            all.resize(layout.tiles_per_floor(), None);
            all[tile] = new;
            for index in (tile..self.ground.tiles.len()).step_by(layout.tiles_per_floor()) {
                let cut = self.cut_tile(index, composer);
                if let Some((own, cut)) = Arc::make_mut(&mut self.ground).tiles[index]
                    .as_mut()
                    .zip(cut)
                {
                    own.shape = cut.shape;
                }
            }
            // The cell across a one-way edge loses its join too.
            self.changes
                .rects
                .push(changed.grown(1).intersection(layout.extent()));
            (self.changes.reshaped, self.changes.has_new_edges) = (true, true);
        }
    }

    /// Catches up with the overlays in each of `changed`.
    pub(super) fn recompose(&mut self, changed: &[Rect], composer: Composer) {
        let layout = *composer.baked.layout();
        for piece in changed
            .iter()
            .flat_map(|&cells| layout.pieces(layout.local(cells)))
        {
            for floor in 0..composer.baked.floor_count() {
                self.recompose_piece(piece, floor, composer);
            }
        }
        if composer.baked.is_exact() {
            let mut pieces: Vec<_> = changed
                .iter()
                .flat_map(|cells| layout.pieces(layout.local(cells.grown(1))))
                .collect();
            let tile = |piece: &Rect| layout.tile_of(Node::new(piece.min, 0));
            pieces.order_by_key(tile);
            for same in pieces.chunk_by(|a, b| tile(a) == tile(b)) {
                let piece = same.iter().copied().fold(Rect::default(), Rect::union);
                self.recompose_boundaries(piece, composer);
            }
        }
    }

    /// Those of the whole tile, of which only the ones in `piece` can have changed.
    fn recompose_boundaries(&mut self, piece: Rect, composer: Composer) {
        let tile = composer.baked.layout().tile_of(Node::new(piece.min, 0));
        let ground = Arc::make_mut(&mut self.ground);
        let old = ground.boundaries[tile].take();
        match composer.boundaries(tile, true) {
            Some(all) => ground.set_boundaries(tile, all),
            None => ground.boundaries[tile] = composer.baked.boundaries[tile].clone(),
        }
        let old = old.as_ref().map_or(&[][..], |old| old.all());
        let changed = Boundaries::difference(old, ground.boundaries_of(tile));
        let changed = ground.layout().local(changed).intersection(piece);
        if !changed.is_empty() {
            self.changes.rewalled = true;
            self.changes.rects.push(changed);
        }
    }

    fn recompose_piece(&mut self, piece: Rect, floor: usize, composer: Composer) {
        let (Some(terrain), Some(current)) = (
            composer.terrains(piece, floor, true),
            self.ground.tile(Node::new(piece.min, floor)),
        ) else {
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
            store(Arc::make_mut(&mut self.ground), changed, floor, &terrain);
            self.changes.rects.push(changed);
        }
    }

    /// What it does not share with `baked`.
    pub(super) fn bytes(&self, baked: &Ground) -> usize {
        let terrains = self.ground.tiles.iter().zip(&baked.tiles).filter(
            |pair| matches!(pair, (Some(a), Some(b)) if !Arc::ptr_eq(&a.terrain, &b.terrain)),
        );
        let boundaries = self.ground.boundaries.iter().zip(&baked.boundaries);
        let boundaries = boundaries.filter_map(|(own, baked)| {
            let own = own.as_ref()?;
            (!baked.as_ref().is_some_and(|baked| Arc::ptr_eq(own, baked))).then(|| own.bytes())
        });
        terrains.count() * TILE_AREA
            + boundaries.sum::<usize>()
            + size_of_val(self.ground.tiles.as_slice())
    }
}

pub(super) fn store(ground: &mut Ground, piece: Rect, floor: usize, terrain: &[u8; TILE_AREA]) {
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
