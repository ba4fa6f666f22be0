//! One floor of each column around a place, and the walls that bound those floors.

use glam::{DVec2, IVec2};

use super::Surface;
use crate::cells::{Boundary, Dir, Node, Rect, SIDES, Segment, rows};

/// A column's entry has a bit for each side that is open, then one for each that shows a wall, then
/// this bit, then its floor.
const REACHED: u16 = 0x100;
const WALL_SHIFT: u32 = 4;
const FLOOR_SHIFT: u32 = 9;

#[derive(Clone, Debug, Default)]
pub(crate) struct FloorMap {
    /// In the coordinates of nodes.
    window: Rect,
    entries: Vec<u16>,
    /// Includes every floor that shows a wall.
    floors: Vec<Node>,
}

impl FloorMap {
    /// Maps what can be walked to from `seed` within `window`, which holds it. Each column keeps the
    /// floor that is the fewest steps away, so a bridge hides what is under it.
    pub fn flood(&mut self, surface: Surface, seed: Node, window: Rect) {
        self.clear(window);
        let width = window.size().x as isize;
        let strides = [1, width, -1, -width];
        let mark = |node: Node| REACHED | (node.floor() as u16) << FLOOR_SHIFT;
        self.entries[window.index_of(seed.at())] = mark(seed);
        self.floors.push(seed);
        let mut next = 0;
        while let Some(&node) = self.floors.get(next) {
            next += 1;
            let index = window.index_of(node.at());
            // Joins are mutual, so those that a neighbour has made need no second look.
            for side in Dir::each(!self.entries[index] as u8 & Dir::STRAIGHT_BITS) {
                let Some(beside) = surface.beside(node, side) else {
                    let shows = !is_hidden(surface, node, side);
                    self.entries[index] |= u16::from(shows) << WALL_SHIFT << side.index();
                    continue;
                };
                if !window.contains(beside.at()) || surface.is_stepped_apart(node, side, beside) {
                    continue;
                }
                let entry = &mut self.entries[index.wrapping_add_signed(strides[side.index()])];
                if *entry == 0 {
                    *entry = mark(beside);
                    self.floors.push(beside);
                }
                if *entry & !0xff == mark(beside) {
                    *entry |= u16::from(side.reversed().bit());
                    self.entries[index] |= u16::from(side.bit());
                }
            }
        }
    }

    /// With one floor there is none to choose, and copying is several times faster than a flood. The
    /// window's outermost columns get no walls.
    pub fn copy_only_floor(&mut self, surface: Surface, window: Rect) {
        self.clear(window);
        for piece in surface.ground.layout().pieces(window) {
            let Some(tile) = surface.ground.tile(Node::new(piece.min, 0)) else {
                continue;
            };
            for (first, slots) in rows(piece) {
                let entries = self.entries[window.index_of(first)..].iter_mut();
                for (x, (entry, &terrain)) in (first.x..).zip(entries.zip(&tile.terrain[slots])) {
                    let sides = tile.sides(Node::new(first.with_x(x), 0));
                    let joins = (0..4).fold(REACHED, |bits, side| {
                        bits | u16::from(sides[side] == 0) << side
                    });
                    *entry = if surface.closed.holds(terrain) {
                        0
                    } else {
                        joins
                    };
                }
            }
        }
        let width = window.size().x as usize;
        for y in window.min.y + 1..window.max.y - 1 {
            let row = window.index_of(window.min.with_y(y));
            for (x, index) in (window.min.x + 1..).zip(row + 1..row + width - 1) {
                let [east, south, west, north] =
                    [index + 1, index + width, index - 1, index - width]
                        .map(|next| self.entries[next]);
                let mutual = (east & 4 | south & 8) >> 2 | (west & 1 | north & 2) << 2;
                let entry = self.entries[index];
                let closed = !(entry & mutual) as u8 & Dir::STRAIGHT_BITS;
                if entry != 0 && closed != 0 {
                    let node = Node::new(IVec2::new(x, y), 0);
                    let shown = Dir::each(closed).filter(|&side| !is_hidden(surface, node, side));
                    let walls = shown.fold(0, |bits, side| bits | u16::from(side.bit()));
                    self.entries[index] = entry & !u16::from(closed) | walls << WALL_SHIFT;
                    self.floors.push(node);
                }
            }
        }
    }

