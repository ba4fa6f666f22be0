//! Which cells can reach which. Each tile is labelled alone and the labels are then joined, so an
//! edit relabels one tile.

use super::{Corners, Costs, MoveTile, Part, View, Viewed};
use crate::cells::{Dir, Ground, Node, Rect, SOLID, TILE, TILE_AREA};
use crate::ordering::OrderBy;
use crate::prefetch::prefetch;

const NO_PART: u16 = u16::MAX;

/// Disjoint sets, each named by its lowest member.
struct Sets(Vec<u32>);

impl Sets {
    fn find(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            self.0[member as usize] = self.0[self.0[member as usize] as usize];
            member = self.0[member as usize];
        }
        member
    }

    fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b) as usize] = a.min(b);
    }

    /// Each member's set, numbered from zero, and the number of sets.
    fn numbered(mut self) -> (Vec<u32>, u32) {
        let mut count = 0;
        for member in 0..self.0.len() {
            let parent = self.0[member] as usize;
            self.0[member] = if parent == member {
                count
            } else {
                self.0[parent]
            };
            count += u32::from(parent == member);
        }
        (self.0, count)
    }
}

/// The connected pieces of one tile.
pub(super) struct Parts {
    labels: Box<[u16; TILE_AREA]>,
    count: u32,
    /// Moves out of the tile; enough of them to join all that it touches to the east and south.
    exits: Vec<(u16, Node)>,
}

impl Parts {
    #[inline]
    pub fn prefetch(&self, node: Node) {
        prefetch(self.labels.as_slice(), node.slot());
    }

    pub fn new(tile: &MoveTile, (extent, floor): (Rect, usize), corners: Corners) -> Self {
        let [east, south, west, north] = Dir::STRAIGHT;
        let [south_east, south_west, north_west, north_east] = Dir::DIAGONAL;
        let diagonals = if corners == Corners::Kept { 0 } else { u8::MAX };
        let earlier = north.bit() | diagonals & (north_west.bit() | north_east.bit());
        let later = east.bit() | south.bit() | diagonals & (south_east.bit() | south_west.bit());
        let mut labels = Box::new([NO_PART; TILE_AREA]);
        let (mut sets, mut exits) = (Sets(Vec::new()), Vec::new());
        for at in extent.cells() {
            let node = Node::new(at, floor);
            let (slot, moves) = (node.slot(), tile.moves[node.slot()]);
            let (x, y) = (slot % TILE, slot / TILE);
            let within = (1..TILE - 1).contains(&x)
                && (1..TILE - 1).contains(&y)
                && !(tile.changes_floor() && tile.is_special(node));
            if within && moves == u8::MAX && diagonals == 0 && !tile.changes_floor() {
                // The cell before has joined the row above already.
                labels[slot] = labels[slot - 1];
                continue;
            }
            if tile.class[slot] == SOLID {
                continue;
            }
            let stays = |dir: Dir| {
                within
                    || extent.contains(at + dir.offset()) && tile.step(node, dir).floor() == floor
            };
            labels[slot] = if moves & west.bit() != 0 && stays(west) {
                labels[slot - 1]
            } else {
                sets.0.push(sets.0.len() as u32);
                sets.0.len() as u16 - 1
            };
            for dir in Dir::each(moves & earlier).filter(|&dir| stays(dir)) {
                sets.join(
                    labels[slot].into(),
                    labels[node.ahead(dir, 1).slot()].into(),
                );
            }
            for dir in Dir::each(moves & later).filter(|&dir| !stays(dir)) {
                let repeats = dir == east && y > 0 && moves & north_east.bit() != 0
                    || dir == south && x > 0 && moves & south_west.bit() != 0;
                if !repeats || diagonals != 0 || tile.changes_floor() {
                    exits.push((labels[slot], tile.step(node, dir)));
                }
            }
        }
        let (numbers, count) = sets.numbered();
        let renumber = |label: &mut u16| {
            *label = numbers
                .get(usize::from(*label))
                .map_or(NO_PART, |&number| number as u16)
        };
        labels
            .iter_mut()
            .chain(exits.iter_mut().map(|(label, _)| label))
            .for_each(renumber);
        Self {
            labels,
            count,
            exits,
        }
    }

