//! What both stick classes do. Everything that can run a script runs with the node unbound.

use glam::{Vec2, vec2};
use godot::classes::notify::ControlNotification;
use godot::classes::{
    Control, Curve, DisplayServer, Engine, Input, InputEvent, InputMap, Os, Texture2D,
};
use godot::obj::{Bounds, WithBaseField, bounds};
use godot::prelude::*;
use gridwalk::stick::{Mode, Settings, Snap, Stick, StickEvent, action_strengths, keep_inside};

use super::actions::{HeldActions, release_clicked_actions};
use super::draw::{DrawnDisc, StickPicture};
use super::pointer::{MOUSE, Phase, Pointer};
use super::relay::GridwalkTouchRelay;
use super::screen_buttons::is_on_pressed_button;
use crate::refuse::may_touch;

/// Seconds between two looks at the safe area. Turning a phone over moves it, and sends no resize.
const SAFE_AREA_INTERVAL: f32 = 0.25;

#[derive(Default)]
pub struct StickState {
    pub stick: Stick,
    actions: HeldActions,
    listening: bool,
    warned_of_actions: bool,
    warned_of_clicks: bool,
    /// Where the base rested when it was last drawn.
    drawn_rest: Vector2,
    /// Seconds since that was checked.
    since_rest_check: f32,
}

/// A copy of the node's properties.
pub struct Properties {
    pub mode: Mode,
    pub snap: Snap,
    pub base_radius: f32,
    pub tip_radius: f32,
    pub dead_zone: f32,
    pub clamp_zone: f32,
    pub rest_ratio: Vector2,
    pub smooth_time: f32,
    pub response_curve: Option<Gd<Curve>>,
    pub actions: [StringName; 4],
    pub only_when_touched: bool,
    pub touchscreen_only: bool,
    pub use_safe_area: bool,
    pub safe_area_override: Rect2,
    /// In milliseconds.
    pub haptic_pulse: Option<i32>,
    pub base_texture: Option<Gd<Texture2D>>,
    pub tip_texture: Option<Gd<Texture2D>>,
}

pub trait Joystick:
    WithBaseField + Inherits<Control> + Bounds<Declarer = bounds::DeclUser>
{
    fn state(&mut self) -> &mut StickState;
    fn properties(&self) -> Properties;
}

pub fn to_godot(vector: Vec2) -> Vector2 {
    Vector2::new(vector.x, vector.y)
}

fn to_core(vector: Vector2) -> Vec2 {
    vec2(vector.x, vector.y)
}

fn is_mobile() -> bool {
    Os::singleton().has_feature("mobile")
}

impl Properties {
    /// The centre of the base while nobody holds it.
    pub fn rest(&self, control: &Control) -> Vector2 {
        let centre = control.get_size() * self.rest_ratio;
        self.safe_area(control).map_or(centre, |area| {
            let (min, max) = (to_core(area.position), to_core(area.end()));
            to_godot(keep_inside(to_core(centre), self.base_radius, min, max))
        })
    }

    /// The part of the window that no notch or rounded corner hides, in the control's own space.
    fn safe_area(&self, control: &Control) -> Option<Rect2> {
        if !self.use_safe_area || !control.is_inside_tree() {
            return None;
        }
        let area = if self.safe_area_override.has_area() {
            self.safe_area_override
        } else if is_mobile() {
            let display = DisplayServer::singleton();
            let mut area = display.get_display_safe_area();
            area.position -= display.window_get_position();
            area.to_rect2()
        } else {
            return None;
        };
        let to_window = control.get_viewport()?.get_screen_transform()
            * control.get_global_transform_with_canvas();
        (area.has_area() && to_window.determinant().is_normal())
            .then(|| to_window.affine_inverse() * area)
    }

    fn is_switched_off(&self) -> bool {
        self.touchscreen_only
            && !Engine::singleton().is_editor_hint()
            && !DisplayServer::singleton().is_touchscreen_available()
    }

    /// Whether a touch at `point` is the stick's. Any other goes to whatever lies behind it.
    pub fn catches(&self, control: &Control, point: Vector2) -> bool {
        let in_area = Rect2::new(Vector2::ZERO, control.get_size()).contains_point(point);
        let offset = (point - self.rest(control)).abs();
        let on_base = offset.x.max(offset.y) <= self.base_radius;
        !self.is_switched_off() && (on_base || in_area && self.mode != Mode::Fixed)
    }
}

/// Whether [`notified`] has anything to do.
pub fn heeds(what: ControlNotification) -> bool {
    use ControlNotification as N;
    interrupts(what)
        || matches!(
            what,
            N::ENTER_TREE
                | N::DRAW
                | N::INTERNAL_PROCESS
                | N::VISIBILITY_CHANGED
                | N::TRANSFORM_CHANGED
                | N::WM_SIZE_CHANGED
        )
}

