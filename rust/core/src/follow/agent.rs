//! One walker, as its game sees it.

mod cells;
mod step;
mod stick;

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::answer::AgentPath;
use super::board::Piece;
use super::crossing::Crossing;
use super::footing::Footing;
use super::formation::{Member, Slot};
use super::gait::Gait;
use super::ground_move::Carriage;
use super::motion::Motion;
use super::order::Order;
use super::passage::Passage;
use super::report::{Event, State};
use super::settings::{Drive, Settings};
use super::short_cuts::{self, Change, ShortCutWatch};
use super::site::Site;
use super::situation::Situation;
use super::steadiness::Steadiness;
use super::stick_steering::StickSteering;
use super::target_shape::TargetShape;
use super::transfer::Guidance;
use super::yielding::Yielding;
use crate::grid::{Frame, Rect};
use crate::requests::Ticket;

pub(super) use step::CrowdView;

/// One body's settings, order and motion. It keeps all three when it changes crowd.
#[derive(Debug)]
pub struct Agent {
    /// With the speed of the moment, which terrain and a formation change.
    settings: Settings,
    full_speed: f32,
    /// Seconds for which it is still held.
    hold: f32,
    motion: Motion,
    footing: Footing,
    carriage: Carriage,
    order: Order,
    yielding: Yielding,
    steadiness: Steadiness,
    /// Few agents have one.
    stick: Option<Box<StickSteering>>,
    piece: Option<Box<Piece>>,
    pub(super) short_cuts: ShortCutWatch,
    steered_velocity: Option<Vec2>,
    is_taken_over: bool,
    is_paused: bool,
    is_absent: bool,
    /// It has jumped up to another body, or been jumped up to, and they have not parted yet.
    is_squeezed: bool,
    is_airborne: bool,
    /// Of the search that its crowd has asked for.
    pub(super) ticket: Option<Ticket>,
}

/// Borrows the fields of a [`Situation`] and leaves the others free, which a method cannot.
macro_rules! situation {
    ($agent:ident) => {
        Situation {
            settings: &$agent.settings,
            motion: &$agent.motion,
            footing: &$agent.footing,
        }
    };
}
use situation;

impl Agent {
    /// An agent that stands at `feet` with no order.
    pub fn new(settings: Settings, feet: Vec3) -> Self {
        Self {
            full_speed: settings.speed,
            piece: settings.is_piece().then(Box::default),
            short_cuts: ShortCutWatch::default(),
            hold: 0.0,
            settings,
            motion: Motion::at(feet),
            footing: Footing::default(),
            carriage: Carriage::default(),
            order: Order::default(),
            yielding: Yielding::default(),
            steadiness: Steadiness::default(),
            stick: None,
            steered_velocity: None,
            is_taken_over: false,
            is_paused: false,
            is_absent: false,
            is_squeezed: false,
            is_airborne: false,
            ticket: None,
        }
    }

    /// Its size, habits and speed of the moment.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// A new size, source or query brings a new path.
    pub fn set_settings(&mut self, settings: Settings) {
        let (old, new) = (&self.settings, &settings);
        let size = |settings: &Settings| (settings.radius, settings.height, settings.half_box);
        if size(old) != size(new) || old.source != new.source || old.query != new.query {
            self.footing.set_costs(&new.query.terrain_costs);
            self.replan();
        }
        if settings.is_piece() != self.piece.is_some() {
            self.piece = settings.is_piece().then(Box::default);
            self.footing.set_costs(&settings.query.terrain_costs);
            self.motion.halt();
            self.order.lose_route();
        }
        (self.full_speed, self.settings) = (settings.speed, settings);
    }

    /// Walks to `point`, in place of any other order.
    pub fn move_to(&mut self, point: Vec3) {
        self.note_new_goal(point);
        self.order.move_to(point, situation!(self));
    }

    /// Walks to `point` after its other orders, without stopping in between.
    pub fn queue_move(&mut self, point: Vec3) {
        self.order.queue_move(point, situation!(self));
    }

