//! Giving orders, and hearing how they ended.

use glam::{Vec2, Vec3};

use super::Horde;
use super::ground::Footing;
use super::guides::Destination;
use super::member::Activity;
use super::roster::MemberId;
use super::settings::check_point;
use crate::Error;
use crate::follow::Outcome;
use crate::grid::Grid;
use crate::ordering::OrderBy;
use crate::search::{Exit, direction_of};

/// What a field says of one place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flow {
    /// In the world. Of unit length, or zero at the goal.
    pub direction: Vec3,
    /// Of the way to the goal, in world units. Infinite when `direction` only leads near to it.
    pub cost: f32,
}

impl Horde {
    /// Sends them to `point`, where they gather. Each order ends with one outcome, but one that
    /// repeats a member's present order changes nothing.
    pub fn move_to(&mut self, ids: &[MemberId], point: Vec3) -> Result<usize, Error> {
        self.order(
            ids,
            Destination::Point(point.to_array().map(f32::to_bits)),
            point,
        )
    }

    /// Sends them after what the game calls `target`, which is now at `point`. The order goes on
    /// until the target is gone.
    pub fn chase(&mut self, ids: &[MemberId], target: u64, point: Vec3) -> Result<usize, Error> {
        self.order(ids, Destination::Target(target), point)
    }

    /// Asks where each chased target is now. The chase of one that is nowhere ends.
    pub fn observe_targets(&mut self, mut locate: impl FnMut(u64) -> Option<Vec3>) {
        let mut is_any_gone = false;
        for guide in self.guides.all.values_mut() {
            if let Destination::Target(target) = guide.destination {
                let point = locate(target).filter(|&point| check_point("", point).is_ok());
                guide.point = point.map_or(Vec3::NAN, |point| {
                    self.plane.from_world.transform_point3(point)
                });
                is_any_gone |= point.is_none();
            }
        }
        for place in (0..self.len()).take_while(|_| is_any_gone) {
            let guide = self.roster.members[place].guide;
            if guide.is_some_and(|guide| self.guides.all[guide].point.is_nan()) {
                self.finish(place, Outcome::Unreachable);
            }
        }
    }

    /// Where its members are bound, in no order and perhaps with repeats.
    pub fn goals(&self) -> impl Iterator<Item = Vec3> {
        self.guides
            .all
            .values()
            .map(|guide| self.plane.to_world.transform_point3(guide.point))
    }

    /// The velocity that it would have with nobody in its way. `None` with no order.
    pub fn wish(&self, id: MemberId) -> Option<Vec3> {
        let member = self
            .roster
            .get(id)
            .filter(|member| member.guide.is_some())?;
        Some(self.plane.world_move(member.way * member.speed))
    }

    /// Cancels their orders.
    pub fn stop(&mut self, ids: &[MemberId]) -> usize {
        self.each(ids, |horde, place| horde.finish(place, Outcome::Cancelled))
    }

    /// Takes those whose orders have ended with one outcome. Call it until it gives `None`.
    pub fn take_finished(&mut self) -> Option<(Outcome, Vec<MemberId>)> {
        use Outcome::{Arrived, Cancelled, Nearest, Stuck, Unreachable};
        [Cancelled, Arrived, Nearest, Unreachable, Stuck]
            .into_iter()
            .find_map(|outcome| {
                let mut ids = std::mem::take(&mut self.finished[outcome as usize]);
                ids.retain(|&id| self.roster.get(id).is_some());
                ids.order();
                (!ids.is_empty()).then_some((outcome, ids))
            })
    }

    /// What the field of `id`'s order says at `point`; with no id, that of the commonest order.
    /// The field is first spread as far as that. `grid` must be the one that the horde is on.
    pub fn flow_at(&mut self, grid: &mut Grid, id: Option<MemberId>, point: Vec3) -> Option<Flow> {
        self.follow_grid(grid);
        let guide = match id {
            Some(id) => self.roster.get(id)?.guide?,
            None => self.guides.commonest()?,
        };
        let guide = &mut self.guides.all[guide];
        let query = &mut self.sizes[usize::from(guide.size)].query;
        self.settings.write_query(guide.size.into(), query);
        let snapshot = Some(grid.repeatable_snapshot(query))
            .filter(|own| own.refusal().is_none() && !own.has_hexagons())?;
        let footing = Footing {
            snapshot: &snapshot,
            plane: &self.plane,
        };
        let start = snapshot.locate(point)?;
        guide.find_goal(footing);
        guide.review_fields(grid, footing);
        let (fields, goal) = guide.fields.as_mut().zip(guide.goal)?;
        // Or it would spread over all that the goal can be reached from.
        let goal_point = self.plane.to_world.transform_point3(goal.feet);
        if fields.read(start).is_none() && snapshot.is_reachable(point, goal_point) {
            fields.grow_to(footing, start);
        }
        let (cell, field) = fields.read(start)?;
        let towards = |end| footing.stand(end).at - footing.stand(start).at;
        let way = match cell.exit {
            Exit::Step(dir, lean) => direction_of(dir, lean).as_dvec2(),
            Exit::Link | Exit::Byway => field.link_from(start).map(towards).unwrap_or_default(),
            Exit::None if cell.is_short() => Default::default(),
            Exit::None => goal.point.at - snapshot.in_plane(snapshot.frame().to_cells(point)),
        };
        // The wide field leads to where the goal was.
        let drift = field
            .origin
            .and_then(|origin| fields.read(origin))
            .map_or(0.0, |(cell, _)| cell.cost);
        let cost = if cell.is_short() {
            f32::INFINITY
        } else {
            cell.cost + drift
        };
        Some(Flow {
            direction: self
                .plane
                .world_move(self.plane.of_cells(way))
                .normalize_or_zero(),
            cost: cost * snapshot.frame().cell_length(),
        })
    }

    fn order(
        &mut self,
        ids: &[MemberId],
        destination: Destination,
        point: Vec3,
    ) -> Result<usize, Error> {
        check_point("point", point)?;
        let point = self.plane.from_world.transform_point3(point);
        let cell = self.plane.of_cells(glam::DVec2::X).x;
        Ok(self.each(ids, |horde, place| {
            let member = &mut horde.roster.members[place];
            if let Some(guide) = member.guide {
                if horde.guides.all[guide].destination == destination {
                    return;
                }
                horde.finished[Outcome::Cancelled as usize].push(member.id);
            }
            horde.guides.join(member, destination, point, cell);
            (member.request, member.stalled, member.snagged) = (None, 0.0, 0.0);
            if member.is_on_floor() {
                member.activity = Activity::Moving;
            }
        }))
    }

    /// Does nothing to one with no order.
    pub(super) fn finish(&mut self, place: usize, outcome: Outcome) {
        let member = &mut self.roster.members[place];
        if member.guide.is_none() {
            return;
        }
        match outcome {
            Outcome::Arrived | Outcome::Nearest => self.guides.join_pack(member),
            _ => member.group = 0,
        }
        self.guides.leave(member);
        self.finished[outcome as usize].push(member.id);
        (
            member.velocity,
            member.impatience,
            member.request,
            member.side,
        ) = (Vec2::ZERO, 0.0, None, 0);
        if member.is_on_floor() {
            (member.activity, member.is_jostled) = (Activity::Idle, true);
        }
    }
}
