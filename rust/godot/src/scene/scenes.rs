//! The scene of every Godot world, and the engine's signals that drive them.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use godot::classes::Engine;
use godot::prelude::*;
use gridwalk::SHORTEST_TICK;
use gridwalk::search::Snapshot;

use super::grid_followers::GridFollowers;
use super::monitors;
use super::passers_by::PassersBy;
use super::surface::Surface;
use super::world_scene::Scene;
use crate::crowd::Crowd;
use crate::follow::Follower;
use crate::grid::SharedGrid;
use crate::listener::Listener;
use crate::marks::{Marks, Source};
use crate::physics::{Physics, Physics2D, Physics3D};
use crate::spatial::Spatial;

/// Ticks between two looks at what the searches' memory is still needed for.
const SCRATCH_REVIEW_TICKS: u64 = 128;

thread_local!(static SCENES: RefCell<Option<Rc<Scenes>>> = const { RefCell::new(None) });

/// Lives from the first node that enters the tree until the library unloads, so that the tree is
/// searched for moving bodies only once.
pub struct Scenes {
    scenes: RefCell<BTreeMap<i64, Rc<Scene>>>,
    passers_by: RefCell<PassersBy>,
    /// The last physics frame that was ticked.
    ticked: Cell<Option<u64>>,
    /// For 2D and 3D. Such a server may be asked only during a physics tick.
    has_physics_thread: [bool; 2],
    tree: InstanceId,
    _listeners: Vec<Listener>,
}

/// Nothing of the engine's may be left when the library unloads.
pub fn stop() {
    drop(SCENES.take());
}

fn with_scenes(act: fn(&Scenes)) {
    Scenes::existing().inspect(|scenes| act(scenes));
}

impl Scenes {
    /// `node` must be in the tree.
    pub fn get(node: &Node) -> Rc<Self> {
        Self::existing().unwrap_or_else(|| {
            let scenes = Rc::new(Self::new(&node.get_tree()));
            SCENES.set(Some(scenes.clone()));
            scenes
        })
    }

    pub fn existing() -> Option<Rc<Self>> {
        SCENES.with_borrow(Option::clone)
    }

    fn new(tree: &Gd<SceneTree>) -> Self {
        let object = || tree.clone().upcast();
        let mut listeners = vec![
            Listener::new(object(), "physics_frame", || {
                with_scenes(Self::begin_physics_frame)
            }),
            Listener::new(object(), "process_frame", || {
                with_scenes(Self::begin_process_frame)
            }),
        ];
        let mut passers_by = PassersBy::default();
        if !Engine::singleton().is_editor_hint() {
            passers_by.search(tree);
            listeners.push(Listener::with_arguments(
                object(),
                "node_added",
                |arguments| {
                    let node = arguments.first().and_then(|node| node.try_to().ok());
                    if let Some((scenes, node)) = Self::existing().zip(node) {
                        scenes.passers_by.borrow_mut().notice(node);
                    }
                },
            ));
        }
        Self {
            scenes: RefCell::default(),
            passers_by: RefCell::new(passers_by),
            ticked: Cell::default(),
            has_physics_thread: [Physics2D::has_own_thread(), Physics3D::has_own_thread()],
            tree: tree.instance_id(),
            _listeners: listeners,
        }
    }

    /// Every grid in the tree.
    pub fn grids(&self) -> Vec<Rc<GridFollowers>> {
        self.scenes
            .borrow()
            .values()
            .flat_map(|scene| scene.grids())
            .collect()
    }

    pub fn add_grid(&self, grid: &SharedGrid) -> Option<()> {
        let node = grid.with(|grid| grid.node().cloned())?;
        self.scene_of(&node)?
            .add_grid(grid, node.id(), node.space()?);
        monitors::add(|| {
            Self::existing()
                .map(|scenes| scenes.grids())
                .unwrap_or_default()
        });
        Some(())
    }

    pub fn remove_grid(&self, grid: &SharedGrid) {
        let scenes = self.all();
        if scenes.iter().any(|scene| scene.remove_grid(grid))
            && scenes.iter().all(|scene| scene.grids.borrow().is_empty())
        {
            monitors::remove();
        }
    }

    pub fn add_follower(&self, follower: &Rc<Follower>) -> Option<()> {
        let body = follower.spatial_body()?;
        self.passers_by.borrow_mut().note_follower(body.id());
        self.scene_of(&body)
            .map(|scene| scene.add_follower(follower))
    }

    pub fn remove_follower(&self, follower: &Rc<Follower>) {
        self.all()
            .iter()
            .for_each(|scene| scene.remove_follower(follower));
        if let Some(body) = follower.body_id() {
            self.passers_by.borrow_mut().note_follower_left(body);
        }
    }

    pub fn add_crowd(&self, crowd: &Rc<Crowd>) -> Option<()> {
        self.scene_of(&crowd.spatial()?)
            .map(|scene| scene.add_crowd(crowd))
    }

    pub fn remove_crowd(&self, crowd: &Rc<Crowd>) {
        self.all()
            .iter()
            .for_each(|scene| scene.remove_crowd(crowd));
    }

    pub fn add_surface(&self, surface: &Rc<Surface>) -> Option<()> {
        self.scene_of(surface.body())
            .map(|scene| scene.add_surface(surface))
    }

    pub fn remove_surface(&self, surface: &Rc<Surface>) {
        self.all()
            .iter()
            .for_each(|scene| scene.remove_surface(surface));
    }

    pub fn add_mark(&self, key: u64, source: Source) -> Option<()> {
        self.marks_at(&source.place)
            .map(|marks| marks.borrow_mut().add(key, source))
    }

