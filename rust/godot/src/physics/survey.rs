//! Finds and reads the level's colliders, a little in each frame.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;
use std::rc::Rc;
use std::sync::Arc;

use glam::{Affine3A, Vec3};
use godot::prelude::*;
use gridwalk::bake::{Collider, Shape, Sweep, boxes_touching, surroundings};
use gridwalk::grid::{Frame, Rect};

use super::csg;
use super::mesh_copy::MeshCopy;
use super::obstacles::Obstacles;
use super::server::Physics;

/// Hits for one query: what can be listed and read in a fraction of a frame's allowance.
const MOST_HITS: usize = 64;
/// Hits for a query at one point of a shape. With more, it is taken to be among them.
const MOST_TOUCHING: usize = 1024;
/// The bodies that are worth reading whole, and can be in one step.
const CHUNK_SHAPES: RangeInclusive<i32> = 16..=1024;

/// Faces this many cells from those that are baked again still have a say in them.
const REFRESH_MARGIN: i32 = 4;

/// A body, the index of its shape, and the object that it belongs to.
type ShapeHit = (Rid, i32, Option<Gd<Object>>);

/// A body can be freed between two steps, and the server cannot say whether it was. So each is read
/// in the step that lists it.
struct Reading<P> {
    physics: P,
    space: Rid,
    mask: u32,
    sweep: Sweep,
    obstacles: Rc<Obstacles>,
    /// Where each is, or `None` if it is not part of the level.
    bodies: HashMap<Rid, Option<Affine3A>>,
    excluded: Vec<Rid>,
    read: HashSet<(Rid, i32)>,
    shapes: HashMap<Rid, Option<Arc<Shape>>>,
    colliders: Vec<Collider>,
    copies: Vec<MeshCopy>,
    /// For a refresh: a box in the world around all that matters to it.
    window: Option<[Vec3; 2]>,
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
    /// Takes in colliders that physics does not know of. They come before the first step.
    fn add(&mut self, colliders: Vec<Collider>);
    /// Whether a glance finds part of the level outside `region`. It comes after the last step.
    fn reaches_outside(&mut self, region: Rect) -> bool;
}

pub fn survey<P: Physics>(
    space: Rid,
    mask: u32,
    sweep: Sweep,
    refreshed: Option<Rect>,
    obstacles: Rc<Obstacles>,
) -> Box<dyn Survey> {
    let window = refreshed.map(|cells| sweep.box_over(cells.grown(REFRESH_MARGIN)));
    Box::new(Reading::<P> {
        window,
        colliders: obstacles.floors_on(mask),
        ..Reading::new(space, mask, sweep, obstacles)
    })
}

