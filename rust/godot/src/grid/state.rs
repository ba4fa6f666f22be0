use std::collections::HashMap;
use std::rc::Rc;

use glam::{Affine3A, Vec3};
use godot::obj::bounds::{DeclUser, MemManual};
use godot::obj::{Bounds, WithBaseField};
use godot::prelude::*;
use gridwalk::grid::{Frame, Grid, Rect};
use gridwalk::requests::Requests;

use super::answers::{Handles, RequestHandle};
use super::baking::{Baking, Fit};
use super::drawing::{Drawing, Drawn};
use super::query::LastQuery;
use crate::follow::Team;
use crate::space::Space;

/// Either grid class, so that all but their declarations are written once.
pub trait GridNode:
    WithBaseField
    + Bounds<Declarer = DeclUser, Memory = MemManual>
    + Inherits<Node>
    + Inherits<Object>
    + Drawn
{
    type Space: Space;
    type Request: RequestHandle;

    fn state(&self) -> &GridState<Self>;

    /// The state, with its grid moved to where the node is now.
    fn placed(&mut self) -> &mut GridState<Self>;

    /// Sets the properties for the bake that is waiting, without asking for another.
    fn adopt(&mut self, fit: Fit);

    /// Whether `region` is as a new node has it.
    fn has_default_region(&self) -> bool;

    /// The lowest and highest place that is baked, along the grid's own up axis.
    fn height_span(&self) -> [f32; 2];
}

pub struct GridState<G: GridNode> {
    pub grid: Grid,
    pub requests: Requests,
    pub baking: Baking,
    /// The followers, while the grid is in the tree of a running game.
    pub team: Option<Rc<Team>>,
    pub drawing: Drawing,
    /// The terrains that have names, which queries and areas may use in place of numbers.
    pub terrain_names: HashMap<String, u8>,
    /// Searches since the grid was made.
    pub searches: u64,
    /// How long the last tick took.
    pub tick_seconds: f64,
    pub(super) handles: Handles<G::Request>,
    pub(super) placement: Option<Affine3A>,
    pub(super) last_query: LastQuery,
}

impl<G: GridNode> Default for GridState<G> {
    fn default() -> Self {
        Self {
            grid: Grid::default(),
            requests: Requests::default(),
            baking: Baking::default(),
            team: None,
            drawing: Drawing::default(),
            terrain_names: HashMap::new(),
            searches: 0,
            tick_seconds: 0.0,
            handles: Handles::default(),
            placement: None,
            last_query: LastQuery::default(),
        }
    }
}

impl<G: GridNode> GridState<G> {
    /// Moves the grid. It stays where it was while the node's transform is flattened or not finite.
    pub(super) fn place(&mut self, cells_to_world: Affine3A) {
        if self.placement.replace(cells_to_world) != Some(cells_to_world)
            && let Some(frame) = Frame::new(cells_to_world)
        {
            self.grid.set_frame(frame);
        }
    }

    /// A box round `cells` in the world, between two heights of the grid's own.
    pub fn bounds_of(&self, cells: Rect, [low, high]: [f32; 2]) -> <G::Space as Space>::Bounds {
        let (min, max) = (cells.min.as_vec2(), cells.max.as_vec2());
        let corner = |index: usize| {
            Vec3::new(
                [min.x, max.x][index & 1],
                [low, high][index >> 1 & 1],
                [min.y, max.y][index >> 2],
            )
        };
        let corners = (0..8).map(|index| self.grid.frame().to_world(corner(index)));
        G::Space::bounds_to_godot(
            corners.fold([Vec3::INFINITY, Vec3::NEG_INFINITY], |[low, high], at| {
                [low.min(at), high.max(at)]
            }),
        )
    }
}
