//! Commitment: when a detour is kept, eased into, and given up.

use glam::Vec2;

use super::detour::Detour;
use super::headway::Headway;
use super::problem::{CLEARANCE, FIT};
use super::{Input, Settings};

/// The cosine of 12°: a turn of the aim that is worth a new search before its time.
const NEW_AIM: f32 = 0.978;
/// How long the stick must point at open ground before a detour is given up.
const PATIENCE: f32 = 0.25;
/// The cosine of 38°. A stick turned further uses that patience up fast, wherever it points.
const BEYOND_SHAKE: f32 = 0.788;
/// How long a detour takes to ease in, when the obstacle is near and when it is far.
const EASE_TIME: [f32; 2] = [0.05, 0.15];
/// How far along the detour the body looks, in radii.
const LEAD: f32 = 1.5;

/// One tick as seen in plan space.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub input: &'a Input,
    pub settings: &'a Settings,
    pub headway: Headway,
    pub body: Vec2,
    /// The nearest point at which the outline leaves room for the body.
    pub spot: Vec2,
    /// From `spot` to the nearest wall, up to the room for comfort.
    pub room: f32,
    pub cell: f32,
    pub look_ahead: f32,
    /// A unit vector.
    pub stick: Vec2,
    /// How far the body can go along `stick`, up to `look_ahead`.
    pub free: f32,
}

impl Scene<'_> {
    pub fn is_open(&self) -> bool {
        self.free >= self.look_ahead
    }
}

#[derive(Clone, Copy, Debug)]
struct Searched {
    at: Vec2,
    aim: Vec2,
    age: f32,
}

/// What steering remembers while the stick is held one way.
#[derive(Clone, Debug, Default)]
pub(super) struct Intent {
    pub detour: Option<Detour>,
    /// The last tick's angle from the stick.
    pub turn: f32,
    /// Where a gap turned out to be too narrow.
    pub jammed_at: Option<Vec2>,
    searched: Option<Searched>,
    /// The aim that the detour was made for.
    first_aim: Vec2,
    rerouted: bool,
    /// How far the turn still lags behind a change of course, and for how much longer.
    lag: f32,
    ease_time: f32,
    /// How much patience the stick has used up.
    dissent: f32,
    /// The stick is clearing the obstacle by itself.
    deferring: bool,
}

impl Intent {
    /// The radius with which to judge whether a way is open.
    pub fn sweep_radius(&self, room: f32, radius: f32) -> f32 {
        FIT * match (self.jammed_at, &self.detour) {
            (Some(_), _) => room.max(radius),
            // It takes a wider way to end a detour than to need none.
            (_, Some(_)) => room,
            _ => room.min(radius),
        }
    }

    /// Drops a detour that is finished, unwanted or of no use. True if the player turned away.
    pub fn review(&mut self, scene: &Scene) -> bool {
        let Input { radius, delta, .. } = *scene.input;
        if let Some(searched) = &mut self.searched {
            searched.age += delta;
        }
        self.jammed_at
            .take_if(|at| at.distance(scene.spot) > scene.look_ahead);
        let squeezed =
            scene.room < radius * FIT || self.detour.as_ref().is_some_and(|detour| detour.squeezes);
        if squeezed && scene.headway.is_stuck() && self.jammed_at.is_none() {
            self.jammed_at = Some(scene.spot);
            (self.detour, self.searched, self.turn) = (None, None, 0.0);
        }
        let Some(detour) = &self.detour else {
            return false;
        };
        let turned = self.first_aim.dot(scene.stick) < BEYOND_SHAKE;
        self.dissent = match (turned, scene.is_open()) {
            (true, _) => self.dissent + delta * 2.5,
            (false, true) => self.dissent + delta,
            (false, false) => 0.0,
        };
        let unwanted = self.dissent >= PATIENCE;
        let finished = detour.turns.is_empty() && detour.progress(scene.spot) > radius * CLEARANCE;
        let carried_off = detour.stray(scene.spot) > 2.0 * radius + scene.cell;
        if unwanted || finished || carried_off {
            (self.detour, self.searched) = (None, None);
        } else if self.deferring && !scene.is_open() {
            self.searched = None;
        }
        unwanted && turned
    }

    pub fn is_search_due(&self, scene: &Scene, aim: Vec2) -> bool {
        let stale = |last: Searched| {
            last.age >= scene.settings.replan_interval
                || last.aim.dot(aim) < NEW_AIM
                || last.at.distance(scene.spot) > (scene.look_ahead / 2.0).max(scene.cell)
        };
        (!scene.is_open() || self.detour.is_some()) && self.searched.is_none_or(stale)
    }

    /// Swaps the detour for what `plan` makes of it.
    pub fn replan(
        &mut self,
        at: Vec2,
        aim: Vec2,
        plan: impl FnOnce(Option<Detour>) -> Option<Detour>,
    ) {
        let origin = |detour: &Option<Detour>| detour.as_ref().map(|detour| detour.from);
        let before = origin(&self.detour);
        self.detour = plan(self.detour.take());
        self.searched = Some(Searched { at, aim, age: 0.0 });
        if origin(&self.detour) != before {
            (self.first_aim, self.dissent, self.rerouted) = (aim, 0.0, true);
        }
    }

    /// Moves `turn` on by one tick. `course` is the last tick's direction of travel.
    pub fn follow(&mut self, scene: &Scene, course: Vec2) {
        let Input {
            radius,
            speed,
            delta,
            ..
        } = *scene.input;
        let Some(detour) = &mut self.detour else {
            self.turn = 0.0;
            return;
        };
        let lead = (radius * LEAD).max(speed * delta * 1.5);
        // A body that overlaps blocked cells has found room there. It only has to come out of them
        // when something holds it back.
        let from = scene.spot.lerp(scene.body, scene.headway.hindrance());
        let heading = detour.pursue(scene.spot, lead) - from;

        // A stick that gives the obstacle even more room needs no correction.
        let wider = self.first_aim.perp_dot(heading) * heading.perp_dot(scene.stick) >= 0.0;
        let deferring =
            scene.is_open() && (wider || detour.turns.is_empty()) || heading == Vec2::ZERO;
        let wanted = if deferring {
            0.0
        } else {
            scene.stick.angle_to(heading)
        };
        if self.rerouted || deferring != self.deferring {
            // The ease starts from the last course, but only as far as that lay on the way here.
            let last = if course == Vec2::ZERO {
                0.0
            } else {
                scene.stick.angle_to(course)
            };
            let (low, high) = (
                wanted.min(self.turn).min(0.0),
                wanted.max(self.turn).max(0.0),
            );
            self.lag = last.max(low).min(high) - wanted;
            // Not `clamp`, which would pass on the NaN of a body with no speed.
            let unhurried = (scene.free / speed / 3.0).max(EASE_TIME[0]);
            self.ease_time = unhurried.min(EASE_TIME[1]);
        }
        (self.rerouted, self.deferring) = (false, deferring);
        self.lag *= (1.0 - delta / self.ease_time).max(0.0);
        self.ease_time = (self.ease_time - delta).max(0.0);
        let most = scene.settings.max_detour_angle;
        self.turn = (wanted + self.lag).max(-most).min(most);
    }
}
