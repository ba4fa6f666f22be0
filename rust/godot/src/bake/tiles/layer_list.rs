//! A list of tile layers as a property.

use godot::builtin::AnyArray;
use godot::classes::TileMapLayer;
use godot::meta::ClassId;
use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use godot::register::property::SimpleVar;

type TypedLayers = Array<Gd<TileMapLayer>>;

/// Scripts see `Array[TileMapLayer]`. Unlike that type, it also takes the untyped array of
/// `$Grid.wall_tile_maps = [$Walls]`, as the engine's own properties do.
#[derive(Clone, Debug)]
pub struct LayerList(AnyArray);

impl LayerList {
    pub fn of(layers: &TypedLayers) -> Self {
        Self(layers.clone().upcast_any_array())
    }

    /// `None` if it holds something else. A typed array is shared, and any other is copied.
    pub fn typed(self) -> Option<TypedLayers> {
        let untyped = match self.0.try_cast_array() {
            Ok(layers) => return Some(layers),
            Err(untyped) => untyped,
        };
        let is_empty = |slot: &Variant| {
            slot.is_nil() || (slot.get_type() == VariantType::OBJECT && !slot.booleanize())
        };
        let slots = untyped.iter_shared().filter(|slot| !is_empty(slot));
        slots.map(|slot| slot.try_to::<Gd<_>>().ok()).collect()
    }
}

impl GodotConvert for LayerList {
    type Via = AnyArray;

    fn godot_shape() -> GodotShape {
        TypedLayers::godot_shape()
    }
}

impl ToGodot for LayerList {
    type Pass = ByValue;

    fn to_godot(&self) -> AnyArray {
        self.0.clone()
    }
}

impl FromGodot for LayerList {
    fn try_from_godot(array: AnyArray) -> Result<Self, ConvertError> {
        Ok(Self(array))
    }
}

impl SimpleVar for LayerList {}

impl Export for LayerList {
    fn as_node_class() -> Option<ClassId> {
        TypedLayers::as_node_class()
    }
}
