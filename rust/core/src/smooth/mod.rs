//! Turns a route over cells into points to walk through.
//!
//! No method loses clearance, leaves the floor or cuts across costlier terrain: each new line is
//! checked by [`Sight`]. Points are in the coordinates of nodes.

mod curve;
mod heights;
mod pivots;
mod sight;
mod sweep;
mod taut;
mod thread;

use glam::DVec2;

pub(crate) use sight::Sight;
use sight::Toll;

use crate::cells::Node;
use crate::view::Part;

/// A cell where a route turns. It runs straight or diagonally from one to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Corner {
    pub node: Node,
    /// Whether a link or a byway leads here from the corner before.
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
    /// The end itself, with the open floor at or nearest to it.
    pub point: Point,
    /// Where lines are tested from. The way between this and `point` is walked directly.
    pub spot: Option<Point>,
    /// The two are so near that the path need not visit `spot`.
    pub skips_spot: bool,
    /// The spare part that `spot` is in, when the way to `node` has to be found from there.
    pub spare_part: Option<Part>,
}

impl End {
    pub fn at(node: Node, point: Point) -> Self {
        Self {
            node,
            point,
            spot: Some(point),
            skips_spot: false,
            spare_part: None,
        }
    }

    /// For a point that has no room, or is not known to have.
    pub fn beside(node: Node, point: Point) -> Self {
        Self {
            spot: None,
            ..Self::at(node, point)
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Point {
    pub node: Node,
    pub at: DVec2,
}

/// Smooths one stretch between links at a time, in reused memory.
#[derive(Default)]
pub(crate) struct Smoother {
    points: Vec<Point>,
    spare: Vec<Point>,
    /// Of the line to each point from the one before.
    tolls: Vec<Toll>,
    knots: taut::Knots,
    profile: heights::Profile,
}

impl Smoother {
    /// Starts on the line that `fill` lists.
    pub fn begin(&mut self, fill: impl FnOnce(&mut Vec<Point>)) {
        self.points.clear();
        fill(&mut self.points);
        self.points.dedup();
    }

    /// Keeps every corner, and adds the turns that true walls force between them.
    pub fn keep_corners(&mut self, sight: &Sight) {
        std::mem::swap(&mut self.points, &mut self.spare);
        self.points.clear();
        self.points.push(self.spare[0]);
        for pair in self.spare.windows(2) {
            sight.thread(pair[0], pair[1], &mut self.points);
        }
    }

    /// Goes from each point to a far one in sight. It probes at doubling distances, since a route
    /// over open ground can have hundreds of corners in sight.
    pub fn skip_corners(&mut self, sight: &Sight) {
        std::mem::swap(&mut self.points, &mut self.spare);
        let (points, kept, tolls) = (&self.spare, &mut self.points, &mut self.tolls);
        tolls.clear();
        if sight.costs.is_some() {
            tolls.extend(
                points
                    .windows(2)
                    .map(|pair| sight.toll(pair[0], pair[1]).unwrap_or_default()),
            );
        }
        let last = points.len() - 1;
        let mut anchor = 0;
        kept.clear();
        kept.push(points[0]);
        while anchor < last {
            let from = points[anchor];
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
            match seen == anchor + 1 {
                true => sight.thread(from, points[seen], kept),
                false => kept.push(points[seen]),
            }
            anchor = seen;
        }
    }

    /// The points, with more wherever the floor strays over `tolerance` from the line's height.
    pub fn finish(&mut self, sight: &Sight, [from, to]: [End; 2], tolerance: f32) -> &[Point] {
        if sight.viewed.ground.has_heights() {
            self.profile
                .follow(sight, &self.points, tolerance, &mut self.spare);
            std::mem::swap(&mut self.points, &mut self.spare);
        }
        if from.spot != Some(from.point) {
            let skipped = usize::from(from.skips_spot && self.points.len() > 1);
            self.points.splice(..skipped, [from.point]);
        }
        if to.spot != Some(to.point) {
            let skipped = usize::from(to.skips_spot && self.points.len() > 1);
            self.points
                .splice(self.points.len() - skipped.., [to.point]);
        }
        &self.points
    }
}
