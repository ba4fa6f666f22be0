//! Walks agents along paths, alone or in a crowd.
//!
//! Everything is in world space with Y up, and no tolerance assumes metres. An [`Agent`] holds one
//! body's order; a [`Crowd`] ticks agents together.

mod agent;
mod answer;
mod arrival;
mod berth;
mod chase;
mod crowd;
mod dispatch;
mod footing;
mod gait;
mod jostle;
mod motion;
mod order;
mod packs;
mod plan;
mod progress;
mod pursue;
mod report;
mod route;
mod settings;
mod site;
mod step;

pub use agent::Agent;
pub use answer::{Answer, join_graph};
pub use crowd::{AgentId, Crowd};
pub use gait::Gait;
pub use motion::turn;
pub use report::{Event, Outcome, State};
pub use settings::{Avoidance, Drive, PathSource, Settings};
