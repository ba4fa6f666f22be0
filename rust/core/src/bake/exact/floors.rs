//! The floors of the exact ground: those of the whole cells, opened or added to wherever a cell has
//! any floor at all.

use std::f64::consts::FRAC_1_SQRT_2;
use std::ops::Range;

use glam::{DVec2, IVec2};

use super::{SHORTEST, joined_within};
use crate::bake::column::Stand;
use crate::bake::tile::{TileBaker, patch_of};
use crate::bake::walker::CellWalker;
use crate::grid::{Boundary, ExactPatch, Floor, MAX_FLOORS, NO_FLOOR, Rect, SOLID, Segment};
use crate::ordering::OrderBy;
use crate::surface::Facing;

/// A boundary in a cell.
#[derive(Clone, Copy, Default)]
struct CellBoundary {
    cell: u32,
    height: f32,
    /// In `walls`.
    wall: u32,
}

/// Why two floors should be joined, the best reason first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum JoinReason {
    AtMiddle,
    CentreToCentre,
    Near,
    ToSolid,
    None,
}

/// With the rise between the two floors, and their numbers.
type Pair = (JoinReason, f32, [usize; 2]);

/// Scratch memory for [`ExactFloors::bake`].
#[derive(Default)]
pub(in crate::bake) struct ExactFloors {
    walls: Vec<Boundary>,
    /// By cell, then by height.
    marks: Vec<CellBoundary>,
    unsorted_marks: Vec<CellBoundary>,
    /// For each cell of the window and one more, where its floors start.
    starts: Vec<u32>,
    floors: Vec<Floor>,
    /// The cells that are not as the whole cells are, in order.
    changed: Vec<CellChange>,
    /// For each cell, one more than its place in `changed`, or zero.
    places: Vec<u32>,
    column: Vec<(Floor, Option<u8>)>,
    pairs: Vec<Pair>,
}

struct CellChange {
    cell: usize,
    marks: Range<usize>,
    /// For each floor, the floor of the whole cell that it is, if its centre is clear.
    centred: [Option<u8>; MAX_FLOORS],
}

/// Whether the walls at one of two heights go on as the ledges at the other, as they do where the
/// side of a ramp becomes too high to step on to. The floors are then one surface within `cell`.
fn tapers_in(
    cell: IVec2,
    walls: impl Iterator<Item = Boundary> + Clone,
    heights: [f32; 2],
) -> bool {
    let sides = [false, true].map(|is_above| {
        let own =
            move |wall: &Boundary| (wall.height > heights[0].midpoint(heights[1])) == is_above;
        walls.clone().filter(own).map(|wall| wall.segment())
    });
    let is_inside = |point: &DVec2| (point - cell.as_dvec2() - 0.5).abs().max_element() < 0.498;
    let leads_from = |side: usize, point: DVec2| {
        let is_near = |place: DVec2| place.abs_diff_eq(point, 2.0 * SHORTEST);
        (sides[side].clone()).any(|wall| is_near(wall.nearest_to(point)) && !is_near(wall.to))
    };
    (0..2).any(|side| {
        let mut ends = sides[side].clone().map(|wall| wall.to).filter(is_inside);
        ends.any(|end| !leads_from(side, end) && leads_from(1 - side, end))
    })
}

impl ExactFloors {
    pub fn bake(
        &mut self,
        tile: &mut TileBaker,
        boundaries: &[Boundary],
        rect: Rect,
        gait: &CellWalker,
    ) -> ExactPatch {
        self.mark(
            boundaries,
            tile.window,
            rect.grown(1).intersection(tile.window),
        );
        self.find_floors(tile, gait);
        let (width, count) = (tile.window.size().x as usize, self.places.len());
        for number in 0..self.changed.len() {
            let here = self.changed[number].cell;
            for (axis, stride, has_before, has_next) in [
                (0, 1, !here.is_multiple_of(width), here % width + 1 < width),
                (1, width, here >= width, here + width < count),
            ] {
                if has_before && self.places[here - stride] == 0 {
                    self.connect(axis, [here - stride, here], tile, gait);
                }
                if has_next {
                    self.connect(axis, [here, here + stride], tile, gait);
                }
            }
        }
        ExactPatch {
            cells: patch_of(rect, tile.window, &self.starts, &self.floors),
            boundaries: joined_within(boundaries, rect),
        }
    }

