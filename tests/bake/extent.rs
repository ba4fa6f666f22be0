use glam::IVec2;
use gridwalk::bake::{leaves_out, rescaled, surroundings};
use gridwalk::grid::Rect;

fn rect(x: i32, y: i32, width: i32, height: i32) -> Rect {
    Rect::new(IVec2::new(x, y), IVec2::new(width, height))
}

#[test]
fn a_rescaled_region_covers_the_same_area_with_no_cell_to_spare() {
    let region = rect(-64, 3, 128, 10);
    assert_eq!(rescaled(region, 0.5, 0.1), rect(-320, 15, 640, 50));
    assert_eq!(rescaled(region, 0.5, 1.5), rect(-22, 1, 44, 4));
    assert_eq!(rescaled(rect(0, 0, 1, 1), 0.001, 1e6), rect(0, 0, 1, 1));
}

#[test]
fn the_surroundings_hold_only_what_a_region_leaves_out() {
    let region = rect(-2, 1, 5, 4);
    for cell in region.grown(8).cells() {
        let is_around = surroundings(region).iter().any(|s| s.contains(cell));
        assert_eq!(is_around, !region.grown(3).contains(cell));
        assert!(!is_around || leaves_out(region, Rect::of_cell(cell)));
    }
    assert!(!leaves_out(region, region.grown(2)));
    assert!(!leaves_out(region, Rect::default()));
}
