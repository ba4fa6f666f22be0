//! The part of the sticks' input handling that has to see the whole window.

use std::collections::HashMap;

use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::notify::NodeNotification;
use godot::classes::{
    BaseButton, Control, InputEvent, InputEventMouse, InputEventMouseButton, InputEventMouseMotion,
    Range, SubViewportContainer, Viewport,
};
use godot::global::{MouseButton, MouseButtonMask};
use godot::prelude::*;

use super::actions::{action_from_stick, is_menu_action_from_stick};
use super::pointer::{MOUSE, Phase, Pointer};

const NAME: &str = "GridwalkTouchRelay";
/// A place where letting go of a button does not click it.
const NOWHERE: Vector2 = Vector2::new(-1e6, -1e6);

/// Lets buttons be pressed while an on-screen stick is held. The first stick to be touched adds
/// one to its window.
// Buttons only listen to the mouse, and the engine gives the mouse to the first finger down. While
// that finger is on a stick, this lends the mouse to another. As the window's last child it also
// hears of a lifted finger before any script can swallow the event.
#[derive(GodotClass)]
#[class(init, internal, base = Node)]
pub struct GridwalkTouchRelay {
    base: Base<Node>,
    /// The finger that has the engine's mouse is not using it.
    mouse_is_spare: bool,
    borrower: Option<i32>,
    sending: bool,
    watches: Vec<RelayWatch>,
    shielded: Vec<Gd<Control>>,
    /// The fingers that are down, as far as it has heard.
    fingers: Vec<i32>,
    /// The actions that sticks hold, by name and device, with their strengths.
    actions: HashMap<(StringName, i32), f32>,
}

struct RelayWatch {
    finger: i32,
    on_end: Box<dyn Fn(Phase)>,
}

#[godot_api]
impl INode for GridwalkTouchRelay {
    #[func(gd_self)]
    fn input(mut this: Gd<Self>, event: Gd<InputEvent>) {
        let Some(mut viewport) = this.get_viewport() else {
            return;
        };
        match Pointer::read(&event) {
            Some(pointer) if pointer.is_emulated_mouse() => {
                let withheld = this.bind_mut().withholds_mouse(pointer.phase);
                if withheld {
                    viewport.set_input_as_handled();
                }
            }
            Some(pointer) if !pointer.emulated && pointer.phase != Phase::Moved => {
                Self::end_watches(&mut this, Some(pointer.finger), pointer.phase);
            }
            None if is_menu_action_from_stick(&event) => this.bind_mut().shield_focus(&viewport),
            _ => {}
        }
    }

    fn on_notification(&mut self, what: NodeNotification) {
        use NodeNotification as N;
        if matches!(what, N::WM_WINDOW_FOCUS_OUT | N::APPLICATION_PAUSED) {
            self.mouse_is_spare = false;
            self.fingers.clear();
            if self.borrower.take().is_some() {
                self.run_deferred_gd(|mut this| Self::send(&mut this, Phase::Canceled, NOWHERE));
            }
        }
    }
}

impl GridwalkTouchRelay {
    /// The relay of the window that shows `stick`.
    pub fn of(stick: &Gd<Control>) -> Option<Gd<Self>> {
        let mut window = stick.get_window()?;
        if let Some(relay) = window.try_get_node_as(NAME) {
            return Some(relay);
        }
        let mut relay = Self::new_alloc();
        relay.set_name(NAME);
        relay.set_process_mode(ProcessMode::ALWAYS);
        let internal = InternalMode::BACK;
        window.add_child_ex(&relay).internal(internal).done();
        // The signal comes before the touch is dispatched, where the engine's own mouse event would.
        let this = relay.clone();
        window.signals().window_input().connect(move |event| {
            if this.is_instance_valid() {
                Self::hear_window(this.clone(), &event);
            }
        });
        Some(relay)
    }

    /// The greatest strength with which a stick in the window of `node` holds `action`.
    pub fn strength_from_sticks(node: &Node, action: &StringName) -> f32 {
        let relay = node
            .get_window()
            .and_then(|window| window.try_get_node_as::<Self>(NAME));
        relay.map_or(0.0, |relay| {
            let relay = relay.bind();
            let held = relay.actions.iter().filter(|((name, _), _)| name == action);
            held.fold(0.0, |most, (_, &strength)| strength.max(most))
        })
    }

    /// Says that the engine's mouse went down on a stick.
    pub fn spare_mouse(&mut self) {
        self.mouse_is_spare = true;
    }

    /// Calls `on_end` when `finger` lifts, is canceled, or lands again with no lift reported.
    pub fn watch(&mut self, finger: i32, on_end: impl Fn(Phase) + 'static) {
        self.watches.retain(|watch| watch.finger != finger);
        self.note_finger(finger, true);
        let on_end = Box::new(on_end);
        self.watches.push(RelayWatch { finger, on_end });
    }

    /// Whether to hide an event of the engine's mouse, which would drag the lent one off its button.
    fn withholds_mouse(&mut self, phase: Phase) -> bool {
        if self.sending {
            return false;
        }
        let lent = self.borrower.is_some();
        match phase {
            Phase::Down => self.mouse_is_spare = lent,
            Phase::Up | Phase::Canceled => self.mouse_is_spare = false,
            Phase::Moved => {}
        }
        lent || self.mouse_is_spare
    }