    fn mark(&mut self, boundaries: &[Boundary], window: Rect, rect: Rect) {
        self.walls.clear();
        self.walls.extend(
            boundaries
                .iter()
                .filter(|boundary| boundary.head_room == 0.0),
        );
        self.walls.order_by(|a, b| a.height.total_cmp(&b.height));
        self.unsorted_marks.clear();
        self.places.clear();
        self.places.resize(window.area() as usize, 0);
        for (wall, boundary) in (0..).zip(&self.walls) {
            for (cell, _) in
                Boundary::cells_of(boundary.segment()).filter(|&(cell, _)| rect.contains(cell))
            {
                let (cell, height) = (window.index_of(cell) as u32, boundary.height);
                self.places[cell as usize] += 1;
                self.unsorted_marks
                    .push(CellBoundary { cell, height, wall });
            }
        }
        // A counting sort, which keeps the order of the heights.
        let mut total = 0;
        for place in &mut self.places {
            total += std::mem::replace(place, total);
        }
        self.marks.resize(total as usize, CellBoundary::default());
        for &mark in &self.unsorted_marks {
            let place = &mut self.places[mark.cell as usize];
            self.marks[*place as usize] = mark;
            *place += 1;
        }
    }

    fn segment_of(&self, mark: &CellBoundary) -> Segment {
        self.walls[mark.wall as usize].segment()
    }

    fn find_floors(&mut self, tile: &TileBaker, gait: &CellWalker) {
        self.starts.clear();
        self.floors.clear();
        self.changed.clear();
        self.places.fill(0);
        let is_clear_but_closed = |stand: &Stand| stand.is_clear && !stand.is_open;
        let opened = tile.busy.iter().map(|&(cell, _)| cell);
        let opened = opened.filter(|&cell| tile.stands_in(cell).iter().any(is_clear_but_closed));
        for cell in opened.chain(self.marks.iter().map(|mark| mark.cell as usize)) {
            self.places[cell] = 1;
        }
        let (mut copied, mut marks) = (0, 0..0);
        for cell in 0..self.places.len() {
            if self.places[cell] != 0 {
                self.copy(copied..cell, tile);
                let own = self.marks[marks.end..]
                    .iter()
                    .take_while(|mark| mark.cell as usize == cell);
                marks = marks.end..marks.end + own.count();
                self.add_column(cell, marks.clone(), tile, gait);
                copied = cell + 1;
            }
        }
        self.copy(copied..self.places.len(), tile);
        self.starts.push(self.floors.len() as u32);
    }

    fn copy(&mut self, cells: Range<usize>, tile: &TileBaker) {
        let (from, to) = (tile.starts[cells.start], self.floors.len() as u32);
        self.floors
            .extend_from_slice(&tile.floors[from as usize..tile.starts[cells.end] as usize]);
        self.starts
            .extend(tile.starts[cells].iter().map(|start| start - from + to));
    }

