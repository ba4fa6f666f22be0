//! The order of bakes and refreshes.

use glam::IVec2;
use gridwalk::bake::{Queue, Task};
use gridwalk::grid::Rect;

fn refresh(x: i32) -> Task {
    Task::Refresh(Rect::of_cell(IVec2::new(x, 0)))
}

/// The tasks of each run that is due in `frame`.
fn runs(queue: &mut Queue<Vec<Task>>, frame: u64) -> Vec<Vec<Task>> {
    let next = || {
        queue.start(frame, <[Task]>::to_vec);
        queue
            .advance(|tasks| Some(tasks.clone()))
            .map(|(_, tasks)| tasks)
    };
    std::iter::from_fn(next).collect()
}

#[test]
fn refreshes_share_a_run_in_the_next_frame() {
    let mut queue = Queue::default();
    for task in [refresh(1), refresh(2), Task::Inspect, refresh(3)] {
        queue.ask(task, 5);
    }
    queue.ask(refresh(4), 6);
    assert!(runs(&mut queue, 5).is_empty());
    let expected = [
        vec![refresh(1), refresh(2)],
        vec![Task::Inspect],
        vec![refresh(3)],
    ];
    assert_eq!(runs(&mut queue, 6), expected);
    assert_eq!(runs(&mut queue, 7), [[refresh(4)]]);
}

#[test]
fn a_dropped_refresh_still_ends() {
    let (mut queue, empty) = (Queue::default(), Task::Refresh(Rect::default()));
    queue.ask(refresh(1), 0);
    queue.start(1, <[Task]>::to_vec);
    queue.ask(Task::Whole, 1);
    assert_eq!(runs(&mut queue, 2), [[Task::Whole], [empty]]);

    queue.ask(Task::Whole, 2);
    queue.ask(refresh(1), 2);
    queue.cancel();
    assert_eq!(runs(&mut queue, 3), [[empty]]);
}

#[test]
fn a_flood_of_refreshes_is_merged_and_loses_no_cell() {
    let mut queue = Queue::default();
    (0..1000).for_each(|x| queue.ask(refresh(x), 0));
    let tasks = runs(&mut queue, 1).concat();
    let area = |task: &Task| match task {
        Task::Refresh(rect) => rect.area(),
        _ => 0,
    };
    assert_eq!((tasks.len(), tasks.iter().map(area).sum()), (256, 1000));
}
