use glam::Affine3A;
use godot::classes::notify::{CanvasItemNotification, Node3DNotification};
use godot::classes::{Shape2D, Shape3D};
use godot::prelude::*;
use gridwalk::grid::{Effect, SOLID};

use super::mark_class::{self, marking_node, setters};
use crate::marks::storeys::{EVERY_STOREY, STOREY_NAMES};
use crate::marks::{Look, Touch};
use crate::physics::{Physics2D, Physics3D, Placement};
use crate::space::{Dim2, Dim3, Space};

macro_rules! area_class {
    (
        $(#[doc = $doc:tt])*
        $Class:ident: $Base:ident, $Interface:ident, $Notification:ident,
        $Space:ident, $Physics:ident, $Vector:ident, $Shape:ident, $size:tt $unit:tt
    ) => {
        $(#[doc = $doc])*
        #[derive(GodotClass)]
        #[class(init, tool, base = $Base)]
        pub struct $Class {
            base: Base<$Base>,
            touch: Touch,

            /// While off, the area does nothing.
            #[export]
            #[var(set)]
            #[init(val = true)]
            enabled: bool,
            /// The size of the box that it covers, centred on the node. Not used with a `shape`.
            #[export(range = (0.0, 1000.0, 0.001, or_greater, hide_slider, suffix = $unit))]
            #[var(set)]
            #[init(val = $size)]
            size: $Vector,
            /// A shape to cover in place of the box.
            #[export]
            #[var(set)]
            shape: Option<Gd<$Shape>>,
            /// It is only on the grids whose `storey` is among these.
            #[export]
            #[var(set, hint = FLAGS, hint_string = STOREY_NAMES)]
            #[init(val = EVERY_STOREY)]
            storey_mask: i64,

            /// Blocks every cell that it touches, instead of painting.
            #[export_group(name = "Effect")]
            #[export]
            #[var(set)]
            blocks: bool,
            /// The terrain to paint, from the grid's `terrain_names`. If empty, `terrain` is used.
            #[export]
            #[var(set)]
            terrain_name: StringName,
            /// The terrain to paint, by number, on the open cells whose centres it holds. 0 blocks.
            #[export(range = (0.0, 255.0, 1.0))]
            #[var(set)]
            #[init(val = 2)]
            terrain: i64,
            /// Where areas overlap the highest priority wins, then one that blocks, then the
            /// highest terrain.
            #[export(range = (-100.0, 100.0, 1.0, or_greater, or_less))]
            #[var(set)]
            priority: i64,
        }

        setters! {
            $Class,
            set_enabled(enabled: bool);
            set_size(size: $Vector) if size.is_finite() && $Space::to_core(size).min_element() >= 0.0, "finite and not negative";
            set_shape(shape: Option<Gd<$Shape>>);
            set_storey_mask(storey_mask: i64);
            set_blocks(blocks: bool);
            set_terrain_name(terrain_name: StringName);
            set_terrain(terrain: i64) if (0..=255).contains(&terrain), "from 0 to 255";
            set_priority(priority: i64) if i32::try_from(priority).is_ok(), "within 32 bits";
        }

        marking_node!($Class, $Interface, $Notification, $Physics);

        impl $Class {
            fn look(&self) -> Look {
                let mut transform = $Space::transform(&self.base());
                if self.shape.is_none() {
                    transform *= Affine3A::from_scale($Space::to_core(self.size));
                }
                let shape = self.shape.clone().map(Gd::upcast);
                let is_named = !self.terrain_name.is_empty();
                let terrain = if self.blocks { SOLID } else { (self.terrain as u8).max(is_named.into()) };
                Look::Shapes {
                    placements: vec![Placement { shape, transform }],
                    effect: Effect::Area { terrain, priority: self.priority as i32 },
                    terrain_name: self.terrain_name.clone(),
                    storeys: self.storey_mask as u32,
                }
            }
        }
    };
}

area_class! {
    /// Paints a terrain on a 3D grid, or blocks part of it.
    ///
    /// It affects the floors inside it or within a step of it, on every `AStarGrid` of its world,
    /// and may be moved or switched at any time. It needs no bake and collides with nothing.
    GridArea3D: Node3D, INode3D, Node3DNotification,
    Dim3, Physics3D, Vector3, Shape3D, (Vector3::new(4.0, 2.0, 4.0)) "m"
}

area_class! {
    /// Paints a terrain on a 2D grid, or blocks part of it.
    ///
    /// It affects every `AStarGridNode2D` of its world, and may be moved or switched at any time.
    /// It needs no bake and collides with nothing.
    GridArea2D: Node2D, INode2D, CanvasItemNotification,
    Dim2, Physics2D, Vector2, Shape2D, (Vector2::splat(128.0)) "px"
}
