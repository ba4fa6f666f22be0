//! Derives a tile of one level floor a row at a time, for an agent that fits in any open cell. It
//! gives what [`MoveTile::fill`] would, many times sooner, and most flat games need no other.

use std::array::from_fn;

use super::{Lane, MoveTile};
use crate::cells::{Dir, Ground, Node, Rect, SOLID, TILE, rows};
use crate::view::{Corners, Room, Size, View};

/// A tile and the cells around it.
const PADDED: usize = TILE + 2;

type Classes = [[u8; PADDED]; PADDED];
/// By row, a bit for each cell.
type Bits = [u64; TILE];

impl MoveTile {
    /// `None` unless the view and the ground round `extent` are of that simple kind.
    pub(in crate::view) fn of_level_floor(
        ground: &Ground,
        view: &View,
        extent: Rect,
    ) -> Option<Box<Self>> {
        let is_simple = view.rules.size == Size::Whole(Room::ANY)
            && view.rules.corners == Corners::Kept
            && ground.floor_count() == 1;
        let classes = is_simple.then(|| read_classes(ground, view, extent))??;
        let mut tile = Box::new(Self::closed());
        let mut can_move = [[0; TILE]; 8];
        for y in 0..TILE {
            let (moves, is_uneven) = row_of_moves(&classes, y);
            tile.moves[y * TILE..][..TILE].copy_from_slice(&moves);
            tile.class[y * TILE..][..TILE].copy_from_slice(&classes[y + 1][1..=TILE]);
            tile.uneven[y] = bit_of_each(&is_uneven, 0);
            (0..8).for_each(|dir| can_move[dir][y] = bit_of_each(&moves, dir));
        }
        tile.special = tile.uneven;
        for end in view.link_approaches(extent).flat_map(Rect::cells) {
            let slot = Node::new(end, 0).slot();
            tile.special[slot / TILE] |= u64::from(tile.class[slot] != SOLID) << (slot % TILE);
        }
        tile.lanes = Dir::STRAIGHT.map(|side| lanes(side, &can_move, &tile.special));
        tile.judge_blocks(extent, 0);
        Some(tile)
    }
}

fn read_classes(ground: &Ground, view: &View, extent: Rect) -> Option<Classes> {
    let mut classes = [[SOLID; PADDED]; PADDED];
    for piece in ground.layout().pieces(extent.grown(1)) {
        let Some(tile) = ground.tile(Node::new(piece.min, 0)) else {
            continue;
        };
        tile.is_level().then_some(())?;
        for (first, slots) in rows(piece) {
            let at = (first - extent.min + 1).as_uvec2();
            let row = &mut classes[at.y as usize][at.x as usize..];
            for (class, &terrain) in row.iter_mut().zip(&tile.terrain[slots]) {
                *class = view.rules.classes[usize::from(terrain)];
            }
        }
    }
    Some(classes)
}

/// For each cell of row `y`: its moves, and one if any leads to another class.
fn row_of_moves(classes: &Classes, y: usize) -> ([u8; TILE], [u8; TILE]) {
    let all_if = |condition: bool| u8::from(condition).wrapping_neg();
    let (mut moves, mut is_uneven) = ([0; TILE], [0; TILE]);
    let [above, level, below] = [&classes[y], &classes[y + 1], &classes[y + 2]];
    for x in 0..TILE {
        let own = level[x + 1];
        let sides = [level[x + 2], below[x + 1], level[x], above[x + 1]];
        let corners = [below[x + 2], below[x], above[x], above[x + 2]];
        let (mut open, mut unlike) = (0, 0);
        for side in 0..4 {
            let straight = all_if(sides[side] != SOLID);
            let diagonal =
                straight & all_if(sides[(side + 1) % 4] != SOLID) & all_if(corners[side] != SOLID);
            open |= straight & 1 << side | diagonal & 16 << side;
            unlike |=
                straight & all_if(sides[side] != own) | diagonal & all_if(corners[side] != own);
        }
        moves[x] = open & all_if(own != SOLID);
        is_uneven[x] = unlike & all_if(own != SOLID) & 1;
    }
    (moves, is_uneven)
}

