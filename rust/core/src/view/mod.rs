//! The grid as one kind of agent sees it, in the form that searches read fastest.
//!
//! Tiles are derived from the cells when first read, and patched where cells change.

mod costs;
mod exact;
mod jump_table;
mod link_list;
mod links;
mod regions;
mod scan;
mod shortcuts;
mod tile;
mod viewed;
mod window;

use std::sync::{Arc, OnceLock};

pub(crate) use costs::Costs;
pub(crate) use exact::{Byways, Margins, Part};
pub(crate) use jump_table::{Distances, GoalArea, JumpTable, Junction, JunctionId};
pub(crate) use link_list::{BodyFit, LinkFilter, LinkList, PlacedLink};
pub(crate) use links::{LinkEdge, LinkEdges};
pub(crate) use regions::{Reach, Regions};
pub(crate) use scan::Stop;
pub(crate) use shortcuts::{Metric, Shortcuts};
pub(crate) use tile::{MoveTile, OPEN_BLOCK, onward_moves};
pub(crate) use viewed::Viewed;

use crate::cells::{Ground, Node, Rect, SOLID, TILE_AREA};
use crate::surface::{BodyShape, Closed, Footprint, Surface};
use links::EarlierEdges;
use regions::Parts;
use window::Window;

/// The largest agent radius, in cells.
pub const MAX_RADIUS: f32 = 64.0;

/// When a path may move diagonally. The values are those of Godot's `AStarGrid2D`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DiagonalMode {
    /// Even between two walls.
    Always,
    /// Only straight steps.
    Never,
    /// It may touch one wall's corner, but not pass between two.
    AtLeastOneWalkable,
    /// Both cells beside the step must be open.
    #[default]
    OnlyIfNoObstacles,
}

/// Whether diagonal moves may touch a wall's corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Corners {
    Kept,
    Grazed,
    SqueezedBetween,
}

/// The room that an agent needs around a cell's centre: its squared radius in half cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Room(u32);

impl Room {
    /// What every open cell has.
    pub const ANY: Self = Self(1);

    /// Rounds up to a distance that a wall can be from a centre, so that similar radii share a view.
    pub fn for_radius(cells: f32) -> Self {
        // The allowance keeps 0.75 m on 0.5 m cells at 1.5 cells despite rounding.
        let needed = (2.0 * cells - 1e-4).max(1.0).powi(2).ceil() as u32;
        let odd_root = |square: u32| {
            if square == 0 {
                0
            } else {
                ((square - 1).isqrt() + 1) | 1
            }
        };
        let across = std::iter::once(0).chain((1..=odd_root(needed)).step_by(2));
        Self(
            across
                .map(|a| a * a + odd_root(needed.saturating_sub(a * a)).pow(2))
                .min()
                .unwrap_or(1),
        )
    }

    /// How many cells away a wall still matters.
    pub fn reach(self) -> i32 {
        ((self.0 - 1).isqrt() as i32 + 1) / 2
    }
}

/// An agent's size, in the terms of the ground that it is searched on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Size {
    Whole(Room),
    Exact(BodyShape),
}

impl Size {
    /// How many cells away a wall still matters.
    pub fn reach(self) -> i32 {
        match self {
            Self::Whole(room) => room.reach(),
            // A cell that is cut in two also depends on those around it.
            Self::Exact(body) => body.reach() + 1,
        }
    }

    pub fn body(self) -> Option<BodyShape> {
        match self {
            Self::Whole(_) => None,
            Self::Exact(body) => Some(body),
        }
    }

    pub fn is_exact(self) -> bool {
        self.body().is_some()
    }
}

/// What tells one view from another.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rules {
    pub size: Size,
    pub corners: Corners,
    /// See [`Costs::classes`].
    pub classes: [u8; 256],
    pub links: LinkFilter,
}

/// What becomes of a derived tile whose cells change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Upkeep {
    Patch,
    /// Whoever next reads it derives it anew.
    Forget,
}

/// A tile, and the number of one connected piece of it.
pub(crate) type TilePart = (usize, u16);

#[derive(Clone, Default)]
struct Slot {
    /// Boxed, so that a new view of a large grid takes little until it is read.
    tile: OnceLock<Box<MoveTile>>,
    parts: OnceLock<Arc<Parts>>,
}

/// Every method takes the [`Ground`] that the view was last updated for. Holding it here would
/// make each edit copy it.
#[derive(Clone)]
pub(crate) struct View {
    pub rules: Rules,
    closed: Closed,
    /// On exact ground.
    pub footprint: Option<Footprint>,
    pub links: Arc<LinkList>,
    slots: Vec<Arc<Slot>>,
    crossings: OnceLock<Arc<LinkEdges>>,
    earlier_edges: Option<EarlierEdges>,
    regions: OnceLock<Arc<Regions>>,
    /// Set in the background, and dropped by any change.
    pub jump_table: OnceLock<Arc<JumpTable>>,
}

