//! Turns a route over cells into points to walk through.
//!
//! No method loses clearance, leaves the floor or cuts across dearer terrain: each new line is
//! checked by [`Sight`]. Points are in the coordinates of nodes.

mod curve;
mod funnel;
mod heights;
mod sight;

use glam::DVec2;

pub(crate) use sight::Sight;
use sight::Toll;

use crate::cells::Node;

/// A cell where a route turns. It runs straight or diagonally from one to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Corner {
    pub node: Node,
    /// Whether a link leads here from the corner before.
    pub by_link: bool,
}

impl Corner {
    /// Leaves only the corners where the route does turn.
    pub fn drop_straight_runs(route: &mut Vec<Self>) {
        let mut kept = 0;
        for index in 0..route.len() {
            let corner = route[index];
            if let [.., before, last] = route[..kept]
                && !(last.by_link || corner.by_link)
                && (last.node.at() - before.node.at()).signum()
                    == (corner.node.at() - last.node.at()).signum()
            {
                kept -= 1;
            }
            route[kept] = corner;
            kept += 1;
        }
        route.truncate(kept);
    }
}

/// One end of a path.
#[derive(Clone, Copy, Debug)]
pub(crate) struct End {
    /// The end of the route: a cell where the agent has room.
    pub node: Node,
    /// The open floor at or nearest to `at`.
    pub floor: Node,
    pub at: DVec2,
}

impl End {
    pub fn centre_of(node: Node) -> Self {
        Self {
            node,
            floor: node,
            at: Point::centre_of(node).at,
        }
    }

    fn is_on_route(&self) -> bool {
        self.at.floor().as_ivec2() == self.node.at()
    }

    fn point(&self) -> Point {
        Point {
            node: self.floor,
            at: self.at,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Point {
    pub node: Node,
    pub at: DVec2,
}

impl Point {
    fn centre_of(node: Node) -> Self {
        Self {
            node,
            at: node.at().as_dvec2() + 0.5,
        }
    }
}

/// Smooths one stretch between links at a time, in reused memory.
#[derive(Default)]
pub(crate) struct Smoother {
    points: Vec<Point>,
    spare: Vec<Point>,
    /// Ends outside the cells with room, which are walked to directly.
    outside: [Option<Point>; 2],
    /// Of the line to each point from the one before.
    tolls: Vec<Toll>,
    funnel: funnel::Funnel,
    profile: heights::Profile,
}

impl Smoother {
    pub fn begin(&mut self, from: End, route: &[Corner], to: End) {
        self.outside = [from, to].map(|end| (!end.is_on_route()).then(|| end.point()));
        self.points.clear();
        self.points.extend(from.is_on_route().then(|| from.point()));
        self.points
            .extend(route.iter().map(|corner| Point::centre_of(corner.node)));
        self.points.extend(to.is_on_route().then(|| to.point()));
        self.points.dedup();
    }

    /// Goes from each point to a far one in sight. It probes at doubling distances, since a route
    /// over open ground can have hundreds of corners in sight.
    pub fn skip_corners(&mut self, sight: &Sight) {
        let Self { points, tolls, .. } = self;
        tolls.clear();
        if sight.costs.is_some() {
            tolls.extend(
                points
                    .windows(2)
                    .map(|pair| sight.toll(pair[0], pair[1]).unwrap_or_default()),
            );
        }
        let last = points.len() - 1;
        let (mut anchor, mut kept) = (0, 1);
        while anchor < last {
            let from = points[kept - 1];
            let sees = |index: usize| {
                sight.is_shortcut(
                    from,
                    points[index],
                    tolls.get(anchor..index).unwrap_or_default(),
                )
            };
            let (mut seen, mut hidden, mut stride) = (anchor + 1, last + 1, 1);
            while seen + 1 < hidden {
                let probe = if hidden > last {
                    (seen + stride).min(last)
                } else {
                    (seen + hidden) / 2
                };
                if sees(probe) {
                    seen = probe
                } else {
                    hidden = probe
                }
                stride *= 2;
            }
            points[kept] = points[seen];
            (anchor, kept) = (seen, kept + 1);
        }
        points.truncate(kept);
    }

    /// The points, with more wherever the floor strays over `tolerance` from the line's height.
    pub fn finish(&mut self, sight: &Sight, tolerance: f32) -> &[Point] {
        if sight.terrain.ground.has_heights() {
            self.profile
                .follow(sight, &self.points, tolerance, &mut self.spare);
            std::mem::swap(&mut self.points, &mut self.spare);
        }
        if let Some(first) = self.outside[0] {
            self.points.insert(0, first);
        }
        self.points.extend(self.outside[1]);
        &self.points
    }
}
