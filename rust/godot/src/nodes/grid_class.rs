//! What both grid classes declare: properties, constants and signals. The types that it names come
//! from where it is used.

macro_rules! grid_class {
    (
        $(#[doc = $doc:tt])*
        $Class:ident: $Base:ident, $Interface:ident, $Bounds:ident;
        $(
            $(#[$($attribute:tt)*])*
            $name:ident: $type:ident = $set:ident($value:ident), $get:ident($read:expr);
        )*
    ) => {
        $(#[doc = $doc])*
        #[derive(GodotClass)]
        #[class(tool, base = $Base)]
        pub struct $Class {
            base: Base<$Base>,
            pub(super) grid: GridHandle,

            // First, so that a scene's own region and cell size are set after the saved ones.
            /// A saved grid to start from. If it holds cells, the grid needs no bake and takes
            /// their `region` and `cell_size`. Bad data gives an error and changes nothing.
            #[export]
            #[var(get, set)]
            data: PhantomVar<Option<Gd<GridData>>>,
            $(
                $(#[$($attribute)*])*
                #[var(get = $get, set = $set)]
                $name: PhantomVar<$type>,
            )*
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

            /// Squares, or the diamonds of an isometric tile map.
            #[constant]
            const CELL_SHAPE_SQUARE: i64 = 0;
            /// Hexagons.
            #[constant]
            const CELL_SHAPE_HEXAGON: i64 = 1;

            /// One row, side by side.
            #[constant]
            const FORMATION_LINE: i64 = gridwalk::follow::Formation::Line as i64;
            /// Rows that make about a square.
            #[constant]
            const FORMATION_BOX: i64 = gridwalk::follow::Formation::Box as i64;
            /// A triangle with its tip in front.
            #[constant]
            const FORMATION_WEDGE: i64 = gridwalk::follow::Formation::Wedge as i64;
            /// As the members stand now.
            #[constant]
            const FORMATION_KEEP_SHAPE: i64 = gridwalk::follow::Formation::KeepShape as i64;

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
            /// Emitted when the cells have come to cover `region` in place of `old_region`, as after
            /// each slide. A game that loads its own cells can then load the new ones.
            #[signal]
            fn region_moved(region: Rect2i, old_region: Rect2i);
            /// The answer to `inspect_level`. `region` is the cells that hold all of the level's
            /// colliders, and `bottom` and `top` are their heights above the node. `colliders` and
            /// `fingerprint` are what `get_bake_info` would give after a bake now.
            #[signal]
            fn level_inspected(findings: VarDictionary);
            /// Emitted at the end of a physics tick in which cells, costs or links changed, with
            /// a box in world space around all of it.
            #[signal]
            fn changed(bounds: $Bounds);

            /// What is wrong with the set-up, and how to fix it: the warnings that the editor shows.
            #[func]
            fn get_setup_warnings(&self) -> PackedStringArray {
                self.grid.with(|grid| grid.warnings())
            }

            /// What drawing the cells has cost since it began. They are drawn in `chunks` of
            /// 64 x 64, of which `stale` wait for their turn; `redrawn` counts each chunk drawn and
            /// `usec` the time that took. Empty while nothing is drawn.
            #[func]
            fn get_debug_draw_info(&self) -> VarDictionary {
                self.grid.with(|grid| grid.drawing.describe())
            }

            /// Returns `data`.
            #[func]
            fn get_data(&self) -> Option<Gd<GridData>> {
                self.grid.with(|grid| grid.stored.data.clone())
            }

            /// Sets `data`.
            #[func]
            fn set_data(&self, data: Option<Gd<GridData>>) {
                self.grid.set_data(data);
            }

            $(
                /// Returns the property of this name.
                #[func]
                fn $get(&self) -> $type {
                    self.grid.with($read)
                }

                /// Sets the property of this name. A value out of range is an error and changes nothing.
                #[func]
                fn $set(&self, $value: $type) {
                    self.grid.with(|grid| grid.$set($value));
                }
            )*
        }

        #[godot_api]
        impl $Interface for $Class {
            fn init(base: Base<$Base>) -> Self {
                let grid_of = |id| Some(Gd::<Self>::try_from_instance_id(id).ok()?.bind().grid.clone());
                Self {
                    grid: GridHandle::new(base.to_init_gd().upcast(), grid_of),
                    base,
                    data: PhantomVar::default(),
                    $($name: PhantomVar::default(),)*
                }
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                self.get_setup_warnings()
            }
        }
    };
}

pub(super) use grid_class;
