//! The controls of the selected grid: buttons above the viewport, and a strip of options below it.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::control::{FocusMode, MouseFilter, SizeFlags};
use godot::classes::editor_plugin::CustomControlContainer as Place;
use godot::classes::image::Format;
use godot::classes::text_server::OverrunBehavior;
use godot::classes::{
    Button, CheckBox, Control, EditorInterface, EditorPlugin, HBoxContainer, HFlowContainer,
    HSlider, Image, ImageTexture, Label, OptionButton, ProgressBar, SpinBox, Texture2D, VSeparator,
};
use godot::obj::NewAlloc;
use godot::prelude::*;
use gridwalk::display::{Brush, Paint};

use super::legend::terrain_name;
use super::view::scaled;
use crate::debug::to_color;
use crate::listener::Listener;

/// Offered even when they have no names.
const FEWEST_TERRAINS: usize = 8;
const LARGEST_BRUSH: f64 = 64.0;

/// Controls only queue these, so that no signal can arrive in the middle of other work.
#[derive(Clone, Copy, PartialEq)]
pub enum Command {
    Bake,
    Clear,
    Fit,
    SetView,
    SetRadius,
    EraseAll,
    /// The scene or the project has been edited.
    SceneChanged,
}

pub type Commands = Rc<RefCell<Vec<Command>>>;

/// What the strip says.
#[derive(Clone, Default, PartialEq)]
pub struct Notice {
    pub text: String,
    pub is_warning: bool,
    pub progress: Option<f32>,
}

