//! Keeps what is drawn of a grid up to date.

use gridwalk::display::Agents;
use gridwalk::follow::{PathSource, Settings};
use gridwalk::search::Query;
use gridwalk::{Error, TickReport};

use super::grid_query::GridQuery;
use super::state::GridState;
use crate::debug::{Picture, Stage};

impl GridState {
    /// Runs each tick once the followers have moved, in the editor too.
    pub fn draw(&mut self, report: &TickReport) {
        let node = self
            .node()
            .filter(|_| self.drawing.is_wanted() && self.link.is_some());
        let Some(stage) = node.and_then(|node| Stage::showing(&node.to_node())) else {
            self.drawing.picture = None;
            return;
        };
        let (colouring, agents) = (self.drawing.colouring(), self.drawn_agents());
        self.drawing
            .picture
            .take_if(|picture| picture.stage() != stage);
        let picture = self
            .drawing
            .picture
            .get_or_insert_with(|| Picture::new(stage));
        let changed = [&report.moved_walls[..], &report.changed_cells].concat();
        picture.update_cells(&mut self.world.grid, &changed, colouring, &agents);
        picture.update_lines(&mut self.world, agents.narrowest());
    }

    /// `debug_query` with `debug_radius`.
    pub(super) fn drawn_query(&self) -> Result<Query, Error> {
        let mut query = GridQuery::read(self.stored.debug_query.as_ref(), &self.names.known)?;
        if self.drawing.radius > 0.0 {
            query.agent_radius = self.drawing.radius;
        }
        self.world.grid.check(&query).map(|()| query)
    }

    /// That query, with the sizes of the grid's followers if it has none of its own.
    pub fn drawn_agents(&self) -> Agents {
        let playing = self.world.crowd.iter().map(|(_, agent)| agent.settings());
        let playing = playing.filter(|settings| settings.source == PathSource::Grid);
        let edited = self.drawing.followers.iter().cloned();
        let followers = Vec::from_iter(playing.map(Settings::search_query).chain(edited));
        Agents::new(
            &self.world.grid,
            self.drawn_query().unwrap_or_default(),
            &followers,
        )
    }
}
