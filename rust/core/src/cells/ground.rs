use std::sync::Arc;

use glam::{IVec2, Vec3, Vec3Swizzles};

use super::edges::{ClosedExits, Edges};
use super::error::Error;
use super::tile::{Tile, TileShape, rows};
use super::{
    Boundaries, Dir, Floor, GeneratedLink, GeneratedLinks, Layout, MAX_FLOORS, NO_FLOOR, Node,
    Patch, Rect, SIDES, SOLID,
};

/// The floors of a region, in copy-on-write tiles. Cloning it copies no cells.
#[derive(Clone, Debug, Default)]
pub struct Ground {
    pub(super) layout: Layout,
    pub(super) tiles: Vec<Option<Tile>>,
    pub(super) terrains: TerrainSet,
    pub(super) has_heights: bool,
    /// For each tile of one floor. Empty unless this is an exact ground.
    pub(super) boundaries: Vec<Option<Arc<Boundaries>>>,
    pub(super) exact: Option<Arc<Ground>>,
    /// Of baked ground.
    pub(super) edges: Edges,
    /// Of composed ground, for each tile of one floor. Empty while no edge has been closed.
    pub(super) closed_exits: Vec<Option<Arc<ClosedExits>>>,
    /// Only the baked ground has any.
    pub(super) links: GeneratedLinks,
}

/// The terrains that a grid may hold. One that has been painted over stays in the set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TerrainSet([u64; 4]);

impl TerrainSet {
    #[inline]
    pub(super) fn insert(&mut self, terrain: u8) {
        self.0[usize::from(terrain >> 6)] |= 1 << (terrain & 63);
    }

    /// The terrains in it, in rising order.
    pub fn iter(mut self) -> impl Iterator<Item = u8> {
        self.0[0] &= !(1 << SOLID);
        std::iter::from_fn(move || {
            let (index, word) = self
                .0
                .iter_mut()
                .enumerate()
                .find(|(_, word)| **word != 0)?;
            let bit = word.trailing_zeros();
            *word &= *word - 1;
            Some((index as u32 * 64 + bit) as u8)
        })
    }
}

/// The size of a walker, which decides the floor that a point belongs to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stature {
    /// The head room that it needs.
    pub height: f32,
    /// The highest step that it takes.
    pub step: f32,
}

impl Default for Stature {
    fn default() -> Self {
        Self {
            height: 2.0,
            step: 0.4,
        }
    }
}

impl Stature {
    /// How far above a point its own floor may be: on a slope, the cell's centre is higher.
    pub fn sink(self) -> f32 {
        self.step.max(self.height / 2.0)
    }

    /// Whether a walker with some part of its body at `height` stands on `floor`.
    pub fn stands_on(self, floor: f32, height: f32) -> bool {
        (-self.sink()..=self.height).contains(&(height - floor))
    }
}

impl Ground {
    /// A region with no floors yet.
    pub fn empty(region: Rect) -> Result<Self, Error> {
        let layout = Layout::new(region)?;
        Ok(Self {
            layout,
            tiles: vec![None; layout.tiles_per_floor()],
            ..Self::default()
        })
    }

    /// One level floor with these terrains, row by row.
    pub fn flat(region: Rect, terrains: &[u8]) -> Result<Self, Error> {
        let mut ground = Self::empty(region)?;
        ground.write_flat(region, terrains)?;
        Ok(ground)
    }

    /// How the cells are shared out among tiles.
    #[inline]
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Its cells.
    pub fn region(&self) -> Rect {
        self.layout.region()
    }

    /// An upper bound on the floors in any column.
    pub fn floor_count(&self) -> usize {
        self.tiles
            .len()
            .checked_div(self.layout.tiles_per_floor())
            .unwrap_or(0)
    }

    /// False when every floor is level at height zero.
    pub fn has_heights(&self) -> bool {
        self.has_heights
    }

    /// The terrains that its cells may have.
    pub fn terrains(&self) -> TerrainSet {
        self.terrains
    }

    /// Replaces the columns of `patch` that are in the region.
    pub fn write(&mut self, patch: &Patch) -> Result<(), Error> {
        match patch {
            Patch::Flat { rect, terrains } => self.write_flat(*rect, terrains),
            Patch::Columns {
                rect,
                starts,
                floors,
            } => self.write_columns(*rect, starts, floors),
        }
    }

    fn write_flat(&mut self, rect: Rect, terrains: &[u8]) -> Result<(), Error> {
        if terrains.len() as u64 != rect.area() {
            return Err(Error::Length {
                name: "terrains",
                got: terrains.len(),
                needed: rect.area(),
            });
        }
        if self.has_heights {
            let floors: Vec<_> = terrains
                .iter()
                .map(|&terrain| Floor {
                    height: 0.0,
                    terrain,
                    sides: [0; 4],
                })
                .collect();
            return self.write_columns(rect, &Vec::from_iter(0..=floors.len() as u32), &floors);
        }
        let origin = self.region().min;
        for piece in self.layout.pieces(self.layout.local(rect)) {
            let index = self.layout.tile_of(Node::new(piece.min, 0));
            let tile = self.tiles[index].get_or_insert_with(|| Tile::solid(TileShape::Level(0.0)));
            let terrain = Arc::make_mut(&mut tile.terrain);
            for (first, slots) in rows(piece) {
                let row = &terrains[rect.index_of(first + origin)..][..slots.len()];
                terrain[slots].copy_from_slice(row);
                row.chunk_by(|a, b| a == b)
                    .for_each(|run| self.terrains.insert(run[0]));
            }
        }
        Ok(())
    }

