//! One grid's cells, links and followers.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use glam::Affine3A;
use godot::prelude::*;
use gridwalk::World;
use gridwalk::display::{Agents, Chunks, Colouring, Mesh, Scheme, Sketch, cells_mesh, gaps_mesh};
use gridwalk::grid::{Grid, Rect};
use gridwalk::search::Query;

use super::material::Layer;
use super::mesh::{DebugMesh, Stage};

/// For each tick. A large grid appears over several.
const BUDGET: Duration = Duration::from_millis(4);

pub struct Picture {
    stage: Stage,
    chunks: Chunks,
    sheets: HashMap<(usize, Layer), DebugMesh>,
    cells_to_world: Affine3A,
    redrawn: u64,
    spent: Duration,
    links: DebugMesh,
    /// The grid's version and the query that the links were drawn for.
    linked_for: Option<(u64, Query)>,
    followers: DebugMesh,
    shows_followers: bool,
}

impl Picture {
    pub fn new(stage: Stage) -> Self {
        Self {
            stage,
            chunks: Chunks::default(),
            sheets: HashMap::new(),
            cells_to_world: Affine3A::IDENTITY,
            redrawn: 0,
            spent: Duration::ZERO,
            links: DebugMesh::new(stage, Layer::Lines),
            linked_for: None,
            shows_followers: false,
            followers: DebugMesh::new(stage, Layer::Lines),
        }
    }

    pub fn stage(&self) -> Stage {
        self.stage
    }

    pub fn describe(&self) -> VarDictionary {
        vdict! {
            "chunks" => self.chunks.count() as i64,
            "stale" => self.chunks.stale_count() as i64,
            "redrawn" => self.redrawn as i64,
            "usec" => self.spent.as_micros() as i64,
        }
    }

    /// Touches the server only when something has changed, or the editor would never rest.
    pub fn update_cells(
        &mut self,
        grid: &mut Grid,
        changed: &[Rect],
        colouring: Option<Colouring>,
        agents: &Agents,
    ) {
        let Some(colouring) = colouring else {
            self.chunks = Chunks::default();
            return self.sheets.clear();
        };
        let started = Instant::now();
        if self
            .chunks
            .note(Scheme::new(grid, colouring, agents), changed)
        {
            self.sheets.clear();
        }
        let to_world = grid.frame().cells_to_world();
        if std::mem::replace(&mut self.cells_to_world, to_world) != to_world {
            self.sheets.values().for_each(|sheet| sheet.place(to_world));
        }
        if self.chunks.stale_count() == 0 {
            return;
        }
        let snapshots = agents.snapshots(grid);
        while let Some((index, cells)) = self.chunks.take_stale() {
            let floors = cells_mesh(&snapshots[0], grid.cells(), cells, colouring);
            // The layer of cells rules squares.
            let is_hexagon = snapshots[0].frame().shape().is_hexagon();
            self.draw(
                index,
                if is_hexagon {
                    Layer::Marks
                } else {
                    Layer::Cells
                },
                &floors,
            );
            // As lines, which a lintel or a roof does not hide.
            self.draw(index, Layer::Lines, &gaps_mesh(&snapshots, cells));
            self.redrawn += 1;
            if started.elapsed() >= BUDGET {
                break;
            }
        }
        self.spent += started.elapsed();
    }

    fn draw(&mut self, chunk: usize, layer: Layer, mesh: &Mesh) {
        if mesh.is_empty() {
            self.sheets.remove(&(chunk, layer));
            return;
        }
        let sheet = self.sheets.entry((chunk, layer)).or_insert_with(|| {
            let sheet = DebugMesh::new(self.stage, layer);
            sheet.place(self.cells_to_world);
            sheet
        });
        sheet.draw(mesh);
    }

    pub fn update_lines(&mut self, world: &mut World, query: &Query) {
        let World {
            grid,
            crowd,
            hordes,
            ..
        } = world;
        let now = Some((grid.version(), query.clone()));
        if self.linked_for != now {
            self.linked_for = now;
            let mut sketch = Sketch::new(grid.frame());
            sketch.links(&grid.snapshot(query));
            self.links.draw(&sketch.mesh);
        }
        let has_walkers = !crowd.is_empty() || hordes.have_members();
        if std::mem::replace(&mut self.shows_followers, has_walkers) || has_walkers {
            let mut sketch = Sketch::new(grid.frame());
            sketch.crowd(crowd);
            hordes.iter().for_each(|horde| sketch.horde(horde));
            self.followers.draw(&sketch.mesh);
        }
    }
}
