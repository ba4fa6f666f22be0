//! The true sides of an obstacle.

use glam::{DVec2, Vec3Swizzles};

use super::SHORTEST;
use super::candidates::foot_of;
use crate::bake::column::UPRIGHT;
use crate::bake::faces::Placed;
use crate::bake::{Shape, cover};
use crate::cells::hull_sides;
use crate::grid::{Boundary, Rect, Segment, SidePiece, StampOutline, Stature};

/// `spans` has the bottom and top of the shape in each cell of `rect`. `None` for a shape with no
/// sides to speak of, which takes whole cells.
pub(in crate::bake) fn outline_of(
    shape: &Shape,
    placed: &Placed,
    rect: Rect,
    spans: &[[f32; 2]],
    stature: Option<Stature>,
) -> Option<StampOutline> {
    let mut sides: Vec<(Segment, Option<[f32; 2]>)> = Vec::new();
    let (mut points, mut slanted, mut scratch) = (Vec::new(), Vec::new(), Vec::new());
    if matches!(shape, Shape::HeightMap { .. } | Shape::HalfSpace { .. }) {
        return None;
    }
    for part in 0..placed.parts() {
        placed.faces(part, &mut scratch, |corners| match shape {
            Shape::Segments(_) => {
                let line = Segment::new(corners[0].xz(), corners[1].xz());
                sides.extend([(line, None), (line.reversed(), None)]);
            }
            Shape::Mesh { .. } => {
                let normal = cover::normal_of(corners).normalize_or_zero();
                if normal.y.abs() < UPRIGHT {
                    let [a, b] = foot_of(corners, normal);
                    let line = Segment::new(a.xz(), b.xz());
                    let span = cover::extent(corners.iter().map(|corner| corner.y));
                    let span = Some(span.map(|height| height as f32));
                    sides.push((line, span));
                    sides.extend(placed.is_two_sided.then_some((line.reversed(), span)));
                } else if normal.xz().length() > UPRIGHT {
                    slanted.extend(cover::strips(corners, normal.xz(), rect));
                }
            }
            _ => points.extend(corners.iter().map(|corner| corner.xz())),
        });
    }
    sides.extend(hull_sides(points).into_iter().map(|side| (side, None)));

    let mut outlined = vec![false; spans.len()];
    let near = rect.grown(1);
    let span_at = |point: DVec2| {
        let cell = point.floor().as_ivec2().clamp(rect.min, rect.max - 1);
        Some(spans[rect.index_of(cell)]).filter(|[low, high]| low <= high)
    };
    let pieces_of = |(side, span): (Segment, Option<[f32; 2]>)| {
        let side = side.part(side.shares_within(near.min.as_dvec2(), near.max.as_dvec2())?);
        // A side may graze a cell without leaving a piece there.
        for (cell, _) in side
            .moved(side.front() * SHORTEST)
            .cells()
            .filter(|&(cell, _)| rect.contains(cell))
        {
            let faces_centre = side.line().perp_dot(cell.as_dvec2() + 0.5 - side.from) > 0.0;
            outlined[rect.index_of(cell)] |= faces_centre;
        }
        let pieces = Boundary::cells_of(side).filter_map(|(cell, shares)| {
            let segment = side.part(shares);
            let inside = [0.0, 0.02, 0.2].map(|depth| segment.at(0.5) - side.front() * depth);
            let span = span.or_else(|| inside.into_iter().find_map(span_at))?;
            if rect.contains(cell) {
                outlined[rect.index_of(cell)] = true;
            }
            Some(SidePiece {
                segment,
                cell,
                span,
            })
        });
        Some(pieces.collect())
    };
    let sides = sides.into_iter().filter_map(pieces_of).collect();
    for strip in slanted {
        for column in strip.columns.clone() {
            outlined[rect.index_of(strip.cell(column))] = false;
        }
    }
    Some(StampOutline {
        sides,
        outlined,
        stature,
    })
}
