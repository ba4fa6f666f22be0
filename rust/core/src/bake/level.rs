use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use glam::{DVec3, IVec2};

use super::exact::{ExactFloors, FlatBaker, Tracer};
use super::faces::Placed;
use super::hexagons::BoardBaker;
use super::settings::cuts;
use super::tile::TileBaker;
use super::walker::CellWalker;
use super::{Collider, Fingerprint, Settings, Shape, cover};
use crate::Error;
use crate::grid::{ExactPatch, Ground, LinkPatch, Patch, Rect, SOLID};
use crate::ordering::OrderBy;
use crate::pool::lock;

/// A collider with those of its parts that are near the baked cells.
struct Solid {
    placed: Placed,
    print: u64,
    cells: Rect,
    parts: Vec<(usize, Rect)>,
}

/// One tile of a bake.
#[derive(Clone, Debug, PartialEq)]
pub struct Baked {
    /// The whole cells.
    pub cells: Patch,
    /// With [`Settings::exact_walls`].
    pub exact: Option<ExactPatch>,
}

impl Baked {
    /// Replaces the tile's part of `ground`.
    pub fn write_to(&self, ground: &mut Ground) -> Result<(), Error> {
        ground.write(&self.cells)?;
        self.exact
            .iter()
            .try_for_each(|exact| ground.write_exact(exact))
    }
}

/// Colliders made ready for baking.
pub struct Level {
    settings: Settings,
    window: Rect,
    solids: Vec<Arc<Solid>>,
    /// By address. Holding each shape keeps its address from being used again.
    prints: HashMap<usize, (Fingerprint, Arc<Shape>)>,
    /// Working memory, which is slow to get from the system anew for each band.
    spare_tiles: Arc<Mutex<Vec<(TileBaker, Tracer, ExactFloors)>>>,
}

impl Level {
    /// Keeps what matters to the cells of `rect`.
    pub fn new(colliders: &[Collider], settings: Settings, rect: Rect) -> Self {
        let mut level = Self {
            settings,
            window: settings.reading(rect),
            solids: Vec::new(),
            prints: HashMap::new(),
            spare_tiles: Arc::default(),
        };
        level.extend(colliders);
        level
    }

    /// Takes in more colliders.
    pub fn extend(&mut self, colliders: &[Collider]) {
        for collider in colliders {
            let solid = self.solid(collider);
            self.solids.extend(solid.map(Arc::new));
        }
    }

    fn solid(&mut self, collider: &Collider) -> Option<Solid> {
        let Settings { frame, walker, .. } = self.settings;
        let (region, span) = (self.settings.surroundings(), self.settings.span());
        let placed = Placed::new(collider, &frame, region, span)?;
        // Parts above and below the span stay, as they tell a solid's inside from its outside.
        let (mut parts, mut heights) = (Vec::new(), cover::extent([]));
        for (part, [min, max]) in
            (0..placed.parts()).filter_map(|part| Some((part, placed.bounds(part)?)))
        {
            let cells = cover::cells_near([min, max]);
            if cells.intersects(self.window) {
                heights = [heights[0].min(min.y), heights[1].max(max.y)];
                parts.push((part, cells));
            }
        }
        let is_in_span = heights[1] >= span[0].into() && heights[0] <= span[1].into();
        if parts.is_empty() || (walker.is_some() && !is_in_span) {
            return None;
        }
        let Collider { shape, transform } = collider;
        let known = self.prints.entry(Arc::as_ptr(shape).addr());
        let (print, _) =
            known.or_insert_with(|| (Fingerprint::default().shape(shape), shape.clone()));
        Some(Solid {
            placed,
            print: print.transform(frame.world_to_cells() * *transform).value(),
            cells: parts
                .iter()
                .fold(Rect::default(), |all, &(_, cells)| all.union(cells)),
            parts,
        })
    }

    /// How many colliders reach the baked cells.
    pub fn collider_count(&self) -> usize {
        self.solids.len()
    }

    /// Changes when the settings or those colliders do, but not when all move with the grid.
    pub fn fingerprint(&self) -> Fingerprint {
        let prints = self.solids.iter().map(|solid| solid.print);
        self.settings
            .fingerprint()
            .whole(prints.fold(0, u64::wrapping_add))
    }

