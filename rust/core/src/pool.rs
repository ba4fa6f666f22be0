//! The worker threads.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// More threads than this gain a game nothing, and each keeps scratch memory.
const MOST_THREADS: usize = 8;
/// Shorter turns would starve a job on a core that is never idle.
const LONGEST_TURN: Duration = Duration::from_micros(250);

/// Private worker threads in three lanes, so that a frame never waits behind a search, nor a
/// search behind a table. They sleep when idle. With no threads, jobs run on the caller.
///
/// Dropping the pool waits for its jobs, which should watch [`Pool::closing`].
pub struct Pool {
    frame: Option<ThreadPool>,
    /// Held by the one caller that the frame lane is helping.
    frame_turn: Mutex<()>,
    jobs: Option<ThreadPool>,
    tables: Option<ThreadPool>,
    threads: Vec<JoinHandle<()>>,
    closing: Signal,
}

/// Tells a job that its result is no longer wanted.
#[derive(Clone, Debug, Default)]
pub struct Signal(Arc<AtomicBool>);

impl Signal {
    /// It stays raised, in every clone.
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`Self::raise`] was called on any clone.
    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

impl Pool {
    /// A pool with `workers` threads for frame work and as many for jobs.
    pub fn new(workers: usize) -> Self {
        let workers = workers.min(MOST_THREADS);
        let mut threads = Vec::new();
        let mut lane = |name: &'static str, size: usize| {
            let builder = ThreadPoolBuilder::new()
                .num_threads(size)
                .spawn_handler(|thread| {
                    threads.push(
                        std::thread::Builder::new()
                            .name(format!("gridwalk {name}"))
                            .spawn(|| thread.run())?,
                    );
                    Ok(())
                });
            // A platform that refuses threads gets none.
            (size > 0).then(|| builder.build().ok()).flatten()
        };
        let (frame, jobs, tables) = (
            lane("frame", workers),
            lane("jobs", workers),
            lane("tables", workers.min(1)),
        );
        Self {
            frame,
            frame_turn: Mutex::default(),
            jobs,
            tables,
            threads,
            closing: Signal::default(),
        }
    }

    /// One worker for each core but the game's own, and one even on a single core.
    pub fn default_workers() -> usize {
        std::thread::available_parallelism().map_or(1, |cores| (cores.get() - 1).max(1))
    }

    /// The threads that run jobs.
    pub fn workers(&self) -> usize {
        self.jobs
            .as_ref()
            .map_or(0, ThreadPool::current_num_threads)
    }

    /// Raised when the pool is dropped.
    pub fn closing(&self) -> Signal {
        self.closing.clone()
    }

    /// Calls `work(index, item)` for each item, `batch` at a time, on the workers and the caller.
    pub fn for_each<T: Send>(
        &self,
        items: &mut [T],
        batch: usize,
        work: impl Fn(usize, &mut T) + Sync,
    ) {
        self.for_each_batch(items, batch, |first, items| {
            for (offset, item) in items.iter_mut().enumerate() {
                work(first + offset, item);
            }
        });
    }

    /// As [`Self::for_each`], but `work` takes a whole batch and the index of its first item.
    pub(crate) fn for_each_batch<T: Send>(
        &self,
        items: &mut [T],
        batch: usize,
        work: impl Fn(usize, &mut [T]) + Sync,
    ) {
        let batch = batch.max(1);
        let spare_batches = items.len().div_ceil(batch).saturating_sub(1);
        let batches = Mutex::new(items.chunks_mut(batch).enumerate());
        let next = || lock(&batches).next();
        let drain = || {
            while let Some((number, items)) = next() {
                work(number * batch, items);
            }
        };
        // A second caller works alone, or it would wait for all of the first one's work.
        let turn = (spare_batches > 0).then(|| self.frame_turn.try_lock());
        let has_turn = matches!(turn, Some(Ok(_) | Err(TryLockError::Poisoned(_))));
        match &self.frame {
            Some(lane) if has_turn => lane.in_place_scope(|scope| {
                (0..lane.current_num_threads().min(spare_batches))
                    .for_each(|_| scope.spawn(|_| drain()));
                drain();
            }),
            _ => drain(),
        }
    }

    /// Runs `job` in the background, in the order given.
    pub fn spawn(&self, job: impl FnOnce() + Send + 'static) {
        Self::run(self.jobs.as_ref(), job);
    }

    pub(crate) fn spawn_table(&self, job: impl FnOnce() + Send + 'static) {
        Self::run(self.tables.as_ref(), job);
    }

    fn run(lane: Option<&ThreadPool>, job: impl FnOnce() + Send + 'static) {
        // Rayon would abort the game. The panic is printed, and the job's channel closes.
        let guarded = || drop(catch_unwind(AssertUnwindSafe(job)));
        match lane {
            Some(lane) => lane.spawn_fifo(guarded),
            None => guarded(),
        }
    }
}

/// Goes on after a job has panicked with the lock held.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For long jobs to call often. A thread of the game that wakes on the same core would otherwise
/// wait out the system's whole time slice, and hold up the frame for 4 ms.
pub(crate) fn share_core() {
    thread_local!(static SINCE: Cell<Instant> = Cell::new(Instant::now()));
    if SINCE.get().elapsed() >= LONGEST_TURN {
        std::thread::yield_now();
        SINCE.set(Instant::now());
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.closing.raise();
        (self.frame, self.jobs, self.tables) = (None, None, None);
        let own = std::thread::current().id();
        self.threads
            .drain(..)
            .filter(|thread| thread.thread().id() != own)
            .for_each(|thread| drop(thread.join()));
    }
}
