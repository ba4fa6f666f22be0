//! The editor's plugin, which loads with the library.
//!
//! [`plugin`] hands the editor's calls to a [`state`]. The tools work in the core's world space
//! through a [`view`], so one implementation serves the 2D and the 3D editor.

mod any_grid;
mod gizmos;
mod handles;
mod help;
mod history;
mod legend;
mod outlines;
mod painting;
mod plugin;
mod pointer;
mod probing;
mod rescaling;
mod state;
mod toolbar;
mod view;
mod watch;