impl View {
    pub fn new(rules: Rules, ground: &Ground, links: Arc<LinkList>) -> Self {
        let absent = Arc::<Slot>::default();
        let slots = (0..ground.tile_count()).map(|index| {
            if ground.has_tile(index) {
                Arc::default()
            } else {
                absent.clone()
            }
        });
        let forbidden =
            (0..=u8::MAX).filter(|&terrain| rules.classes[usize::from(terrain)] == SOLID);
        Self {
            closed: Closed::default().with(forbidden.map(|terrain| (terrain, f32::INFINITY))),
            footprint: rules.size.body().as_ref().map(Footprint::new),
            rules,
            links,
            slots: slots.collect(),
            crossings: OnceLock::new(),
            earlier_edges: None,
            regions: OnceLock::new(),
            jump_table: OnceLock::new(),
        }
    }

    #[inline]
    pub fn surface<'a>(&'a self, ground: &'a Ground) -> Surface<'a> {
        Surface {
            ground,
            closed: &self.closed,
            height: self.rules.size.body().map_or(0.0, |body| body.height),
        }
    }

    /// Catches up with changes to the cells in `changed`, and to the links that end there.
    pub fn update(
        &mut self,
        ground: &Ground,
        links: &Arc<LinkList>,
        changed: &[Rect],
        upkeep: Upkeep,
    ) {
        let reach = if Arc::ptr_eq(&self.links, links) {
            self.rules.size.reach() + 1
        } else {
            self.link_reach()
        };
        self.disturb_crossings(links, changed);
        self.links = links.clone();
        self.regions.take();
        self.jump_table.take();
        self.slots.resize_with(ground.tile_count(), Arc::default);
        let layout = ground.layout();
        for piece in changed
            .iter()
            .flat_map(|rect| layout.pieces(rect.grown(reach)))
        {
            let mut window = None;
            for floor in 0..ground.floor_count() {
                let index = layout.tile_of(Node::new(piece.min, floor));
                let is_patched = upkeep == Upkeep::Patch && piece.area() as usize <= TILE_AREA / 2;
                if self.slots[index].tile.get().is_none() || !is_patched {
                    // An older snapshot may yet fill a slot that it shares, from its own cells.
                    let slot = &mut self.slots[index];
                    if slot.tile.get().is_some() || Arc::get_mut(slot).is_none() {
                        *slot = Arc::default();
                    }
                    continue;
                }
                let window = window.get_or_insert_with(|| Window::new(ground, self, piece));
                let slot = Arc::make_mut(&mut self.slots[index]);
                slot.parts.take();
                if let Some(tile) = slot.tile.get_mut() {
                    tile.fill(window, piece, floor);
                }
            }
        }
    }

    /// How many cells away a change can alter the ways on from a cell.
    pub fn influence(&self) -> i32 {
        self.link_reach() + self.rules.size.reach() + 1
    }

    /// Notes the link ends, old or new, whose edges the `changed` cells may alter.
    fn disturb_crossings(&mut self, links: &Arc<LinkList>, changed: &[Rect]) {
        let reach = self.influence();
        let near = |rect: &Rect| {
            (self.links.ends_in(rect.grown(reach))).chain(links.ends_in(rect.grown(reach)))
        };
        let ends = Vec::from_iter(changed.iter().flat_map(near));
        if ends.is_empty() && Arc::ptr_eq(&self.links, links) {
            return;
        }
        if let Some(edges) = self.crossings.take() {
            self.earlier_edges = Some(EarlierEdges {
                edges,
                disturbed: Default::default(),
            });
        }
        self.earlier_edges
            .take_if(|earlier| earlier.disturbed.len() > 2 * links.len());
        if let Some(earlier) = &mut self.earlier_edges {
            earlier.disturbed.extend(ends);
        }
    }

    /// How far from a link's end an agent may have to start it, to have room.
    fn link_reach(&self) -> i32 {
        2 * self.rules.size.reach() + 1
    }

    /// Whether this kind of agent takes the link.
    fn takes(&self, link: &PlacedLink) -> bool {
        let height = self.rules.size.body().map_or(0.0, |body| body.height);
        self.rules.links.allows(link) && link.fit.is_none_or(|fit| height <= fit.head_room)
    }

    /// Whether it is an agent's own view of the exact ground.
    fn is_true_body(&self) -> bool {
        (self.rules.size.body()).is_some_and(|body| !body.is_stand_in())
    }

    /// How many cells from the end of `link` the agent may get on to it. The bake has found room at
    /// the ends of a generated one, so that searches need not slow down around them.
    fn approach_to(&self, link: &PlacedLink) -> i32 {
        match link.fit.is_some() && self.is_true_body() {
            true => 0,
            false => self.link_reach() - 1,
        }
    }