/// Gathers one bit of each byte. The product moves the lowest bits of eight bytes to its top byte.
fn bit_of_each(bytes: &[u8; TILE], bit: usize) -> u64 {
    let (words, _) = bytes.as_chunks::<8>();
    u64::from_le_bytes(from_fn(|index| {
        let lowest = u64::from_le_bytes(words[index]) >> bit & 0x0101_0101_0101_0101;
        (lowest.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
    }))
}

/// The rule of [`super::onward_moves`], for whole rows.
fn lanes(side: Dir, can_move: &[Bits; 8], special: &Bits) -> [Lane; TILE] {
    let can = |dir: Dir, y: usize| can_move[dir.index()][y];
    let [left, right] = side.flanks();
    let mut junctions: Bits = from_fn(|y| {
        special[y]
            | can(side.turned(3), y) & !can(left.turned(3), y)
            | can(side.turned(1), y) & !can(right.turned(1), y)
    });
    let mut stops: Bits = from_fn(|y| junctions[y] | !can(side, y));
    for bits in [&mut junctions, &mut stops] {
        if side.offset().y != 0 {
            transpose(bits);
        }
        if side.offset().element_sum() < 0 {
            *bits = bits.map(u64::reverse_bits);
        }
    }
    from_fn(|lane| Lane {
        stops: stops[lane],
        junctions: junctions[lane],
    })
}

/// Swaps the two off-diagonal quarters of ever smaller squares.
fn transpose(bits: &mut Bits) {
    let mut low_halves = u64::from(u32::MAX);
    for half in [32, 16, 8, 4, 2, 1] {
        for square in bits.chunks_exact_mut(2 * half) {
            let (upper, lower) = square.split_at_mut(half);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differing = (*upper >> half ^ *lower) & low_halves;
                *upper ^= differing << half;
                *lower ^= differing;
            }
        }
        low_halves ^= low_halves << (half / 2);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use glam::{IVec2, Vec3};

    use super::*;
    use crate::cells::Stature;
    use crate::view::window::Window;
    use crate::view::{Costs, LinkList, PlacedLink, Rules};

    #[test]
    fn it_equals_a_tile_filled_cell_by_cell() {
        let mut random = fastrand::Rng::with_seed(16);
        for rarity in [2, 3, 10, 200] {
            let region = Rect::new(IVec2::new(-9, 4), IVec2::new(150, 129));
            let terrains = Vec::from_iter(region.cells().map(|_| match random.u8(..rarity) {
                0 => random.u8(..5),
                _ => 1,
            }));
            let ground = Ground::flat(region, &terrains).unwrap();
            let links =
                Vec::from_iter(
                    (0..40).map(|tag| PlacedLink {
                        ends: [(); 2]
                            .map(|()| Vec3::new(random.f32() * 150.0, 0.0, random.f32() * 129.0)),
                        two_way: true,
                        cost: 1.0,
                        stature: Stature::default(),
                        layers: 1,
                        width: 0.0,
                        arc_height: 0.0,
                        fit: None,
                        tag,
                    }),
                );
            let rules = Rules {
                size: Size::Whole(Room::ANY),
                corners: Corners::Kept,
                links: Default::default(),
                classes: *Costs::default()
                    .with(&[(2, 3.0), (3, f32::INFINITY)])
                    .classes(),
            };
            let view = View::new(rules, &ground, Arc::new(LinkList::new(links)));
            for index in 0..ground.tile_count() {
                let extent = ground.layout().tile_extent(index).0;
                let quick = MoveTile::of_level_floor(&ground, &view, extent).unwrap();
                let mut slow = MoveTile::closed();
                slow.fill(&Window::new(&ground, &view, extent), extent, 0);
                let whole = |tile: &MoveTile| {
                    let lanes = (tile.lanes).map(|side| side.map(|l| (l.stops, l.junctions)));
                    let marks = (tile.special, tile.uneven, tile.open_blocks);
                    (tile.moves, tile.class, lanes, marks)
                };
                assert!(whole(&quick) == whole(&slow), "tile {index} of {rarity}");
            }
        }
    }
}
