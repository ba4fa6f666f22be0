use crate::cells::{Dir, Ground, Layout, Node, Place, TILE, TILE_AREA};
use crate::prefetch::prefetch_around;
use crate::view::onward_moves;

const NO_PAGE: u32 = u32::MAX;
const ARRIVAL_BITS: u32 = 0x0f;
const EXPANDED: u32 = 0x10;
const GENERATION: u32 = 0x20;

/// Enough for a search through clutter, and few enough to stay in the second-level cache.
const SEATS: usize = 16384;
/// A short search uses only the first of them, which the last search has left in the cache.
const FEW_SEATS: usize = 2048;

/// How the nodes that a search reaches lie.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Spread {
    #[default]
    SideBySide,
    FarApart,
    /// As when it jumps by a table.
    FewAndFarApart,
}

/// How a search came to a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Arrival(u8);

impl Arrival {
    pub const START: Self = Self(8);
    pub const LINK: Self = Self(9);
    /// By a stored way across a cluster of the hierarchy.
    pub const CLUSTER: Self = Self(10);

    #[inline]
    pub fn by(dir: Dir) -> Self {
        Self(dir.index() as u8)
    }

    /// Those of a cell's `moves` that a search by jumps goes on with.
    #[inline(always)]
    pub fn onward(self, moves: u8) -> u8 {
        self.dir().map_or(moves, |dir| onward_moves(dir, moves))
    }

    #[inline]
    pub fn dir(self) -> Option<Dir> {
        (self.0 < 8).then(|| Dir::from_index(self.0.into()))
    }
}

/// The best way found to a node.
#[derive(Clone, Copy, Default)]
pub(crate) struct Visit {
    pub cost: f64,
    pub parent: Node,
    state: u32,
}

impl Visit {
    #[inline]
    pub fn arrival(&self) -> Arrival {
        Arrival((self.state & ARRIVAL_BITS) as u8)
    }

    #[inline(always)]
    fn yields_to(&self, cost: f64, generation: u32) -> bool {
        (self.state < generation) | (cost < self.cost * super::NOT_ROUNDING)
    }

    /// False when it has been expanded at this cost already.
    #[inline]
    pub fn begin_expansion(&mut self) -> bool {
        let first = self.state & EXPANDED == 0;
        self.state |= EXPANDED;
        first
    }
}

/// The notes of whichever node of its hash a search reaches first.
#[derive(Clone, Copy, Default)]
struct HashedVisit {
    /// The generation, and below it the node.
    holder: u64,
    visit: Visit,
}

/// A search's notes. Tiles get a page when first touched, so memory follows the largest search and
/// not the grid; generation stamps spare clearing the pages. Nodes that lie far apart would each
/// miss the cache there, so they take a seat in a small table while theirs is free.
#[derive(Default)]
pub(crate) struct Visits {
    layout: Layout,
    page_of_tile: Vec<u32>,
    tiles_in_use: Vec<u32>,
    pages: Vec<[Visit; TILE_AREA]>,
    seats: Vec<HashedVisit>,
    /// One less than a power of two.
    last_seat: usize,
    spread: Spread,
    generation: u32,
    /// The most pages that a search has used lately.
    peak: usize,
}

impl Visits {
    pub fn reset(&mut self, ground: &Ground, spread: Spread) {
        self.tiles_in_use
            .drain(..)
            .for_each(|tile| self.page_of_tile[tile as usize] = NO_PAGE);
        if self.page_of_tile.len() < ground.tile_count() {
            self.page_of_tile.resize(ground.tile_count(), NO_PAGE);
        }
        self.layout = *ground.layout();
        self.generation = self.generation.checked_add(GENERATION).unwrap_or_else(|| {
            self.pages.clear();
            self.seats.clear();
            GENERATION
        });
        self.seats.resize(SEATS, HashedVisit::default());
        self.spread = spread;
        self.last_seat = match spread {
            Spread::FewAndFarApart => FEW_SEATS - 1,
            _ => SEATS - 1,
        };
    }