    /// Keeps a stick's `ui_left` and the like from the focused control. They would move a slider,
    /// or take the focus from a button and so cancel its press.
    fn shield_focus(&mut self, viewport: &Gd<Viewport>) {
        self.shielded.retain(Gd::is_instance_valid);
        let focused = viewport.gui_get_focus_owner();
        let Some(control) = focused.filter(|control| !self.shielded.contains(control)) else {
            return;
        };
        let mut this = control.clone();
        control.signals().gui_input().connect(move |event| {
            if is_menu_action_from_stick(&event) {
                this.accept_event();
            }
        });
        self.shielded.push(control);
    }

    fn note_finger(&mut self, finger: i32, is_down: bool) {
        self.fingers.retain(|&other| other != finger);
        self.fingers.extend(is_down.then_some(finger));
    }

    /// Those of `finger`, or all.
    fn end_watches(this: &mut Gd<Self>, finger: Option<i32>, phase: Phase) {
        let is_meant = |watch: &mut RelayWatch| finger.is_none_or(|finger| watch.finger == finger);
        let ended: Vec<_> = this.bind_mut().watches.extract_if(.., is_meant).collect();
        for watch in ended {
            (watch.on_end)(phase);
        }
    }

    /// `event` is as the system sent it, in window pixels.
    fn hear_window(mut this: Gd<Self>, event: &Gd<InputEvent>) {
        if let Some(action) = action_from_stick(event) {
            let (key, actions) = (
                (action.get_action(), action.get_device()),
                &mut this.bind_mut().actions,
            );
            match action.is_pressed() {
                true => actions.insert(key, action.get_strength()),
                false => actions.remove(&key),
            };
        }
        let Some(mut touch) = Pointer::read_from_window(event)
            .filter(|touch| !touch.emulated && touch.finger != MOUSE)
        else {
            return;
        };
        if touch.phase == Phase::Canceled {
            // iOS renumbers the fingers at a cancel, so one that names none may mean any.
            let named = Some(touch.finger).filter(|finger| this.bind().fingers.contains(finger));
            touch.finger = named.or(this.bind().borrower).unwrap_or(touch.finger);
            Self::end_watches(&mut this, named, Phase::Canceled);
        }
        if this.is_instance_valid() {
            this.bind_mut().note_finger(
                touch.finger,
                matches!(touch.phase, Phase::Down | Phase::Moved),
            );
            Self::lend_mouse(this, touch);
        }
    }

    fn lend_mouse(mut this: Gd<Self>, touch: Pointer) {
        let Some(window) = this.get_window() else {
            return;
        };
        let (spare, borrower) = (this.bind().mouse_is_spare, this.bind().borrower);
        if borrower == Some(touch.finger) {
            if touch.phase != Phase::Moved {
                this.bind_mut().borrower = None;
            }
            match touch.phase {
                Phase::Moved | Phase::Up => Self::send(&mut this, touch.phase, touch.position),
                Phase::Down | Phase::Canceled => Self::send(&mut this, Phase::Canceled, NOWHERE),
            }
        } else if spare && borrower.is_none() && touch.phase == Phase::Down {
            Self::push(&mut this, motion(false), touch.position);
            if hovers_widget(&window.upcast()) {
                this.bind_mut().borrower = Some(touch.finger);
                Self::send(&mut this, Phase::Down, touch.position);
            }
        }
    }

    fn send(this: &mut Gd<Self>, phase: Phase, position: Vector2) {
        if phase != Phase::Down {
            Self::push(this, motion(true), position);
        }
        if phase != Phase::Moved {
            let mut click = InputEventMouseButton::new_gd();
            click.set_button_index(MouseButton::LEFT);
            click.set_pressed(phase == Phase::Down);
            if phase == Phase::Down {
                click.set_button_mask(MouseButtonMask::LEFT);
            }
            Self::push(this, click.upcast(), position);
        }
    }

    fn push(this: &mut Gd<Self>, mut event: Gd<InputEventMouse>, position: Vector2) {
        let Some(mut window) = this.get_window() else {
            return;
        };
        event.set_device(InputEvent::DEVICE_ID_EMULATION);
        event.set_position(position);
        event.set_global_position(position);
        this.bind_mut().sending = true;
        window.push_input(&event);
        this.bind_mut().sending = false;
    }
}

fn motion(button_down: bool) -> Gd<InputEventMouse> {
    let mut motion = InputEventMouseMotion::new_gd();
    if button_down {
        motion.set_button_mask(MouseButtonMask::LEFT);
    }
    motion.upcast()
}

/// The viewports that `control` shows.
fn viewports_in(control: &Gd<Control>) -> Vec<Gd<Viewport>> {
    match control.clone().try_cast::<SubViewportContainer>() {
        Ok(container) => (container.get_children().iter_shared())
            .filter_map(|child| child.try_cast().ok())
            .collect(),
        Err(_) => Vec::new(),
    }
}

/// Whether the mouse is over a button or a slider, or over a picture or label inside one.
fn hovers_widget(viewport: &Gd<Viewport>) -> bool {
    let hovered = viewport.gui_get_hovered_control();
    std::iter::successors(hovered, |control| control.get_parent_control()).any(|control| {
        control.clone().try_cast::<BaseButton>().is_ok()
            || control.clone().try_cast::<Range>().is_ok()
            || viewports_in(&control).iter().any(hovers_widget)
    })
}
