//! One marking node, and how it looked when last read.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use godot::prelude::*;
use gridwalk::bake::{Collider, Shape};
use gridwalk::follow::Join;
use gridwalk::grid::Effect;

use super::touch::Touch;
use crate::listener::Listener;
use crate::physics::Placement;
use crate::spatial::Spatial;

/// What a node wants on the grid now.
#[derive(Clone, Default, PartialEq)]
pub enum Look {
    #[default]
    Nothing,
    Shapes {
        placements: Vec<Placement>,
        effect: Effect,
        /// If not empty, each grid looks the terrain up by this name.
        terrain_name: StringName,
        /// A bit for each storey whose grids it is laid on.
        storeys: u32,
    },
    Link(Join),
}

/// How a marking node is read.
pub struct Source {
    /// The node itself, or the collider of an obstacle.
    pub place: Spatial,
    pub touch: Touch,
    pub is_obstacle: bool,
    /// Whether its collider is checked in every tick, for changes that nothing reports.
    pub is_polled: bool,
    pub look: Box<dyn Fn() -> Look>,
    pub read_shape: fn(&Placement) -> Option<Shape>,
}

pub(super) struct MarkEntry {
    pub source: Source,
    pub look: Look,
    pub colliders: Vec<Collider>,
    shapes: Vec<WatchedShape>,
}

/// A shape as it was last read.
struct WatchedShape {
    resource: Option<Gd<Resource>>,
    shape: Option<Arc<Shape>>,
    is_changed: Rc<Cell<bool>>,
    _listener: Option<Listener>,
}

impl WatchedShape {
    fn new(placement: &Placement, source: &Source) -> Self {
        let is_changed = Rc::new(Cell::new(false));
        let (flag, touch) = (Rc::clone(&is_changed), source.touch.clone());
        let heard = move || {
            flag.set(true);
            touch.touch();
        };
        let resource = placement.shape.clone();
        Self {
            _listener: resource
                .clone()
                .map(|resource| Listener::new(resource.upcast(), "changed", heard)),
            resource,
            shape: (source.read_shape)(placement).map(Arc::new),
            is_changed,
        }
    }
}

impl MarkEntry {
    pub fn new(source: Source) -> Self {
        Self {
            source,
            look: Look::Nothing,
            colliders: Vec::new(),
            shapes: Vec::new(),
        }
    }

    /// Returns whether it changed.
    pub fn read(&mut self) -> bool {
        let look = (self.source.look)();
        if look == self.look && !self.shapes.iter().any(|shape| shape.is_changed.get()) {
            return false;
        }
        let placements = match &look {
            Look::Shapes { placements, .. } => placements.as_slice(),
            _ => &[],
        };
        let mut known = std::mem::take(&mut self.shapes).into_iter();
        self.colliders.clear();
        for placement in placements {
            let is_current =
                |known: &WatchedShape| known.resource == placement.shape && !known.is_changed.get();
            let watched = known.next().filter(is_current);
            let watched = watched.unwrap_or_else(|| WatchedShape::new(placement, &self.source));
            let (shape, transform) = (watched.shape.clone(), placement.transform);
            self.colliders
                .extend(shape.map(|shape| Collider { shape, transform }));
            self.shapes.push(watched);
        }
        self.look = look;
        true
    }
}