    /// Walks to its place in a [`Formation`](super::Formation), in place of any other order.
    pub fn move_to_slot(&mut self, slot: Slot) {
        self.note_new_goal(slot.point);
        self.order.move_to_slot(slot, situation!(self));
    }

    /// Itself, as a formation needs to know it.
    pub fn as_member(&self) -> Member {
        Member {
            feet: self.feet(),
            radius: self.settings.radius,
            speed: self.full_speed,
        }
    }

    /// Goes after a target; [`Self::observe_target`] keeps up with it.
    pub fn chase(&mut self, feet: Vec3, shape: TargetShape) {
        self.note_new_goal(feet);
        self.order.chase(feet, shape, situation!(self));
    }

    /// Adds a velocity that fades, for a knock-back or a dash. The order goes on. Its vertical part
    /// counts only in flight: tossing a walker is left to the game's physics.
    pub fn add_impulse(&mut self, velocity: Vec3) {
        if self.piece.is_some() {
            return self.shove(velocity.xz());
        }
        let lift = if self.settings.flies() {
            velocity.y
        } else {
            0.0
        };
        self.motion.add_impulse(velocity.with_y(lift));
        self.yielding.forget_post();
    }

    /// Stands for `seconds`, which may be infinite, and then carries on. Zero ends a hold.
    pub fn hold(&mut self, seconds: f32) {
        self.hold = seconds;
    }

    /// Walks through `points` in straight lines, with no search.
    pub fn follow_points(&mut self, points: &[Vec3]) {
        self.order.follow_points(points, situation!(self));
    }

    /// Cancels the order, if there is one. The body brakes; on a link it crosses first.
    pub fn stop(&mut self) {
        self.order.cancel();
    }

    /// Asks for a new path to the present goal. The agent walks on meanwhile.
    pub fn replan(&mut self) {
        self.order.replan();
    }

    /// Tells the agent where its grid is now. If the grid has moved, and has taken the body along
    /// to its present `feet`, the order moves too. On a grid that can move, call it before
    /// [`Self::observe`] and before each order.
    pub fn follow_ground(&mut self, frame: &Frame, feet: impl FnOnce() -> Option<Vec3>) {
        let Some(ground) = self.carriage.look(frame) else {
            return;
        };
        let (expected, tolerance) = (self.motion.expected_feet(), self.motion.rounding());
        let feet = feet().unwrap_or_else(|| ground.point(expected));
        let verdict =
            (self.carriage).judge(ground, [expected, feet], tolerance, self.settings.radius);
        if let Some(whole) = verdict {
            self.order.carry(&whole, self.feet().y);
            self.yielding.carry(&ground);
            self.motion.ride(&ground);
            if let Some(stick) = &mut self.stick {
                stick.steering.carry(|point| ground.point(point));
            }
        }
    }

    /// Whether it has just gone with its grid to `frame`.
    pub fn has_ridden_to(&self, frame: &Frame) -> bool {
        self.carriage.has_ridden_to(frame)
    }

    /// Tells the agent where its body is, `delta` seconds after the last tick began.
    pub fn observe(&mut self, feet: Vec3, delta: f32) {
        if self.motion.observe(feet, &self.settings, delta) {
            self.order.note_jump(self.is_taken_over);
            self.yielding.forget_post();
        }
    }

    /// An order does not end between a jump or a fall and its landing.
    pub fn set_landed(&mut self, has_landed: bool) {
        self.motion.air_time = (!has_landed).then(|| self.motion.air_time.unwrap_or(0.0));
    }

    /// The level velocity that an animation gives the body in this tick. It then walks that fast,
    /// and while it stands it moves that way. With `None` it goes by its settings.
    pub fn set_root_motion(&mut self, velocity: Option<Vec2>) {
        self.motion.root_motion = velocity;
    }

