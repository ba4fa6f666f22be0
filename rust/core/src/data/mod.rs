//! A grid as bytes. `docs/data-format.md` describes them; version 1 is read for ever.

mod container;
mod edits;
mod exact;
mod ground;

use serde::{Deserialize, Serialize};

pub use container::MAX_BYTES;
pub use edits::MAX_EDIT_BLOCKS;

use crate::grid::{Edits, Ground};
use container::{Reader, Section, VERSION, Writer};

/// Why bytes could not be read or written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DataError {
    #[error("it is not Gridwalk data")]
    Foreign,
    #[error("it is version {0}, and this Gridwalk reads up to version {VERSION}; update the addon")]
    Newer(u32),
    #[error("it is truncated: {got} of {needed} bytes")]
    Truncated { got: usize, needed: usize },
    #[error("it is damaged: {0}")]
    Damaged(&'static str),
    #[error("it is too large: more than {most} {what}")]
    TooLarge { what: &'static str, most: usize },
}

/// Baked ground, without areas, edits or obstacles.
#[derive(Clone, Debug)]
pub struct Bake {
    pub ground: Ground,
    pub origin: Origin,
}

/// What a [`Bake`] was made from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub is_3d: bool,
    pub cell_size: f32,
    /// Of the settings and colliders. `None` when the cells came from a script.
    pub fingerprint: Option<u64>,
    /// How many shapes reached the region.
    pub colliders: u32,
    /// How many open floors they made.
    pub floors: u32,
}

/// What a grid saves. A part that is `None` is not saved, and loading leaves it as it is.
#[derive(Clone, Debug, Default)]
pub struct Saved {
    pub bake: Option<Bake>,
    pub edits: Option<Edits>,
    /// The terrains that do not cost 1.
    pub costs: Option<Vec<(u8, f32)>>,
}

impl Saved {
    pub fn encode(&self) -> Result<Vec<u8>, DataError> {
        let mut sections = Vec::new();
        if let Some(bake) = &self.bake {
            let mut writer = Writer::default();
            writer.put(&bake.origin);
            ground::write(&bake.ground, &mut writer)?;
            sections.push((Section::BAKE, writer));
        }
        if let Some(edits) = &self.edits {
            sections.push((Section::EDITS, edits::write(edits)?));
        }
        if let Some(costs) = &self.costs {
            let mut writer = Writer::default();
            writer.put(&costs.len());
            costs.iter().for_each(|cost| writer.put(cost));
            sections.push((Section::COSTS, writer));
        }
        if let Some(exact) = self.bake.as_ref().and_then(|bake| bake.ground.exact()) {
            sections.push((Section::EXACT_WALLS, exact::write(exact)?));
        }
        container::seal(sections)
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, DataError> {
        let mut saved = Self::default();
        container::open(bytes, |section, reader| {
            match section {
                Section::BAKE => {
                    let origin = read_origin(reader)?;
                    let ground = ground::read(reader)?;
                    saved.bake = Some(Bake { ground, origin });
                }
                Section::EDITS => saved.edits = Some(edits::read(reader)?),
                Section::COSTS => saved.costs = Some(read_costs(reader)?),
                Section::EXACT_WALLS => {
                    let bake = saved
                        .bake
                        .as_mut()
                        .ok_or(DataError::Damaged("it has walls but no bake"))?;
                    exact::read(reader, &mut bake.ground)?;
                }
                _ => {}
            }
            Ok(())
        })?;
        Ok(saved)
    }
}

/// What saved bytes hold, found without unpacking any cells.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Summary {
    pub origin: Option<Origin>,
    pub has_exact_walls: bool,
    pub has_edits: bool,
    pub has_costs: bool,
}

impl Summary {
    pub fn of(bytes: &[u8]) -> Result<Self, DataError> {
        let mut summary = Self::default();
        container::open(bytes, |section, reader| {
            match section {
                Section::BAKE => summary.origin = Some(read_origin(reader)?),
                Section::EDITS => summary.has_edits = true,
                Section::COSTS => summary.has_costs = true,
                Section::EXACT_WALLS => summary.has_exact_walls = true,
                _ => {}
            }
            Ok(())
        })?;
        Ok(summary)
    }
}

fn read_origin(reader: &mut Reader) -> Result<Origin, DataError> {
    let origin: Origin = reader.take()?;
    let is_sound = origin.cell_size.is_normal() && origin.cell_size > 0.0;
    damaged_unless(is_sound, "the cell size is not positive")?;
    Ok(origin)
}

fn read_costs(reader: &mut Reader) -> Result<Vec<(u8, f32)>, DataError> {
    let count = at_most(reader.take()?, 255, "terrain costs")?;
    let costs = (0..count).map(|_| {
        let (terrain, cost): (u8, f32) = reader.take()?;
        damaged_unless(
            terrain > 0 && cost > 0.0,
            "a terrain's cost is not positive",
        )?;
        Ok((terrain, cost))
    });
    costs.collect()
}

fn damaged_unless(is_sound: bool, fault: &'static str) -> Result<(), DataError> {
    is_sound.then_some(()).ok_or(DataError::Damaged(fault))
}

fn at_most(count: usize, most: usize, what: &'static str) -> Result<usize, DataError> {
    let refusal = DataError::TooLarge { what, most };
    (count <= most).then_some(count).ok_or(refusal)
}
