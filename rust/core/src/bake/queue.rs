//! The order in which a grid's bakes and refreshes are done.

use crate::grid::Rect;

/// Past this many waiting tasks, a new refresh is merged into the last.
const MOST_WAITING: usize = 256;

/// One piece of baking.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Task {
    /// Bakes every cell of the region.
    Whole,
    /// Bakes these cells again.
    Refresh(Rect),
    /// Moves the cells to this region, and bakes those that are new.
    Slide(Rect),
    /// Reads the whole level and bakes nothing.
    Inspect,
}

impl Task {
    fn is_refresh(self) -> bool {
        matches!(self, Self::Refresh(_))
    }

    pub(super) fn is_slide(self) -> bool {
        matches!(self, Self::Slide(_))
    }
}

/// One `Run` is under way at a time. A task starts no sooner than the frame after it is asked for,
/// when the engine has built CSG and tile colliders, moved bodies and freed what was queued.
///
/// Someone may be waiting to hear that a refresh is done, so one that is dropped leaves an empty one.
pub struct Queue<Run> {
    /// With the frame in which each was asked for.
    waiting: Vec<(Task, u64)>,
    /// Several tasks share a run only if they are refreshes.
    active: Option<(Vec<Task>, Run)>,
}

impl<Run> Default for Queue<Run> {
    fn default() -> Self {
        Self {
            waiting: Vec::new(),
            active: None,
        }
    }
}

impl<Run> Queue<Run> {
    /// Adds a task in this `frame`. A whole bake replaces the bakes and refreshes before it.
    pub fn ask(&mut self, task: Task, frame: u64) {
        let is_crowded = self.waiting.len() >= MOST_WAITING;
        match (task, self.waiting.last_mut()) {
            (Task::Refresh(new), Some((Task::Refresh(old), asked))) if is_crowded => {
                (*old, *asked) = (old.union(new), frame);
            }
            (Task::Refresh(_), _) => self.waiting.push((task, frame)),
            (Task::Whole, _) => self.replace_bakes(Some(task), frame),
            (Task::Slide(_), _) => {
                // One that is due stays, or a region that moves in every frame would never start.
                let is_due = |&(other, asked): &(Task, u64)| other.is_slide() && asked < frame;
                let due = self.waiting.iter().copied().rfind(is_due);
                self.waiting
                    .retain(|&other| !other.0.is_slide() || Some(other) == due);
                self.waiting.push((task, frame));
            }
            (Task::Inspect, _) => {
                self.waiting.retain(|&(other, _)| other != task);
                self.waiting.push((task, frame));
            }
        }
    }

    /// Drops every bake and refresh.
    pub fn cancel(&mut self) {
        self.replace_bakes(None, 0);
    }

    fn replace_bakes(&mut self, by: Option<Task>, frame: u64) {
        let empty = self
            .tasks()
            .any(Task::is_refresh)
            .then_some(Task::Refresh(Rect::default()));
        self.waiting.retain(|&(task, _)| task == Task::Inspect);
        self.active.take_if(|(tasks, _)| tasks[0] != Task::Inspect);
        self.waiting
            .extend(by.into_iter().chain(empty).map(|task| (task, frame)));
    }

    /// Starts the run under way again, because what it began from has changed.
    pub fn interrupt(&mut self) {
        let active = self.active.take().into_iter().flat_map(|(tasks, _)| tasks);
        self.waiting.splice(..0, active.map(|task| (task, 0)));
    }

    /// Holds every task back, as if it had been asked for in `frame`.
    pub fn delay(&mut self, frame: u64) {
        self.waiting
            .iter_mut()
            .for_each(|(_, asked)| *asked = frame);
    }

    /// Those under way, and then those that wait.
    pub fn tasks(&self) -> impl Iterator<Item = Task> {
        let active = self.active.iter().flat_map(|(tasks, _)| tasks).copied();
        active.chain(self.waiting.iter().map(|&(task, _)| task))
    }

    /// Whether `task` has been asked for and not started.
    pub fn is_waiting(&self, task: Task) -> bool {
        self.waiting.iter().any(|&(other, _)| other == task)
    }

    /// Starts the tasks that are due, unless a run is under way.
    pub fn start(&mut self, frame: u64, run: impl FnOnce(&[Task]) -> Run) {
        let mut due = self
            .waiting
            .iter()
            .take_while(|&&(_, asked)| asked < frame)
            .peekable();
        if self.active.is_none() && due.peek().is_some() {
            let count = due.take_while(|(task, _)| task.is_refresh()).count().max(1);
            let tasks: Vec<_> = self.waiting.drain(..count).map(|(task, _)| task).collect();
            let run = run(&tasks);
            self.active = Some((tasks, run));
        }
    }

    /// The run under way, and its first task.
    pub fn active(&self) -> Option<(Task, &Run)> {
        self.active.as_ref().map(|(tasks, run)| (tasks[0], run))
    }

    /// Works on the run under way. It is over when `work` gives a result.
    pub fn advance<T>(&mut self, work: impl FnOnce(&mut Run) -> Option<T>) -> Option<(Task, T)> {
        let (tasks, run) = self.active.as_mut()?;
        let done = (tasks[0], work(run)?);
        self.active = None;
        Some(done)
    }
}
