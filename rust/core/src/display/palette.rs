//! The colours of everything that is drawn.

use super::{CLEARANCE_BANDS, Colour};

const FILL: u8 = 115;

/// A solid cell.
pub const BLOCKED: Colour = [235, 45, 50, 150];
/// A wall on the edge between two cells.
pub const EDGE_WALL: Colour = [255, 70, 60, 255];
/// An edge that can be crossed one way.
pub const PASSAGE: Colour = [255, 210, 60, 255];
/// Open, but too tight for the agent or forbidden to it.
pub const TIGHT: Colour = [255, 160, 30, 140];
/// Floor that only a body with a radius can use, as a wall or a ledge takes its whole cell.
pub const FRINGE: Colour = [190, 225, 240, 90];
/// A wall or a ledge.
pub const EDGE: Colour = [10, 25, 50, 220];
/// Where a low ceiling starts.
pub const CEILING: Colour = [120, 60, 235, 255];
/// A gap that no follower can pass.
pub const SHUT_TO_ALL: Colour = [255, 0, 190, 255];
/// A gap that only some can pass.
pub const SHUT_TO_SOME: Colour = [255, 215, 0, 255];
/// Round a mark, so that it shows on any ground.
pub(super) const SHADOW: Colour = [10, 15, 30, 200];
/// A link.
pub const LINK: Colour = [255, 120, 255, 255];

/// The room that a follower takes.
pub const BODY: Colour = [255, 255, 255, 70];
/// The way still to be walked.
pub const PATH: Colour = [255, 255, 255, 255];
/// The next turning point.
pub const WAYPOINT: Colour = [255, 225, 60, 255];
/// Where a path starts.
pub const START: Colour = [90, 235, 110, 255];
/// Where an order leads.
pub const GOAL: Colour = [255, 80, 160, 255];
/// The way that a stick leads.
pub const LOOK_AHEAD: Colour = [70, 240, 255, 255];
/// The velocity before avoidance.
pub const WISH: Colour = [150, 150, 160, 255];
/// The velocity after avoidance.
pub const VELOCITY: Colour = [90, 235, 110, 255];

/// Cells that a search has reached and not expanded.
pub const OPEN_SET: Colour = [255, 235, 70, 220];
/// Cells that a search has expanded.
pub const CLOSED_SET: Colour = [95, 60, 220, 190];

/// No reds or oranges, which mean closed.
const HUES: [[u8; 3]; 10] = [
    [60, 190, 240],
    [150, 95, 40],
    [40, 70, 255],
    [240, 240, 110],
    [60, 210, 80],
    [185, 90, 245],
    [245, 245, 245],
    [0, 125, 115],
    [255, 160, 215],
    [135, 150, 30],
];

/// Each further round of the hues is darker, four rounds in all.
fn distinct(index: usize, alpha: u8) -> Colour {
    let strength = 5 - index / HUES.len() % 4;
    let [r, g, b] = HUES[index % HUES.len()].map(|part| (usize::from(part) * strength / 5) as u8);
    [r, g, b, alpha]
}

/// Plain ground is the faintest, as it covers most of a level.
pub fn terrain(terrain: u8) -> Colour {
    match terrain {
        0 => BLOCKED,
        1 => distinct(0, 80),
        _ => distinct(usize::from(terrain) - 1, 170),
    }
}

/// The colour of a set of cells that can reach each other.
pub fn region(region: u32) -> Colour {
    distinct(region as usize, FILL + 30)
}

/// `band` counts whole cells of room.
pub fn clearance(band: usize) -> Colour {
    const RAMP: [[u8; 3]; CLEARANCE_BANDS] = [
        [250, 230, 35],
        [120, 210, 80],
        [35, 170, 135],
        [45, 115, 160],
        [65, 60, 150],
    ];
    let [r, g, b] = RAMP[band.min(CLEARANCE_BANDS - 1)];
    [r, g, b, FILL + 55]
}
