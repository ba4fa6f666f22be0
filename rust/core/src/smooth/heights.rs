use super::{Point, Sight};

/// Adds points where a straight line would run through a hill or over a dip.
#[derive(Default)]
pub(super) struct Profile {
    /// Each cell on a line: the share of the line at its middle, and its height.
    cells: Vec<(f64, f64, crate::cells::Node)>,
}

impl Profile {
    pub fn follow(
        &mut self,
        sight: &Sight,
        points: &[Point],
        tolerance: f32,
        out: &mut Vec<Point>,
    ) {
        let (surface, tolerance) = (sight.surface(), f64::from(tolerance.max(0.05)));
        out.clear();
        out.extend(points.first());
        let viewed = sight.viewed;
        let mut start = f64::from(viewed.height_at(points[0].node, points[0].at));
        for pair in points.windows(2) {
            let (from, to) = (pair[0], pair[1]);
            self.cells.clear();
            let mut entry = (0.0_f64, from.node);
            let mut before = surface.ground.height(from.node);
            sight.retrace(from, to, |next, exit| {
                let (share, node) = (entry.0.midpoint(exit), entry.1);
                let mut height = surface.ground.height(node);
                // A line passes beside the centres, which on a hillside would look like bumps.
                if height != std::mem::replace(&mut before, height) {
                    height = viewed
                        .open_height_at(node, from.at.lerp(to.at, share))
                        .unwrap_or(height);
                }
                if node != from.node {
                    self.cells.push((share, height.into(), node));
                }
                entry = (exit, next);
            });
            self.cells
                .push((1.0, viewed.height_at(to.node, to.at).into(), to.node));

            // The slopes from the last point kept that pass near enough to each cell since.
            let mut kept = (0.0, start);
            let (mut low, mut high) = (f64::NEG_INFINITY, f64::INFINITY);
            for (index, &(share, height, _)) in self.cells.iter().enumerate() {
                if index > 0 && !(low..=high).contains(&((height - kept.1) / (share - kept.0))) {
                    let (share, height, node) = self.cells[index - 1];
                    out.push(Point {
                        node,
                        at: from.at.lerp(to.at, share),
                    });
                    (kept, low, high) = ((share, height), f64::NEG_INFINITY, f64::INFINITY);
                }
                let per_share = (share - kept.0).max(1e-12).recip();
                low = low.max((height - tolerance - kept.1) * per_share);
                high = high.min((height + tolerance - kept.1) * per_share);
            }
            out.push(to);
            start = self.cells[self.cells.len() - 1].1;
        }
    }
}
