use glam::Vec2;

use super::shape::{Snap, past_dead_zone};
use super::spring::Spring;

/// A finger that strays fewer pixels than this has tapped: no real one holds perfectly still.
const TAP_SLOP: f32 = 3.0;
/// The tip must come this far back in before the rim is felt again.
const RIM_REARM: f32 = 0.85;

/// How the base answers a touch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// The base stays where it rests.
    #[default]
    Fixed,
    /// The base jumps to where the finger lands.
    Dynamic,
    /// As `Dynamic`, and a finger that passes the rim pulls the base along.
    Following,
}

/// Lengths are in the pixels of the touch area, whose corner is the origin.
#[derive(Clone, Copy)]
pub struct Settings<'a> {
    /// How the base answers a touch.
    pub mode: Mode,
    /// The size of the touch area.
    pub area: Vec2,
    /// How far the tip travels from the base at full tilt.
    pub reach: f32,
    /// As a share of `reach`.
    pub dead_zone: f32,
    /// The directions that the output may take.
    pub snap: Snap,
    /// In seconds; zero for none.
    pub smooth_time: f32,
    /// Maps the tilt past the dead zone to the output's length.
    pub response: &'a dyn Fn(f32) -> f32,
}

/// Something that a finger has done to the stick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StickEvent {
    /// A finger took it.
    Pressed,
    /// The finger let go, at this output.
    Released(Vec2),
    /// It let go without having left the dead zone.
    Tapped,
    /// It let go outside the dead zone, at this output.
    Flicked(Vec2),
    /// It came back into the dead zone.
    FlickCanceled,
    /// A moment worth feeling: the press, reaching the rim, or snapping to another direction.
    Detent,
}

#[derive(Clone, Copy, Debug, Default)]
struct Touch {
    finger: i32,
    landed: Vec2,
    base: Vec2,
    tip: Vec2,
    raw: Vec2,
    target: Vec2,
    smoothed: Spring,
    compass_point: Option<Vec2>,
    moved: bool,
    tilted: bool,
    on_rim: bool,
}

/// One stick and the finger that holds it. Other fingers are ignored.
#[derive(Clone, Debug, Default)]
pub struct Stick {
    touch: Option<Touch>,
}

impl Stick {
    /// The one that holds it.
    pub fn finger(&self) -> Option<i32> {
        self.touch.map(|touch| touch.finger)
    }

    /// The centres of the base and the tip while the stick is held.
    pub fn base_and_tip(&self) -> Option<(Vec2, Vec2)> {
        self.touch.map(|touch| (touch.base, touch.tip))
    }

    /// The tip's offset as a share of its reach, before any shaping.
    pub fn raw_output(&self) -> Vec2 {
        self.touch.map_or(Vec2::ZERO, |touch| touch.raw)
    }

    /// No longer than 1.
    pub fn output(&self) -> Vec2 {
        self.touch.map_or(Vec2::ZERO, |touch| {
            touch.smoothed.value.clamp_length_max(1.0)
        })
    }

    /// `rest` is the centre of the base before the touch.
    pub fn press(
        &mut self,
        finger: i32,
        at: Vec2,
        rest: Vec2,
        settings: &Settings,
    ) -> Vec<StickEvent> {
        if self.touch.is_some() || !at.is_finite() || !rest.is_finite() {
            return Vec::new();
        }
        let base = match settings.mode {
            Mode::Fixed => rest,
            Mode::Dynamic | Mode::Following => at,
        };
        let touch = self.touch.insert(Touch {
            finger,
            landed: at,
            base,
            tip: base,
            ..Touch::default()
        });
        touch.move_tip(at, settings);
        vec![StickEvent::Pressed, StickEvent::Detent]
    }

    /// Moves a finger. Any but the one that holds the stick is ignored.
    pub fn drag(&mut self, finger: i32, to: Vec2, settings: &Settings) -> Vec<StickEvent> {
        let held = self.touch.as_mut();
        let Some(touch) = held.filter(|touch| touch.finger == finger && to.is_finite()) else {
            return Vec::new();
        };
        let before = *touch;
        touch.moved |= to.distance(touch.landed) > TAP_SLOP;
        touch.move_tip(to, settings);
        let snapped = touch.compass_point.is_some() && touch.compass_point != before.compass_point;
        let canceled = (before.tilted && !touch.tilted).then_some(StickEvent::FlickCanceled);
        let detent = (snapped || touch.on_rim && !before.on_rim).then_some(StickEvent::Detent);
        canceled.into_iter().chain(detent).collect()
    }

    /// The output drops to zero at once, smoothed or not: a character must stop when told to.
    pub fn lift(&mut self, finger: i32) -> Vec<StickEvent> {
        let Some(touch) = self.touch.take_if(|touch| touch.finger == finger) else {
            return Vec::new();
        };
        let gesture = match (touch.moved, touch.tilted) {
            (false, _) => Some(StickEvent::Tapped),
            (true, true) => Some(StickEvent::Flicked(touch.target)),
            (true, false) => None,
        };
        let released = StickEvent::Released(touch.target);
        [released].into_iter().chain(gesture).collect()
    }

    /// Ends a touch that the player did not end, so it is neither a tap nor a flick and has no aim.
    pub fn cancel(&mut self) -> Vec<StickEvent> {
        let released = self.touch.take().map(|_| StickEvent::Released(Vec2::ZERO));
        released.into_iter().collect()
    }

    /// Lets `delta` seconds of smoothing pass.
    pub fn advance(&mut self, delta: f32, smooth_time: f32) {
        if let Some(touch) = &mut self.touch {
            touch.smoothed.advance(touch.target, smooth_time, delta);
        }
    }
}

impl Touch {
    fn move_tip(&mut self, finger: Vec2, settings: &Settings) {
        // In f64 the square of any finite offset is finite too.
        let offset = (finger.as_dvec2() - self.base.as_dvec2())
            .clamp_length_max(settings.reach.max(0.0).into())
            .as_vec2();
        let in_area = finger.cmpge(Vec2::ZERO).all() && finger.cmplt(settings.area).all();
        if settings.mode == Mode::Following && in_area {
            self.base = finger - offset;
        }
        self.tip = self.base + offset;
        self.raw = offset / settings.reach.max(f32::MIN_POSITIVE);
        self.on_rim = self.raw.length() >= if self.on_rim { RIM_REARM } else { 0.999 };

        let (direction, tilt) = settings.snap.project(self.raw).normalize_and_length();
        let tilt = past_dead_zone(tilt, settings.dead_zone);
        self.tilted = tilt > 0.0;
        if self.tilted {
            self.compass_point = settings.snap.compass_point(direction, self.compass_point);
            let length = (settings.response)(tilt);
            let length = if length > 0.0 { length.min(1.0) } else { 0.0 };
            self.target = self.compass_point.unwrap_or(direction) * length;
        } else {
            self.compass_point = None;
            self.target = Vec2::ZERO;
        }
        if settings.smooth_time <= 0.0 {
            self.smoothed = Spring::at(self.target);
        }
    }
}
