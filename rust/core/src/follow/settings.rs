use glam::Mat2;

use crate::search::{Query, Smoothing};
use crate::steer;

/// How far a body may swing wide of a corner, in radii.
const SWING: f32 = 0.5;
/// An acceleration of zero reaches full speed this many times in a second.
const AT_ONCE: f32 = 1e5;

/// Who moves the body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Drive {
    /// The physics engine, at the agent's velocity.
    #[default]
    Physics,
    /// The agent itself, over the grid's floors.
    Grid,
    /// The game, which may follow the agent's velocity loosely.
    Manual,
}

/// Who finds an agent's paths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PathSource {
    /// The world's own searches.
    #[default]
    Grid,
    /// The caller answers [`Agent::wanted_path`](super::Agent::wanted_path).
    Caller,
    /// Straight lines, in height too, whatever the grid says: for bodies that fly.
    Direct,
}

/// How an agent keeps clear of other bodies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Avoidance {
    /// Whether it swerves. Others avoid it either way.
    pub enabled: bool,
    /// A bit for each avoidance layer that it is on.
    pub layers: u64,
    /// The layers that it avoids.
    pub mask: u64,
    /// The lower of two gives way.
    pub priority: f32,
    /// Seconds of looking ahead.
    pub horizon: f32,
    /// Stay put while resting, whoever wants to pass.
    pub hold_ground: bool,
}

/// Lengths are in world units, times in seconds. Every number must be finite and not negative.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The top speed over the ground.
    pub speed: f32,
    /// Zero changes speed at once.
    pub acceleration: f32,
    /// How far short of the goal to stop, along the path.
    pub stopping_distance: f32,
    /// Above zero.
    pub radius: f32,
    /// The head room that it needs.
    pub height: f32,
    /// For a box that does not turn. See [`Query::agent_box`].
    pub half_box: Option<Mat2>,
    /// Who moves the body.
    pub drive: Drive,
    /// Who finds its paths.
    pub source: PathSource,
    /// Its radius and height are raised to the agent's.
    pub query: Query,
    /// A higher one is searched sooner.
    pub request_priority: i32,
    /// Zero for never.
    pub replan_interval: f32,
    /// How far from its path the agent may be pushed before it replans.
    pub off_path_distance: f32,
    /// How far a chased target may move before the agent replans.
    pub chase_threshold: f32,
    /// The furthest ahead in time that a chase aims.
    pub chase_lead: f32,
    /// The gap between the two bodies at which a chased one is caught, given a clear view. With
    /// zero, they must touch or be within `stopping_distance`.
    pub chase_range: f32,
    /// A chaser backs off from a target that is nearer than this.
    pub chase_min_range: f32,
    /// Whether a chase ends when its target is caught.
    pub finish_chase: bool,
    /// How long the agent tries to get free. Zero for ever.
    pub stuck_time: f32,
    /// The speed above which the gait is a run.
    pub run_speed: f32,
    /// How it keeps clear of other bodies.
    pub avoidance: Avoidance,
    /// How a stick is led around obstacles.
    pub assist: steer::Settings,
    /// Rest in a cell that has been blocked, as the pieces of a board game do.
    pub stays_buried: bool,
    /// A stick never leads over the edge of the floor.
    pub guards_ledges: bool,
    /// The speed is divided by the cost of the terrain underfoot.
    pub terrain_affects_speed: bool,
    /// An impulse carries the body as far as it would go in this time without fading.
    pub impulse_time: f32,
    /// Sets the pace of its jumps. Above zero.
    pub gravity: f32,
    /// With [`Drive::Grid`] and [`PathSource::Grid`]: go from the centre of one cell to the next, as
    /// a piece on a board. The body's size then has no say in its paths.
    pub steps_by_cells: bool,
    /// A piece keeps others that also reserve out of its cell.
    pub reserves_cells: bool,
    /// How long a stick is held before a piece takes a second step.
    pub step_repeat_delay: f32,
    /// Search again when a change of the grid may have opened a cheaper way.
    pub takes_short_cuts: bool,
}

impl Settings {
    /// The defaults for a world in which one metre is `metre` units long.
    pub fn at_scale(metre: f32) -> Self {
        Self {
            speed: 4.0 * metre,
            acceleration: 30.0 * metre,
            stopping_distance: 0.0,
            radius: 0.25 * metre,
            height: 1.8 * metre,
            half_box: None,
            drive: Drive::default(),
            source: PathSource::default(),
            query: Query::default(),
            request_priority: 0,
            replan_interval: 0.0,
            off_path_distance: 2.0 * metre,
            chase_threshold: metre,
            chase_lead: 0.0,
            chase_range: 0.0,
            chase_min_range: 0.0,
            finish_chase: true,
            stuck_time: 3.0,
            run_speed: 3.0 * metre,
            avoidance: Avoidance {
                enabled: true,
                layers: 1,
                mask: 1,
                priority: 0.5,
                horizon: 0.6,
                hold_ground: false,
            },
            assist: steer::Settings::at_scale(metre),
            stays_buried: false,
            guards_ledges: false,
            terrain_affects_speed: false,
            impulse_time: 0.2,
            gravity: 9.8 * metre,
            steps_by_cells: false,
            reserves_cells: false,
            step_repeat_delay: 0.25,
            takes_short_cuts: false,
        }
    }

    pub(super) fn acceleration(&self) -> f32 {
        match self.acceleration > 0.0 {
            true => self.acceleration,
            false => self.speed.max(self.radius) * AT_ONCE,
        }
    }

    pub(super) fn flies(&self) -> bool {
        self.source == PathSource::Direct
    }

    pub(super) fn is_piece(&self) -> bool {
        self.steps_by_cells && self.drive == Drive::Grid && self.source == PathSource::Grid
    }

    /// Whether a chase goes by sight.
    pub fn has_chase_range(&self) -> bool {
        self.chase_range > 0.0 || self.chase_min_range > 0.0
    }

    /// How far the body may swing wide of a corner.
    pub(super) fn swing(&self) -> f32 {
        self.radius * SWING
    }

    /// `query`, with the body's size.
    pub fn search_query(&self) -> Query {
        let mut query = self.query.clone();
        if self.is_piece() {
            query.smoothing = Smoothing::None;
            return query;
        }
        // A query that asks for more room than the body takes is obeyed.
        query.agent_box = self.half_box.filter(|_| query.agent_radius <= self.radius);
        query.agent_height = query.agent_height.max(self.height);
        query.agent_radius = query.agent_radius.max(self.radius);
        query
    }
}
