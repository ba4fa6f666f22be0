//! Keeps the speed tables current, in the background. No answer waits for them.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::{Duration, Instant};

use super::basis::{Basis, BodyRange};
use super::hierarchies::{AgentKind, Hierarchies};
use super::{Grid, Reader};
use crate::cells::{CellShape, Changes, Ground};
use crate::pool::{Pool, Signal, share_core};
use crate::search::{HexagonLandmarks, Hierarchy, Landmarks, Query, Snapshot};
use crate::view::{
    Corners, Costs, DiagonalMode, JumpTable, LinkFilter, LinkList, PlacedLink, Size, View, Viewed,
};

/// Tables wait until the grid has been left alone this long, or they would be built for nothing.
const QUIET: Duration = Duration::from_millis(100);
const DEFAULT_BYTES_PER_CELL: usize = 32;
const DEFAULT_MOST_BYTES: usize = 256 << 20;
/// How many of the views used last have their regions and jump tables kept ready.
const WARM_VIEWS: usize = 4;
/// The jump tables may have one part in this many of the cap.
const JUMP_SHARE: usize = 3;

enum Purpose {
    Regions,
    Jumps { since: Instant },
    Hierarchy(AgentKind),
    Landmarks(Basis),
    Hexagons(CellShape),
}

#[derive(Default)]
struct Built {
    landmarks: Option<Landmarks>,
    hexagon_landmarks: Option<HexagonLandmarks>,
    hierarchy_fits: bool,
    jump_tables: Vec<(Arc<View>, JumpTable)>,
}

struct TableJob {
    result: Receiver<Built>,
    unwanted: Signal,
}

impl Drop for TableJob {
    fn drop(&mut self) {
        self.unwanted.raise();
    }
}

struct Measured {
    basis: Basis,
    /// `None` when too few fit under the cap.
    landmarks: Option<Arc<Landmarks>>,
    /// Whether they hold for the grid as it is.
    is_usable: bool,
}

impl Measured {
    fn bytes(&self) -> usize {
        self.landmarks
            .as_ref()
            .map_or(0, |landmarks| landmarks.bytes())
    }
}

#[derive(Default)]
pub(super) struct Tables {
    /// In bytes. Zero chooses by the grid's size.
    cap: usize,
    /// For whole cells, and for the exact ground.
    measured: [Option<Measured>; 2],
    pub hierarchies: Hierarchies,
    /// The only table on hexagons, with the shape that it is for. Inside, `None` is over the cap.
    hexagons: Option<(CellShape, Option<Arc<HexagonLandmarks>>)>,
    job: Option<(Purpose, TableJob)>,
    last_change: Option<Instant>,
    /// The last change that was not an obstacle's. Those never outdate the landmarks.
    last_edit: Option<Instant>,
    /// How many views were warmed since the last change.
    warmed: usize,
    /// How many of those have had their turn for a jump table.
    listed: usize,
    /// What the last jump tables took. Any change drops them, so the next wait at least as long.
    listing_time: Duration,
    /// The last upkeep had no worker, so no table is to come.
    builds_none: bool,
}

impl Tables {
    fn reset(&mut self, cap: usize) {
        *self = Self {
            cap,
            ..Self::default()
        };
    }

    /// For changes to the whole cells, or to the exact ground.
    pub fn note(
        &mut self,
        changes: &Changes,
        is_exact: bool,
        links: &[PlacedLink],
        by_obstacle: bool,
    ) {
        if changes.replaced {
            return self.reset(self.cap);
        }
        if let Some(measured) = &mut self.measured[usize::from(is_exact)] {
            measured.basis.note(changes, by_obstacle);
        }
        self.job.take_if(|(purpose, _)| match purpose {
            Purpose::Landmarks(basis) if basis.bodies.is_some() == is_exact => {
                basis.note(changes, by_obstacle);
                basis.reshaped
            }
            _ => matches!(purpose, Purpose::Jumps { .. } | Purpose::Hexagons(_)),
        });
        self.hexagons = None;
        self.hierarchies.note(&changes.rects, is_exact, links);
        (self.last_change, self.warmed, self.listed) = (Some(Instant::now()), 0, 0);
        if !by_obstacle {
            self.last_edit = self.last_change;
        }
    }

    /// For when costs or the diagonal mode have changed.
    pub fn note_rules(&mut self) {
        self.hierarchies = Hierarchies::default();
        self.job
            .take_if(|(purpose, _)| matches!(purpose, Purpose::Hierarchy(_)));
        self.note(&Changes::default(), false, &[], false);
    }

