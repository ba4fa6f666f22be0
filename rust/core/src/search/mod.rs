//! Answers questions about one [`Snapshot`] of a grid.

mod beeline;
mod blocked;
mod ends;
mod estimate;
mod exact_ends;
mod find;
mod flow;
mod gradient;
mod hexagon_landmarks;
mod hexagon_run;
mod hexagon_steps;
mod hexagons;
mod hierarchy;
mod jump;
mod landmarks;
mod links;
mod nearest;
mod path;
mod places;
mod points;
mod query;
mod queue;
mod reach;
mod run;
mod scratch;
mod sight;
mod snapshot;
mod step;
mod table_jumps;
mod visits;

pub(crate) use flow::FlowField;
pub(crate) use gradient::{Exit, FieldCell, GradientField, direction_of};
pub(crate) use hexagon_landmarks::HexagonLandmarks;
pub(crate) use hierarchy::Hierarchy;
pub(crate) use landmarks::Landmarks;
pub use path::{Path, PathLink, Status};
pub use query::{Algorithm, Heuristic, Query, Smoothing};
pub use run::Step;
pub use sight::{MOST_CELLS_SEEN, Opacity, RayHit};
pub use snapshot::Snapshot;
pub(crate) use snapshot::Sources;

/// A cost counts as lower than another only when it is below this share of it. Equal routes add
/// their steps in different orders, and must not reopen each other.
const NOT_ROUNDING: f64 = 1.0 - 1e-12;
