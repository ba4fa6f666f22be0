//! Keeps what is drawn of a grid up to date.

use godot::classes::Engine;
use godot::prelude::*;
use gridwalk::Error;
use gridwalk::display::{Agents, Colouring};
use gridwalk::grid::Rect;
use gridwalk::search::Query;

use super::{AStarGrid, AStarGridNode2D, GridNode, GridQuery};
use crate::bake::Level;
use crate::debug::{AnyGrid, Listing, Picture, Stage};

/// By `DEBUG_VIEW_` constant.
const COLOURINGS: [Option<Colouring>; 4] = [
    Some(Colouring::Terrain),
    Some(Colouring::Clearance),
    Some(Colouring::Regions),
    None,
];

#[derive(Default)]
pub struct Drawing {
    /// By the editor, or by Debug > Visible Navigation.
    is_forced: bool,
    picture: Option<Picture>,
    listing: Option<Listing>,
    /// What the editor last found of the level.
    pub level: Option<Level>,
    /// What the followers in the edited scene would search with. A game has a team instead.
    pub followers: Vec<Query>,
}

impl Drawing {
    pub(super) fn enter_tree(&mut self, grid: Gd<Node>) {
        self.is_forced =
            Engine::singleton().is_editor_hint() || grid.get_tree().is_debugging_navigation_hint();
        self.listing = AnyGrid::of(grid).map(Listing::new);
    }

    pub(super) fn leave_tree(&mut self) {
        (self.picture, self.listing) = (None, None);
    }
}

/// Runs each tick once the followers have moved, in the editor too. No borrow is held.
pub fn tick<G: GridNode>(grid: &mut Gd<G>, changed: &[Rect], mut moved_walls: Vec<Rect>) {
    moved_walls.extend(changed);
    grid.bind_mut().draw_cells(&moved_walls);
}

/// The part of either grid class that its Debug properties control.
pub trait Drawn {
    fn draw_cells(&mut self, changed: &[Rect]);

    fn colouring(&self) -> Option<Colouring>;

    /// `debug_query` with `debug_radius`.
    fn drawn_query(&self) -> Result<Query, Error>;

    /// That query, with the sizes of the grid's followers if it has none of its own.
    fn drawn_agents(&self) -> Agents;
}

macro_rules! drawing_methods {
    ($Class:ident) => {
        #[godot_api(secondary)]
        impl $Class {
            /// What drawing the cells has cost since it began. They are drawn in `chunks` of
            /// 64 x 64, of which `stale` wait for their turn; `redrawn` counts each chunk drawn and
            /// `usec` the time that took. Empty while nothing is drawn.
            #[func]
            fn get_debug_draw_info(&self) -> VarDictionary {
                let picture = self.state().drawing.picture.as_ref();
                picture.map(Picture::describe).unwrap_or_default()
            }
        }

        impl Drawn for $Class {
            fn draw_cells(&mut self, changed: &[Rect]) {
                let drawing = &self.state().drawing;
                let is_wanted = self.debug_draw || drawing.is_forced;
                if !is_wanted && drawing.picture.is_none() {
                    return;
                }
                let node = self.to_gd().upcast();
                let Some(stage) = Stage::showing(&node).filter(|_| is_wanted) else {
                    self.placed().drawing.picture = None;
                    return;
                };
                let (colouring, agents) = (self.colouring(), self.drawn_agents());
                let state = self.placed();
                state
                    .drawing
                    .picture
                    .take_if(|picture| picture.stage() != stage);
                let picture = state
                    .drawing
                    .picture
                    .get_or_insert_with(|| Picture::new(stage));
                picture.update_cells(&mut state.grid, changed, colouring, &agents);
                picture.update_lines(&mut state.grid, agents.narrowest(), state.team.as_deref());
            }

            fn colouring(&self) -> Option<Colouring> {
                COLOURINGS[self.debug_view as usize]
            }

            fn drawn_query(&self) -> Result<Query, Error> {
                let state = self.state();
                let mut query = GridQuery::read(self.debug_query.as_ref(), &state.terrain_names)?;
                if self.debug_radius > 0.0 {
                    query.agent_radius = self.debug_radius;
                }
                state.grid.check(&query).map(|()| query)
            }

            fn drawn_agents(&self) -> Agents {
                let (state, chosen) = (self.state(), self.drawn_query().unwrap_or_default());
                let playing = state.team.as_ref().map(|team| team.search_queries());
                let followers = playing.as_ref().unwrap_or(&state.drawing.followers);
                Agents::new(&state.grid, chosen, followers)
            }
        }
    };
}

drawing_methods!(AStarGrid);
drawing_methods!(AStarGridNode2D);
