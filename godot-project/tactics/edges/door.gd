@tool
class_name EdgeDoor
extends Edge
## A wall until a unit stops beside it.

@onready var _leaf: Node3D = $Model/Leaf


# It sinks, because a door that swung would hit the unit that opened it.
func open() -> void:
	create_tween().tween_property(_leaf, ^"position:y", -0.24, 0.3)
