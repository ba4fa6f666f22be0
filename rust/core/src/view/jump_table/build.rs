use super::{
    Area, DISTANCE_WORDS, Jump, JumpTable, Junction, JunctionId, JunctionRow, WORDS_BEFORE_JUMPS,
    cells_in,
};
use crate::cells::{Dir, Node, Rect, TILE};
use crate::view::{Corners, Viewed, onward_moves};

/// A diagonal with this many jumps is cut short, and a search goes on from there by itself. It also
/// keeps a junction's count of jumps within a byte.
const MOST_JUMPS: usize = 48;

struct Builder<'a> {
    viewed: Viewed<'a>,
    table: JumpTable,
    /// With their cells, and where their jumps start.
    junctions: Vec<(Junction, Node, usize)>,
    jumps: Vec<Jump>,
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
            junctions: Vec::new(),
            jumps: Vec::new(),
            passed: Vec::new(),
        };
        for tile in 0..viewed.ground.tile_count() {
            builder.add_tile(tile);
            if stop() || builder.table.bytes() + 4 * builder.record_words() > bytes {
                return None;
            }
        }
        builder.find_areas(stop)?;
        Some(builder.finish())
    }
}

/// Where uneven cells abound, most jumps end at one, and nothing is known of what lies beyond.
fn suits(Viewed { ground, view }: Viewed, stop: &dyn Fn() -> bool) -> Option<bool> {
    let (mut junctions, mut uneven) = (0, 0);
    for index in (0..ground.tile_count()).filter(|&index| ground.has_tile(index)) {
        let tile = (!stop()).then(|| view.tile_at(ground, index))?;
        junctions += tile.junctions().map(u64::count_ones).iter().sum::<u32>() as usize;
        uneven += tile.uneven_count();
    }
    Some(view.rules.corners == Corners::Kept && junctions > uneven)
}

impl Builder<'_> {
    fn record_words(&self) -> usize {
        // The first word is no record's.
        1 + self.junctions.len() * WORDS_BEFORE_JUMPS + self.jumps.len() * Jump::WORDS
    }

    fn add_tile(&mut self, index: usize) {
        let Viewed { ground, view } = self.viewed;
        let tile = ground.has_tile(index).then(|| view.tile_at(ground, index));
        let rows = tile.map_or([0; TILE], |tile| tile.junctions());
        if rows == [0; TILE] {
            return self.table.first_rows.push(0);
        }
        self.table.first_rows.push(self.table.rows.len() as u32);
        let mut first = self.junctions.len() as u32;
        for cells in rows {
            self.table.rows.push(JunctionRow { cells, first });
            first += cells.count_ones();
        }
        cells_in(ground.layout().tile_extent(index), rows.into_iter())
            .for_each(|node| self.add_junction(node));
    }

    fn finish(self) -> JumpTable {
        let mut records = Vec::with_capacity(self.record_words());
        let mut table = self.table;
        records.push(0);
        for &(junction, _, first) in &self.junctions {
            records.extend([0; DISTANCE_WORDS]);
            records.extend(junction.to_words());
            for &jump in &self.jumps[first..][..junction.ends[7].into()] {
                let junction = table.id_of(jump.to);
                records.extend(Jump { junction, ..jump }.to_words());
            }
        }
        table.records = records;
        table.rows.shrink_to_fit();
        table.ids.shrink_to_fit();
        table
    }

    fn moves(&self, node: Node) -> u8 {
        self.viewed.view.tile(self.viewed.ground, node).moves[node.slot()]
    }

    fn add_junction(&mut self, node: Node) {
        let tile = self.viewed.view.tile(self.viewed.ground, node);
        let (moves, first) = (tile.moves[node.slot()], self.jumps.len());
        self.table.ids.push(JunctionId(self.record_words() as u32));
        let mut junction = Junction {
            moves,
            class: tile.class[node.slot()],
            has_links: tile.is_special(node),
            ..Junction::default()
        };
        // A jump arrives at a corner straight, so only the diagonals that turn round it are wanted.
        let arrivals = Dir::each(Dir::STRAIGHT_BITS & moves).map(Dir::reversed);
        let wanted = match junction.has_links {
            true => moves,
            false => arrivals.fold(Dir::STRAIGHT_BITS & moves, |wanted, arrival| {
                wanted | onward_moves(arrival, moves)
            }),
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
            junction.ends[dir.index()] = (self.jumps.len() - first) as u8;
            self.passed
                .push(Area::between(passed.min, passed.max - 1, self.table.shift));
        }
        self.junctions.push((junction, node, first));
    }

    fn add_jump(&mut self, to: Node) {
        self.jumps.push(Jump {
            to,
            junction: JunctionId::NONE,
            beyond: Area::EVERYWHERE,
        });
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
        let first = self.jumps.len();
        for step in 1..=u8::MAX {
            node = node.ahead(dir, 1);
            *passed = passed.union(Rect::of_cell(node.at()));
            let tile = self.viewed.view.tile(self.viewed.ground, node);
            let is_full = self.jumps.len() - first >= MOST_JUMPS || step == u8::MAX;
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
        let number = self
            .table
            .number(jump.to)
            .filter(|&number| !self.junctions[number].0.has_links)?;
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
            let (junction, origin, first) = self.junctions[index / 8];
            let own = junction.range(Dir::from_index(index));
            let jumps = first + own.start..first + own.end;
            if !is_back {
                stack.push((index, true));
                let jumps = self.jumps[jumps].iter();
                let next = jumps.filter_map(|&jump| self.after(jump, origin)).flatten();
                stack.extend(
                    next.filter(|&next| !is_begun[next])
                        .map(|next| (next, false)),
                );
                continue;
            }
            let mut area = self.passed[index];
            for at in jumps {
                let onward = self.after(self.jumps[at], origin);
                let beyond = onward
                    .and_then(|onward| onward.map(|next| areas[next]).reduce(Area::union))
                    .unwrap_or(Area::EVERYWHERE);
                self.jumps[at].beyond = beyond;
                area = area.union(beyond);
            }
            areas[index] = area;
        }
        Some(())
    }
}
