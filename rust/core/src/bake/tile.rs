//! Bakes the floors of one tile and their connections.

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use super::column::{Column, Faces, Piece, Stand, snapped};
use super::cover::{self, SAMPLE, Slice};
use super::faces::Placed;
use super::walker::CellWalker;
use crate::grid::{Floor, MAX_FLOORS, NO_FLOOR, Patch, Rect, SOLID};
use crate::ordering::OrderBy;

const END: u32 = u32::MAX;

/// Takes the faces near a tile and gives its floors. Its memory serves the next tile too.
#[derive(Default)]
pub(super) struct TileBaker {
    /// The tile and a ring of cells around it, whose floors the outermost cells connect to.
    pub window: Rect,
    pub faces: Faces,
    /// Level faces that cover the whole window. Most cells of most levels hold nothing else.
    pub sheets: Vec<Piece>,
    /// For each cell, the first of a list in `pieces`.
    firsts: Vec<u32>,
    pieces: Vec<(Piece, u32)>,
    /// For each cell, where its floors start in `stands`.
    first_stands: Vec<u32>,
    stands: Vec<Stand>,
    pub floors: Vec<Floor>,
    /// For each cell and one more, where its floors start.
    pub starts: Vec<u32>,
    slice: Slice,
    column: Column,
    near: Vec<u32>,
    /// The last level face that was cut into cells.
    last_level: Option<u32>,
    /// Its cells, and whether it lies over the centre of each.
    outlined: Vec<(usize, bool)>,
    /// The cells with pieces of their own, and their columns.
    pub busy: Vec<(usize, usize)>,
}

impl TileBaker {
    pub fn start(&mut self, window: Rect) {
        self.window = window;
        self.faces.clear();
        self.sheets.clear();
        self.last_level = None;
        self.pieces.clear();
        self.firsts.clear();
        self.firsts.resize(window.area() as usize, END);
    }

    pub fn add_face(
        &mut self,
        corners: &[DVec3],
        collider: u32,
        placed: &Placed,
        gait: &CellWalker,
    ) {
        let Some(normal) = cover::normal_of(corners).try_normalize() else {
            return;
        };
        let is_walkable =
            gait.can_stand_on(normal) || (placed.is_two_sided && gait.can_stand_on(-normal));
        let face = self.faces.all.len() as u32;
        self.faces.push(corners, collider, is_walkable, normal);
        let [low, high] = cover::extent(corners.iter().map(|corner| corner.y)).map(snapped);
        let whole = Piece {
            low,
            high,
            centre: None,
            face,
            surface: if placed.is_seamless && is_walkable {
                !collider
            } else {
                face
            },
            is_walkable,
        };
        let window = self.window;
        if low == high && covers(corners, window) {
            let centre = Some(high);
            return self.sheets.push(Piece { centre, ..whole });
        }

        // The top and the bottom of an upright box or prism touch the same cells in the same way.
        let is_level = low == high && normal.xz() == DVec2::ZERO;
        if is_level && self.has_last_outline(corners) {
            for at in 0..self.outlined.len() {
                let (index, is_over) = self.outlined[at];
                self.add_piece(
                    index,
                    Piece {
                        centre: is_over.then_some(high),
                        ..whole
                    },
                );
            }
            return;
        }
        if is_level {
            self.last_level = Some(face);
            self.outlined.clear();
        }

        let slope = -normal.xz() / normal.y;
        let is_upright = normal.y.abs() < 1e-9;
        let foot = cover::foot_of_wall(corners);
        let is_even = low == high || foot.is_some();
        let outline = foot.as_ref().map_or(corners, |foot| foot);
        for strip in cover::strips(outline, normal.xz(), window) {
            let sample = f64::from(strip.row) + SAMPLE.y;
            let cut = (!is_upright)
                .then(|| cover::cut(corners, 2, sample))
                .flatten();
            if !is_even {
                self.slice.cut(corners, &strip);
            }
            for column in strip.columns.clone() {
                let mut piece = whole;
                if !is_even {
                    let [low, high] = self.slice.heights(&strip, column);
                    (piece.low, piece.high) = (snapped(low), snapped(high));
                }
                let x = f64::from(column) + SAMPLE.x;
                if let Some([a, b]) = cut
                    && (a.x < x) != (b.x < x)
                {
                    let centre = strip.cell(column).as_dvec2() + 0.5;
                    let height = snapped(a.y + slope.dot(centre - a.xz()));
                    piece.centre = Some(height.min(piece.high).max(piece.low));
                }
                let index = window.index_of(strip.cell(column));
                self.add_piece(index, piece);
                if is_level {
                    self.outlined.push((index, piece.centre.is_some()));
                }
            }
        }
    }

    #[inline]
    fn add_piece(&mut self, index: usize, piece: Piece) {
        let before = std::mem::replace(&mut self.firsts[index], self.pieces.len() as u32);
        self.pieces.push((piece, before));
    }

