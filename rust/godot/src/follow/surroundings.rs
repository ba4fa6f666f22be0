//! What a follower's body needs to know of its grid and its world.

use gridwalk::grid::Frame;

#[derive(Clone, Copy)]
pub struct Surroundings {
    /// Where the grid is in this tick.
    pub frame: Frame,
    pub has_moved: bool,
    pub max_step: f32,
    /// The physics layers that hide a target. `None` where the grid itself tells walls from pits.
    pub wall_layers: Option<u32>,
    /// Whether the world has any body that could be a lift.
    pub has_lifts: bool,
    /// Whether it has other grids, and links that could lead there.
    pub has_joins: bool,
}
