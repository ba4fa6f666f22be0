use glam::{IVec2, Vec3};

use crate::view::LinkEdge;

/// How a search ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    /// The path ends at the goal.
    Found,
    /// It ends as near to the goal as the agent can get, or as a search limit allowed.
    Partial,
    /// There is no path, and the query allows no partial one or there is nowhere to start.
    Unreachable,
    /// The grid has no cells yet.
    #[default]
    NotBaked,
    /// A point is not finite, the start is outside the grid, or the query is bad.
    Invalid,
}

/// A link that a path takes, from `points[index]` to the next point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PathLink {
    /// Where it starts in the path's points. It ends at the next.
    pub index: usize,
    /// The link's own [`tag`](crate::grid::Link::tag).
    pub tag: u64,
    /// Its [`width`](crate::grid::Link::width).
    pub width: f32,
    /// Its [`arc_height`](crate::grid::Link::arc_height).
    pub arc_height: f32,
}

impl PathLink {
    pub(super) fn over(edge: &LinkEdge, index: usize) -> Self {
        Self {
            index,
            tag: edge.link.tag,
            width: edge.link.width,
            arc_height: edge.link.arc_height,
        }
    }
}

/// One answer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path {
    /// How the search ended.
    pub status: Status,
    /// Turning points in the world, both ends included. Empty when there is no path.
    pub points: Vec<Vec3>,
    /// Of the cell route before smoothing, in world units, measured in the grid's plane.
    pub cost: f32,
    /// Of `points`.
    pub length: f32,
    /// The links that it takes, in order.
    pub links: Vec<PathLink>,
    /// Which of several goals it reaches.
    pub goal: Option<usize>,
    /// How many cells the search expanded.
    pub expanded: u32,
    /// The cells where the route turns, and whether a link leads to each.
    pub(crate) corners: Vec<(IVec2, bool)>,
}

impl Path {
    /// A path with no points.
    pub fn none(status: Status) -> Self {
        Self {
            status,
            ..Self::default()
        }
    }

    pub(super) fn measure(&mut self) {
        self.length = self
            .points
            .windows(2)
            .map(|pair| pair[0].distance(pair[1]))
            .sum();
    }

    /// Its `links`, without those that stand for one-way edges.
    pub fn true_links(&self) -> impl Iterator<Item = &PathLink> {
        self.links
            .iter()
            .filter(|link| link.tag != crate::cells::Link::PASSAGE_TAG)
    }

    /// Every cell of the route before smoothing.
    pub fn cells(&self) -> Vec<IVec2> {
        let mut cells: Vec<IVec2> = Vec::new();
        for &(corner, by_link) in &self.corners {
            match cells.last().copied().filter(|_| !by_link) {
                Some(from) => {
                    let offset = corner - from;
                    cells.extend(
                        (1..=offset.abs().max_element())
                            .map(|steps| from + offset.signum() * steps),
                    );
                }
                None => cells.push(corner),
            }
        }
        cells
    }
}
