//! How a bad call is reported: one error that names the call and the argument.

use std::fmt::Display;

use godot::prelude::*;

pub const MAIN_THREAD: &str = "the main thread; use call_deferred()";

/// The value, or `None` after printing why `call` was refused.
pub fn reported<T>(call: &str, result: Result<T, impl Display>) -> Option<T> {
    result.inspect_err(|error| report(call, error)).ok()
}

#[cold]
fn report(call: &str, error: &dyn Display) {
    godot_error!("Gridwalk: {call}: {error}.");
}

/// What a value must be, if it is not.
pub type Checked = Result<(), &'static str>;

pub fn must(is_valid: bool, needs: &'static str) -> Checked {
    is_valid.then_some(()).ok_or(needs)
}

/// Whether `is_valid`. If not, says that the argument `name` of `call` must be as `needs` says.
pub fn require(call: &str, is_valid: bool, name: &str, needs: &str) -> bool {
    if !is_valid {
        godot_error!("Gridwalk: {call}: {name} must be {needs}.");
    }
    is_valid
}

/// As [`require`], for a check that has been made.
pub fn require_that(call: &str, name: &str, check: Checked) -> bool {
    require(call, check.is_ok(), name, check.err().unwrap_or_default())
}

/// Whether this thread may use `node`. If not, says so.
pub fn may_touch(call: &str, node: &Node) -> bool {
    let allowed = godot::init::is_main_thread() || !node.is_inside_tree();
    require(call, allowed, "the calling thread", MAIN_THREAD)
}
