//! What the mouse does in a viewport, and the handles and markers that it can take hold of.

use glam::Vec3;
use godot::classes::undo_redo::MergeMode;
use godot::classes::{
    Control, EditorInterface, InputEvent, InputEventKey, InputEventMouse, InputEventMouseButton,
};
use godot::global::{Key, MouseButton};
use godot::prelude::*;
use gridwalk::display::{Brush, Paint, Ray, Stroke, palette};

use super::any_grid::AnyGrid;
use super::handles::Handle;
use super::history::{self, Cells};
use super::state::EditorState;
use super::view::{EditorView, scaled};
use super::{legend, painting};
use crate::debug::{Stage, to_color};

const GRAB_RADIUS: f32 = 11.0;

#[derive(Clone, Copy)]
enum Grip {
    Handle(Handle),
    /// The probe's start or goal.
    Marker(usize),
}

/// Each with what it takes to call the drag off.
pub enum Drag {
    Handle(Handle, Variant),
    Marker(usize, Vec3),
    Paint(Stroke),
}

/// Where the mouse last was in a viewport.
#[derive(Clone, Copy)]
pub struct Pointing {
    pub ray: Ray,
    is_erasing: bool,
    over: Option<InstanceId>,
}

impl Pointing {
    /// No event tells a plugin so.
    pub fn has_left(&self) -> bool {
        hovered() != self.over
    }
}

fn hovered() -> Option<InstanceId> {
    let window = EditorInterface::singleton()
        .get_base_control()?
        .get_viewport()?;
    Some(window.gui_get_hovered_control()?.instance_id())
}

impl EditorState {
    fn grips(&self, view: &EditorView, node: &Gd<Node>) -> Vec<(Grip, Vector2)> {
        let markers = self
            .probe_ends()
            .filter(|_| AnyGrid::of(node.clone()).is_some());
        let markers = markers.into_iter().flatten().enumerate();
        let markers = markers.map(|(end, at)| (Grip::Marker(end), at));
        let handles = Handle::all_of(node)
            .into_iter()
            .filter(|_| self.toolbar.brush().is_none());
        let grips = handles
            .map(|(handle, at)| (Grip::Handle(handle), at))
            .chain(markers);
        grips
            .filter_map(|(grip, at)| Some((grip, view.project(at)?)))
            .collect()
    }

    /// Returns whether the event is used up.
    pub fn input(&mut self, view: &EditorView, event: Gd<InputEvent>) -> bool {
        let node = self
            .selected()
            .filter(|node| Stage::showing(node).is_some());
        let Some((view, node)) = node.and_then(|node| view.on(&node).zip(Some(node))) else {
            return false;
        };
        if let Ok(key) = event.clone().try_cast::<InputEventKey>() {
            return key.is_pressed() && key.get_keycode() == Key::ESCAPE && self.escape(&node);
        }
        let Ok(mouse) = event.try_cast::<InputEventMouse>() else {
            return false;
        };
        let ray = view.ray(mouse.get_position());
        self.pointing = Some(Pointing {
            ray,
            is_erasing: mouse.is_shift_pressed(),
            over: hovered(),
        });
        let button = mouse.clone().try_cast::<InputEventMouseButton>().ok();
        match button.map(|button| (button.get_button_index(), button.is_pressed())) {
            // Alt with the left button orbits in some navigation schemes.
            Some((MouseButton::LEFT, true)) if !mouse.is_alt_pressed() => {
                self.finish_drag(&node);
                self.drag = self.take_hold(&view, &node, mouse.get_position());
                matches!(self.drag, Some(Drag::Handle(..) | Drag::Marker(..)))
                    || self.drag_to(&node, ray)
            }
            Some((MouseButton::LEFT, false)) => self.finish_drag(&node),
            Some((MouseButton::RIGHT, true)) => self.call_off_drag(&node),
            Some(_) => false,
            None => self.drag_to(&node, ray),
        }
    }

    /// The toolbar's brush, or an eraser while Shift is held.
    pub fn brush(&self) -> Option<Brush> {
        let (brush, is_erasing) = (self.toolbar.brush()?, self.pointing?.is_erasing);
        let paint = if is_erasing {
            Paint::Erase
        } else {
            brush.paint
        };
        Some(Brush { paint, ..brush })
    }

