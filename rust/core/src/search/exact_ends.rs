//! Where a path begins and ends among true walls.

use glam::DVec2;

use super::Snapshot;
use crate::cells::{Dir, Node, Segment};
use crate::smooth::{End, Point};
use crate::surface::{Footprint, centre_of, nearest_cell};
use crate::view::Part;

/// How much larger than the agent its footprint can be, as a share of its radius.
const ROUNDING: f64 = 0.08;
/// Pushes out of one wall after another; a sharp inside corner takes several.
const MOST_PUSHES: usize = 12;
/// In cells: a goal is moved this far at most, within a cell that has room at its centre.
const WITHIN_CELL: f64 = 0.75;

impl Snapshot {
    /// The place near `point` where the body touches no wall.
    pub(crate) fn spot_near(&self, footprint: &Footprint, point: Point) -> Option<Point> {
        let (viewed, mut spot) = (self.viewed(), point);
        let surface = viewed.surface();
        for _ in 0..MOST_PUSHES {
            let is_on_floor = surface.holds(spot.node, spot.at);
            let pushes = viewed
                .barriers(spot.node)
                .filter_map(|barrier| match is_on_floor {
                    true => footprint.way_out(barrier, spot.at),
                    false => footprint.way_to_front(barrier, spot.at),
                });
            let Some(push) = pushes.max_by(|a, b| {
                let order = a.length_squared().total_cmp(&b.length_squared());
                if is_on_floor { order } else { order.reverse() }
            }) else {
                return is_on_floor.then_some(spot);
            };
            let at = spot.at + push;
            let node = surface.walk(spot.node, spot.at, at).end()?;
            spot = Point { node, at };
        }
        None
    }

    /// Whether a body at `point` is no nearer to a wall than its size was rounded up by.
    fn all_but_fits(&self, point: Point, spot: Point) -> bool {
        point.at.distance(spot.at) <= self.radius * ROUNDING + 0.03
    }

    /// `point`, or the place just beside it if only rounding has put it too near a wall.
    pub(super) fn eased(&self, point: Point) -> Point {
        let spot = self
            .footprint()
            .and_then(|footprint| self.spot_near(footprint, point));
        spot.filter(|&spot| self.all_but_fits(point, spot))
            .unwrap_or(point)
    }

    /// The end at the place near `point` where the body fits, if a search can get there.
    pub(super) fn end_near(&self, footprint: &Footprint, point: Point) -> Option<End> {
        let (spot, sight) = (self.spot_near(footprint, point)?, self.sight());
        let is_seen = |&node: &Node| self.is_open(node) && sight.is_clear(spot, sight.stand(node));
        let is_round_a_corner =
            |&node: &Node| self.is_open(node) && sight.way_round(spot, sight.stand(node)).is_some();
        let own = Some(spot.node).filter(is_seen);
        let in_sight = || {
            nearest_cell(spot.at, 2, |centre| {
                sight
                    .surface()
                    .floor_across(spot.node, spot.at, centre)
                    .filter(is_seen)
            })
        };
        let round_a_corner = || {
            let beside = Dir::STRAIGHT.map(|side| sight.surface().beside(spot.node, side));
            let mut near = std::iter::once(spot.node).chain(beside.into_iter().flatten());
            near.find(is_round_a_corner).map(|node| End::at(node, spot))
        };
        (own.map(|node| End::at(node, spot)))
            .or_else(|| self.end_in_spare_part(spot))
            .or_else(|| in_sight().map(|node| End::at(node, spot)))
            .or_else(round_a_corner)
    }

    /// The end at the nearest cell that can be walked to from the spare part that holds `spot`.
    fn end_in_spare_part(&self, spot: Point) -> Option<End> {
        let (viewed, sight) = (self.viewed(), self.sight());
        let stand = |part: Part| Point {
            at: viewed.stand_in(part),
            ..spot
        };
        let parts = || viewed.spare_parts(spot.node);
        let part = (parts().find(|&part| sight.is_clear(spot, stand(part)))).or_else(|| {
            parts().find(|&part| sight.way_through(&[spot.node], spot, stand(part)).is_some())
        })?;
        let ways = viewed.ways_from(part, &self.sources.costs);
        let (node, _) = ways.ends().min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(End {
            spare_part: Some(part),
            ..End::at(node, spot)
        })
    }

    /// The start for a body at `point`, which first steps away from any wall that it overlaps.
    pub(super) fn exact_start(&self, footprint: &Footprint, point: Point) -> Option<End> {
        let end = self.end_near(footprint, point)?;
        Some(End {
            point,
            skips_spot: self.all_but_fits(point, end.point),
            ..end
        })
    }

    pub(super) fn exact_goal(&self, footprint: &Footprint, point: Point) -> Option<End> {
        let (end, viewed) = (self.end_near(footprint, point)?, self.viewed());
        let (spot, surface) = (end.point, viewed.surface());
        if spot == point {
            return Some(end);
        }
        let has_room =
            || surface.clearance(point.node, point.at, self.radius) >= self.radius - 0.002;
        if self.all_but_fits(point, spot) && has_room() {
            return Some(End {
                point,
                skips_spot: true,
                ..end
            });
        }
        let in_roomy_cell = self.is_open(point.node)
            && viewed.stand(point.node) == centre_of(point.node)
            && surface.holds(point.node, point.at)
            && point.at.distance(spot.at) <= WITHIN_CELL;
        (in_roomy_cell || self.all_but_fits(point, spot)).then_some(end)
    }

    /// The end in the cell of `node` that is as far towards `goal` as a straight line gets.
    pub(super) fn end_towards(&self, node: Node, goal: DVec2) -> End {
        let (viewed, stand) = (self.viewed(), self.sight().stand(node));
        let Some(footprint) = self.footprint() else {
            return End::at(node, stand);
        };
        let (line, corner) = (Segment::new(stand.at, goal), node.at().as_dvec2());
        let inside = line
            .shares_within(corner, corner + 1.0)
            .map_or(0.0, |shares| shares[1]);
        let met = viewed
            .barriers(node)
            .filter_map(|barrier| footprint.overlap(barrier, line));
        let free = met.map(|shares| shares[0]).fold(inside, f64::min);
        End::at(
            node,
            Point {
                node,
                at: line.at(free * 0.999),
            },
        )
    }
}