    fn clear(&mut self, window: Rect) {
        self.window = window;
        self.entries.clear();
        self.entries.resize(window.area() as usize, 0);
        self.floors.clear();
    }

    #[inline]
    fn entry(&self, at: IVec2) -> u16 {
        match self.window.contains(at) {
            true => self.entries[self.window.index_of(at)],
            false => 0,
        }
    }

    /// The floor that was reached in a column.
    pub fn floor_at(&self, at: IVec2) -> Option<Node> {
        let entry = self.entry(at);
        (entry != 0).then(|| Node::new(at, usize::from(entry >> FLOOR_SHIFT)))
    }

    /// Whether the mapped floor of a column is joined to that of the next on `side`.
    pub fn leads(&self, at: IVec2, side: usize) -> bool {
        self.entry(at) & 1 << side != 0
    }

    /// Every wall and ledge of the mapped floors, facing them. Cell edges in a line are one wall.
    pub fn each_wall(&self, surface: Surface, mut visit: impl FnMut(Segment)) {
        for node in &self.floors {
            let walled = (self.entry(node.at()) >> WALL_SHIFT) as u8 & Dir::STRAIGHT_BITS;
            for side in Dir::each(walled) {
                self.edges_from(node.at(), side.index())
                    .into_iter()
                    .for_each(&mut visit);
            }
        }
        if !surface.ground.is_exact() {
            return;
        }
        let (min, max) = (self.window.min.as_dvec2(), self.window.max.as_dvec2());
        surface.each_true_wall(self.window, |wall, height| {
            let Some(shares) = Boundary::nudged(wall).shares_within(min, max) else {
                return;
            };
            let is_bounded = |node: Node| surface.is_bounded_at(node, height);
            // A column at the side of a stair has the treads too, and may have been given the ground.
            let is_beside = |at: IVec2| {
                let onward = |side: Dir| surface.beside(self.floor_at(at - side.offset())?, side);
                Dir::STRAIGHT.into_iter().filter_map(onward).any(is_bounded)
            };
            let is_mapped = |(at, _)| {
                self.floor_at(at)
                    .is_some_and(|node| is_bounded(node) || is_beside(at))
            };
            if Boundary::cells_of(wall.part(shares)).any(is_mapped) {
                visit(wall);
            }
        });
    }

    /// The wall on one side of `first`, unless that is the middle of a longer one.
    fn edges_from(&self, first: IVec2, side: usize) -> Option<Segment> {
        let (onward, back) = ((side + 1) % 4, (side + 3) % 4);
        let goes_on = |at: IVec2, way: usize| {
            self.leads(at, way) && self.entry(at + SIDES[way]) >> WALL_SHIFT & 1 << side != 0
        };
        if goes_on(first, back) {
            return None;
        }
        let mut last = first;
        while goes_on(last, onward) {
            last += SIDES[onward];
        }
        Some(Segment::new(
            edge_of(first, side).from,
            edge_of(last, side).to,
        ))
    }
}

/// One side of a cell, facing into it.
#[inline]
pub(crate) fn edge_of(at: IVec2, side: usize) -> Segment {
    let middle = at.as_dvec2() + (IVec2::ONE + SIDES[side]).as_dvec2() / 2.0;
    let half: DVec2 = SIDES[side].perp().as_dvec2() / 2.0;
    Segment::new(middle - half, middle + half)
}

/// Whether true walls keep walkers from a closed side of a cell anyway.
pub(crate) fn is_hidden(surface: Surface, node: Node, side: Dir) -> bool {
    if surface.is_outlined(node, side) {
        return true;
    }
    if !surface.is_cut(node) {
        return false;
    }
    let (edge, outwards) = (
        edge_of(node.at(), side.index()),
        side.offset().as_dvec2() * 0.004,
    );
    // Just outside, so that a true wall along the edge hides it.
    if surface.holds(node, edge.at(0.5) + outwards) {
        return false;
    }
    let (inside, mut is_crossed) = (edge.part([0.01, 0.99]).moved(-outwards), false);
    surface.each_true_wall(Rect::of_cell(node.at()), |wall, height| {
        is_crossed |= inside.crossing(wall).is_some() && surface.is_bounded_at(node, height);
    });
    !is_crossed
}
