//! A field of costs to one goal, for bodies that walk at any angle. It grows a few cells at a time,
//! and keeps its memory when it starts again.
//!
//! A cell's cost comes from the line between two of its neighbours, as in the fast marching method.
//! With the eight moves alone, a crowd in the open would gather into eight lanes.

use std::collections::HashMap;
use std::f32::consts::{FRAC_1_SQRT_2, SQRT_2};
use std::hint::select_unpredictable;

use glam::{Vec2, Vec4};

use super::Snapshot;
use super::queue::OpenList;
use crate::cells::{Dir, Layout, Node, Rect, TILE_AREA};
use crate::prefetch::prefetch;
use crate::view::MoveTile;

const NO_PAGE: u32 = u32::MAX;

/// How a cell is left on the way to the goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    /// The way ends here.
    None,
    /// With how far the true direction leans towards the next side, in 127ths of the step.
    Step(Dir, i8),
    Link,
    Byway,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct FieldCell {
    /// In cells.
    pub cost: f32,
    pub exit: Exit,
    progress: Progress,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Progress {
    Open,
    Final,
    /// These two lead to a stand-in, from where the goal cannot be reached.
    OpenShort,
    FinalShort,
}

impl FieldCell {
    const UNSEEN: Self = Self {
        cost: f32::INFINITY,
        exit: Exit::None,
        progress: Progress::OpenShort,
    };

    /// Whether its way ends short of the goal.
    #[inline]
    pub fn is_short(&self) -> bool {
        matches!(self.progress, Progress::OpenShort | Progress::FinalShort)
    }

    #[inline]
    fn is_final(&self) -> bool {
        matches!(self.progress, Progress::Final | Progress::FinalShort)
    }

    #[inline(always)]
    fn is_bettered(&self, cost: f32, is_short: bool) -> bool {
        (is_short == self.is_short()) & (cost < self.cost) & !self.is_final()
            | self.is_short() & !is_short
    }
}

/// The direction of an [`Exit::Step`], in cells and of no set length.
#[inline]
pub(crate) fn direction_of(dir: Dir, lean: i8) -> Vec2 {
    let step = dir.offset().as_vec2();
    step + step.perp() * (f32::from(lean) / 127.0)
}

/// For each straight move on from `cell`: how far the front advances, in cells, and how it leans.
#[inline(always)]
fn sides_of_front(cell: FieldCell, around: &[FieldCell; 8], moves: u8, unit: f32) -> [[f32; 4]; 2] {
    // One that is cheaper is right already, even if its turn in the bucket has not come.
    let drops = Vec4::from_array(Dir::STRAIGHT.map(|dir| {
        let next = around[dir.index()];
        let counts = (moves & dir.bit() != 0) & (next.is_short() == cell.is_short());
        cell.cost - select_unpredictable(counts, next.cost, cell.cost)
    }));
    let drops = (drops / unit).clamp(Vec4::ZERO, Vec4::splat(FRAC_1_SQRT_2));
    let [left, right] = [(0, 3), (1, 1)].map(|(flank, turn)| {
        Vec4::from_array(Dir::STRAIGHT.map(|dir| {
            let is_open = moves & dir.flanks()[flank].bit() != 0;
            select_unpredictable(is_open, drops[dir.turned(turn).index()], 0.0)
        }))
    });
    let drop = Vec4::select(left.cmpge(right), left, -right);
    let length = (1.0 - drop * drop).map(f32::sqrt);
    [length.to_array(), (drop / length).to_array()]
}

#[derive(Default)]
pub(crate) struct GradientField {
    layout: Layout,
    page_of_tile: Vec<u32>,
    pages: Vec<Box<[FieldCell; TILE_AREA]>>,
    pages_in_use: usize,
    queue: OpenList,
    /// For each cell that is left by a link or a byway, its far end.
    links: HashMap<Node, Node>,
    /// `None` until it is begun.
    pub origin: Option<Node>,
    /// The columns that it has reached, in whole tiles.
    pub bounds: Rect,
    /// The cost of the last cell that became final.
    pub reach: f32,
}

impl GradientField {
    pub fn clear(&mut self) {
        self.page_of_tile.clear();
        self.links.clear();
        (self.pages_in_use, self.origin, self.reach) = (0, None, 0.0);
        self.bounds = Rect::default();
    }

    pub fn begin(&mut self, snapshot: &Snapshot, goal: Node) {
        self.clear();
        (self.layout, self.origin) = (*snapshot.ground().layout(), Some(goal));
        self.page_of_tile
            .resize(snapshot.ground().tile_count(), NO_PAGE);
        // No step adds less than a bucket, so no cell needs opening again.
        self.queue.reset(0.0, snapshot.cheapest / 2.0);
        self.offer(goal, 0.0, Exit::None, false);
    }

    /// Gives the cells that cannot reach the goal, but can reach `stand_in`, a way there.
    pub fn add_stand_in(&mut self, stand_in: Node) {
        self.offer(stand_in, self.reach, Exit::None, true);
    }

    /// `None` until the field has reached `node`.
    #[inline]
    pub fn get(&self, node: Node) -> Option<FieldCell> {
        let page = *self.page_of_tile.get(self.layout.tile_of(node))?;
        Some(self.pages.get(page as usize)?[node.slot()]).filter(FieldCell::is_final)
    }

    /// Asks for the memory that [`Self::get`] will read.
    #[inline]
    pub fn prefetch(&self, node: Node) {
        let page = self.page_of_tile.get(self.layout.tile_of(node));
        if let Some(page) = page.and_then(|&page| self.pages.get(page as usize)) {
            prefetch(page.as_slice(), node.slot());
        }
    }

    /// The far end of the link or byway from `node`.
    pub fn link_from(&self, node: Node) -> Option<Node> {
        self.links.get(&node).copied()
    }

    /// Makes up to `most` more cells final, and returns how many. Fewer means that none is left.
    /// The snapshot must have the tiles that it had at the start.
    pub fn spread(&mut self, snapshot: &Snapshot, most: usize) -> usize {
        let mut count = 0;
        while count < most
            && let Some((_, node)) = self.queue.pop()
        {
            let cell = self.cell_mut(node);
            if !cell.is_final() {
                cell.progress = if cell.is_short() {
                    Progress::FinalShort
                } else {
                    Progress::Final
                };
                let cell = *cell;
                self.reach = cell.cost;
                self.spread_from(snapshot, node, cell);
                count += 1;
            }
        }
        count
    }

    pub fn bytes(&self) -> usize {
        self.pages.len() * size_of::<[FieldCell; TILE_AREA]>()
            + size_of_val(self.page_of_tile.as_slice())
    }

    #[inline]
    fn spread_from(&mut self, snapshot: &Snapshot, node: Node, cell: FieldCell) {
        let tile = snapshot.tile(node);
        let moves = tile.moves[node.slot()];
        // Walking towards the goal, each of these moves ends on this cell and pays its cost.
        let unit = snapshot.sources.costs.of(tile.class[node.slot()]) as f32;
        let around = self.cells_around(tile, node, moves);
        let [lengths, leans] = match tile.is_uneven(node) {
            true => [[1.0; 4], [0.0; 4]],
            false => sides_of_front(cell, &around, moves, unit),
        };
        // All eight are compared without branches, as few get better and which cannot be predicted.
        let cost_of = |index: usize| cell.cost + unit * lengths.get(index).unwrap_or(&SQRT_2);
        let better = (0..8).fold(0, |mask, index| {
            let is_better = around[index].is_bettered(cost_of(index), cell.is_short());
            mask | u8::from(is_better) << index
        });
        for dir in Dir::each(better & moves) {
            let lean = leans.get(dir.index()).unwrap_or(&0.0);
            let exit = Exit::Step(dir.reversed(), (lean * 127.0) as i8);
            self.open(
                tile.step(node, dir),
                cost_of(dir.index()),
                exit,
                cell.is_short(),
            );
        }
        if tile.is_special(node) {
            self.spread_by_links(snapshot, node, cell);
        }
    }

    /// Only those that `moves` lead to are meaningful.
    #[inline(always)]
    fn cells_around(&mut self, tile: &MoveTile, node: Node, moves: u8) -> [FieldCell; 8] {
        if tile.holds_neighbours(node) {
            let page = self.page_of_tile[self.layout.tile_of(node)];
            return node.around(&self.pages[page as usize]).map(|cell| *cell);
        }
        let mut around = [FieldCell::UNSEEN; 8];
        for dir in Dir::each(moves) {
            around[dir.index()] = *self.cell_mut(tile.step(node, dir));
        }
        around
    }

    #[cold]
    fn spread_by_links(&mut self, snapshot: &Snapshot, node: Node, cell: FieldCell) {
        let (view, costs) = (&snapshot.sources.view, &snapshot.sources.costs);
        // A stand-in must not claim the cells that can go on to the goal.
        let edges = view.crossings(snapshot.ground()).arriving(node);
        for edge in edges.filter(|edge| edge.link.two_way || !cell.is_short()) {
            let cost = cell.cost + edge.cost(costs) as f32;
            if self.offer(edge.from, cost, Exit::Link, cell.is_short()) {
                self.links.insert(edge.from, node);
            }
        }
        snapshot.each_byway_back(snapshot.tile(node), node, |next, step| {
            if self.offer(next, cell.cost + step as f32, Exit::Byway, cell.is_short()) {
                self.links.insert(next, node);
            }
        });
    }

    #[inline]
    fn offer(&mut self, node: Node, cost: f32, exit: Exit, is_short: bool) -> bool {
        let is_better = self.cell_mut(node).is_bettered(cost, is_short);
        if is_better {
            self.open(node, cost, exit, is_short);
        }
        is_better
    }

    #[inline(always)]
    fn open(&mut self, node: Node, cost: f32, exit: Exit, is_short: bool) {
        let progress = match is_short {
            true => Progress::OpenShort,
            false => Progress::Open,
        };
        *self.cell_mut(node) = FieldCell {
            cost,
            exit,
            progress,
        };
        self.queue.push(cost.into(), node);
    }

    #[inline]
    fn cell_mut(&mut self, node: Node) -> &mut FieldCell {
        let tile = self.layout.tile_of(node);
        if self.page_of_tile[tile] == NO_PAGE {
            self.assign_page(tile);
        }
        &mut self.pages[self.page_of_tile[tile] as usize][node.slot()]
    }

    #[cold]
    fn assign_page(&mut self, tile: usize) {
        match self.pages.get_mut(self.pages_in_use) {
            Some(page) => page.fill(FieldCell::UNSEEN),
            None => self.pages.push(Box::new([FieldCell::UNSEEN; TILE_AREA])),
        }
        self.page_of_tile[tile] = self.pages_in_use as u32;
        self.pages_in_use += 1;
        self.bounds = self.bounds.union(self.layout.tile_extent(tile).0);
    }
}
