//! One face for Godot's two physics servers.

use std::collections::HashSet;

use glam::{Affine3A, Vec2, Vec3};
use godot::classes::{
    AnimatableBody2D, AnimatableBody3D, BoxShape3D, CollisionObject2D, CollisionObject3D, Mesh,
    PhysicsServer2D, PhysicsServer3D, PhysicsShapeQueryParameters2D, PhysicsShapeQueryParameters3D,
    ProjectSettings, RectangleShape2D, SoftBody3D, StaticBody2D, StaticBody3D, collision_object_2d,
    collision_object_3d, physics_server_2d, physics_server_3d,
};
use godot::prelude::*;
use gridwalk::bake::Shape;

use super::csg::CsgReader;
use super::placement::Placement;
use super::shapes;
use crate::space::{lift_2d, lift_3d};
use crate::spatial::has_disabled_mode;

impl Placement {
    pub fn read<P: Physics>(&self) -> Option<Shape> {
        let Some(shape) = self.shape.clone() else {
            return Some(P::unit_box());
        };
        match shape.try_cast::<Mesh>() {
            Ok(mesh) => Some(shapes::read_mesh(&mesh)),
            Err(shape) => P::shape(shape.get_rid()),
        }
    }
}

/// What a query found.
#[derive(Default)]
pub struct QueryHits {
    pub hits: Vec<VarDictionary>,
    /// The engine gave up before it had looked at every shape in the box.
    pub is_cut_short: bool,
}

/// What baking needs of a physics server. Boxes are in the world, where 2D's y is z.
pub trait Physics: 'static {
    const IS_3D: bool;

    fn new() -> Self;
    /// If so, the server may only be asked during a physics tick.
    fn has_own_thread() -> bool;
    fn is_collider(node: &Gd<Node>) -> bool;
    /// Whether a collider in the tree is of a kind that bakes take in.
    fn could_be_baked(node: &Gd<Node>) -> bool;
    /// The shapes with which a node in the tree collides now.
    fn placements_of(node: &Gd<Node>) -> Vec<Placement>;
    fn unit_box() -> Shape;

    /// Makes queries see shapes that were added since the last step. The editor never steps.
    fn catch_up(&mut self, space: Rid);
    fn filter(&mut self, mask: u32, excluded: &[Rid]);
    fn hits(&mut self, space: Rid, corners: [Vec3; 2], most: usize) -> Vec<VarDictionary>;
    /// As `hits`, and finds out whether there are fewer than `most` only because the engine gave up.
    fn list(&mut self, space: Rid, corners: [Vec3; 2], most: usize) -> QueryHits;
    /// Where a body is, if it is a fixed part of the level and on a layer of `mask`.
    fn fixture(&self, body: Rid, owner: Option<&Gd<Object>>, mask: u32) -> Option<Affine3A>;
    fn shape_count(&self, body: Rid) -> i32;
    fn shape_at(&self, body: Rid, index: i32) -> Rid;
    fn shape_transform(&self, body: Rid, index: i32) -> Affine3A;
    /// How many of a body's first shapes its node stands for. A script may add more on the server.
    fn own_shapes(owner: Option<&Gd<Object>>) -> i32;
    /// Which of those are disabled. The server cannot say.
    fn disabled_shapes(owner: Option<&Gd<Object>>) -> HashSet<i32>;
    fn is_surface(&self, shape: Rid) -> bool;
    fn is_endless(&self, shape: Rid) -> bool;
    fn shape(shape: Rid) -> Option<Shape>;
}

fn cast<T: Inherits<Object>>(object: &Gd<Object>) -> Option<Gd<T>> {
    object.clone().try_cast().ok()
}

fn is<T: Inherits<Object>>(object: Option<&Gd<Object>>) -> bool {
    object.and_then(cast::<T>).is_some()
}

fn csg_placement(node: Gd<Node>) -> Option<Placement> {
    CsgReader::default().placement(&node.try_cast().ok()?)
}

fn is_tile_map(owner: &Gd<Object>) -> bool {
    owner.is_class("TileMapLayer") || owner.is_class("TileMap")
}

/// Whether `owner` makes bodies of its own from many tiles.
fn is_map(owner: &Gd<Object>) -> bool {
    is_tile_map(owner) || owner.is_class("GridMap")
}

/// Where in a box the sentinel stands: off the middle, which is often the origin, where pools of
/// idle nodes wait.
const SENTINEL_AT: f32 = 0.371;
/// Half the side of a box that finds the sentinel and little else.
const SENTINEL_REACH: f32 = 0.05;

