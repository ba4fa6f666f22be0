use std::cell::RefCell;

use godot::classes::CsgShape3D;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use gridwalk::grid::Effect;

use super::registry::{self, Look};
use crate::bake::physics::{CsgReader, Physics, Physics2D, Physics3D, carves};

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

    /// While off, the parent blocks nothing, and is still left out of bakes.
    #[export]
    #[var(set)]
    #[init(val = true)]
    enabled: bool,
}

#[godot_api]
impl GridObstacle {
    /// Sets `enabled`.
    #[func]
    fn set_enabled(&mut self, enabled: bool) {
        self.enabled = enabled;
        registry::touch(self.base().instance_id());
    }
}

impl GridObstacle {
    fn enter<P: Physics>(&mut self, parent: &Gd<Node>) {
        if !P::is_collider(parent) {
            return;
        }
        registry::count_obstacle(parent.instance_id(), true);
        if parent.is_node_ready() && P::could_be_baked(parent) {
            registry::hand_over::<P>(parent);
        }
        self.parent = Some(parent.clone());
        let (this, parent) = (self.to_gd(), parent.clone());
        let csg = RefCell::new(CsgReader::default());
        let placements = move || match parent.clone().try_cast::<CsgShape3D>() {
            Ok(shape) => Vec::from_iter(csg.borrow_mut().placement(&shape)),
            Err(parent) => P::placements_of(&parent),
        };
        registry::enter::<P>(&this.clone().upcast(), move || match this.bind().enabled {
            false => Look::Nothing,
            true => Look::Shapes {
                placements: placements(),
                effect: Effect::Obstacle,
                terrain_name: StringName::default(),
            },
        });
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

/// A body that stays in the level without its obstacle must be baked in.
fn release<P: Physics>(parent: &Gd<Node>) {
    if P::could_be_baked(parent) && !registry::is_obstacle(parent.instance_id()) {
        registry::hand_over::<P>(parent);
    }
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
                let is_game = !godot::classes::Engine::singleton().is_editor_hint();
                if let Some(warning) = self.warning().filter(|_| is_game) {
                    godot_warn!("Gridwalk: {warning}");
                }
            }
            NodeNotification::EXIT_TREE => {
                registry::exit(self.base().instance_id());
                if let Some(parent) = &self.parent {
                    registry::count_obstacle(parent.instance_id(), false);
                }
            }
            NodeNotification::UNPARENTED => {
                if let Some(parent) = self.parent.take().filter(Gd::is_instance_valid) {
                    release::<Physics3D>(&parent);
                    release::<Physics2D>(&parent);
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
