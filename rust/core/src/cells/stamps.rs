use std::collections::HashMap;

use glam::IVec2;
use slotmap::SlotMap;

use super::error::Error;
use super::{Rect, SOLID, StampOutline, TILE_SHIFT};
use crate::ordering::OrderBy;

slotmap::new_key_type! {
    /// Names a [`Stamp`] on its grid.
    pub struct StampId;
}

/// What a [`Stamp`] does to the floors that it covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Blocks, whatever else is set.
    Obstacle,
    /// Opens the cells as plain ground, whatever is baked or painted there.
    Floor,
    /// Paints open floors. Terrain 0 blocks. Where areas overlap, the highest priority wins, then
    /// the one that blocks, then the highest terrain.
    Area {
        /// What it paints.
        terrain: u8,
        /// Which area wins an overlap.
        priority: i32,
    },
}

impl Effect {
    fn rank(self) -> (bool, i32, bool, u8) {
        match self {
            Self::Obstacle => (true, 0, true, SOLID),
            Self::Floor => (false, i32::MAX, true, u8::MAX),
            Self::Area { terrain, priority } => (false, priority, terrain == SOLID, terrain),
        }
    }
}

/// The footprint of an obstacle or an area.
#[derive(Clone, Debug, PartialEq)]
pub struct Stamp {
    /// The columns that it may cover.
    pub rect: Rect,
    /// For each column of `rect`, row by row, the lowest and highest floor that it covers.
    pub reach: Vec<[f32; 2]>,
    /// What it does to the floors that it covers.
    pub effect: Effect,
    /// For exact ground. Without one, it takes whole cells there too.
    pub outline: Option<StampOutline>,
}

impl Stamp {
    /// A reach that covers no floor.
    pub const NOTHING: [f32; 2] = [f32::INFINITY, f32::NEG_INFINITY];
    /// A reach that covers every floor.
    pub const EVERYTHING: [f32; 2] = [f32::NEG_INFINITY, f32::INFINITY];

    /// Covers every floor in `rect`.
    pub fn filled(rect: Rect, effect: Effect) -> Self {
        Self {
            rect,
            reach: vec![Self::EVERYTHING; rect.area() as usize],
            effect,
            outline: None,
        }
    }

    pub(super) fn covers(&self, cell: IVec2, height: f32) -> bool {
        let [low, high] = self.reach[self.rect.index_of(cell)];
        (low..=high).contains(&height)
    }

    pub(super) fn is_outlined_in(&self, cell: IVec2) -> bool {
        let outlined =
            |outline: &StampOutline| outline.outlined.get(self.rect.index_of(cell)).copied();
        self.outline.as_ref().and_then(outlined) == Some(true)
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let (got, needed) = (self.reach.len(), self.rect.area());
        if got as u64 == needed {
            Ok(())
        } else {
            Err(Error::Length {
                name: "reach",
                got,
                needed,
            })
        }
    }
}

/// Stamps, filed by place so that a change only meets the ones near it.
#[derive(Debug, Default)]
pub(super) struct Stamps {
    all: SlotMap<StampId, Stamp>,
    by_block: HashMap<IVec2, Vec<StampId>>,
}

impl Stamps {
    pub fn add(&mut self, stamp: Stamp) -> StampId {
        let rect = stamp.rect;
        let id = self.all.insert(stamp);
        self.file(id, rect);
        id
    }

    /// Returns the rectangle of the stamp that was there.
    pub fn replace(&mut self, id: StampId, stamp: Stamp) -> Option<Rect> {
        let rect = stamp.rect;
        let before = std::mem::replace(self.all.get_mut(id)?, stamp).rect;
        self.unfile(id, before);
        self.file(id, rect);
        Some(before)
    }

    pub fn remove(&mut self, id: StampId) -> Option<Rect> {
        let rect = self.all.remove(id)?.rect;
        self.unfile(id, rect);
        Some(rect)
    }

    fn file(&mut self, id: StampId, rect: Rect) {
        rect.blocks(TILE_SHIFT)
            .cells()
            .for_each(|block| self.by_block.entry(block).or_default().push(id));
    }

    fn unfile(&mut self, id: StampId, rect: Rect) {
        for block in rect.blocks(TILE_SHIFT).cells() {
            let others = self.by_block.entry(block).or_default();
            others.retain(|&other| other != id);
            // Or a walk through an endless world would leave a trail of empty lists.
            if others.is_empty() {
                self.by_block.remove(&block);
            }
        }
    }

    pub fn get(&self, id: StampId) -> Option<&Stamp> {
        self.all.get(id)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Stamp> {
        self.all.values()
    }

    /// The stamps that touch `cells`, the weakest first.
    pub fn touching(&self, cells: Rect) -> Vec<&Stamp> {
        if self.all.is_empty() {
            return Vec::new();
        }
        let near = cells
            .blocks(TILE_SHIFT)
            .cells()
            .filter_map(|block| self.by_block.get(&block))
            .flatten();
        let mut near: Vec<_> = near.collect();
        near.order();
        near.dedup();
        let mut found: Vec<_> = near
            .into_iter()
            .map(|&id| &self.all[id])
            .filter(|stamp| stamp.rect.intersects(cells))
            .collect();
        found.order_by_key(|stamp| stamp.effect.rank());
        found
    }

    pub fn bytes(&self) -> usize {
        self.iter()
            .map(|stamp| {
                size_of_val(stamp.reach.as_slice())
                    + stamp.outline.as_ref().map_or(0, StampOutline::bytes)
            })
            .sum()
    }
}
