//! A bake on the workers.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard};

use glam::Vec3;

use super::{Baked, Collider, Fingerprint, Level, Settings, bounds_in};
use crate::grid::{Edge, Ground, LinkPatch, Patch, Rect, SOLID};
use crate::pool::{Pool, Signal, lock, share_core};

const JOBS_BETWEEN_TILES: usize = 4;

/// One of [`Settings::bands`].
#[derive(Clone, Debug)]
pub struct Band {
    /// Its cells.
    pub rect: Rect,
    /// In 2D, the terrain of each cell that no collider blocks, row by row. `None` is terrain 1.
    pub terrains: Option<Vec<u8>>,
    /// In 2D, those that its cells' tiles name.
    pub edges: Vec<Edge>,
    /// Whether it stands for the generated links that are anchored there, in place of the cells.
    pub is_for_links: bool,
}

/// A finished bake. The figures describe the bands that it baked.
#[derive(Debug)]
pub struct BakeResult {
    /// The new cells. An inspection has none.
    pub ground: Option<Ground>,
    /// A checksum of the colliders and the settings.
    pub fingerprint: u64,
    /// How many shapes reached the cells.
    pub colliders: usize,
    /// How many open floors they made.
    pub open_floors: usize,
    /// With no ground to bake: the corners of a box around all the colliders, in cell space.
    pub bounds: Option<[Vec3; 2]>,
}

/// The workers stopped without an outcome.
#[derive(Debug, thiserror::Error)]
#[error("the bake was abandoned by its worker threads")]
pub struct Abandoned;

/// A bake under way. It is fed while the level is still being read, so that the workers need not
/// wait for all of it. Dropping it stops the work.
pub struct Job(Arc<Work>);

struct Work {
    settings: Settings,
    /// Only workers lock these two, since they hold them for long.
    level: Mutex<(Level, Vec<Collider>)>,
    ground: Option<Mutex<Ground>>,
    desk: Mutex<Desk>,
    unwanted: Signal,
    closing: Signal,
}

#[derive(Default)]
struct Desk {
    colliders: Vec<Collider>,
    bands: VecDeque<Band>,
    is_closed: bool,
    /// Workers that have been asked to run and have not left.
    workers: usize,
    bands_done: usize,
    open_floors: usize,
    terrains_print: u64,
    outcome: Option<BakeResult>,
}

impl Job {
    /// The bands will lie in `rect`, or in its link anchors, and be written over `ground`. With no ground, the job only
    /// finds the fingerprint and the bounds.
    pub fn new(pool: &Pool, mut settings: Settings, rect: Rect, ground: Option<Ground>) -> Self {
        // A refresh cannot give exact walls to ground that was baked without them.
        settings.exact_walls &= ground
            .as_ref()
            .is_some_and(|ground| ground.exact().is_some());
        Self(Arc::new(Work {
            settings,
            level: Mutex::new((Level::new(&[], settings, rect), Vec::new())),
            ground: ground.map(Mutex::new),
            desk: Mutex::default(),
            unwanted: Signal::default(),
            closing: pool.closing(),
        }))
    }

    /// Every collider that touches `bands` must be in this call or an earlier one. Nothing
    /// is fed after the call that `is_last`.
    pub fn feed(&self, pool: &Pool, colliders: Vec<Collider>, bands: Vec<Band>, is_last: bool) {
        let mut desk = lock(&self.0.desk);
        desk.colliders.extend(colliders);
        desk.bands.extend(bands);
        desk.is_closed = is_last;
        let wanted = desk.bands.len().max(is_last.into());
        let hired = pool
            .workers()
            .max(1)
            .saturating_sub(desk.workers)
            .min(wanted);
        desk.workers += hired;
        drop(desk);
        for work in std::iter::repeat_n(self.0.clone(), hired) {
            pool.spawn(move || work.run());
        }
    }

    /// How many bands the workers have finished.
    pub fn bands_done(&self) -> usize {
        lock(&self.0.desk).bands_done
    }

    /// `None` until the last band is done.
    pub fn take(&mut self) -> Result<Option<BakeResult>, Abandoned> {
        let is_idle = Arc::get_mut(&mut self.0).is_some();
        let mut desk = lock(&self.0.desk);
        match desk.outcome.take() {
            None if is_idle && desk.is_closed => Err(Abandoned),
            outcome => Ok(outcome),
        }
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.0.unwanted.raise();
    }
}

impl Work {
    fn is_stopped(&self) -> bool {
        self.unwanted.is_raised() || self.closing.is_raised()
    }

