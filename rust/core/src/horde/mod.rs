//! Very many agents as plain data, with no bodies.
//!
//! Those with one goal read one field, and a lone one follows a trail. Nobody pushes anybody: an
//! agent slows for those ahead of it, and where two overlap, the one behind backs off. So pressure
//! never builds up in a pack, and the foremost in a door can always go. Start at `tick.rs`.

mod course;
mod fields;
mod gathering;
mod ground;
mod guides;
mod hits;
mod index;
mod instances;
mod member;
mod members;
mod orders;
mod plane;
mod roster;
mod settings;
mod spacing;
mod step;
mod tick;
mod trail;
mod verdict;
mod walk;

pub use instances::{Dimensions, InstanceFormat};
pub use member::Activity;
pub use members::{Horde, HordeMemory};
pub use orders::Flow;
pub use roster::{MAX_MEMBERS, MemberId};
pub use settings::HordeSettings;
pub use tick::{HordeId, Hordes};