    fn write_columns(&mut self, rect: Rect, starts: &[u32], floors: &[Floor]) -> Result<(), Error> {
        if starts.len() as u64 != rect.area() + 1 {
            return Err(Error::Length {
                name: "starts",
                got: starts.len(),
                needed: rect.area() + 1,
            });
        }
        // Starts that run backwards wrap round to a huge count.
        let tallest = |starts: &[u32]| {
            let counts = starts
                .iter()
                .zip(&starts[1..])
                .map(|(start, end)| end.wrapping_sub(*start));
            counts.fold(0, u32::max) as usize
        };
        let is_within =
            starts.iter().fold(0, |most, &start| start.max(most)) as usize <= floors.len();
        if tallest(starts) > MAX_FLOORS
            || !is_within
            || !floors.iter().all(|floor| floor.height.is_finite())
        {
            return Err(Error::Floors);
        }
        const ABSENT: Floor = Floor {
            height: f32::NAN,
            terrain: SOLID,
            sides: [NO_FLOOR; 4],
        };
        self.has_heights = true;
        let mut is_used = [false; 256];
        let origin = self.region().min;
        let columns =
            |first: IVec2, count: usize| &starts[rect.index_of(first + origin)..][..=count];
        for piece in self.layout.pieces(self.layout.local(rect)) {
            let needed = rows(piece)
                .map(|(first, slots)| tallest(columns(first, slots.len())))
                .fold(0, usize::max);
            self.reserve_floors(needed);
            for floor in 0..self.floor_count() {
                let index = self.layout.tile_of(Node::new(piece.min, floor));
                if floor >= needed && self.tiles[index].is_none() {
                    continue;
                }
                let tile = self.tiles[index].get_or_insert_with(Tile::without_floors);
                let mut terrain = *tile.terrain;
                let relief = tile.relief_mut(floor);
                for (first, slots) in rows(piece) {
                    let cells = terrain[slots.clone()]
                        .iter_mut()
                        .zip(&mut relief.heights[slots.clone()])
                        .zip(&mut relief.sides[slots.clone()]);
                    for (ends, ((terrain, height), sides)) in
                        columns(first, slots.len()).windows(2).zip(cells)
                    {
                        let index = ends[0] as usize + floor;
                        let cell = floors
                            .get(index)
                            .filter(|_| index < ends[1] as usize)
                            .unwrap_or(&ABSENT);
                        (*terrain, *height, *sides) = (cell.terrain, cell.height, cell.sides);
                        is_used[usize::from(cell.terrain)] = true;
                    }
                }
                tile.terrain = Arc::new(terrain);
                self.compact(index);
            }
        }
        (0..=u8::MAX)
            .filter(|&terrain| is_used[usize::from(terrain)])
            .for_each(|terrain| self.terrains.insert(terrain));
        Ok(())
    }

    pub(super) fn reserve_floors(&mut self, floors: usize) {
        self.tiles.resize(
            self.tiles.len().max(floors * self.layout.tiles_per_floor()),
            None,
        );
    }

    /// Drops a tile with no floors, and the arrays of a level one.
    pub(super) fn compact(&mut self, index: usize) {
        let (extent, floor) = self.layout.tile_extent(index);
        let Some(tile) = &mut self.tiles[index] else {
            return;
        };

        let whole = self.layout.extent();
        let TileShape::Relief(relief) = &tile.shape else {
            return;
        };
        let (first, inward) = (relief.heights[0], [floor as u8; 4]);
        let is_joined = |at: IVec2, sides: [u8; 4]| {
            let leaves = |(&side, to)| usize::from(to) == floor || !whole.contains(at + side);
            sides == inward || SIDES.iter().zip(sides).all(leaves)
        };
        let all_heights = |test: fn(f32, f32) -> bool| {
            rows(extent).all(|(_, slots)| {
                relief.heights[slots]
                    .iter()
                    .fold(true, |all, &height| all & test(height, first))
            })
        };
        let all_joined = || {
            rows(extent).all(|(at, slots)| {
                (at.x..)
                    .zip(&relief.sides[slots])
                    .all(|(x, &sides)| is_joined(at.with_x(x), sides))
            })
        };
        if first.is_nan() && all_heights(|height, _| height.is_nan()) {
            self.tiles[index] = None;
        } else if all_heights(|height, first| height == first) && all_joined() {
            tile.shape = TileShape::Level(first);
        }
    }

