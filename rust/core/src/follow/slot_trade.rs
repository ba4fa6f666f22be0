//! Lets the members of a cramped formation trade slots on the way, so that whoever gets in first
//! goes furthest and nobody has to push past those who have arrived.

use glam::Vec3Swizzles;

use super::agent::Agent;
use crate::avoid::{Disc, DiscIndex};

/// Members trade with those within this many radii.
const RANGE: f32 = 24.0;
/// One must be ahead of the other by this many radii, so that two abreast do not trade back and forth.
const LEAD: f32 = 0.5;

/// `discs` starts with those of `agents`, and `index` holds them.
pub(super) fn trade_slots(agents: &mut [Agent], discs: &[Disc], index: &DiscIndex) {
    for first in 0..agents.len() {
        if agents[first]
            .slot_mut()
            .is_some_and(|slot| slot.cramped_centre.is_some())
        {
            let disc = &discs[first];
            index.each_within(discs, disc.centre(), RANGE * disc.radius, |second| {
                if let Ok(pair) = agents.get_disjoint_mut([first, second]) {
                    trade_if_out_of_order(pair);
                }
            });
        }
    }
}

fn trade_if_out_of_order([a, b]: [&mut Agent; 2]) {
    let (Some(own), Some(other)) = (a.slot_mut().copied(), b.slot_mut().copied()) else {
        return;
    };
    let lead = (a.feet() - b.feet())
        .xz()
        .dot((other.point - own.point).xz().normalize_or_zero());
    if own.cramped_centre == other.cramped_centre
        && lead > LEAD * a.settings().radius
        && (a.sees(other.point) || a.sees(b.feet()))
    {
        for (agent, point) in [(a, other.point), (b, own.point)] {
            if let Some(slot) = agent.slot_mut() {
                slot.point = point;
            }
            agent.replan();
        }
    }
}
