//! Lists the walls and ledges round a cell, on its own floor.

use std::cell::RefCell;

use glam::{IVec2, Vec2Swizzles, Vec3, Vec3Swizzles};

use super::site::Floors;
use crate::avoid::Wall;
use crate::grid::{Dir, Node};

/// The furthest that walls are listed, in cells: a row of the square fits in a machine word.
pub(super) const MAX_REACH: i32 = 31;
const SIDE: usize = 2 * MAX_REACH as usize + 1;

thread_local! {
    static QUEUE: RefCell<Vec<(Node, IVec2)>> = const { RefCell::new(Vec::new()) };
}

/// Replaces `walls` with those of the cells that can be walked to within `reach` of `home`.
/// Edges in a line become one wall.
pub(super) fn gather(floors: Floors, home: Node, reach: i32, walls: &mut Vec<Wall>) {
    let edges = QUEUE.with_borrow_mut(|queue| flood(floors, home, reach, queue));
    let ground = &floors.site.ground;
    let (corner, height) = (ground.cell(home) - reach, ground.height(home));
    walls.clear();
    for (side, lines) in Dir::STRAIGHT.into_iter().zip(&edges) {
        let outward = side.offset().max_element();
        for (line, &bits) in lines.iter().enumerate().take(2 * reach as usize + 1) {
            let end = |along: u32| {
                let at = IVec2::new(line as i32 + outward, along as i32);
                let cell = (corner + if side.offset().x != 0 { at } else { at.yx() }).as_vec2();
                (floors
                    .site
                    .frame
                    .to_world(Vec3::new(cell.x, height, cell.y)))
                .xz()
            };
            let mut bits = bits;
            while bits != 0 {
                let first = bits.trailing_zeros();
                let last = first + (bits >> first).trailing_ones();
                bits &= u64::MAX << last;
                walls.push(Wall {
                    from: end(first),
                    to: end(last),
                });
            }
        }
    }
}

/// For each side, and each line of cells that faces it, a bit for each cell with a wall there.
fn flood(
    floors: Floors,
    home: Node,
    reach: i32,
    queue: &mut Vec<(Node, IVec2)>,
) -> [[u64; SIDE]; 4] {
    let mut edges = [[0; SIDE]; 4];
    let mut seen = [0u64; SIDE];
    seen[reach as usize] = 1 << reach;
    queue.clear();
    queue.push((home, IVec2::splat(reach)));
    let mut head = 0;
    // Breadth first, so that a column with several floors is met on the nearest.
    while let Some(&(node, at)) = queue.get(head) {
        head += 1;
        for side in Dir::STRAIGHT {
            let Some(next) = floors.beside(node, side) else {
                let at = if side.offset().x != 0 { at } else { at.yx() };
                edges[side.index()][at.x as usize] |= 1 << at.y;
                continue;
            };
            let to = at + side.offset();
            let inside = to.min_element() >= 0 && to.max_element() <= 2 * reach;
            if inside && seen[to.y as usize] >> to.x & 1 == 0 {
                seen[to.y as usize] |= 1 << to.x;
                queue.push((next, to));
            }
        }
    }
    edges
}