    /// The node's seat and what marks it as the holder, unless another node holds it.
    #[inline(always)]
    fn seat_of(&self, node: Node) -> Option<(usize, u64)> {
        if self.spread == Spread::SideBySide {
            return None;
        }
        let hash = node.bits().wrapping_mul(0x9e37_79b1) >> (u32::BITS - SEATS.ilog2());
        let index = hash as usize & self.last_seat;
        let (now, holder) = (u64::from(self.generation) << 32, self.seats[index].holder);
        let own = now | u64::from(node.bits());
        (std::hint::select_unpredictable(holder < now, own, holder) == own).then_some((index, own))
    }

    #[inline(always)]
    fn entry(&mut self, node: Node) -> &mut Visit {
        if let Some((index, holder)) = self.seat_of(node) {
            let seat = &mut self.seats[index];
            seat.holder = holder;
            return &mut seat.visit;
        }
        let tile = self.layout.tile_of(node);
        let mut page = self.page_of_tile[tile];
        if page == NO_PAGE {
            page = self.assign_page(tile);
        }
        &mut self.pages[page as usize][node.slot()]
    }

    #[cold]
    #[inline(never)]
    fn assign_page(&mut self, tile: usize) -> u32 {
        let page = self.tiles_in_use.len();
        if page == self.pages.len() {
            self.pages.push([Visit::default(); TILE_AREA]);
        }
        self.peak = self.peak.max(page + 1);
        self.tiles_in_use.push(tile as u32);
        self.page_of_tile[tile] = page as u32;
        page as u32
    }

    #[inline]
    pub fn spread(&self) -> Spread {
        self.spread
    }

    /// Records a way to `node` if it is the cheapest yet.
    #[inline(always)]
    pub fn improve(&mut self, node: Node, cost: f64, parent: Node, arrival: Arrival) -> bool {
        let generation = self.generation;
        let visit = self.entry(node);
        let better = visit.yields_to(cost, generation);
        if better {
            *visit = Visit {
                cost,
                parent,
                state: generation | u32::from(arrival.0),
            };
        }
        better
    }

    /// [`Visits::improve`] for each of `moves`, which must all end in the tile of `from`. The search
    /// must be [`Spread::SideBySide`].
    #[inline(always)]
    pub fn improve_around(
        &mut self,
        from: Place,
        moves: u8,
        costs: &[f64; 8],
        mut improved: impl FnMut(Place, f64),
    ) {
        let generation = self.generation;
        let page = &mut self.pages[self.page_of_tile[from.tile as usize] as usize];
        let around = from.node.around(page);
        let better = (0..8).fold(0, |bits, dir| {
            bits | u8::from(around[dir].yields_to(costs[dir], generation)) << dir
        });
        for dir in Dir::each(moves & better) {
            let (node, cost) = (from.node.ahead(dir, 1), costs[dir.index()]);
            page[node.slot()] = Visit {
                cost,
                parent: from.node,
                state: generation | dir.index() as u32,
            };
            improved(Place { node, ..from }, cost);
        }
    }

    /// As [`Visits::improve`], but an expanded node is final.
    #[inline]
    pub fn improve_unexpanded(
        &mut self,
        node: Node,
        cost: f64,
        parent: Node,
        arrival: Arrival,
    ) -> bool {
        let expanded = self.generation | EXPANDED;
        self.entry(node).state < expanded && self.improve(node, cost, parent, arrival)
    }

    /// The visit of a node that this search has reached.
    #[inline(always)]
    pub fn reached(&mut self, node: Node) -> &mut Visit {
        self.entry(node)
    }

    /// For a node that a search [`Spread::SideBySide`] has reached.
    #[inline(always)]
    pub fn prefetch_around(&self, place: Place) {
        let page = &self.pages[self.page_of_tile[place.tile as usize] as usize];
        prefetch_around(page, place.slot(), [1, TILE]);
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.pages.as_slice())
            + size_of_val(self.seats.as_slice())
            + size_of_val(self.page_of_tile.as_slice())
    }

    /// The share of its pages that the largest search since the last call has used.
    pub fn take_peak_share(&mut self) -> f32 {
        (std::mem::take(&mut self.peak) + 1) as f32 / (self.pages.len() + 1) as f32
    }

    /// Gives back the pages of a search that covered a huge area.
    pub fn trim(&mut self, most_pages: usize) {
        if self.pages.len() > most_pages {
            *self = Self::default();
        }
    }
}
