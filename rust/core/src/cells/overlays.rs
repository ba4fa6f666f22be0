//! What areas, script edits and obstacles make of baked ground.

use glam::IVec2;

use super::edits::Edit;
use super::stamps::Stamps;
use super::tile::rows;
use super::{
    Boundary, CellShape, Edits, Effect, Ground, MAX_FLOORS, Node, Rect, SOLID, Stamp, TILE_AREA,
};

/// An opened cell also loses the walls that lie along its edges, which are this near in cells.
const ALONG_EDGE: f64 = 0.01;

/// Everything that is laid over baked ground.
#[derive(Debug, Default)]
pub(super) struct Overlays {
    pub edits: Edits,
    pub stamps: Stamps,
    /// Which says what an edge lies between.
    pub shape: CellShape,
}

/// Lays overlays over one baked ground.
#[derive(Clone, Copy)]
pub(super) struct Composer<'a> {
    pub overlays: &'a Overlays,
    /// The whole cells or their exact ground.
    pub baked: &'a Ground,
    /// Edits name the floors of these.
    pub whole: &'a Ground,
}

impl Composer<'_> {
    /// The terrains of a tile, right within `piece`.
    pub fn terrains(
        &self,
        piece: Rect,
        floor: usize,
        with_obstacles: bool,
    ) -> Option<[u8; TILE_AREA]> {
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
        let stamps = self.overlays.stamps.touching(cells);
        let covered = |stamp: &Stamp, cell| {
            let height = tile.height(slot_of(cell));
            height.is_some_and(|height| stamp.covers(cell, height))
                && !(self.baked.is_exact() && stamp.is_outlined_in(cell))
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
        for cell in self.floored(cells) {
            (solid[slot_of(cell)], terrain[slot_of(cell)]) = (false, 1);
        }
        self.each_edit(cells, floor, |cell, edit| {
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

    /// Those of `cells` that an [`Effect::Floor`] opens.
    fn floored(&self, cells: Rect) -> Vec<IVec2> {
        let mut floored = Vec::new();
        for stamp in self.overlays.stamps.touching(cells) {
            if stamp.effect == Effect::Floor {
                let under = stamp.rect.intersection(cells).cells();
                floored.extend(under.filter(|&cell| stamp.covers(cell, 0.0)));
            }
        }
        floored
    }

    fn each_edit(&self, cells: Rect, floor: usize, mut visit: impl FnMut(IVec2, Edit)) {
        let edits = &self.overlays.edits;
        if !self.baked.is_exact() {
            return edits.each_in(cells, floor, visit);
        }
        // No floor has this number, so these are the edits of whole columns.
        edits.each_in(cells, MAX_FLOORS, &mut visit);
        for named in 0..self.whole.floor_count() {
            edits.each_in(cells, named, |cell, edit| {
                let is_meant = || self.twin_of(cell, named).map(Node::floor) == Some(floor);
                if edit != Edit::default() && is_meant() {
                    visit(cell, edit);
                }
            });
        }
    }

    /// The exact floor that stands for a floor of the whole cells.
    fn twin_of(&self, cell: IVec2, floor: usize) -> Option<Node> {
        let at = cell - self.whole.region().min;
        let height = self.whole.floor(Node::new(at, floor))?.height;
        self.baked.floor_nearest(at, height)
    }

    /// The boundaries of a tile of exact ground. `None` when they are the baked ones.
    pub fn boundaries(&self, tile: usize, with_obstacles: bool) -> Option<Vec<Boundary>> {
        let (extent, _) = self.baked.layout().tile_extent(tile);
        let cells = extent.moved(self.baked.region().min);
        let near = cells.grown(1).intersection(self.baked.region());
        let (opened, mut stamps) = (self.opened(near), self.overlays.stamps.touching(near));
        stamps.retain(|stamp| {
            stamp.outline.is_some() && (with_obstacles || stamp.effect != Effect::Obstacle)
        });
        if opened.is_empty() && stamps.is_empty() {
            return None;
        }
        let mut all = self.baked.boundaries_of(tile).to_vec();
        for node in opened {
            let cell = Rect::of_cell(self.baked.cell(node));
            let is_in_the_way = |boundary: &mut Boundary| {
                boundary.bounds().intersects(cell.grown(1))
                    && self.baked.floor_nearest(node.at(), boundary.height) == Some(node)
            };
            let cut: Vec<_> = all.extract_if(.., is_in_the_way).collect();
            all.extend(cut.iter().flat_map(|one| one.outside(cell, ALONG_EDGE)));
        }
        for outline in stamps.iter().filter_map(|stamp| stamp.outline.as_ref()) {
            outline.each_boundary(self.baked, |boundary| all.extend(boundary.within(cells)));
        }
        Some(all)
    }

    /// The exact floors in `cells` that were baked solid and that a script has opened.
    fn opened(&self, cells: Rect) -> Vec<Node> {
        let floored = self.floored(cells).into_iter();
        let mut opened = Vec::from_iter(floored.filter_map(|cell| self.twin_of(cell, 0)));
        for floor in 0..self.whole.floor_count() {
            self.overlays.edits.each_in(cells, floor, |cell, edit| {
                let Some(solid) = edit.solid else {
                    return;
                };
                let named = Node::new(cell - self.whole.region().min, floor);
                if self.whole.terrain(named) == SOLID
                    && let Some(node) = self.twin_of(cell, floor)
                {
                    opened.retain(|&other| other != node);
                    opened.extend((!solid).then_some(node));
                }
            });
        }
        opened
    }
}
