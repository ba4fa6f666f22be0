use std::cell::{Cell, RefCell};
use std::rc::Rc;

use godot::classes::editor_plugin::AfterGuiInput;
use godot::classes::{Camera3D, Control, EditorPlugin, IEditorPlugin, InputEvent};
use godot::prelude::*;

use super::gizmos::GridwalkGizmos;
use super::history;
use super::lens::Lens;
use super::outlines::Kind;
use super::rescaling::Rescaling;
use super::workbench::Workbench;
use crate::bake::GridData;
use crate::debug::AnyGrid;

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorPlugin)]
pub struct GridwalkPlugin {
    base: Base<EditorPlugin>,
    workbench: Option<Rc<RefCell<Workbench>>>,
    gizmos: Option<Gd<GridwalkGizmos>>,
    inspector_hook: Option<Callable>,
    /// Apart from the workbench, since the editor may change it from within a call of the workbench's.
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
    fn at_workbench<R: Default>(&mut self, act: impl FnOnce(&mut Workbench) -> R) -> R {
        let workbench = self.workbench.clone();
        let _unbound = self.base_mut();
        let workbench = workbench
            .as_ref()
            .and_then(|workbench| workbench.try_borrow_mut().ok());
        workbench
            .map(|mut workbench| act(&mut workbench))
            .unwrap_or_default()
    }

    fn take_input(&mut self, lens: Option<Lens>, event: Option<Gd<InputEvent>>) -> bool {
        let input = lens.zip(event);
        input.is_some_and(|(lens, event)| {
            self.at_workbench(|workbench| workbench.input(&lens, event))
        })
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
        self.workbench = Some(Rc::new(RefCell::new(Workbench::new(plugin, selection))));
    }

    fn exit_tree(&mut self) {
        let (workbench, gizmos) = (self.workbench.take(), self.gizmos.take());
        let hook = self.inspector_hook.take();
        let mut plugin = self.base_mut();
        drop(workbench);
        if let Some(hook) = hook {
            plugin.remove_undo_redo_inspector_hook_callback(&hook);
        }
        if let Some(gizmos) = gizmos {
            plugin.remove_node_3d_gizmo_plugin(&gizmos);
        }
    }

    fn process(&mut self, _delta: f64) {
        self.at_workbench(Workbench::advance);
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
        self.take_input(Lens::of_canvas(), event)
    }

    fn forward_3d_gui_input(
        &mut self,
        camera: Option<Gd<Camera3D>>,
        event: Option<Gd<InputEvent>>,
    ) -> i32 {
        match self.take_input(camera.and_then(Lens::of_camera), event) {
            true => AfterGuiInput::STOP.ord(),
            false => AfterGuiInput::PASS.ord(),
        }
    }

    fn forward_canvas_force_draw_over_viewport(&mut self, overlay: Option<Gd<Control>>) {
        if let Some((lens, mut overlay)) = Lens::of_canvas().zip(overlay) {
            self.at_workbench(|workbench| workbench.draw(&lens, &mut overlay));
        }
    }

    fn forward_3d_force_draw_over_viewport(&mut self, overlay: Option<Gd<Control>>) {
        if let Some((lens, mut overlay)) = overlay.as_ref().and_then(Lens::under).zip(overlay) {
            self.at_workbench(|workbench| workbench.draw(&lens, &mut overlay));
        }
    }
}
