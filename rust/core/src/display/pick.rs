//! What the pointer is over.

use glam::{Vec3, Vec3Swizzles};

use crate::grid::{Grid, Node, SOLID};
use crate::surface::{Closed, Surface};

/// A line of sight from the eye, in the world.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    /// In the world.
    pub origin: Vec3,
    /// Where it points.
    pub direction: Vec3,
}

/// A place on a floor, solid or open.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// A floor of the whole cells.
    pub node: Node,
    /// In the world.
    pub point: Vec3,
}

impl Hit {
    /// Whether the point is clear of true walls, whatever its whole cell is.
    pub fn is_on_true_floor(self, grid: &Grid) -> bool {
        if grid.frame().shape().is_hexagon() {
            return grid.cells().terrain(self.node) != SOLID;
        }
        let surface = Surface {
            ground: grid.truest_cells(),
            closed: &Closed::default().with([]),
            height: 0.0,
        };
        let point = grid.frame().to_cells(self.point);
        surface.locate(point, grid.stature()).is_some_and(|node| {
            (surface.ground.height(node) - point.y).abs() <= grid.stature().step
                && surface.holds(node, surface.in_plane(point))
        })
    }
}

impl Ray {
    /// Straight down on to a point of a 2D world.
    pub fn down_on(point: Vec3) -> Self {
        Self {
            origin: point + Vec3::Y,
            direction: Vec3::NEG_Y,
        }
    }

    /// Where it meets the plane through `point`, if it does.
    pub fn on_plane(self, point: Vec3, normal: Vec3) -> Option<Vec3> {
        let distance = (point - self.origin).dot(normal) / self.direction.dot(normal);
        (0.0..f32::INFINITY)
            .contains(&distance)
            .then(|| self.origin + self.direction * distance)
    }

    /// How many times `axis` from `point` their line comes nearest to the ray.
    pub fn along_axis(self, point: Vec3, axis: Vec3) -> Option<f32> {
        let sight = self.direction.try_normalize()?;
        let across = axis.reject_from_normalized(sight);
        let is_end_on = across.length_squared() < 1e-4 * axis.length_squared();
        Some((self.origin - point).dot(across) / across.length_squared())
            .filter(|times| times.is_finite() && !is_end_on)
    }

    /// The first floor of `grid` that it comes down on.
    pub fn on_floor(self, grid: &Grid) -> Option<Hit> {
        let (ground, frame) = (grid.cells(), grid.frame());
        let origin = frame.to_cells(self.origin);
        let direction = frame.world_to_cells().transform_vector3(self.direction);
        if !(origin.is_finite() && direction.is_finite() && direction.y < 0.0) {
            return None;
        }
        if frame.shape().is_hexagon() {
            let point = frame.to_world(Self { origin, direction }.on_plane(Vec3::ZERO, Vec3::Y)?);
            let node = ground.column(frame.cell_at(point)).next()?;
            return Some(Hit { node, point });
        }
        let region = ground.region();
        let (mut enter, mut leave) = (0.0_f32, f32::INFINITY);
        for axis in (0..2).filter(|&axis| direction.xz()[axis] != 0.0) {
            let [a, b] = [region.min, region.max]
                .map(|edge| (edge[axis] as f32 - origin.xz()[axis]) / direction.xz()[axis]);
            (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
        }
        let mut cell = (origin + direction * enter).xz().floor().as_ivec2();
        if enter > 0.0 && enter < leave {
            cell = cell.clamp(region.min, (region.max - 1).max(region.min));
        }
        while region.contains(cell) {
            let exits = [0, 1].map(|axis| {
                let pace = direction.xz()[axis];
                let edge = (cell[axis] + i32::from(pace > 0.0)) as f32;
                if pace == 0.0 {
                    f32::INFINITY
                } else {
                    (edge - origin.xz()[axis]) / pace
                }
            });
            let exit = exits[0].min(exits[1]);
            let [high, low] = [enter, exit].map(|distance| origin.y + direction.y * distance);
            // The riser of a step counts as the floor above it.
            let reach = low..=high + grid.stature().step;
            let mut floors = ground.column(cell);
            if let Some(node) = floors.rfind(|&node| reach.contains(&ground.height(node))) {
                let height = ground.height(node);
                let distance = ((height - origin.y) / direction.y).max(enter).min(exit);
                let corner = cell.as_vec2();
                let at = (origin + direction * distance)
                    .xz()
                    .clamp(corner + 0.01, corner + 0.99);
                let point = frame.to_world(Vec3::new(at.x, height, at.y));
                return Some(Hit { node, point });
            }
            if exit == f32::INFINITY {
                break;
            }
            let axis = usize::from(exits[1] < exits[0]);
            cell[axis] += direction.xz()[axis].signum() as i32;
            enter = exit;
        }
        None
    }
}