/// Everything that reads the same for both servers.
macro_rules! shared_methods {
    ($module:ident, $disable:ident, $Collider:ty, $Static:ty, $Moving:ty, $lift:path, $setting:literal, $capped:literal) => {
        fn has_own_thread() -> bool {
            let setting = ProjectSettings::singleton().get_setting_with_override($setting);
            setting.booleanize()
        }

        fn could_be_baked(node: &Gd<Node>) -> bool {
            let object = node.clone().upcast();
            let is_static = is::<$Static>(Some(&object)) && !is::<$Moving>(Some(&object));
            node.is_inside_tree()
                && Self::is_collider(node)
                && (is_static || !is::<$Collider>(Some(&object)))
        }

        fn placements_of(node: &Gd<Node>) -> Vec<Placement> {
            let node = match node.clone().try_cast::<$Collider>() {
                Ok(node) => node,
                Err(node) => return csg_placement(node).into_iter().collect(),
            };
            let mut found = Vec::new();
            let is_removed =
                !node.can_process() && node.get_disable_mode() == $disable::DisableMode::REMOVE;
            if node.get_collision_layer() == 0
                || (is_removed && has_disabled_mode(node.clone().upcast()))
            {
                return found;
            }
            let body = $lift(node.get_global_transform());
            let owners = node.get_shape_owners();
            let owners = owners.as_slice().iter().map(|&owner| owner as u32);
            for owner in owners.filter(|&owner| !node.is_shape_owner_disabled(owner)) {
                let transform = body * $lift(node.shape_owner_get_transform(owner));
                let shapes = (0..node.shape_owner_get_shape_count(owner))
                    .filter_map(|index| node.shape_owner_get_shape(owner, index));
                found.extend(shapes.map(|shape| Placement {
                    shape: Some(shape.upcast()),
                    transform,
                }));
            }
            found
        }

        fn catch_up(&mut self, space: Rid) {
            // Godot Physics files its waiting shapes before any impulse.
            let body = self.server.body_create();
            self.server.body_set_space(body, space);
            self.server.body_apply_impulse(body, Default::default());
            self.server.free_rid(body);
            // An answer waits for all that a physics thread has been sent, the query's box included.
            self.server.space_is_active(space);
        }

        fn filter(&mut self, mask: u32, excluded: &[Rid]) {
            self.query.set_collision_mask(mask);
            self.query.set_exclude(&Array::from(excluded));
        }

        fn hits(&mut self, space: Rid, [min, max]: [Vec3; 2], most: usize) -> Vec<VarDictionary> {
            self.query
                .set_transform(Self::unit_box_to((min + max) / 2.0, max - min));
            let Some(mut state) = self.server.space_get_direct_state(space) else {
                return Vec::new();
            };
            let hits = state
                .intersect_shape_ex(&self.query)
                .max_results(most as i32);
            hits.done().iter_shared().collect()
        }

        // Godot Physics takes 2,048 shapes from its broadphase before it filters them, and no
        // filter lists those on no layer. It takes moving bodies last: so if it lists one that is
        // put in the box, it has seen all that are static.
        fn list(&mut self, space: Rid, corners: [Vec3; 2], most: usize) -> QueryHits {
            let state = self.server.space_get_direct_state(space);
            let is_capped = state.is_some_and(|state| state.is_class($capped));
            if !is_capped || self.query.get_collision_mask() == 0 {
                return QueryHits {
                    hits: self.hits(space, corners, most),
                    is_cut_short: false,
                };
            }
            let at = corners[0].lerp(corners[1], SENTINEL_AT);
            let sentinel = self.server.body_create();
            self.server.body_set_collision_layer(sentinel, u32::MAX);
            self.server.body_set_collision_mask(sentinel, 0);
            self.server
                .body_add_shape_ex(sentinel, self.query.get_shape_rid())
                .transform(Self::unit_box_to(at, Vec3::ONE))
                .done();
            self.server.body_set_space(sentinel, space);
            self.server.space_is_active(space);

            let [key, rid] = ["rid".to_variant(), sentinel.to_variant()];
            let is_sentinel = |hit: &VarDictionary| hit.get_or_nil(&key) == rid;
            let mut hits = self.hits(space, corners, most + 1);
            let place = hits.iter().rposition(is_sentinel);
            let is_missing = place.map(|place| hits.remove(place)).is_none();
            // If it is lost even in a box of its own size, no smaller box would help.
            let close_up = [at - SENTINEL_REACH, at + SENTINEL_REACH];
            let is_cut_short = is_missing
                && hits.len() < most
                && self.hits(space, close_up, most + 1).iter().any(is_sentinel);

            self.server.free_rid(sentinel);
            self.server.space_is_active(space);
            hits.truncate(most);
            QueryHits { hits, is_cut_short }
        }

        fn fixture(&self, body: Rid, owner: Option<&Gd<Object>>, mask: u32) -> Option<Affine3A> {
            let server = &self.server;
            if let Some(node) = owner.and_then(cast::<$Static>) {
                let is_fixture = node.get_collision_layer() & mask != 0 && !is::<$Moving>(owner);
                return is_fixture.then(|| $lift(node.get_global_transform()));
            }
            // A tile map may make its bodies kinematic and still never move.
            let is_fixture = !is::<$Collider>(owner)
                && !is::<SoftBody3D>(owner)
                && server.body_get_collision_layer(body) & mask != 0
                && (server.body_get_mode(body) == $module::BodyMode::STATIC
                    || owner.is_some_and(is_tile_map));
            let place =
                is_fixture.then(|| server.body_get_state(body, $module::BodyState::TRANSFORM))?;
            place.try_to().ok().map($lift)
        }

        fn shape_count(&self, body: Rid) -> i32 {
            self.server.body_get_shape_count(body)
        }

        fn shape_at(&self, body: Rid, index: i32) -> Rid {
            self.server.body_get_shape(body, index)
        }

        fn shape_transform(&self, body: Rid, index: i32) -> Affine3A {
            $lift(self.server.body_get_shape_transform(body, index))
        }

        fn is_endless(&self, shape: Rid) -> bool {
            self.server.shape_get_type(shape) == $module::ShapeType::WORLD_BOUNDARY
        }

        fn own_shapes(owner: Option<&Gd<Object>>) -> i32 {
            let Some(node) = owner.and_then(cast::<$Collider>) else {
                let owns_all = |owner: &Gd<Object>| is_map(owner) || owner.is_class("CSGShape3D");
                return if owner.is_some_and(owns_all) {
                    i32::MAX
                } else {
                    0
                };
            };
            let count = |&owner: &i32| node.shape_owner_get_shape_count(owner as u32);
            node.get_shape_owners().as_slice().iter().map(count).sum()
        }

        fn disabled_shapes(owner: Option<&Gd<Object>>) -> HashSet<i32> {
            let Some(node) = owner.and_then(cast::<$Collider>) else {
                return HashSet::new();
            };
            let mut disabled = HashSet::new();
            for &owner in node.get_shape_owners().as_slice() {
                let owner = owner as u32;
                if node.is_shape_owner_disabled(owner) {
                    let shapes = 0..node.shape_owner_get_shape_count(owner);
                    disabled
                        .extend(shapes.map(|shape| node.shape_owner_get_shape_index(owner, shape)));
                }
            }
            disabled
        }
    };
}

