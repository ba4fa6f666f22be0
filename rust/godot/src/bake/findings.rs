use godot::prelude::*;
use gridwalk::grid::Rect;

use crate::space::rect_to_core;

/// What `inspect_level` finds.
#[derive(Clone, Copy)]
pub struct Level {
    pub region: Rect,
    pub fingerprint: u64,
    pub top: f32,
    pub bottom: f32,
}

pub fn fingerprint_in(info: &VarDictionary) -> Option<u64> {
    Some(info.get("fingerprint")?.try_to::<i64>().ok()? as u64)
}

impl Level {
    pub fn read(findings: &Variant) -> Option<Self> {
        let findings: VarDictionary = findings.try_to().ok()?;
        Some(Self {
            region: rect_to_core(findings.get("region")?.try_to().ok()?),
            fingerprint: fingerprint_in(&findings)?,
            top: findings.get("top")?.try_to().ok()?,
            bottom: findings.get("bottom")?.try_to().ok()?,
        })
    }
}