    fn take_hold(&self, view: &EditorView, node: &Gd<Node>, pixel: Vector2) -> Option<Drag> {
        let grips = self.grips(view, node).into_iter().rev();
        let near = grips.map(|(grip, at)| (grip, at.distance_to(pixel)));
        let near = near.filter(|&(_, gap)| gap <= scaled(GRAB_RADIUS));
        Some(match near.min_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((Grip::Handle(handle), _)) => Drag::Handle(handle, node.get(handle.property())),
            Some((Grip::Marker(end), _)) => Drag::Marker(end, self.probe_ends()?[end]),
            None => Drag::Paint(Stroke::new(self.brush()?)),
        })
    }

    fn drag_to(&mut self, node: &Gd<Node>, ray: Ray) -> bool {
        match (&mut self.drag, AnyGrid::of(node.clone())) {
            (Some(Drag::Handle(handle, _)), _) => {
                if let Some(value) = handle.value_at(node, ray) {
                    node.clone().set(handle.property(), &value);
                }
            }
            (&mut Some(Drag::Marker(end, _)), Some(grid)) => {
                if let Some(hit) = grid.cells(|grid| ray.on_floor(grid)) {
                    self.move_marker(end, hit.point);
                }
            }
            (Some(Drag::Paint(stroke)), Some(grid)) => painting::paint(&grid, stroke, ray),
            _ => return false,
        }
        true
    }

    /// Returns whether there was one, as do the others.
    pub fn finish_drag(&mut self, node: &Gd<Node>) -> bool {
        match (self.drag.take(), AnyGrid::of(node.clone())) {
            (None, _) => return false,
            (Some(Drag::Handle(handle, before)), _) => {
                let change = (handle.property(), before, node.get(handle.property()));
                self.history
                    .change(handle.action(), node, &[change], MergeMode::DISABLE);
            }
            (Some(Drag::Paint(_)), Some(grid)) => {
                self.history.save("Paint Grid", &grid, Cells::Keep)
            }
            _ => {}
        }
        true
    }

    pub fn call_off_drag(&mut self, node: &Gd<Node>) -> bool {
        match (self.drag.take(), AnyGrid::of(node.clone())) {
            (None, _) => return false,
            (Some(Drag::Handle(handle, before)), _) => node.clone().set(handle.property(), &before),
            (Some(Drag::Marker(end, before)), _) => self.move_marker(end, before),
            (Some(Drag::Paint(_)), Some(grid)) => {
                history::adopt_data(&grid, history::data_of(&grid))
            }
            _ => {}
        }
        true
    }

    fn escape(&mut self, node: &Gd<Node>) -> bool {
        let was_painting = self.toolbar.paint.is_pressed();
        self.call_off_drag(node) || {
            self.toolbar.paint.set_pressed(false);
            was_painting
        }
    }

    pub fn draw(&mut self, view: &EditorView, overlay: &mut Gd<Control>) {
        self.outlines.draw(view, overlay);
        if let Some((grid, ends)) = self.grid().zip(self.probe_ends())
            && let Some(view) = view.on(&grid.node())
        {
            for (end, (colour, letter)) in ends
                .into_iter()
                .zip([(palette::START, "A"), (palette::GOAL, "B")])
            {
                if let Some(at) = view.project(end) {
                    draw_grip(overlay, at, 10.0, to_color(colour), letter);
                }
            }
        }
        if let Some(node) = self
            .selected()
            .filter(|node| Stage::showing(node).is_some())
            && let Some(view) = view.on(&node)
        {
            for (grip, at) in self.grips(&view, &node) {
                if let Grip::Handle(_) = grip {
                    draw_grip(overlay, at, 5.0, Color::from_rgb(1.0, 0.45, 0.3), "");
                }
            }
            legend::draw_key(&self.looks.key, overlay);
        }
    }
}

fn draw_grip(overlay: &mut Gd<Control>, at: Vector2, radius: f32, color: Color, letter: &str) {
    for (extra, color) in [
        (3.0, Color::BLACK.with_alpha(0.5)),
        (2.0, Color::WHITE),
        (0.0, color),
    ] {
        overlay
            .draw_circle_ex(at, scaled(radius + extra), color)
            .antialiased(true)
            .done();
    }
    if let Some(font) = overlay.get_theme_default_font() {
        let size = scaled(14.0) as i32;
        let width = font.get_string_size_ex(letter).font_size(size).done().x;
        let baseline = at + Vector2::new(-width / 2.0, scaled(5.0));
        overlay
            .draw_string_ex(&font, baseline, letter)
            .font_size(size)
            .modulate(Color::BLACK)
            .done();
    }
}
