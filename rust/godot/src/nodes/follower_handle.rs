//! A follower node's life cycle.

use std::rc::Rc;

use godot::classes::Engine;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use gridwalk::follow::Agent;

use crate::follow::Follower;
use crate::refuse::{MAIN_THREAD, require};
use crate::scene::Scenes;

/// A node's way to its follower, which refuses other threads while the follower is in the tree.
pub struct FollowerHandle(Rc<Follower>);

impl FollowerHandle {
    pub fn new(node: InstanceId, is_2d: bool) -> Self {
        Self(Rc::new(Follower::new(node, is_2d)))
    }

    pub fn get(&self) -> Option<&Rc<Follower>> {
        let is_allowed = !self.0.is_in_game() || godot::init::is_main_thread();
        require(
            self.0.class(),
            is_allowed,
            "the calling thread",
            MAIN_THREAD,
        )
        .then_some(&self.0)
    }

    pub fn read<R: Default>(&self, act: impl FnOnce(&Rc<Follower>) -> R) -> R {
        self.get().map(act).unwrap_or_default()
    }

    pub fn agent<R: Default>(&self, act: impl FnOnce(&mut Agent) -> R) -> R {
        self.read(|follower| follower.agent(act))
    }

    /// What to do about `what`, if anything. It may emit signals, so the node must be unbound.
    pub fn reaction_to(&self, what: NodeNotification) -> Option<impl FnOnce() + use<>> {
        use NodeNotification as N;
        let react: fn(&Rc<Follower>) = match what {
            N::ENTER_TREE => enter_tree,
            N::EXIT_TREE => exit_tree,
            N::PAUSED | N::UNPAUSED | N::DISABLED | N::ENABLED => Follower::mark_changed,
            _ => return None,
        };
        let follower = (!Engine::singleton().is_editor_hint()).then(|| self.0.clone())?;
        Some(move || react(&follower))
    }
}

fn enter_tree(follower: &Rc<Follower>) {
    if let Some(node) = follower.node() {
        follower.enter_game(&node);
        Scenes::get(&node).add_follower(follower);
    }
}

fn exit_tree(follower: &Rc<Follower>) {
    Scenes::existing().inspect(|scenes| scenes.remove_follower(follower));
    follower.leave_game();
}
