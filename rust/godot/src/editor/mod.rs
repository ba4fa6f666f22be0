//! The editor's plugin, which loads with the library.
//!
//! [`plugin`] hands the editor's calls to a [`workbench`]. The tools work in the core's world space
//! through a [`lens`], so one implementation serves the 2D and the 3D editor.

mod gizmos;
mod handles;
mod history;
mod legend;
mod lens;
mod outlines;
mod painting;
mod plugin;
mod pointer;
mod probing;
mod rescaling;
mod toolbar;
mod watch;
mod workbench;
