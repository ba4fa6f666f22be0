//! Which way a member should go: straight to its goal, along its trail or down its field.

use glam::{DVec2, Vec2};

use super::ground::Footing;
use super::guides::{Goal, Guide};
use super::member::{Activity, Member, Request};
use super::step::Surroundings;
use super::trail::TrailEnd;
use crate::cells::{Dir, Node, Segment};
use crate::search::{Exit, FieldCell, GradientField, direction_of};
use crate::smooth::Point;
use crate::surface::centre_of;

/// In cells: a goal this near is looked for, and walked to in a straight line.
const IN_SIGHT: f64 = 4.0;
/// The same where that line might cross costlier terrain.
const IN_SIGHT_AMONG_COSTS: f64 = 1.5;
/// For how many ticks a member on open ground goes by what its field said last.
const WAY_HOLDS: u8 = 5;
/// Ticks between two looks at a trail near which the grid has changed.
const REVIEW_TICKS: usize = 16;
/// A chased target may stray this share of its distance before a trail to it is searched again.
const TARGET_DRIFT: f32 = 0.2;

#[derive(Clone, Copy)]
pub(super) enum Course {
    /// `left` is the distance to where it must not overshoot.
    Onward {
        way: Vec2,
        left: f32,
        is_short: bool,
    },
    /// Straight to where its way ends.
    Last {
        way: Vec2,
        left: f32,
        is_short: bool,
    },
    Link(Node),
    /// It has no way for now.
    Unknown,
}

impl Course {
    pub fn along(way: Vec2, is_short: bool) -> Self {
        Self::Onward {
            way,
            left: f32::INFINITY,
            is_short,
        }
    }

    fn ending_at(point: Point, member: &Member, footing: Footing, is_short: bool) -> Self {
        let (way, left) = (footing.plane.of_cells(point.at) - member.at()).normalize_and_length();
        Self::Last {
            way,
            left,
            is_short,
        }
    }

    /// It may leave a request with `member`.
    #[inline(never)]
    pub fn of(
        member: &mut Member,
        here: Point,
        guide: &Guide,
        goal: Goal,
        (footing, around): (Footing, &Surroundings),
        rank: &mut f32,
    ) -> Self {
        if member.has_place() {
            *rank = member.rank;
            if let Some(course) = Self::on_trail(member, here, goal, footing, around) {
                return course;
            }
        } else if guide.offers_place(member)
            && around.settings.stopping_distance == 0.0
            && footing.is_clear(here, goal.point)
        {
            member.request = Some(Request::Place);
        }
        let range = if footing.snapshot.mixed_costs {
            IN_SIGHT_AMONG_COSTS
        } else {
            IN_SIGHT
        };
        if here.at.distance_squared(goal.point.at) < range * range
            && footing.is_clear(here, goal.point)
        {
            member.trail = None;
            *rank = (here.at.distance(goal.point.at) * footing.snapshot.cheapest) as f32;
            return Self::ending_at(goal.point, member, footing, false);
        }
        if member.trail.is_some()
            && let Some(course) = Self::on_trail(member, here, goal, footing, around)
        {
            return course;
        }
        let Some(fields) = &guide.fields else {
            member.request = Some(Request::Trail);
            return Self::Unknown;
        };
        let cell = fields
            .read(here.node)
            .filter(|_| is_in_main_part(here, footing));
        let Some((cell, field)) = cell else {
            if fields.is_at_rest()
                && footing.snapshot.is_open(here.node)
                && fields.read(here.node).is_none()
            {
                member.request = Some(Request::WiderField);
                return Self::Unknown;
            }
            let course = Self::towards_field(here, |node| Some(fields.read(node)?.0), footing);
            if course.is_none() && fields.is_at_rest() {
                member.request = Some(Request::Trail);
            }
            return course.unwrap_or(Self::Unknown);
        };
        *rank = fields.cost_of(cell, field);
        if let Exit::Step(dir, lean) = cell.exit {
            let along = (here.at - centre_of(here.node))
                .as_vec2()
                .dot(direction_of(dir, lean).normalize());
            *rank -= along * footing.snapshot.cheapest as f32;
        }
        match cell.exit {
            Exit::None
                if cell.is_short()
                    && (guide.is_waited_for() || fields.is_current(goal.point.node)) =>
            {
                Self::ending_at(footing.stand(here.node), member, footing, true)
            }
            Exit::None | Exit::Byway => {
                member.request = Some(Request::Trail);
                Self::Unknown
            }
            _ => {
                member.way_holds = if member.is_on_plain && !cell.is_short() {
                    WAY_HOLDS
                } else {
                    0
                };
                Self::down_field(here, cell, field, footing)
            }
        }
    }

    #[inline]
    fn down_field(here: Point, cell: FieldCell, field: &GradientField, footing: Footing) -> Self {
        let Exit::Step(dir, lean) = cell.exit else {
            return field.link_from(here.node).map_or(Self::Unknown, Self::Link);
        };
        let mut way = direction_of(dir, lean).as_dvec2();
        let tile = footing.snapshot.tile(here.node);
        let moves = tile.moves[here.node.slot()];
        if !footing.is_in_the_open(here.node)
            && moves & dir.bit() != 0
            && meets_wall(here, (dir, moves), way, footing)
        {
            way = footing.stand(tile.step(here.node, dir)).at - here.at;
        }
        Self::along(
            footing.plane.of_cells(way).normalize_or_zero(),
            cell.is_short(),
        )
    }

