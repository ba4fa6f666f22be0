use glam::{DVec2, Vec3};

use super::Snapshot;
use crate::cells::{Node, Rect};
use crate::ordering::OrderBy;

/// Squared distances in cells that differ by less than this are a tie.
const TIE: f64 = 1e-3;

impl Snapshot {
    /// Lists, sorted, the accepted cells nearest to `point`, which is in cell space. Distances are
    /// to a square of `half_size` around each centre. `may_hold` can rule out a whole tile.
    pub(super) fn nearest_cells(
        &self,
        point: Vec3,
        half_size: f64,
        may_hold: impl Fn(usize) -> bool,
        accept: impl Fn(Node) -> bool,
        found: &mut Vec<Node>,
    ) {
        let (ground, extent) = (self.ground(), self.ground().layout().extent());
        let wanted = self
            .in_plane(point)
            .clamp(DVec2::splat(-1e6), DVec2::splat(1e6));
        let middle = wanted.floor().as_ivec2().clamp(extent.min, extent.max - 1);
        let gap = |from: f64, cell: i32| {
            ((f64::from(cell) + 0.5 - from).abs() - half_size)
                .max(0.0)
                .powi(2)
        };
        let to_middle = gap(wanted.x, middle.x) + gap(wanted.y, middle.y);
        let to_grid = if extent.contains(wanted.floor().as_ivec2()) {
            0.0
        } else {
            to_middle - 0.5
        };
        let rise_in_cells = f64::from(
            self.frame().cells_to_world().matrix3.y_axis.length() / self.frame().cell_length(),
        );
        let rise = |node: Node| {
            // Anywhere up the walker's body counts as standing on the floor.
            let above = point.y - ground.height(node);
            let off = (-above).max(above - self.stature().sink()).clamp(0.0, 1e6);
            if ground.has_heights() {
                (f64::from(off) * rise_in_cells).powi(2)
            } else {
                0.0
            }
        };
        found.clear();
        let (mut best, mut done) = (f64::INFINITY, Rect::default());
        for reach in (1..).map(|doublings| 1 << doublings) {
            let square = Rect::of_cell(middle).grown(reach).intersection(extent);
            for (piece, floor) in ground
                .layout()
                .pieces(square)
                .flat_map(|piece| (0..ground.floor_count()).map(move |floor| (piece, floor)))
            {
                let tile = ground.layout().tile_of(Node::new(piece.min, floor));
                if !ground.has_tile(tile) || !may_hold(tile) || done.intersection(piece) == piece {
                    continue;
                }
                for at in piece.cells().filter(|&at| !done.contains(at)) {
                    let (node, flat) = (
                        Node::new(at, floor),
                        gap(wanted.x, at.x) + gap(wanted.y, at.y),
                    );
                    if flat > best + TIE || !accept(node) {
                        continue;
                    }
                    let distance = flat + rise(node);
                    if distance < best - TIE {
                        best = distance;
                        found.clear();
                    }
                    if distance <= best + TIE {
                        found.push(node);
                    }
                }
            }
            done = square;
            if square == extent
                || best + TIE < to_grid + (f64::from(reach) + 0.5 - half_size).powi(2)
            {
                break;
            }
        }
        found.order();
    }
}