    /// How far a chased target has turned since the order, from +x towards +z, as a unit vector.
    pub fn observe_target_turn(&mut self, turn: Vec2) {
        if let Some(target) = self.order.chase_target_mut() {
            target.turn = turn;
        }
    }

    /// Whether a chased target can be seen. With `None` the grid decides, and on one with heights
    /// it takes a pit for a wall.
    pub fn observe_target_view(&mut self, is_in_view: Option<bool>) {
        if let Some(target) = self.order.chase_target_mut() {
            target.is_in_view = is_in_view;
        }
    }

    /// Tells a chasing agent where its target is, or that it is gone.
    pub fn observe_target(&mut self, feet: Option<Vec3>, delta: f32) {
        self.order.observe_target(feet, &self.settings, delta);
    }

    /// Puts the body at `feet`. If that is somewhere else, it is no longer on its link.
    pub fn teleport(&mut self, feet: Vec3) {
        let stays = self.motion.teleport(feet) <= self.settings.radius;
        self.order.note_jump(stays || self.is_taken_over);
        self.yielding.forget_post();
    }

    /// Leaves the body to the game, keeping the order.
    pub fn take_over(&mut self) {
        self.is_taken_over = true;
        self.yielding.forget_post();
        self.motion.halt();
    }

    /// Carries on from wherever the body now is. A link that it was on counts as crossed.
    pub fn hand_back(&mut self) {
        if std::mem::take(&mut self.is_taken_over) {
            self.order.note_jump(false);
        }
    }

    /// A paused agent stands where it is, and none of its clocks run.
    pub fn set_paused(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
    }

    /// Nobody avoids an absent agent, such as one that waits in a pool.
    pub fn set_absent(&mut self, is_absent: bool) {
        self.is_absent = is_absent;
    }

    /// The stick of a body in the air is obeyed as it is, so that a jump lands where it was aimed.
    pub fn set_airborne(&mut self, is_airborne: bool) {
        self.is_airborne = is_airborne;
    }

    /// Whether the body is the agent's to move.
    pub fn is_driving(&self) -> bool {
        !self.is_paused && !self.is_taken_over
    }

    /// Where the body was last observed.
    pub fn feet(&self) -> Vec3 {
        self.motion.feet()
    }

    /// Where to put the body after a tick. With `None`, slide it at [`Self::velocity`].
    pub fn placed(&self) -> Option<Vec3> {
        self.motion.placed()
    }

    /// Where a body that meets no physics is after a tick of `delta` seconds.
    pub fn next_feet(&self, delta: f32) -> Vec3 {
        match self.is_driving() {
            true => self
                .placed()
                .unwrap_or(self.feet() + self.velocity() * delta),
            false => self.feet(),
        }
    }

    /// For this tick, after avoidance. Only a link or the grid's own slopes give it a y.
    pub fn velocity(&self) -> Vec3 {
        self.motion.velocity()
    }

    /// What the game should move the body by. Zero for one that it moves itself, while a jump or a
    /// ride has [placed](Self::placed) that.
    pub fn desired_velocity(&self) -> Vec3 {
        match self.settings.drive == Drive::Manual && self.placed().is_some() {
            true => Vec3::ZERO,
            false => self.velocity(),
        }
    }

    /// Whether it is in the air, on a link that has an arc.
    pub fn is_jumping(&self) -> bool {
        self.order.crossing().is_some_and(Crossing::is_in_air)
    }

    /// The tag of the link or deck that it waits for or is on, and the end that it needs next.
    pub fn awaited_landing(&self) -> Option<(u64, Vec3)> {
        let passage = self.passage().filter(|passage| passage.is_due)?;
        Some((passage.tag, passage.ends[usize::from(self.is_on_link())]))
    }

    /// Whether it crosses a link or rides a deck, or was doing so when it was taken over.
    pub fn is_on_link(&self) -> bool {
        self.order.is_on_link()
    }

