//! The grid that a game owns and changes.

mod basis;
mod cache;
mod edges;
mod editing;
mod generated_links;
mod hierarchies;
mod links;
mod tables;
mod undone;
mod views;

use std::collections::VecDeque;
use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};

use crate::Error;
use crate::cells::Layers;
pub use crate::cells::{
    Boundary, CellEdit, CellShape, Dir, Edge, Edges, Edits, Effect, ExactPatch, Floor, Frame,
    GeneratedLink, GeneratedLinks, Ground, Hexagons, Layout, Link, LinkId, LinkPatch, MAX_CELLS,
    MAX_FLOORS, MAX_SIDE, NO_FLOOR, Node, Numbering, Patch, Rect, SIDES, SOLID, Segment, SidePiece,
    Stamp, StampId, StampOutline, Stature, TerrainSet, arc_point,
};
use crate::search::{Algorithm, Query, Snapshot, Sources, Status};
use crate::surface::BodyShape;
use crate::view::{Corners, Costs, Room, Size, View, Viewed};
pub use crate::view::{DiagonalMode, MAX_RADIUS};
use hierarchies::AgentKind;
use tables::Tables;
pub(crate) use views::Reader;
use views::Views;

/// Past this many untaken changes, they are reported as one.
const MOST_CHANGES_LISTED: usize = 1024;

/// Baked ground with areas, script edits, obstacles and links over it.
///
/// Every change shows in the very next [`Grid::snapshot`]. Changes made before the ground arrives
/// are kept for it.
#[derive(Default)]
pub struct Grid {
    layers: Layers,
    frame: Frame,
    stature: Stature,
    diagonals: DiagonalMode,
    costs: Arc<Costs>,
    links: links::Links,
    views: Views,
    tables: Tables,
    cache: cache::PathCache,
    changed: Vec<Rect>,
    /// On the exact ground, which an obstacle changes by less than a cell.
    changed_walls: Vec<Rect>,
    was_edited: bool,
    net_change: undone::NetChange,
    is_sliding: bool,
    version: u64,
    /// The latest changes with the versions that they made: all since `history_start`.
    history: VecDeque<(u64, Rect)>,
    history_start: u64,
}

/// What a grid takes, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Memory {
    /// Every layer of cells, and the tiles that searches of one agent size read.
    pub cells: usize,
    /// The tiles for other agent sizes and terrain rules.
    pub other_agents: usize,
    /// The tables that speed up searches.
    pub tables: usize,
}

impl Grid {
    /// Whether it has cells to search.
    pub fn is_baked(&self) -> bool {
        !self.region().is_empty()
    }

    /// Empty until there is ground.
    pub fn region(&self) -> Rect {
        self.layers.baked().region()
    }

    /// The baked layer alone.
    pub fn ground(&self) -> &Ground {
        self.layers.baked()
    }

    /// The cells with every layer applied.
    pub fn cells(&self) -> &Ground {
        self.layers.composed()
    }

    /// Whether the bake kept where walls and ledges really are.
    pub fn has_exact_walls(&self) -> bool {
        self.layers.has_exact_walls()
    }

    /// As [`Self::cells`], but the exact ground if there is one.
    pub fn truest_cells(&self) -> &Ground {
        self.layers.truest()
    }

    /// Where the cells lie in the world.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// Moves the grid, with its edits and links.
    pub fn set_frame(&mut self, frame: Frame) {
        if frame != self.frame {
            self.frame = frame;
            self.layers.set_shape(frame.shape());
            self.publish(false);
            self.change_everywhere();
            self.place_links();
        }
    }

    /// The size of walker that it was baked for.
    pub fn stature(&self) -> Stature {
        self.stature
    }

    /// Decides which floor a point belongs to.
    pub fn set_stature(&mut self, stature: Stature) {
        if stature != self.stature {
            self.stature = stature;
            self.change_everywhere();
            self.place_links();
        }
    }

    /// When a path may step diagonally.
    pub fn diagonal_mode(&self) -> DiagonalMode {
        self.diagonals
    }

    /// An agent with a radius never cuts a corner, whatever the mode.
    pub fn set_diagonal_mode(&mut self, mode: DiagonalMode) {
        if mode != self.diagonals {
            self.diagonals = mode;
            self.rules_changed();
        }
    }

    /// What a terrain costs for each unit of length.
    pub fn terrain_cost(&self, terrain: u8) -> f32 {
        self.costs.of(terrain) as f32
    }

