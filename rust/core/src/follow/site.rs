//! The grid as feet know it: every floor that may be stood on, however narrow.

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};

use super::footing::Hexagons;
use crate::grid::{Frame, Ground, Node, Stature};
use crate::surface::{Closed, Surface, Walk, nearest_cell};

/// In cells: how far a buried body looks for a floor.
const FURTHEST_WAY_OUT: i32 = 16;

/// One version of a grid, shared by all the agents on it.
#[derive(Debug)]
pub(super) struct Site {
    /// With the true walls, if the grid has them.
    pub ground: Ground,
    pub frame: Frame,
    pub stature: Stature,
    /// The terrains that the grid's own costs forbid.
    pub closed: Closed,
    /// By terrain.
    pub costs: [f32; 256],
    /// In place of the floors, on a grid of them.
    pub hexagons: Option<Hexagons>,
}

/// A site for one agent. Points are in the world.
#[derive(Clone, Copy)]
pub(super) struct Floors<'a> {
    pub site: &'a Site,
    pub surface: Surface<'a>,
}

impl<'a> Floors<'a> {
    pub fn new(site: &'a Site, closed: &'a Closed, height: f32) -> Self {
        let ground = &site.ground;
        let surface = Surface {
            ground,
            closed,
            height,
        };
        Self { site, surface }
    }

    /// In the coordinates of nodes.
    pub fn in_plane(&self, point: Vec3) -> DVec2 {
        self.surface.in_plane(self.site.frame.to_cells(point))
    }

    pub fn to_world(self, at: DVec2, height: f32) -> Vec3 {
        let Vec2 { x, y: z } = (at + self.surface.origin()).as_vec2();
        self.site.frame.to_world(Vec3::new(x, height, z))
    }

    pub fn locate(&self, point: Vec3) -> Option<Node> {
        self.surface
            .locate(self.site.frame.to_cells(point), self.site.stature)
    }

    /// Walks from `from`, which is over `node`, towards `to`.
    pub fn walk(&self, node: Node, from: Vec3, to: Vec3) -> Walk {
        self.surface
            .walk(node, self.in_plane(from), self.in_plane(to))
    }

    /// Whether that walk ends within `height` of `to`.
    pub fn sees(&self, node: Node, feet: Vec3, to: Vec3, height: f32) -> bool {
        let (frame, ground) = (&self.site.frame, &self.site.ground);
        let walk = self.walk(node, feet, to);
        // A body that leans on a wall has its centre in a cell that the wall closes.
        let leans = || {
            (1.0 - walk.share) * self.in_plane(feet).distance(self.in_plane(to)) < 1.0
                && self.locate(to).is_none()
        };
        let floor = frame.centre(ground.cell(walk.node), ground.height(walk.node));
        (walk.share == 1.0 || leans())
            && (floor.y - to.y).abs() <= height.max(frame.cell_length() / 2.0)
    }

    /// The place on the floor where that walk ended.
    pub fn end_of(&self, walk: Walk, from: Vec3, to: Vec3) -> Vec3 {
        let at = self.in_plane(from).lerp(self.in_plane(to), walk.share);
        let at = self.surface.keep_in(walk.node, at);
        self.to_world(at, self.surface.height_at(walk.node, at))
    }

    /// The middle of the nearest open cell at about the height of `point`. The way to it was clear
    /// `before` the point was buried, so it never leads through an older wall.
    pub fn way_out(&self, point: Vec3, before: Option<Floors>) -> Option<Vec3> {
        let before = before.and_then(|floors| Some((floors, floors.locate(point)?)));
        let level = self.site.frame.to_cells(point).y;
        let exit_at = |centre: DVec2| {
            let there = self.to_world(centre, level);
            let node = self
                .locate(there)
                .filter(|&node| self.surface.holds(node, centre))?;
            let height = self.site.ground.height(node);
            let is_reached =
                |(floors, node): (Floors, Node)| floors.walk(node, point, there).end().is_some();
            (self.site.stature.stands_on(height, level) && before.is_none_or(is_reached))
                .then(|| self.to_world(centre, height))
        };
        let here = self.in_plane(point);
        exit_at(here.floor() + 0.5).or_else(|| nearest_cell(here, FURTHEST_WAY_OUT, exit_at))
    }

    /// Seen from above.
    pub fn flat(&self, at: DVec2, node: Node) -> Vec2 {
        self.to_world(at, self.site.ground.height(node)).xz()
    }
}
