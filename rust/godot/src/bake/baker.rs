//! Takes a grid's bakes and refreshes in turn.

use std::time::Instant;

use godot::classes::Engine;
use godot::prelude::*;
use gridwalk::bake::{Outcome, Queue, Settings, Task};
use gridwalk::grid::Ground;

use super::run::Run;
use super::{TerrainNames, TileSource};
use crate::refuse::reported;

/// The grid as it is in this frame.
pub struct Site<'a> {
    pub settings: Settings,
    pub space: Rid,
    pub mask: u32,
    pub ground: &'a Ground,
    pub tiles: &'a TileSource,
    pub names: TerrainNames<'a>,
}

pub struct Done {
    pub task: Task,
    pub outcome: Outcome,
}

#[derive(Default)]
pub struct Baker {
    pub queue: Queue<Run>,
}

fn frame_number() -> u64 {
    Engine::singleton().get_process_frames()
}

impl Baker {
    /// The task starts in the next frame.
    pub fn ask(&mut self, task: Task) {
        self.queue.ask(task, frame_number());
    }

    /// Holds every task back for a frame.
    pub fn delay(&mut self) {
        self.queue.delay(frame_number());
    }

    /// Of the whole bake that is waiting or under way, from 0 to 1.
    pub fn progress(&self) -> Option<f32> {
        match self.queue.active() {
            Some((Task::Whole, run)) => Some(run.progress()),
            _ => self
                .queue
                .tasks()
                .any(|task| task == Task::Whole)
                .then_some(0.0),
        }
    }

    /// Reads the level until `deadline`, or not at all without one.
    pub fn advance(&mut self, site: &mut Site, deadline: Option<Instant>) -> Option<Done> {
        if deadline.is_some() {
            self.queue
                .start(frame_number(), |tasks| Run::new(tasks, site));
        }
        let (task, outcome) = self
            .queue
            .advance(|run| run.advance(site, deadline).transpose())?;
        reported("bake", outcome).map(|outcome| Done { task, outcome })
    }
}