    /// Any cost above zero is valid, and infinity forbids the terrain.
    pub fn set_terrain_cost(&mut self, terrain: u8, cost: f32) -> Result<(), Error> {
        Query::check_cost(terrain, cost)?;
        if cost != self.terrain_cost(terrain) {
            self.costs = Arc::new(self.costs.with(&[(terrain, cost)]));
            self.views.forget_costs();
            self.rules_changed();
        }
        Ok(())
    }

    /// Rises with every change that could alter an answer.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// The cells that have changed since the last call. None if each has been changed back.
    pub fn take_changes(&mut self) -> Vec<Rect> {
        self.publish_links();
        if !self.net_change.take() && !self.changed.is_empty() {
            self.changed.clear();
            self.changed_walls.clear();
            self.was_edited = false;
        }
        std::mem::take(&mut self.changed)
    }

    /// The cells whose true walls or floors have changed since the last call.
    pub fn take_wall_changes(&mut self) -> Vec<Rect> {
        self.publish_links();
        std::mem::take(&mut self.changed_walls)
    }

    /// Whether anything but an obstacle has changed it since the last call.
    pub(crate) fn take_was_edited(&mut self) -> bool {
        std::mem::take(&mut self.was_edited)
    }

    /// Whether it is known that none of `columns` has changed since `version`. They are in the
    /// coordinates of nodes.
    pub(crate) fn is_unchanged_in(&self, columns: Rect, version: u64) -> bool {
        let mut later = self
            .history
            .iter()
            .rev()
            .take_while(|(changed, _)| *changed > version);
        version >= self.history_start && !later.any(|(_, cells)| cells.intersects(columns))
    }

    /// For a change that is in no one place.
    fn change_everywhere(&mut self) {
        self.version += 1;
        self.history.clear();
        self.history_start = self.version;
    }

    /// Zero with a floor at `feet`, one within the region, and one more for each cell outside it.
    /// Until the grid is baked, `planned_region` stands for its region.
    pub fn remoteness(&self, feet: Vec3, planned_region: Rect) -> u64 {
        let (point, cells) = (self.frame.to_cells(feet), self.cells());
        let floor = cells.floor_under(point, self.stature);
        if floor.is_some_and(|node| self.stature.stands_on(cells.height(node), point.y)) {
            return 0;
        }
        let region = if self.is_baked() {
            self.region()
        } else {
            planned_region
        };
        let outside = (region.min.as_vec2() - point.xz()).max(point.xz() - region.max.as_vec2());
        (1.0 + outside.max_element().max(0.0).ceil()) as u64
    }

    /// Why [`Grid::snapshot`] would refuse `query`.
    pub fn check(&self, query: &Query) -> Result<(), Error> {
        query.check()?;
        Error::unless(
            self.frame.radius_in_cells(query.agent_radius) <= MAX_RADIUS,
            "agent_radius",
            "at most 64 cells",
        )
    }

    /// The grid as it is now, seen by `query`.
    pub fn snapshot(&mut self, query: &Query) -> Snapshot {
        self.snapshot_for(Reader::Caller, query)
    }

    /// See [`Snapshot::repeatable`].
    pub(crate) fn repeatable_snapshot(&mut self, query: &Query) -> Snapshot {
        self.snapshot_for(Reader::Repeatable, query).repeatable()
    }

    pub(crate) fn snapshot_for(&mut self, reader: Reader, query: &Query) -> Snapshot {
        if self.check(query).is_err() {
            return Snapshot::new(
                self.snapshot(&Query::default()).sources,
                &Query::default(),
                Some(Status::Invalid),
            );
        }
        self.publish_links();
        let size = self.size_for(query);
        let is_point = query.agent_radius == 0.0 && !size.is_exact();
        let kind = AgentKind {
            size,
            corners: match self.diagonals {
                // A body of any size would hit the corner.
                DiagonalMode::Always if is_point => Corners::SqueezedBetween,
                DiagonalMode::AtLeastOneWalkable if is_point => Corners::Grazed,
                _ => Corners::Kept,
            },
            costs: self.views.costs(&self.costs, &query.terrain_costs),
            links: (self.views.links).filter(query.link_mask, 2.0 * query.agent_radius),
        };
        let mut sources = self.sources(&kind, reader);
        if query.algorithm == Algorithm::Hierarchical
            && self.is_baked()
            && !self.frame.shape().is_hexagon()
        {
            sources.hierarchy = self
                .tables
                .hierarchies
                .get(&kind, sources.ground.layout().extent());
        }
        let snapshot = Snapshot::new(
            sources,
            query,
            (!self.is_baked()).then_some(Status::NotBaked),
        );
        match query.blocked_cells.is_empty() {
            true => snapshot,
            false => snapshot.with_blocked(&query.blocked_cells),
        }
    }

