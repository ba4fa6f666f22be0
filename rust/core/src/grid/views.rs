use std::sync::Arc;
use std::time::{Duration, Instant};

use super::hierarchies::AgentKind;
use crate::cells::{Layers, Rect};
use crate::ordering::OrderBy;
use crate::view::{Costs, JumpTable, LinkList, Rules, Upkeep, View};

/// Views kept at once, and at the least however large they are. The one unused for longest makes way.
const MOST_VIEWS: usize = 256;
const FEWEST_VIEWS: usize = 24;
/// What more than the fewest may take in all.
const MOST_BYTES: usize = 128 << 20;
/// A view that is this far behind catches up even if nobody is asking for it.
const MOST_PENDING: usize = 256;
/// A view that has been behind for this long, by more than this many changes, drops their tiles
/// instead of patching them. Whoever reads one then derives it.
const LONG_BEHIND: Duration = Duration::from_millis(500);
const MOST_PATCHES: usize = 8;
/// For a worker it does so after this long, whatever the count: one tick can call on many views.
const LONG_BEHIND_FOR_WORKER: Duration = Duration::from_millis(50);
const MOST_COST_TABLES: usize = 16;

type Overrides = Vec<(u8, f32)>;

/// Who is to search a view.
#[derive(Clone, Copy)]
pub(crate) enum Reader {
    Caller,
    Worker,
    /// It reads no speed tables, so none is built for its sake.
    Repeatable,
}

struct KeptView {
    view: Arc<View>,
    /// Changes that it has not caught up with, in the coordinates of nodes.
    pending: Vec<Rect>,
    behind_since: Option<Instant>,
    last_used: u64,
    /// One who reads speed tables has asked for it.
    wants_tables: bool,
}

/// A view for each kind of agent that has asked, each brought up to date when next asked for.
#[derive(Default)]
pub(super) struct Views {
    kept: Vec<KeptView>,
    clock: u64,
    /// A view has come to want tables since this was last taken.
    pub has_new_want: bool,
    pub links: Arc<LinkList>,
    /// The grid's costs with each recent query's own laid over them.
    cost_tables: Vec<(Overrides, Arc<Costs>)>,
}

impl Views {
    pub fn clear(&mut self) {
        self.kept.clear();
    }

    pub fn drop_jump_tables(&mut self) {
        for kept in self
            .kept
            .iter_mut()
            .filter(|kept| kept.view.jump_table.get().is_some())
        {
            Arc::make_mut(&mut kept.view).jump_table.take();
        }
    }

    /// Does nothing if `view` has changed or gone since the table was built for it.
    pub fn set_jump_table(&mut self, view: Arc<View>, table: JumpTable) {
        if let Some(kept) = self
            .kept
            .iter_mut()
            .find(|kept| Arc::ptr_eq(&kept.view, &view))
        {
            drop(view);
            Arc::make_mut(&mut kept.view).jump_table = Arc::new(table).into();
        }
    }

    pub fn forget_costs(&mut self) {
        self.cost_tables.clear();
    }

    pub fn costs(&mut self, own: &Arc<Costs>, overrides: &[(u8, f32)]) -> Arc<Costs> {
        if overrides.is_empty() {
            return own.clone();
        }
        if let Some((_, costs)) = self
            .cost_tables
            .iter()
            .find(|(known, _)| known == overrides)
        {
            return costs.clone();
        }
        let costs = Arc::new(own.with(overrides));
        self.cost_tables.truncate(MOST_COST_TABLES - 1);
        self.cost_tables
            .insert(0, (overrides.to_vec(), costs.clone()));
        costs
    }

    pub fn note(&mut self, changed: &[Rect], is_exact: bool) {
        self.kept
            .iter_mut()
            .filter(|kept| kept.view.rules.size.is_exact() == is_exact)
            .for_each(|kept| {
                if !changed.is_empty() {
                    kept.behind_since.get_or_insert_with(Instant::now);
                }
                kept.pending.extend(changed);
            });
    }

    /// Bounds the work that waits for a view's next use.
    pub fn catch_up_stragglers(&mut self, layers: &Layers) {
        for kept in self
            .kept
            .iter_mut()
            .filter(|kept| kept.pending.len() > MOST_PENDING)
        {
            kept.catch_up(layers, &self.links, Reader::Caller);
        }
    }