pub struct Toolbar {
    plugin: Gd<EditorPlugin>,
    bars: [Gd<Control>; 2],
    /// Whether they are in the 2D editor or the 3D one, if in either.
    is_2d: Option<bool>,
    _listeners: Vec<Listener>,
    icons: Vec<(Gd<Button>, &'static str)>,
    pub view: Gd<OptionButton>,
    pub radius: Gd<SpinBox>,
    pub paint: Gd<Button>,
    pub probe: Gd<Button>,
    brush_options: Gd<Control>,
    paints: Gd<OptionButton>,
    listed: Option<PackedStringArray>,
    size: Gd<SpinBox>,
    probe_options: Gd<Control>,
    pub plain: Gd<CheckBox>,
    pub replay: Gd<HSlider>,
    progress: Gd<ProgressBar>,
    status: Gd<Label>,
    notice: Notice,
}

fn add<T: NewAlloc + Inherits<Control>>(parent: &Gd<Control>, name: &str, help: &str) -> Gd<T> {
    let added = T::new_alloc();
    let mut control = added.clone().upcast();
    control.set_name(name);
    control.set_tooltip_text(help);
    control.set_v_size_flags(SizeFlags::SHRINK_CENTER);
    parent.clone().add_child(&control);
    added
}

fn caption(parent: &Gd<Control>, text: &str) {
    add::<Label>(parent, &format!("{text} caption"), "").set_text(text);
}

fn paint_at(index: i32) -> Paint {
    match index {
        ..=0 => Paint::Solid,
        1 => Paint::Open,
        2 => Paint::Erase,
        3 => Paint::Wall,
        4 => Paint::Passage,
        _ => Paint::Terrain((index - 4) as u8),
    }
}

fn swatch(paint: Paint) -> Option<Gd<Texture2D>> {
    let side = scaled(14.0) as i32;
    let mut image = Image::create_empty(side, side, false, Format::RGB8)?;
    image.fill(to_color(paint.colour()));
    ImageTexture::create_from_image(&image).map(Gd::upcast)
}

impl Toolbar {
    pub fn new(plugin: Gd<EditorPlugin>, commands: &Commands) -> Self {
        let mut bars: [Gd<Control>; 2] = [
            HBoxContainer::new_alloc().upcast(),
            HFlowContainer::new_alloc().upcast(),
        ];
        bars[0].set_name("GridwalkToolbar");
        bars[1].set_name("GridwalkOptions");
        let [top, strip] = &bars;
        let listeners = RefCell::new(Vec::new());
        let queue = |control: Gd<Object>, signal: &str, command: Command| {
            let commands = commands.clone();
            let push = move || commands.borrow_mut().push(command);
            listeners
                .borrow_mut()
                .push(Listener::new(control, signal, push));
        };
        let mut icons = Vec::new();
        let mut button =
            |parent: &Gd<Control>, text: &str, icon, command: Option<Command>, help: &str| {
                let mut button = add::<Button>(parent, text, help);
                button.set_text(text);
                button.set_theme_type_variation("FlatButton");
                button.set_focus_mode(FocusMode::NONE);
                match command {
                    Some(command) => queue(button.clone().upcast(), "pressed", command),
                    None => button.set_toggle_mode(true),
                }
                icons.push((button.clone(), icon));
                button
            };

        button(
            top,
            "Bake",
            "Bake",
            Some(Command::Bake),
            "Bake the level and save the cells in Data, so that the game starts without baking.",
        );
        button(
            top,
            "Clear",
            "Clear",
            Some(Command::Clear),
            "Drop the baked and the saved cells. Paint is kept.",
        );
        button(
            top,
            "Fit to Level",
            "CenterView",
            Some(Command::Fit),
            "Resize the region to hold every collider that Collision Mask matches.",
        );
        add::<VSeparator>(top, "Gap", "").set_v_size_flags(SizeFlags::FILL);
        let paint = button(
            top,
            "Paint",
            "Paint",
            None,
            "Drag to paint cells. Hold Shift to erase.",
        );
        let probe = button(
            top,
            "Probe",
            "Curve2D",
            None,
            "Drag two markers, and see the search between them.",
        );

        caption(strip, "View");
        let mut view = add::<OptionButton>(strip, "View", "What the colours of the cells tell.");
        for name in ["Terrain", "Clearance", "Regions", "Hidden"] {
            view.add_item(name);
        }
        queue(view.clone().upcast(), "item_selected", Command::SetView);
        caption(strip, "Radius");
        let mut radius = add::<SpinBox>(
            strip,
            "Radius",
            "Show the cells and the probe for an agent of this radius.",
        );
        radius.set_step(0.01);
        radius.set_allow_greater(true);
        queue(radius.clone().upcast(), "value_changed", Command::SetRadius);

        let brush_options = add::<HBoxContainer>(strip, "BrushOptions", "").upcast();
        caption(&brush_options, "Brush");
        let paints = add::<OptionButton>(
            &brush_options,
            "Brush",
            "What to paint. Name more terrains in Terrain Names.",
        );
        let mut size = add::<SpinBox>(&brush_options, "Size", "The width of the brush.");
        size.set_min(1.0);
        size.set_max(LARGEST_BRUSH);
        size.set_suffix("cells");
        button(
            &brush_options,
            "Erase All",
            "Remove",
            Some(Command::EraseAll),
            "Remove all paint from this grid.",
        );

        let probe_options = add::<HBoxContainer>(strip, "ProbeOptions", "").upcast();
        caption(&probe_options, "Replay");
        let mut replay = add::<HSlider>(&probe_options, "Replay", "Go back through the search.");
        replay.set_max(1.0);
        replay.set_step(0.0);
        replay.set_value(1.0);
        replay.set_custom_minimum_size(Vector2::new(scaled(140.0), 0.0));
        let mut plain = add::<CheckBox>(
            &probe_options,
            "Plain",
            "Search cell by cell. The game's own search jumps over most cells, and finds a path of the same cost.",
        );
        plain.set_text("Plain A*");

        let mut progress = add::<ProgressBar>(strip, "Progress", "");
        progress.set_max(1.0);
        progress.set_custom_minimum_size(Vector2::new(scaled(140.0), 0.0));
        progress.hide();
        let mut status = add::<Label>(strip, "Status", "");
        status.set_h_size_flags(SizeFlags::EXPAND_FILL);
        status.set_text_overrun_behavior(OverrunBehavior::TRIM_ELLIPSIS);
        status.set_custom_minimum_size(Vector2::new(scaled(420.0), 0.0));
        status.set_mouse_filter(MouseFilter::PASS);

        Self {
            plugin,
            bars,
            is_2d: None,
            _listeners: listeners.into_inner(),
            icons,
            view,
            radius,
            paint,
            probe,
            brush_options,
            paints,
            listed: None,
            size,
            probe_options,
            plain,
            replay,
            progress,
            status,
            notice: Notice::default(),
        }
    }