    /// A slide starts from the ground of another region, which takes too long to copy in a frame.
    fn laid_out<'a>(&self, ground: &'a Mutex<Ground>) -> MutexGuard<'a, Ground> {
        let (mut ground, region) = (lock(ground), self.settings.region);
        // A refresh that outlives the cells must not bring any back.
        if ground.region() != region
            && !ground.region().is_empty()
            && let Ok(relaid) = ground.relaid(region)
        {
            *ground = relaid;
        }
        ground
    }

    fn run(&self) {
        while !self.is_stopped() {
            let mut held = lock(&self.level);
            let (level, seen) = &mut *held;
            let mut desk = lock(&self.desk);
            let (new, band) = (std::mem::take(&mut desk.colliders), desk.bands.pop_front());
            desk.workers -= usize::from(band.is_none());
            let is_over = desk.is_closed && desk.workers == 0;
            drop(desk);
            level.extend(&new);
            seen.extend(new.into_iter().filter(|_| self.ground.is_none()));
            match band {
                Some(band) if band.is_for_links => {
                    let patches = level.links(band.rect);
                    drop(held);
                    self.link(patches);
                }
                Some(band) => {
                    let tiles = level.bake(band.rect);
                    drop(held);
                    self.bake(&band, tiles);
                }
                None if is_over => return self.finish(level, seen),
                None => return,
            }
        }
    }

    fn bake(&self, band: &Band, tiles: impl Iterator<Item = Baked>) {
        let mut floors = 0;
        if let Some(ground) = &self.ground {
            for mut tile in tiles.take_while(|_| !self.is_stopped()) {
                band.paint(&mut tile.cells);
                if let Some(exact) = &mut tile.exact {
                    band.paint(&mut exact.cells);
                }
                floors += open_floors(&tile.cells);
                let written = tile.write_to(&mut self.laid_out(ground));
                written.expect("a baked patch is well formed");
                let_others_through();
            }
            self.laid_out(ground)
                .edges_mut()
                .replace(band.rect, &band.edges);
        }
        let print = band.terrains.as_deref().map_or(0, |terrains| {
            let facts = [band.rect.min.y as u64, crc32fast::hash(terrains).into()];
            let edge = |edge: &Edge| {
                let (cell, way) = (edge.cell, edge.neighbour - edge.cell);
                [
                    cell.x,
                    cell.y,
                    way.x,
                    way.y,
                    edge.blocks_exit.into(),
                    edge.blocks_entry.into(),
                ]
                .map(|fact| fact as u64)
            };
            Fingerprint::default()
                .wholes(facts)
                .wholes(band.edges.iter().flat_map(edge))
                .value()
        });
        let mut desk = lock(&self.desk);
        desk.bands_done += 1;
        desk.open_floors += floors;
        desk.terrains_print ^= print;
    }

    fn link(&self, patches: impl Iterator<Item = LinkPatch>) {
        if let Some(ground) = &self.ground {
            for patch in patches.take_while(|_| !self.is_stopped()) {
                self.laid_out(ground).write_links(&patch);
                let_others_through();
            }
        }
        lock(&self.desk).bands_done += 1;
    }

    fn finish(&self, level: &Level, colliders: &[Collider]) {
        let ground = self
            .ground
            .as_ref()
            .map(|ground| self.laid_out(ground).clone());
        let (print, bounds) = (
            level.fingerprint(),
            bounds_in(colliders, &self.settings.frame),
        );
        let mut desk = lock(&self.desk);
        desk.outcome = Some(BakeResult {
            ground,
            fingerprint: print.whole(desk.terrains_print).value(),
            colliders: level.collider_count(),
            open_floors: desk.open_floors,
            bounds,
        });
    }
}

impl Band {
    fn paint(&self, patch: &mut Patch) {
        if let (Some(painted), Patch::Flat { rect, terrains }) = (&self.terrains, patch) {
            for (cell, terrain) in rect.cells().zip(terrains).filter(|(_, t)| **t != SOLID) {
                *terrain = painted[self.rect.index_of(cell)];
            }
        }
    }
}

/// Path requests share these threads, and must not wait for a long bake.
fn let_others_through() {
    share_core();
    let others = std::iter::from_fn(rayon::yield_now).take(JOBS_BETWEEN_TILES);
    others
        .take_while(|&turn| turn == rayon::Yield::Executed)
        .for_each(drop);
}

fn open_floors(patch: &Patch) -> usize {
    match patch {
        Patch::Flat { terrains, .. } => terrains.iter().filter(|&&t| t != SOLID).count(),
        Patch::Columns { floors, .. } => floors.iter().filter(|f| f.terrain != SOLID).count(),
    }
}
