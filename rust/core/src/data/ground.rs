//! Baked ground, one packed tile at a time.

use glam::IVec2;

use super::container::{Reader, Writer};
use super::{DataError, at_most, damaged_unless};
use crate::grid::{Floor, Ground, MAX_FLOORS, NO_FLOOR, Patch, Rect};

/// The most floors that all tiles may have between them, counting each tile's fullest column.
/// It bounds the memory that a small file can ask for.
const MAX_TILE_FLOORS: usize = 1 << 15;

/// Part of the format, whatever tiles the cells are kept in.
const TILE: i32 = 64;
/// A terrain, four sides and a height.
const FLOOR_BYTES: usize = 9;

pub(super) fn tiles(region: Rect) -> impl Iterator<Item = Rect> {
    let count = (region.size() + TILE - 1) / TILE;
    Rect::new(IVec2::ZERO, count).cells().map(move |tile| {
        Rect::new(region.min + tile * TILE, IVec2::splat(TILE)).intersection(region)
    })
}

fn check_floors(total: usize) -> Result<usize, DataError> {
    at_most(total, MAX_TILE_FLOORS, "floors of 64 x 64 cells")
}

pub(super) fn write(ground: &Ground, writer: &mut Writer) -> Result<(), DataError> {
    let region = ground.region();
    writer.put(&(region.min.to_array(), region.size().to_array()));
    writer.put(&ground.has_heights());
    let mut total = 0;
    for tile in tiles(region) {
        let (fullest, bytes) = match ground.read(tile) {
            Patch::Flat { terrains, .. } => (1, terrains),
            Patch::Columns { starts, floors, .. } => {
                let counts = starts.windows(2).map(|pair| (pair[1] - pair[0]) as u8);
                let mut bytes: Vec<u8> = counts.clone().collect();
                bytes.extend(floors.iter().map(|floor| floor.terrain));
                bytes.extend(floors.iter().flat_map(|floor| floor.sides));
                bytes.extend(floors.iter().flat_map(|floor| floor.height.to_le_bytes()));
                (counts.max().unwrap_or(0), bytes)
            }
        };
        total = check_floors(total + usize::from(fullest))?;
        writer.put(&fullest);
        writer.put_packed(&bytes);
    }
    Ok(())
}

pub(super) fn read(reader: &mut Reader) -> Result<Ground, DataError> {
    let (corner, size, has_heights): ([i32; 2], [i32; 2], bool) = reader.take()?;
    let region = Rect::new(corner.into(), size.into());
    let bad_region = |_| DataError::Damaged("its region is empty or too large");
    let mut ground = Ground::empty(region).map_err(bad_region)?;

    let (mut ahead, mut total) = (reader.clone(), 0);
    for _ in tiles(region) {
        let (fullest, _): (u8, &[u8]) = ahead.take()?;
        let fullest = at_most(fullest.into(), MAX_FLOORS, "floors in a column")?;
        total = check_floors(total + fullest)?;
    }

    let mut room = vec![0; (TILE * TILE) as usize * (1 + MAX_FLOORS * FLOOR_BYTES)];
    for rect in tiles(region) {
        let fullest = reader.take()?;
        let bytes = reader.take_packed(&mut room)?;
        let patch = if has_heights {
            columns(rect, fullest, bytes)
        } else {
            let terrains = bytes.to_vec();
            Some(Patch::Flat { rect, terrains })
        };
        let is_sound = patch.is_some_and(|patch| ground.write(&patch).is_ok());
        damaged_unless(is_sound, "a tile's floors make no sense")?;
    }
    Ok(ground)
}

fn columns(rect: Rect, fullest: u8, bytes: &[u8]) -> Option<Patch> {
    let (counts, rest) = bytes.split_at_checked(rect.area() as usize)?;
    let mut starts = vec![0];
    starts.extend(counts.iter().scan(0, |total, &count| {
        *total += u32::from(count);
        Some(*total)
    }));
    let total = *starts.last()? as usize;
    if rest.len() != total * FLOOR_BYTES || counts.iter().any(|&count| count > fullest) {
        return None;
    }
    let (terrains, rest) = rest.split_at(total);
    let (sides, heights) = rest.as_chunks().0.split_at(total);
    let floors: Vec<Floor> = (0..total)
        .map(|index| Floor {
            height: f32::from_le_bytes(heights[index]),
            terrain: terrains[index],
            sides: sides[index],
        })
        .collect();

    let is_side = |&side: &u8| side == NO_FLOOR || usize::from(side) < MAX_FLOORS;
    let ascends = |pair: &[u32]| {
        floors[pair[0] as usize..pair[1] as usize].is_sorted_by_key(|floor| floor.height)
    };
    let is_sound = sides.as_flattened().iter().all(is_side) && starts.windows(2).all(ascends);
    is_sound.then_some(Patch::Columns {
        rect,
        starts,
        floors,
    })
}
