//! Which parts of a window's cells touch which, and so what the moves between them leave out.

use super::byways::{Byways, Part, SparePart};
use super::raster::Raster;
use crate::cells::{Dir, Node, Rect};
use crate::ordering::OrderBy;
use crate::surface::{Surface, centre_of};
use crate::view::window::Window;

pub(in crate::view) struct PartGraph<'a> {
    pub window: &'a Window<'a>,
    pub raster: &'a Raster,
    pub surface: Surface<'a>,
}

impl PartGraph<'_> {
    /// Those of `cells`. The raster must list two more cells all around.
    pub fn byways(&self, cells: Rect) -> Byways {
        let mut byways = Byways::default();
        for (node, index) in self.window.open_floors(cells.grown(1)) {
            if self.raster.list(index).next().is_none() {
                continue;
            }
            for (number, passage) in (0..).zip(self.raster.parts(index)) {
                let part = Part { node, number };
                let is_needed = part.is_spare() && self.is_needed(part);
                if part.is_spare() {
                    byways.spares.push(SparePart {
                        part,
                        stand: passage.stand,
                        is_needed,
                    });
                } else if self.surface.ground.floor_count() == 1 {
                    continue;
                }
                self.each_neighbour(part, |next, is_joined| {
                    if !is_joined {
                        byways.forks.extend([node, next.node]);
                    }
                    if part.is_spare() {
                        byways.steps.push((part, next));
                    }
                    if !next.is_spare() && (is_needed || !part.is_spare() && !is_joined) {
                        byways.steps.push((next, part));
                        byways.steps.push((part, next));
                    }
                });
            }
        }
        byways.steps.order();
        byways.steps.dedup();
        byways.forks.order();
        byways.forks.dedup();
        byways
    }

    /// The parts of `node`, each with its gate on `side`.
    fn gates(&self, node: Node, side: Dir) -> impl Iterator<Item = (Part, u64)> {
        let index = self.window.index_of(node);
        let parts = index.map_or(&[][..], |index| self.raster.parts(index));
        (0..)
            .zip(parts)
            .map(move |(number, passage)| (Part { node, number }, passage.gates[side.index()]))
    }

    fn gate(&self, part: Part, side: Dir) -> u64 {
        let own = self.gates(part.node, side).nth(part.number.into());
        own.map_or(0, |(_, gate)| gate)
    }

    /// The stretches of a gate of `node` that do not lead to the floor joined on that side.
    fn unmet(&self, node: Node, side: Dir, gate: u64) -> u64 {
        let joined = self.window.joined(node, side).into_iter();
        joined
            .flat_map(|next| self.gates(next, side.reversed()))
            .fold(gate, |left, (_, theirs)| left & !theirs)
    }

    /// With whether the two floors are joined, or only meet.
    fn each_neighbour(&self, part: Part, mut visit: impl FnMut(Part, bool)) {
        for side in Dir::STRAIGHT {
            let (node, back, gate) = (part.node, side.reversed(), self.gate(part, side));
            if gate == 0 {
                continue;
            }
            let (joined, mut unmet) = (self.window.joined(node, side), gate);
            for (next, theirs) in joined.into_iter().flat_map(|next| self.gates(next, back)) {
                if gate & theirs != 0 {
                    unmet &= !theirs;
                    visit(next, true);
                }
            }
            if unmet == 0 {
                continue;
            }
            let column = Rect::of_cell(node.at() + side.offset());
            let others = self.window.open_floors(column).map(|(other, _)| other);
            for other in others.filter(|&other| Some(other) != joined) {
                for (next, theirs) in self.gates(other, back) {
                    if self.meet(node, side, other, unmet & self.unmet(other, back, theirs)) {
                        visit(next, false);
                    }
                }
            }
        }
    }

    /// Whether two floors that both have these stretches of a side are one surface there.
    fn meet(&self, node: Node, side: Dir, other: Node, stretches: u64) -> bool {
        if stretches == 0 {
            return false;
        }
        let first = stretches.trailing_zeros();
        let middle = f64::from(first) + f64::from((stretches >> first).trailing_ones()) / 2.0;
        let along = side.offset().perp().abs().as_dvec2();
        let point = centre_of(node).midpoint(centre_of(other))
            + along * (middle / f64::from(u64::BITS) - 0.5);
        self.surface.beside_at(node, side, point) == Some(other)
            && self.surface.beside_at(other, side.reversed(), point) == Some(node)
    }

    fn neighbours(&self, part: Part) -> Vec<Part> {
        let mut all = Vec::new();
        self.each_neighbour(part, |next, _| all.push(next));
        all
    }

    /// The part of the floor joined on `side` that a move from `part` would end in.
    fn main_beside(&self, part: Part, side: Dir) -> Option<Part> {
        let next = Part::main_of(self.window.joined(part.node, side)?);
        (self.gate(part, side) & self.gate(next, side.reversed()) != 0).then_some(next)
    }

    fn mains_beside(&self, part: Part, within: Rect) -> impl Iterator<Item = Part> {
        let inside = move |side: &Dir| within.contains(part.node.at() + side.offset());
        let sides = Dir::STRAIGHT.into_iter().filter(inside);
        sides.filter_map(move |side| self.main_beside(part, side))
    }

    /// Whether it opens on only two sides, and the one part across their corner joins what is there.
    fn is_bypassed_corner(&self, part: Part) -> bool {
        let open = Dir::STRAIGHT.map(|side| self.gate(part, side) != 0);
        let is_corner = |&diagonal: &Dir| {
            (Dir::STRAIGHT.iter().zip(open))
                .all(|(side, is_open)| is_open == diagonal.flanks().contains(side))
        };
        let Some(diagonal) = Dir::DIAGONAL.into_iter().find(is_corner) else {
            return false;
        };
        let across = Rect::of_cell(part.node.at() + diagonal.offset());
        let beyond = |next: Part| self.mains_beside(next, across).next();
        matches!(self.neighbours(part)[..], [a, b] if beyond(a).is_some() && beyond(a) == beyond(b))
    }

    /// False when moves within the eight cells around a spare part join all that it joins. Any way
    /// through it can then take those instead, whichever other spare parts are left out too.
    fn is_needed(&self, part: Part) -> bool {
        let mut ends = self.neighbours(part);
        if ends.len() < 2 || self.is_bypassed_corner(part) {
            return false;
        }
        ends.retain(|&end| !(end.is_spare() && self.is_bypassed_corner(end)));
        let around = Rect::of_cell(part.node.at()).grown(1);
        let mains_of = |end: Part| {
            let beside = end.is_spare().then(|| self.mains_beside(end, around));
            (beside.into_iter().flatten()).chain((!end.is_spare()).then_some(end))
        };
        let Some(first) = ends.iter().find_map(|&end| mains_of(end).next()) else {
            return true;
        };
        let (mut joined, mut next) = (vec![first], 0);
        while let Some(&main) = joined.get(next) {
            next += 1;
            for beside in self.mains_beside(main, around) {
                if !joined.contains(&beside) {
                    joined.push(beside);
                }
            }
        }
        !(ends.iter()).all(|&end| mains_of(end).any(|main| joined.contains(&main)))
    }
}