    pub fn reconsider(&mut self, links: &Arc<LinkList>, diagonals: DiagonalMode) {
        for measured in self.measured.iter_mut().flatten() {
            measured.is_usable = measured.basis.holds(links, diagonals);
        }
    }

    fn usable_for(&self, bodies: Option<BodyRange>) -> Option<&Measured> {
        let measured = self.measured[usize::from(bodies.is_some())].as_ref();
        measured.filter(|measured| measured.is_usable && measured.basis.serves(bodies))
    }

    pub fn landmarks(&self, viewed: Viewed, costs: &Arc<Costs>) -> Option<(Arc<Landmarks>, f64)> {
        let measured = self.usable_for(BodyRange::of([viewed.view]))?;
        let scale = measured.basis.scale(viewed.ground, costs);
        Some((measured.landmarks.clone()?, scale)).filter(|_| scale > 0.0)
    }

    pub fn hexagon_landmarks(&self, shape: CellShape) -> Option<Arc<HexagonLandmarks>> {
        self.hexagons
            .as_ref()
            .filter(|built| built.0 == shape)?
            .1
            .clone()
    }

    fn landmark_bytes(&self) -> usize {
        self.measured.iter().flatten().map(Measured::bytes).sum()
    }
}

impl Grid {
    /// Caps the memory of the speed tables, in bytes. Zero allows 32 bytes a cell, up to 256 MB.
    /// The regions of each kind of agent, at 2 bytes a cell, are kept whatever the cap.
    pub fn set_table_memory(&mut self, bytes: usize) {
        if bytes != self.tables.cap {
            self.tables.reset(bytes);
            self.views.drop_jump_tables();
        }
    }

    fn table_budget(&self) -> usize {
        let ground = self.cells();
        let tiles = (0..ground.tile_count()).filter(|&tile| ground.has_tile(tile));
        let cells: usize = tiles
            .map(|tile| ground.layout().tile_extent(tile).0.area() as usize)
            .sum();
        if self.tables.cap > 0 {
            self.tables.cap
        } else {
            (cells * DEFAULT_BYTES_PER_CELL).min(DEFAULT_MOST_BYTES)
        }
    }

    pub(super) fn table_bytes(&self) -> usize {
        self.tables.landmark_bytes()
            + (self.tables.hexagon_landmarks(self.frame.shape())).map_or(0, |table| table.bytes())
            + self.tables.hierarchies.bytes()
            + self
                .views
                .all()
                .map(|view| view.region_bytes() + view.jump_bytes())
                .sum::<usize>()
    }

    /// What the cap has left, were the landmarks dropped. They come last.
    fn spare_table_bytes(&self) -> usize {
        self.table_budget()
            .saturating_sub(self.table_bytes() - self.tables.landmark_bytes())
    }

    /// Takes in finished tables and starts on stale ones. Call it each tick.
    pub fn maintain(&mut self, pool: &Pool) {
        self.publish_links();
        match self
            .tables
            .job
            .as_ref()
            .map(|(_, job)| job.result.try_recv())
        {
            Some(Err(TryRecvError::Empty)) => return,
            Some(built) => self.adopt(built.unwrap_or_default()),
            None => {}
        }
        // Without a worker a build would stall the game, and searches manage without tables.
        self.tables.builds_none = pool.workers() == 0;
        if !self.is_baked() || self.tables.builds_none {
            return;
        }
        let quiet_for = |since: Option<Instant>| since.map_or(Duration::MAX, |time| time.elapsed());
        let (unchanged, unedited) = (
            quiet_for(self.tables.last_change),
            quiet_for(self.tables.last_edit),
        );
        if self.frame.shape().is_hexagon() {
            if self.lacks_hexagon_landmarks() && unchanged >= QUIET {
                self.start_hexagon_landmarks(pool);
            }
        } else if self.regions_are_stale() && unchanged >= QUIET {
            self.start_regions(pool);
        } else if let Some((kind, hierarchy)) = self.tables.hierarchies.wanted() {
            self.start_hierarchy(pool, kind, hierarchy);
        } else if self.jumps_are_stale() && unchanged >= QUIET.max(self.tables.listing_time) {
            self.start_jumps(pool);
        } else if let Some(bodies) = self.stale_landmarks().filter(|_| unedited >= QUIET) {
            self.start_landmarks(pool, bodies);
        }
    }

