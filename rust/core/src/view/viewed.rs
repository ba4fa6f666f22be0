use glam::{DVec2, IVec2, Vec2};

use super::{Corners, Margins, View};
use crate::cells::{Dir, Ground, Node, SOLID};
use crate::surface::{Barrier, Surface, centre_of, nearest_cell};

/// A view with the ground that it shows. Points are in the coordinates of nodes.
#[derive(Clone, Copy)]
pub(crate) struct Viewed<'a> {
    pub ground: &'a Ground,
    pub view: &'a View,
}

impl<'a> Viewed<'a> {
    /// The open floor right up to the walls, which a view for a wide agent no longer shows.
    #[inline]
    pub fn surface(&self) -> Surface<'a> {
        self.view.surface(self.ground)
    }

    pub fn class(&self, node: Node) -> u8 {
        self.view.rules.classes[usize::from(self.ground.terrain(node))]
    }

    /// Whether the agent has room at the cell's [`Self::stand`].
    pub fn is_usable(&self, node: Node) -> bool {
        self.view.tile(self.ground, node).class[node.slot()] != SOLID
    }

    #[inline]
    fn margins(&self, node: Node) -> Option<&'a Margins> {
        self.view.footprint.as_ref()?;
        self.view.tile(self.ground, node).margins.as_deref()
    }

    /// Where the agent stands in a cell: its centre, unless a true wall is in the way.
    #[inline]
    pub fn stand(&self, node: Node) -> DVec2 {
        self.margins(node)
            .map_or(centre_of(node), |margins| margins.stand(node))
    }

    /// As [`Surface::height_at`].
    #[inline]
    pub fn height_at(&self, node: Node, point: DVec2) -> f32 {
        self.open_height_at(node, point)
            .unwrap_or_else(|| self.surface().height_at(node, point))
    }

    /// The same, quickly, if the agent can move among all four cells around `point`.
    #[inline]
    pub fn open_height_at(&self, node: Node, point: DVec2) -> Option<f32> {
        let (own, offset) = (
            self.ground.height(node),
            (point - centre_of(node)).as_vec2(),
        );
        if !self.ground.has_heights() || offset == Vec2::ZERO {
            return Some(own);
        }
        let way = IVec2::select(offset.cmplt(Vec2::ZERO), IVec2::NEG_ONE, IVec2::ONE);
        let dirs = [way * IVec2::X, way * IVec2::Y, way].map(Dir::towards);
        let tile = self.view.tile(self.ground, node);
        if tile.moves[node.slot()] & dirs[2].bit() == 0 || self.view.rules.corners != Corners::Kept
        {
            return None;
        }
        let [along_x, along_z, across] =
            dirs.map(|dir| self.ground.height(tile.step(node, dir)) - own);
        let Vec2 { x, y: z } = offset.abs().min(Vec2::splat(0.5));
        Some(own + along_x * x * (1.0 - z) + along_z * z * (1.0 - x) + across * x * z)
    }

    /// The walls that the agent can touch from a cell of an exact view.
    #[inline]
    pub fn barriers(&self, node: Node) -> impl Iterator<Item = &'a Barrier> + use<'a> {
        self.margins(node)
            .into_iter()
            .flat_map(move |margins| margins.barriers(node))
    }

    /// The nearest cell with room that can be walked to in a straight line from `point`, which is
    /// in the cell of `node`, within `reach` cells.
    pub fn nearest_usable(&self, node: Node, point: DVec2, reach: i32) -> Option<Node> {
        let surface = self.surface();
        let is_walked_to = |&end: &Node| {
            self.is_usable(end)
                && (!self.ground.is_exact()
                    || surface.walk(node, point, self.stand(end)).end() == Some(end))
        };
        Some(node).filter(is_walked_to).or_else(|| {
            nearest_cell(point, reach, |centre| {
                surface
                    .floor_across(node, point, centre)
                    .filter(is_walked_to)
            })
        })
    }
}