    fn add_column(
        &mut self,
        cell: usize,
        marks: Range<usize>,
        tile: &TileBaker,
        gait: &CellWalker,
    ) {
        let floor = |height: f32, is_open: bool| Floor {
            height,
            terrain: if is_open { 1 } else { SOLID },
            sides: [NO_FLOOR; 4],
        };
        self.column.clear();
        self.column
            .extend((0..).zip(tile.stands_in(cell)).map(|(number, stand)| {
                (
                    floor(stand.height as f32, stand.is_clear),
                    stand.is_clear.then_some(number),
                )
            }));
        let (step, rise) = (gait.step as f32, (gait.rise * FRAC_1_SQRT_2) as f32);
        // A boundary belongs to the floor nearest in height, which must not be one that is buried.
        let near = &self.marks[marks.clone()];
        self.column.retain(|(floor, _)| {
            floor.terrain != SOLID
                || near
                    .iter()
                    .all(|mark| (mark.height - floor.height).abs() > step + rise)
        });
        let walls = &self.walls;
        let is_one_surface = |below: &CellBoundary, above: &CellBoundary| {
            let gap = above.height - below.height;
            let wall_of = |mark: &CellBoundary| walls[mark.wall as usize];
            gap <= step
                || gap <= step + rise
                    && tapers_in(
                        tile.cell(cell),
                        near.iter().map(wall_of),
                        [below.height, above.height],
                    )
        };
        for level in near.chunk_by(is_one_surface) {
            let (low, high) = (level[0].height, level[level.len() - 1].height);
            // A floor that reaches the centre may slope or climb on its way there.
            let holds_centre = || {
                let mut facing = Facing::new(tile.cell(cell), tile.cell(cell).as_dvec2() + 0.5);
                level
                    .iter()
                    .for_each(|mark| facing.consider(walls[mark.wall as usize].segment()));
                facing.is_in_front()
            };
            let is_same = |(floor, centred): &(Floor, Option<u8>)| {
                let gap = (low - floor.height).max(floor.height - high);
                let is_own = |mark: &CellBoundary| (mark.height - floor.height).abs() <= step;
                gap <= step
                    || centred.is_some()
                        && gap <= step + rise
                        && !near.iter().any(is_own)
                        && holds_centre()
            };
            if self.column.len() < MAX_FLOORS && !self.column.iter().any(is_same) {
                self.column.push((floor(low.midpoint(high), true), None));
            }
        }
        self.column
            .order_by(|a, b| a.0.height.total_cmp(&b.0.height));
        self.starts.push(self.floors.len() as u32);
        self.floors
            .extend(self.column.iter().map(|&(floor, _)| floor));
        self.changed.push(CellChange {
            cell,
            marks,
            centred: std::array::from_fn(|floor| self.column.get(floor)?.1),
        });
        self.places[cell] = self.changed.len() as u32;
    }

    fn change(&self, cell: usize) -> Option<&CellChange> {
        self.changed
            .get((self.places[cell] as usize).wrapping_sub(1))
    }

    /// The whole cell's floor that this one is, if a walker can stand at its centre.
    fn centred(&self, cell: usize, floor: usize, tile: &TileBaker) -> Option<Stand> {
        let number = self
            .change(cell)
            .map_or(Some(floor as u8), |change| change.centred[floor]);
        Some(tile.stands_in(cell)[usize::from(number?)]).filter(|stand| stand.is_clear)
    }

    /// Whether `point`, in or on the edge of `cell`, is on that floor.
    fn holds(&self, cell: usize, floor: usize, point: DVec2, tile: &TileBaker) -> bool {
        let floors = &self.floors[self.starts[cell] as usize..self.starts[cell + 1] as usize];
        let mut facing = Facing::new(tile.cell(cell), point);
        for mark in self
            .change(cell)
            .map_or(&[][..], |change| &self.marks[change.marks.clone()])
        {
            let gap = |floor: &Floor| (floor.height - mark.height).abs();
            if floors.iter().all(|other| gap(other) >= gap(&floors[floor])) {
                facing.consider(self.segment_of(mark));
            }
        }
        facing.is_in_front()
    }

    /// Most columns beside a wall have floors that are far apart, each level with its neighbour or
    /// with none. False for any others, whose joins it leaves undefined.
    fn join_if_level(
        &mut self,
        axis: usize,
        columns: [Range<usize>; 2],
        gait: &CellWalker,
    ) -> bool {
        let Ok([here, there]) = self.floors.get_disjoint_mut(columns) else {
            return false;
        };
        let (step, reach) = (gait.step as f32, (gait.step + 1.5 * gait.rise) as f32);
        there
            .iter_mut()
            .for_each(|floor| floor.sides[axis + 2] = NO_FLOOR);
        for (ours, a) in (0..).zip(here) {
            a.sides[axis] = NO_FLOOR;
            for (theirs, b) in (0..).zip(there.iter_mut()) {
                let rise = (a.height - b.height).abs();
                if rise <= reach {
                    if rise > step || a.sides[axis] != NO_FLOOR || b.sides[axis + 2] != NO_FLOOR {
                        return false;
                    }
                    (a.sides[axis], b.sides[axis + 2]) = (theirs, ours);
                }
            }
        }
        true
    }

