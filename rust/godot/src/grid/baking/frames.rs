//! Gives a grid's bakes their share of each frame.
//!
//! It listens to the scene tree and not to the node's own processing, so that a level can bake
//! behind a loading screen while the game is paused.

use std::time::{Duration, Instant};

use glam::Vec3Swizzles;
use godot::classes::Engine;
use godot::prelude::*;
use gridwalk::bake::Outcome;
use gridwalk::data::Origin;
use gridwalk::grid::Rect;

use super::Fit;
use crate::bake::{Done, Level, Physics, Physics2D, Physics3D, Site, Task, TerrainNames};
use crate::grid::warnings::print_mistakes;
use crate::grid::{GridNode, GridState};
use crate::listener::Listener;
use crate::space::{Space, rect_to_godot};

/// A level that ends this little past the edge of a cell does not need the next.
const HAIR: f32 = 0.005;
/// The editor draws few frames while it is idle.
const EDITOR_BUDGET: Duration = Duration::from_millis(10);

/// Where a grid in the tree is. Dropping it stops the listening.
pub struct World {
    pub space: Rid,
    /// The last frame in which the level was read.
    read_in: Option<u64>,
    _listeners: Vec<Listener>,
}

impl World {
    fn of<P: Physics, G: GridNode>(grid: &Gd<G>) -> Option<Self> {
        let node: Gd<Node> = grid.clone().upcast();
        let (id, has_physics_thread) = (grid.instance_id(), P::has_own_thread());
        let listen = |name: &str, may_read: bool| {
            Listener::new(node.get_tree().upcast(), name, move || {
                if let Ok(grid) = Gd::<G>::try_from_instance_id(id) {
                    advance(grid, may_read);
                }
            })
        };
        let space = P::space_of(&node)?;
        let mut listeners = vec![listen("process_frame", !has_physics_thread)];
        listeners.extend(has_physics_thread.then(|| listen("physics_frame", true)));
        Some(Self {
            space,
            read_in: None,
            _listeners: listeners,
        })
    }
}

/// What a frame's share of the work came to.
enum News {
    Signal(&'static str, Vec<Variant>),
    Baked,
    Fit(Fit),
}

fn advance<G: GridNode>(mut grid: Gd<G>, may_read: bool) {
    let news = grid.bind_mut().placed().advance_bake(may_read);
    let (signal, arguments) = match news {
        None => return,
        Some(News::Fit(fit)) => return grid.bind_mut().adopt(fit),
        Some(News::Signal(signal, arguments)) => (signal, arguments),
        Some(News::Baked) => {
            print_mistakes(&mut grid);
            ("baked", Vec::new())
        }
    };
    grid.upcast_mut::<Object>().emit_signal(signal, &arguments);
}

impl<G: GridNode> GridState<G> {
    pub(in crate::grid) fn enter_world(&mut self, grid: &Gd<G>) {
        self.baking.world = match G::Space::IS_2D {
            true => World::of::<Physics2D, G>(grid),
            false => World::of::<Physics3D, G>(grid),
        };
        self.baking.baker.delay();
    }

    pub(in crate::grid) fn leave_world(&mut self) {
        self.baking.world = None;
        self.baking.baker.queue.interrupt();
    }

    fn advance_bake(&mut self, may_read: bool) -> Option<News> {
        if std::mem::take(&mut self.baking.owes_baked) {
            return Some(News::Signal("baked", Vec::new()));
        }
        self.baking.baker.queue.tasks().next()?;
        let (engine, settings) = (Engine::singleton(), self.bake_settings());
        let baking = &mut self.baking;
        let world = baking.world.as_mut()?;
        let frame = Some(engine.get_process_frames());
        // A slow frame has several physics ticks.
        let may_read = may_read && std::mem::replace(&mut world.read_in, frame) != frame;
        let budget = if engine.is_editor_hint() {
            baking.budget.max(EDITOR_BUDGET)
        } else {
            baking.budget
        };
        let mut site = Site {
            settings,
            space: world.space,
            mask: baking.recipe.mask,
            ground: self.grid.ground(),
            tiles: &baking.tiles,
            names: TerrainNames {
                known: &self.terrain_names,
                warned_of: &mut baking.warned_of,
            },
        };
        let Done {
            task,
            mut outcome,
            is_for_fit,
            has_colliders_outside,
        } = baking
            .baker
            .advance(&mut site, may_read.then(|| Instant::now() + budget))?;
        if let Some(ground) = outcome.ground.take() {
            self.grid.set_ground(ground);
        }
        Some(match task {
            Task::Whole => {
                self.note_whole_bake(&outcome);
                self.baking.has_colliders_outside = has_colliders_outside;
                News::Baked
            }
            Task::Refresh(_) => News::Signal("region_refreshed", Vec::new()),
            Task::Inspect if is_for_fit => {
                let fit = self.fit_for(self.level(&outcome));
                self.baking.misfit = fit.err();
                News::Fit(fit.ok()?)
            }
            Task::Inspect => News::Signal(
                "level_inspected",
                vec![self.findings(&outcome).to_variant()],
            ),
        })
    }

    fn note_whole_bake(&mut self, outcome: &Outcome) {
        self.baking.origin = Some(Origin {
            is_3d: !G::Space::IS_2D,
            cell_size: self.baking.recipe.cell_size,
            fingerprint: Some(outcome.fingerprint),
            colliders: outcome.colliders as u32,
            floors: outcome.open_floors as u32,
        });
        if let Some(warning) = self
            .tile_warning()
            .filter(|_| !Engine::singleton().is_editor_hint())
        {
            godot_warn!("Gridwalk: {warning}");
        }
    }

    fn level(&self, outcome: &Outcome) -> Level {
        let [low, high] = outcome.bounds.unwrap_or_default();
        let cells = Rect {
            min: (low.xz() + HAIR).floor().as_ivec2(),
            max: (high.xz() - HAIR).ceil().as_ivec2(),
        };
        let unit = self.grid.frame().cells_to_world().matrix3.y_axis.length();
        Level {
            region: cells,
            fingerprint: outcome.fingerprint,
            top: high.y * unit,
            bottom: low.y * unit,
        }
    }

    fn findings(&self, outcome: &Outcome) -> VarDictionary {
        let level = self.level(outcome);
        vdict! {
            "region" => rect_to_godot(level.region),
            "bottom" => level.bottom,
            "top" => level.top,
            "colliders" => outcome.colliders as i64,
            "fingerprint" => outcome.fingerprint as i64,
        }
    }
}
