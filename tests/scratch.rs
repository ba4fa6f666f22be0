//! This is a program of its own, as the searches' scratch memory is counted over all threads.

use glam::IVec2;
use gridwalk::grid::{Grid, Rect};
use gridwalk::pool::Pool;
use gridwalk::search::{Query, Snapshot};
use gridwalk_checks::centre;

#[test]
fn a_worker_s_scratch_is_counted_and_given_back_once_it_goes_unused() {
    let mut grid = Grid::default();
    let region = Rect::new(IVec2::ZERO, IVec2::splat(700));
    grid.load_cells(region, &vec![1; 700 * 700]).unwrap();
    let (snapshot, workers) = (grid.snapshot(&Query::default()), Pool::new(1));
    let (sender, done) = std::sync::mpsc::channel();
    workers.spawn(move || {
        let cells = snapshot.cells_within_cost(centre(IVec2::ZERO), f32::INFINITY);
        sender.send(cells.len()).unwrap();
    });
    assert_eq!(done.recv(), Ok(700 * 700));

    let inline = Pool::new(0);
    Snapshot::review_scratch(&inline);
    assert!(Snapshot::scratch_bytes() > 6 << 20, "it was just used");
    Snapshot::review_scratch(&inline);
    assert_eq!(Snapshot::scratch_bytes(), 0);
}