pub struct Physics3D {
    server: Gd<PhysicsServer3D>,
    query: Gd<PhysicsShapeQueryParameters3D>,
}

pub struct Physics2D {
    server: Gd<PhysicsServer2D>,
    query: Gd<PhysicsShapeQueryParameters2D>,
}

impl Physics3D {
    fn unit_box_to(centre: Vec3, size: Vec3) -> Transform3D {
        let basis = Basis::from_diagonal(size.x, size.y, size.z);
        Transform3D::new(basis, Vector3::from_array(centre.into()))
    }
}

impl Physics2D {
    fn unit_box_to(centre: Vec3, size: Vec3) -> Transform2D {
        let origin = Vector2::new(centre.x, centre.z);
        Transform2D::from_cols(Vector2::RIGHT * size.x, Vector2::DOWN * size.z, origin)
    }
}

impl Physics for Physics3D {
    const IS_3D: bool = true;

    shared_methods!(
        physics_server_3d,
        collision_object_3d,
        CollisionObject3D,
        StaticBody3D,
        AnimatableBody3D,
        lift_3d,
        "physics/3d/run_on_separate_thread",
        "GodotPhysicsDirectSpaceState3D"
    );

    fn new() -> Self {
        let mut query = PhysicsShapeQueryParameters3D::new_gd();
        query.set_shape(&BoxShape3D::new_gd());
        let server = PhysicsServer3D::singleton();
        Self { server, query }
    }

    fn is_collider(node: &Gd<Node>) -> bool {
        node.is_class("CollisionObject3D") || node.is_class("CSGShape3D")
    }

    fn unit_box() -> Shape {
        Shape::Box {
            half_size: Vec3::splat(0.5),
        }
    }

    fn is_surface(&self, shape: Rid) -> bool {
        use physics_server_3d::ShapeType as Kind;
        [Kind::CONCAVE_POLYGON, Kind::HEIGHTMAP].contains(&self.server.shape_get_type(shape))
    }

    fn shape(shape: Rid) -> Option<Shape> {
        shapes::read_3d(&PhysicsServer3D::singleton(), shape)
    }
}

impl Physics for Physics2D {
    const IS_3D: bool = false;

    shared_methods!(
        physics_server_2d,
        collision_object_2d,
        CollisionObject2D,
        StaticBody2D,
        AnimatableBody2D,
        lift_2d,
        "physics/2d/run_on_separate_thread",
        "GodotPhysicsDirectSpaceState2D"
    );

    fn new() -> Self {
        let mut unit_box = RectangleShape2D::new_gd();
        unit_box.set_size(Vector2::ONE);
        let mut query = PhysicsShapeQueryParameters2D::new_gd();
        query.set_shape(&unit_box);
        let server = PhysicsServer2D::singleton();
        Self { server, query }
    }

    fn is_collider(node: &Gd<Node>) -> bool {
        node.is_class("CollisionObject2D")
    }

    fn unit_box() -> Shape {
        Shape::rectangle(Vec2::splat(0.5))
    }

    fn is_surface(&self, _: Rid) -> bool {
        false
    }

    fn shape(shape: Rid) -> Option<Shape> {
        shapes::read_2d(&PhysicsServer2D::singleton(), shape)
    }
}
