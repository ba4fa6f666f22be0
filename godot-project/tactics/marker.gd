class_name RangeMarker
extends MeshInstance3D
## Marks one tile of a unit's range with what it costs to get there.

@export var move_look: Material
@export var strike_look: Material


func mark(point: Vector3, cost: float, is_strike: bool) -> void:
	position = point + Vector3.UP * 0.03
	material_override = strike_look if is_strike else move_look
	($Cost as Label3D).text = String.num(cost, 1).trim_suffix(".0") if cost > 0.0 else ""
