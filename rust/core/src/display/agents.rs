//! Whom a grid is drawn for.

use crate::grid::Grid;
use crate::search::{Query, Snapshot};

/// The agent that the user chose, or else the extremes among the scene's followers.
#[derive(Clone, Debug, PartialEq)]
pub struct Agents {
    /// Never empty, and the narrowest is first.
    queries: Vec<Query>,
    are_followers: bool,
}

impl Default for Agents {
    fn default() -> Self {
        Self::one(Query::default())
    }
}

fn least_radius(query: &Query) -> f32 {
    query.agent_box.map_or(query.agent_radius, |axes| {
        axes.x_axis.length().min(axes.y_axis.length())
    })
}

/// The second number breaks ties.
type Score = fn(&Query) -> (f32, f32);

/// The agents that score highest by one of these are drawn for. Each costs a view of the grid, so a
/// crowd of all sizes must not get one apiece.
const EXTREMES: [Score; 4] = [
    |query| (-least_radius(query), -query.agent_height),
    |query| (least_radius(query), query.agent_height),
    |query| (query.agent_radius, query.agent_height),
    |query| (query.agent_height, least_radius(query)),
];

impl Agents {
    /// Just the agent of `query`.
    pub fn one(query: Query) -> Self {
        Self {
            queries: vec![query],
            are_followers: false,
        }
    }

    /// Only the sizes of `followers` count, and only if `chosen` has no size of its own.
    pub fn new(grid: &Grid, chosen: Query, followers: &[Query]) -> Self {
        let usable = || followers.iter().filter(|query| grid.check(query).is_ok());
        if chosen.agent_radius > 0.0 || chosen.agent_height > 0.0 || usable().next().is_none() {
            return Self::one(chosen);
        }
        let mut queries = Vec::new();
        for score in EXTREMES {
            let best = usable().reduce(|a, b| if score(b) > score(a) { b } else { a });
            let sized = best.map(|best| Query {
                agent_radius: best.agent_radius,
                agent_height: best.agent_height,
                agent_box: best.agent_box,
                ..chosen.clone()
            });
            queries.extend(sized.filter(|query| !queries.contains(query)));
        }
        Self {
            queries,
            are_followers: true,
        }
    }

    /// Cells are coloured for this one, so that no way which somebody can take looks shut.
    pub fn narrowest(&self) -> &Query {
        &self.queries[0]
    }

    /// The width of [`Self::narrowest`], in world units.
    pub fn narrowest_width(&self) -> f32 {
        2.0 * least_radius(self.narrowest())
    }

    /// Each size that is drawn for.
    pub fn all(&self) -> &[Query] {
        &self.queries
    }

    /// Whether the sizes come from followers.
    pub fn are_followers(&self) -> bool {
        self.are_followers
    }

    /// In the order of [`Self::all`].
    pub fn snapshots(&self, grid: &mut Grid) -> Vec<Snapshot> {
        Vec::from_iter(self.queries.iter().map(|query| grid.snapshot(query)))
    }
}
