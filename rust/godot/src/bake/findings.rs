//! What an inspection of the level finds, as scripts and users are told it.

use glam::IVec2;
use godot::prelude::*;
use gridwalk::bake::{LevelExtent, Misfit};

use crate::space::{rect_to_core, rect_to_godot};

pub fn fingerprint_in(info: &VarDictionary) -> Option<u64> {
    Some(info.get("fingerprint")?.try_to::<i64>().ok()? as u64)
}

/// What `level_inspected` gives.
pub fn write_findings(level: LevelExtent, colliders: usize) -> VarDictionary {
    vdict! {
        "region" => rect_to_godot(level.region),
        "bottom" => level.bottom,
        "top" => level.top,
        "colliders" => colliders as i64,
        "fingerprint" => level.fingerprint as i64,
    }
}

pub fn read_findings(findings: &Variant) -> Option<LevelExtent> {
    let findings: VarDictionary = findings.try_to().ok()?;
    Some(LevelExtent {
        region: rect_to_core(findings.get("region")?.try_to().ok()?),
        fingerprint: fingerprint_in(&findings)?,
        top: findings.get("top")?.try_to().ok()?,
        bottom: findings.get("bottom")?.try_to().ok()?,
    })
}

pub fn describe_misfit(misfit: Misfit) -> String {
    match misfit {
        Misfit::NoLevel => {
            "There is nothing to fit to: Collision Mask matches no static collider.".into()
        }
        Misfit::TooLarge(IVec2 { x, y }) => {
            format!(
                "The level is {x} x {y} cells, which is too many for one grid. Raise Cell Size."
            )
        }
    }
}
