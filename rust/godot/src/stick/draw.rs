//! The stick's look: a texture if it has one, else a theme style, else plain shapes.

use std::f32::consts::{FRAC_PI_2, TAU};

use godot::classes::{Control, StyleBox, Texture2D};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

const BASE_STYLES: [&str; 2] = ["normal_joystick", "pressed_joystick"];
const TIP_STYLES: [&str; 2] = ["normal_tip", "pressed_tip"];
const INK: Color = Color::from_rgb(0.05, 0.07, 0.11);

pub struct DrawnDisc {
    pub centre: Vector2,
    pub radius: f32,
    pub texture: Option<Gd<Texture2D>>,
}

pub struct StickPicture {
    pub base: DrawnDisc,
    pub tip: DrawnDisc,
    pub pressed: bool,
    pub output: Vector2,
}

impl StickPicture {
    pub fn draw(&self, canvas: &mut Gd<Control>) {
        let state = usize::from(self.pressed);
        if !self.base.draw_skin(canvas, BASE_STYLES[state]) {
            self.draw_plain_base(canvas);
        }
        if !self.tip.draw_skin(canvas, TIP_STYLES[state]) {
            self.draw_plain_tip(canvas);
        }
    }

    /// Dark inside a light rim, so that it shows on any background.
    fn draw_plain_base(&self, canvas: &mut Gd<Control>) {
        let DrawnDisc { centre, radius, .. } = self.base;
        let line = (radius * 0.035).max(1.0);
        let light = Color::WHITE.with_alpha(if self.pressed { 0.7 } else { 0.5 });
        fill(canvas, centre, radius, INK.with_alpha(0.35));
        stroke(canvas, centre, radius - line, (0.0, TAU), line, light);
        for quarter in 0..4 {
            let out = Vector2::from_angle(quarter as f32 * FRAC_PI_2) * radius;
            let wing = out.orthogonal() * 0.09;
            let chevron = [out * 0.72 - wing, out * 0.8, out * 0.72 + wing];
            let points = PackedVector2Array::from(chevron.map(|point| centre + point));
            let chevron = canvas.draw_polyline_ex(&points, light);
            chevron.width(line).antialiased(true).done();
        }
        if self.output != Vector2::ZERO {
            let angle = self.output.angle();
            let glow = Color::WHITE.with_alpha(self.output.length());
            let span = (angle - 0.85, angle + 0.85);
            stroke(canvas, centre, radius - line, span, line * 2.2, glow);
        }
    }

    fn draw_plain_tip(&self, canvas: &mut Gd<Control>) {
        let DrawnDisc { centre, radius, .. } = self.tip;
        let shadow = centre + Vector2::DOWN * radius * 0.06;
        let face = Color::from_rgba(0.96, 0.97, 1.0, if self.pressed { 1.0 } else { 0.8 });
        fill(canvas, shadow, radius * 1.07, INK.with_alpha(0.25));
        fill(canvas, centre, radius, face);
        let (line, groove) = ((radius * 0.05).max(1.0), INK.with_alpha(0.14));
        stroke(canvas, centre, radius * 0.66, (0.0, TAU), line, groove);
    }
}

impl DrawnDisc {
    /// False when there is neither a texture nor a style to draw.
    fn draw_skin(&self, canvas: &mut Gd<Control>, style: &str) -> bool {
        let half = Vector2::splat(self.radius);
        let rect = Rect2::new(self.centre - half, half * 2.0);
        if let Some(texture) = &self.texture {
            canvas.draw_texture_rect(texture, rect, false);
        } else if let Some(style) = find_style(canvas, style) {
            canvas.draw_style_box(&style, rect);
        } else {
            return self.radius <= 0.0;
        }
        true
    }
}

/// A pressed style that is missing falls back to the normal one.
fn find_style(canvas: &Gd<Control>, name: &str) -> Option<Gd<StyleBox>> {
    [name, &name.replace("pressed", "normal")]
        .into_iter()
        .find(|name| canvas.has_theme_stylebox(*name))
        .and_then(|name| canvas.get_theme_stylebox(name))
}

fn fill(canvas: &mut Gd<Control>, centre: Vector2, radius: f32, color: Color) {
    let circle = canvas.draw_circle_ex(centre, radius, color);
    circle.antialiased(true).done();
}

fn stroke(
    canvas: &mut Gd<Control>,
    centre: Vector2,
    radius: f32,
    (from, to): (f32, f32),
    width: f32,
    color: Color,
) {
    let arc = canvas.draw_arc_ex(centre, radius, from, to, 64, color);
    arc.width(width).antialiased(true).done();
}

/// The engine lists and saves theme overrides only for the styles of its own classes.
pub fn style_properties(control: &Control) -> Vec<PropertyInfo> {
    use PropertyUsageFlags as Usage;
    let styles = BASE_STYLES.into_iter().chain(TIP_STYLES).map(|name| {
        let path = format!("theme_override_styles/{name}");
        let mut property = PropertyInfo::new_export::<Option<Gd<StyleBox>>>(&path);
        property.usage = Usage::EDITOR | Usage::CHECKABLE;
        if control.has_theme_stylebox_override(name) {
            property.usage = property.usage | Usage::STORAGE | Usage::CHECKED;
        }
        property
    });
    let group = PropertyInfo::new_group("Theme Overrides", "theme_override_");
    [group].into_iter().chain(styles).collect()
}
