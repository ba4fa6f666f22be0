//! The nodes that mark a grid: obstacles, areas and links.
//!
//! They need not know their grids. Each joins one list while it is in the tree, and every grid of
//! the same world copies what has changed there.

mod area;
mod layer;
mod link;
mod obstacle;
mod registry;

pub use layer::MarkLayer;
pub use registry::{find_worlds_of_marks, is_obstacle};

/// Setters that check their value and tell the grids.
macro_rules! setters {
    ($Class:ident, $($setter:ident($field:ident: $($type:tt)+) $(if $is_valid:expr, $needs:tt)?;)*) => {
        #[godot_api]
        impl $Class {
            $(
                /// Sets the property of the same name.
                #[func]
                fn $setter(&mut self, $field: $($type)+) {
                    $(if !$crate::refuse::require(stringify!($Class), $is_valid, stringify!($field), $needs) {
                        return;
                    })?
                    self.$field = $field;
                    registry::touch(self.base().instance_id());
                }
            )*
        }
    };
}

/// Lists a node that has `enabled` and `look()` while it is in the tree.
macro_rules! marking_node {
    ($Class:ident, $Interface:ident, $Notification:ident, $Physics:ident) => {
        #[godot_api]
        impl $Interface for $Class {
            fn on_notification(&mut self, what: $Notification) {
                match what {
                    $Notification::ENTER_TREE => {
                        let this = self.to_gd();
                        registry::enter::<$Physics>(&this.clone().upcast(), move || {
                            let node = this.bind();
                            if node.enabled {
                                node.look()
                            } else {
                                Look::Nothing
                            }
                        });
                    }
                    $Notification::EXIT_TREE => registry::exit(self.base().instance_id()),
                    _ => {}
                }
            }
        }
    };
}

use {marking_node, setters};
