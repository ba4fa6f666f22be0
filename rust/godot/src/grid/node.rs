//! What both grid classes declare: properties, signals and life cycle.

use std::ops::RangeInclusive;
use std::time::Duration;

use glam::{Affine3A, Vec3};
use godot::prelude::*;
use gridwalk::bake::Walker;
use gridwalk::grid::{DiagonalMode, Layout};
use gridwalk::requests::Requests;

use super::baking::{DEFAULT_BUDGET_MS, Fit, Recipe};
use super::{GridNode, GridQuery, GridState, followers, tick};
use crate::bake::GridData;
use crate::refuse::{reported, require};
use crate::space::{Space, rect_to_core, rect_to_godot};

pub(super) const CELL_SIZES: RangeInclusive<f32> = 1e-3..=1e6;
/// `NOTIFICATION_WORLD_2D_CHANGED` of a `CanvasItem`, and `NOTIFICATION_ENTER_WORLD` of a `Node3D`.
const NEW_WORLD_NOTIFICATIONS: [i32; 2] = [36, 41];
const DIAGONAL_MODES: [DiagonalMode; 4] = [
    DiagonalMode::Always,
    DiagonalMode::Never,
    DiagonalMode::AtLeastOneWalkable,
    DiagonalMode::OnlyIfNoObstacles,
];

