use glam::IVec2;

use super::exact::{Byways, PartGraph, Raster};
use super::{Corners, Room, Size, View};
use crate::cells::{Dir, Ground, NO_FLOOR, Node, Rect, SOLID, rows};

/// Floors within this height of each other are level enough to squeeze between two walls.
const LEVEL: f32 = 0.01;

#[derive(Clone, Copy)]
struct WindowCell {
    class: u8,
    /// The floor reached on each side; only between two cells that the agent can be in.
    sides: [u8; 4],
}

/// What a view's tile stores for one cell.
pub(super) struct Cell {
    pub moves: u8,
    pub class: u8,
    pub floors: u32,
    pub borders_other_class: bool,
    pub is_near_link: bool,
}

/// A dense copy of every floor round some cells, with those too tight for the agent closed.
pub(super) struct Window<'a> {
    ground: &'a Ground,
    corners: Corners,
    rect: Rect,
    floors: usize,
    /// From a place to the same floor of the next column on each side.
    strides: [isize; 4],
    /// Floor by floor within a column, then row by row.
    places: Vec<WindowCell>,
    /// For each column of `rect`, whether a link is taken or left there. Empty if none is.
    near_links: Vec<bool>,
    /// On exact ground.
    pub raster: Option<Raster>,
    pub byways: Byways,
}

impl<'a> Window<'a> {
    pub fn new(ground: &'a Ground, view: &View, cells: Rect) -> Self {
        let read = cells.grown(view.rules.size.reach() + 1);
        // A closed rim spares every neighbour look-up a bounds test.
        let rect = read.grown(1);
        let pieces = || ground.layout().pieces(read);
        let in_use = |floor: &usize| {
            pieces().any(|piece| ground.tile(Node::new(piece.min, *floor)).is_some())
        };
        let floors = (0..ground.floor_count())
            .rfind(in_use)
            .map_or(1, |top| top + 1);
        let (column, row) = (floors as isize, floors as isize * rect.size().x as isize);
        let mut near_links = Vec::new();
        for approach in view.link_approaches(cells) {
            near_links.resize(rect.area() as usize, false);
            for at in approach.intersection(rect).cells() {
                near_links[rect.index_of(at)] = true;
            }
        }
        let mut window = Self {
            ground,
            corners: view.rules.corners,
            rect,
            floors,
            strides: [column, row, -column, -row],
            places: vec![
                WindowCell {
                    class: SOLID,
                    sides: [NO_FLOOR; 4]
                };
                rect.area() as usize * floors
            ],
            near_links,
            raster: None,
            byways: Byways::default(),
        };
        for (piece, floor) in
            pieces().flat_map(|piece| (0..floors).map(move |floor| (piece, floor)))
        {
            let Some(tile) = ground.tile(Node::new(piece.min, floor)) else {
                continue;
            };
            for (first, slots) in rows(piece) {
                let start = window.index(first, floor);
                let places = window.places[start..].iter_mut().step_by(floors);
                for (x, (place, &terrain)) in (first.x..).zip(places.zip(&tile.terrain[slots])) {
                    let sides = tile.sides(Node::new(IVec2::new(x, first.y), floor));
                    *place = WindowCell {
                        class: view.rules.classes[usize::from(terrain)],
                        sides,
                    };
                }
            }
        }
        window.connect();
        match (view.rules.size, &view.footprint) {
            (Size::Exact(body), Some(footprint)) => {
                let (surface, listed) = (view.surface(ground), cells.grown(2));
                let raster = Raster::new(
                    &window,
                    surface,
                    &footprint.padded(),
                    listed,
                    body.is_stand_in(),
                );
                let graph = PartGraph {
                    window: &window,
                    raster: &raster,
                    surface,
                };
                window.byways = graph.byways(cells);
                window.keep_passages(&raster, cells.grown(1), body.is_stand_in());
                window.raster = Some(raster);
            }
            (Size::Whole(room), _) if room != Room::ANY => window.erode(room),
            _ => return window,
        }
        window.connect();
        window
    }

    /// The columns that were copied.
    pub fn read(&self) -> Rect {
        self.rect.grown(-1)
    }

    pub fn place_count(&self) -> usize {
        self.places.len()
    }

    /// `node` must be in the window's columns.
    #[inline]
    pub fn index_of(&self, node: Node) -> Option<usize> {
        (node.floor() < self.floors).then(|| self.index(node.at(), node.floor()))
    }

