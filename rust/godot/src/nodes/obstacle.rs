use std::cell::RefCell;

use godot::classes::notify::NodeNotification;
use godot::classes::{CsgShape3D, Engine};
use godot::prelude::*;
use gridwalk::bake::Collider;
use gridwalk::grid::Effect;

use super::mark_class::exit_tree;
use super::move_watch::MoveWatch;
use crate::marks::storeys::{EVERY_STOREY, STOREY_NAMES};
use crate::marks::{Look, Source, Touch, key};
use crate::physics::{CsgReader, Physics, Physics2D, Physics3D, Placement, carves};
use crate::scene::Scenes;
use crate::spatial::Spatial;

/// Keeps its parent's collision shapes blocked on every grid.
///
/// Add it as a child of a door, a crate or any other body, area or CSG shape, in 2D or 3D. The
/// blocked cells follow the parent on each physics tick, and open again when its shapes are
/// disabled, its `collision_layer` is 0 or it is freed. The parent is left out of bakes.
/// A CSG parent may be the root of its tree, or any shape that is added to it.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct GridObstacle {
    base: Base<Node>,
    parent: Option<Gd<Node>>,
    touch: Touch,
    move_watch: Option<MoveWatch>,

    /// While off, the parent blocks nothing, and is still left out of bakes.
    #[export]
    #[var(set)]
    #[init(val = true)]
    enabled: bool,
    /// Checks the parent's shapes and layer in every physics tick, as the engine reports no change
    /// to them. Turn it off for crates and props that come in hundreds: they then cost nothing
    /// while they stand still, and are read again when they move, change process mode, or
    /// `enabled` is set.
    #[export]
    #[var(set)]
    #[init(val = true)]
    watch_shapes: bool,
    /// It is only on the grids whose `storey` is among these.
    #[export]
    #[var(set, hint = FLAGS, hint_string = STOREY_NAMES)]
    #[init(val = EVERY_STOREY)]
    storey_mask: i64,
}

#[godot_api]
impl GridObstacle {
    /// Sets `enabled`.
    #[func]
    fn set_enabled(&mut self, enabled: bool) {
        self.enabled = enabled;
        self.touch.touch();
    }

    /// Sets `storey_mask`.
    #[func]
    fn set_storey_mask(&mut self, storey_mask: i64) {
        self.storey_mask = storey_mask;
        self.touch.touch();
    }

    /// Sets `watch_shapes`.
    #[func]
    fn set_watch_shapes(&mut self, watch_shapes: bool) {
        if std::mem::replace(&mut self.watch_shapes, watch_shapes) != watch_shapes
            && self.base().is_inside_tree()
        {
            self.choose_watch_later();
        }
    }
}

impl GridObstacle {
    fn enter<P: Physics>(&mut self, parent: &Gd<Node>) {
        let Some(place) = Spatial::of(parent.clone()).filter(|_| P::is_collider(parent)) else {
            return;
        };
        if parent.is_node_ready() {
            hand_over::<P>(parent);
        }
        self.parent = Some(parent.clone());
        let (this, parent) = (self.to_gd(), parent.clone());
        let csg = RefCell::new(CsgReader::default());
        let placements = move || match parent.clone().try_cast::<CsgShape3D>() {
            Ok(shape) => Vec::from_iter(csg.borrow_mut().placement(&shape)),
            Err(parent) => P::placements_of(&parent),
        };
        let look = Box::new(move || match this.bind().enabled {
            false => Look::Nothing,
            true => Look::Shapes {
                placements: placements(),
                effect: Effect::Obstacle,
                terrain_name: StringName::default(),
                storeys: this.bind().storey_mask as u32,
            },
        });
        let (touch, read_shape) = (self.touch.clone(), Placement::read::<P>);
        let source = Source {
            place,
            touch,
            is_obstacle: true,
            is_polled: true,
            look,
            read_shape,
        };
        Scenes::get(&self.base()).add_mark(key(self.base().instance_id()), source);
        if !self.watch_shapes {
            self.choose_watch_later();
        }
    }

    /// A parent takes no child while it enters the tree. Until then the obstacle is polled.
    fn choose_watch_later(&self) {
        let id = self.base().instance_id();
        let choose = move |_: &[&Variant]| {
            _ = Gd::<Self>::try_from_instance_id(id).map(Self::choose_watch);
        };
        Callable::from_sync_fn("choose_watch", choose).call_deferred(&[]);
    }

    fn choose_watch(mut this: Gd<Self>) -> Option<()> {
        let (scenes, key) = (Scenes::existing()?, key(this.instance_id()));
        // The editor must not change the scene that it shows.
        let is_polled = this.bind().watch_shapes || Engine::singleton().is_editor_hint();
        let source = Source {
            is_polled,
            ..scenes.remove_mark(key)?
        };
        let (place, touch) = (source.place.clone(), source.touch.clone());
        scenes.add_mark(key, source);
        let watch = (!is_polled).then(|| MoveWatch::new(&place, touch));
        this.is_instance_valid()
            .then(|| this.bind_mut().move_watch = watch)
    }

    fn collider(&self) -> Option<Gd<Node>> {
        let is_collider =
            |node: &Gd<Node>| Physics3D::is_collider(node) || Physics2D::is_collider(node);
        self.base().get_parent().filter(is_collider)
    }

    fn warning(&self) -> Option<&'static str> {
        match self.collider().map(Gd::try_cast::<CsgShape3D>) {
            None => Some(NEEDS_COLLIDER),
            Some(shape) => shape.is_ok_and(|shape| carves(&shape)).then_some(CARVES),
        }
    }
}

/// Has the grids bake the cells under `body` again, as its first obstacle comes or its last goes.
pub(super) fn hand_over<P: Physics>(body: &Gd<Node>) -> Option<()> {
    let place = Spatial::of(body.clone()).filter(|_| P::could_be_baked(body))?;
    let marks = Scenes::get(body).marks_at(&place)?;
    (!marks.borrow().obstacles.contains(place.id())).then_some(())?;
    let collider =
        |placement: &Placement| Some(Collider::new(placement.read::<P>()?, placement.transform));
    let colliders = P::placements_of(body).iter().filter_map(collider).collect();
    marks.borrow_mut().hand_over(colliders);
    Some(())
}

#[godot_api]
impl INode for GridObstacle {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => {
                if let Some(parent) = self.collider() {
                    self.enter::<Physics3D>(&parent);
                    self.enter::<Physics2D>(&parent);
                }
                let is_game = !Engine::singleton().is_editor_hint();
                if let Some(warning) = self.warning().filter(|_| is_game) {
                    godot_warn!("Gridwalk: {warning}");
                }
            }
            NodeNotification::EXIT_TREE => exit_tree(self.base().instance_id()),
            NodeNotification::DISABLED | NodeNotification::ENABLED => self.touch.touch(),
            NodeNotification::UNPARENTED => {
                self.move_watch = None;
                if let Some(parent) = self.parent.take().filter(Gd::is_instance_valid) {
                    hand_over::<Physics3D>(&parent);
                    hand_over::<Physics2D>(&parent);
                }
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warning().map(GString::from).into_iter().collect()
    }
}

const CARVES: &str = "GridObstacle has nothing to block with: its parent cuts into a CSG tree. Put it under a shape whose Operation is Union, or call refresh_region when the cut moves.";
const NEEDS_COLLIDER: &str = "GridObstacle has nothing to block with. Make it a child of a physics body, an area or a CSG shape.";
