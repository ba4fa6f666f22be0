//! Where a crowd's horde is kept, and the engine's share of its tick.

use std::cell::{Cell, RefCell};

use glam::Vec3;
use godot::prelude::*;
use gridwalk::horde::{Horde, HordeId};

use super::drawing::Instances;
use super::options::Options;
use crate::follow::options::Stored;
use crate::grid::{GridQuery, QueryWatch, SharedGrid};
use crate::refuse::{Checked, reported, require_that};
use crate::spatial::Spatial;

enum Home {
    Own(Box<Horde>),
    Grid(SharedGrid, HordeId),
}

pub struct Crowd {
    pub node: InstanceId,
    pub is_2d: bool,
    pub options: RefCell<Options>,
    /// In the tree of a running game, where only the main thread may use it.
    pub is_in_game: Cell<bool>,
    home: RefCell<Home>,
    /// `None` while the query is to be read again.
    query_watch: RefCell<Option<Option<QueryWatch>>>,
    /// The last physics frame in which the agents moved.
    pub(super) ticked: Cell<u64>,
    pub(super) instances: RefCell<Instances>,
}

impl Crowd {
    pub fn new(node: InstanceId, is_2d: bool) -> Self {
        let options = Options::new(is_2d);
        let horde = Horde::new(options.settings(Default::default())).unwrap_or_default();
        Self {
            node,
            is_2d,
            options: RefCell::new(options),
            is_in_game: Cell::default(),
            home: RefCell::new(Home::Own(Box::new(horde))),
            query_watch: RefCell::default(),
            ticked: Cell::default(),
            instances: RefCell::default(),
        }
    }

    pub fn class(&self) -> &'static str {
        if self.is_2d {
            "GridCrowd2D"
        } else {
            "GridCrowd"
        }
    }

    pub fn spatial(&self) -> Option<Spatial> {
        Spatial::of(Gd::try_from_instance_id(self.node).ok()?)
    }

    /// `act` must run no script.
    pub fn horde<R: Default>(&self, act: impl FnOnce(&mut Horde) -> R) -> R {
        match &mut *self.home.borrow_mut() {
            Home::Own(horde) => act(horde),
            Home::Grid(grid, id) => {
                grid.with(|grid| grid.world.hordes.get_mut(*id).map(act).unwrap_or_default())
            }
        }
    }

    pub fn grid(&self) -> Option<(SharedGrid, HordeId)> {
        match &*self.home.borrow() {
            Home::Own(_) => None,
            Home::Grid(grid, id) => Some((grid.clone(), *id)),
        }
    }

    pub fn is_on(&self, grid: &SharedGrid) -> bool {
        matches!(&*self.home.borrow(), Home::Grid(own, _) if own.is(grid))
    }

    /// With `None` the agents stand, and keep their orders.
    pub fn move_to_grid(&self, grid: Option<&SharedGrid>) {
        let horde = match self.home.replace(Home::Own(Box::default())) {
            Home::Own(horde) => *horde,
            Home::Grid(grid, id) => grid
                .with(|grid| grid.world.hordes.remove(id))
                .unwrap_or_default(),
        };
        self.home.replace(match grid {
            Some(grid) => Home::Grid(grid.clone(), grid.with(|grid| grid.world.hordes.add(horde))),
            None => Home::Own(Box::new(horde)),
        });
        self.query_watch.take();
    }

    /// What its grid is chosen by: an agent, or else the node.
    pub fn whereabouts(&self) -> Option<Vec3> {
        (self.horde(|horde| horde.position(horde.ids().next()?)))
            .or_else(|| self.spatial()?.origin())
    }

    pub fn set(&self, name: &str, check: Checked, store: impl FnOnce(&mut Options)) {
        if require_that(self.class(), name, check) {
            store(&mut self.options.borrow_mut());
            self.query_watch.take();
            let query = self.horde(|horde| horde.settings().query.clone());
            self.apply_settings(query);
            if let Some(node) = self.spatial().filter(|_| !self.is_in_game.get()) {
                node.to_node().update_configuration_warnings();
            }
        }
    }

    fn apply_settings(&self, query: gridwalk::search::Query) {
        let settings = self.options.borrow().settings(query);
        self.horde(|horde| reported(self.class(), horde.set_settings(settings)));
    }

    /// Tells the horde of its query and its targets, before its grid's tick of this `number`.
    pub fn prepare_tick(&self, grid: &SharedGrid, number: u64) {
        let is_stale =
            |watch: &Option<QueryWatch>| watch.as_ref().is_some_and(QueryWatch::has_changed);
        if self.query_watch.borrow().as_ref().is_none_or(is_stale) {
            let resource: Option<Gd<GridQuery>> = self.options.borrow().query.load();
            self.query_watch
                .replace(Some(resource.as_ref().map(QueryWatch::new)));
            let query = grid.with(|grid| GridQuery::read(resource.as_ref(), &grid.names.known));
            self.apply_settings(reported(self.class(), query).unwrap_or_default());
        }
        let is_paused = !self.is_processing();
        self.horde(|horde| {
            horde.is_paused = is_paused;
            horde.observe_targets(|target| {
                let node =
                    Gd::try_from_instance_id(InstanceId::try_from_i64(target as i64)?).ok()?;
                Spatial::of(node)?.origin()
            });
        });
        if !is_paused {
            self.ticked.set(number);
        }
    }

    fn is_processing(&self) -> bool {
        self.is_in_game.get() && self.spatial().is_some_and(|node| node.node().can_process())
    }

    /// With nothing held, so that a handler may call anything or free any node.
    pub fn emit_results(&self) {
        if !self.is_processing() {
            return;
        }
        let results =
            self.horde(|horde| Vec::from_iter(std::iter::from_fn(|| horde.take_finished())));
        for (outcome, mut ids) in results {
            // An earlier handler may have removed some.
            self.horde(|horde| ids.retain(|&id| horde.activity(id).is_some()));
            if let Some(node) = self.spatial().filter(|_| !ids.is_empty()) {
                let ids = PackedInt32Array::from_iter(ids.into_iter().map(|id| id.0));
                node.to_node().emit_signal(
                    "finished",
                    &[ids.to_variant(), (outcome as i64).to_variant()],
                );
            }
        }
    }
}