    fn has_last_outline(&self, corners: &[DVec3]) -> bool {
        let last = self
            .last_level
            .map_or(&[][..], |face| self.faces.corners(face));
        let is_among = |these: &[DVec3], those: &[DVec3]| {
            these.iter().all(|a| those.iter().any(|b| a.xz() == b.xz()))
        };
        is_among(corners, last) && is_among(last, corners)
    }

    /// The floors of `rect`, which is in the window.
    pub fn finish(&mut self, rect: Rect, gait: &CellWalker) -> Patch {
        self.join_floors(gait);
        patch_of(rect, self.window, &self.starts, &self.floors)
    }

    /// Finds the floors of the whole window, and their connections.
    pub fn join_floors(&mut self, gait: &CellWalker) {
        self.find_floors(gait);
        let size = self.window.size();
        let (width, count) = (size.x as usize, self.firsts.len());
        // Two cells with nothing but sheets are joined already.
        for number in 0..self.busy.len() {
            let (here, column) = self.busy[number];
            for (axis, stride, has_before, has_next) in [
                (0, 1, column > 0, column + 1 < width),
                (1, width, here >= width, here + width < count),
            ] {
                if has_before && self.firsts[here - stride] == END {
                    self.connect(axis, [here - stride, here], gait);
                }
                if has_next {
                    self.connect(axis, [here, here + stride], gait);
                }
            }
        }
        for row in (0..count).step_by(width) {
            self.close(row, 2);
            self.close(row + width - 1, 0);
        }
        for column in 0..width {
            self.close(column, 3);
            self.close(count - 1 - column, 1);
        }
    }

    pub(super) fn cell(&self, index: usize) -> IVec2 {
        let (index, width) = (index as i32, self.window.max.x - self.window.min.x);
        self.window.min + IVec2::new(index % width, index / width)
    }

    fn close(&mut self, index: usize, side: usize) {
        let floors = self.starts[index] as usize..self.starts[index + 1] as usize;
        self.floors[floors]
            .iter_mut()
            .for_each(|floor| floor.sides[side] = NO_FLOOR);
    }

    pub fn pieces_in(&self, index: usize) -> impl Iterator<Item = Piece> {
        self.own_pieces(index).chain(self.sheets.iter().copied())
    }

    pub fn stands_in(&self, index: usize) -> &[Stand] {
        let count = self.starts[index + 1] - self.starts[index];
        &self.stands[self.first_stands[index] as usize..][..count as usize]
    }

    pub fn own_pieces(&self, index: usize) -> impl Iterator<Item = Piece> {
        let entry = |at: u32| self.pieces.get(at as usize);
        std::iter::successors(entry(self.firsts[index]), move |&&(_, next)| entry(next))
            .map(|&(piece, _)| piece)
    }

    /// Every floor starts out joined to its like on all sides, which is right among sheets.
    fn find_floors(&mut self, gait: &CellWalker) {
        self.stands.clear();
        self.first_stands.clear();
        self.starts.clear();
        self.floors.clear();
        self.busy.clear();
        let mut pieces = self.sheets.clone();
        self.column.stands(
            self.window.min,
            &pieces,
            &self.faces,
            gait,
            &mut self.stands,
        );
        let plain: Vec<Floor> = floors_of(&self.stands).collect();
        let (mut index, mut first) = (0, 0);
        while index < self.firsts.len() {
            let run = self.firsts[index..]
                .iter()
                .take_while(|&&first| first == END)
                .count();
            if run > 0 {
                self.add_plain_cells(run, &plain);
                index += run;
                continue;
            }
            self.starts.push(self.floors.len() as u32);
            let cell = self.cell(index);
            let own = &pieces[..pieces.len() - self.sheets.len()];
            // Under one level face, a row of cells is all alike.
            if self.column.has_cracks() || !self.own_pieces(index).eq(own.iter().copied()) {
                pieces.clear();
                pieces.extend(self.own_pieces(index));
                pieces.extend_from_slice(&self.sheets);
                first = self.stands.len();
                self.column
                    .stands(cell, &pieces, &self.faces, gait, &mut self.stands);
            }
            self.first_stands.push(first as u32);
            self.busy
                .push((index, (cell.x - self.window.min.x) as usize));
            self.floors.extend(floors_of(&self.stands[first..]));
            index += 1;
        }
        self.starts.push(self.floors.len() as u32);
    }

    fn add_plain_cells(&mut self, count: usize, plain: &[Floor]) {
        let first = self.floors.len();
        self.starts
            .extend((0..count).map(|cell| (first + cell * plain.len()) as u32));
        self.first_stands.extend(std::iter::repeat_n(0, count));
        match *plain {
            [floor] => self.floors.resize(first + count, floor),
            _ => (0..count).for_each(|_| self.floors.extend_from_slice(plain)),
        }
    }