    /// Tells the agent whether links may lead to other grids, and whether its goal is on another
    /// storey. If either holds, the game has to answer [`Self::wants_guidance`].
    pub fn set_other_grids(&mut self, are_joined: bool, is_goal_elsewhere: bool) {
        let searches = self.order.searches_grid(&self.settings);
        self.order
            .set_other_grids(are_joined && searches, is_goal_elsewhere && searches);
    }

    /// Whether it waits for [`Self::guide`].
    pub fn wants_guidance(&self) -> bool {
        self.order.lacks_guidance() && self.wants_path() && self.footing.frame().is_some()
    }

    /// Takes what [`Trip::guide`](super::Trip::guide) has found.
    pub fn guide(&mut self, guidance: Guidance) {
        self.order.guide(guidance, situation!(self));
    }

    /// The grid that a link has brought it to. The game should move it to that grid's crowd.
    pub fn new_grid(&self) -> Option<u64> {
        self.order.new_grid()
    }

    /// It is on that grid already, or the grid has gone.
    pub fn stay_on_grid(&mut self) {
        self.order.note_new_crowd();
        self.replan();
    }

    /// The level part of `velocity` which is its own doing, and which the body should face.
    pub fn own_velocity(&self) -> Vec2 {
        self.motion.own_velocity()
    }

    /// The velocity that it wanted before avoidance.
    pub fn wish(&self) -> Vec2 {
        self.motion.wish()
    }

    /// How the body really moves, smoothed for animation, as a share of the full speed.
    pub fn pace(&self) -> Vec2 {
        self.motion.pace(self.full_speed)
    }

    /// What an animation should show.
    pub fn gait(&self) -> Gait {
        self.motion.gait()
    }

    /// What it is doing, or why it is not moving.
    pub fn state(&self) -> State {
        match (
            self.is_taken_over,
            self.order.crossing(),
            self.steered_velocity,
        ) {
            (true, ..) => State::TakenOver,
            (_, Some(crossing), _) if crossing.is_ride() => State::Riding,
            (_, Some(_), _) => State::CrossingLink,
            _ if self.is_held() => State::Held,
            (.., Some(_)) => State::Steering,
            _ => self.order.state(),
        }
    }

    /// Where its order leads. `None` with no order.
    pub fn goal(&self) -> Option<Vec3> {
        self.order.goal()
    }

    /// How many orders have not finished: the present one and those in the queue.
    pub fn order_count(&self) -> usize {
        self.order.count()
    }

    /// Whether its order came from [`Self::chase`].
    pub fn is_chasing(&self) -> bool {
        self.order.chase_target().is_some()
    }

    /// Whether it waits at a chased target that is within range and in view, or touched.
    pub fn is_target_in_range(&self) -> bool {
        !self.is_held() && self.order.is_target_in_range(situation!(self))
    }

    /// The waypoints still ahead, the next one first.
    pub fn path_left(&self) -> &[Vec3] {
        self.order.points_left()
    }

    /// Along the path, seen from above.
    pub fn distance_left(&self) -> f32 {
        self.order.distance_left(self.feet())
    }

    /// How many events wait for [`Self::next_event`].
    pub fn event_count(&self) -> usize {
        self.order.events.len()
    }

    /// Takes the oldest event that has not been taken.
    pub fn next_event(&mut self) -> Option<Event> {
        self.order.events.pop_front()
    }

    /// Whether [`Self::wanted_path`] would give anything.
    pub fn wants_path(&self) -> bool {
        self.order.wants_path() && self.is_driving()
    }

    /// The ends of the path that the agent needs now. It then waits for [`Self::take_path`].
    pub fn wanted_path(&mut self) -> Option<(Vec3, Vec3)> {
        self.wants_path().then_some(())?;
        self.short_cuts.is_due = false;
        Some((
            self.start_of_path(),
            self.order.ask_for_path(situation!(self))?,
        ))
    }

    /// The path that the agent waits for will not come.
    pub fn ask_again(&mut self) {
        self.order.ask_again();
    }

