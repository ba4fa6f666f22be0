//! Memory that each thread reuses, so that a query allocates only its result.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, Weak};

use super::Snapshot;
use super::run::Frontier;
use crate::cells::Node;
use crate::pool::{Pool, lock};
use crate::smooth::{Corner, Smoother};

/// 64 MB: a thread keeps no more than this between searches.
const MOST_PAGES_KEPT: usize = 1024;
/// Less than this, over all threads, is never given back.
const SMALL: usize = 4 << 20;
/// A thread gives its memory back when it has not needed one part in this many since the last review.
const SPARE_SHARE: usize = 4;

/// That of every thread that has searched.
static ALL: Mutex<Vec<Weak<ThreadScratch>>> = Mutex::new(Vec::new());

#[derive(Default)]
pub(super) struct Scratch {
    pub frontier: Frontier,
    pub goals: Vec<Node>,
    pub route: Vec<Corner>,
    pub smoother: Smoother,
}

/// Only a review takes the lock of another thread, for a moment and if it is free.
#[derive(Default)]
struct ThreadScratch {
    scratch: Mutex<Scratch>,
    bytes: AtomicUsize,
}

impl Scratch {
    pub fn with<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local!(static OWN: Arc<ThreadScratch> = enrol());
        OWN.with(|own| {
            let mut scratch = lock(&own.scratch);
            let result = work(&mut scratch);
            let visits = &mut scratch.frontier.visits;
            visits.trim(MOST_PAGES_KEPT);
            own.bytes.store(visits.bytes(), Ordering::Relaxed);
            result
        })
    }
}

fn enrol() -> Arc<ThreadScratch> {
    let (own, mut all) = (Arc::default(), lock(&ALL));
    all.retain(|other| other.strong_count() > 0);
    all.push(Arc::downgrade(&own));
    own
}

fn all_threads() -> Vec<Arc<ThreadScratch>> {
    lock(&ALL).iter().filter_map(Weak::upgrade).collect()
}

impl Snapshot {
    /// The memory that all threads keep for their searches, on any grid.
    pub fn scratch_bytes() -> usize {
        all_threads()
            .iter()
            .map(|thread| thread.bytes.load(Ordering::Relaxed))
            .sum()
    }

    /// Gives back, in the background, what the searches since the last call have hardly used. Call
    /// it every few seconds.
    pub fn review_scratch(pool: &Pool) {
        if Self::scratch_bytes() <= SMALL {
            return;
        }
        pool.spawn(|| {
            for thread in all_threads() {
                let spare = thread.scratch.try_lock().ok().and_then(|mut scratch| {
                    let is_spare =
                        scratch.frontier.visits.take_peak_share() < 1.0 / SPARE_SHARE as f32;
                    is_spare.then(|| {
                        thread.bytes.store(0, Ordering::Relaxed);
                        std::mem::take(&mut *scratch)
                    })
                });
                drop(spare);
            }
        });
    }
}