    /// Joins the floors of a cell to those of the next along `axis`, unless each is right to be
    /// joined to its like.
    fn connect(&mut self, axis: usize, pair: [usize; 2], gait: &CellWalker) {
        let [here, there] =
            pair.map(|cell| self.starts[cell] as usize..self.starts[cell + 1] as usize);
        let [our_stands, their_stands] = pair.map(|cell| self.first_stands[cell] as usize);
        let is_alike = |(a, b): (&Stand, &Stand)| a == b && a.is_open == a.bare_surface.is_some();
        let stands = |first: usize| &self.stands[first..][..here.len()];
        if here.len() == there.len()
            && stands(our_stands)
                .iter()
                .zip(stands(their_stands))
                .all(is_alike)
        {
            return;
        }
        // For each floor of either cell, the floor of the other that it is joined to.
        let mut joined = [[NO_FLOOR; MAX_FLOORS]; 2];
        for ours in 0..here.len() {
            for theirs in 0..there.len() {
                let [a, b] = [our_stands + ours, their_stands + theirs].map(|at| &self.stands[at]);
                let is_open = a.is_open & b.is_open;
                if (a.height - b.height).abs()
                    > gait.step + f64::from(u8::from(is_open)) * gait.rise
                {
                    continue;
                }
                let rivals = [joined[0][ours], joined[1][theirs]].map(usize::from);
                // Blocked floors are joined too, as a script may open them, but give way to open ones.
                let gives_way = |rival: usize, stands: usize| {
                    rival >= MAX_FLOORS || (is_open && !self.stands[stands + rival].is_open)
                };
                let is_plain =
                    !is_open | a.bare_surface.is_some() & (a.bare_surface == b.bare_surface);
                if gives_way(rivals[0], their_stands)
                    && gives_way(rivals[1], our_stands)
                    && (is_plain || self.walk(axis, pair, [*a, *b], gait))
                {
                    for (rival, joined) in rivals.into_iter().zip(joined.iter_mut().rev()) {
                        if let Some(side) = joined.get_mut(rival) {
                            *side = NO_FLOOR;
                        }
                    }
                    (joined[0][ours], joined[1][theirs]) = (theirs as u8, ours as u8);
                }
            }
        }
        for (floors, side, joined) in [(here, axis, &joined[0]), (there, axis + 2, &joined[1])] {
            for (floor, &to) in self.floors[floors].iter_mut().zip(joined) {
                floor.sides[side] = to;
            }
        }
    }

    #[inline(never)]
    pub fn walk(
        &mut self,
        axis: usize,
        pair: [usize; 2],
        [a, b]: [Stand; 2],
        gait: &CellWalker,
    ) -> bool {
        let (cell, most) = (self.cell(pair[0]), gait.step + gait.rise);
        let low = a.height.min(b.height) - most;
        let high = a.height.max(b.height) + most + gait.height;
        let mut near = std::mem::take(&mut self.near);
        near.clear();
        for index in pair {
            let pieces = self.pieces_in(index);
            near.extend(
                pieces
                    .filter(|p| p.high >= low && p.low <= high)
                    .map(|p| p.face),
            );
        }
        near.order();
        near.dedup();
        self.near = near;
        let (heights, faces) = ([a.height, b.height], (&self.near[..], &self.faces));
        (self.column.crossing).leads((cell, axis), heights, faces, gait)
    }
}

/// The columns of `rect`, out of those of `window`.
pub(super) fn patch_of(rect: Rect, window: Rect, all_starts: &[u32], all: &[Floor]) -> Patch {
    let mut starts = Vec::with_capacity(rect.area() as usize + 1);
    let mut floors = Vec::with_capacity(all.len());
    starts.push(0);
    for row in rect.min.y..rect.max.y {
        let first = window.index_of(rect.min.with_y(row));
        let row = &all_starts[first..=first + rect.size().x as usize];
        let (from, to) = (row[0], floors.len() as u32);
        starts.extend(row[1..].iter().map(|start| start - from + to));
        floors.extend_from_slice(&all[from as usize..row[row.len() - 1] as usize]);
    }
    Patch::Columns {
        rect,
        starts,
        floors,
    }
}

fn floors_of(stands: &[Stand]) -> impl Iterator<Item = Floor> {
    stands.iter().enumerate().map(|(number, stand)| Floor {
        height: stand.height as f32,
        terrain: if stand.is_open { 1 } else { SOLID },
        sides: [number as u8; 4],
    })
}

/// Whether a face lies over the centre of every cell in `window`.
fn covers(corners: &[DVec3], window: Rect) -> bool {
    let [min, max] = [window.min, window.max - 1].map(|cell| cell.as_dvec2() + SAMPLE);
    [min, max, DVec2::new(min.x, max.y), DVec2::new(max.x, min.y)]
        .into_iter()
        .all(|point| cover::is_over(corners, point))
}
