//! What true walls leave of the cells for one body.
//!
//! Each wall denies a convex area to the body's centre, and is listed in the cells that this area
//! touches (`raster`). What those areas leave of a cell decides whether it is open, and which of its
//! sides can be crossed (`passage`). So a search reads move masks here as anywhere, and only the
//! lines of the finished path are tested against the walls (`margins`). What the moves leave out
//! of cells that are cut in several parts is found by `part_graph`, and searched as `byways`.

mod byways;
mod margins;
mod part_graph;
mod passage;
mod raster;

pub(crate) use byways::{Byways, Part};
pub(crate) use margins::Margins;
pub(super) use part_graph::PartGraph;
pub(super) use raster::Raster;
