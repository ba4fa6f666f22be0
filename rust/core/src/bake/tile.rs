//! Bakes the floors of one tile and their connections.

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use super::column::{Column, Faces, Piece, Stand, snapped};
use super::cover::{self, SAMPLE, Slice};
use super::faces::Placed;
use super::walker::Gait;
use crate::grid::{Floor, NO_FLOOR, Patch, Rect, SOLID};

const END: u32 = u32::MAX;

/// Takes the faces near a tile and gives its floors. Its memory serves the next tile too.
#[derive(Default)]
pub(super) struct Tile {
    /// The tile and a ring of cells round it, whose floors the outermost cells connect to.
    window: Rect,
    faces: Faces,
    /// Level faces that cover the whole window. Most cells of most levels hold nothing else.
    sheets: Vec<Piece>,
    /// For each cell, the first of a list in `pieces`.
    firsts: Vec<u32>,
    pieces: Vec<(Piece, u32)>,
    /// For each cell, where its floors start in `stands`.
    first_stands: Vec<u32>,
    stands: Vec<Stand>,
    floors: Vec<Floor>,
    /// For each cell and one more, where its floors start.
    starts: Vec<u32>,
    slice: Slice,
    column: Column,
    near: Vec<u32>,
}

impl Tile {
    pub fn start(&mut self, window: Rect) {
        self.window = window;
        self.faces.clear();
        self.sheets.clear();
        self.pieces.clear();
        self.firsts.clear();
        self.firsts.resize(window.area() as usize, END);
    }