    /// Gives the agent the path that it waits for.
    pub fn take_path(&mut self, path: AgentPath) {
        self.order.take_path(path, situation!(self));
        self.join_route();
    }

    /// Whatever a crowd has done to it, it sets out for somewhere else at once.
    fn note_new_goal(&mut self, point: Vec3) {
        if self
            .goal()
            .is_none_or(|goal| goal.distance(point) > self.settings.chase_threshold)
        {
            self.steadiness = Steadiness::default();
        }
    }

    /// A body that is out of the game holds nobody up.
    pub(super) fn passage(&self) -> Option<&Passage> {
        self.order.passage().filter(|_| !self.is_paused)
    }

    pub(super) fn passage_mut(&mut self) -> Option<&mut Passage> {
        self.order.passage_mut().filter(|_| !self.is_paused)
    }

    pub(super) fn slot_mut(&mut self) -> Option<&mut Slot> {
        self.order.slot_mut()
    }

    pub(super) fn sees(&self, point: Vec3) -> bool {
        situation!(self).sees(point)
    }

    fn is_held(&self) -> bool {
        self.hold > 0.0
    }

    pub(super) fn has_stick(&self) -> bool {
        self.stick.is_some()
    }

    pub(super) fn seeks_detour(&self) -> bool {
        self.order.seeks_detour()
    }

    pub(super) fn is_waiting_for_path(&self) -> bool {
        self.order.is_waiting_for_path()
    }

    pub(super) fn wants_grid_path(&self) -> bool {
        self.wants_path()
            && self.order.searches_grid(&self.settings)
            && self.footing.frame().is_some()
            && !self.order.lacks_guidance()
    }

    pub(super) fn join_crowd(&mut self, site: Option<Arc<Site>>) {
        self.set_site(site, None);
        self.stay_on_grid();
        if let Some(stick) = &mut self.stick {
            stick.steering.leave_grid();
        }
    }

    pub(super) fn leave_crowd(&mut self) {
        self.ask_again();
        self.set_site(None, None);
        self.carriage = Carriage::default();
        if self.new_grid().is_none() {
            self.motion.halt();
        }
    }

    /// See [`Footing::set_site`].
    pub(super) fn set_site(&mut self, site: Option<Arc<Site>>, changed: Option<&[Rect]>) {
        self.footing
            .set_site(site, &self.settings.query.terrain_costs, changed);
        if let Some(piece) = &mut self.piece {
            piece.is_placed = false;
        }
    }

    /// Replans if a changed cell is on the way still to be walked.
    pub(super) fn note_changes(&mut self, cells: &[Rect], walls: &[Rect]) {
        self.order.note_changes(cells, walls, situation!(self));
    }

    pub(super) fn look_for_short_cut(&mut self, mut change: Change) {
        let goal = self
            .goal()
            .filter(|_| self.order.searches_grid(&self.settings));
        let Some(goal) = goal.filter(|_| self.settings.takes_short_cuts) else {
            return;
        };
        let own = self.settings.query.terrain_costs.iter();
        change.cheapest = own.fold(change.cheapest, |least, entry| least.min(entry.1));
        // The answer that is on its way knows nothing of the change.
        self.short_cuts.is_due |= self.is_waiting_for_path();
        (self.short_cuts).note_change(change, [self.feet(), goal], self.distance_left());
    }

    /// Returns whether it searches again.
    pub(super) fn seek_short_cut(&mut self) -> bool {
        let searches = self.goal().is_some() && self.order.replan_after(short_cuts::PAUSE);
        self.short_cuts.is_due &= self.goal().is_some() && !searches;
        searches
    }

    /// Replans if an obstacle has moved among `cells` where the agent will be soon.
    pub(super) fn note_obstacles(&mut self, cells: &[Rect]) {
        self.order.note_obstacles(cells, situation!(self));
    }

    pub(super) fn note_grid_moved(&mut self) {
        self.order.note_grid_moved(&self.settings);
        self.yielding.forget_post();
    }
}
