//! Lines along true walls, ledges and the edges of low ceilings.

use glam::{DVec2, Vec3};

use super::facet::Facet;
use super::{Colour, Mesh, palette};
use crate::grid::{Boundary, Ground, Rect, Segment};
use crate::search::Snapshot;

/// In cells.
pub(super) const EDGE_WIDTH: f32 = 0.12;
/// Of the agent's radius. In tiles much larger than the body, a wider line would fill a door.
const MOST_EDGE_WIDTH: f64 = 0.25;
/// A ceiling is low under this many times the height that the grid was baked for.
const LOW_CEILING: f32 = 2.0;

pub(super) fn add_outline(mesh: &mut Mesh, snapshot: &Snapshot, cells: Rect) {
    let ground = &*snapshot.sources.truest;
    let width = match snapshot.radius > 0.0 {
        true => (snapshot.radius * MOST_EDGE_WIDTH).clamp(0.02, EDGE_WIDTH.into()),
        false => EDGE_WIDTH.into(),
    };
    ground.each_boundary(cells, |boundary| {
        let colour = match boundary.head_room {
            0.0 => palette::EDGE,
            room if room < LOW_CEILING * snapshot.stature().height => palette::CEILING,
            _ => return,
        };
        if let Some(boundary) = boundary.within(cells) {
            add_line(mesh, ground, &boundary, width, colour);
        }
    });
}

/// On the floor's side of the boundary, where no wall hides it.
fn add_line(mesh: &mut Mesh, ground: &Ground, boundary: &Boundary, width: f64, colour: Colour) {
    let whole = boundary.segment();
    let aside = whole.front() * width;
    let corners = |part: Segment| [part.from, part.to, part.to + aside, part.from + aside];
    let level = |corner: DVec2| Vec3::new(corner.x as f32, boundary.height, corner.y as f32);
    if !ground.has_heights() {
        return mesh.add(corners(whole).map(level), colour);
    }
    for (cell, shares) in Boundary::cells_of(whole) {
        let floor = ground.floor_nearest(cell - ground.region().min, boundary.height);
        let slope = (floor.map(|node| Facet::of(ground, node))).filter(|facet| !facet.is_level());
        let placed = |corner: DVec2| match slope {
            Some(facet) => facet.point(cell, (corner - cell.as_dvec2()).as_vec2()),
            None => level(corner),
        };
        mesh.add(corners(whole.part(shares)).map(placed), colour);
    }
}
