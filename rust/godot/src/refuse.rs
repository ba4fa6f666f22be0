//! How a bad call is reported: one error that names the call and the argument.

use std::fmt::Display;

use godot::prelude::*;

pub const MAIN_THREAD: &str = "the main thread; use call_deferred()";

/// The value, or `None` after printing why `call` was refused.
pub fn reported<T>(call: &str, result: Result<T, impl Display>) -> Option<T> {
    result
        .inspect_err(|error| godot_error!("Gridwalk: {call}: {error}."))
        .ok()
}

/// Whether `valid`. If not, says that the argument `name` of `call` must be as `needs` says.
pub fn require(call: &str, valid: bool, name: &'static str, needs: &'static str) -> bool {
    reported(call, gridwalk::Error::unless(valid, name, needs)).is_some()
}

/// Whether this thread may use `node`. If not, says so.
pub fn may_touch(call: &str, node: &Node) -> bool {
    let allowed = godot::init::is_main_thread() || !node.is_inside_tree();
    require(call, allowed, "the calling thread", MAIN_THREAD)
}
