use glam::{DVec2, Vec2};

use super::Raster;
use crate::cells::{Node, Rect, TILE};
use crate::surface::{Barrier, centre_of};
use crate::view::window::Window;

#[derive(Clone, Copy, Default)]
struct MarginRow {
    cells: u64,
    first: u32,
}

#[derive(Clone, Copy)]
struct Margin {
    /// Where the body stands, from the cell's centre.
    stand: Vec2,
    /// Where the cell's entries in `lists` start.
    first: u32,
    count: u32,
}

/// The cells of one tile in which a body can touch a wall.
#[derive(Clone)]
pub(crate) struct Margins {
    rows: [MarginRow; TILE],
    cells: Vec<Margin>,
    lists: Vec<u32>,
    barriers: Vec<Barrier>,
}

impl Margins {
    /// Those of `old`, with `piece` as the window has it. `None` when there are none.
    pub(in crate::view) fn patched(
        old: Option<&Self>,
        (window, raster): (&Window, &Raster),
        piece: Rect,
        floor: usize,
    ) -> Option<Box<Self>> {
        let mut new = Box::new(Self {
            rows: [MarginRow::default(); TILE],
            cells: Vec::new(),
            lists: Vec::new(),
            barriers: Vec::new(),
        });
        // For the barriers of each source, their numbers in the new list.
        let mut old_numbers = vec![u32::MAX; old.map_or(0, |old| old.barriers.len())];
        let mut new_numbers = vec![u32::MAX; raster.barriers.len()];
        let corner = piece.min & !(TILE as i32 - 1);
        for y in 0..TILE {
            new.rows[y].first = new.cells.len() as u32;
            let kept = old.map_or(0, |old| old.rows[y].cells);
            let is_patched = (piece.min.y..piece.max.y).contains(&(corner.y + y as i32));
            for x in (0..TILE).filter(|x| is_patched || kept >> x & 1 != 0) {
                let node = Node::new(corner + glam::ivec2(x as i32, y as i32), floor);
                if piece.contains(node.at()) {
                    if let Some(index) = window.index_of(node) {
                        let stand = raster.stand(index);
                        new.add(
                            node,
                            stand,
                            raster.list(index),
                            &raster.barriers,
                            &mut new_numbers,
                        );
                    }
                } else if let Some((old, margin)) =
                    old.and_then(|old| Some((old, old.margin(node)?)))
                {
                    let list = old.list(margin).iter().copied();
                    new.add(node, margin.stand, list, &old.barriers, &mut old_numbers);
                }
            }
        }
        new.cells.shrink_to_fit();
        new.lists.shrink_to_fit();
        new.barriers.shrink_to_fit();
        (!new.cells.is_empty()).then_some(new)
    }

    fn add(
        &mut self,
        node: Node,
        stand: Vec2,
        list: impl Iterator<Item = u32>,
        source: &[Barrier],
        numbers: &mut [u32],
    ) {
        let first = self.lists.len() as u32;
        for number in list.map(|number| number as usize) {
            if numbers[number] == u32::MAX {
                numbers[number] = self.barriers.len() as u32;
                self.barriers.push(source[number]);
            }
            self.lists.push(numbers[number]);
        }
        let count = self.lists.len() as u32 - first;
        if count > 0 {
            self.rows[node.slot() / TILE].cells |= 1 << (node.slot() % TILE);
            self.cells.push(Margin {
                stand,
                first,
                count,
            });
        }
    }

    #[inline]
    fn margin(&self, node: Node) -> Option<&Margin> {
        let (row, bit) = (self.rows[node.slot() / TILE], 1 << (node.slot() % TILE));
        (row.cells & bit != 0)
            .then(|| &self.cells[(row.first + (row.cells & (bit - 1)).count_ones()) as usize])
    }

    #[inline]
    fn list(&self, margin: &Margin) -> &[u32] {
        &self.lists[margin.first as usize..][..margin.count as usize]
    }

    /// A bit for each cell of the row that has any.
    pub fn row(&self, row: usize) -> u64 {
        self.rows[row].cells
    }

    /// The walls that the body can touch from the cell. Where one fills the cell, that one alone.
    #[inline]
    pub fn barriers(&self, node: Node) -> impl Iterator<Item = &Barrier> {
        let list = self
            .margin(node)
            .map_or(&[][..], |margin| self.list(margin));
        list.iter().map(|&number| &self.barriers[number as usize])
    }

    #[inline]
    pub fn stand(&self, node: Node) -> DVec2 {
        centre_of(node)
            + self
                .margin(node)
                .map_or(DVec2::ZERO, |margin| margin.stand.as_dvec2())
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + size_of_val(self.cells.as_slice())
            + size_of_val(self.lists.as_slice())
            + size_of_val(self.barriers.as_slice())
    }
}
