//! Keeps the area that a grid covers when `cell_size` is changed in the inspector.

use godot::classes::EditorUndoRedoManager;
use godot::prelude::*;
use gridwalk::bake::rescaled;
use gridwalk::grid::{Layout, Rect};

use super::any_grid::AnyGrid;
use super::outlines::region_of;
use super::watch::toast;
use crate::space::rect_to_godot;

/// A grid, its region and its cell size.
type Lattice = (InstanceId, Rect, f32);

/// Each change rounds the region outwards. So a run of them, such as a drag of the slider, is
/// measured from where it began.
#[derive(Default)]
pub struct Rescaling {
    /// Where the run began, and what its last change left.
    run: Option<[Lattice; 2]>,
}

impl Rescaling {
    /// For the inspector's undo hook, whose arguments are the history, an object, a property and
    /// its new value. Adds the region to the step that the inspector is making.
    pub fn join_edit(&mut self, arguments: &[&Variant]) -> Option<()> {
        let [manager, object, property, size] = arguments else {
            return None;
        };
        (property.to_string() == "cell_size").then_some(())?;
        let grid = AnyGrid::of(object.try_to().ok()?)?;
        let size = size
            .try_to_relaxed::<f32>()
            .ok()
            .filter(|&size| size > 0.0)?;
        if grid.state(|state| state.baker.tiles.are_cells()) {
            return None;
        }
        let node = grid.node();
        let before = region_of(&node);
        let now = (grid.id(), before, node.get("cell_size").try_to().ok()?);
        let run = self.run.filter(|&[_, last]| last == now);
        let start = run.map_or(now, |[start, _]| start);
        let mut after = rescaled(start.1, start.2, size);
        if Layout::new(after).is_err() {
            toast(
                "At this Cell Size the same area takes too many cells, so Region is not changed.",
            );
            after = before;
        }
        self.run = Some([start, (grid.id(), after, size)]);
        // Even with no change: a drag is undone by its first step alone, and redone by its last.
        let mut manager: Gd<EditorUndoRedoManager> = manager.try_to().ok()?;
        manager.add_do_property(&node, "region", &rect_to_godot(after).to_variant());
        manager.add_undo_property(&node, "region", &rect_to_godot(before).to_variant());
        Some(())
    }
}
