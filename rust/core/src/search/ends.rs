//! Where a path begins and ends, given points that may be near a wall or inside one.

use glam::{DVec2, Vec3, Vec3Swizzles};

use super::Snapshot;
use crate::cells::{Node, Rect};
use crate::prefetch::prefetch;
use crate::smooth::{End, Point};
use crate::surface::centre_of;

/// A point this near to a cell's centre is the centre, after a trip through world space.
const SAME_POINT: f64 = 1e-3;

/// `at`, moved into the cell of `node` if it is outside.
fn inside(node: Node, at: DVec2) -> DVec2 {
    let at = at.clamp(
        centre_of(node) - (0.5 - 1e-6),
        centre_of(node) + (0.5 - 1e-6),
    );
    if at.abs_diff_eq(centre_of(node), SAME_POINT) {
        centre_of(node)
    } else {
        at
    }
}

impl Snapshot {
    /// How far an agent may have to walk from a wall to have room.
    fn sidestep(&self) -> i32 {
        2 * self.sources.view.rules.size.reach() + 2
    }

    /// A dozen tables are read at each end of a path, one after another. This overlaps those waits.
    pub(super) fn prefetch_end(&self, point: Vec3) -> Option<()> {
        let ground = self.ground();
        let cell = self.in_plane(self.in_cells(point)?).as_ivec2();
        let node = (ground.layout().extent().contains(cell)).then(|| Node::new(cell, 0))?;
        prefetch(ground.tile(node)?.terrain.as_slice(), node.slot());
        self.sources.view.prefetch(ground, node);
        let (landmarks, _) = self.sources.landmarks.as_ref()?;
        landmarks.prefetch(ground.layout().place_of(node));
        Some(())
    }

    /// The start for `point`, in cell space. A walker in a wall leaves it by the shortest way, and
    /// one too near a wall steps to the nearest cell with room on its own side.
    pub(super) fn start_at(&self, point: Vec3, spare: &mut Vec<Node>) -> Option<End> {
        let (viewed, surface, at) = (self.viewed(), self.surface(), self.in_plane(point));
        let floor = surface.floor_for(point, self.stature());
        let floor = floor.filter(|&node| surface.is_open(node)).or_else(|| {
            self.nearest_cells(point, 0.5, |_| true, |node| surface.is_open(node), spare);
            spare.first().copied()
        })?;
        let own_cell = floor.at() == at.floor().as_ivec2();
        let within = Point {
            node: floor,
            at: inside(floor, at),
        };
        let point = if own_cell {
            within
        } else {
            Point { at, ..within }
        };
        if let Some(end) = self
            .footprint()
            .and_then(|footprint| self.exact_start(footprint, within))
        {
            return Some(End { point, ..end });
        }
        let node = viewed.nearest_usable(floor, within.at, self.sidestep())?;
        Some(
            match own_cell && node == floor && self.footprint().is_none() {
                true => End::at(node, point),
                false => End::beside(node, point),
            },
        )
    }

    /// The end at the place where the agent stands in a cell that has room.
    pub(super) fn end_in(&self, node: Node) -> End {
        let at = match self.has_hexagons() {
            true => self.frame().shape().centre(self.cell(node)) - self.surface().origin(),
            false => self.viewed().stand(node),
        };
        End::at(node, Point { node, at })
    }

    /// `point`, which is in cell space, on the open floor of its own column.
    fn on_open_floor(&self, point: Vec3) -> Option<Point> {
        let surface = self.surface();
        let own_column = |node: &Node| self.cell(*node) == point.xz().floor().as_ivec2();
        let floor = surface.floor_for(point, self.stature());
        let node = floor
            .filter(|&node| surface.is_open(node))
            .filter(own_column)?;
        let at = inside(node, self.in_plane(point));
        Some(Point { node, at })
    }

    /// The end for `point`, in cell space, if the agent can stand there or elsewhere in its cell.
    pub(super) fn goal_at(&self, point: Vec3) -> Option<End> {
        if self.has_hexagons() {
            let node = self.hexagon_at(point).filter(|&node| self.is_open(node))?;
            return Some(self.end_on_hexagon(node, point));
        }
        let point @ Point { node: floor, at } = self.on_open_floor(point)?;
        if let Some(footprint) = self.footprint() {
            return self.exact_goal(footprint, point);
        }
        let fits =
            |at| self.surface().clearance(floor, at, self.radius) >= self.radius - SAME_POINT;
        if self.is_open(floor) {
            let roomy = self.radius == 0.0 || self.moves(floor) == u8::MAX;
            // Towards the centre, which has room.
            let mut tries =
                (0..8).map(|eighths| at.lerp(centre_of(floor), f64::from(eighths) / 8.0));
            let at = tries
                .find(|&at| roomy || fits(at))
                .unwrap_or(centre_of(floor));
            Some(End::at(floor, Point { at, ..point }))
        } else {
            let node = fits(at).then(|| self.viewed().nearest_usable(floor, at, 1))??;
            Some(End::beside(node, point))
        }
    }

    /// On exact ground, the end that is as near to a goal beside a wall as the body gets.
    pub(super) fn approach_to(&self, point: Vec3) -> Option<End> {
        self.end_near(self.footprint()?, self.on_open_floor(point)?)
    }

    pub(super) fn is_in_region(&self, point: Vec3) -> bool {
        // A point on the far edge belongs to the last cell.
        let Rect { min, max } = self.ground().region();
        point.xz().cmpge(min.as_vec2()).all() && point.xz().cmple(max.as_vec2()).all()
    }
}