macro_rules! grid_class {
    (
        $(#[doc = $doc:tt])*
        $Class:ident: $Base:ident, $Interface:ident, $Notification:ident,
        $Space:ident, $layers:ident, $Bounds:ident, $Request:ident,
        cell_size: $cell_size:tt $unit:tt, region: $region:tt,
        fields { $($fields:tt)* }
        methods { $($methods:tt)* }
    ) => {
        $(#[doc = $doc])*
        #[derive(GodotClass)]
        #[class(init, tool, base = $Base)]
        pub struct $Class {
            base: Base<$Base>,
            state: GridState<Self>,

            // First, so that a scene's own region and cell size are set after the saved ones.
            /// A saved grid to start from. If it holds cells, the grid needs no bake and takes
            /// their `region` and `cell_size`. Bad data gives an error and changes nothing.
            #[export]
            #[var(set)]
            pub(crate) data: Option<Gd<GridData>>,
            /// The cells to bake. Cell (0, 0) has its minimum corner at the node's origin. Each
            /// side is at most 16,000 cells, and the whole at most 8192 x 8192.
            #[export]
            #[var(set)]
            #[init(val = $region)]
            pub(in crate::grid) region: Rect2i,
            /// The side of a cell. Smaller cells find narrower gaps, and take longer to bake and search.
            /// Changing it in the inspector also changes `region`, to cover the same area.
            #[export(range = (0.05, 128.0, 0.01, or_greater, exp, suffix = $unit))]
            #[var(set)]
            #[init(val = $cell_size)]
            pub(in crate::grid) cell_size: f32,
            /// When a path may step diagonally. An agent with a radius never cuts a corner.
            #[export(enum = (Always, Never, AtLeastOneWalkable, OnlyIfNoObstacles))]
            #[var(set)]
            #[init(val = Self::DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES)]
            diagonal_mode: i64,

            /// The physics layers whose static colliders are baked. Characters, rigid and
            /// animatable bodies, and the parents of `GridObstacle`s never are.
            #[export_group(name = "Baking")]
            #[export($layers)]
            #[var(set)]
            #[init(val = 1)]
            collision_mask: i64,
            /// Whether to bake when the node is ready, unless it has cells by then.
            #[export]
            #[init(val = true)]
            bake_on_ready: bool,
            /// Keep where walls and ledges really are, so that a body gets through any gap that it
            /// fits. Off, a wall takes every cell that it touches, and bakes are quicker.
            #[export]
            #[var(set)]
            #[init(val = true)]
            exact_walls: bool,
            /// Whether each bake starts by setting `region` to hold the whole level, as
            /// `fit_to_level` does. For levels that are built or loaded while the game runs.
            #[export]
            #[var(set)]
            fit_on_bake: bool,
            /// How long a bake may read colliders in each frame. Raise it behind a loading screen.
            #[export(range = (0.1, 50.0, 0.1, or_greater, suffix = "ms"))]
            #[var(set)]
            #[init(val = DEFAULT_BUDGET_MS)]
            bake_budget_ms: f32,

            $($fields)*

            /// Names for the terrains, starting with terrain 1, which is plain ground. Areas,
            /// tiles and costs may use them in place of numbers, in any letter case.
            #[export_group(name = "Terrains")]
            #[export]
            #[var(set)]
            terrain_names: PackedStringArray,
            /// Costs by terrain name or number, such as `{"mud": 4.0}`. Assigning it calls
            /// `set_terrain_cost` for each; changing it in place does nothing.
            #[export]
            #[var(set)]
            terrain_costs: VarDictionary,

            /// The most background searches under way at once, and so the most that start in one
            /// physics tick. The rest wait in order of priority.
            #[export_group(name = "Performance")]
            #[export(range = (1.0, 4096.0, 1.0, or_greater))]
            #[var(set)]
            #[init(val = Requests::DEFAULT_SEARCHES_PER_TICK as i64)]
            searches_per_tick: i64,
            /// Above 0, each background search is answered exactly this many physics ticks after
            /// it starts, waiting for it if need be, so that a run can be repeated. At 0 answers
            /// come as soon as they are ready.
            #[export(range = (0.0, 10.0, 1.0, or_greater, suffix = "ticks"))]
            #[var(set)]
            fixed_delivery_ticks: i64,
            /// The most memory for the tables that speed up searches. 0 allows 32 bytes a cell, up
            /// to 256 MB. Answers are right with any amount.
            #[export(range = (0.0, 1024.0, 0.1, or_greater, suffix = "MB"))]
            #[var(set)]
            table_memory_mb: f32,
            /// How many recent paths are kept for queries that repeat. A kept path is never out of
            /// date. 0 switches the cache off.
            #[export(range = (0.0, 4096.0, 1.0, or_greater, suffix = "paths"))]
            #[var(set)]
            #[init(val = 256)]
            path_cache_size: i64,

            /// Draws the cells, links and followers in the running game, as Debug > Visible
            /// Navigation does for every grid. It costs nothing while off.
            #[export_group(name = "Debug")]
            #[export]
            pub(in crate::grid) debug_draw: bool,
            /// What the colours of the cells tell, in the editor and with `debug_draw`.
            #[export(enum = (Terrain, Clearance, Regions, Hidden))]
            #[var(set)]
            pub(in crate::grid) debug_view: i64,
            /// Draws the cells as an agent of this radius finds them, and sizes the editor's path
            /// probe. 0 takes the radius from `debug_query`, or else from the grid's followers.
            #[export(range = (0.0, 4.0, 0.01, or_greater, suffix = $unit))]
            #[var(set)]
            pub(in crate::grid) debug_radius: f32,
            /// The options for the drawing and the editor's path probe. Give it a follower's
            /// `query` to see what that follower does.
            #[export]
            pub(in crate::grid) debug_query: Option<Gd<GridQuery>>,
        }

        #[godot_api]
        impl $Class {
            /// Diagonal steps are always allowed, even between two walls.
            #[constant]
            const DIAGONAL_MODE_ALWAYS: i64 = 0;
            /// Only straight steps.
            #[constant]
            const DIAGONAL_MODE_NEVER: i64 = 1;
            /// A diagonal step may touch one wall's corner, but not pass between two.
            #[constant]
            const DIAGONAL_MODE_AT_LEAST_ONE_WALKABLE: i64 = 2;
            /// A diagonal step needs both cells beside it open. Searches are fastest in this mode.
            #[constant]
            const DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES: i64 = 3;

            /// Each terrain has a colour, and solid cells are red.
            #[constant]
            const DEBUG_VIEW_TERRAIN: i64 = 0;
            /// Colours tell the distance to the nearest wall or ledge.
            #[constant]
            const DEBUG_VIEW_CLEARANCE: i64 = 1;
            /// Cells that can reach each other share a colour.
            #[constant]
            const DEBUG_VIEW_REGIONS: i64 = 2;
            /// No cells are drawn. Links and followers still are.
            #[constant]
            const DEBUG_VIEW_HIDDEN: i64 = 3;

            /// Emitted when a bake has finished and its cells can be searched, and in the frame after
            /// cells come from `data`, `load_data` or `load_cells`.
            #[signal]
            fn baked();
            /// Emitted when `refresh_region` has finished, once for all the calls of one frame,
            /// whether or not any cell changed. Adding or removing a `GridObstacle` on a baked body
            /// refreshes too.
            #[signal]
            fn region_refreshed();
            /// The answer to `inspect_level`. `region` is the cells that hold all of the level's
            /// colliders, and `bottom` and `top` are their heights above the node. `colliders` and
            /// `fingerprint` are what `get_bake_info` would give after a bake now.
            #[signal]
            fn level_inspected(findings: VarDictionary);
            /// Emitted at the end of a physics tick in which cells, costs or links changed, with
            /// a box in world space round all of it.
            #[signal]
            fn changed(bounds: $Bounds);

            /// Sets `region`.
            #[func]
            fn set_region(&mut self, region: Rect2i) {
                if reported("region", Layout::new(rect_to_core(region))).is_some() {
                    self.configure(|node| &mut node.region, region, false);
                }
            }

            /// Sets `cell_size`.
            #[func]
            fn set_cell_size(&mut self, size: f32) {
                if require(stringify!($Class), CELL_SIZES.contains(&size), "cell_size", "from 0.001 to a million") {
                    self.configure(|node| &mut node.cell_size, size, true);
                }
            }

            /// Sets `data`.
            #[func]
            fn set_data(&mut self, data: Option<Gd<GridData>>) {
                let is_blank = data.as_ref().is_none_or(|data| data.bind().bytes.is_empty());
                if is_blank || self.load_data(data.clone()) {
                    self.data = data;
                }
            }

            /// Sets `collision_mask`.
            #[func]
            fn set_collision_mask(&mut self, mask: i64) {
                if require(stringify!($Class), (i32::MIN.into()..=u32::MAX.into()).contains(&mask), "collision_mask", "within 32 bits") {
                    self.configure(|node| &mut node.collision_mask, i64::from(mask as u32), false);
                }
            }

            /// Sets `exact_walls`.
            #[func]
            fn set_exact_walls(&mut self, is_on: bool) {
                self.configure(|node| &mut node.exact_walls, is_on, false);
            }

            /// Sets `fit_on_bake`.
            #[func]
            fn set_fit_on_bake(&mut self, fits: bool) {
                self.state.baking.fits_on_bake = fits;
                self.configure(|node| &mut node.fit_on_bake, fits, false);
            }

            /// Sets `bake_budget_ms`.
            #[func]
            fn set_bake_budget_ms(&mut self, budget: f32) {
                if require(stringify!($Class), (0.0..=10_000.0).contains(&budget), "bake_budget_ms", "from 0 to 10000") {
                    self.bake_budget_ms = budget;
                    self.state.baking.budget = Duration::from_secs_f32(budget.abs() / 1000.0);
                }
            }

            /// Sets `terrain_names`.
            #[func]
            fn set_terrain_names(&mut self, names: PackedStringArray) {
                if self.state.name_terrains(&names) {
                    self.terrain_names = names;
                    self.state.price_terrains(&self.terrain_costs);
                }
            }

            /// Sets `terrain_costs`.
            #[func]
            fn set_terrain_costs(&mut self, costs: VarDictionary) {
                if self.state.price_terrains(&costs) {
                    self.terrain_costs = costs;
                }
            }

            /// Sets `diagonal_mode`.
            #[func]
            fn set_diagonal_mode(&mut self, mode: i64) {
                if require(stringify!($Class), (0..4).contains(&mode), "diagonal_mode", "a DIAGONAL_MODE_ constant") {
                    self.diagonal_mode = mode;
                    self.state.grid.set_diagonal_mode(DIAGONAL_MODES[mode as usize]);
                }
            }

            /// Sets `searches_per_tick`.
            #[func]
            fn set_searches_per_tick(&mut self, searches: i64) {
                if require(stringify!($Class), (1..=1 << 20).contains(&searches), "searches_per_tick", "from 1 to 1048576") {
                    self.searches_per_tick = searches;
                    self.state.requests.searches_per_tick = searches as usize;
                }
            }

            /// Sets `fixed_delivery_ticks`.
            #[func]
            fn set_fixed_delivery_ticks(&mut self, ticks: i64) {
                if require(stringify!($Class), (0..=600).contains(&ticks), "fixed_delivery_ticks", "from 0 to 600") {
                    self.fixed_delivery_ticks = ticks;
                    self.state.requests.delivery_ticks = ticks as u32;
                }
            }

            /// Sets `table_memory_mb`.
            #[func]
            fn set_table_memory_mb(&mut self, megabytes: f32) {
                if require(stringify!($Class), (0.0..=4000.0).contains(&megabytes), "table_memory_mb", "from 0 to 4000") {
                    self.table_memory_mb = megabytes;
                    self.state.grid.set_table_memory((megabytes * 1024.0 * 1024.0).ceil() as usize);
                }
            }

            /// Sets `path_cache_size`.
            #[func]
            fn set_path_cache_size(&mut self, paths: i64) {
                if require(stringify!($Class), (0..=65536).contains(&paths), "path_cache_size", "from 0 to 65536") {
                    self.path_cache_size = paths;
                    self.state.grid.set_cache_size(paths as usize);
                }
            }

            /// Sets `debug_view`.
            #[func]
            fn set_debug_view(&mut self, view: i64) {
                if require(stringify!($Class), (0..4).contains(&view), "debug_view", "a DEBUG_VIEW_ constant") {
                    self.debug_view = view;
                }
            }

            /// Sets `debug_radius`.
            #[func]
            fn set_debug_radius(&mut self, radius: f32) {
                if require(stringify!($Class), (0.0..f32::INFINITY).contains(&radius), "debug_radius", "finite and not negative") {
                    self.debug_radius = radius;
                }
            }

            $($methods)*
        }

        impl $Class {
            /// Sets a property that decides the cells, which a baked grid then bakes again.
            fn configure<T: PartialEq>(&mut self, field: fn(&mut Self) -> &mut T, value: T, is_new_lattice: bool) {
                if *field(self) != value {
                    *field(self) = value;
                    self.placed().recipe_changed(is_new_lattice);
                }
            }
        }

        #[godot_api]
        impl $Interface for $Class {
            // Notifications, because a script on the node would hide the virtual methods.
            fn on_notification(&mut self, what: $Notification) {
                match what {
                    $Notification::INTERNAL_PHYSICS_PROCESS => tick::schedule(&self.to_gd()),
                    $Notification::ENTER_TREE => {
                        let mut this = self.to_gd();
                        self.state.enter_world(&this);
                        self.state.drawing.enter_tree(this.clone().upcast());
                        self.base_mut().set_physics_process_internal(true);
                        let _unbound = self.base_mut();
                        followers::entered_tree(&mut this);
                    }
                    $Notification::READY => {
                        let bakes = self.bake_on_ready;
                        self.placed().became_ready(bakes);
                    }
                    $Notification::EXIT_TREE => {
                        self.state.leave_world();
                        self.state.drawing.leave_tree();
                        let mut this = self.to_gd();
                        let _unbound = self.base_mut();
                        followers::leaving_tree(&mut this);
                    }
                    _ if NEW_WORLD_NOTIFICATIONS.contains(&what.into())
                        && followers::has_changed_world(&self.to_gd(), self.state.team.as_deref()) =>
                    {
                        let mut this = self.to_gd();
                        crate::bake::find_worlds_of_marks();
                        self.state.leave_world();
                        self.state.enter_world(&this);
                        self.state.drawing.leave_tree();
                        self.state.drawing.enter_tree(this.clone().upcast());
                        let _unbound = self.base_mut();
                        followers::leaving_tree(&mut this);
                        followers::entered_tree(&mut this);
                    }
                    $Notification::PREDELETE => tick::abandon_requests(&mut self.state),
                    _ => {}
                }
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                self.get_setup_warnings()
            }
        }

        impl GridNode for $Class {
            type Space = $Space;
            type Request = $Request;

            fn state(&self) -> &GridState<Self> {
                &self.state
            }

            fn placed(&mut self) -> &mut GridState<Self> {
                // Another thread may not read the tree, and gets the grid as of the last tick.
                if !godot::init::is_main_thread() && self.base().is_inside_tree() {
                    return &mut self.state;
                }
                let cells = Affine3A::from_scale(Vec3::new(self.cell_size, 1.0, self.cell_size));
                let own_cells = $Space::transform(&self.base()) * cells;
                let recipe = Recipe {
                    region: rect_to_core(self.region),
                    cell_size: self.cell_size,
                    mask: self.collision_mask as u32,
                    walker: self.walker(),
                    exact_walls: self.exact_walls,
                };
                self.state.keep_up(recipe, own_cells);
                &mut self.state
            }

            fn adopt(&mut self, fit: Fit) {
                self.region = rect_to_godot(fit.region);
                self.adopt_heights(fit);
                self.placed();
            }

            fn has_default_region(&self) -> bool {
                self.region == $region
            }

            fn height_span(&self) -> [f32; 2] {
                self.walker().map_or([0.0; 2], |walker| walker.span(self.state.grid.frame()))
            }
        }
    };
}

// After the macro, which they use.
mod in_2d;
mod in_3d;

pub use in_2d::AStarGridNode2D;
pub use in_3d::AStarGrid;