/// After these, the lift of the finger may never be reported.
fn interrupts(what: ControlNotification) -> bool {
    use ControlNotification as N;
    matches!(
        what,
        N::EXIT_TREE
            | N::PAUSED
            | N::DISABLED
            | N::WM_WINDOW_FOCUS_OUT
            | N::APPLICATION_FOCUS_OUT
            | N::APPLICATION_PAUSED
    )
}

/// Notifications and a signal stand in for `_draw`, `_process` and `_gui_input`, which a script
/// on the node would replace.
pub fn notified<T: Joystick>(node: Gd<T>, what: ControlNotification) {
    use ControlNotification as N;
    let mut control = node.clone().upcast::<Control>();
    match what {
        N::ENTER_TREE => listen(node),
        N::DRAW => draw(node),
        N::INTERNAL_PROCESS => {
            // A thumb does not slow down with the game.
            let delta = control.get_process_delta_time() / Engine::singleton().get_time_scale();
            follow_safe_area(node.clone(), delta as f32);
            change(node, |stick, settings| {
                stick.advance(delta as f32, settings.smooth_time);
                Vec::new()
            });
        }
        N::TRANSFORM_CHANGED | N::WM_SIZE_CHANGED => control.queue_redraw(),
        N::VISIBILITY_CHANGED if control.is_visible_in_tree() => {}
        N::EXIT_TREE if node.clone().bind_mut().state().stick.finger().is_some() => {
            cancel(node);
            // Or its releases would wait a frame, and undo what the next scene's stick has pressed.
            Input::singleton().call_deferred("flush_buffered_events", &[]);
        }
        _ => cancel(node),
    }
}

pub fn cancel<T: Joystick>(node: Gd<T>) {
    change(node, |stick, _| stick.cancel());
}

fn follow_safe_area<T: Joystick>(mut node: Gd<T>, delta: f32) {
    let mut control = node.clone().upcast::<Control>();
    let mut bound = node.bind_mut();
    bound.state().since_rest_check += delta;
    if bound.state().since_rest_check >= SAFE_AREA_INTERVAL {
        bound.state().since_rest_check = 0.0;
        if bound.properties().rest(&control) != bound.state().drawn_rest {
            control.queue_redraw();
        }
    }
}

fn listen<T: Joystick>(mut node: Gd<T>) {
    let listening = std::mem::replace(&mut node.bind_mut().state().listening, true);
    if listening || Engine::singleton().is_editor_hint() {
        return;
    }
    let mut control = node.clone().upcast::<Control>();
    control.set_notify_transform(true);
    control.set_process_internal(is_mobile());
    control.signals().gui_input().connect(move |event| {
        if let Some(pointer) = Pointer::read(&event) {
            if (pointer.finger, pointer.phase) == (MOUSE, Phase::Down) {
                take_click(node.clone(), &event, pointer.emulated);
            }
            point(node.clone(), pointer);
        }
    });
}

/// The engine has pressed the click's actions before any node hears of it. They can be let go of,
/// but that they were just pressed cannot be undone.
fn take_click<T: Joystick>(mut node: Gd<T>, click: &Gd<InputEvent>, is_from_finger: bool) {
    if let Some(action) = release_clicked_actions(click).filter(|_| is_from_finger)
        && !std::mem::replace(&mut node.bind_mut().state().warned_of_clicks, true)
    {
        godot_warn!(
            "Gridwalk: joystick: a finger that lands on the stick also clicks, which presses \"{action}\" for one frame. Bind its mouse button to Device 0 in place of All Devices, or turn off the project setting input_devices/pointing/emulate_mouse_from_touch."
        );
    }
}

fn point<T: Joystick>(node: Gd<T>, pointer: Pointer) {
    let (finger, at) = (pointer.finger, to_core(pointer.position));
    match pointer.phase {
        Phase::Down if pointer.is_emulated_mouse() => {
            if let Some(mut relay) = GridwalkTouchRelay::of(&node.upcast()) {
                relay.bind_mut().spare_mouse();
            }
        }
        // An emulated event always has a real twin.
        _ if pointer.emulated => {}
        Phase::Down => press(node, pointer),
        Phase::Moved => change(node, |stick, settings| stick.drag(finger, at, settings)),
        Phase::Up | Phase::Canceled => end(node, finger, pointer.phase),
    }
}

fn press<T: Joystick>(mut node: Gd<T>, pointer: Pointer) {
    let control = node.clone().upcast::<Control>();
    let properties = node.bind().properties();
    let held = node.bind_mut().state().stick.finger().is_some();
    // A child that passes its input on can bring a touch from outside.
    if held
        || !properties.catches(&control, pointer.position)
        || is_on_pressed_button(&control, pointer.position)
    {
        return;
    }
    warn_of_unknown_actions(node.bind_mut().state(), &properties);
    let (finger, id) = (pointer.finger, node.instance_id());
    if let Some(mut relay) = GridwalkTouchRelay::of(&control) {
        relay.bind_mut().watch(finger, move |phase| {
            if let Ok(node) = Gd::<T>::try_from_instance_id(id) {
                end(node, finger, phase);
            }
        });
    }
    let (at, rest) = (to_core(pointer.position), properties.rest(&control));
    change(node, |stick, settings| {
        stick.press(finger, at, to_core(rest), settings)
    });
}

