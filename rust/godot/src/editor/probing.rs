//! The path probe: two markers, and the search between them.

use glam::{Vec2, Vec3};
use godot::prelude::*;
use gridwalk::display::{Probe, Sketch, palette};
use gridwalk::search::{Algorithm, Query, Status};

use super::any_grid::AnyGrid;
use super::outlines::region_of;
use super::view::EditorView;
use crate::debug::{DebugMesh, Layer, Stage};

pub struct Probing {
    /// The start and the goal, in the world.
    pub ends: [Vec3; 2],
    shown: Option<Shown>,
}

struct Shown {
    /// The grid's version, and the question.
    asked: (u64, [Vec3; 2], Query),
    probe: Probe,
    progress: Option<f32>,
    report: String,
    sets: DebugMesh,
    path: DebugMesh,
}

impl Probing {
    /// Starts on open floor, in view if it can.
    pub fn new(grid: &AnyGrid) -> Self {
        let (node, view) = (grid.node(), EditorView::main(grid.is_2d()));
        let region = region_of(&node);
        let place = |across: f32| {
            let ray = view.as_ref().and_then(|(view, size)| {
                Some(view.on(&node)?.ray(*size * Vector2::new(across, 0.5)))
            });
            grid.cells(|grid| {
                let at = region.min.as_vec2() + region.size().as_vec2() * Vec2::new(across, 0.5);
                let seen = ray.and_then(|ray| ray.on_floor(grid)).map(|hit| hit.point);
                let point = seen.unwrap_or(grid.cell_centre(at.floor().as_ivec2(), None));
                grid.snapshot(&Query::default())
                    .nearest_walkable(point)
                    .unwrap_or(point)
            })
        };
        Self {
            ends: [0.3, 0.7].map(place),
            shown: None,
        }
    }

    pub fn hide(&mut self) {
        self.shown = None;
    }

    /// Searches and draws again if need be, and says what it found.
    pub fn show(&mut self, grid: &AnyGrid, stage: Stage, is_plain: bool, progress: f32) -> &str {
        let agents = grid.state(|state| state.drawn_agents());
        let mut query = agents.narrowest().clone();
        if is_plain {
            query.algorithm = Algorithm::AStar;
        }
        let unit = if grid.is_2d() { "px" } else { "m" };
        let (version, snapshot) = grid.cells(|grid| (grid.version(), grid.snapshot(&query)));
        let asked = (version, self.ends, query);
        let old = self.shown.take_if(|shown| shown.asked != asked);
        let shown = self.shown.get_or_insert_with(|| {
            let new = || {
                (
                    DebugMesh::new(stage, Layer::Marks),
                    DebugMesh::new(stage, Layer::Lines),
                )
            };
            let (sets, path) = old.map_or_else(new, |old| (old.sets, old.path));
            let probe = Probe::new(&snapshot, self.ends[0], self.ends[1]);
            Shown {
                asked,
                probe,
                progress: None,
                report: String::new(),
                sets,
                path,
            }
        });
        if shown.progress.replace(progress) != Some(progress) {
            let sets = shown.probe.sets(progress);
            shown.sets.place(snapshot.frame().cells_to_world());
            shown.sets.draw(&Probe::mesh(snapshot.ground(), &sets));
            let mut sketch = Sketch::new(snapshot.frame());
            if progress >= 1.0 {
                sketch.path(shown.probe.path.points.iter().copied(), palette::PATH);
            }
            shown.path.draw(&sketch.mesh);
            shown.report = report(&shown.probe, sets.map(|set| set.len()), unit);
        }
        &shown.report
    }
}

fn report(probe: &Probe, [open, closed]: [usize; 2], unit: &str) -> String {
    let path = &probe.path;
    let figures = format!("cost {:.1}, length {:.1} {unit}", path.cost, path.length);
    let outcome = match path.status {
        Status::Found => format!("Found: {figures}"),
        Status::Partial => format!("Goal out of reach; to the nearest place: {figures}"),
        Status::Unreachable => "Goal out of reach".into(),
        Status::NotBaked => return "Not baked. Press Bake.".into(),
        Status::Invalid => return "The start is outside the grid.".into(),
    };
    let milliseconds = probe.time.as_secs_f64() * 1000.0;
    format!("{outcome}, {milliseconds:.3} ms; {open} open, {closed} closed")
}
