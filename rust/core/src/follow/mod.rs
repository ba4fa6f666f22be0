//! Walks agents along paths, alone or in a crowd.
//!
//! Everything is in world space with Y up, and no tolerance assumes metres. An [`Agent`] holds one
//! body's order. A [`World`](crate::World) ticks the agents of its [`Crowd`] together.

mod acceleration;
mod agent;
mod answer;
mod avoidance;
mod board;
mod crossing;
mod crowd;
mod deck;
mod deck_shape;
mod footing;
mod formation;
mod gait;
mod ground_move;
mod groups;
mod ledge_guard;
mod link_queue;
mod motion;
mod order;
mod outlook;
mod passage;
mod post;
mod report;
mod right_of_way;
mod settings;
mod short_cuts;
mod shuttle;
mod site;
mod situation;
mod slot_trade;
mod standing;
mod steadiness;
mod stick_steering;
mod stones;
mod target_shape;
mod transfer;
mod yielding;

pub use acceleration::turn;
pub use agent::Agent;
pub use answer::{AgentPath, join_graph};
pub use crowd::{AgentId, Crowd, Senses};
pub use deck::Deck;
pub use deck_shape::DeckShape;
pub use formation::{Formation, Member, Slot};
pub use gait::Gait;
pub use ground_move::GroundMove;
pub use ledge_guard::Beyond;
pub use outlook::Outlook;
pub use passage::Passage;
pub use report::{Event, Outcome, State};
pub use settings::{Avoidance, Drive, PathSource, Settings};
pub use shuttle::{Shuttle, ShuttleNews};
pub use target_shape::TargetShape;
pub use transfer::{GridPlace, Guidance, Join, Transfer, Trip};
