//! The moves between hexagons.

use glam::IVec2;

use super::Snapshot;
use crate::cells::{CellShape, Dir, Ground, Hexagons, Node};
use crate::view::Costs;

/// The six steps from any cell.
pub(super) struct HexagonSteps<'a> {
    ground: &'a Ground,
    costs: &'a Costs,
    pub hexagons: Hexagons,
    /// For even and for odd rows: to each neighbour.
    offsets: [[IVec2; 6]; 2],
    /// The same in axial numbers.
    axial_offsets: [IVec2; 6],
}

impl HexagonSteps<'_> {
    /// Calls `visit` with each open cell that a step joins to `node` in either direction, and the mean
    /// of their costs.
    pub fn each_join(&self, node: Node, mut visit: impl FnMut(Node, f64)) {
        let (ground, cost) = (self.ground, |node| self.costs.of(self.ground.terrain(node)));
        let row = self.hexagons.axial(ground.cell(node)).y;
        for (side, &offset) in self.offsets[(row & 1) as usize].iter().enumerate() {
            if ground.layout().extent().contains(node.at() + offset) {
                let next = node.moved(offset);
                let is_walled = ground.closed_exits(node) >> side
                    & ground.closed_exits(next) >> ((side + 3) % 6)
                    & 1
                    != 0;
                if !is_walled && cost(next).is_finite() {
                    visit(next, cost(node).midpoint(cost(next)));
                }
            }
        }
    }

    /// Calls `visit` with each cell that can be stepped on to, its axial numbers and what that costs.
    #[inline(always)]
    pub fn each(&self, node: Node, mut visit: impl FnMut(Node, IVec2, f64)) {
        (self.onward(node, node)).for_each(|(next, axial, cost)| visit(next, axial, cost));
    }

    /// The same, without `before` and the two cells beside both, which a step from there reaches for less.
    #[inline(always)]
    pub fn onward(&self, node: Node, before: Node) -> impl Iterator<Item = (Node, IVec2, f64)> {
        let (ground, extent) = (self.ground, self.ground.layout().extent());
        let axial = self.hexagons.axial(ground.cell(node));
        let offsets = &self.offsets[(axial.y & 1) as usize];
        let to_before = before.at() - node.at();
        let back = (0..6).fold(0_u16, |bits, side| {
            bits | u16::from(offsets[side] == to_before) << side
        });
        let behind = match ground.closed_exits(before) {
            0 => back | back << 1 | back >> 1 | back << 5 | back >> 5,
            _ => back,
        };
        let open = !(behind as u8 | ground.closed_exits(node)) & 0x3f;
        Dir::each(open).filter_map(move |side| {
            let offset = offsets[side.index()];
            let next = extent
                .contains(node.at() + offset)
                .then(|| node.moved(offset))?;
            let cost = self.costs.of(ground.terrain(next));
            (cost < f64::INFINITY).then(|| (next, axial + self.axial_offsets[side.index()], cost))
        })
    }
}

impl Snapshot {
    pub(super) fn hexagon_steps(&self) -> HexagonSteps<'_> {
        let shape = self.frame().shape();
        let hexagons = match shape {
            CellShape::Hexagon(hexagons) => hexagons,
            CellShape::Square => Hexagons::default(),
        };
        let around = |cell| std::array::from_fn(|side| shape.neighbour(cell, side));
        let offsets = |cell| around(cell).map(|next| next - cell);
        HexagonSteps {
            ground: self.ground(),
            costs: &self.sources.costs,
            hexagons,
            // Side 1 leads to the next row.
            offsets: [IVec2::ZERO, shape.neighbour(IVec2::ZERO, 1)].map(offsets),
            axial_offsets: around(IVec2::ZERO).map(|cell| hexagons.axial(cell)),
        }
    }
}
