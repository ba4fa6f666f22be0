//! A snapshot with some cells closed or opened, which the grid never hears of.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{IVec2, Vec3, Vec3Swizzles};

use super::{Smoothing, Snapshot, Status};
use crate::cells::{Dir, Node, Rect, SOLID, TILE_SHIFT};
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

    /// Whether closing `cells` would leave no way from one point to the other.
    pub fn would_block(&self, cells: &[IVec2], from: Vec3, to: Vec3) -> bool {
        if [from, to]
            .iter()
            .any(|&end| cells.contains(&self.frame().cell_at(end)))
        {
            return true;
        }
        let mut plain = self.clone();
        let query = &mut plain.query;
        (query.smoothing, query.allow_partial) = (Smoothing::None, false);
        (query.max_cost, query.max_expansions) = (0.0, 0);
        let path = plain.find_path(from, to);
        // Most cells lie beside the best way, and then there is no need to look for another.
        let reach = self.sources.view.influence() - self.sources.view.rules.size.reach() - 1;
        let near = Vec::from_iter(cells.iter().map(|&cell| Rect::of_cell(cell).grown(reach)));
        let is_near = |cell: &IVec2| near.iter().any(|near| near.contains(*cell));
        path.status != Status::Found
            || path.cells().iter().any(is_near)
                && plain.with_blocked(cells).find_path(from, to).status != Status::Found
    }

    pub(crate) fn with_blocked(&self, cells: &[IVec2]) -> Self {
        self.with_closed(cells.iter().flat_map(|&cell| self.ground().column(cell)))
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
        let beside = Dir::STRAIGHT
            .into_iter()
            .filter_map(|side| ground.beside(own, side));
        // It is never entered, so any terrain that may be will do.
        let terrain = ground.terrain(beside.into_iter().find(|&node| self.is_open(node))?);
        let mut opened = self.with_terrain([own].into_iter(), terrain);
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
