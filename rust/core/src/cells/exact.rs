//! The second ground of a bake with exact walls.
//!
//! Whole cells close every cell that a wall touches. The exact ground opens every cell that has any
//! floor, joins neighbours by their heights, and leaves it to its boundaries to keep them apart.

use std::sync::Arc;

use super::error::Error;
use super::{Boundaries, Boundary, Ground, Node, Patch, Rect};

/// What a bake with exact walls adds for a rectangle of columns.
#[derive(Clone, Debug, PartialEq)]
pub struct ExactPatch {
    /// Its floors.
    pub cells: Patch,
    /// Where those floors end.
    pub boundaries: Vec<Boundary>,
}

impl Ground {
    /// The same level with its true walls, if it was baked with them.
    pub fn exact(&self) -> Option<&Self> {
        self.exact.as_deref()
    }

    /// Whether this is an exact ground itself.
    #[inline]
    pub fn is_exact(&self) -> bool {
        !self.boundaries.is_empty()
    }

    /// Adds an exact ground with no floors yet.
    pub fn with_exact_walls(mut self) -> Result<Self, Error> {
        let mut exact = Self::empty(self.region())?;
        exact.boundaries = vec![None; self.layout().tiles_per_floor()];
        self.exact = Some(Arc::new(exact));
        Ok(self)
    }

    /// `floors` has the same region, and `boundaries` a list for each tile of one floor.
    pub(crate) fn set_exact(&mut self, mut floors: Self, boundaries: Vec<Vec<Boundary>>) {
        floors.boundaries = vec![None; boundaries.len()];
        for (tile, all) in boundaries.into_iter().enumerate() {
            floors.set_boundaries(tile, all);
        }
        self.exact = Some(Arc::new(floors));
    }

    /// The whole cells alone.
    pub fn without_exact_walls(self) -> Self {
        Self {
            exact: None,
            ..self
        }
    }

    /// Replaces part of the exact ground. Does nothing when there is none.
    pub fn write_exact(&mut self, patch: &ExactPatch) -> Result<(), Error> {
        let Some(exact) = self.exact.as_mut().map(Arc::make_mut) else {
            return Ok(());
        };
        exact.write(&patch.cells)?;
        let (layout, origin) = (*exact.layout(), exact.region().min);
        for piece in layout.pieces(layout.local(patch.cells.rect())) {
            let (tile, cells) = (layout.tile_of(Node::new(piece.min, 0)), piece.moved(origin));
            let is_whole_tile = layout.tile_extent(tile).0 == piece;
            let old = exact.boundaries_of(tile).iter().filter(|_| !is_whole_tile);
            let kept = old.flat_map(|boundary| boundary.outside(cells, 0.0));
            let new = patch.boundaries.iter().filter_map(|new| new.within(cells));
            exact.set_boundaries(tile, kept.chain(new).collect());
        }
        Ok(())
    }

    /// Replaces `rect` with one level floor that has no true walls, edges or links.
    pub(crate) fn write_level(&mut self, rect: Rect, terrains: &[u8]) -> Result<(), Error> {
        let cells = Patch::Flat {
            rect,
            terrains: terrains.to_vec(),
        };
        self.write(&cells)?;
        self.edges.replace(rect, &[]);
        self.links.retain(|link| !link.bounds().intersects(rect));
        self.write_exact(&ExactPatch {
            cells,
            boundaries: Vec::new(),
        })
    }

    /// `tile` is a tile of the lowest floor.
    pub(crate) fn boundaries_of(&self, tile: usize) -> &[Boundary] {
        let boundaries = self.boundaries.get(tile).and_then(Option::as_ref);
        boundaries.map_or(&[], |boundaries| boundaries.all())
    }

    pub(crate) fn set_boundaries(&mut self, tile: usize, all: Vec<Boundary>) {
        let corner = self.layout().tile_extent(tile).0.min + self.region().min;
        self.boundaries[tile] = (!all.is_empty()).then(|| Arc::new(Boundaries::new(corner, all)));
    }

    /// Every boundary whose bounds meet `cells`. They are cut where tiles meet.
    #[inline]
    pub fn each_boundary(&self, cells: Rect, visit: impl FnMut(&Boundary)) {
        self.each_boundary_below(cells, f32::INFINITY, visit);
    }

    /// Those of [`Self::each_boundary`] that stop an agent of `height`.
    #[inline]
    pub(crate) fn each_boundary_below(
        &self,
        cells: Rect,
        height: f32,
        mut visit: impl FnMut(&Boundary),
    ) {
        let layout = self.layout();
        for piece in layout.pieces(layout.local(cells)) {
            let tile = layout.tile_of(Node::new(piece.min, 0));
            if let Some(Some(boundaries)) = self.boundaries.get(tile) {
                boundaries.each_near(cells, height, &mut visit);
            }
        }
    }

    /// False when nothing that stops an agent of `height` passes through the column of `node`.
    #[inline]
    pub fn is_cut(&self, node: Node, height: f32) -> bool {
        let tile = self.layout().tile_of(node.on_floor(0));
        matches!(self.boundaries.get(tile), Some(Some(boundaries)) if boundaries.cuts(node.slot(), height))
    }

    /// The floor of the column at `at`, in the coordinates of nodes, that is nearest to `height`.
    pub(crate) fn floor_nearest(&self, at: glam::IVec2, height: f32) -> Option<Node> {
        let gap = |node: &Node| (self.height(*node) - height).abs();
        self.nodes_at(at).min_by(|a, b| gap(a).total_cmp(&gap(b)))
    }
}
