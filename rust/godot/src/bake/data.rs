use godot::prelude::*;
use gridwalk::data::{Origin, Summary};

use crate::shared::Shared;

/// A saved grid: its baked cells, its cell edits and its terrain costs, or some of those.
///
/// A grid whose `data` holds cells starts without baking. `save_data()` on a grid makes one, and
/// `load_data()` restores it. Obstacles, areas and placed links are nodes, and are not in it.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct GridData {
    base: Base<Resource>,

    /// All of the data, compressed and with a checksum. Put these in a saved game: unlike a
    /// resource file, they cannot carry a script.
    #[var(get, set, usage_flags = [STORAGE])]
    bytes: PhantomVar<PackedByteArray>,
    stored: Shared<PackedByteArray>,
}

#[godot_api]
impl GridData {
    /// The baked cells, with the region and the cell size.
    #[constant]
    pub const PART_CELLS: i64 = 1;
    /// What scripts and the editor's brush have set on single cells.
    #[constant]
    pub const PART_EDITS: i64 = 2;
    /// The cost of each terrain.
    #[constant]
    pub const PART_COSTS: i64 = 4;
    /// Every part.
    #[constant]
    pub const PART_ALL: i64 = 7;

    /// Returns `bytes`.
    #[func]
    pub fn get_bytes(&self) -> PackedByteArray {
        self.stored.with(|bytes| bytes.clone())
    }

    /// Sets `bytes`.
    #[func]
    fn set_bytes(&self, bytes: PackedByteArray) {
        self.stored.with(|stored| *stored = bytes);
    }

    /// The `PART_` flags of what it holds. 0 if it is empty, damaged or too new.
    #[func]
    pub fn get_parts(&self) -> i64 {
        let summary = Summary::of(self.get_bytes().as_slice()).unwrap_or_default();
        let flags = [
            (summary.origin.is_some(), Self::PART_CELLS),
            (summary.has_edits, Self::PART_EDITS),
            (summary.has_costs, Self::PART_COSTS),
        ];
        flags
            .map(|(is_held, flag)| if is_held { flag } else { 0 })
            .iter()
            .sum()
    }

    /// What the grid's `get_bake_info()` gave when the cells were saved. They are out of date if
    /// the `fingerprint` here differs from the one that the grid's `inspect_level()` finds.
    #[func]
    fn get_bake_info(&self) -> VarDictionary {
        let summary = Summary::of(self.get_bytes().as_slice()).unwrap_or_default();
        summary.origin.and_then(Self::describe).unwrap_or_default()
    }
}

impl GridData {
    pub fn holding(bytes: PackedByteArray) -> Gd<Self> {
        let data = Self::new_gd();
        data.bind().set_bytes(bytes);
        data
    }

    pub fn describe(origin: Origin) -> Option<VarDictionary> {
        Some(vdict! {
            "colliders" => origin.colliders,
            "floors" => origin.floors,
            "fingerprint" => origin.fingerprint? as i64,
        })
    }
}