    /// A query with no size of its own keeps to whole cells, as the pieces of a board do.
    fn size_for(&self, query: &Query) -> Size {
        let height = self.frame.height_in_cells(query.agent_height);
        let is_tall = self.cells().has_heights() && height > self.stature.height;
        if self.frame.shape().is_hexagon() {
            return Size::Whole(Room::ANY);
        }
        if !self.has_exact_walls() || query.agent_radius == 0.0 && !is_tall {
            return Size::Whole(Room::for_radius(
                self.frame.radius_in_cells(query.agent_radius),
            ));
        }
        let boxed = query
            .agent_box
            .and_then(|axes| BodyShape::boxed(axes, &self.frame));
        let boxed = boxed.filter(|body| body.reach() as f32 <= 2.0 * MAX_RADIUS);
        let body = boxed.unwrap_or_else(|| BodyShape::round(query.agent_radius, &self.frame));
        Size::Exact(body.with_height(if is_tall { height } else { 0.0 }))
    }

    fn sources(&mut self, kind: &AgentKind, reader: Reader) -> Sources {
        let ground = self.layers.composed_for(kind.size.is_exact()).clone();
        let view = self.views.get(&self.layers, kind, reader);
        let viewed = Viewed {
            ground: &ground,
            view: &view,
        };
        Sources {
            landmarks: self.tables.landmarks(viewed, &kind.costs),
            view,
            truest: self.layers.truest().clone(),
            hierarchy: None,
            hexagon_landmarks: (self.tables.hexagon_landmarks(self.frame.shape()))
                .filter(|_| Arc::ptr_eq(&kind.costs, &self.costs)),
            ground,
            costs: kind.costs.clone(),
            frame: self.frame,
            stature: self.stature,
            diagonals: self.diagonals,
            version: self.version,
        }
    }

    /// What it takes now.
    pub fn memory(&mut self) -> Memory {
        let plain = self.snapshot(&Query::default()).sources;
        let own = plain.view.tile_bytes();
        let views: usize = self.views.all().map(View::tile_bytes).sum();
        Memory {
            cells: self.layers.bytes() + own,
            other_agents: views - own,
            tables: self.table_bytes(),
        }
    }

    /// Passes what the layers have changed on to the views, the tables and the game.
    fn publish(&mut self, by_obstacle: bool) {
        let Layers { whole, exact, .. } = &mut self.layers;
        if whole.changes.is_empty() && exact.changes.is_empty() {
            return;
        }
        self.version += 1;
        self.was_edited |= !by_obstacle;
        whole.changes.replaced |= exact.changes.replaced;
        let (region, is_replaced) = (whole.ground.region(), whole.changes.replaced);
        for (changes, is_exact, listed) in [
            (&mut whole.changes, false, &mut self.changed),
            (&mut exact.changes, true, &mut self.changed_walls),
        ] {
            if !changes.is_empty() && (changes.replaced || !is_replaced) {
                self.tables
                    .note(changes, is_exact, &self.views.links, by_obstacle);
            }
            self.views.note(&changes.rects, is_exact);
            self.net_change.note(changes, is_exact);
            self.links.are_passages_stale |=
                changes.has_new_edges || changes.reshaped && !self.links.passages.is_empty();
            self.history
                .extend(changes.rects.iter().map(|&rect| (self.version, rect)));
            listed.extend(changes.rects.iter().map(|rect| rect.moved(region.min)));
            if listed.len() > MOST_CHANGES_LISTED {
                *listed = vec![listed.iter().copied().fold(Rect::default(), Rect::union)];
            }
            changes.clear();
        }
        if let Some(excess) = self.history.len().checked_sub(MOST_CHANGES_LISTED + 1) {
            self.history_start = self.history[excess].0;
            self.history.drain(..=excess);
        }
        if is_replaced {
            self.change_everywhere();
            self.views.clear();
            (self.changed, self.changed_walls) = (vec![region], Vec::new());
            self.place_links();
        }
        self.views.catch_up_stragglers(&self.layers);
        self.tables.reconsider(&self.views.links, self.diagonals);
    }

    fn rules_changed(&mut self) {
        self.change_everywhere();
        self.was_edited = true;
        self.net_change.note_lasting();
        self.changed.clear();
        self.changed.extend(self.is_baked().then(|| self.region()));
        self.tables.note_rules();
        self.tables.reconsider(&self.views.links, self.diagonals);
    }
}
