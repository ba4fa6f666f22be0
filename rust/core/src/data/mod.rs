//! A grid as bytes. `docs/data-format.md` describes them; version 1 is read for ever.

mod container;
mod edges;
mod edits;
mod exact;
mod ground;
mod links;

use serde::{Deserialize, Serialize};

pub use container::MAX_BYTES;
pub use edges::MAX_EDGES;
pub use edits::MAX_EDIT_BLOCKS;
pub use links::MAX_LINKS;

use crate::grid::{CellShape, Edits, Ground, Hexagons};
use container::{Reader, SectionTag, VERSION, Writer};

/// Why bytes could not be read or written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DataError {
    /// The bytes are of another kind.
    #[error("it is not Gridwalk data")]
    Foreign,
    /// They have this format version, which is not known yet.
    #[error("it is version {0}, and this Gridwalk reads up to version {VERSION}; update the addon")]
    Newer(u32),
    /// Their end is missing.
    #[error("it is truncated: {got} of {needed} bytes")]
    Truncated {
        /// How many bytes there are.
        got: usize,
        /// How many there should be.
        needed: usize,
    },
    /// They fail a check, which this names.
    #[error("it is damaged: {0}")]
    Damaged(&'static str),
    /// They hold more than a grid can.
    #[error("it is too large: more than {most} {what}")]
    TooLarge {
        /// What there is too much of.
        what: &'static str,
        /// The limit.
        most: usize,
    },
}

/// Baked ground, without areas, edits or obstacles.
#[derive(Clone, Debug)]
pub struct Bake {
    /// The baked layer.
    pub ground: Ground,
    /// What it came from.
    pub origin: Origin,
}

/// What a [`Bake`] was made from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// Whether a 3D grid made it.
    pub is_3d: bool,
    /// The side of a cell, in world units.
    pub cell_size: f32,
    /// Of the settings and colliders. `None` when the cells came from a script.
    pub fingerprint: Option<u64>,
    /// How many shapes reached the region.
    pub colliders: u32,
    /// How many open floors they made.
    pub floors: u32,
    /// As the grid's own settings had it. It has a section of its own.
    #[serde(skip)]
    pub shape: CellShape,
}

/// What a grid saves. A part that is `None` is not saved, and loading leaves it as it is.
#[derive(Clone, Debug, Default)]
pub struct Saved {
    /// The baked cells.
    pub bake: Option<Bake>,
    /// What scripts and the brush have set.
    pub edits: Option<Edits>,
    /// The terrains that do not cost 1.
    pub costs: Option<Vec<(u8, f32)>>,
}

impl Saved {
    /// The bytes to store.
    pub fn encode(&self) -> Result<Vec<u8>, DataError> {
        let mut sections = Vec::new();
        if let Some(bake) = &self.bake {
            let mut writer = Writer::default();
            writer.put(&bake.origin);
            ground::write(&bake.ground, &mut writer)?;
            sections.push((SectionTag::BAKE, writer));
        }
        if let Some(edits) = &self.edits {
            sections.push((SectionTag::EDITS, edits::write(edits)?));
        }
        if let Some(costs) = &self.costs {
            let mut writer = Writer::default();
            writer.put(&costs.len());
            costs.iter().for_each(|cost| writer.put(cost));
            sections.push((SectionTag::COSTS, writer));
        }
        if let Some(exact) = self.bake.as_ref().and_then(|bake| bake.ground.exact()) {
            sections.push((SectionTag::EXACT_WALLS, exact::write(exact)?));
        }
        let links = self.bake.as_ref().map(|bake| bake.ground.links());
        if let Some(links) = links.filter(|links| !links.is_empty()) {
            sections.push((SectionTag::LINKS, links::write(links)?));
        }
        if let Some(CellShape::Hexagon(hexagons)) = self.bake.as_ref().map(|bake| bake.origin.shape)
        {
            let mut writer = Writer::default();
            writer.put(&hexagons.is_flat_topped);
            sections.push((SectionTag::HEXAGONS, writer));
        }
        for (tag, edges) in [
            (
                SectionTag::BAKED_EDGES,
                self.bake.as_ref().map(|bake| bake.ground.edges()),
            ),
            (
                SectionTag::EDGE_EDITS,
                self.edits.as_ref().map(|edits| &edits.edges),
            ),
        ] {
            if let Some(edges) = edges.filter(|edges| !edges.is_empty()) {
                sections.push((tag, edges::write(edges)?));
            }
        }
        let transparent = self.edits.as_ref().map(|edits| &*edits.transparent_cells);
        if let Some(cells) = transparent.filter(|cells| !cells.is_empty()) {
            sections.push((SectionTag::TRANSPARENT_CELLS, edits::write_cells(cells)?));
        }
        container::seal(sections)
    }

