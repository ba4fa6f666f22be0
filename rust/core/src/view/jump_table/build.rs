use super::{Area, Jump, JumpTable, Junction, JunctionRow};
use crate::cells::{Dir, Node, Rect, TILE};
use crate::view::{Corners, Viewed, onward_moves};

/// A diagonal with this many jumps is cut short, and a search goes on from there by itself. It also
/// keeps a junction's count of jumps within a byte.
const MOST_JUMPS: usize = 48;

struct Builder<'a> {
    viewed: Viewed<'a>,
    table: JumpTable,
    /// For each junction.
    nodes: Vec<Node>,
    /// For each move of each junction: the cells that its own jumps pass.
    passed: Vec<Area>,
}

impl JumpTable {
    /// `None` when it would be of little use or take more than `bytes`, or `stop` says so.
    pub fn build(viewed: Viewed, bytes: usize, stop: &dyn Fn() -> bool) -> Option<Self> {
        if !suits(viewed, stop)? {
            return None;
        }
        let layout = *viewed.ground.layout();
        let last = layout.extent().max.max_element().max(1) as u32 - 1;
        let mut builder = Builder {
            viewed,
            table: Self {
                layout,
                shift: (u32::BITS - last.leading_zeros()).saturating_sub(Area::LAST.count_ones()),
                rows: vec![JunctionRow::default(); TILE],
                ..Self::default()
            },
            nodes: Vec::new(),
            passed: Vec::new(),
        };
        for tile in 0..viewed.ground.tile_count() {
            builder.add_tile(tile);
            if stop() || builder.table.bytes() > bytes {
                return None;
            }
        }
        builder.find_areas(stop)?;
        let mut table = builder.table;
        table.rows.shrink_to_fit();
        table.junctions.shrink_to_fit();
        table.jumps.shrink_to_fit();
        Some(table)
    }
}

/// Where special cells abound, most jumps end at one, and nothing is known of what lies beyond.
fn suits(Viewed { ground, view }: Viewed, stop: &dyn Fn() -> bool) -> Option<bool> {
    let (mut corners, mut special) = (0, 0);
    for index in (0..ground.tile_count()).filter(|&index| ground.has_tile(index)) {
        let tile = (!stop()).then(|| view.tile_at(ground, index))?;
        corners += tile.corners().map(u64::count_ones).iter().sum::<u32>() as usize;
        special += tile.special_count();
    }
    Some(view.rules.corners == Corners::Kept && corners > special)
}

