//! Changes to the scene, each as one step of the editor's undo history.

use godot::classes::undo_redo::MergeMode;
use godot::classes::{EditorInterface, EditorPlugin, EditorUndoRedoManager};
use godot::prelude::*;
use gridwalk::data::{Bake, Saved};

use super::any_grid::AnyGrid;
use crate::bake::GridData;
use crate::refuse::reported;

/// A property, its value before and its value after.
pub type Change = (&'static str, Variant, Variant);

#[derive(Clone)]
pub struct History {
    pub manager: Gd<EditorUndoRedoManager>,
    plugin: Gd<EditorPlugin>,
}

/// What becomes of the cells in a grid's data.
#[derive(Clone, Copy, PartialEq)]
pub enum Cells {
    Keep,
    Save,
    Drop,
}

pub fn data_of(grid: &AnyGrid) -> Option<Gd<GridData>> {
    grid.state(|state| state.stored.data.clone())
}

fn contents(data: Option<&Gd<GridData>>) -> Saved {
    let saved = data.and_then(|data| Saved::decode(data.bind().get_bytes().as_slice()).ok());
    saved.unwrap_or_default()
}

/// Gives a grid its data and the paint in it. The saved cells are not loaded: the preview has
/// newer ones, and they would bring an old region with them.
pub fn adopt_data(grid: &AnyGrid, data: Option<Gd<GridData>>) {
    let edits = contents(data.as_ref()).edits.unwrap_or_default();
    grid.cells(|grid| {
        if *grid.edits() != edits {
            grid.set_edits(edits);
        }
    });
    grid.state(|state| state.stored.data = data);
    grid.node().notify_property_list_changed();
}

impl History {
    pub fn new(plugin: Gd<EditorPlugin>) -> Self {
        let manager = EditorInterface::singleton().get_editor_undo_redo();
        Self {
            manager: manager.expect("the editor has a history before it has plugins"),
            plugin,
        }
    }

    fn begin(&mut self, action: &str, node: &Gd<Node>, merging: MergeMode) {
        let action = self.manager.create_action_ex(action);
        action.merge_mode(merging).custom_context(node).done();
        // Or a resource in its own file would ask for the history of no scene.
        self.manager.force_fixed_history();
    }

    pub fn change(
        &mut self,
        action: &str,
        node: &Gd<Node>,
        changes: &[Change],
        merging: MergeMode,
    ) {
        if changes.iter().any(|(_, before, after)| before != after) {
            self.begin(action, node, merging);
            for (property, before, after) in changes {
                self.manager.add_do_property(node, *property, after);
                self.manager.add_undo_property(node, *property, before);
            }
            self.manager.commit_action();
        }
    }

    /// Writes the grid's paint to its data, and does with the cells there as `cells` says.
    pub fn save(&mut self, action: &str, grid: &AnyGrid, cells: Cells) {
        let (mut node, before) = (grid.node(), data_of(grid));
        let old = contents(before.as_ref());
        let edits = grid.cells(|grid| grid.edits().clone());
        if cells == Cells::Keep && edits == old.edits.unwrap_or_default() {
            return;
        }
        let bake: Option<Bake> = match cells {
            Cells::Keep => old.bake,
            Cells::Save => {
                let data = node.call("save_data", &[GridData::PART_CELLS.to_variant()]);
                contents(data.try_to().ok().as_ref()).bake
            }
            Cells::Drop => None,
        };
        let edits = (!edits.is_empty()).then(|| edits.clone());
        let is_empty = bake.is_none() && edits.is_none() && old.costs.is_none();
        let saved = Saved {
            bake,
            edits,
            costs: old.costs,
        };
        let Some(bytes) = reported(action, saved.encode()).map(PackedByteArray::from) else {
            return adopt_data(grid, before);
        };

        self.begin(action, &node, MergeMode::DISABLE);
        let after = match before.clone().filter(|data| !data.is_built_in()) {
            Some(file) => {
                let old_bytes = file.bind().get_bytes().to_variant();
                self.manager
                    .add_do_property(&file, "bytes", &bytes.to_variant());
                self.manager.add_undo_property(&file, "bytes", &old_bytes);
                Some(file)
            }
            // Data in a scene is replaced, as a copy of the node or another scene may share it.
            None => (!is_empty).then(|| GridData::holding(bytes)),
        };
        let [before, after] = [before, after].map(|data| [node.to_variant(), data.to_variant()]);
        self.manager
            .add_do_method(&self.plugin, "adopt_data", &after);
        self.manager
            .add_undo_method(&self.plugin, "adopt_data", &before);
        if cells == Cells::Drop {
            self.manager.add_do_method(&node, "clear", &[]);
            self.manager.add_undo_method(&node, "bake", &[]);
        }
        self.manager.commit_action();
    }
}