    /// Reads what any version has stored.
    pub fn decode(bytes: &[u8]) -> Result<Self, DataError> {
        let mut saved = Self::default();
        container::open(bytes, |section, reader| {
            match section {
                SectionTag::BAKE => {
                    let origin = read_origin(reader)?;
                    let ground = ground::read(reader)?;
                    saved.bake = Some(Bake { ground, origin });
                }
                SectionTag::EDITS => saved.edits = Some(edits::read(reader)?),
                SectionTag::COSTS => saved.costs = Some(read_costs(reader)?),
                SectionTag::EXACT_WALLS => {
                    let bake = saved
                        .bake
                        .as_mut()
                        .ok_or(DataError::Damaged("it has walls but no bake"))?;
                    exact::read(reader, &mut bake.ground)?;
                }
                SectionTag::LINKS => {
                    let bake = saved.bake.as_mut().filter(|bake| bake.ground.has_heights());
                    let bake = bake.ok_or(DataError::Damaged("it has links but no 3D bake"))?;
                    links::read(reader, &mut bake.ground)?;
                }
                SectionTag::HEXAGONS => {
                    let is_board = |bake: &&mut Bake| {
                        !bake.ground.has_heights() && bake.ground.exact().is_none()
                    };
                    let bake = saved.bake.as_mut().filter(is_board);
                    let bake =
                        bake.ok_or(DataError::Damaged("it has hexagons but no level cells"))?;
                    bake.origin.shape = read_hexagons(reader)?;
                }
                SectionTag::BAKED_EDGES => {
                    let bake = saved
                        .bake
                        .as_mut()
                        .ok_or(DataError::Damaged("it has edges but no bake"))?;
                    *bake.ground.edges_mut() = edges::read(reader)?;
                }
                SectionTag::TRANSPARENT_CELLS => {
                    saved.edits.get_or_insert_default().transparent_cells =
                        edits::read_cells(reader)?.into()
                }
                SectionTag::EDGE_EDITS => {
                    saved.edits.get_or_insert_default().edges = edges::read(reader)?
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
    /// Of the cells, if it holds any.
    pub origin: Option<Origin>,
    /// Whether those cells have true walls.
    pub has_exact_walls: bool,
    /// Whether it holds cell edits.
    pub has_edits: bool,
    /// Whether it holds terrain costs.
    pub has_costs: bool,
}

impl Summary {
    /// Checks `bytes`, and leaves their cells packed.
    pub fn of(bytes: &[u8]) -> Result<Self, DataError> {
        let mut summary = Self::default();
        container::open(bytes, |section, reader| {
            match section {
                SectionTag::BAKE => summary.origin = Some(read_origin(reader)?),
                SectionTag::EDITS | SectionTag::EDGE_EDITS | SectionTag::TRANSPARENT_CELLS => {
                    summary.has_edits = true
                }
                SectionTag::HEXAGONS => {
                    let shape = read_hexagons(reader)?;
                    summary.origin = summary.origin.map(|origin| Origin { shape, ..origin });
                }
                SectionTag::COSTS => summary.has_costs = true,
                SectionTag::EXACT_WALLS => summary.has_exact_walls = true,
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

fn read_hexagons(reader: &mut Reader) -> Result<CellShape, DataError> {
    Ok(CellShape::Hexagon(Hexagons {
        is_flat_topped: reader.take()?,
        ..Hexagons::default()
    }))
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