    pub fn add_face(&mut self, corners: &[DVec3], collider: u32, placed: &Placed, gait: &Gait) {
        let Some(normal) = cover::normal_of(corners).try_normalize() else {
            return;
        };
        let is_walkable =
            gait.can_stand_on(normal) || (placed.is_two_sided && gait.can_stand_on(-normal));
        let face = self.faces.all.len() as u32;
        self.faces
            .push(corners, collider, is_walkable, normal.y > 0.0);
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
                let first = &mut self.firsts[window.index_of(strip.cell(column))];
                self.pieces.push((piece, *first));
                *first = self.pieces.len() as u32 - 1;
            }
        }
    }

    /// The floors of `rect`, which is in the window.
    pub fn finish(&mut self, rect: Rect, gait: &Gait) -> Patch {
        self.find_floors(gait);
        let size = self.window.size();
        let (width, count) = (size.x as usize, self.firsts.len());
        for row in (0..count).step_by(width) {
            let has_next_row = row + width < count;
            for here in row..row + width {
                // Two cells with nothing but sheets are joined already.
                let is_plain = self.firsts[here] == END;
                if here + 1 < row + width && !(is_plain && self.firsts[here + 1] == END) {
                    self.connect(0, [here, here + 1], gait);
                }
                if has_next_row && !(is_plain && self.firsts[here + width] == END) {
                    self.connect(1, [here, here + width], gait);
                }
            }
            self.close(row, 2);
            self.close(row + width - 1, 0);
        }
        for column in 0..width {
            self.close(column, 3);
            self.close(count - 1 - column, 1);
        }

        let mut starts = Vec::with_capacity(rect.area() as usize + 1);
        let mut floors = Vec::with_capacity(self.floors.len());
        starts.push(0);
        for row in rect.min.y..rect.max.y {
            let first = self.window.index_of(rect.min.with_y(row));
            let row = &self.starts[first..=first + rect.size().x as usize];
            let (from, to) = (row[0], floors.len() as u32);
            starts.extend(row[1..].iter().map(|start| start - from + to));
            floors.extend_from_slice(&self.floors[from as usize..row[row.len() - 1] as usize]);
        }
        Patch::Columns {
            rect,
            starts,
            floors,
        }
    }

    fn cell(&self, index: usize) -> IVec2 {
        let (index, width) = (index as i32, self.window.max.x - self.window.min.x);
        self.window.min + IVec2::new(index % width, index / width)
    }

    fn close(&mut self, index: usize, side: usize) {
        let floors = self.starts[index] as usize..self.starts[index + 1] as usize;
        self.floors[floors]
            .iter_mut()
            .for_each(|floor| floor.sides[side] = NO_FLOOR);
    }

    fn pieces_of(&self, index: usize) -> impl Iterator<Item = Piece> {
        let entry = |at: u32| self.pieces.get(at as usize);
        let own = std::iter::successors(entry(self.firsts[index]), move |&&(_, next)| entry(next));
        own.map(|&(piece, _)| piece)
            .chain(self.sheets.iter().copied())
    }

    /// Every floor starts out joined to its like on all sides, which is right among sheets.
    fn find_floors(&mut self, gait: &Gait) {
        self.stands.clear();
        self.first_stands.clear();
        self.starts.clear();
        self.floors.clear();
        let mut pieces = self.sheets.clone();
        self.column.stands(
            self.window.min,
            &mut pieces,
            &self.faces,
            gait,
            &mut self.stands,
        );
        let plain: Vec<Floor> = floors_of(&self.stands).collect();
        let mut index = 0;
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
            pieces.clear();
            self.pieces_of(index).for_each(|piece| pieces.push(piece));
            let (cell, first) = (self.cell(index), self.stands.len());
            self.column
                .stands(cell, &mut pieces, &self.faces, gait, &mut self.stands);
            self.first_stands.push(first as u32);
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

    /// Joins the floors of a cell to those of the next along `axis`.
    fn connect(&mut self, axis: usize, pair: [usize; 2], gait: &Gait) {
        self.close(pair[0], axis);
        self.close(pair[1], axis + 2);
        let (here, there) = (self.starts[pair[0]] as usize, self.starts[pair[1]] as usize);
        let our_stands = self.first_stands[pair[0]] as usize;
        let their_stands = self.first_stands[pair[1]] as usize;
        for ours in 0..self.starts[pair[0] + 1] as usize - here {
            for theirs in 0..self.starts[pair[1] + 1] as usize - there {
                let stands = [
                    self.stands[our_stands + ours],
                    self.stands[their_stands + theirs],
                ];
                let is_open = stands[0].is_open && stands[1].is_open;
                let rivals = [
                    self.floors[here + ours].sides[axis],
                    self.floors[there + theirs].sides[axis + 2],
                ];
                // Blocked floors are joined too, as a script may open them, but give way to open ones.
                let gives_way = |rival: u8, stands: usize| {
                    rival == NO_FLOOR
                        || (is_open && !self.stands[stands + usize::from(rival)].is_open)
                };
                if gives_way(rivals[0], their_stands)
                    && gives_way(rivals[1], our_stands)
                    && self.can_cross(axis, pair, stands, gait)
                {
                    if rivals[0] != NO_FLOOR {
                        self.floors[there + usize::from(rivals[0])].sides[axis + 2] = NO_FLOOR;
                    }
                    if rivals[1] != NO_FLOOR {
                        self.floors[here + usize::from(rivals[1])].sides[axis] = NO_FLOOR;
                    }
                    self.floors[here + ours].sides[axis] = theirs as u8;
                    self.floors[there + theirs].sides[axis + 2] = ours as u8;
                }
            }
        }
    }

    #[inline]
    fn can_cross(
        &mut self,
        axis: usize,
        pair: [usize; 2],
        [a, b]: [Stand; 2],
        gait: &Gait,
    ) -> bool {
        let (climb, most) = ((a.height - b.height).abs(), gait.step + gait.rise);
        if !(a.is_open && b.is_open) {
            return climb <= gait.step;
        }
        let is_one_surface = a.bare_surface.is_some() && a.bare_surface == b.bare_surface;
        climb <= most && (is_one_surface || self.walk(axis, pair, [a, b], gait))
    }

    #[inline(never)]
    fn walk(&mut self, axis: usize, pair: [usize; 2], [a, b]: [Stand; 2], gait: &Gait) -> bool {
        let (cell, most) = (self.cell(pair[0]), gait.step + gait.rise);
        let low = a.height.min(b.height) - most;
        let high = a.height.max(b.height) + most + gait.height;
        let mut near = std::mem::take(&mut self.near);
        near.clear();
        for index in pair {
            let pieces = self.pieces_of(index);
            near.extend(
                pieces
                    .filter(|p| p.high >= low && p.low <= high)
                    .map(|p| p.face),
            );
        }
        near.sort_unstable();
        near.dedup();
        self.column.crossing.cut(cell, axis, &near, &self.faces);
        self.near = near;
        self.column.crossing.leads(a.height, b.height, gait)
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
