//! Terrains as people type them: names in any letter case, and numbers as text.

use std::collections::HashMap;

use crate::grid::SOLID;

/// Why a tile's value is no terrain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NotATerrain {
    /// No terrain has that name.
    UnknownName,
    /// The number is above 255.
    TooHigh,
    /// The number is not whole.
    Fraction,
}

/// What all the spellings of a name have in common.
pub fn folded(name: &str) -> String {
    name.trim().to_lowercase()
}

/// The table for [`find_terrain`], where the first name is terrain 1. Names that differ only in
/// spelling keep their own terrains.
pub fn number_terrains(names: &[String]) -> HashMap<String, u8> {
    let numbered = || names.iter().cloned().zip(1..=u8::MAX);
    let loose = numbered().map(|(name, terrain)| (folded(&name), terrain));
    let mut known = HashMap::new();
    for (name, terrain) in numbered().chain(loose).filter(|(name, _)| !name.is_empty()) {
        known.entry(name).or_insert(terrain);
    }
    known
}

/// The terrain called `name`, in any letter case and with any outer spaces.
pub fn find_terrain(known: &HashMap<String, u8>, name: &str) -> Option<u8> {
    let exact = known.get(name);
    exact.or_else(|| known.get(&folded(name))).copied()
}

/// A tile with nothing set holds 0, so that is no terrain, and solid is any negative number.
pub fn terrain_of_number(number: f64) -> Result<Option<u8>, NotATerrain> {
    match number {
        0.0 => Ok(None),
        ..0.0 => Ok(Some(SOLID)),
        256.0.. => Err(NotATerrain::TooHigh),
        _ if number.fract() == 0.0 => Ok(Some(number as u8)),
        _ => Err(NotATerrain::Fraction),
    }
}

/// A name comes before a number, since a terrain may be named "2".
pub fn terrain_of_text(known: &HashMap<String, u8>, text: &str) -> Result<Option<u8>, NotATerrain> {
    match (find_terrain(known, text), text.trim().parse::<f64>()) {
        (Some(terrain), _) => Ok(Some(terrain)),
        (_, Ok(number)) if number.is_finite() => terrain_of_number(number),
        _ if text.trim().is_empty() => Ok(None),
        _ => Err(NotATerrain::UnknownName),
    }
}
