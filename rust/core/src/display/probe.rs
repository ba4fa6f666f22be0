//! One search, kept so that it can be replayed.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use glam::{Vec2, Vec3};

use super::facet::Facet;
use super::{Mesh, palette};
use crate::grid::{Ground, Node};
use crate::search::{Path, Snapshot, Step};

/// One search with the cells that it looked at, for the editor to replay.
pub struct Probe {
    /// What it found.
    pub path: Path,
    /// Of the search alone, without the recording.
    pub time: Duration,
    steps: Vec<Step>,
}

impl Probe {
    /// Searches from one point of the world to another.
    pub fn new(snapshot: &Snapshot, from: Vec3, to: Vec3) -> Self {
        // The first search also pays for whatever the grid builds on demand.
        snapshot.find_path(from, to);
        let (path, steps) = snapshot.trace_path(from, to);
        let started = Instant::now();
        std::hint::black_box(snapshot.find_path(from, to));
        Self {
            path,
            time: started.elapsed(),
            steps,
        }
    }

    /// The open and the closed set after `progress` of the search, from 0 to 1.
    pub fn sets(&self, progress: f32) -> [Vec<Node>; 2] {
        let taken = (self.steps.len() as f32 * progress).round() as usize;
        let (mut open, mut closed, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for &step in self.steps[..taken.min(self.steps.len())].iter().rev() {
            match step {
                Step::Opened(node) if seen.insert(node) => open.push(node),
                Step::Closed(node) if seen.insert(node) => closed.push(node),
                _ => {}
            }
        }
        [open, closed]
    }

    /// Those sets in cell space, on the ground that was searched.
    pub fn mesh(ground: &Ground, [open, closed]: &[Vec<Node>; 2]) -> Mesh {
        let mut mesh = Mesh::default();
        for (nodes, colour) in [(open, palette::OPEN_SET), (closed, palette::CLOSED_SET)] {
            for &node in nodes {
                let (low, high) = (Vec2::splat(0.12), Vec2::splat(0.88));
                mesh.add(
                    Facet::of(ground, node).quad(ground.cell(node), low, high),
                    colour,
                );
            }
        }
        mesh
    }
}
