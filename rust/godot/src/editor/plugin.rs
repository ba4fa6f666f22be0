use std::cell::{Cell, RefCell};
use std::rc::Rc;

use godot::classes::editor_plugin::AfterGuiInput;
use godot::classes::{Camera3D, Control, DisplayServer, EditorPlugin, IEditorPlugin, InputEvent};
use godot::prelude::*;

use super::any_grid::AnyGrid;
use super::gizmos::GridwalkGizmos;
use super::history;
use super::outlines::Kind;
use super::rescaling::Rescaling;
use super::state::EditorState;
use super::view::EditorView;
use crate::bake::GridData;

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorPlugin)]
pub struct GridwalkPlugin {
    base: Base<EditorPlugin>,
    state: Option<Rc<RefCell<EditorState>>>,
    gizmos: Option<Gd<GridwalkGizmos>>,
    inspector_hook: Option<Callable>,
    /// Apart from the state, since the editor may change it from within a call of the state's.
    selection: Rc<Cell<Option<InstanceId>>>,
}

#[godot_api]
impl GridwalkPlugin {
    /// For the undo history, which can only call methods of objects.
    #[func]
    fn adopt_data(grid: Gd<Node>, data: Option<Gd<GridData>>) {
        if let Some(grid) = AnyGrid::of(grid) {
            history::adopt_data(&grid, data);
        }
    }
}

impl GridwalkPlugin {
    /// Leaves the plugin unbound meanwhile: the editor calls back when the scene changes.
    fn with_state<R: Default>(&mut self, act: impl FnOnce(&mut EditorState) -> R) -> R {
        let state = self.state.clone();
        let _unbound = self.base_mut();
        let state = state.as_ref().and_then(|state| state.try_borrow_mut().ok());
        state.map(|mut state| act(&mut state)).unwrap_or_default()
    }

    fn take_input(&mut self, view: Option<EditorView>, event: Option<Gd<InputEvent>>) -> bool {
        let input = view.zip(event);
        input.is_some_and(|(view, event)| self.with_state(|state| state.input(&view, event)))
    }
}

#[godot_api]
impl IEditorPlugin for GridwalkPlugin {
    fn get_plugin_name(&self) -> GString {
        "Gridwalk".into()
    }

    fn enter_tree(&mut self) {
        let (gizmos, selection) = (GridwalkGizmos::new_gd(), self.selection.clone());
        let plugin = self.to_gd().upcast();
        self.base_mut().add_node_3d_gizmo_plugin(&gizmos);
        self.base_mut().set_force_draw_over_forwarding_enabled();
        self.gizmos = Some(gizmos);
        let mut rescaling = Rescaling::default();
        let hook = Callable::from_fn("keep_area", move |arguments| {
            rescaling.join_edit(arguments);
        });
        self.base_mut().add_undo_redo_inspector_hook_callback(&hook);
        self.inspector_hook = Some(hook);
        self.state = Some(Rc::new(RefCell::new(EditorState::new(plugin, selection))));
        // A headless editor shows no help, and may quit while that is being made.
        if DisplayServer::singleton().get_name() != "headless" {
            super::help::restore_on_first_launch();
        }
    }

    fn exit_tree(&mut self) {
        let (state, gizmos) = (self.state.take(), self.gizmos.take());
        let hook = self.inspector_hook.take();
        let mut plugin = self.base_mut();
        drop(state);
        if let Some(hook) = hook {
            plugin.remove_undo_redo_inspector_hook_callback(&hook);
        }
        if let Some(gizmos) = gizmos {
            plugin.remove_node_3d_gizmo_plugin(&gizmos);
        }
    }

    fn process(&mut self, _delta: f64) {
        self.with_state(EditorState::advance);
    }

    fn handles(&self, object: Gd<Object>) -> bool {
        object
            .try_cast()
            .is_ok_and(|node| Kind::of(&node).is_some())
    }

    fn edit(&mut self, object: Option<Gd<Object>>) {
        self.selection
            .set(object.map(|object| object.instance_id()));
    }

    fn make_visible(&mut self, visible: bool) {
        if !visible {
            self.selection.set(None);
        }
    }

    fn forward_canvas_gui_input(&mut self, event: Option<Gd<InputEvent>>) -> bool {
        self.take_input(EditorView::of_canvas(), event)
    }

    fn forward_3d_gui_input(
        &mut self,
        camera: Option<Gd<Camera3D>>,
        event: Option<Gd<InputEvent>>,
    ) -> i32 {
        match self.take_input(camera.and_then(EditorView::of_camera), event) {
            true => AfterGuiInput::STOP.ord(),
            false => AfterGuiInput::PASS.ord(),
        }
    }

    fn forward_canvas_force_draw_over_viewport(&mut self, overlay: Option<Gd<Control>>) {
        if let Some((view, mut overlay)) = EditorView::of_canvas().zip(overlay) {
            self.with_state(|state| state.draw(&view, &mut overlay));
        }
    }

    fn forward_3d_force_draw_over_viewport(&mut self, overlay: Option<Gd<Control>>) {
        if let Some((view, mut overlay)) = overlay.as_ref().and_then(EditorView::under).zip(overlay)
        {
            self.with_state(|state| state.draw(&view, &mut overlay));
        }
    }
}
