//! What an agent tells the game.

use glam::{IVec2, Vec3};

use super::Gait;

/// How an order ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The agent is at its goal, or in a group that stands around it.
    Arrived,
    /// The goal is out of reach, and the agent stands as near to it as it can.
    Nearest,
    /// There is no path, or the chased target is gone.
    Unreachable,
    /// The agent could not get free in time.
    Stuck,
    /// A newer order, a stick or a stop ended it.
    Cancelled,
}

/// What an agent is doing, or why it is not moving.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum State {
    /// It has no order.
    #[default]
    Idle,
    /// It has an order, but no baked grid.
    WaitingForGrid,
    /// Its path is being searched.
    WaitingForPath,
    /// It walks its path.
    Moving,
    /// A stick moves it.
    Steering,
    /// It goes along a link.
    CrossingLink,
    /// The game has the body.
    TakenOver,
    /// Other bodies are in the way.
    Blocked,
    /// Something that the grid does not know is in the way.
    Recovering,
    /// As near to a chased target as it can get.
    AtTarget,
    /// It stands for the game, and keeps its order. Number 10 is left for a game's "no body".
    Held = 11,
    /// It waits for its turn at a link, or for a deck to come.
    WaitingForLink,
    /// It boards a deck, stands on it, or gets off.
    Riding,
    /// It or its goal lies where a sliding grid has no cells at present.
    OutsideRegion,
}

/// Something that has happened to an agent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// Comes exactly once for each order.
    Finished(Outcome),
    /// The agent starts on a new path.
    PathChanged,
    /// It has passed a turning point.
    WaypointReached {
        /// The first is 0.
        index: usize,
        /// Where that is.
        point: Vec3,
    },
    /// It is at the start of a link.
    LinkReached {
        /// The link's own [`tag`](crate::grid::Link::tag).
        tag: u64,
        /// Where the link starts.
        from: Vec3,
        /// Where it ends.
        to: Vec3,
    },
    /// It leaves the ground, on a link that has an arc.
    JumpStarted {
        /// Where it takes off.
        from: Vec3,
        /// Where it will land.
        to: Vec3,
        /// Seconds until then.
        duration: f32,
    },
    /// It has landed, or was taken out of the air. Comes once for each jump.
    JumpEnded,
    /// It has come aboard.
    RideStarted {
        /// The [`Deck::tag`](super::Deck::tag).
        tag: u64,
    },
    /// It is on its own feet again. Comes once for each ride.
    RideEnded {
        /// The same.
        tag: u64,
    },
    /// A piece sets out for the next cell.
    StepStarted {
        /// The cell that it leaves.
        from: IVec2,
        /// The one that it goes to.
        to: IVec2,
    },
    /// It has come to the centre of that cell.
    CellReached(IVec2),
    /// The body starts, stops or changes pace.
    GaitChanged(Gait),
}