    /// Boundaries keep floors apart, so nearly any two may be joined. But each has one neighbour on
    /// a side. The two that meet at its middle have the first claim, as a body can only cross there,
    /// and then a walk from centre to centre.
    fn connect(&mut self, axis: usize, cells: [usize; 2], tile: &mut TileBaker, gait: &CellWalker) {
        let [here, there] =
            cells.map(|cell| self.starts[cell] as usize..self.starts[cell + 1] as usize);
        let is_cut = cells.iter().any(|&cell| {
            self.change(cell)
                .is_some_and(|change| !change.marks.is_empty())
        });
        if is_cut && self.join_if_level(axis, [here.clone(), there.clone()], gait) {
            return;
        }
        let mut pairs = std::mem::take(&mut self.pairs);
        pairs.clear();
        for ours in 0..here.len() {
            self.floors[here.start + ours].sides[axis] = NO_FLOOR;
            for theirs in 0..there.len() {
                let (a, b) = (
                    self.floors[here.start + ours],
                    self.floors[there.start + theirs],
                );
                let rise = (a.height - b.height).abs();
                if f64::from(rise) > gait.step + 1.5 * gait.rise {
                    continue;
                }
                let is_step = f64::from(rise) <= gait.step;
                let centred = || {
                    self.centred(cells[0], ours, tile)
                        .zip(self.centred(cells[1], theirs, tile))
                };
                let claim = match (a.terrain == SOLID || b.terrain == SOLID, centred()) {
                    (true, _) => is_step.then_some(JoinReason::ToSolid),
                    (_, None) => Some(JoinReason::Near),
                    (_, Some((a, b)))
                        if is_step && is_cut || tile.walk(axis, cells, [a, b], gait) =>
                    {
                        Some(JoinReason::CentreToCentre)
                    }
                    // The way between them need not pass from centre to centre.
                    _ => is_cut.then_some(JoinReason::Near),
                };
                pairs.extend(claim.map(|claim| (claim, rise, [ours, theirs])));
            }
        }
        for floor in &mut self.floors[there.clone()] {
            floor.sides[axis + 2] = NO_FLOOR;
        }
        if pairs.len() > 1 && is_cut {
            let middle = tile.cell(cells[1]).as_dvec2() + 0.5 - DVec2::AXES[axis] / 2.0;
            for index in 0..pairs.len() {
                let (claim, _, floors) = pairs[index];
                let is_rival = |&(other, (theirs, _, ends)): &(usize, &Pair)| {
                    other != index
                        && *theirs < JoinReason::ToSolid
                        && (ends[0] == floors[0] || ends[1] == floors[1])
                };
                let is_met = || (0..2).all(|end| self.holds(cells[end], floors[end], middle, tile));
                if pairs.iter().enumerate().any(|pair| is_rival(&pair)) {
                    // A floor that goes on into an open one must not end at a solid one instead.
                    pairs[index].0 = match claim {
                        JoinReason::ToSolid => JoinReason::None,
                        _ if is_met() => JoinReason::AtMiddle,
                        _ => claim,
                    };
                }
            }
            pairs.retain(|pair| pair.0 != JoinReason::None);
        }
        pairs.order_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        for &(_, _, [ours, theirs]) in &pairs {
            let (a, b) = (here.start + ours, there.start + theirs);
            if self.floors[a].sides[axis] == NO_FLOOR && self.floors[b].sides[axis + 2] == NO_FLOOR
            {
                (self.floors[a].sides[axis], self.floors[b].sides[axis + 2]) =
                    (theirs as u8, ours as u8);
            }
        }
        self.pairs = pairs;
    }
}