    /// The open floors of `columns`, with their places.
    pub fn open_floors(&self, columns: Rect) -> impl Iterator<Item = (Node, usize)> {
        let columns = columns.intersection(self.ground.layout().extent()).cells();
        let floors = columns.flat_map(move |at| {
            (0..self.floors).map(move |floor| (Node::new(at, floor), self.index(at, floor)))
        });
        floors.filter(|&(_, index)| self.places[index].class != SOLID)
    }

    /// A [`Dir::bit`] for each side of a place that leads nowhere.
    #[inline]
    pub fn closed_sides(&self, index: usize) -> u8 {
        let sides = self.places[index].sides;
        (0..4).fold(0, |bits, side| {
            bits | u8::from(sides[side] == NO_FLOOR) << side
        })
    }

    #[inline]
    pub fn joined(&self, node: Node, side: Dir) -> Option<Node> {
        let (_, floor) = self.beside((self.index_of(node)?, node.floor()), side.index())?;
        Some(node.ahead(side, 1).on_floor(floor))
    }

    /// Closes the cells and sides in `columns` that true walls leave no way through.
    fn keep_passages(&mut self, raster: &Raster, columns: Rect, is_stand_in: bool) {
        let mut gates = vec![Some([u64::MAX; 4]); self.places.len()];
        let mut walled = Vec::new();
        for (node, index) in self
            .open_floors(columns)
            .filter(|&(_, index)| raster.list(index).next().is_some())
        {
            // Agents of different sizes get on to a link from different cells.
            if !(is_stand_in && self.is_near_link(node)) {
                gates[index] = raster.gates(index);
            }
            walled.push((index, node.floor()));
        }
        for place @ (index, _) in walled {
            let Some(own) = gates[index] else {
                self.places[index].class = SOLID;
                continue;
            };
            for side in 0..4 {
                let theirs = self.beside(place, side).and_then(|(next, _)| gates[next]);
                if theirs.is_none_or(|theirs| theirs[side ^ 2] & own[side] == 0) {
                    self.places[index].sides[side] = NO_FLOOR;
                }
            }
        }
    }

    fn index(&self, at: IVec2, floor: usize) -> usize {
        self.rect.index_of(at) * self.floors + floor
    }

    /// The index and floor of the place joined to the one at `index`, which is on `floor`.
    #[inline]
    fn beside(&self, (index, floor): (usize, usize), side: usize) -> Option<(usize, usize)> {
        let to = usize::from(self.places[index].sides[side & 3]);
        (to < self.floors).then(|| {
            (
                (index - floor + to).wrapping_add_signed(self.strides[side & 3]),
                to,
            )
        })
    }

    fn each_place(&self) -> impl DoubleEndedIterator<Item = (usize, usize)> + use<> {
        let floors = self.floors;
        (0..self.places.len() / floors)
            .flat_map(move |column| (0..floors).map(move |floor| (column * floors + floor, floor)))
    }

    /// Cuts each connection that touches a closed cell or is not mutual.
    fn connect(&mut self) {
        let mut floor = 0;
        for index in 0..self.places.len() {
            let mut sides = [NO_FLOOR; 4];
            if self.places[index].class != SOLID {
                for (side, joined) in sides.iter_mut().enumerate() {
                    if let Some((other, to)) = self.beside((index, floor), side)
                        && let other = self.places[other]
                        && other.class != SOLID
                        && usize::from(other.sides[side ^ 2]) == floor
                    {
                        *joined = to as u8;
                    }
                }
            }
            self.places[index].sides = sides;
            floor = if floor + 1 == self.floors {
                0
            } else {
                floor + 1
            };
        }
    }

    /// Closes the cells whose centre lacks `room`. Distance is measured along connections, a row
    /// then a column and the other way around, so that other storeys do not count.
    fn erode(&mut self, room: Room) {
        let reach = room.reach() as u8;
        let mut runs = vec![[0_u8; 4]; self.places.len()];
        let mut extend = |place: (usize, usize), sides: [usize; 2]| {
            for side in sides {
                runs[place.0][side] = self
                    .beside(place, side)
                    .map_or(0, |(next, _)| (runs[next][side] + 1).min(reach));
            }
        };
        self.each_place().for_each(|place| extend(place, [2, 3]));
        self.each_place()
            .rev()
            .for_each(|place| extend(place, [0, 1]));
        let across = |index: usize, side: usize| {
            (2 * u32::from(runs[index][side ^ 1].min(runs[index][side ^ 3])) + 1).pow(2)
        };
        self.each_place().for_each(|place| {
            let fits_along = |side: usize| {
                let mut walked = place;
                (0..u32::from(reach)).all(|steps| {
                    self.beside(walked, side).is_some_and(|next| {
                        walked = next;
                        across(next.0, side) + (2 * steps + 1).pow(2) >= room.0
                    })
                })
            };
            if !(0..4).all(fits_along) {
                self.places[place.0].class = SOLID;
            }
        });
    }

