//! Finds and reads the level's colliders, a little in each frame.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::{Affine3A, Vec3};
use godot::prelude::*;
use gridwalk::bake::{Collider, Shape, Sweep};
use gridwalk::grid::Frame;

use super::Physics;
use crate::bake::marks;

/// Hits for one query: what can be listed and read in a fraction of a frame's allowance.
const MOST_HITS: usize = 64;
/// The bodies of a map that are worth reading whole, and can be in one step.
const CHUNK_SHAPES: RangeInclusive<i32> = 16..=1024;

/// A body, the index of its shape, and the object that it belongs to.
type Hit = (Rid, i32, Option<Gd<Object>>);

/// A body can be freed between two steps, and the server cannot say whether it was. So each is read
/// in the step that lists it.
struct Reading<P> {
    physics: P,
    space: Rid,
    mask: u32,
    sweep: Sweep,
    /// Where each is, or `None` if it is not part of the level.
    bodies: HashMap<Rid, Option<Affine3A>>,
    excluded: Vec<Rid>,
    read: HashSet<(Rid, i32)>,
    shapes: HashMap<Rid, Option<Arc<Shape>>>,
    colliders: Vec<Collider>,
    /// Once probing has begun: how many colliders the boxes found.
    listed: Option<usize>,
    keys: [Variant; 3],
}

/// The reading of one level, in either dimension.
pub trait Survey {
    /// Makes one query. Returns whether there was one left to make.
    fn step(&mut self, frame: &Frame) -> bool;
    /// The colliders of the rows before this one have been read, unless only a probe finds them.
    fn frontier(&self) -> i32;
    /// Whether a probe found one. Those that find solids have only reached past the boxes.
    fn has_stragglers(&self) -> bool;
    /// Every collider read so far.
    fn colliders(&self) -> &[Collider];
}

pub fn survey<P: Physics>(space: Rid, mask: u32, sweep: Sweep) -> Box<dyn Survey> {
    Box::new(Reading::<P>::new(space, mask, sweep))
}

impl<P: Physics> Reading<P> {
    fn new(space: Rid, mask: u32, sweep: Sweep) -> Self {
        let mut physics = P::new();
        physics.catch_up(space);
        // Godot Physics gives up after 2,048 shapes, wanted or not. Listing every layer shows when
        // a box holds too many.
        physics.filter(u32::MAX, &[]);
        Self {
            physics,
            space,
            mask,
            sweep,
            bodies: HashMap::new(),
            excluded: Vec::new(),
            read: HashSet::new(),
            shapes: HashMap::new(),
            colliders: Vec::new(),
            listed: None,
            keys: ["rid", "shape", "collider"].map(|key| key.to_variant()),
        }
    }

    fn list(&mut self, corners: [Vec3; 2]) {
        let hits = self.query(corners);
        if hits.len() < MOST_HITS {
            return self.sweep.finish_box();
        }
        // Jolt lists a mesh once for each face, and no smaller box would help.
        let mut seen = HashSet::new();
        let repeat = hits.iter().find(|hit| !seen.insert((hit.0, hit.1)));
        let crowding = repeat.or_else(|| hits.iter().find(|hit| self.is_map_chunk(hit)));
        if crowding.is_some() || !self.sweep.split_box() {
            self.exclude(crowding.unwrap_or(&hits[0]));
        }
    }

    /// Reading one of these whole is far quicker than listing its shapes box by box.
    fn is_map_chunk(&self, (body, _, owner): &Hit) -> bool {
        let is_map =
            |owner: &Gd<Object>| owner.is_class("GridMap") || owner.is_class("TileMapLayer");
        self.bodies[body].is_some()
            && CHUNK_SHAPES.contains(&self.physics.shape_count(*body))
            && owner.as_ref().is_some_and(is_map)
    }

