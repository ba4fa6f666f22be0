use glam::{DVec2, IVec2};

use super::Point;
use crate::cells::{Dir, Node, Segment, cell_at};
use crate::surface::{Barrier, Footprint, Surface, centre_of};
use crate::view::{Costs, OPEN_BLOCK, Room, Size, Viewed};

/// In cells: what rounding may take from a distance.
const SLACK: f64 = 1e-4;

/// What a line costs, and the costliest terrain on it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Toll {
    total: f64,
    pub costliest: f64,
}

/// Tests straight lines for one agent.
///
/// Up to a radius of half a cell, a line is clear when no wall corner is within the radius. A wider
/// agent's view has closed the cells whose centres are too tight, so there the line must stay
/// among the centres of open cells. On exact ground the body is swept against the walls themselves.
pub(crate) struct Sight<'a> {
    pub viewed: Viewed<'a>,
    /// In cells.
    pub radius: f64,
    /// `None` when all terrain costs the same.
    pub costs: Option<&'a Costs>,
}

/// What a line runs into.
#[derive(Clone, Copy)]
pub(super) enum Blocker<'a> {
    Wall(&'a Barrier),
    /// A side of a cell, or with a diagonal, the corner that it passes through.
    Move(Node, Dir),
}

/// The corner of a cell that a diagonal move passes through.
pub(super) fn corner(node: Node, diagonal: Dir) -> DVec2 {
    (node.at() + diagonal.offset().max(IVec2::ZERO)).as_dvec2()
}

/// How many cells along each axis a line goes on inside the block of `node`. It has `left` cells to
/// go the way of `sign`, covers `span`, and meets the cell's next edges at the shares `exits`.
#[inline]
pub(super) fn steps_in_block(
    node: Node,
    sign: IVec2,
    left: IVec2,
    exits: DVec2,
    span: DVec2,
) -> IVec2 {
    let inside = node.at() & (OPEN_BLOCK - 1);
    let room = IVec2::select(sign.cmplt(IVec2::ZERO), inside, OPEN_BLOCK - 1 - inside);
    // Along an axis that the line does not move on, a share is infinite or not a number.
    let shares = exits + room.as_dvec2() / span;
    let leaves = shares.x.min(shares.y).min(1.0);
    let crossed = ((leaves - exits) * span + 1.0).as_ivec2();
    crossed.clamp(IVec2::ZERO, room.min(left))
}

impl<'a> Sight<'a> {
    fn is_wide(&self) -> bool {
        matches!(self.viewed.view.rules.size, Size::Whole(room) if room != Room::ANY)
    }

