use godot::classes::notify::Node3DNotification;

use super::*;
use crate::grid::GridRequest;
use crate::grid::baking::MOST_HEIGHT;
use crate::space::Dim3;

const LENGTHS: RangeInclusive<f32> = 0.0..=MOST_HEIGHT;

grid_class! {
    /// A navigation grid for a 3D level.
    ///
    /// It bakes itself from the level's colliders and finds paths over them, on any number of
    /// floors. Add a `PathFollower` to a `CharacterBody3D` to walk on it.
    AStarGrid: Node3D, INode3D, Node3DNotification,
    Dim3, flags_3d_physics, Aabb, GridRequest,
    cell_size: 0.5 "m", region: (Rect2i::from_components(-64, -64, 128, 128)),
    fields {
        /// The head room that a floor needs.
        #[export(range = (0.1, 10.0, 0.01, or_greater, suffix = "m"))]
        #[var(set)]
        #[init(val = Walker::default().height)]
        agent_height: f32,
        /// The highest step up or down, and the widest crack to step across.
        #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "m"))]
        #[var(set)]
        #[init(val = Walker::default().max_step)]
        max_step: f32,
        /// The steepest ground to walk on, in degrees.
        #[export(range = (0.0, 89.0, 0.1, degrees))]
        #[var(set)]
        #[init(val = Walker::default().max_slope)]
        max_slope: f32,
        /// Floors are looked for up to this far above the node.
        #[export(range = (0.0, 200.0, 0.1, or_greater, suffix = "m"))]
        #[var(set)]
        #[init(val = Walker::default().above)]
        bake_height: f32,
        /// Floors are looked for down to this far below the node.
        #[export(range = (0.0, 200.0, 0.1, or_greater, suffix = "m"))]
        #[var(set)]
        #[init(val = Walker::default().below)]
        bake_depth: f32,
    }
    methods {
        /// Sets `agent_height`.
        #[func]
        fn set_agent_height(&mut self, value: f32) {
            if require("AStarGrid", (0.01..=10_000.0).contains(&value), "agent_height", "from 0.01 to 10000") {
                self.configure(|node| &mut node.agent_height, value, false);
            }
        }

        /// Sets `max_step`.
        #[func]
        fn set_max_step(&mut self, value: f32) {
            if require("AStarGrid", LENGTHS.contains(&value), "max_step", "from 0 to 10000") {
                self.configure(|node| &mut node.max_step, value, false);
            }
        }

        /// Sets `max_slope`.
        #[func]
        fn set_max_slope(&mut self, value: f32) {
            if require("AStarGrid", (0.0..=90.0).contains(&value), "max_slope", "from 0 to 90 degrees") {
                self.configure(|node| &mut node.max_slope, value, false);
            }
        }

        /// Sets `bake_height`.
        #[func]
        fn set_bake_height(&mut self, value: f32) {
            if require("AStarGrid", LENGTHS.contains(&value), "bake_height", "from 0 to 10000") {
                self.configure(|node| &mut node.bake_height, value, false);
            }
        }

        /// Sets `bake_depth`.
        #[func]
        fn set_bake_depth(&mut self, value: f32) {
            if require("AStarGrid", LENGTHS.contains(&value), "bake_depth", "from 0 to 10000") {
                self.configure(|node| &mut node.bake_depth, value, false);
            }
        }
    }
}

impl AStarGrid {
    fn adopt_heights(&mut self, fit: Fit) {
        if let Some(heights) = fit.heights {
            [self.bake_height, self.bake_depth] = heights;
        }
    }

    fn walker(&self) -> Option<Walker> {
        Some(Walker {
            height: self.agent_height,
            max_step: self.max_step,
            max_slope: self.max_slope,
            above: self.bake_height,
            below: self.bake_depth,
        })
    }
}
