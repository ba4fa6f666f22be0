//! Traces the walls of the floor that the body stands on.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::outline::{Corner, Outline, Wall};
use super::plane::{MAX_REACH, Plane, View};
use crate::cells::{Dir, Frame, Node, Rect, SIDES, SOLID, rows};
use crate::search::Snapshot;

/// How much further ahead than needed a survey looks.
const LEAD: f32 = 0.6;
/// A cell's entry: a bit for each side that is open, this bit, and its floor in the rest.
const REACHED: u16 = 0x10;
const FLOOR_SHIFT: u32 = 5;
const RUN: usize = 8;

#[derive(Clone, Debug, Default)]
pub(super) struct Survey {
    pub outline: Outline,
    pub plane: Plane,
    window: Rect,
    cells: Vec<u16>,
    /// The open cell that the body is in, or came from if it is in a blocked one.
    anchor: IVec2,
    version: u64,
    queue: Vec<Node>,
}

impl Survey {
    /// The longest reach that a survey can serve.
    pub fn max_reach(frame: &Frame) -> f32 {
        MAX_REACH / frame.radius_in_cells(1.0)
    }

    /// Makes the outline good for `view`, and returns the open point nearest to the body. `None` off
    /// the grid. Edits to the grid are only taken in if `refresh` is set.
    pub fn track(
        &mut self,
        grid: &Snapshot,
        position: Vec3,
        plane: Plane,
        view: &View,
        refresh: bool,
    ) -> Option<Vec2> {
        let at = grid.frame().to_cells(position).xz();
        let cell = at.floor().as_ivec2();
        let one_floor = grid.ground().floor_count() == 1;
        let underfoot = || {
            grid.locate(position)
                .filter(|&node| grid.cell(node) == cell)
        };
        let surveyed = self.entry(cell) != 0;
        let floor = if one_floor && surveyed {
            Some(0)
        } else {
            underfoot().map(Node::floor)
        };
        let known = match floor {
            Some(floor) => {
                self.anchor = cell;
                surveyed && usize::from(self.entry(cell) >> FLOOR_SHIFT) == floor
            }
            None => self.drag_anchor(cell),
        };
        let to_cells = plane.shape.inverse();
        let covered = view.cells(cell, to_cells);
        let current = known
            && self.window.intersection(covered) == covered
            && plane.matches(&self.plane)
            && (!refresh || self.version == grid.version());
        self.plane = plane;
        if !current {
            self.window = Rect::default();
            let seed = underfoot()
                .or_else(|| open_floor_near(grid, position, known.then_some(self.anchor)))?;
            self.anchor = grid.cell(seed);
            self.version = grid.version();
            // The window reaches on the way the body is going, so that it serves for a while.
            let onward = to_cells * view.aim * view.ahead * LEAD;
            let onward = onward.clamp_length_max(MAX_REACH).as_ivec2();
            let margin = (covered.size().min_element() / 8).max(3);
            self.window = covered.union(covered.moved(onward)).grown(margin);
            self.cells.clear();
            self.cells.resize(self.window.area() as usize, 0);
            match one_floor {
                true => self.copy_only_floor(grid),
                false => self.flood(grid, seed),
            }
            self.trace();
        }
        let corner = self.anchor.as_vec2();
        Some(plane.place(at.max(corner + 0.01).min(corner + 0.99)))
    }

    fn entry(&self, cell: IVec2) -> u16 {
        match self.window.contains(cell) {
            true => self.cells[self.window.index_of(cell)],
            false => 0,
        }
    }

    /// Walks the anchor towards a blocked `cell`, which keeps it on the body's side of a thin wall.
    fn drag_anchor(&mut self, cell: IVec2) -> bool {
        for (index, side) in SIDES.into_iter().enumerate() {
            let ahead = cell.saturating_sub(self.anchor).signum().dot(side) > 0;
            if ahead && self.entry(self.anchor) & 1 << index != 0 {
                self.anchor += side;
            }
        }
        self.entry(self.anchor) != 0 && Rect::of_cell(self.anchor).grown(1).contains(cell)
    }

    /// With one floor there is none to choose, and copying is several times faster than a flood.
    fn copy_only_floor(&mut self, grid: &Snapshot) {
        let origin = grid.ground().region().min;
        for piece in grid.ground().layout().pieces(self.window.moved(-origin)) {
            let tile = grid.tile(Node::new(piece.min, 0));
            for (first, slots) in rows(piece) {
                let entries = &mut self.cells[self.window.index_of(first + origin)..];
                let row = tile.class[slots.clone()].iter().zip(&tile.moves[slots]);
                for (entry, (&class, &moves)) in entries.iter_mut().zip(row) {
                    let open = REACHED | u16::from(moves & Dir::STRAIGHT_BITS);
                    *entry = if class == SOLID { 0 } else { open };
                }
            }
        }
    }

