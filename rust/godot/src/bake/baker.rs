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
    /// The task is the inspection that a whole bake is waiting for, to be fitted to the level.
    pub is_for_fit: bool,
    /// Of a whole bake: whether part of the level lies outside the region.
    pub has_colliders_outside: bool,
}

#[derive(Default)]
pub struct Baker {
    pub queue: Queue<Run>,
    /// The inspection for a fit. `queue` waits for it.
    fitting: Queue<Run>,
}

fn frame_number() -> u64 {
    Engine::singleton().get_process_frames()
}

impl Baker {
    /// The task starts in the next frame.
    pub fn ask(&mut self, task: Task) {
        self.queue.ask(task, frame_number());
    }

    /// Asks for a whole bake, which waits for an inspection if it `fits` the grid to the level.
    pub fn ask_whole(&mut self, fits: bool) {
        self.ask(Task::Whole);
        self.fitting = Queue::default();
        if fits {
            self.fitting.ask(Task::Inspect, frame_number());
        }
    }

    /// Whether a whole bake is waiting to be fitted.
    pub fn is_fitting(&self) -> bool {
        self.fitting.tasks().next().is_some() && self.progress().is_some()
    }

    /// Holds every task back for a frame.
    pub fn delay(&mut self) {
        self.fitting.interrupt();
        self.fitting.delay(frame_number());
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
        let is_for_fit = self.is_fitting();
        let queue = if is_for_fit {
            &mut self.fitting
        } else {
            self.fitting = Queue::default();
            &mut self.queue
        };
        if deadline.is_some() {
            queue.start(frame_number(), |tasks| Run::new(tasks, site));
        }
        let (task, (outcome, has_colliders_outside)) = queue.advance(|run| {
            let outcome = run.advance(site, deadline).transpose()?;
            Some((outcome, run.has_colliders_outside))
        })?;
        reported("bake", outcome).map(|outcome| Done {
            task,
            outcome,
            is_for_fit,
            has_colliders_outside,
        })
    }
}
