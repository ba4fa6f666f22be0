//! `TouchScreenButton`s, which take a touch and still let it through to what is beneath them.

use godot::classes::{Control, TouchScreenButton};
use godot::prelude::*;

/// Whether a pressed button lies at `point`, which is in the space of `control`.
pub fn is_on_pressed_button(control: &Control, point: Vector2) -> bool {
    let Some(viewport) = control.get_viewport() else {
        return false;
    };
    let point = control.get_global_transform_with_canvas() * point;
    // The engine's list of the nodes that take `_input`, which is far shorter than the tree.
    let listeners = format!("_vp_input{}", viewport.instance_id().to_i64() as u64);
    let nodes = control.get_tree().get_nodes_in_group(listeners.as_str());
    let mut buttons = nodes
        .iter_shared()
        .flat_map(Gd::try_cast::<TouchScreenButton>);
    buttons.any(|button| button.is_pressed() && covers(&button, point))
}

/// By the bounds of its shape, its mask or else its picture.
fn covers(button: &TouchScreenButton, point: Vector2) -> bool {
    let to_viewport = button.get_global_transform_with_canvas();
    let picture = button
        .get_texture_normal()
        .map_or(Vector2::ZERO, |texture| texture.get_size());
    let shift = if button.is_shape_centered() {
        picture / 2.0
    } else {
        Vector2::ZERO
    };
    let shape = button
        .get_shape()
        .map(|shape| shape.get_rect())
        .map(|rect| Rect2::new(rect.position + shift, rect.size));
    let mask = button
        .get_bitmask()
        .map(|mask| mask.get_size().to_vector2());
    let whole = mask
        .or(shape.is_none().then_some(picture))
        .map(|size| Rect2::new(Vector2::ZERO, size));
    let holds = |rect: Rect2| {
        rect.grow(1.0)
            .contains_point(to_viewport.affine_inverse() * point)
    };
    to_viewport.determinant().is_normal() && shape.into_iter().chain(whole).any(holds)
}
