//! What a follower in the editor would ask of a grid.

use std::collections::HashMap;

use godot::prelude::*;
use gridwalk::search::Query;

use super::Follower;
use super::body::Body;
use super::nodes::follower_of;
use super::options::SOURCE_GRID;
use crate::grid::GridQuery;

/// `None` unless `node` is a follower that has a body and may search `grid`.
pub fn search_query_on(
    node: &Gd<Node>,
    grid: &Gd<Node>,
    terrain_names: &HashMap<String, u8>,
) -> Option<Query> {
    let follower: &Follower = &*follower_of(node)?;
    let options = follower.options.borrow();
    let may_search = options.path_source == SOURCE_GRID
        && follower.flat == grid.is_class("Node2D")
        && (options.grid.get::<Node>()).is_none_or(|chosen| chosen == *grid);
    Body::parent_of(node, follower.flat).filter(|_| may_search)?;
    let resource = options.query.0.clone().map(Gd::cast::<GridQuery>);
    let query = GridQuery::read(resource.as_ref(), terrain_names).unwrap_or_default();
    let settings = options.settings(follower.measure(), query, false);
    Some(settings.search_query())
}