    /// From a sliver of a cell, which no field knows, to the best cell in sight beside it.
    #[cold]
    fn towards_field(
        here: Point,
        cell_at: impl Fn(Node) -> Option<FieldCell>,
        footing: Footing,
    ) -> Option<Self> {
        let surface = footing.snapshot.surface();
        let beside = Dir::each(u8::MAX).filter_map(|dir| {
            let node = surface.floor_across(
                here.node,
                here.at,
                centre_of(here.node) + dir.offset().as_dvec2(),
            )?;
            Some((cell_at(node)?, footing.stand(node)))
                .filter(|&(_, stand)| footing.is_clear(here, stand))
        });
        let (cell, stand) = beside.min_by(|a, b| a.0.cost.total_cmp(&b.0.cost))?;
        Some(Self::along(
            footing
                .plane
                .of_cells(stand.at - here.at)
                .normalize_or_zero(),
            cell.is_short(),
        ))
    }

    /// `None` once the trail has led back to the field, or is of no more use.
    fn on_trail(
        member: &mut Member,
        here: Point,
        goal: Goal,
        footing: Footing,
        around: &Surroundings,
    ) -> Option<Self> {
        let mut trail = member.trail.take()?;
        let (snapshot, radius) = (footing.snapshot, member.radius);
        let offset_to = |point: Point| footing.plane.of_cells(point.at - here.at);
        while let [.., after, next] = trail.waypoints[..] {
            let distance = offset_to(next.point).length();
            // Many may crowd round one corner, and need not each stand on it.
            let is_passed = distance < 0.05 * radius
                || distance < 3.0 * radius && after.by_link
                || distance < 6.0 * radius && footing.is_clear(here, after.point);
            if !is_passed || next.by_link {
                break;
            }
            trail.waypoints.pop();
        }
        let next = *trail.waypoints.last()?;
        let (way, left) = offset_to(next.point).normalize_and_length();
        if next.by_link {
            trail.waypoints.pop();
            member.trail = Some(trail);
            return Some(Self::Link(next.point.node));
        }
        let is_last = trail.waypoints.len() == 1;
        let drift = (TARGET_DRIFT * member.feet.distance(goal.feet)).max(radius);
        let is_reviewed = member.activity == Activity::Packed
            || (around.tick + member.id.slot()).is_multiple_of(REVIEW_TICKS);
        trail.is_doubted |= around
            .changed
            .iter()
            .any(|&cells| cells.intersects(trail.columns));
        let is_outdated = match trail.end {
            TrailEnd::Field if is_last && left < 2.0 * radius => return None,
            TrailEnd::Field | TrailEnd::Place => false,
            TrailEnd::Short if is_reviewed && trail.version != snapshot.version() => true,
            _ => trail.aim.distance(goal.feet) > drift,
        };
        if is_outdated
            || is_reviewed
                && std::mem::take(&mut trail.is_doubted)
                && !trail.is_clear(here, footing)
        {
            member.request = Some(Request::Trail);
        }
        let is_short = trail.end == TrailEnd::Short;
        let ends = is_last && trail.end != TrailEnd::Field && !is_outdated;
        member.trail = Some(trail);
        Some(match ends {
            true => Self::Last {
                way,
                left,
                is_short,
            },
            false => Self::Onward {
                way,
                left,
                is_short,
            },
        })
    }
}

/// A thin wall can cut a cell in parts, and its field cell is for the main one.
#[inline]
fn is_in_main_part(here: Point, footing: Footing) -> bool {
    footing.snapshot.footprint().is_none()
        || footing
            .snapshot
            .viewed()
            .spare_parts(here.node)
            .next()
            .is_none()
        || footing.is_clear(here, footing.stand(here.node))
}

/// Whether going `way` for about a cell would run into a wall, where `dir` is one of the `moves`.
#[inline]
fn meets_wall(here: Point, (dir, moves): (Dir, u8), way: DVec2, footing: Footing) -> bool {
    let snapshot = footing.snapshot;
    if let Some(footprint) = snapshot.footprint() {
        // It may graze a wall, and slide along it.
        let ahead = here.at + way * 0.75;
        let line = Segment::new(ahead, ahead + way * 0.01);
        let mut barriers = snapshot.viewed().barriers(here.node);
        return barriers.any(|barrier| footprint.may_overlap(barrier, line));
    }
    let offset = here.at - centre_of(here.node);
    let is_in_line =
        |flank: Dir| offset.dot((flank.offset() - dir.offset()).as_dvec2()) > 0.5 - snapshot.radius;
    !dir.is_diagonal()
        && dir
            .flanks()
            .into_iter()
            .any(|flank| moves & flank.bit() == 0 && is_in_line(flank))
}
