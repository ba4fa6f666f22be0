//! What an agent tells the game.

use glam::Vec3;

use super::Gait;

/// How an order ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    Arrived,
    /// The goal is out of reach, and the agent stands as near to it as it can.
    Nearest,
    Unreachable,
    Stuck,
    Cancelled,
}

/// What an agent is doing, or why it is not moving.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum State {
    #[default]
    Idle,
    WaitingForGrid,
    WaitingForPath,
    Moving,
    Steering,
    CrossingLink,
    TakenOver,
    /// Other bodies are in the way.
    Blocked,
    /// Something that the grid does not know is in the way.
    Recovering,
    /// As near to a chased target as it can get.
    AtTarget,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Finished(Outcome),
    PathChanged,
    WaypointReached { index: usize, point: Vec3 },
    LinkReached { tag: u64, from: Vec3, to: Vec3 },
    GaitChanged(Gait),
}
