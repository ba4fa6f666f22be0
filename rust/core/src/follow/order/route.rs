//! A path, and the agent's place on it.

use std::ops::RangeInclusive;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::avoid::Wall;
use crate::follow::acceleration::{braking_speed, corner_speed, sharpness};
use crate::follow::ground_move::GroundMove;
use crate::follow::motion::DesiredMove;
use crate::follow::settings::Settings;
use crate::grid::{Frame, Rect};
use crate::search::PathLink;

/// Corners further on than this many do not slow the agent yet.
const CORNERS_AHEAD: usize = 32;
/// Within this many radii of a point, sideways speed fades, or the body would circle it.
const DRIFT_FADE: f32 = 4.0;

/// The next link of a route.
pub(super) struct LinkAhead {
    pub link: PathLink,
    /// Of its middle line.
    pub ends: [Vec3; 2],
    /// Along the route to its entry.
    pub distance: f32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Route {
    /// The first is where the agent stood. Empty, or at least two.
    points: Vec<Vec3>,
    /// See [`GroundMove::carry`]. Empty on ground that stays.
    remainders: Vec<Vec3>,
    /// From each point to the last, seen from above.
    lengths_left: Vec<f32>,
    links: Vec<PathLink>,
    /// How far the next link has been moved aside from its middle line.
    lane_offset: Vec3,
    next: usize,
    /// The direction in which the agent last saw the next point.
    aim: Vec2,
    /// The corners before this one have been spread out, or need not be.
    first_unspread: usize,
}

impl Route {
    pub fn new(mut points: Vec<Vec3>, links: Vec<PathLink>) -> Self {
        if let [only] = points[..] {
            points.push(only);
        }
        let lengths_left = vec![0.0; points.len()];
        let starts_on_link = links.first().is_some_and(|link| link.index == 0);
        let mut route = Self {
            points,
            remainders: Vec::new(),
            lengths_left,
            links,
            lane_offset: Vec3::ZERO,
            next: usize::from(!starts_on_link),
            aim: Vec2::ZERO,
            first_unspread: 0,
        };
        route.measure_up_to(route.points.len() - 1);
        route.aim = route.leg_into(route.next);
        route
    }

    pub fn carry(&mut self, ground: &GroundMove) {
        self.remainders.resize(self.points.len(), Vec3::ZERO);
        for (point, remainder) in self.points.iter_mut().zip(&mut self.remainders) {
            ground.carry(point, remainder);
        }
        self.lane_offset = ground.vector(self.lane_offset);
        self.aim = ground.level_vector(self.aim);
    }

    pub fn is_empty(&self) -> bool {
        self.points.is_empty()
    }

    pub fn points_left(&self) -> &[Vec3] {
        self.points.get(self.next..).unwrap_or_default()
    }

    pub fn next_index(&self) -> usize {
        self.next
    }

    /// The route must not be empty, here and below.
    pub fn target(&self) -> Vec3 {
        self.points[self.next]
    }

    pub fn end(&self) -> Vec3 {
        self.points[self.points.len() - 1]
    }

    pub fn on_last_leg(&self) -> bool {
        self.next + 1 == self.points.len()
    }

    /// Moves the next point sideways, to where the body fits.
    pub fn shift_target(&mut self, to: Vec2) {
        let point = &mut self.points[self.next];
        (point.x, point.z) = (to.x, to.y);
    }

    /// Becomes the straight line between two points.
    pub fn head_straight(&mut self, from: Vec3, to: Vec3) {
        self.links.clear();
        self.points.splice(.., [from, to]);
        self.lengths_left
            .splice(.., [from.xz().distance(to.xz()), 0.0]);
        (self.next, self.first_unspread) = (1, 2);
    }

    /// The points from the next one on, up to the first link or the end.
    pub fn corners_ahead(&self) -> &[Vec3] {
        let stops = self
            .links
            .iter()
            .flat_map(|link| [link.index, link.index + 1]);
        let stop = stops.filter(|&index| index >= self.next).min();
        &self.points[self.next..stop.unwrap_or(self.points.len() - 1)]
    }

    /// The points from the next one on, up to the first link, or with the end.
    pub fn points_to_link(&self) -> &[Vec3] {
        let link = self.links.iter().find(|link| link.index >= self.next);
        let stop = link.map_or(self.points.len(), |link| link.index);
        self.points.get(self.next..stop).unwrap_or_default()
    }

    /// The last point that was passed, and the next.
    pub fn leg(&self) -> [Vec3; 2] {
        [self.points[self.next.saturating_sub(1)], self.target()]
    }

    /// Once for each corner: the direction away from what it bends around, and whether it turns right.
    pub fn take_outside_of_corner(&mut self) -> Option<(Vec2, bool)> {
        if self.first_unspread > self.next || self.corners_ahead().is_empty() {
            return None;
        }
        self.first_unspread = self.next + 1;
        let (before, after) = (self.aim, self.leg_into(self.next + 1));
        Some((
            (before - after).try_normalize()?,
            before.perp_dot(after) > 0.0,
        ))
    }

