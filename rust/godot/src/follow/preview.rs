//! What a follower would ask of a grid, even in the editor or before its first tick.

use std::collections::HashMap;

use godot::prelude::*;
use gridwalk::search::Query;

use super::body::Body;
use super::follower::Follower;
use super::options::SOURCE_GRID;
use crate::grid::GridQuery;

impl Follower {
    /// `None` unless it has a body and may search `grid`.
    pub fn search_query_on(
        &self,
        grid: &Gd<Node>,
        terrain_names: &HashMap<String, u8>,
    ) -> Option<Query> {
        let options = self.options.borrow();
        let may_search = options.path_source == SOURCE_GRID
            && self.is_2d == grid.is_class("Node2D")
            && (options.grid.get::<Node>()).is_none_or(|chosen| chosen == *grid);
        Body::parent_of(&self.node()?, self.is_2d).filter(|_| may_search)?;
        Some(self.search_query(terrain_names))
    }

    /// The `query` property with the body's size, as they are now.
    pub(super) fn search_query(&self, terrain_names: &HashMap<String, u8>) -> Query {
        let options = self.options.borrow();
        let resource = options.query.0.clone().map(Gd::cast::<GridQuery>);
        let query = GridQuery::read(resource.as_ref(), terrain_names).unwrap_or_default();
        options
            .settings(self.measure(), query, false)
            .search_query()
    }
}