    /// Whether the speed tables are current.
    pub fn is_optimized(&self) -> bool {
        let busy = self.links.have_changed()
            || self.tables.job.is_some()
            || self.tables.hierarchies.wanted().is_some();
        let are_stale = || match self.frame.shape().is_hexagon() {
            true => self.lacks_hexagon_landmarks(),
            false => {
                busy || self.regions_are_stale()
                    || self.jumps_are_stale()
                    || self.stale_landmarks().is_some()
            }
        };
        self.is_baked() && (self.tables.builds_none || !are_stale())
    }

    fn lacks_hexagon_landmarks(&self) -> bool {
        (self.tables.hexagons.as_ref()).is_none_or(|built| built.0 != self.frame.shape())
    }

    fn regions_are_stale(&self) -> bool {
        self.tables.warmed < self.views.all().count().clamp(1, WARM_VIEWS)
    }

    fn jumps_are_stale(&self) -> bool {
        (self.tables.listed < self.tables.warmed || self.views.has_new_want)
            && self.diagonals != DiagonalMode::Never
    }

    /// The sizes whose landmarks are to be measured next: inside, `None` stands for whole cells.
    fn stale_landmarks(&self) -> Option<Option<BodyRange>> {
        let exact = BodyRange::of(self.views.wanting_tables());
        let crowds_out = |measured: &Measured| {
            self.tables.measured[1].is_none()
                && exact.is_some()
                && measured.bytes() > self.spare_table_bytes() / 2
        };
        let mut wanted = std::iter::once(None).chain(exact.map(Some));
        wanted.find(|&bodies| {
            let usable = self.tables.usable_for(bodies);
            usable.is_none_or(|measured| {
                measured.basis.is_weakened(&self.costs) || crowds_out(measured)
            })
        })
    }

    fn adopt(&mut self, built: Built) {
        match self.tables.job.take() {
            Some((Purpose::Landmarks(basis), _)) => {
                // The jump tables get a copy of their distances.
                self.tables.listed = 0;
                let slot = usize::from(basis.bodies.is_some());
                self.tables.measured[slot] = Some(Measured {
                    basis,
                    landmarks: built.landmarks.map(Arc::new),
                    is_usable: false,
                });
            }
            Some((Purpose::Hexagons(shape), _)) => {
                self.tables.hexagons = Some((shape, built.hexagon_landmarks.map(Arc::new)))
            }
            Some((Purpose::Hierarchy(kind), _)) => {
                self.tables.hierarchies.built(&kind, built.hierarchy_fits)
            }
            Some((Purpose::Jumps { since }, _)) => {
                self.tables.listing_time = since.elapsed();
                for (view, table) in built.jump_tables {
                    self.views.set_jump_table(view, table);
                }
            }
            _ => {}
        }
        if self.tables.landmark_bytes() > self.spare_table_bytes() {
            self.tables.measured = Default::default();
        }
        self.tables.reconsider(&self.views.links, self.diagonals);
    }

    /// Each with the ground that it shows.
    fn recent_views(&mut self) -> Vec<(Arc<View>, Arc<Ground>)> {
        let ground_of = |view: &View| self.layers.composed_for(view.rules.size.is_exact()).clone();
        let views = self.views.recent(&self.layers, WARM_VIEWS);
        views.map(|view| (view.clone(), ground_of(view))).collect()
    }

    fn start_regions(&mut self, pool: &Pool) {
        if self.views.all().next().is_none() {
            self.snapshot(&Query::default());
        }
        let views = self.recent_views();
        self.tables.warmed = views.len();
        self.start(pool, Purpose::Regions, move |stop| {
            views
                .iter()
                .for_each(|(view, ground)| view.warm(ground, stop));
            Built::default()
        });
    }