    /// The cells from which the agent may get on to a link or off it, if any is among `columns`.
    fn link_approaches(&self, columns: Rect) -> impl Iterator<Item = Rect> {
        let ends = self.links.with_end_in(columns.grown(self.link_reach() - 1));
        ends.filter(|(_, link)| self.takes(link))
            .map(|(end, link)| Rect::of_cell(end).grown(self.approach_to(link)))
    }

    /// `node` must be a floor of `ground`.
    #[inline]
    pub fn tile(&self, ground: &Ground, node: Node) -> &MoveTile {
        self.tile_at(ground, ground.layout().tile_of(node))
    }

    #[inline]
    pub fn tile_at(&self, ground: &Ground, index: usize) -> &MoveTile {
        match self.slots[index].tile.get() {
            Some(tile) => tile,
            None => self.derive_tile(ground, index),
        }
    }

    /// Asks for what is known of `node`, and derives nothing.
    #[inline]
    pub fn prefetch(&self, ground: &Ground, node: Node) {
        let slot = &self.slots[ground.layout().tile_of(node)];
        slot.tile.get().inspect(|tile| tile.prefetch(node));
        slot.parts.get().inspect(|parts| parts.prefetch(node));
        (self.jump_table.get()).inspect(|table| table.prefetch_row(node));
    }

    #[cold]
    #[inline(never)]
    fn derive_tile(&self, ground: &Ground, index: usize) -> &MoveTile {
        self.slots[index].tile.get_or_init(|| {
            let (extent, floor) = ground.layout().tile_extent(index);
            MoveTile::of_level_floor(ground, self, extent).unwrap_or_else(|| {
                let mut tile = Box::new(MoveTile::closed());
                tile.fill(&Window::new(ground, self, extent), extent, floor);
                tile
            })
        })
    }

    fn parts(&self, ground: &Ground, index: usize) -> &Parts {
        self.slots[index].parts.get_or_init(|| {
            Arc::new(Parts::new(
                self.tile_at(ground, index),
                ground.layout().tile_extent(index),
                self.rules.corners,
            ))
        })
    }

    pub fn crossings(&self, ground: &Ground) -> &LinkEdges {
        self.crossings
            .get_or_init(|| Arc::new(LinkEdges::new(ground, self, self.earlier_edges.as_ref())))
    }

    pub fn regions(&self, ground: &Ground) -> &Regions {
        self.regions
            .get_or_init(|| Arc::new(Regions::new(ground, self)))
    }

    pub fn regions_if_ready(&self) -> Option<&Regions> {
        self.regions.get().map(Arc::as_ref)
    }

    /// About as many search steps as finding the regions would take now.
    pub fn regions_effort(&self, ground: &Ground) -> u32 {
        let deriving = if self.footprint.is_some() {
            16_000
        } else {
            900
        };
        let effort = |(index, slot): (usize, &Arc<Slot>)| match (slot.tile.get(), slot.parts.get())
        {
            _ if !ground.has_tile(index) => 0,
            (None, _) => deriving + 300,
            (_, None) => 300,
            _ => 4,
        };
        self.slots.iter().enumerate().map(effort).sum()
    }

    /// Derives everything, unless `stop` says so first.
    pub fn warm(&self, ground: &Ground, stop: impl Fn() -> bool) {
        for index in (0..ground.tile_count()).filter(|&index| ground.has_tile(index)) {
            if stop() {
                return;
            }
            self.parts(ground, index);
        }
        self.regions(ground);
    }

    /// The bytes of the tiles that it has derived.
    pub fn tile_bytes(&self) -> usize {
        let tiles = self.slots.iter().filter_map(|slot| slot.tile.get());
        let derived: usize = tiles
            .map(|tile| size_of::<MoveTile>() + tile.extra_bytes())
            .sum();
        derived + self.slots.len() * (size_of::<Slot>() + size_of::<Arc<Slot>>())
    }

    /// The connected piece of its tile that `node` is in, unless it is closed.
    pub fn part_of(&self, ground: &Ground, node: Node) -> Option<TilePart> {
        let tile = ground.layout().tile_of(node);
        Some((tile, self.parts(ground, tile).label_of(node)?))
    }

    /// The cells of a part from which a way may lead out of it.
    pub fn rim_of(&self, ground: &Ground, (index, label): TilePart) -> impl Iterator<Item = Node> {
        let (tile, parts) = (self.tile_at(ground, index), self.parts(ground, index));
        let (extent, floor) = ground.layout().tile_extent(index);
        let nodes = extent.cells().map(move |at| Node::new(at, floor));
        nodes.filter(move |&node| {
            (!extent.grown(-1).contains(node.at()) || tile.is_special(node))
                && parts.label_of(node) == Some(label)
        })
    }

    pub fn jump_bytes(&self) -> usize {
        self.jump_table.get().map_or(0, |table| table.bytes())
    }

    pub fn region_bytes(&self) -> usize {
        let parts = self.slots.iter().filter_map(|slot| slot.parts.get());
        parts.map(|parts| parts.bytes()).sum::<usize>()
            + self.regions.get().map_or(0, |regions| regions.bytes())
    }
}
