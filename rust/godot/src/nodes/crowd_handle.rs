//! A crowd node's life cycle.

use std::rc::Rc;

use godot::classes::Engine;
use godot::prelude::*;

use crate::crowd::Crowd;
use crate::refuse::{MAIN_THREAD, require};
use crate::scene::Scenes;

/// A node's way to its crowd, which refuses other threads while the crowd is in the tree.
pub struct CrowdHandle(Rc<Crowd>);

impl CrowdHandle {
    pub fn new(node: InstanceId, is_2d: bool) -> Self {
        Self(Rc::new(Crowd::new(node, is_2d)))
    }

    pub fn get(&self) -> Option<&Crowd> {
        let is_allowed = !self.0.is_in_game.get() || godot::init::is_main_thread();
        require(
            self.0.class(),
            is_allowed,
            "the calling thread",
            MAIN_THREAD,
        )
        .then_some(&self.0)
    }

    pub fn with<R: Default>(&self, act: impl FnOnce(&Crowd) -> R) -> R {
        self.get().map(act).unwrap_or_default()
    }

    pub fn enter_tree(&self) {
        if let Some(node) = self
            .0
            .spatial()
            .filter(|_| !Engine::singleton().is_editor_hint())
        {
            self.0.is_in_game.set(true);
            Scenes::get(node.node()).add_crowd(&self.0);
        }
    }

    pub fn exit_tree(&self) {
        if self.0.is_in_game.replace(false) {
            Scenes::existing().inspect(|scenes| scenes.remove_crowd(&self.0));
        }
    }
}