    #[inline]
    pub fn surface(&self) -> Surface<'a> {
        self.viewed.surface()
    }

    #[inline]
    pub fn footprint(&self) -> Option<&'a Footprint> {
        self.viewed.view.footprint.as_ref()
    }

    #[inline]
    pub fn stand(&self, node: Node) -> Point {
        let at = self.viewed.stand(node);
        Point { node, at }
    }

    pub fn is_clear(&self, from: Point, to: Point) -> bool {
        let end = self.trace_to_blocker::<true>(from.node, from.at, to.at, |_, _| {});
        end.is_ok_and(|end| end == to.node)
    }

    pub(super) fn moves(&self, node: Node) -> u8 {
        self.viewed.view.tile(self.viewed.ground, node).moves[node.slot()]
    }

    /// Follows the line from `from`, in the cell of `node`, calling `entered` with each further cell
    /// and the share of the line behind. Returns the last cell, or `None` when it is not clear.
    #[inline]
    pub fn trace(
        &self,
        node: Node,
        from: DVec2,
        to: DVec2,
        entered: impl FnMut(Node, f64),
    ) -> Option<Node> {
        self.trace_to_blocker::<false>(node, from, to, entered).ok()
    }

    /// As [`Self::trace`], with what the line costs. Terrain that is costlier than `costliest` blocks too.
    pub(super) fn trace_within(
        &self,
        from: Point,
        to: DVec2,
        costliest: f64,
    ) -> Result<(Node, Toll), Blocker<'a>> {
        let Some(costs) = self.costs else {
            let end = self.trace_to_blocker::<true>(from.node, from.at, to, |_, _| {})?;
            return Ok((end, Toll::default()));
        };
        let cost_of = |node: Node| costs.of(self.viewed.ground.terrain(node));
        let (mut cost, mut since) = (cost_of(from.node), 0.0);
        let (mut last, mut refused) = (from.node, None);
        let mut toll = Toll {
            total: 0.0,
            costliest: cost,
        };
        let end = self.trace_to_blocker::<true>(from.node, from.at, to, |node, share| {
            if cost_of(node) != cost {
                toll.total += cost * (share - since);
                (cost, since) = (cost_of(node), share);
                toll.costliest = toll.costliest.max(cost);
                if cost > costliest && refused.is_none() {
                    refused = Some(Blocker::Move(last, Dir::towards(node.at() - last.at())));
                }
            }
            last = node;
        });
        toll.total = (toll.total + cost * (1.0 - since)) * from.at.distance(to);
        Ok((refused.map_or(end, Err)?, toll))
    }

    #[inline]
    pub(super) fn is_costlier(&self, node: Node, allowed: Toll) -> bool {
        self.costs
            .is_some_and(|costs| costs.of(self.viewed.ground.terrain(node)) > allowed.costliest)
    }

    /// With `LEAPS`, `entered` hears only of cells that may differ in cost from the one before.
    #[inline]
    fn trace_to_blocker<const LEAPS: bool>(
        &self,
        mut node: Node,
        from: DVec2,
        to: DVec2,
        mut entered: impl FnMut(Node, f64),
    ) -> Result<Node, Blocker<'a>> {
        if let Some(footprint) = self.footprint() {
            return self.sweep::<LEAPS>(footprint, node, Segment::new(from, to), entered);
        }
        let Viewed { ground, view } = self.viewed;
        let line = to - from;
        let (span, offset) = (line.abs(), cell_at(to).saturating_sub(node.at()));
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
        let mut tile = view.tile(ground, node);
        loop {
            if LEAPS && tile.is_in_open_block(node) {
                let steps = steps_in_block(node, sign, left, to_edges * per_span, span);
                (node, left, to_edges) = (
                    node.moved(steps * sign),
                    left - steps,
                    to_edges + steps.as_dvec2(),
                );
                lean = to_edges.perp_dot(span);
            }
            let moves = tile.moves[node.slot()];
            if moves < 0xf0 && margin > 0.0 {
                let grazes = |&dir: &Dir| {
                    let offset = corner(node, dir) - from;
                    offset.perp_dot(line).abs() < margin
                        && (SLACK..length_squared - SLACK).contains(&offset.dot(line))
                };
                if let Some(dir) = Dir::each(!moves & 0xf0).find(grazes) {
                    return Err(Blocker::Move(node, dir));
                }
            }
            let (dir, share) = match (left.x > 0, left.y > 0) {
                (false, false) => return Ok(node),
                (true, true) if lean.abs() <= through_corner => (diagonal, to_edges.x * per_span.x),
                (true, more_rows) if lean < 0.0 || !more_rows => (across, to_edges.x * per_span.x),
                _ => (down, to_edges.y * per_span.y),
            };
            if moves & dir.bit() == 0 {
                return Err(Blocker::Move(node, dir));
            }
            if dir != down {
                (left.x, to_edges.x, lean) = (left.x - 1, to_edges.x + 1.0, lean + span.y);
            }
            if dir != across {
                (left.y, to_edges.y, lean) = (left.y - 1, to_edges.y + 1.0, lean - span.x);
            }
            let next = tile.step(node, dir);
            if !next.shares_tile(node) {
                tile = view.tile(ground, next);
            }
            node = next;
            entered(node, share);
        }
    }

    /// Whether the agent's whole radius is clear at `point`.
    pub(super) fn has_room(&self, point: Point) -> bool {
        // On exact ground, tracing a line tests its ends too.
        self.footprint().is_some()
            || self.moves(point.node) == u8::MAX
            || self.surface().clearance(point.node, point.at, self.radius) >= self.radius - SLACK
    }

    /// A wide agent's line from a point off a cell's centre starts outside the area that
    /// [`Sight::trace`] vouches for, so its first cell and a half is measured.
    fn leaves_with_room(&self, from: Point, to: DVec2) -> bool {
        if !self.is_wide() || from.at == centre_of(from.node) || self.moves(from.node) == u8::MAX {
            return true;
        }
        let needed = self.surface().clearance(from.node, from.at, self.radius) - SLACK;
        (1..=12)
            .map(|eighths| from.at.move_towards(to, f64::from(eighths) / 8.0))
            .all(|at| {
                let node = self.surface().walk(from.node, from.at, at).end();
                node.is_some_and(|node| self.surface().clearance(node, at, self.radius) >= needed)
            })
    }

    /// `None` when the line is not clear.
    pub(super) fn toll(&self, from: Point, to: Point) -> Option<Toll> {
        let (end, toll) = self.trace_within(from, to.at, f64::INFINITY).ok()?;
        (end == to.node).then_some(toll)
    }

    /// Whether the line is clear, and no costlier in all or in any part than the lines that it replaces.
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
            costliest: sum.costliest.max(toll.costliest),
        })
    }

    /// Whether it enters nothing costlier than `other` does, and costs at most `factor` times as much.
    pub fn is_within(self, other: Self, factor: f64) -> bool {
        self.total <= other.total * factor && self.costliest <= other.costliest
    }
}
