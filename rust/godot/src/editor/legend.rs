//! Words for what is drawn: the key to the colours, and the cell under the pointer.

use godot::classes::Control;
use godot::prelude::*;
use gridwalk::display::{Agents, CLEARANCE_BANDS, Colour, Colouring, Hit, palette};
use gridwalk::grid::SOLID;

use super::any_grid::AnyGrid;
use super::view::scaled;
use crate::debug::to_color;

/// A longer key would hide the level.
const MOST_TERRAINS: usize = 12;

pub type Key = Vec<(Colour, String)>;

pub fn terrain_name(names: &PackedStringArray, terrain: u8) -> String {
    let name = names
        .get(usize::from(terrain) - 1)
        .filter(|name| !name.is_empty());
    match (name, terrain) {
        (Some(name), _) => name.to_string(),
        (None, 1) => "Ground".into(),
        (None, _) => format!("Terrain {terrain}"),
    }
}

pub fn terrain_names(grid: &AnyGrid) -> PackedStringArray {
    grid.node()
        .get("terrain_names")
        .try_to()
        .unwrap_or_default()
}

fn length(grid: &AnyGrid, length: f32) -> String {
    let unit = if grid.is_2d() { "px" } else { "m" };
    format!("{} {unit}", (length * 100.0).round() / 100.0)
}

fn priced(grid: &AnyGrid, terrain: u8) -> String {
    let name = terrain_name(&terrain_names(grid), terrain);
    match grid.cells(|grid| grid.terrain_cost(terrain)) {
        1.0 => name,
        f32::INFINITY => format!("{name} (forbidden)"),
        cost => format!("{name} (cost {cost})"),
    }
}

pub fn key(grid: &AnyGrid, is_probing: bool) -> Key {
    let (colouring, agents) = grid.state(|state| (state.drawing.colouring(), state.drawn_agents()));
    let (terrains, cell) = grid.cells(|grid| (grid.cells().terrains(), grid.frame().cell_length()));
    let band = |band: usize| match band + 1 {
        CLEARANCE_BANDS => format!("{} of room or more", length(grid, band as f32 * cell)),
        cells => format!("Under {} of room", length(grid, cells as f32 * cell)),
    };
    let mut key: Key = match colouring.filter(|_| grid.cells(|grid| grid.is_baked())) {
        None => return Key::new(),
        Some(Colouring::Terrain) => {
            let entry = |terrain| (palette::terrain(terrain), priced(grid, terrain));
            terrains.iter().take(MOST_TERRAINS).map(entry).collect()
        }
        Some(Colouring::Clearance) => Vec::from_iter(
            (0..CLEARANCE_BANDS).map(|index| (palette::clearance(index), band(index))),
        ),
        Some(Colouring::Regions) => vec![(palette::region(0), "One colour: connected".into())],
    };
    key.extend(limits(grid, &agents));
    if grid.cells(|grid| !grid.ground().edges().is_empty() || !grid.edits().edges.is_empty()) {
        key.push((palette::EDGE_WALL, "Thin wall".into()));
        key.push((palette::PASSAGE, "One-way passage".into()));
    }
    if is_probing {
        key.push((palette::OPEN_SET, "Open set".into()));
        key.push((palette::CLOSED_SET, "Closed set".into()));
    }
    key
}

/// The entries for what stops the agents.
fn limits(grid: &AnyGrid, agents: &Agents) -> Key {
    let (query, are_several) = (agents.narrowest(), agents.all().len() > 1);
    let is_exact = grid.cells(|grid| grid.has_exact_walls());
    let has_size = query.agent_radius > 0.0 || query.agent_height > 0.0;
    let width = length(grid, agents.narrowest_width());
    let (narrowest, all) = match (agents.are_followers(), are_several) {
        (false, _) => ("this agent".into(), "this agent"),
        (true, false) => (format!("followers ({width} wide)"), "followers"),
        (true, true) => (
            format!("the narrowest follower ({width})"),
            "every follower",
        ),
    };
    let (closed, shut) = (
        format!("Closed to {narrowest}"),
        format!("Gap shut to {all}"),
    );
    let entries = [
        (
            has_size || !query.terrain_costs.is_empty(),
            palette::TIGHT,
            closed.as_str(),
        ),
        (is_exact && has_size, palette::SHUT_TO_ALL, &shut),
        (
            is_exact && are_several,
            palette::SHUT_TO_SOME,
            "Gap shut to some followers",
        ),
        (
            is_exact && !has_size,
            palette::FRINGE,
            "Open only to agents with a radius",
        ),
        (true, palette::BLOCKED, "Solid"),
        (
            is_exact && !grid.is_2d(),
            palette::CEILING,
            "Edge of a low ceiling",
        ),
    ];
    let shown = entries.into_iter().filter(|entry| entry.0);
    shown
        .map(|(_, colour, text)| (colour, text.into()))
        .collect()
}

pub fn describe_cell(grid: &AnyGrid, hit: Hit) -> String {
    let snapshot = grid.state(|state| state.world.grid.snapshot(&Default::default()));
    let (cell, terrain) = (snapshot.cell(hit.node), snapshot.ground().terrain(hit.node));
    let floor = match grid.is_2d() {
        true => String::new(),
        false => format!(
            ", floor {} at {}",
            hit.node.floor(),
            length(grid, snapshot.height(hit.node))
        ),
    };
    let what = match terrain {
        SOLID if grid.cells(|grid| hit.is_on_true_floor(grid)) => {
            "Solid as a whole cell; a body can use this part".into()
        }
        SOLID => "Solid".into(),
        _ => priced(grid, terrain),
    };
    format!("Cell ({}, {}){floor}: {what}", cell.x, cell.y)
}

/// In the overlay's bottom left corner.
pub fn draw_key(key: &Key, overlay: &mut Gd<Control>) {
    let Some(font) = overlay.get_theme_default_font().filter(|_| !key.is_empty()) else {
        return;
    };
    let size = overlay.get_theme_default_font_size();
    let (line, gap) = (size as f32 * 1.4, scaled(6.0));
    let widths = key
        .iter()
        .map(|(_, text)| font.get_string_size_ex(text).font_size(size).done().x);
    let panel = Vector2::new(
        widths.fold(0.0, f32::max) + line + gap * 2.0,
        line * key.len() as f32 + gap * 2.0,
    );
    let corner = Vector2::new(scaled(24.0), overlay.get_size().y - panel.y - scaled(20.0));
    overlay.draw_rect(
        Rect2::new(corner, panel),
        Color::from_rgba(0.08, 0.09, 0.11, 0.8),
    );
    for (row, (colour, text)) in key.iter().enumerate() {
        let at = corner + Vector2::new(gap, gap + line * row as f32);
        let swatch = Rect2::new(
            at + Vector2::new(0.0, line * 0.2),
            Vector2::splat(line * 0.6),
        );
        overlay.draw_rect(
            swatch,
            to_color(*colour).with_alpha(colour[3].min(1).into()),
        );
        let baseline = at + Vector2::new(line, line * 0.75);
        overlay
            .draw_string_ex(&font, baseline, text)
            .font_size(size)
            .done();
    }
}