    pub fn get(&mut self, layers: &Layers, kind: &AgentKind, reader: Reader) -> Arc<View> {
        let (size, corners, costs) = (kind.size, kind.corners, &kind.costs);
        let terrains = layers.composed_for(size.is_exact()).terrains();
        let matches = |kept: &KeptView| {
            kept.view.rules.size == size
                && kept.view.rules.corners == corners
                && kept.view.rules.links == kind.links
                && costs.suit(&kept.view.rules.classes, terrains)
        };
        let index = self.kept.iter().position(matches).unwrap_or_else(|| {
            self.kept
                .order_by_key(|kept| std::cmp::Reverse(kept.last_used));
            let mut bytes = 0;
            let fits = |kept: &&KeptView| {
                bytes += kept.view.tile_bytes();
                bytes <= MOST_BYTES
            };
            let count = self.kept.iter().take_while(fits).count();
            self.kept
                .truncate(count.clamp(FEWEST_VIEWS - 1, MOST_VIEWS - 1));
            let view = View::new(
                Rules {
                    size,
                    corners,
                    classes: *costs.classes(),
                    links: kind.links,
                },
                layers.composed_for(size.is_exact()),
                self.links.clone(),
            );
            self.kept.push(KeptView {
                view: Arc::new(view),
                pending: Vec::new(),
                behind_since: None,
                last_used: 0,
                wants_tables: false,
            });
            self.kept.len() - 1
        });
        self.clock += 1;
        let kept = &mut self.kept[index];
        kept.last_used = self.clock;
        if !kept.wants_tables && !matches!(reader, Reader::Repeatable) {
            (kept.wants_tables, self.has_new_want) = (true, true);
        }
        kept.catch_up(layers, &self.links, reader);
        kept.view.clone()
    }

    /// The few views used last, up to date.
    pub fn recent(&mut self, layers: &Layers, count: usize) -> impl Iterator<Item = &Arc<View>> {
        self.kept
            .order_by_key(|kept| std::cmp::Reverse(kept.last_used));
        self.kept
            .iter_mut()
            .take(count)
            .for_each(|kept| kept.catch_up(layers, &self.links, Reader::Worker));
        self.kept.iter().take(count).map(|kept| &kept.view)
    }

    pub fn wanting_tables(&self) -> impl Iterator<Item = &View> {
        let wanting = self.kept.iter().filter(|kept| kept.wants_tables);
        wanting.map(|kept| &*kept.view)
    }

    pub fn all(&self) -> impl Iterator<Item = &View> {
        self.kept.iter().map(|kept| &*kept.view)
    }
}

impl KeptView {
    fn catch_up(&mut self, layers: &Layers, links: &Arc<LinkList>, reader: Reader) {
        if self.pending.is_empty() && Arc::ptr_eq(&self.view.links, links) {
            return;
        }
        let ground = layers.composed_for(self.view.rules.size.is_exact());
        // Patching a small change costs as much as a dozen cells more, so many are done by the tile.
        if self.pending.len() > MOST_PENDING {
            let mut tiles: Vec<_> = self
                .pending
                .iter()
                .flat_map(|rect| ground.layout().pieces(*rect))
                .collect();
            let tile = |rect: &Rect| (rect.min >> crate::cells::TILE_SHIFT).to_array();
            tiles.order_by_key(tile);
            self.pending = tiles
                .chunk_by(|a, b| tile(a) == tile(b))
                .map(|same| same.iter().copied().fold(Rect::default(), Rect::union))
                .collect();
        }
        let behind = self.behind_since.take().map(|since| since.elapsed());
        let is_cold = match reader {
            Reader::Caller | Reader::Repeatable => {
                behind > Some(LONG_BEHIND) && self.pending.len() > MOST_PATCHES
            }
            Reader::Worker => behind > Some(LONG_BEHIND_FOR_WORKER),
        };
        let upkeep = if is_cold {
            Upkeep::Forget
        } else {
            Upkeep::Patch
        };
        Arc::make_mut(&mut self.view).update(ground, links, &self.pending, upkeep);
        self.pending.clear();
    }
}
