//! State that a script's threads and the tick both use.

use std::cell::RefCell;
use std::sync::Arc;

use parking_lot::ReentrantMutex;

/// A lock of our own, because godot-rust's lock on an object can panic instead of waiting when two
/// threads read and one then writes. So a class that threads may call has only `&self` methods,
/// and keeps what changes in here.
///
/// The lock is handed over fairly, so busy threads cannot keep the tick out. It is reentrant so
/// that a nested use is a panic that names its place, and no deadlock.
#[derive(Default)]
pub struct Shared<T>(Arc<ReentrantMutex<RefCell<T>>>);

impl<T> Shared<T> {
    pub fn new(value: T) -> Self {
        Self(Arc::new(ReentrantMutex::new(RefCell::new(value))))
    }

    /// `act` must be brief, and must run no script.
    pub fn with<R>(&self, act: impl FnOnce(&mut T) -> R) -> R {
        act(&mut self.0.lock().borrow_mut())
    }

    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}