    #[inline]
    fn is_near_link(&self, node: Node) -> bool {
        !self.near_links.is_empty() && self.near_links[self.rect.index_of(node.at())]
    }

    #[inline]
    pub fn cell(&self, node: Node) -> Cell {
        let floor = node.floor();
        let mut cell = Cell {
            moves: 0,
            class: SOLID,
            floors: floor as u32 * 0x1111_1111,
            borders_other_class: false,
            is_near_link: false,
        };
        let here = (self.index(node.at(), floor), floor);
        if floor >= self.floors || self.places[here.0].class == SOLID {
            return cell;
        }
        cell.class = self.places[here.0].class;
        cell.is_near_link = self.is_near_link(node);
        if self.floors == 1 && self.corners == Corners::Kept {
            self.add_level_moves(here.0, &mut cell);
            return cell;
        }
        let mut add = |dir: Dir, to: Option<(usize, usize)>| {
            if let Some((index, to)) = to {
                cell.moves |= dir.bit();
                cell.floors ^= ((floor ^ to) as u32) << (4 * dir.index());
                cell.borders_other_class |= self.places[index].class != cell.class;
            }
        };
        for side in 0..4 {
            add(Dir::STRAIGHT[side], self.beside(here, side));
            let diagonal = match self.routes(here, side) {
                [Some(a), Some(b)] if a == b => Some(a),
                _ if self.corners == Corners::Kept => None,
                routes => self.cut_corner(node, here, side, routes),
            };
            add(Dir::DIAGONAL[side], diagonal);
        }
        cell
    }

    /// The usual case, without branches: on a single floor, two ways round always meet.
    #[inline]
    fn add_level_moves(&self, here: usize, cell: &mut Cell) {
        let width = self.strides[1] as usize;
        let row = |middle: usize| &self.places[middle - 1..][..3];
        let [above, level, below] = [row(here - width), row(here), row(here + width)];
        let around = [
            level[2], below[1], level[0], above[1], below[2], below[0], above[0], above[2],
        ];
        let leads = |place: WindowCell, side: usize| place.sides[side] != NO_FLOOR;
        let (mut moves, mut unlike) = (0, 0);
        for side in 0..4 {
            let next = (side + 1) % 4;
            let straight = leads(level[1], side);
            let diagonal = straight
                & leads(level[1], next)
                & leads(around[side], next)
                & leads(around[next], side);
            moves |= u8::from(straight) << side | u8::from(diagonal) << (4 + side);
        }
        for (dir, place) in around.iter().enumerate() {
            unlike |= u8::from(place.class != cell.class) << dir;
        }
        cell.moves = moves;
        cell.borders_other_class |= moves & unlike != 0;
    }

    /// Where the two ways round to the diagonal between `side` and the next side end.
    #[inline]
    fn routes(&self, from: (usize, usize), side: usize) -> [Option<(usize, usize)>; 2] {
        [(side, side + 1), (side + 1, side)]
            .map(|(first, second)| self.beside(self.beside(from, first)?, second))
    }

    fn cut_corner(
        &self,
        node: Node,
        here: (usize, usize),
        side: usize,
        routes: [Option<(usize, usize)>; 2],
    ) -> Option<(usize, usize)> {
        let there = (
            here.0
                .wrapping_add_signed(self.strides[side] + self.strides[(side + 1) & 3]),
            here.1,
        );
        let squeezes = || {
            let rise =
                self.ground.height(node.ahead(Dir::DIAGONAL[side], 1)) - self.ground.height(node);
            // Moves must be mutual, and that cell's own diagonal may lead to another floor.
            let taken = matches!(self.routes(there, side + 2), [Some(a), Some(b)] if a == b);
            let has_edge = |from, side| self.ground.has_edge(from, side);
            let [first, second] = Dir::DIAGONAL[side].flanks();
            let is_walled = |a, b| has_edge(node, a) || has_edge(node.ahead(a, 1), b);
            rise.abs() < LEVEL && !taken && !(is_walled(first, second) && is_walled(second, first))
        };
        let open = self.places[there.0].class != SOLID;
        (routes.contains(&Some(there))
            || self.corners == Corners::SqueezedBetween && open && squeezes())
        .then_some(there)
    }
}