    pub fn remove_mark(&self, key: u64) -> Option<Source> {
        self.all()
            .iter()
            .find_map(|scene| scene.marks.borrow_mut().remove(key))
    }

    /// Those of the world that `node` is in.
    pub fn marks_at(&self, node: &Spatial) -> Option<Rc<RefCell<Marks>>> {
        self.scene_of(node).map(|scene| scene.marks.clone())
    }

    fn all(&self) -> Vec<Rc<Scene>> {
        self.scenes.borrow().values().cloned().collect()
    }

    fn scene_of(&self, node: &Spatial) -> Option<Rc<Scene>> {
        let (world, mut scenes) = (node.world()?, self.scenes.borrow_mut());
        if scenes.is_empty() && Engine::singleton().is_in_physics_frame() {
            schedule_tick();
        }
        Some(
            scenes
                .entry(world.to_i64())
                .or_insert_with(|| Rc::new(Scene::new(world)))
                .clone(),
        )
    }

    fn begin_physics_frame(&self) {
        if Engine::singleton()
            .get_physics_frames()
            .is_multiple_of(SCRATCH_REVIEW_TICKS)
        {
            Snapshot::review_scratch(&crate::workers::pool());
        }
        self.scenes
            .borrow_mut()
            .retain(|_, scene| !scene.is_empty());
        if self.scenes.borrow().is_empty() {
            return self.passers_by.borrow_mut().rest();
        }
        schedule_tick();
        self.advance_bakes(true);
    }

    fn begin_process_frame(&self) {
        self.advance_bakes(false);
        for crowd in self.all().iter().flat_map(|scene| scene.crowds()) {
            crowd.draw();
        }
    }

    fn tick(&self) -> Option<()> {
        let number = Engine::singleton().get_physics_frames();
        (self.ticked.replace(Some(number)) != Some(number)).then_some(())?;
        let root = Gd::<SceneTree>::try_from_instance_id(self.tree)
            .ok()?
            .get_root()?;
        let delta = root.get_physics_process_delta_time() as f32;
        self.follow_viewports();
        let scenes = self.all();
        if !scenes.iter().any(|scene| scene.has_walkers()) {
            self.passers_by.borrow_mut().rest();
        } else if delta >= SHORTEST_TICK {
            self.passers_by.borrow_mut().observe(delta);
        }
        for scene in scenes {
            let passers_by = Vec::from_iter(self.passers_by.borrow().discs_in(scene.world));
            let has_lifts = self.passers_by.borrow().has_seen_lift;
            scene.tick(number, delta, &passers_by, has_lifts);
        }
        Some(())
    }

    /// By the tree's frames and not the grid's own, so that a level can bake behind a loading
    /// screen while the game is paused.
    fn advance_bakes(&self, is_physics_frame: bool) {
        if is_physics_frame && self.has_physics_thread == [false; 2] {
            return;
        }
        if self
            .grids()
            .iter()
            .any(|grid| grid.grid.with(|grid| grid.has_bake_work()))
        {
            self.follow_viewports();
        }
        for grid in self
            .grids()
            .iter()
            .filter(|grid| grid.index.get().is_some())
        {
            let news = grid.grid.with(|grid| {
                let may_read =
                    self.has_physics_thread[usize::from(!grid.is_2d)] == is_physics_frame;
                let news =
                    (may_read || !is_physics_frame).then(|| grid.advance_bake(may_read))??;
                Some((grid.node()?.to_node(), news))
            });
            if let Some((mut node, (signal, arguments))) = news {
                node.emit_signal(signal, &arguments);
            }
        }
    }

    /// A viewport that takes another world does not say so, but all under it are in that world now.
    fn follow_viewports(&self) {
        for scene in self.all() {
            let has_left = |node: &Spatial| node.world() != Some(scene.world);
            for crowd in scene
                .crowds()
                .iter()
                .filter(|crowd| crowd.spatial().as_ref().is_some_and(has_left))
            {
                scene.remove_crowd(crowd);
                self.add_crowd(crowd);
            }
            let mut grids = scene.grids();
            grids.retain(|grid| grid.grid.with(|grid| grid.node().is_some_and(has_left)));
            let has_follower_left = |follower: &Rc<Follower>| {
                follower.spatial_body().is_some_and(|body| has_left(&body))
            };
            let mut changed = scene.changed.list();
            changed.retain(has_follower_left);
            if grids.is_empty() && changed.is_empty() {
                continue;
            }
            let followers = [scene.members(), changed].concat();
            for follower in followers
                .iter()
                .filter(|follower| has_follower_left(follower))
            {
                if scene.grid_of(follower).is_some() {
                    self.remove_follower(follower);
                    self.add_follower(follower);
                }
            }
            let surfaces = scene.surfaces.borrow().clone();
            for surface in surfaces.iter().filter(|surface| has_left(surface.body())) {
                scene.remove_surface(surface);
                self.add_surface(surface);
            }
            let marks = scene.marks.borrow().keys_where(has_left);
            for key in marks {
                self.remove_mark(key)
                    .and_then(|source| self.add_mark(key, source));
            }
            for grid in grids {
                scene.remove_grid(&grid.grid);
                self.add_grid(&grid.grid);
            }
        }
    }
}

/// The tick comes after every `_physics_process`, so that an order given there counts at once. The
/// second step puts it after the calls that those have deferred, too.
fn schedule_tick() {
    fn defer(act: fn()) {
        Callable::from_fn("gridwalk_tick", move |_| act()).call_deferred(&[]);
    }
    defer(|| defer(|| with_scenes(|scenes| _ = scenes.tick())));
}