    /// Puts `point` in place of the next `count` corners.
    pub fn replace_corners(&mut self, count: usize, point: Vec3) {
        self.first_unspread = self.next + count;
        self.points[self.next..self.first_unspread].fill(point);
        self.measure_up_to(self.first_unspread);
    }

    /// The link that starts at the next point.
    pub fn link_ahead(&self) -> Option<PathLink> {
        self.link_from(self.next)
    }

    pub fn is_last_link(&self, link: PathLink) -> bool {
        self.links.last() == Some(&link)
    }

    pub fn next_link(&self, position: Vec2) -> Option<LinkAhead> {
        let link = *self.links.iter().find(|link| link.index >= self.next)?;
        Some(LinkAhead {
            link,
            ends: [link.index, link.index + 1].map(|index| self.points[index] - self.lane_offset),
            distance: self.length_left(position) - self.lengths_left[link.index],
        })
    }

    /// The ends of the links that are left, as far as `counts` holds of them.
    pub fn ends_of_links(
        &self,
        counts: impl Fn(&PathLink) -> bool,
    ) -> impl Iterator<Item = [Vec3; 2]> {
        let left = self.links.iter().filter(|link| link.index >= self.next);
        left.take_while(move |link| counts(link))
            .map(|link| [self.points[link.index], self.points[link.index + 1]])
    }

    /// Drops the walk to the next link.
    pub fn skip_to_link(&mut self) {
        while self.has_links_left() && self.link_ahead().is_none() {
            self.advance();
        }
    }

    /// Whether the next point is only the cell `near` an end of a jump or of a wide link.
    pub fn is_beside_link(&self, near: f32) -> bool {
        let mut links = self
            .links
            .iter()
            .filter(|link| link.arc_height > 0.0 || link.width > 0.0);
        let is_near = |end: usize| self.points[end].distance(self.target()) < near;
        links.any(|link| {
            link.index == self.next + 1 && is_near(link.index)
                || link.index + 2 == self.next && is_near(link.index + 1)
        })
    }

    /// The next link's two points, with those that are `near` to them. `None` if its exit must
    /// stay where it is.
    fn around_link(&self, near: f32) -> Option<RangeInclusive<usize>> {
        let entry = self
            .links
            .iter()
            .find(|link| link.index >= self.next)?
            .index;
        let is_free =
            |index: usize| index + 1 < self.points.len() && self.link_from(index).is_none();
        let is_near =
            |index: usize, end: usize| self.points[index].distance(self.points[end]) < near;
        let first = (self.next..=entry)
            .rev()
            .take_while(|&index| is_near(index, entry))
            .last()?;
        let last = (entry + 1..)
            .take_while(|&index| is_free(index) && is_near(index, entry + 1))
            .last()?;
        Some(first..=last)
    }

    /// The first and the last of those, between the points before and after them.
    pub fn points_beside_link(&self, feet: Vec3, near: f32) -> Option<[Vec3; 4]> {
        let (first, last) = self.around_link(near)?.into_inner();
        let before = if first > self.next {
            self.points[first - 1]
        } else {
            feet
        };
        Some([
            before,
            self.points[first],
            self.points[last],
            self.points[last + 1],
        ])
    }

    /// Moves them to `offset` from the link's middle line.
    pub fn take_lane(&mut self, offset: Vec3, near: f32) {
        let shift = offset - self.lane_offset;
        if let Some(moved) = (shift != Vec3::ZERO)
            .then(|| self.around_link(near))
            .flatten()
        {
            let last = *moved.end();
            self.points[moved]
                .iter_mut()
                .for_each(|point| *point += shift);
            self.lane_offset = offset;
            self.measure_up_to(last + 1);
        }
    }

    pub fn has_links_left(&self) -> bool {
        self.links
            .last()
            .is_some_and(|link| link.index >= self.next)
    }

    pub fn length_left(&self, from: Vec2) -> f32 {
        from.distance(self.target().xz()) + self.lengths_left[self.next]
    }

    pub fn distance_off(&self, position: Vec2) -> f32 {
        let [from, to] = self.leg().map(|end| end.xz());
        Wall { from, to }.distance_to(position)
    }

    /// Makes the present leg start at `feet`.
    pub fn restart_leg(&mut self, feet: Vec3) {
        if self.next > 0 {
            self.points[self.next - 1] = feet;
        }
    }

    /// Whether the next point is within `reach`, or was just passed by a stride of `stride`.
    pub fn has_reached(&self, position: Vec2, reach: f32, stride: f32) -> bool {
        let offset = self.target().xz() - position;
        let distance = offset.length();
        distance <= reach || (distance <= reach + stride && offset.dot(self.aim) < 0.0)
    }