impl Builder<'_> {
    fn add_tile(&mut self, index: usize) {
        let Viewed { ground, view } = self.viewed;
        let tile = ground.has_tile(index).then(|| view.tile_at(ground, index));
        let corners = tile.map_or([0; TILE], |tile| tile.corners());
        if corners == [0; TILE] {
            return self.table.first_rows.push(0);
        }
        self.table.first_rows.push(self.table.rows.len() as u32);
        let (extent, floor) = ground.layout().tile_extent(index);
        for (y, cells) in (0..).zip(corners) {
            let first = self.nodes.len() as u32;
            self.table.rows.push(JunctionRow { cells, first });
            for x in (0..TILE as i32).filter(|x| cells >> x & 1 != 0) {
                self.add_junction(Node::new(extent.min + glam::ivec2(x, y), floor));
            }
        }
    }

    fn moves(&self, node: Node) -> u8 {
        self.viewed.view.tile(self.viewed.ground, node).moves[node.slot()]
    }

    fn add_junction(&mut self, node: Node) {
        let (moves, first) = (self.moves(node), self.table.jumps.len());
        // A jump arrives straight, so only the diagonals that turn around a corner are wanted.
        let arrivals = Dir::each(Dir::STRAIGHT_BITS & moves).map(Dir::reversed);
        let wanted = arrivals.fold(Dir::STRAIGHT_BITS & moves, |wanted, arrival| {
            wanted | onward_moves(arrival, moves)
        });
        let mut junction = Junction {
            first: first as u32,
            ..Junction::default()
        };
        for dir in Dir::each(u8::MAX) {
            let mut passed = Rect::of_cell(node.at());
            match (wanted & dir.bit() != 0, dir.is_diagonal()) {
                (false, _) => {}
                (true, false) => self.add_straight(node, dir, &mut passed),
                (true, true) => {
                    junction.diagonals[dir.index() % 4] = self.add_diagonal(node, dir, &mut passed)
                }
            }
            junction.ends[dir.index()] = (self.table.jumps.len() - first) as u8;
            self.passed
                .push(Area::between(passed.min, passed.max - 1, self.table.shift));
        }
        self.nodes.push(node);
        self.table.junctions.push(junction);
    }

    fn add_jump(&mut self, to: Node) {
        let beyond = Area::EVERYWHERE;
        self.table.jumps.push(Jump { to, beyond });
    }

    fn add_straight(&mut self, from: Node, dir: Dir, passed: &mut Rect) {
        let stop = self.viewed.view.stop_towards(self.viewed.ground, from, dir);
        let end = from.ahead(dir, stop.steps);
        *passed = passed.union(Rect::of_cell(end.at()));
        if stop.is_junction {
            self.add_jump(end);
        }
    }

    /// Returns how many cells it covers.
    fn add_diagonal(&mut self, mut node: Node, dir: Dir, passed: &mut Rect) -> u8 {
        let first = self.table.jumps.len();
        for step in 1..=u8::MAX {
            node = node.ahead(dir, 1);
            *passed = passed.union(Rect::of_cell(node.at()));
            let tile = self.viewed.view.tile(self.viewed.ground, node);
            let is_full = self.table.jumps.len() - first >= MOST_JUMPS || step == u8::MAX;
            if is_full || tile.is_special(node) {
                self.add_jump(node);
                return step - 1;
            }
            for side in dir.flanks() {
                self.add_straight(node, side, passed);
            }
            if tile.moves[node.slot()] & dir.bit() == 0 {
                return step;
            }
        }
        u8::MAX
    }

    /// The moves that go on from a jump, as indices into `passed`. `None` when the table does not
    /// list them all.
    fn after(&self, jump: Jump, origin: Node) -> Option<impl Iterator<Item = usize> + use<>> {
        let arrival = Some(Dir::ending(jump.to.at() - origin.at()))
            .filter(|arrival| !arrival.is_diagonal())?;
        let number = self.table.number(jump.to)?;
        let onward = Dir::each(onward_moves(arrival, self.moves(jump.to)));
        Some(onward.map(move |dir| number * 8 + dir.index()))
    }

    /// Depth first. A move that is still being worked out is part of a loop round some obstacle,
    /// and counts as leading everywhere.
    fn find_areas(&mut self, stop: &dyn Fn() -> bool) -> Option<()> {
        let mut areas = vec![Area::EVERYWHERE; self.passed.len()];
        let mut is_begun = vec![false; areas.len()];
        let mut stack = Vec::new();
        let mut roots = 0..areas.len();
        while let Some((index, is_back)) = stack.pop().or_else(|| Some((roots.next()?, false))) {
            if !is_back && std::mem::replace(&mut is_begun[index], true) {
                continue;
            }
            if index % 4096 == 0 && stop() {
                return None;
            }
            let origin = self.nodes[index / 8];
            let jumps = self.table.junctions[index / 8].range(Dir::from_index(index));
            if !is_back {
                stack.push((index, true));
                let jumps = self.table.jumps[jumps].iter();
                let next = jumps.filter_map(|&jump| self.after(jump, origin)).flatten();
                stack.extend(
                    next.filter(|&next| !is_begun[next])
                        .map(|next| (next, false)),
                );
                continue;
            }
            let mut area = self.passed[index];
            for at in jumps {
                let onward = self.after(self.table.jumps[at], origin);
                let beyond = onward
                    .and_then(|onward| onward.map(|next| areas[next]).reduce(Area::union))
                    .unwrap_or(Area::EVERYWHERE);
                self.table.jumps[at].beyond = beyond;
                area = area.union(beyond);
            }
            areas[index] = area;
        }
        Some(())
    }
}