fn end<T: Joystick>(node: Gd<T>, finger: i32, phase: Phase) {
    change(node, |stick, _| match phase {
        Phase::Up => stick.lift(finger),
        _ if stick.finger() == Some(finger) => stick.cancel(),
        _ => Vec::new(),
    });
}

fn warn_of_unknown_actions(state: &mut StickState, properties: &Properties) {
    let unknown = (properties.actions.iter())
        .find(|action| !action.is_empty() && !InputMap::singleton().has_action(*action));
    if let Some(action) = unknown.filter(|_| !state.warned_of_actions) {
        state.warned_of_actions = true;
        godot_warn!(
            "Gridwalk: joystick: there is no input action \"{action}\". Add it under Project Settings > Input Map, or clear the property."
        );
    }
}

/// Applies `step` to the stick, then tells the actions, the screen and the listeners.
fn change<T: Joystick>(
    mut node: Gd<T>,
    step: impl FnOnce(&mut Stick, &Settings) -> Vec<StickEvent>,
) {
    let mut control = node.clone().upcast::<Control>();
    let properties = node.bind().properties();
    let curve = properties.response_curve.as_ref();
    let settings = Settings {
        mode: properties.mode,
        area: to_core(control.get_size()),
        reach: properties.base_radius * properties.clamp_zone,
        dead_zone: properties.dead_zone,
        snap: properties.snap,
        smooth_time: properties.smooth_time,
        // A new curve has no points yet, and would switch the stick off.
        response: &|tilt| match curve.filter(|curve| curve.get_point_count() > 0) {
            Some(curve) => curve.sample(tilt),
            None => tilt,
        },
    };

    let mut bound = node.bind_mut();
    let StickState { stick, actions, .. } = bound.state();
    let before = (stick.base_and_tip(), stick.output());
    let events = step(stick, &settings);
    let looks_different = before != (stick.base_and_tip(), stick.output());
    let finger = stick.finger();
    let strengths = action_strengths(stick.output());
    let action_events = actions.update(finger, properties.actions.each_ref(), strengths);
    drop(bound);

    if looks_different {
        control.set_process_internal(finger.is_some() || is_mobile());
        control.queue_redraw();
    }
    for event in action_events {
        // With accumulation off, a handler runs right here and may let go of the stick.
        let let_go = !node.is_instance_valid() || node.bind_mut().state().stick.finger() != finger;
        if !(let_go && event.is_pressed()) {
            Input::singleton().parse_input_event(&event);
        }
    }
    for event in events {
        if control.is_instance_valid() {
            announce(&mut control, event, properties.haptic_pulse);
        }
    }
}

fn announce(control: &mut Gd<Control>, event: StickEvent, haptic_pulse: Option<i32>) {
    let (signal, vector) = match event {
        StickEvent::Pressed => ("pressed", None),
        StickEvent::Released(vector) => ("released", Some(vector)),
        StickEvent::Tapped => ("tapped", None),
        StickEvent::Flicked(vector) => ("flicked", Some(vector)),
        StickEvent::FlickCanceled => ("flick_canceled", None),
        StickEvent::Detent => {
            let Some(milliseconds) = haptic_pulse else {
                return;
            };
            let mut input = Input::singleton();
            input.vibrate_handheld_ex().duration_ms(milliseconds).done();
            ("vibrated", None)
        }
    };
    let argument = vector.map(|vector| to_godot(vector).to_variant());
    control.emit_signal(signal, argument.as_slice());
}

/// The centres of the base and the tip.
pub fn base_and_tip(stick: &Stick, properties: &Properties, control: &Control) -> [Vector2; 2] {
    if !may_touch("joystick", control) {
        return Default::default();
    }
    match stick.base_and_tip() {
        Some((base, tip)) => [base, tip].map(to_godot),
        None => [properties.rest(control); 2],
    }
}

fn draw<T: Joystick>(mut node: Gd<T>) {
    let mut control = node.clone().upcast::<Control>();
    let properties = node.bind().properties();
    let stick = node.bind_mut().state().stick.clone();
    node.bind_mut().state().drawn_rest = properties.rest(&control);
    let pressed = stick.finger().is_some();
    let waiting = properties.only_when_touched && !pressed && !Engine::singleton().is_editor_hint();
    if waiting || properties.is_switched_off() {
        return;
    }
    let [base, tip] = base_and_tip(&stick, &properties, &control);
    let picture = StickPicture {
        base: DrawnDisc {
            centre: base,
            radius: properties.base_radius,
            texture: properties.base_texture,
        },
        tip: DrawnDisc {
            centre: tip,
            radius: properties.tip_radius,
            texture: properties.tip_texture,
        },
        pressed,
        output: to_godot(stick.output()),
    };
    picture.draw(&mut control);
}