    /// Each column keeps the floor that is the fewest steps away, so a bridge hides what is under it.
    fn flood(&mut self, grid: &Snapshot, seed: Node) {
        let window = self.window;
        let width = window.size().x as isize;
        let strides = [1, width, -1, -width];
        let mark = |node: Node| REACHED | (node.floor() as u16) << FLOOR_SHIFT;
        self.cells[window.index_of(self.anchor)] = mark(seed);
        self.queue.clear();
        self.queue.push(seed);
        let inner = window.grown(-1);
        let mut next = 0;
        while let Some(&node) = self.queue.get(next) {
            next += 1;
            let cell = grid.cell(node);
            if !inner.contains(cell) {
                continue;
            }
            let index = window.index_of(cell);
            // Joins are mutual, so those that a neighbour has made need no second look.
            let joined = self.cells[index] as u8;
            for side in Dir::each(grid.moves(node) & Dir::STRAIGHT_BITS & !joined) {
                let beside = grid.step(node, side);
                let entry = &mut self.cells[index.wrapping_add_signed(strides[side.index()])];
                if *entry == 0 {
                    *entry = mark(beside);
                    self.queue.push(beside);
                }
                if *entry & !0xf == mark(beside) {
                    *entry |= u16::from(side.reversed().bit());
                    self.cells[index] |= u16::from(side.bit());
                }
            }
        }
    }

    /// Joins the cells' closed sides into walls, and finds the corners between them.
    fn trace(&mut self) {
        let inner = self.window.grown(-1);
        let mut outline = std::mem::take(&mut self.outline);
        outline.walls.clear();
        outline.corners.clear();
        let width = inner.size().x as usize;
        let closed_sides = |entry: u16| {
            if entry == 0 {
                0
            } else {
                !entry as u8 & Dir::STRAIGHT_BITS
            }
        };
        for y in inner.min.y..inner.max.y {
            let first = IVec2::new(inner.min.x, y);
            let row = &self.cells[self.window.index_of(first)..][..width];
            // Most of a floor has no wall, and this test takes many cells at a time.
            for (run, entries) in row.chunks(RUN).enumerate() {
                if entries
                    .iter()
                    .fold(0, |all, &entry| all | closed_sides(entry))
                    == 0
                {
                    continue;
                }
                for (x, &entry) in (run * RUN..).zip(entries) {
                    for side in Dir::each(closed_sides(entry)) {
                        self.trace_wall(first + IVec2::X * x as i32, side.index(), &mut outline);
                    }
                }
            }
        }
        outline.pack();
        self.outline = outline;
    }

    /// Adds the wall on one side of `first`, unless it is the middle of a longer one.
    fn trace_wall(&self, first: IVec2, side: usize, outline: &mut Outline) {
        let (onward, back) = ((side + 1) % 4, (side + 3) % 4);
        let inner = self.window.grown(-1);
        let neighbour = |cell: IVec2, way: usize| {
            Some(cell + SIDES[way])
                .filter(|&next| self.entry(cell) & 1 << way != 0 && inner.contains(next))
        };
        let is_walled = |cell: &IVec2| self.entry(*cell) & 1 << side == 0;
        let before = neighbour(first, back);
        if before.as_ref().is_some_and(is_walled) {
            return;
        }
        let mut last = first;
        while let Some(next) = neighbour(last, onward).filter(is_walled) {
            last = next;
        }
        let vertex = |cell: IVec2, way: usize| {
            self.plane
                .place(cell.as_vec2() + (IVec2::ONE + SIDES[side] + SIDES[way]).as_vec2() / 2.0)
        };
        let (start, end) = (vertex(first, back), vertex(last, onward));
        let (along, length) = (end - start).normalize_and_length();
        let normal = self.normal(side);
        outline.walls.push(Wall {
            start,
            along,
            length,
            normal,
        });

        if neighbour(last, onward).is_some() {
            outline.corners.push(Corner {
                at: end,
                out: [normal, self.normal(back)],
            });
        }
        // The wall before this one adds the corner that they share, but a ledge just ends.
        if before.is_some_and(|before| self.entry(before + SIDES[side]) & 1 << onward != 0) {
            outline.corners.push(Corner {
                at: start,
                out: [normal, self.normal(onward)],
            });
        }
    }

    /// The normal of a wall on this side of a cell.
    fn normal(&self, side: usize) -> Vec2 {
        let along = self.plane.place(SIDES[(side + 1) % 4].as_vec2());
        along.perp().normalize_or_zero() * self.plane.shape.determinant().signum()
    }
}

/// The floor in the `preferred` cell, or else in the nearest cell beside the body's.
fn open_floor_near(grid: &Snapshot, position: Vec3, preferred: Option<IVec2>) -> Option<Node> {
    let frame = grid.frame();
    let at = frame.to_cells(position);
    let gap = |cell: IVec2| match Some(cell) == preferred {
        true => -1.0,
        false => (cell.as_vec2() + 0.5).distance_squared(at.xz()),
    };
    let around = Rect::of_cell(at.xz().floor().as_ivec2()).grown(1).cells();
    around
        .filter_map(|cell| {
            grid.locate(frame.centre(cell, at.y))
                .filter(|&node| grid.cell(node) == cell)
        })
        .min_by(|&a, &b| gap(grid.cell(a)).total_cmp(&gap(grid.cell(b))))
}
