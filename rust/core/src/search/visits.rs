use crate::cells::{Dir, Ground, Layout, Node, TILE_AREA};

const NO_PAGE: u32 = u32::MAX;
const ARRIVAL_BITS: u32 = 0x0f;
const EXPANDED: u32 = 0x10;
const GENERATION: u32 = 0x20;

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

/// A search's notes. Tiles get a page when first touched, so memory follows the largest search and
/// not the grid; generation stamps spare clearing the pages.
#[derive(Default)]
pub(crate) struct Visits {
    layout: Layout,
    page_of_tile: Vec<u32>,
    tiles_in_use: Vec<u32>,
    pages: Vec<[Visit; TILE_AREA]>,
    generation: u32,
}

impl Visits {
    pub fn reset(&mut self, ground: &Ground) {
        self.tiles_in_use
            .drain(..)
            .for_each(|tile| self.page_of_tile[tile as usize] = NO_PAGE);
        if self.page_of_tile.len() < ground.tile_count() {
            self.page_of_tile.resize(ground.tile_count(), NO_PAGE);
        }
        self.layout = *ground.layout();
        self.generation = self.generation.checked_add(GENERATION).unwrap_or_else(|| {
            self.pages.clear();
            GENERATION
        });
    }

    #[inline]
    fn entry(&mut self, node: Node) -> &mut Visit {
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
        self.tiles_in_use.push(tile as u32);
        self.page_of_tile[tile] = page as u32;
        page as u32
    }

    /// Brings the node's notes into the cache. The result means nothing.
    #[inline]
    pub fn fetch(&mut self, node: Node) -> u32 {
        self.entry(node).state
    }

    /// Records a way to `node` if it is the cheapest yet.
    #[inline]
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

    /// [`Visits::improve`] for each of `moves`, which must all end in the node's own tile.
    #[inline(always)]
    pub fn improve_around(
        &mut self,
        node: Node,
        moves: u8,
        costs: &[f64; 8],
        mut improved: impl FnMut(Node, f64),
    ) {
        let generation = self.generation;
        let page = &mut self.pages[self.page_of_tile[self.layout.tile_of(node)] as usize];
        let around = node.around(page);
        let better = (0..8).fold(0, |bits, dir| {
            bits | u8::from(around[dir].yields_to(costs[dir], generation)) << dir
        });
        for dir in Dir::each(moves & better) {
            let (next, cost) = (node.ahead(dir, 1), costs[dir.index()]);
            page[next.slot()] = Visit {
                cost,
                parent: node,
                state: generation | dir.index() as u32,
            };
            improved(next, cost);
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
    #[inline]
    pub fn reached(&mut self, node: Node) -> &mut Visit {
        self.entry(node)
    }

    /// `None` when this search has not reached the node.
    #[inline]
    pub fn get(&self, node: Node) -> Option<&Visit> {
        let page = self
            .pages
            .get(self.page_of_tile[self.layout.tile_of(node)] as usize)?;
        Some(&page[node.slot()]).filter(|visit| visit.state >= self.generation)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.pages.as_slice()) + size_of_val(self.page_of_tile.as_slice())
    }

    /// Gives back the pages of a search that covered a huge area.
    pub fn trim(&mut self, most_pages: usize) {
        if self.pages.len() > most_pages {
            *self = Self::default();
        }
    }
}