impl<P: Physics> Reading<P> {
    fn new(space: Rid, mask: u32, sweep: Sweep, obstacles: Rc<Obstacles>) -> Self {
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
            obstacles,
            bodies: HashMap::new(),
            excluded: Vec::new(),
            read: HashSet::new(),
            shapes: HashMap::new(),
            colliders: Vec::new(),
            copies: Vec::new(),
            window: None,
            listed: None,
            keys: ["rid", "shape", "collider"].map(|key| key.to_variant()),
        }
    }

    fn list(&mut self, corners: [Vec3; 2]) {
        let (hits, is_cut_short) = self.query(corners);
        if hits.len() < MOST_HITS {
            if !(is_cut_short && self.sweep.split_box()) {
                self.sweep.finish_box();
            }
            return;
        }
        // Jolt lists a mesh once for each face, and no smaller box would help.
        let mut seen = HashSet::new();
        let repeat = hits.iter().find(|hit| !seen.insert((hit.0, hit.1)));
        let crowding = repeat.or_else(|| {
            let mut bodies = HashSet::new();
            hits.iter()
                .filter(|hit| bodies.insert(hit.0))
                .find(|hit| self.is_chunk(hit))
        });
        if crowding.is_some() || !self.sweep.split_box() {
            self.exclude(crowding.unwrap_or(&hits[0]));
        }
    }

    /// Reading one of these whole is far quicker than listing its shapes box by box.
    fn is_chunk(&self, (body, _, owner): &ShapeHit) -> bool {
        // Only queries tell whether a shape that was added on the server is disabled.
        let has_only_own_shapes = |count| P::own_shapes(owner.as_ref()) >= count;
        self.bodies[body].is_some() && {
            let count = self.physics.shape_count(*body);
            CHUNK_SHAPES.contains(&count) && has_only_own_shapes(count)
        }
    }

    fn exclude(&mut self, (body, _, owner): &ShapeHit) {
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
        match was_probing.then(|| self.query(corners)) {
            Some((_, true)) => return self.sweep.split_probe(),
            Some((hits, _)) if hits.len() < MOST_HITS => return self.sweep.finish_probe(),
            _ => {}
        }
        let known: Vec<Rid> = self.bodies.keys().copied().collect();
        self.physics.filter(self.mask, &known);
    }

    fn parse(&self, hits: &[VarDictionary]) -> Vec<ShapeHit> {
        let [rid, shape, collider] = &self.keys;
        let parse = |hit: &VarDictionary| {
            let owner: Option<Gd<Object>> = hit.get_or_nil(collider).try_to().ok();
            Some((
                hit.get_or_nil(rid).try_to().ok()?,
                hit.get_or_nil(shape).try_to().ok()?,
                owner,
            ))
        };
        hits.iter().filter_map(parse).collect()
    }

    /// Where a body is now, if it is part of the level.
    fn fixture(&self, body: Rid, owner: Option<&Gd<Object>>) -> Option<Affine3A> {
        let is_obstacle = owner.is_some_and(|owner| self.obstacles.contains(owner.instance_id()));
        let transform = self.physics.fixture(body, owner, self.mask);
        transform.filter(|_| !is_obstacle)
    }

    /// Reads what is in a box. Also returns whether the engine gave up on it.
    fn query(&mut self, corners: [Vec3; 2]) -> (Vec<ShapeHit>, bool) {
        let listing = self.physics.list(self.space, corners, MOST_HITS);
        let hits = self.parse(&listing.hits);
        let mut newcomers = Vec::new();
        for (body, index, owner) in &hits {
            if !self.bodies.contains_key(body) {
                self.meet(*body, owner.as_ref());
                newcomers.push((*body, owner.as_ref()));
            }
            self.read_shape(*body, *index, owner.as_ref());
        }
        for (body, owner) in newcomers.into_iter().filter(|_| P::IS_3D) {
            self.read_unlisted(body, owner, P::is_surface);
        }
        (hits, listing.is_cut_short)
    }

    fn meet(&mut self, body: Rid, owner: Option<&Gd<Object>>) {
        let now = self.fixture(body, owner);
        self.bodies
            .insert(body, now.map(|now| self.sweep.to_start(now)));
        let tree = now
            .and(owner)
            .and_then(|owner| owner.clone().try_cast().ok());
        if let Some(rest) = tree.and_then(|root| csg::without_obstacles(&root, &self.obstacles)) {
            self.shapes.insert(self.physics.shape_at(body, 0), rest);
        }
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
        let mut own_shapes = None;
        for index in 0..self.physics.shape_count(body) {
            if self.read.contains(&(body, index))
                || !is_wanted(&self.physics, self.physics.shape_at(body, index))
            {
                continue;
            }
            let (count, disabled) =
                own_shapes.get_or_insert_with(|| (P::own_shapes(owner), P::disabled_shapes(owner)));
            let is_disabled = match index < *count {
                true => disabled.contains(&index),
                false => self.is_intangible(body, owner, index),
            };
            if !is_disabled {
                self.read_shape(body, index, owner);
            }
        }
    }

    /// Whether queries that touch a shape surely miss it: the only sign that it is disabled.
    fn is_intangible(&mut self, body: Rid, owner: Option<&Gd<Object>>, index: i32) -> bool {
        let now = self.fixture(body, owner);
        let collider = now.and_then(|now| self.collider(body, index, now));
        let boxes = collider.as_ref().map(boxes_touching).unwrap_or_default();
        let misses = |&corners: &[Vec3; 2]| {
            let hits = self.physics.hits(self.space, corners, MOST_TOUCHING);
            let is_it = |hit: &ShapeHit| (hit.0, hit.1) == (body, index);
            hits.len() < MOST_TOUCHING && !self.parse(&hits).iter().any(is_it)
        };
        !boxes.is_empty() && boxes.iter().all(misses)
    }

    fn read_shape(&mut self, body: Rid, index: i32, owner: Option<&Gd<Object>>) {
        let Some(transform) = self.bodies[&body].filter(|_| self.read.insert((body, index))) else {
            return;
        };
        let rid = self.physics.shape_at(body, index);
        let is_new_surface = !self.shapes.contains_key(&rid) && self.physics.is_surface(rid);
        let copy = is_new_surface.then(|| {
            let place = transform * self.physics.shape_transform(body, index);
            MeshCopy::of(owner?, index, rid, place, self.window)
        });
        match copy.flatten() {
            Some(copy) => self.copies.push(copy),
            None => {
                let collider = self.collider(body, index, transform);
                self.colliders.extend(collider);
            }
        }
    }

    /// Copies a little more of a large mesh.
    fn copy_on(&mut self) {
        let Some(mut copy) = self.copies.pop() else {
            return;
        };
        let (rid, transform) = (copy.rid, copy.place);
        let known = self.shapes.get(&rid).cloned().flatten();
        let Some(shape) = known.or_else(|| copy.step().map(Arc::new)) else {
            return self.copies.push(copy);
        };
        // A part of a mesh is of no use to another body that has the same one.
        if self.window.is_none() {
            self.shapes.insert(rid, Some(shape.clone()));
        }
        self.colliders.push(Collider { shape, transform });
    }

    fn collider(&mut self, body: Rid, index: i32, transform: Affine3A) -> Option<Collider> {
        let rid = self.physics.shape_at(body, index);
        let shape = self
            .shapes
            .entry(rid)
            .or_insert_with(|| P::shape(rid).map(Arc::new));
        Some(Collider {
            shape: shape.clone()?,
            transform: transform * self.physics.shape_transform(body, index),
        })
    }
}

impl<P: Physics> Survey for Reading<P> {
    fn frontier(&self) -> i32 {
        match self.copies.is_empty() {
            true => self.sweep.frontier(),
            false => i32::MIN,
        }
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

    fn add(&mut self, colliders: Vec<Collider>) {
        self.colliders.extend(colliders);
    }

    fn reaches_outside(&mut self, region: Rect) -> bool {
        self.physics.filter(self.mask, &[]);
        surroundings(region).into_iter().any(|cells| {
            let corners = self.sweep.box_over(cells);
            let hits = self.physics.hits(self.space, corners, MOST_HITS);
            self.parse(&hits).iter().any(|(body, index, owner)| {
                self.fixture(*body, owner.as_ref()).is_some()
                    && !self
                        .physics
                        .is_endless(self.physics.shape_at(*body, *index))
            })
        })
    }

    fn step(&mut self, frame: &Frame) -> bool {
        self.sweep.follow(frame);
        if !self.copies.is_empty() {
            self.copy_on();
        } else if let Some(corners) = self.sweep.next_box() {
            self.list(corners);
        } else if let Some(corners) = self.sweep.next_probe().filter(|_| P::IS_3D) {
            self.probe(corners);
        } else {
            return false;
        }
        true
    }
}