    /// The columns of `rect` that are in the region, in a form that does not depend on how they
    /// were written: no side leads out of the region.
    pub fn read(&self, rect: Rect) -> Patch {
        let local = self.layout.local(rect);
        let rect = local.moved(self.region().min);
        if !self.has_heights {
            return Patch::Flat {
                rect,
                terrains: local
                    .cells()
                    .map(|at| self.terrain(Node::new(at, 0)))
                    .collect(),
            };
        }
        let (mut starts, mut floors) = (vec![0], Vec::new());
        for at in local.cells() {
            for mut floor in self.nodes_at(at).filter_map(|node| self.floor(node)) {
                for (side, to) in SIDES.iter().zip(&mut floor.sides) {
                    if !self.layout.extent().contains(at + side) {
                        *to = NO_FLOOR;
                    }
                }
                floors.push(floor);
            }
            starts.push(floors.len() as u32);
        }
        Patch::Columns {
            rect,
            starts,
            floors,
        }
    }

    #[inline]
    pub(crate) fn tile(&self, node: Node) -> Option<&Tile> {
        self.tiles.get(self.layout.tile_of(node))?.as_ref()
    }

    pub(crate) fn has_tile(&self, index: usize) -> bool {
        matches!(self.tiles.get(index), Some(Some(_)))
    }

    pub(crate) fn tile_count(&self) -> usize {
        self.tiles.len()
    }

    /// `None` if the column has no such floor.
    pub fn floor(&self, node: Node) -> Option<Floor> {
        self.tile(node)?.floor(node)
    }

    /// Zero for a solid floor.
    #[inline]
    pub fn terrain(&self, node: Node) -> u8 {
        self.tile(node)
            .map_or(SOLID, |tile| tile.terrain[node.slot()])
    }

    /// Gives one floor a terrain.
    pub(crate) fn paint(&mut self, node: Node, terrain: u8) {
        if let Some(Some(tile)) = self.tiles.get_mut(self.layout.tile_of(node)) {
            Arc::make_mut(&mut tile.terrain)[node.slot()] = terrain;
            self.terrains.insert(terrain);
        }
    }

    /// Along the grid's own up axis.
    #[inline]
    pub fn height(&self, node: Node) -> f32 {
        self.tile(node)
            .and_then(|tile| tile.height(node.slot()))
            .unwrap_or(0.0)
    }

    /// The column that `node` is a floor of.
    #[inline]
    pub fn cell(&self, node: Node) -> IVec2 {
        node.at() + self.region().min
    }

    /// The floors of a column, lowest first, solid ones included. None outside the region.
    pub fn column(&self, cell: IVec2) -> impl DoubleEndedIterator<Item = Node> {
        self.nodes_at(cell.saturating_sub(self.region().min))
    }

    pub(crate) fn nodes_at(&self, at: IVec2) -> impl DoubleEndedIterator<Item = Node> {
        let floors = if !self.layout.extent().contains(at) {
            0
        } else if self.has_heights {
            self.floor_count()
        } else {
            1
        };
        let nodes = (0..floors).map(move |floor| Node::new(at, floor));
        nodes.filter(|&node| {
            self.tile(node)
                .is_some_and(|tile| tile.height(node.slot()).is_some())
        })
    }

    /// The floor joined to `node` on a straight side, whatever its terrain.
    pub fn beside(&self, node: Node, side: Dir) -> Option<Node> {
        let floor = usize::from(self.tile(node)?.sides(node)[side.index() & 3]);
        let at = node.at() + side.offset();
        let next = (floor < MAX_FLOORS && self.layout.extent().contains(at))
            .then(|| Node::new(at, floor))?;
        (usize::from(self.tile(next)?.sides(next)[side.reversed().index() & 3]) == node.floor())
            .then_some(next)
    }

    /// The highest floor that is not far above `point`, which is in cell space.
    pub fn floor_under(&self, point: Vec3, stature: Stature) -> Option<Node> {
        let mut floors = self.column(point.xz().floor().as_ivec2());
        floors.rfind(|&node| self.height(node) <= point.y + stature.sink())
    }

    /// The floor that a walker at `point` is on. One who overhangs a ledge is on the ledge, in a
    /// neighbouring column, and not on the ground far below.
    pub fn floor_for(&self, point: Vec3, stature: Stature) -> Option<Node> {
        let under = self.floor_under(point, stature);
        let stands = |node: &Node| stature.stands_on(self.height(*node), point.y);
        if !self.has_heights || under.as_ref().is_some_and(stands) {
            return under;
        }
        let around = Rect::of_cell(point.xz().floor().as_ivec2())
            .grown(1)
            .cells();
        let gap = |node: &Node| (self.cell(*node).as_vec2() + 0.5).distance_squared(point.xz());
        around
            .flat_map(|cell| self.column(cell))
            .filter(stands)
            .min_by(|a, b| gap(a).total_cmp(&gap(b)))
            .or(under)
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        let arrays: usize = self
            .tiles
            .iter()
            .flatten()
            .map(|tile| tile.terrain.len() + tile.relief_bytes())
            .sum();
        let boundaries = self.boundaries.iter().flatten().map(|tile| tile.bytes());
        arrays
            + self.edges.bytes()
            + size_of_val(self.tiles.as_slice())
            + boundaries.sum::<usize>()
            + self.links.len() * size_of::<GeneratedLink>()
            + self.exact().map_or(0, Self::bytes)
    }
}
