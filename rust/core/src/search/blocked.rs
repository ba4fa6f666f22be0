//! A snapshot with some cells closed or opened, which the grid never hears of.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{IVec2, Vec3, Vec3Swizzles};

use super::{Path, Smoothing, Snapshot, Status};
use crate::cells::{Node, Rect, SOLID, TILE_SHIFT};
use crate::view::{Room, Size, Upkeep};

/// In cells: how far from the middle of its cell a piece may stand.
const OFF_CENTRE: f32 = 0.1;

impl Snapshot {
    /// The floors that a body of `radius` stands on: that of its `feet`, and those whose middles
    /// it covers.
    pub(crate) fn floors_under(&self, feet: Vec3, radius: f32) -> impl Iterator<Item = Node> {
        let (point, ground) = (self.frame().to_cells(feet), self.ground());
        let (home, radius) = (
            point.xz().floor().as_ivec2(),
            self.frame().radius_in_cells(radius),
        );
        let around = Rect::of_cell(home).grown(radius.min(f32::from(u8::MAX)) as i32 + 1);
        (around.intersection(ground.region()).cells())
            .filter(move |&cell| {
                cell == home || (cell.as_vec2() + 0.5).distance(point.xz()) < radius
            })
            .flat_map(|cell| ground.column(cell))
            .filter(move |&node| (ground.height(node) - point.y).abs() <= self.stature().sink())
    }

    /// Whether closing `cells` would leave no way from one point to the other. If `to` is in a wall,
    /// as a base is, a way need only get about as near to it as any can.
    pub fn would_block(&self, cells: &[IVec2], from: Vec3, to: Vec3) -> bool {
        if [from, to]
            .iter()
            .any(|&end| cells.contains(&self.frame().cell_at(end)))
        {
            return true;
        }
        let mut plain = self.clone();
        let query = &mut plain.query;
        let brink = self
            .locate(to)
            .is_none()
            .then(|| self.nearest_walkable(to))
            .flatten();
        (query.smoothing, query.allow_partial) = (Smoothing::None, brink.is_some());
        (query.max_cost, query.max_expansions) = (0.0, 0);
        let arrives = |path: &Path| match brink.zip(path.points.last()) {
            Some((brink, end)) => {
                end.distance(to) < brink.distance(to) + self.frame().cell_length() / 2.0
            }
            None => path.status == Status::Found,
        };
        let path = plain.find_path(from, to);
        // Most cells lie beside the best way, and then there is no need to look for another.
        let reach = self.sources.view.influence() - self.sources.view.rules.size.reach() - 1;
        let near = Vec::from_iter(cells.iter().map(|&cell| Rect::of_cell(cell).grown(reach)));
        let is_near = |cell: &IVec2| near.iter().any(|near| near.contains(*cell));
        !arrives(&path)
            || path.cells().iter().any(is_near)
                && !arrives(&plain.with_blocked(cells).find_path(from, to))
    }

    pub(crate) fn with_blocked(&self, cells: &[IVec2]) -> Self {
        Self {
            unblocked: Some(
                self.unblocked
                    .as_ref()
                    .unwrap_or(&self.sources.ground)
                    .clone(),
            ),
            ..self.with_closed(cells.iter().flat_map(|&cell| self.ground().column(cell)))
        }
    }

    /// For a solid floor that a piece may be standing on: a terrain to open it with. It is never
    /// entered, so any that may be will do. `None` deep in a wall or a building.
    pub(super) fn terrain_under_piece(&self, own: Node) -> Option<u8> {
        let (ground, shape) = (self.ground(), self.frame().shape());
        let stands = |node: &Node| {
            self.stature()
                .stands_on(ground.height(*node), ground.height(own))
        };
        let beside = shape
            .neighbours(ground.cell(own))
            .flat_map(|cell| ground.column(cell));
        let before = self.unblocked.as_ref().map(|ground| ground.terrain(own));
        let mut terrains = before
            .into_iter()
            .chain(beside.filter(stands).map(|node| ground.terrain(node)));
        terrains.find(|&terrain| self.sources.costs.of(terrain).is_finite())
    }

    /// For a piece that stands in the middle of a cell that is blocked, as it may well be by the
    /// piece itself: the snapshot in which that cell is open.
    #[inline]
    pub(super) fn opened_at(&self, from: Vec3) -> Option<Self> {
        let (ground, point) = (self.ground(), self.in_cells(from)?);
        let is_central = (point.xz().fract_gl() - 0.5).abs().max_element() < OFF_CENTRE;
        if !is_central
            || self.sources.view.rules.size != Size::Whole(Room::ANY)
            || self.has_hexagons()
        {
            return None;
        }
        let own = ground.floor_under(point, self.stature());
        let own = own.filter(|&node| ground.terrain(node) == SOLID)?;
        let mut opened = self.with_terrain([own].into_iter(), self.terrain_under_piece(own)?);
        opened.sources.landmarks = None;
        Some(opened)
    }

    /// Closing cells makes no way shorter, so the landmarks still hold.
    pub(crate) fn with_closed(&self, floors: impl Iterator<Item = Node>) -> Self {
        self.with_terrain(floors, SOLID)
    }

    fn with_terrain(&self, floors: impl Iterator<Item = Node>, terrain: u8) -> Self {
        let mut changed_snapshot = self.clone();
        let sources = &mut changed_snapshot.sources;
        let mut by_tile = BTreeMap::<_, Rect>::new();
        for node in floors {
            Arc::make_mut(&mut sources.ground).paint(node, terrain);
            let changed = by_tile
                .entry((node.at() >> TILE_SHIFT).to_array())
                .or_default();
            *changed = changed.union(Rect::of_cell(node.at()));
        }
        let (links, changed) = (
            sources.view.links.clone(),
            Vec::from_iter(by_tile.into_values()),
        );
        Arc::make_mut(&mut sources.view).update(&sources.ground, &links, &changed, Upkeep::Patch);
        sources.hierarchy = None;
        changed_snapshot
    }
}
