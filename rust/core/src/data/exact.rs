//! The exact ground: its floors as any ground's, then its boundaries one packed tile at a time.

use glam::IVec2;

use super::container::{Reader, Writer};
use super::{DataError, at_most, damaged_unless, ground};
use crate::grid::{Boundary, Ground, Rect};

/// The most boundaries in one tile.
const MAX_IN_TILE: usize = 1 << 18;
/// The most cells that the boundaries' bounds may span between them. It bounds the memory and the
/// time that a small file can ask for.
const MAX_SPANNED: usize = 1 << 26;
/// Four coordinates, a height and a head room.
const BOUNDARY_BYTES: usize = 24;

fn check_count(count: usize) -> Result<usize, DataError> {
    at_most(count, MAX_IN_TILE, "walls in 64 x 64 cells")
}

fn check_span(before: usize, boundaries: &[Boundary]) -> Result<usize, DataError> {
    let spans = boundaries
        .iter()
        .map(|boundary| boundary.bounds().size().element_sum() as usize);
    at_most(before + spans.sum::<usize>(), MAX_SPANNED, "cells of wall")
}

pub(super) fn write(exact: &Ground) -> Result<Writer, DataError> {
    let (mut writer, mut spanned) = (Writer::default(), 0);
    ground::write(exact, &mut writer)?;
    for tile in 0..ground::tiles(exact.region()).count() {
        let boundaries = exact.boundaries_of(tile);
        spanned = check_span(spanned, boundaries)?;
        let words = boundaries.iter().flat_map(|boundary| {
            let [[a, b], [c, d]] = boundary
                .ends
                .map(|end| end.to_array().map(i32::to_le_bytes));
            [
                a,
                b,
                c,
                d,
                boundary.height.to_le_bytes(),
                boundary.head_room.to_le_bytes(),
            ]
        });
        writer.put(&check_count(boundaries.len())?);
        writer.put_packed(&words.flatten().collect::<Vec<_>>());
    }
    Ok(writer)
}

/// Adds the exact ground to `whole`.
pub(super) fn read(reader: &mut Reader, whole: &mut Ground) -> Result<(), DataError> {
    let floors = ground::read(reader)?;
    let is_twin = floors.region() == whole.region() && floors.has_heights() == whole.has_heights();
    damaged_unless(is_twin, "its exact walls are of another grid")?;
    let (mut by_tile, mut room, mut spanned) = (Vec::new(), Vec::new(), 0);
    for tile in ground::tiles(floors.region()) {
        room.resize(check_count(reader.take()?)? * BOUNDARY_BYTES, 0);
        let is_whole = reader.take_packed(&mut room)?.len() == room.len();
        let records = room.as_chunks::<BOUNDARY_BYTES>().0.iter();
        let boundaries: Option<Vec<_>> = records.map(|record| boundary_in(tile, record)).collect();
        let boundaries = boundaries
            .filter(|_| is_whole)
            .ok_or(DataError::Damaged("a tile's walls make no sense"))?;
        spanned = check_span(spanned, &boundaries)?;
        by_tile.push(boundaries);
    }
    whole.set_exact(floors, by_tile);
    Ok(())
}

fn boundary_in(tile: Rect, record: &[u8; BOUNDARY_BYTES]) -> Option<Boundary> {
    let words = record.as_chunks().0;
    let end = |first: usize| {
        IVec2::new(
            i32::from_le_bytes(words[first]),
            i32::from_le_bytes(words[first + 1]),
        )
    };
    let boundary = Boundary {
        ends: [end(0), end(2)],
        height: f32::from_le_bytes(words[4]),
        head_room: f32::from_le_bytes(words[5]),
    };
    let is_near = |end| tile.grown(1).contains(glam::DVec2::floor(end).as_ivec2());
    let is_sound = [boundary.segment().from, boundary.segment().to]
        .into_iter()
        .all(is_near)
        && boundary.ends[0] != boundary.ends[1]
        && boundary.height.is_finite()
        && (0.0..f32::INFINITY).contains(&boundary.head_room);
    is_sound.then_some(boundary)
}
