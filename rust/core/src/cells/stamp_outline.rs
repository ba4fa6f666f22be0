//! The true sides of an obstacle, which become boundaries on the floors that they stand on.

use glam::IVec2;

use super::{Boundary, Ground, Segment, Stature};

/// The part of an obstacle's side that is in one cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SidePiece {
    /// In cell space, facing out.
    pub segment: Segment,
    /// The cell in front of it.
    pub cell: IVec2,
    /// Its bottom and top.
    pub span: [f32; 2],
}

/// The true sides of an obstacle, for the exact ground.
#[derive(Clone, Debug, PartialEq)]
pub struct StampOutline {
    /// Each side's pieces, in order along it.
    pub sides: Vec<Vec<SidePiece>>,
    /// For each column of the stamp, whether the sides say all there is to say about it.
    pub outlined: Vec<bool>,
    /// `None` in 2D.
    pub stature: Option<Stature>,
}

impl StampOutline {
    pub(super) fn each_boundary(&self, ground: &Ground, mut visit: impl FnMut(Boundary)) {
        let mut runs: Vec<(Segment, f32, f32)> = Vec::new();
        for side in &self.sides {
            for piece in side {
                for height in ground.column(piece.cell).map(|node| ground.height(node)) {
                    let Some(head_room) = self.head_room(piece, height) else {
                        continue;
                    };
                    let goes_on = |run: &&mut (Segment, f32, f32)| {
                        (run.0.to, run.1, run.2) == (piece.segment.from, height, head_room)
                    };
                    match runs.iter_mut().rev().find(goes_on) {
                        Some(run) => run.0.to = piece.segment.to,
                        None => runs.push((piece.segment, height, head_room)),
                    }
                }
            }
            runs.drain(..)
                .filter_map(|(segment, height, head_room)| {
                    Boundary::new(segment, height, head_room)
                })
                .for_each(&mut visit);
        }
    }

    /// `None` when a walker on a floor at `height` steps over the piece.
    fn head_room(&self, piece: &SidePiece, height: f32) -> Option<f32> {
        let Some(stature) = self.stature else {
            return Some(0.0);
        };
        let [bottom, top] = piece.span.map(|level| level - height);
        (top > stature.step).then_some(if bottom < stature.height { 0.0 } else { bottom })
    }

    pub(super) fn bytes(&self) -> usize {
        let pieces = self.sides.iter().map(|side| size_of_val(side.as_slice()));
        pieces.sum::<usize>() + self.outlined.len()
    }
}
