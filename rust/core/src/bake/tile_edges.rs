//! The walls and passages that a tile's data names.

use glam::{DVec2, IVec2, Mat2, Vec2};

use super::folded;
use crate::grid::{CellShape, Edge};

/// Between the cosines of no angle and of 45 degrees.
const LEAST_COSINE: f32 = 0.8;

/// One side of a tile, as it is seen on the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TileEdge {
    /// With y down.
    pub direction: Vec2,
    /// See [`Edge`].
    pub blocks_exit: bool,
    /// See [`Edge`].
    pub blocks_entry: bool,
}

impl TileEdge {
    /// Reads sides such as `"n e"` or `"Top, out SW"`. The error is the word that makes no sense.
    pub fn parse(text: &str) -> Result<Vec<Self>, String> {
        let (mut edges, mut passage) = (Vec::new(), None);
        let text = folded(text);
        let words = text.split(|letter: char| letter.is_whitespace() || ",;:".contains(letter));
        for word in words.filter(|word| !word.is_empty()) {
            if matches!(word, "in" | "out") && passage.is_none() {
                passage = Some(word);
                continue;
            }
            let (x, y) = match word.replace(['-', '_'], "").as_str() {
                "n" | "north" | "top" | "up" => (0.0, -1.0),
                "e" | "east" | "right" => (1.0, 0.0),
                "s" | "south" | "bottom" | "down" => (0.0, 1.0),
                "w" | "west" | "left" => (-1.0, 0.0),
                "ne" | "northeast" | "topright" => (1.0, -1.0),
                "se" | "southeast" | "bottomright" => (1.0, 1.0),
                "sw" | "southwest" | "bottomleft" => (-1.0, 1.0),
                "nw" | "northwest" | "topleft" => (-1.0, -1.0),
                _ => return Err(word.into()),
            };
            let passage = passage.take();
            edges.push(Self {
                direction: Vec2::new(x, y),
                blocks_exit: passage != Some("out"),
                blocks_entry: passage != Some("in"),
            });
        }
        passage.map_or(Ok(edges), |word| Err(word.into()))
    }

    /// On `cell`. `axes` lead from cell space to the screen. `None` if it has no such side.
    pub fn on(self, cell: IVec2, shape: CellShape, axes: Mat2) -> Option<Edge> {
        // A name goes by the signs of a side's direction, since tiles are often squashed.
        let likeness = |&side: &usize| {
            let step: DVec2 = shape.centre(shape.neighbour(cell, side)) - shape.centre(cell);
            let on_screen = (axes * step.as_vec2()).normalize_or_zero();
            let signs = Vec2::select(
                on_screen.abs().cmpgt(Vec2::splat(0.05)),
                on_screen.signum(),
                Vec2::ZERO,
            );
            signs.normalize_or_zero().dot(self.direction.normalize())
        };
        let side = (0..shape.side_count()).find(|side| likeness(side) > LEAST_COSINE)?;
        Some(Edge {
            cell,
            neighbour: shape.neighbour(cell, side),
            blocks_exit: self.blocks_exit,
            blocks_entry: self.blocks_entry,
        })
    }
}
