//! The properties of both grids: help, inspector hints, setter and getter.

/// Hands the table, with `$more` rows after its Baking group, to `grid_class!`.
macro_rules! grid_with_properties {
    (
        $(#[doc = $doc:tt])*
        $Class:ident: $Base:ident, $Interface:ident, $Bounds:ident { unit: $unit:tt, layers: $layers:ident }
        $($more:tt)*
    ) => {
        $crate::nodes::grid_class::grid_class! {
            $(#[doc = $doc])*
            $Class: $Base, $Interface, $Bounds;

            /// The cells to bake. Cell (0, 0) has its minimum corner at the node's origin. Each
            /// side is at most 16,000 cells, and the whole at most 8192 x 8192. In a running game, moving
            /// it keeps the cells that stay in it, and bakes only the new ones.
            #[export]
            region: Rect2i = set_region(region), get_region(|grid| rect_to_godot(grid.recipe().region));
            /// The side of a cell. Smaller cells find narrower gaps, and take longer to bake and search.
            /// Changing it in the inspector also changes `region`, to cover the same area.
            #[export(range = (0.05, 128.0, 0.01, or_greater, exp, suffix = $unit))]
            cell_size: f32 = set_cell_size(size), get_cell_size(|grid| grid.recipe().cell_size);
            /// Hexagons are for boards: they have one level floor, and take no account of a body's size.
            /// `cell_size` is then the distance between two neighbours' centres.
            #[export(enum = (Square, Hexagon))]
            cell_shape: i64 = set_cell_shape(shape), get_cell_shape(|grid| grid.recipe().has_hexagons.into());
            /// Whether hexagons have flat tops and make columns, or pointy ones and make rows. A tile map
            /// decides that for itself.
            #[export]
            flat_topped: bool = set_flat_topped(is_on), get_flat_topped(|grid| grid.recipe().is_flat_topped);
            /// When a path may step diagonally. An agent with a radius never cuts a corner.
            /// Hexagons have no diagonals.
            #[export(enum = (Always, Never, AtLeastOneWalkable, OnlyIfNoObstacles))]
            diagonal_mode: i64 = set_diagonal_mode(mode), get_diagonal_mode(|grid| grid.diagonal_mode());
            /// Tells apart grids that overlap, as the storeys of a 2D building do. Followers keep to
            /// the grids of their own `storey`, and do not avoid those on another.
            #[export(range = (0.0, 15.0, 1.0))]
            storey: i64 = set_storey(storey), get_storey(|grid| grid.storey().into());

            /// The physics layers whose static colliders are baked. Characters, rigid and
            /// animatable bodies, and the parents of `GridObstacle`s never are.
            #[export_group(name = "Baking")]
            #[export($layers)]
            collision_mask: i64 = set_collision_mask(mask), get_collision_mask(|grid| grid.recipe().mask.into());
            /// Whether to bake when the node is ready, unless it has cells by then.
            #[export]
            bake_on_ready: bool = set_bake_on_ready(bake_on_ready), get_bake_on_ready(|grid| grid.stored.bake_on_ready);
            /// Keep where walls and ledges really are, so that a body gets through any gap that it
            /// fits. Off, a wall takes every cell that it touches, and bakes are quicker.
            #[export]
            exact_walls: bool = set_exact_walls(is_on), get_exact_walls(|grid| grid.recipe().exact_walls);
            /// Whether each bake starts by setting `region` to hold the whole level, as
            /// `fit_to_level` does. For levels that are built or loaded while the game runs.
            #[export]
            fit_on_bake: bool = set_fit_on_bake(fits), get_fit_on_bake(|grid| grid.recipe().fits_on_bake);
            /// How long a bake may read colliders in each frame. Raise it behind a loading screen.
            #[export(range = (0.1, 50.0, 0.1, or_greater, suffix = "ms"))]
            bake_budget_ms: f32 = set_bake_budget_ms(budget), get_bake_budget_ms(|grid| grid.baker.budget_ms);

            $($more)*

            /// A node that `region` slides after in a running game, for endless and large worlds.
            /// The cells that stay are kept, and only the new strips are baked.
            #[export_group(name = "Streaming")]
            #[export]
            follow_target: FollowedNode = set_follow_target(target), get_follow_target(|grid| grid.target());
            /// Whether static bodies, CSG shapes, grid maps and tiles that are added, changed or
            /// removed in a running game are baked with no call to `refresh_region`. Looking for
            /// changes takes up to a tenth of `bake_budget_ms`.
            #[export]
            watch_level: bool = set_watch_level(watches), get_watch_level(|grid| grid.baker.watches_level);

            /// Names for the terrains, starting with terrain 1, which is plain ground. Areas,
            /// tiles and costs may use them in place of numbers, in any letter case.
            #[export_group(name = "Terrains")]
            #[export]
            terrain_names: PackedStringArray = set_terrain_names(names), get_terrain_names(|grid| grid.stored.terrain_names.clone());
            /// Costs by terrain name or number, such as `{"mud": 4.0}`. Assigning it calls
            /// `set_terrain_cost` for each; changing it in place does nothing.
            #[export]
            terrain_costs: VarDictionary = set_terrain_costs(costs), get_terrain_costs(|grid| grid.stored.terrain_costs.clone());
            /// Terrains that can be walked on but not seen through, such as a forest, by name or number.
            /// See `raycast`. Changing it in place does nothing.
            #[export]
            opaque_terrains: PackedStringArray = set_opaque_terrains(terrains), get_opaque_terrains(|grid| grid.stored.opaque_terrains.clone());

            /// The most background searches under way at once, and so the most that start in one
            /// physics tick. The rest wait in order of priority.
            #[export_group(name = "Performance")]
            #[export(range = (1.0, 4096.0, 1.0, or_greater))]
            searches_per_tick: i64 = set_searches_per_tick(searches), get_searches_per_tick(|grid| grid.world.requests.searches_per_tick as i64);
            /// Above 0, each background search is answered exactly this many physics ticks after
            /// it starts, waiting for it if need be, so that a run can be repeated. At 0 answers
            /// come as soon as they are ready.
            #[export(range = (0.0, 10.0, 1.0, or_greater, suffix = "ticks"))]
            fixed_delivery_ticks: i64 = set_fixed_delivery_ticks(ticks), get_fixed_delivery_ticks(|grid| grid.world.requests.delivery_ticks.into());
            /// The most memory for the tables that speed up searches. 0 allows 32 bytes a cell, up
            /// to 256 MB. Answers are right with any amount.
            #[export(range = (0.0, 1024.0, 0.1, or_greater, suffix = "MB"))]
            table_memory_mb: f32 = set_table_memory_mb(megabytes), get_table_memory_mb(|grid| grid.stored.table_memory_mb);
            /// How many recent paths are kept for queries that repeat. A kept path is never out of
            /// date. 0 switches the cache off.
            #[export(range = (0.0, 4096.0, 1.0, or_greater, suffix = "paths"))]
            path_cache_size: i64 = set_path_cache_size(paths), get_path_cache_size(|grid| grid.world.grid.cache_size() as i64);

            /// Draws the cells, links and followers in the running game, as Debug > Visible
            /// Navigation does for every grid. It costs nothing while off.
            #[export_group(name = "Debug")]
            #[export]
            debug_draw: bool = set_debug_draw(debug_draw), get_debug_draw(|grid| grid.drawing.is_on);
            /// What the colours of the cells tell, in the editor and with `debug_draw`.
            #[export(enum = (Terrain, Clearance, Regions, Hidden))]
            debug_view: i64 = set_debug_view(view), get_debug_view(|grid| grid.drawing.view as i64);
            /// Draws the cells as an agent of this radius finds them, and sizes the editor's path
            /// probe. 0 takes the radius from `debug_query`, or else from the grid's followers.
            #[export(range = (0.0, 4.0, 0.01, or_greater, suffix = $unit))]
            debug_radius: f32 = set_debug_radius(radius), get_debug_radius(|grid| grid.drawing.radius);
            /// The options for the drawing and the editor's path probe. Give it a follower's
            /// `query` to see what that follower does.
            #[export]
            debug_query: QueryResource = set_debug_query(debug_query), get_debug_query(|grid| grid.stored.debug_query.clone());
        }
    };
}

pub(super) use grid_with_properties;