    /// Bakes one of [`Settings::bands`], a tile for each step of the iterator.
    pub fn bake(&self, band: Rect) -> impl Iterator<Item = Baked> + use<> {
        let settings = self.settings;
        let gait = settings
            .walker
            .map(|w| CellWalker::new(&w, &settings.frame));
        let near = Nearby::new(&self.solids, settings.window(band));
        let spare = self.spare_tiles.clone();
        tiles_of(band, settings.region).map(move |rect| {
            let window = settings.window(rect);
            if settings.frame.shape().is_hexagon() {
                let mut board = BoardBaker::new(settings.frame.shape(), rect, gait);
                near.faces(window, |corners, solid| {
                    board.add_face(corners, solid, near.solids[solid].placed.is_two_sided)
                });
                return Baked {
                    cells: board.finish(),
                    exact: None,
                };
            }
            let Some(gait) = &gait else {
                return near.bake_flat(rect, settings.exact_walls.then_some(window));
            };
            let (mut tile, mut tracer, mut floors) = lock(&spare).pop().unwrap_or_default();
            near.load(&mut tile, window, gait);
            let cells = tile.finish(rect, gait);
            let exact = settings.exact_walls.then(|| {
                let boundaries = tracer.trace(&tile, rect.grown(1).intersection(window), gait);
                floors.bake(&mut tile, boundaries, rect, gait)
            });
            lock(&spare).push((tile, tracer, floors));
            Baked { cells, exact }
        })
    }

    /// Generates the links of one of the [`Settings::bands`] of [`Settings::link_anchors`], a tile
    /// for each step of the iterator.
    pub fn links(&self, band: Rect) -> impl Iterator<Item = LinkPatch> + use<> {
        let (settings, jumper) = (self.settings, self.settings.jumper());
        let near = Nearby::new(&self.solids, settings.link_window(band));
        let spare = self.spare_tiles.clone();
        tiles_of(band, settings.region).filter_map(move |rect| {
            let (jumper, window) = (jumper.as_ref()?, settings.link_window(rect));
            let mut memory = lock(&spare).pop().unwrap_or_default();
            near.load(&mut memory.0, window, &jumper.gait);
            let links = jumper.links_in(&mut memory.0, rect);
            lock(&spare).push(memory);
            Some(LinkPatch { rect, links })
        })
    }
}

fn tiles_of(band: Rect, region: Rect) -> impl Iterator<Item = Rect> {
    cuts(region.min.x, band.min.x, band.max.x).map(move |(left, right)| Rect {
        min: band.min.with_x(left),
        max: band.max.with_x(right),
    })
}

/// What one band needs of a level.
struct Nearby {
    solids: Vec<Arc<Solid>>,
    /// A solid, a part of it and the part's cells.
    parts: Vec<(usize, usize, Rect)>,
}

impl Nearby {
    fn new(all: &[Arc<Solid>], window: Rect) -> Self {
        let near = all.iter().filter(|solid| solid.cells.intersects(window));
        let mut solids: Vec<_> = near.cloned().collect();
        // The physics server lists colliders in no fixed order.
        solids.order_by_key(|solid| solid.print);
        let mut parts = Vec::new();
        for (index, solid) in solids.iter().enumerate() {
            let near = solid
                .parts
                .iter()
                .filter(|(_, cells)| cells.intersects(window));
            parts.extend(near.map(|&(part, cells)| (index, part, cells)));
        }
        Self { solids, parts }
    }

    /// Exact walls are traced if they have a `window` to read.
    fn bake_flat(&self, rect: Rect, window: Option<Rect>) -> Baked {
        let mut terrains = vec![1; rect.area() as usize];
        let mut exact = window.map(FlatBaker::new);
        self.faces(window.unwrap_or(rect), |corners, _| {
            exact.iter_mut().for_each(|exact| exact.add_face(corners));
            for strip in cover::strips(corners, cover::flat_facing(corners), rect) {
                let start = rect.index_of(IVec2::new(strip.columns.start, strip.row));
                terrains[start..start + strip.columns.len()].fill(SOLID);
            }
        });
        Baked {
            cells: Patch::Flat { rect, terrains },
            exact: exact.map(|exact| exact.finish(rect)),
        }
    }

    fn load(&self, tile: &mut TileBaker, window: Rect, gait: &CellWalker) {
        tile.start(window);
        self.faces(window, |corners, solid| {
            tile.add_face(corners, solid as u32, &self.solids[solid].placed, gait);
        });
    }

    fn faces(&self, window: Rect, mut face: impl FnMut(&[DVec3], usize)) {
        let mut scratch = Vec::new();
        for &(solid, part, _) in self.parts.iter().filter(|part| part.2.intersects(window)) {
            let placed = &self.solids[solid].placed;
            placed.faces(part, &mut scratch, |corners| face(corners, solid));
        }
    }
}
