//! Bars across the gaps, and under the ceilings, that agents cannot pass.

use glam::Vec3;

use super::facet::Facet;
use super::gaps::{add_if_new, find_gaps};
use super::{Colour, Mesh, palette};
use crate::grid::{Rect, Segment};
use crate::ordering::OrderBy;
use crate::search::Snapshot;

/// Of the narrowest agent's radius: half the width of a bar, and of its dark border.
const HALF_WIDTHS: [f64; 2] = [0.2, 0.3];

struct Bar {
    /// In cell space.
    line: Segment,
    heights: [f32; 2],
    /// How many of the agents it stops.
    stopped: usize,
}

/// The marks for `cells`, in cell space. `agents` see the same grid, and the narrowest is first.
pub fn gaps_mesh(agents: &[Snapshot], cells: Rect) -> Mesh {
    let mut mesh = Mesh::default();
    let Some(first) = agents.first().filter(|first| first.ground().is_exact()) else {
        return mesh;
    };
    let mut bars = across_gaps(agents, first, cells);
    first.ground().each_boundary(cells, |boundary| {
        let is_too_tall = |agent: &&Snapshot| boundary.head_room < agent.surface().height;
        let stopped = agents.iter().filter(is_too_tall).count();
        if boundary.head_room > 0.0 && stopped > 0 {
            bars.extend(boundary.within(cells).map(|part| Bar {
                line: part.segment(),
                heights: [part.height; 2],
                stopped,
            }));
        }
    });
    bars.order_by_key(|bar| bar.stopped);
    let [inner, outer] = HALF_WIDTHS.map(|share| share * first.radius.max(0.25));
    for bar in &bars {
        add_bar(&mut mesh, bar, outer, palette::SHADOW);
    }
    for bar in &bars {
        let colour = match bar.stopped == agents.len() {
            true => palette::SHUT_TO_ALL,
            false => palette::SHUT_TO_SOME,
        };
        add_bar(&mut mesh, bar, inner, colour);
    }
    mesh
}

fn across_gaps(agents: &[Snapshot], first: &Snapshot, cells: Rect) -> Vec<Bar> {
    let (ground, origin) = (first.ground(), first.surface().origin());
    let (columns, mut gaps) = (ground.layout().local(cells), Vec::new());
    for gap in agents.iter().flat_map(|agent| find_gaps(agent, columns)) {
        add_if_new(&mut gaps, gap);
    }
    let bars = gaps.iter().map(|gap| {
        let (facet, corner) = (Facet::of(ground, gap.floor), gap.floor.at());
        let ends = [gap.span.from, gap.span.to].map(|end| (end - corner.as_dvec2()).as_vec2());
        Bar {
            line: gap.span.moved(origin),
            heights: ends.map(|end| facet.point(corner, end).y),
            stopped: agents.iter().filter(|agent| gap.stops(agent)).count(),
        }
    });
    bars.collect()
}

fn add_bar(mesh: &mut Mesh, bar: &Bar, half_width: f64, colour: Colour) {
    let (Segment { from, to }, [start, end]) = (bar.line, bar.heights);
    let aside = bar.line.front() * half_width;
    let corners = [
        (from - aside, start),
        (to - aside, end),
        (to + aside, end),
        (from + aside, start),
    ];
    let placed = corners.map(|(at, height)| Vec3::new(at.x as f32, height, at.y as f32));
    mesh.add(placed, colour);
}