    /// Puts the controls in the 2D editor or the 3D one, or takes them away.
    pub fn place(&mut self, is_2d: Option<bool>) {
        let places = |is_2d| match is_2d {
            true => [Place::CANVAS_EDITOR_MENU, Place::CANVAS_EDITOR_BOTTOM],
            false => [Place::SPATIAL_EDITOR_MENU, Place::SPATIAL_EDITOR_BOTTOM],
        };
        if is_2d == self.is_2d {
            return;
        }
        let before = std::mem::replace(&mut self.is_2d, is_2d);
        for (place, bar) in before.into_iter().flat_map(places).zip(&self.bars) {
            self.plugin.remove_control_from_container(place, bar);
        }
        for (place, bar) in is_2d.into_iter().flat_map(places).zip(&self.bars) {
            self.plugin.add_control_to_container(place, bar);
        }
        let (unit, step) = if is_2d == Some(true) {
            ("px", 1.0)
        } else {
            ("m", 0.1)
        };
        self.radius.set_suffix(unit);
        self.radius.set_custom_arrow_step(step);
        if let Some(theme) = EditorInterface::singleton().get_editor_theme() {
            for (button, icon) in &mut self.icons {
                button.set_button_icon(theme.get_icon(*icon, "EditorIcons").as_ref());
            }
        }
    }

    pub fn brush(&self) -> Option<Brush> {
        self.paint.is_pressed().then(|| Brush {
            paint: paint_at(self.paints.get_selected()),
            size: self.size.get_value() as u8,
        })
    }

    /// Changes a control only when it must, or the editor would draw every frame.
    pub fn mirror(&mut self, grid: &Gd<Node>, names: PackedStringArray, notice: Notice) {
        self.brush_options.set_visible(self.paint.is_pressed());
        self.probe_options.set_visible(self.probe.is_pressed());
        let (view, radius) = (
            grid.get("debug_view").to(),
            grid.get("debug_radius").to::<f64>(),
        );
        if self.view.get_selected() != view {
            self.view.select(view);
        }
        if (self.radius.get_value() - radius).abs() > self.radius.get_step() * 0.51 {
            self.radius.set_value_no_signal(radius);
        }
        if self.listed.as_ref() != Some(&names) {
            self.list_paints(&names);
            self.listed = Some(names);
        }
        if notice != self.notice {
            self.progress.set_visible(notice.progress.is_some());
            self.progress
                .set_value(notice.progress.unwrap_or(0.0).into());
            self.status.set_text(&notice.text);
            self.status.set_tooltip_text(&notice.text);
            let warning = self
                .status
                .get_theme_color_ex("warning_color")
                .theme_type("Editor")
                .done();
            match notice.is_warning {
                true => self.status.add_theme_color_override("font_color", warning),
                false => self.status.remove_theme_color_override("font_color"),
            }
            self.notice = notice;
        }
    }

    fn list_paints(&mut self, names: &PackedStringArray) {
        let (chosen, count) = (
            self.paints.get_selected(),
            5 + names.len().max(FEWEST_TERRAINS) as i32,
        );
        self.paints.clear();
        for paint in (0..count).map(paint_at) {
            let name = match paint {
                Paint::Solid => "Solid".into(),
                Paint::Open => "Open".into(),
                Paint::Erase => "Erase".into(),
                Paint::Wall => "Thin Wall".into(),
                Paint::Passage => "One-Way Passage".into(),
                Paint::Terrain(terrain) => terrain_name(names, terrain),
            };
            self.paints.add_icon_item(swatch(paint).as_ref(), &name);
        }
        self.paints.select(chosen.clamp(0, count - 1));
    }
}

impl Drop for Toolbar {
    fn drop(&mut self) {
        for bar in self.bars.iter().filter(|bar| bar.is_instance_valid()) {
            bar.clone().free();
        }
    }
}