    pub fn label_of(&self, node: Node) -> Option<u16> {
        Some(self.labels[node.slot()]).filter(|&label| label != NO_PART)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.labels.as_slice()) + size_of_val(self.exits.as_slice())
    }
}

/// The sets of cells that can all reach each other without a one-way link.
pub(crate) struct Regions {
    /// For each tile, where its parts start in `by_part`.
    firsts: Vec<u32>,
    by_part: Vec<u32>,
    /// Sorted pairs of regions.
    one_way: Vec<(u32, u32)>,
}

/// The regions that can be reached from one.
pub(crate) struct Reach {
    own: u32,
    beyond: Vec<u32>,
}

impl Reach {
    #[inline]
    pub fn includes(&self, region: u32) -> bool {
        region == self.own || self.beyond.contains(&region)
    }
}

impl Regions {
    pub(super) fn new(ground: &Ground, view: &View) -> Self {
        let tiles = || {
            (0..ground.tile_count())
                .map(|index| ground.has_tile(index).then(|| view.parts(ground, index)))
        };
        let mut firsts = vec![0];
        tiles().for_each(|parts| {
            firsts.push(firsts[firsts.len() - 1] + parts.map_or(0, |parts| parts.count))
        });
        let mut sets = Sets((0..firsts[firsts.len() - 1]).collect());
        let part = |node: Node| {
            let index = ground.layout().tile_of(node);
            firsts[index] + u32::from(view.parts(ground, index).labels[node.slot()])
        };
        for (parts, first) in tiles().zip(&firsts) {
            for &(label, to) in parts.iter().flat_map(|parts| &parts.exits) {
                sets.join(first + u32::from(label), part(to));
            }
        }
        let (viewed, costs) = (Viewed { ground, view }, Costs::default());
        for index in (0..ground.tile_count()).filter(|&index| ground.has_tile(index)) {
            for start in view.tile_at(ground, index).byways.starts() {
                for (end, _) in viewed.ways_from(Part::main_of(start), &costs).ends() {
                    sets.join(part(start), part(end));
                }
            }
        }
        let crossings = view.crossings(ground).all();
        crossings
            .iter()
            .filter(|crossing| crossing.link.two_way)
            .for_each(|crossing| sets.join(part(crossing.from), part(crossing.to)));
        let (by_part, _) = sets.numbered();
        let region = |node| by_part[part(node) as usize];
        let mut one_way: Vec<_> = crossings
            .iter()
            .map(|crossing| (region(crossing.from), region(crossing.to)))
            .filter(|(a, b)| a != b)
            .collect();
        one_way.order();
        one_way.dedup();
        Self {
            firsts,
            by_part,
            one_way,
        }
    }

    /// `None` where the agent cannot be.
    #[inline]
    pub fn of(&self, ground: &Ground, view: &View, node: Node) -> Option<u32> {
        let index = ground.layout().tile_of(node);
        let label = view.parts(ground, index).labels[node.slot()];
        (label != NO_PART).then(|| self.in_tile(index)[usize::from(label)])
    }

    #[inline]
    pub fn in_tile(&self, index: usize) -> &[u32] {
        &self.by_part[self.firsts[index] as usize..self.firsts[index + 1] as usize]
    }

    pub fn reach(&self, own: u32) -> Reach {
        let mut reach = Reach {
            own,
            beyond: Vec::new(),
        };
        let (mut from, mut visited) = (Some(own), 0);
        while let Some(region) = from {
            let first = self.one_way.partition_point(|&(start, _)| start < region);
            for &(_, to) in self.one_way[first..]
                .iter()
                .take_while(|&&(start, _)| start == region)
            {
                if !reach.includes(to) {
                    reach.beyond.push(to);
                }
            }
            from = reach.beyond.get(visited).copied();
            visited += 1;
        }
        reach
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(self.firsts.as_slice()) + size_of_val(self.by_part.as_slice())
    }
}
