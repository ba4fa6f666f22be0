//! Where a path begins and ends, given points that may be near a wall or inside one.

use glam::{DVec2, Vec3, Vec3Swizzles};

use super::Snapshot;
use crate::cells::{Node, Rect};
use crate::smooth::End;

/// A point this near to a cell's centre is the centre, after a trip through world space.
const SAME_POINT: f64 = 1e-3;

fn centre(node: Node) -> DVec2 {
    node.at().as_dvec2() + 0.5
}

/// `at`, moved into the cell of `node` if it is outside.
fn inside(node: Node, at: DVec2) -> DVec2 {
    let at = at.clamp(centre(node) - (0.5 - 1e-6), centre(node) + (0.5 - 1e-6));
    if at.abs_diff_eq(centre(node), SAME_POINT) {
        centre(node)
    } else {
        at
    }
}

impl Snapshot {
    /// How far an agent may have to walk from a wall to have room.
    fn sidestep(&self) -> i32 {
        2 * self.from.view.rules.room.reach() + 2
    }

    /// The start for `point`, in cell space. A walker in a wall leaves it by the shortest way, and
    /// one too near a wall steps to the nearest cell with room on its own side.
    pub(super) fn start_at(&self, point: Vec3, spare: &mut Vec<Node>) -> Option<End> {
        let (terrain, at) = (self.terrain(), self.in_plane(point));
        let floor = self
            .ground()
            .floor_for(point, self.stature())
            .filter(|&node| terrain.is_open(node));
        let floor = floor.or_else(|| {
            self.nearest_cells(point, 0.5, |_| true, |node| terrain.is_open(node), spare);
            spare.first().copied()
        })?;
        let node = terrain.nearest_usable(floor, inside(floor, at), self.sidestep())?;
        let own_cell = floor.at() == at.floor().as_ivec2();
        Some(End {
            node,
            floor,
            at: if own_cell { inside(floor, at) } else { at },
        })
    }

    /// The end for `point`, in cell space, if the agent can stand there or elsewhere in its cell.
    pub(super) fn goal_at(&self, point: Vec3) -> Option<End> {
        let terrain = self.terrain();
        let own_column = |node: &Node| self.cell(*node) == point.xz().floor().as_ivec2();
        let floor = self
            .ground()
            .floor_for(point, self.stature())
            .filter(|&node| terrain.is_open(node))
            .filter(own_column)?;
        let at = inside(floor, self.in_plane(point));
        let fits = |at| terrain.clearance(floor, at, self.radius) >= self.radius - SAME_POINT;
        if self.is_open(floor) {
            let roomy = self.radius == 0.0 || self.moves(floor) == u8::MAX;
            // Towards the centre, which has room.
            let mut tries = (0..8).map(|eighths| at.lerp(centre(floor), f64::from(eighths) / 8.0));
            Some(End {
                node: floor,
                floor,
                at: tries.find(|&at| roomy || fits(at)).unwrap_or(centre(floor)),
            })
        } else {
            let node = fits(at).then(|| terrain.nearest_usable(floor, at, 1))??;
            Some(End { node, floor, at })
        }
    }

    pub(super) fn is_in_region(&self, point: Vec3) -> bool {
        // A point on the far edge belongs to the last cell.
        let Rect { min, max } = self.ground().region();
        point.xz().cmpge(min.as_vec2()).all() && point.xz().cmple(max.as_vec2()).all()
    }
}
