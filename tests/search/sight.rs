//! Rays and fields of view, against every side of every cell.

use std::collections::HashSet;
use std::f64::consts::PI;
use std::sync::Arc;

use fastrand::Rng;
use glam::{DVec2, IVec2, Vec3, Vec3Swizzles};
use gridwalk::grid::CellShape;
use gridwalk::search::{Opacity, Query};
use gridwalk_checks::boards::{Board, any_hexagon};

use crate::for_seeds;

/// Smaller than any gap that two centres can see through, and larger than rounding.
const HAIR: f64 = 1e-4;

struct Scenery {
    board: Board,
    opacity: Opacity,
    /// The ends of each side, the cell before it and the cell behind it.
    sides: Vec<([DVec2; 2], IVec2, IVec2)>,
}

fn flat(point: Vec3) -> DVec2 {
    point.xz().as_dvec2()
}

impl Scenery {
    fn new(random: &mut Rng) -> Self {
        let shape = if random.bool() {
            any_hexagon(random)
        } else {
            CellShape::Square
        };
        let (size, solid) = (
            IVec2::new(random.i32(3..12), random.i32(3..12)),
            random.f32() * 0.2,
        );
        let mut board = Board::new(random, shape, size, solid);
        board.grid.set_terrain_cost(2, f32::INFINITY).unwrap();
        let count = random.usize(..20);
        board.edit_edges(random, count);
        let opacity = Opacity {
            terrains: Vec::from_iter((random.u8(..4) == 0).then_some(3)),
            clear_cells: Arc::new(
                (0..random.u8(..8))
                    .map(|_| board.any_cell(random).into())
                    .collect(),
            ),
        };
        let half_side = 0.5 * (PI / shape.side_count() as f64).tan();
        let mut sides = Vec::new();
        for cell in board.grid.region().cells() {
            // Also from beyond the region, which a line between two cells may pass through.
            for before in shape.neighbours(cell) {
                let [a, b] = [before, cell].map(|cell| flat(board.centre(cell)));
                let along = (b - a).perp() * half_side;
                sides.push(([a.midpoint(b) - along, a.midpoint(b) + along], before, cell));
                sides.extend((!board.grid.region().contains(before)).then_some((
                    [a.midpoint(b) + along, a.midpoint(b) - along],
                    cell,
                    before,
                )));
            }
        }
        Self {
            board,
            opacity,
            sides,
        }
    }

    fn is_opaque(&self, cell: IVec2) -> bool {
        let terrain = self.board.grid.cell_terrain(cell, None);
        self.board.grid.region().contains(cell)
            && (terrain == 0 || self.opacity.terrains.contains(&terrain))
            && !self.opacity.clear_cells.contains(&cell.to_array())
    }

    /// The share of the line at which it is stopped, and the cell behind that. `target` may be opaque.
    fn first_hit(&self, from: DVec2, to: DVec2, target: Option<IVec2>) -> Option<(f64, IVec2)> {
        let hit = |&([a, b], before, cell): &([DVec2; 2], IVec2, IVec2)| {
            let across = (to - from).perp_dot(b - a);
            let [share, along] = [b - a, to - from].map(|line| (a - from).perp_dot(line) / across);
            let is_walled = [[before, cell], [cell, before]]
                .iter()
                .all(|step| self.board.barred.contains(step));
            let stops = is_walled || Some(cell) != target && self.is_opaque(cell);
            (stops
                && across > 0.0
                && (0.0..=1.0).contains(&share)
                && (-1e-5..=1.0 + 1e-5).contains(&along))
            .then_some((share, cell))
        };
        self.sides
            .iter()
            .filter_map(hit)
            .min_by(|a, b| a.0.total_cmp(&b.0))
    }

    fn sees(&self, eye: IVec2, cell: IVec2) -> bool {
        let [from, to] = [eye, cell].map(|cell| flat(self.board.centre(cell)));
        let aside = (to - from).normalize_or_zero().perp() * HAIR;
        [aside, -aside].iter().any(|&aside| {
            self.first_hit(from + aside, to + aside, Some(cell))
                .is_none()
        })
    }
}

#[test]
fn a_ray_stops_at_the_first_side_that_blocks_it() {
    for_seeds(300, |random| {
        let mut scenery = Scenery::new(random);
        let snapshot = scenery.board.grid.snapshot(&Query::default());
        for _ in 0..20 {
            let [from, to] = [(); 2].map(|()| {
                let off = Vec3::new(random.f32() - 0.5, 0.0, random.f32() - 0.5) * 0.6;
                scenery.board.centre(scenery.board.any_cell(random)) + off
            });
            let (got, want) = (
                snapshot.raycast(from, to, &scenery.opacity),
                scenery.first_hit(flat(from), flat(to), None),
            );
            assert_eq!(
                got.map(|hit| hit.cell),
                want.map(|hit| hit.1),
                "{from} to {to}"
            );
            if let Some((got, (share, _))) = got.zip(want) {
                assert!(got.point.distance(from.lerp(to, share as f32)) < 1e-2);
                assert!(got.normal.is_normalized() && got.normal.dot(to - from) < 0.0);
            }
        }
    });
}

#[test]
fn a_field_of_view_is_symmetric_and_holds_the_cells_in_sight() {
    for_seeds(30, |random| {
        let mut scenery = Scenery::new(random);
        let (snapshot, range) = (scenery.board.grid.snapshot(&Query::default()), 100.0);
        let view = |eye, range| -> HashSet<IVec2> {
            HashSet::from_iter(
                snapshot
                    .visible_cells(scenery.board.centre(eye), range, &scenery.opacity)
                    .unwrap(),
            )
        };
        let cells = Vec::from_iter(
            scenery
                .board
                .grid
                .region()
                .cells()
                .filter(|&cell| !scenery.is_opaque(cell)),
        );
        let near = 1.0 + 4.0 * random.f32();
        let views = Vec::from_iter(cells.iter().map(|&eye| [view(eye, range), view(eye, near)]));
        for (&eye, [whole, short]) in cells.iter().zip(&views) {
            for (&cell, theirs) in cells.iter().zip(&views) {
                assert_eq!(
                    whole.contains(&cell),
                    scenery.sees(eye, cell),
                    "{eye} to {cell}"
                );
                let [from, to] = [eye, cell].map(|end| scenery.board.centre(end));
                assert_eq!(
                    snapshot.raycast(from, to, &scenery.opacity).is_none(),
                    whole.contains(&cell)
                );
                assert_eq!(
                    [whole, short].map(|view| view.contains(&cell)),
                    theirs.each_ref().map(|view| view.contains(&eye))
                );
            }
            let walls = scenery
                .board
                .grid
                .region()
                .cells()
                .filter(|&cell| scenery.is_opaque(cell));
            assert!(
                walls
                    .filter(|&wall| scenery.sees(eye, wall))
                    .all(|wall| whole.contains(&wall))
            );
            let distance = |cell: &IVec2| {
                scenery
                    .board
                    .centre(*cell)
                    .distance(scenery.board.centre(eye))
            };
            assert!(
                short.is_subset(whole) && short.iter().all(|cell| distance(cell) <= near + 0.01)
            );
        }
    });
}
