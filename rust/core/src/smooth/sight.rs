use glam::{DVec2, IVec2};

use super::Point;
use crate::cells::{Dir, Node};
use crate::view::{Costs, Room, Terrain};

/// In cells: what rounding may take from a distance.
const SLACK: f64 = 1e-4;

/// What a line costs, and the dearest terrain on it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Toll {
    total: f64,
    dearest: f64,
}

/// Tests straight lines for one agent.
///
/// Up to a radius of half a cell, a line is clear when no wall corner is within the radius. A wider
/// agent's view has closed the cells whose centres are too tight, so there the line must stay
/// among the centres of open cells.
pub(crate) struct Sight<'a> {
    pub terrain: Terrain<'a>,
    /// In cells.
    pub radius: f64,
    /// `None` when all terrain costs the same.
    pub costs: Option<&'a Costs>,
}

/// The corner of a cell that a diagonal move passes through.
pub(super) fn corner(node: Node, diagonal: Dir) -> DVec2 {
    (node.at() + diagonal.offset().max(IVec2::ZERO)).as_dvec2()
}

impl Sight<'_> {
    pub(super) fn is_wide(&self) -> bool {
        self.terrain.view.rules.room != Room::ANY
    }

    pub(super) fn moves(&self, node: Node) -> u8 {
        self.terrain.view.tile(self.terrain.ground, node).moves[node.slot()]
    }

    /// Follows the line from `from`, in the cell of `node`, calling `entered` with each further cell
    /// and the share of the line behind. Returns the last cell, or `None` when it is not clear.
    #[inline]
    pub fn trace(
        &self,
        mut node: Node,
        from: DVec2,
        to: DVec2,
        mut entered: impl FnMut(Node, f64),
    ) -> Option<Node> {
        let Terrain { ground, view } = self.terrain;
        let line = to - from;
        let (span, offset) = (line.abs(), to.floor().as_ivec2().saturating_sub(node.at()));
        let sign = IVec2::select(offset.cmplt(IVec2::ZERO), IVec2::NEG_ONE, IVec2::ONE);
        let [across, down, diagonal] = [sign * IVec2::X, sign * IVec2::Y, sign].map(Dir::towards);
        let mut left = offset.saturating_mul(sign);
        let mut to_edges = (corner(node, diagonal) - from) * sign.as_dvec2();
        // Which side of the line the next corner is on.
        let mut lean = to_edges.x * span.y - to_edges.y * span.x;
        let through_corner = 1e-9 * (span.x + span.y);
        let (per_span, length_squared) = (span.recip(), line.length_squared());
        let margin = if self.is_wide() {
            (0.5 - SLACK) * (span.x + span.y)
        } else {
            (self.radius - SLACK) * length_squared.sqrt()
        };
        loop {
            let tile = view.tile(ground, node);
            let moves = tile.moves[node.slot()];
            if moves < 0xf0 && margin > 0.0 {
                let grazes = |dir| {
                    let offset = corner(node, dir) - from;
                    offset.perp_dot(line).abs() < margin
                        && (SLACK..length_squared - SLACK).contains(&offset.dot(line))
                };
                if Dir::each(!moves & 0xf0).any(grazes) {
                    return None;
                }
            }
            let (dir, share) = match (left.x > 0, left.y > 0) {
                (false, false) => return Some(node),
                (true, true) if lean.abs() <= through_corner => (diagonal, to_edges.x * per_span.x),
                (true, more_rows) if lean < 0.0 || !more_rows => (across, to_edges.x * per_span.x),
                _ => (down, to_edges.y * per_span.y),
            };
            if moves & dir.bit() == 0 {
                return None;
            }
            if dir != down {
                (left.x, to_edges.x, lean) = (left.x - 1, to_edges.x + 1.0, lean + span.y);
            }
            if dir != across {
                (left.y, to_edges.y, lean) = (left.y - 1, to_edges.y + 1.0, lean - span.x);
            }
            node = tile.step(node, dir);
            entered(node, share);
        }
    }

    /// Whether the agent's whole radius is clear at `point`.
    pub(super) fn has_room(&self, point: Point) -> bool {
        self.moves(point.node) == u8::MAX
            || self.terrain.clearance(point.node, point.at, self.radius) >= self.radius - SLACK
    }

    /// A wide agent's line from a point off a cell's centre starts outside the area that
    /// [`Sight::trace`] vouches for, so its first cell and a half is measured.
    fn leaves_with_room(&self, from: Point, to: DVec2) -> bool {
        if !self.is_wide()
            || from == Point::centre_of(from.node)
            || self.moves(from.node) == u8::MAX
        {
            return true;
        }
        let needed = self.terrain.clearance(from.node, from.at, self.radius) - SLACK;
        (1..=12)
            .map(|eighths| from.at.move_towards(to, f64::from(eighths) / 8.0))
            .all(|at| {
                let node = self.terrain.walk(from.node, from.at, at, |_| {});
                node.is_some_and(|node| self.terrain.clearance(node, at, self.radius) >= needed)
            })
    }

    /// `None` when the line is not clear.
    pub(super) fn toll(&self, from: Point, to: Point) -> Option<Toll> {
        let Some(costs) = self.costs else {
            return (self.trace(from.node, from.at, to.at, |_, _| {}) == Some(to.node))
                .then(Toll::default);
        };
        let cost_of = |node: Node| {
            costs.of(self.terrain.view.tile(self.terrain.ground, node).class[node.slot()])
        };
        let (mut cost, mut since) = (cost_of(from.node), 0.0);
        let mut toll = Toll {
            total: 0.0,
            dearest: cost,
        };
        let end = self.trace(from.node, from.at, to.at, |node, share| {
            toll.total += cost * (share - since);
            (cost, since) = (cost_of(node), share);
            toll.dearest = if cost > toll.dearest {
                cost
            } else {
                toll.dearest
            };
        });
        toll.total = (toll.total + cost * (1.0 - since)) * from.at.distance(to.at);
        (end == Some(to.node)).then_some(toll)
    }

    /// Whether the line is clear, and no dearer in all or in any part than the lines that it replaces.
    pub(super) fn is_shortcut(&self, from: Point, to: Point, replaced: &[Toll]) -> bool {
        let Some(toll) = self.toll(from, to) else {
            return false;
        };
        toll.is_within(Toll::sum(replaced.iter().copied()), 1.0 + 1e-9)
            && self.ends_have_room(from, to)
    }

    pub(super) fn ends_have_room(&self, from: Point, to: Point) -> bool {
        self.leaves_with_room(from, to.at) && self.leaves_with_room(to, from.at)
    }

    /// `None` unless every line is clear.
    pub(super) fn toll_along(&self, points: &[Point]) -> Option<Toll> {
        points.windows(2).try_fold(Toll::default(), |sum, pair| {
            Some(Toll::sum([sum, self.toll(pair[0], pair[1])?].into_iter()))
        })
    }
}

impl Toll {
    pub fn sum(tolls: impl Iterator<Item = Self>) -> Self {
        tolls.fold(Self::default(), |sum, toll| Self {
            total: sum.total + toll.total,
            dearest: sum.dearest.max(toll.dearest),
        })
    }

    /// Whether it enters nothing dearer than `other` does, and costs at most `factor` times as much.
    pub fn is_within(self, other: Self, factor: f64) -> bool {
        self.total <= other.total * factor && self.dearest <= other.dearest
    }
}
