//! What is to be drawn of one grid.

use godot::prelude::*;
use gridwalk::bake::LevelExtent;
use gridwalk::display::Colouring;
use gridwalk::search::Query;

use super::picture::Picture;

/// By `DEBUG_VIEW_` constant.
const COLOURINGS: [Option<Colouring>; 4] = [
    Some(Colouring::Terrain),
    Some(Colouring::Clearance),
    Some(Colouring::Regions),
    None,
];

#[derive(Default)]
pub struct Drawing {
    /// The `debug_draw`, `debug_view` and `debug_radius` properties.
    pub is_on: bool,
    pub view: usize,
    pub radius: f32,
    pub picture: Option<Picture>,
    /// What the editor last found of the level.
    pub level: Option<LevelExtent>,
    /// What the followers in the edited scene would search with.
    pub followers: Vec<Query>,
    /// By the editor, or by Debug > Visible Navigation.
    is_forced: bool,
}

impl Drawing {
    /// For a grid that enters or leaves a world.
    pub fn reset(&mut self, is_forced: bool) {
        (self.picture, self.is_forced) = (None, is_forced);
    }

    pub fn is_wanted(&self) -> bool {
        self.is_on || self.is_forced
    }

    /// What `get_debug_draw_info` gives.
    pub fn describe(&self) -> VarDictionary {
        self.picture
            .as_ref()
            .map(Picture::describe)
            .unwrap_or_default()
    }

    pub fn colouring(&self) -> Option<Colouring> {
        COLOURINGS[self.view]
    }
}
