//! The worker threads.

use std::sync::Barrier;
use std::sync::mpsc::channel;
use std::time::Duration;

use gridwalk::pool::Pool;

#[test]
fn a_caller_does_not_wait_for_the_batch_of_another() {
    let pool = Pool::new(1);
    // The other caller, the one worker and this thread.
    let (started, released) = (Barrier::new(3), Barrier::new(3));
    let (done, finished) = channel();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            pool.for_each(&mut [(); 2], 1, |_, ()| {
                started.wait();
                released.wait();
            });
        });
        started.wait();
        scope.spawn(|| {
            let mut numbers = [0; 8];
            pool.for_each(&mut numbers, 1, |index, number| *number = index);
            done.send(numbers).unwrap();
        });
        let numbers = finished.recv_timeout(Duration::from_secs(60));
        released.wait();
        assert_eq!(numbers, Ok([0, 1, 2, 3, 4, 5, 6, 7]));
    });
}
