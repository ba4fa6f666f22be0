//! Editing the edges between cells, and the links that stand for those that are one-way.

use std::collections::HashSet;

use glam::{IVec2, Vec3};

use super::Grid;
use crate::Error;
use crate::cells::{Dir, Edge, Layout, Link, Node, Rect};
use crate::ordering::OrderBy;
use crate::view::PlacedLink;

impl Grid {
    /// Closes or opens the edge between two cells, on all their floors. If it is `one_way`, only the
    /// step from `cell` to `neighbour` changes.
    pub fn set_edge_solid(
        &mut self,
        cell: IVec2,
        neighbour: IVec2,
        solid: bool,
        one_way: bool,
    ) -> Result<(), Error> {
        self.check_edge(cell, neighbour)?;
        let edge = Edge {
            cell,
            neighbour,
            blocks_exit: solid,
            blocks_entry: if one_way {
                self.is_edge_solid(neighbour, cell)
            } else {
                solid
            },
        };
        self.layers.edit_edge([cell, neighbour], Some(edge));
        self.publish(false);
        Ok(())
    }

    /// Undoes [`Self::set_edge_solid`].
    pub fn clear_edge_edit(&mut self, cell: IVec2, neighbour: IVec2) -> Result<(), Error> {
        self.check_edge(cell, neighbour)?;
        self.layers.edit_edge([cell, neighbour], None);
        self.publish(false);
        Ok(())
    }

    /// Whether an edge stops the step from `cell` to `neighbour`.
    pub fn is_edge_solid(&self, cell: IVec2, neighbour: IVec2) -> bool {
        if self.region().contains(cell) {
            let closed = self
                .cells()
                .closed_exits(Node::new(cell - self.region().min, 0));
            let side = self.frame.shape().side_towards(cell, neighbour);
            return side.is_some_and(|side| closed >> side & 1 != 0);
        }
        let edits = [cell, neighbour].map(|own| self.edits().edges.of_cells(Rect::of_cell(own)));
        let mut both_ways = edits
            .into_iter()
            .flatten()
            .flat_map(|edge| [edge, edge.reversed()]);
        both_ways
            .any(|edge| (edge.cell, edge.neighbour, edge.blocks_exit) == (cell, neighbour, true))
    }

    /// The cells that share an edge with `cell`, in the region or not. None for one that no region
    /// could hold.
    pub fn neighbours(&self, cell: IVec2) -> impl Iterator<Item = IVec2> + use<> {
        let cell = Some(cell).filter(|&cell| Layout::bounds().contains(cell));
        let shape = self.frame.shape();
        cell.into_iter()
            .flat_map(move |cell| shape.neighbours(cell))
    }

    fn check_edge(&self, cell: IVec2, neighbour: IVec2) -> Result<(), Error> {
        self.check_cell(cell)?;
        let is_beside = self.neighbours(cell).any(|other| other == neighbour);
        Error::unless(
            is_beside,
            "neighbour",
            "a cell that shares an edge with cell",
        )
    }

    /// Brings the links for one-way edges up to date.
    pub(super) fn place_passages(&mut self) {
        let (cells, baked, region) = (self.cells(), self.ground(), self.region());
        let said = baked.edges().iter().chain(self.edits().edges.iter());
        let ways = said.flat_map(|edge| [[edge.cell, edge.neighbour], [edge.neighbour, edge.cell]]);
        let is_one_way = |&[from, to]: &[IVec2; 2]| {
            region.contains(from)
                && region.contains(to)
                && self.is_edge_solid(to, from)
                && !self.is_edge_solid(from, to)
        };
        let mut ways = Vec::from_iter(
            ways.filter(|_| !self.frame.shape().is_hexagon())
                .filter(is_one_way),
        );
        ways.order_by_key(|way| way.map(|cell| cell.to_array()));
        ways.dedup();
        let passage = |from: Node, to: Node| PlacedLink {
            ends: [from, to].map(|node| {
                Vec3::new(
                    node.x() as f32 + 0.5,
                    cells.height(node),
                    node.y() as f32 + 0.5,
                )
            }),
            two_way: false,
            cost: 0.0,
            stature: self.stature,
            layers: 0,
            width: self.frame.cell_length(),
            arc_height: 0.0,
            fit: None,
            tag: Link::PASSAGE_TAG,
        };
        let on_each_floor = |[from, to]: [IVec2; 2]| {
            let onward =
                move |node| Some(passage(node, baked.beside(node, Dir::towards(to - from))?));
            baked.column(from).filter_map(onward)
        };
        let new = Vec::from_iter(ways.into_iter().flat_map(on_each_floor));
        let old = std::mem::replace(&mut self.links.passages, new);
        let ends = |links: &[PlacedLink]| {
            HashSet::<_>::from_iter(links.iter().map(|link| {
                (
                    link.columns(),
                    link.ends.map(|end| end.y.to_bits()),
                    link.width.to_bits() >> 8,
                )
            }))
        };
        let (old, new) = (ends(&old), ends(&self.links.passages));
        let mut changed = Vec::from_iter(old.symmetric_difference(&new).flat_map(|way| way.0));
        changed.order_by_key(|cell| cell.to_array());
        self.note_link_ends(changed.into_iter().map(Rect::of_cell));
    }
}