    /// They take only what is free, since the landmarks are far costlier to build again.
    fn start_jumps(&mut self, pool: &Pool) {
        let recent = self.recent_views();
        (self.tables.listed, self.views.has_new_want) = (self.tables.warmed, false);
        let lacking = |(view, ground): (Arc<View>, Arc<Ground>)| {
            let measured = self.tables.measured[usize::from(view.rules.size.is_exact())].as_ref();
            let landmarks = measured.and_then(|measured| measured.landmarks.clone());
            let serial = landmarks.as_ref().map(|landmarks| landmarks.serial);
            let is_current = view
                .jump_table
                .get()
                .is_some_and(|table| serial.is_none_or(|_| table.landmarks == serial));
            let is_wanted = (self.views.wanting_tables()).any(|own| std::ptr::eq(own, &*view));
            (is_wanted && !is_current).then_some((view, ground, landmarks))
        };
        let views = Vec::from_iter(recent.into_iter().filter_map(lacking));
        let (budget, taken) = (
            self.table_budget(),
            self.views.all().map(View::jump_bytes).sum(),
        );
        let mut bytes = (budget / JUMP_SHARE)
            .saturating_sub(taken)
            .min(budget.saturating_sub(self.table_bytes()));
        let since = Instant::now();
        self.start(pool, Purpose::Jumps { since }, move |stop| {
            let build =
                |(view, ground, landmarks): (Arc<View>, Arc<Ground>, Option<Arc<Landmarks>>)| {
                    let mut table = match view.jump_table.get() {
                        Some(table) => JumpTable::clone(table),
                        None => {
                            let table = JumpTable::build(
                                Viewed {
                                    ground: &ground,
                                    view: &view,
                                },
                                bytes,
                                stop,
                            )?;
                            bytes -= table.bytes();
                            table
                        }
                    };
                    if let Some(landmarks) = landmarks {
                        table.set_distances(landmarks.serial, |node| landmarks.distances_at(node));
                    }
                    Some((view, table))
                };
            Built {
                jump_tables: views.into_iter().filter_map(build).collect(),
                ..Built::default()
            }
        });
    }

    fn start_hierarchy(&mut self, pool: &Pool, kind: AgentKind, hierarchy: Arc<Hierarchy>) {
        let (snapshot, bytes) = (
            Snapshot::new(self.sources(&kind, Reader::Worker), &Query::default(), None),
            self.spare_table_bytes(),
        );
        self.start(pool, Purpose::Hierarchy(kind), move |stop| Built {
            hierarchy_fits: hierarchy.warm(&snapshot, bytes, stop),
            ..Built::default()
        });
    }

    fn start_landmarks(&mut self, pool: &Pool, bodies: Option<BodyRange>) {
        let mut from = self.snapshot(&Query::default()).sources;
        from.landmarks = None;
        // Measured as if every obstacle were gone, they outlast any move of a door or a crate.
        let open = self.layers.without_obstacles(bodies.is_some());
        if open.is_some() || bodies.is_some() || from.view.links.has_sizes() {
            let mut rules = from.view.rules.clone();
            rules.links = LinkFilter::ALL;
            if let Some(bodies) = bodies {
                (rules.size, rules.corners) = (Size::Exact(bodies.stand_in()), Corners::Kept);
            }
            from.ground = open.map_or_else(
                || self.layers.composed_for(bodies.is_some()).clone(),
                Arc::new,
            );
            from.view = Arc::new(View::new(rules, &from.ground, from.view.links.clone()));
        }
        // Some is left over, so that one more kind of agent does not mean measuring again.
        let spare = self
            .spare_table_bytes()
            .saturating_sub(self.table_budget() / 8);
        let is_shared = BodyRange::of(self.views.wanting_tables()).is_some()
            || self.tables.measured[1].is_some();
        let bytes = if is_shared { spare / 2 } else { spare };
        let (basis, snapshot) = (
            Basis::new(&from, bodies),
            Snapshot::new(from, &Query::default(), None),
        );
        self.start(pool, Purpose::Landmarks(basis), move |stop| Built {
            landmarks: Landmarks::build(&snapshot, bytes, stop),
            ..Built::default()
        });
    }

    fn start_hexagon_landmarks(&mut self, pool: &Pool) {
        let (snapshot, bytes) = (self.snapshot(&Query::default()), self.table_budget());
        self.start(pool, Purpose::Hexagons(self.frame.shape()), move |stop| {
            Built {
                hexagon_landmarks: HexagonLandmarks::build(&snapshot, bytes, stop),
                ..Built::default()
            }
        });
    }

    fn start(
        &mut self,
        pool: &Pool,
        purpose: Purpose,
        build: impl FnOnce(&dyn Fn() -> bool) -> Built + Send + 'static,
    ) {
        let (sender, result) = channel();
        let (unwanted, closing) = (Signal::default(), pool.closing());
        self.tables.job = Some((
            purpose,
            TableJob {
                result,
                unwanted: unwanted.clone(),
            },
        ));
        pool.spawn_table(move || {
            let stop = || {
                share_core();
                unwanted.is_raised() || closing.is_raised()
            };
            drop(sender.send(build(&stop)))
        });
    }
}
