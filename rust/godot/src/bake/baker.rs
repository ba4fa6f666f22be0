//! Takes a grid's bakes and refreshes in turn.

use std::time::Instant;

use godot::classes::Engine;
use godot::prelude::*;
use gridwalk::bake::{Outcome, Settings};
use gridwalk::grid::{Ground, Rect};

use super::run::Run;
use super::{TerrainNames, TileSource};
use crate::refuse::reported;

/// Past this many waiting refreshes, a new one is merged into the last.
const MOST_REFRESHES: usize = 256;

#[derive(Clone, Copy, PartialEq)]
pub enum Task {
    Whole,
    Refresh(Rect),
    /// Reads the whole level and bakes nothing.
    Inspect,
}

impl Task {
    fn is_refresh(self) -> bool {
        matches!(self, Self::Refresh(_))
    }
}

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
    /// With the frame in which each was asked for.
    waiting: Vec<(Task, u64)>,
    /// Several tasks share a run only if they are refreshes.
    active: Option<(Vec<Task>, Run)>,
}

fn frame_number() -> u64 {
    Engine::singleton().get_process_frames()
}

impl Baker {
    /// The task starts in the next frame. By then the engine has built CSG and tile colliders,
    /// moved bodies and freed what was queued.
    pub fn ask(&mut self, task: Task) {
        let is_crowded = self.waiting.len() >= MOST_REFRESHES;
        let task = match (task, self.waiting.last()) {
            (Task::Refresh(new), Some(&(Task::Refresh(old), _))) if is_crowded => {
                self.waiting.pop();
                Task::Refresh(new.union(old))
            }
            _ => task,
        };
        let absorbs_refresh = task == Task::Whole && self.tasks().any(Task::is_refresh);
        match task {
            Task::Whole => self.cancel(),
            Task::Inspect => self.waiting.retain(|&(other, _)| other != task),
            Task::Refresh(_) => {}
        }
        self.waiting.push((task, frame_number()));
        if absorbs_refresh {
            // Someone may be waiting to hear that it is done.
            self.ask(Task::Refresh(Rect::default()));
        }
    }

    /// Drops every bake and refresh.
    pub fn cancel(&mut self) {
        self.waiting.retain(|&(task, _)| task == Task::Inspect);
        self.active.take_if(|(tasks, _)| tasks[0] != Task::Inspect);
    }

    /// Starts the task under way again, for a grid that may come back in another world.
    pub fn interrupt(&mut self) {
        let active = self.active.take().into_iter().flat_map(|(tasks, _)| tasks);
        self.waiting.splice(..0, active.map(|task| (task, 0)));
    }

    /// Holds every task back for a frame, as if it had just been asked for.
    pub fn delay(&mut self) {
        self.waiting
            .iter_mut()
            .for_each(|(_, asked)| *asked = frame_number());
    }

    pub fn tasks(&self) -> impl Iterator<Item = Task> {
        let active = self.active.iter().flat_map(|(tasks, _)| tasks).copied();
        active.chain(self.waiting.iter().map(|&(task, _)| task))
    }

    /// Of the whole bake that is waiting or under way, from 0 to 1.
    pub fn progress(&self) -> Option<f32> {
        match &self.active {
            Some((tasks, run)) if tasks[0] == Task::Whole => Some(run.progress()),
            _ => self.tasks().any(|task| task == Task::Whole).then_some(0.0),
        }
    }

    /// Reads the level until `deadline`, or not at all without one.
    pub fn advance(&mut self, site: &mut Site, deadline: Option<Instant>) -> Option<Done> {
        if self.active.is_none() && deadline.is_some() {
            self.active = self.start(site);
        }
        let (tasks, run) = self.active.as_mut()?;
        let task = tasks[0];
        let outcome = run.advance(site, deadline).transpose()?;
        self.active = None;
        let outcome = reported("bake", outcome)?;
        Some(Done { task, outcome })
    }

    fn start(&mut self, site: &Site) -> Option<(Vec<Task>, Run)> {
        let now = frame_number();
        let &(first, _) = self.waiting.first().filter(|&&(_, asked)| asked < now)?;
        let joins =
            |&&(task, asked): &&(Task, u64)| asked < now && first.is_refresh() && task.is_refresh();
        let count = self.waiting.iter().take_while(joins).count().max(1);
        let tasks: Vec<Task> = self.waiting.drain(..count).map(|(task, _)| task).collect();

        let run = Run::new(&tasks, site);
        Some((tasks, run))
    }
}
