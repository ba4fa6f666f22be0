//! Walls, doors and one-way passages on the edges between cells.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::IVec2;

use super::tile::Tile;
use super::{CellShape, Dir, Ground, NO_FLOOR, Node, Rect, TILE_AREA};

/// The furthest that the numbers of two neighbours differ.
pub(crate) const NEIGHBOUR_REACH: i32 = 2;

/// What one cell says of one of its edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    /// The cell that says it.
    pub cell: IVec2,
    /// The one across the edge.
    pub neighbour: IVec2,
    /// Nobody steps from the cell to its neighbour.
    pub blocks_exit: bool,
    /// Nobody steps the other way.
    pub blocks_entry: bool,
}

impl Edge {
    /// The same, as the neighbour would say it.
    pub fn reversed(self) -> Self {
        Self {
            cell: self.neighbour,
            neighbour: self.cell,
            blocks_exit: self.blocks_entry,
            blocks_entry: self.blocks_exit,
        }
    }
}

/// One layer of edges. Clones share it until one is written to.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edges(Arc<BTreeMap<[i32; 4], Edge>>);

fn key(cell: IVec2, neighbour: IVec2) -> [i32; 4] {
    [cell.y, cell.x, neighbour.y, neighbour.x]
}

impl Edges {
    /// Row by row.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Edge> {
        self.0.values().copied()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Replaces what its cell has said of that edge.
    pub fn insert(&mut self, edge: Edge) {
        Arc::make_mut(&mut self.0).insert(key(edge.cell, edge.neighbour), edge);
    }

    pub(crate) fn remove(&mut self, cell: IVec2, neighbour: IVec2) {
        if self.0.contains_key(&key(cell, neighbour)) {
            Arc::make_mut(&mut self.0).remove(&key(cell, neighbour));
        }
    }

    /// Those that `cells` say.
    pub(crate) fn of_cells(&self, cells: Rect) -> impl Iterator<Item = Edge> {
        let rows =
            (cells.min.y..cells.max.y).take_while(move |_| !self.is_empty() && !cells.is_empty());
        let start = |x, y| key(IVec2::new(x, y), IVec2::MIN);
        rows.flat_map(move |y| self.0.range(start(cells.min.x, y)..start(cells.max.x, y)))
            .map(|(_, &edge)| edge)
    }

    /// Replaces all that `cells` say.
    pub fn replace(&mut self, cells: Rect, edges: &[Edge]) {
        let old = Vec::from_iter(self.of_cells(cells));
        if old.len() != edges.len()
            || edges
                .iter()
                .any(|edge| self.0.get(&key(edge.cell, edge.neighbour)) != Some(edge))
        {
            old.iter()
                .for_each(|edge| self.remove(edge.cell, edge.neighbour));
            edges.iter().for_each(|&edge| self.insert(edge));
        }
    }

    pub(crate) fn is_clone_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.is_empty() && other.is_empty()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.0.len() * size_of::<([i32; 4], Edge)>()
    }
}

impl FromIterator<Edge> for Edges {
    fn from_iter<I: IntoIterator<Item = Edge>>(edges: I) -> Self {
        let mut all = Self::default();
        edges.into_iter().for_each(|edge| all.insert(edge));
        all
    }
}

/// For each column of a tile, a bit for each side that it cannot be left by.
pub(super) type ClosedExits = [u8; TILE_AREA];

impl Ground {
    /// Those that its bake found.
    pub fn edges(&self) -> &Edges {
        &self.edges
    }

    /// See [`Self::edges`].
    pub fn edges_mut(&mut self) -> &mut Edges {
        &mut self.edges
    }

    /// A bit for each side of the column that an edge keeps anyone from leaving it by.
    #[inline]
    pub fn closed_exits(&self, node: Node) -> u8 {
        match self.closed_exits.get(self.layout.tile_of(node.on_floor(0))) {
            Some(Some(exits)) => exits[node.slot()],
            _ => 0,
        }
    }

    /// Whether an edge closes that side of a square either way. The cell there must be in the region.
    pub(crate) fn has_edge(&self, node: Node, side: Dir) -> bool {
        self.closed_exits(node) & side.bit() != 0
            || self.closed_exits(node.ahead(side, 1)) & side.reversed().bit() != 0
    }

    /// Whether an edge closes that side both ways.
    pub fn is_walled(&self, shape: CellShape, cell: IVec2, side: usize) -> bool {
        let is_closed = |cell: IVec2, side: usize| {
            !self.region().contains(cell)
                || self.closed_exits(Node::new(cell - self.region().min, 0)) >> side & 1 != 0
        };
        let neighbour = shape.neighbour(cell, side);
        !self.closed_exits.is_empty()
            && (self.region().contains(cell) || self.region().contains(neighbour))
            && is_closed(cell, side)
            && is_closed(neighbour, shape.opposite(side))
    }
}

/// Of the tile that has `cells`, in a region that starts at `origin`. Either cell can close a baked
/// edge, and an edit overrules both.
pub(super) fn closed_exits(
    shape: CellShape,
    cells: Rect,
    origin: IVec2,
    [baked, edits]: [&Edges; 2],
) -> Option<Arc<ClosedExits>> {
    let mut exits = [0_u8; TILE_AREA];
    for (layer, overrules) in [(baked, false), (edits, true)] {
        let near = layer.of_cells(cells.grown(NEIGHBOUR_REACH));
        for edge in near
            .flat_map(|edge| [edge, edge.reversed()])
            .filter(|edge| cells.contains(edge.cell))
        {
            if let Some(side) = shape.side_towards(edge.cell, edge.neighbour) {
                let exit = &mut exits[Node::new(edge.cell - origin, 0).slot()];
                *exit = *exit & !(u8::from(overrules) << side) | u8::from(edge.blocks_exit) << side;
            }
        }
    }
    exits
        .iter()
        .any(|&closed| closed != 0)
        .then(|| Arc::new(exits))
}

impl Tile {
    /// Joins count only when mutual, so a way that is open in one direction is cut too. It is then
    /// taken as a link is.
    pub(super) fn cut_at(mut self, floor: usize, exits: Option<&ClosedExits>) -> Self {
        let closed = exits.into_iter().flatten().enumerate();
        for (slot, &closed) in closed.filter(|&(_, &closed)| closed != 0) {
            let sides = &mut self.relief_mut(floor).sides[slot];
            for (side, to) in sides.iter_mut().enumerate() {
                *to = if closed >> side & 1 != 0 {
                    NO_FLOOR
                } else {
                    *to
                };
            }
        }
        self
    }
}
