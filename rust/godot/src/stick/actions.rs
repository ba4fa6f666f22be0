//! Presses input actions as a device would. `Input.action_press` never reaches `_input`, and
//! `Input.action_release` would also let go of a key that is held down.

use godot::classes::{Input, InputEvent, InputEventAction, InputMap};
use godot::prelude::*;

/// The engine keeps an action's state for each device, so each finger poses as its own, far above
/// the numbers of real ones.
const FIRST_DEVICE: i32 = 0x4757_0000;
const DEVICES: i32 = 0x1_0000;

/// The left, right, up and down actions that one stick holds down.
#[derive(Default)]
pub struct HeldActions {
    held: [Option<PressedAction>; 4],
}

#[derive(PartialEq)]
struct PressedAction {
    action: StringName,
    device: i32,
    strength: f32,
}

impl HeldActions {
    /// The events that bring the actions to `strengths`. Releases come first, so that opposite
    /// actions are never down together.
    pub fn update(
        &mut self,
        finger: Option<i32>,
        actions: [&StringName; 4],
        strengths: [f32; 4],
    ) -> Vec<Gd<InputEventAction>> {
        let (mut events, mut presses) = (Vec::new(), Vec::new());
        for ((held, action), strength) in self.held.iter_mut().zip(actions).zip(strengths) {
            let wanted = finger
                .filter(|_| strength > 0.0 && InputMap::singleton().has_action(action))
                .map(|finger| PressedAction {
                    action: action.clone(),
                    device: FIRST_DEVICE + finger.rem_euclid(DEVICES),
                    strength,
                });
            if *held == wanted {
                continue;
            }
            let stays_down = |old: &PressedAction| {
                let new = wanted.as_ref();
                new.is_some_and(|new| new.action == old.action && new.device == old.device)
            };
            let released = held.take().filter(|old| !stays_down(old));
            events.extend(released.map(|old| old.event(0.0)));
            presses.extend(wanted.as_ref().map(|new| new.event(strength)));
            *held = wanted;
        }
        events.append(&mut presses);
        events
    }
}

impl PressedAction {
    fn event(&self, strength: f32) -> Gd<InputEventAction> {
        let mut event = InputEventAction::new_gd();
        event.set_device(self.device);
        event.set_action(&self.action);
        event.set_pressed(strength > 0.0);
        event.set_strength(strength);
        event
    }
}

/// `event`, if a stick sent it.
pub fn action_from_stick(event: &Gd<InputEvent>) -> Option<Gd<InputEventAction>> {
    let is_own = (FIRST_DEVICE..FIRST_DEVICE + DEVICES).contains(&event.get_device());
    is_own.then(|| event.clone().try_cast().ok())?
}

/// Whether a stick sent `event` for one of the actions that also work menus.
pub fn is_menu_action_from_stick(event: &Gd<InputEvent>) -> bool {
    action_from_stick(event).is_some_and(|event| event.get_action().begins_with("ui_"))
}

/// Lets go of the actions that `click` has pressed, and returns the first.
pub fn release_clicked_actions(click: &Gd<InputEvent>) -> Option<StringName> {
    let (map, mut input) = (InputMap::singleton(), Input::singleton());
    let is_clicked = |action: &StringName| map.event_is_action(click, action);
    let clicked = Vec::from_iter(map.clone().get_actions().iter_shared().filter(is_clicked));
    clicked
        .iter()
        .for_each(|action| input.action_release(action));
    clicked.into_iter().next()
}