    /// How sharply the route turns at the next point.
    pub fn sharpness_ahead(&self) -> f32 {
        sharpness(self.leg_into(self.next), self.leg_into(self.next + 1))
    }

    /// Whether `position` is already on the way from the next point to the one after.
    pub fn is_beyond_target(&self, position: Vec2) -> bool {
        (position - self.target().xz()).dot(self.leg_into(self.next + 1)) > 0.0
    }

    pub fn advance(&mut self) {
        self.next = (self.next + 1).min(self.points.len() - 1);
        self.aim = self.leg_into(self.next);
    }

    /// Passes the far end of a link, unless the route ends or another link starts there.
    pub fn land(&mut self) {
        self.lane_offset = Vec3::ZERO;
        if self.link_ahead().is_none() {
            self.advance();
        }
    }

    /// Heads for the next point, slowing for corners, links and a stop `short` of the end, where
    /// the speed should be `end_speed`.
    pub fn desired_move(
        &mut self,
        position: Vec2,
        (short, end_speed): (f32, f32),
        settings: &Settings,
        delta: f32,
    ) -> DesiredMove {
        let (acceleration, swing) = (settings.acceleration(), settings.swing());
        let (direction, distance) = (self.target().xz() - position).normalize_and_length();
        self.aim = direction;
        let to_end = (distance + self.lengths_left[self.next] - short).max(0.0);
        let mut speed = braking_speed(to_end, end_speed, acceleration, delta).min(settings.speed);
        let mut stride = to_end + end_speed * delta;

        let horizon = speed * (speed / (2.0 * acceleration) + 2.0 * delta);
        let mut before = direction;
        for corner in (self.next..self.points.len() - 1).take(CORNERS_AHEAD) {
            let ahead = distance + (self.lengths_left[self.next] - self.lengths_left[corner]);
            if ahead > horizon {
                break;
            }
            if self.link_from(corner).is_some() {
                stride = stride.min(ahead);
                break;
            }
            let after = self.leg_into(corner + 1);
            let limit = corner_speed(before, after, swing, acceleration);
            speed = speed.min(braking_speed(ahead, limit, acceleration, delta));
            stride = stride.min(ahead + swing / sharpness(direction, after));
            before = after;
        }
        let max_speed = stride / delta;
        let max_drift = match max_speed <= speed {
            true => 0.0,
            false => (2.0 * acceleration * swing)
                .sqrt()
                .min(speed * distance / (DRIFT_FADE * settings.radius)),
        };
        DesiredMove {
            wish: direction * speed,
            max_speed,
            max_drift,
            halts: false,
        }
    }

    /// The legs that are left. A link counts as its far end alone.
    pub fn legs_on_foot(&self, feet: Vec3) -> impl Iterator<Item = [Vec3; 2]> {
        (self.next..self.points.len()).map(move |index| match index == self.next {
            true => [feet, self.points[index]],
            false if self.link_from(index - 1).is_some() => [self.points[index]; 2],
            false => [self.points[index - 1], self.points[index]],
        })
    }

    /// Whether a body of `radius` that walks the next `length` of the route would touch `cells`.
    pub fn touches(
        &self,
        feet: Vec3,
        mut length: f32,
        radius: f32,
        frame: &Frame,
        cells: &[Rect],
    ) -> bool {
        let margin = frame.radius_in_cells(radius);
        let mut legs = self.legs_on_foot(feet).map_while(|[from, to]| {
            let leg = (length > 0.0).then(|| [from, from.move_towards(to, length)]);
            length -= from.distance(to);
            leg
        });
        legs.any(|leg| {
            let [from, to] = leg.map(|end| frame.to_cells(end).xz());
            cells.iter().any(|rect| {
                let (low, high) = (rect.min.as_vec2() - margin, rect.max.as_vec2() + margin);
                segment_meets_box(from, to, low, high)
            })
        })
    }

    fn measure_up_to(&mut self, last: usize) {
        for index in (1..=last).rev() {
            let leg = self.points[index]
                .xz()
                .distance(self.points[index - 1].xz());
            self.lengths_left[index - 1] = self.lengths_left[index] + leg;
        }
    }

    fn link_from(&self, index: usize) -> Option<PathLink> {
        self.links.iter().find(|link| link.index == index).copied()
    }

    fn leg_into(&self, index: usize) -> Vec2 {
        match index.checked_sub(1).filter(|_| index < self.points.len()) {
            Some(before) => (self.points[index] - self.points[before])
                .xz()
                .normalize_or_zero(),
            None => Vec2::ZERO,
        }
    }
}

fn segment_meets_box(from: Vec2, to: Vec2, low: Vec2, high: Vec2) -> bool {
    let across = (to - from).perp();
    let (middle, half) = ((low + high) / 2.0, (high - low) / 2.0);
    from.min(to).cmplt(high).all()
        && from.max(to).cmpgt(low).all()
        && (middle - from).dot(across).abs() <= half.dot(across.abs())
}