    fn exclude(&mut self, (body, _, owner): &Hit) {
        self.read_unlisted(*body, owner.as_ref(), |_, _| true);
        if let Some(transform) = self.bodies[body] {
            for index in 0..self.physics.shape_count(*body) {
                let place = transform * self.physics.shape_transform(*body, index);
                self.sweep.hide(place.translation.into());
            }
        }
        self.excluded.push(*body);
        self.physics.filter(u32::MAX, &self.excluded);
    }

    /// Looks for bodies that showed only the backs of their faces to the boxes.
    fn probe(&mut self, corners: [Vec3; 2]) {
        let was_probing = self.listed.is_some();
        self.listed.get_or_insert(self.colliders.len());
        if was_probing && self.query(corners).len() < MOST_HITS {
            return self.sweep.finish_probe();
        }
        let known: Vec<Rid> = self.bodies.keys().copied().collect();
        self.physics.filter(self.mask, &known);
    }

    fn query(&mut self, corners: [Vec3; 2]) -> Vec<Hit> {
        let hits = self.physics.hits(self.space, corners, MOST_HITS);
        let [rid, shape, collider] = &self.keys;
        let parse = |hit: &VarDictionary| {
            let owner: Option<Gd<Object>> = hit.get_or_nil(collider).try_to().ok();
            Some((
                hit.get_or_nil(rid).try_to().ok()?,
                hit.get_or_nil(shape).try_to().ok()?,
                owner,
            ))
        };
        let hits: Vec<Hit> = hits.iter().filter_map(parse).collect();
        for (body, index, owner) in &hits {
            let is_new = !self.bodies.contains_key(body);
            if is_new {
                let is_obstacle = owner
                    .as_ref()
                    .is_some_and(|o| marks::is_obstacle(o.instance_id()));
                let transform = self.physics.fixture(*body, owner.as_ref(), self.mask);
                let transform = transform.filter(|_| !is_obstacle);
                self.bodies
                    .insert(*body, transform.map(|now| self.sweep.to_start(now)));
            }
            self.read_shape(*body, *index);
            if is_new && P::IS_3D {
                self.read_unlisted(*body, owner.as_ref(), P::is_surface);
            }
        }
        hits
    }

    fn read_unlisted(
        &mut self,
        body: Rid,
        owner: Option<&Gd<Object>>,
        is_wanted: fn(&P, Rid) -> bool,
    ) {
        if self.bodies[&body].is_none() {
            return;
        }
        for index in 0..self.physics.shape_count(body) {
            if !self.read.contains(&(body, index))
                && is_wanted(&self.physics, self.physics.shape_at(body, index))
                && !P::is_disabled(owner, index)
            {
                self.read_shape(body, index);
            }
        }
    }

    fn read_shape(&mut self, body: Rid, index: i32) {
        let Some(transform) = self.bodies[&body] else {
            return;
        };
        if !self.read.insert((body, index)) {
            return;
        }
        let rid = self.physics.shape_at(body, index);
        let shape = self
            .shapes
            .entry(rid)
            .or_insert_with(|| P::shape(rid).map(Arc::new));
        self.colliders.extend(shape.clone().map(|shape| Collider {
            shape,
            transform: transform * self.physics.shape_transform(body, index),
        }));
    }
}

impl<P: Physics> Survey for Reading<P> {
    fn frontier(&self) -> i32 {
        self.sweep.frontier()
    }

    fn has_stragglers(&self) -> bool {
        let mut probed = self
            .colliders
            .iter()
            .skip(self.listed.unwrap_or(usize::MAX));
        probed.any(|collider| {
            matches!(
                *collider.shape,
                Shape::Mesh { .. } | Shape::HeightMap { .. }
            )
        })
    }

    fn colliders(&self) -> &[Collider] {
        &self.colliders
    }

    fn step(&mut self, frame: &Frame) -> bool {
        self.sweep.follow(frame);
        if let Some(corners) = self.sweep.next_box() {
            self.list(corners);
        } else if let Some(corners) = self.sweep.next_probe().filter(|_| P::IS_3D) {
            self.probe(corners);
        } else {
            return false;
        }
        true
    }
}
