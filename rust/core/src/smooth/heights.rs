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
        for pair in points.windows(2) {
            let (from, to) = (pair[0], pair[1]);
            self.cells.clear();
            sight.trace(from.node, from.at, to.at, |node, share| {
                if let Some(before) = self.cells.last_mut() {
                    before.0 = (before.0 + share) / 2.0;
                }
                self.cells
                    .push((share, surface.ground.height(node).into(), node));
            });
            self.cells.pop();
            self.cells
                .push((1.0, surface.height_at(to.node, to.at).into(), to.node));

            // The slopes from the last point kept that pass near enough to each cell since.
            let mut kept = (0.0, f64::from(surface.height_at(from.node, from.at)));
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
        }
    }
}
