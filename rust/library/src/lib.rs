//! The library that Godot loads.
//!
//! Link-time optimisation works at the level of the last crate. Were that the binding, which is
//! optimised for size, the core's loops would lose their vector instructions.

extern crate gridwalk_godot;

#[cfg(target_os = "android")]
mod stay_loaded;
