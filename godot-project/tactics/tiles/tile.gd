@tool
class_name Tile
extends Scenery
## The ground of one cell, under a cloud until it is seen.

## 0 is solid. The board's `terrain_names` count from 1.
@export var terrain := 1
## The outline of the cell, so that the same tiles serve both maps.
@export var slab: Mesh

@onready var _cloud: Node3D = $Cloud


func _ready() -> void:
	super()
	for part: MeshInstance3D in [$Model/Top, $Soil, $Cloud/Bank]:
		part.mesh = slab
	if not Engine.is_editor_hint():
		_cloud.show()
		# Clouds that all faced one way would look like a pattern.
		($Cloud/Puffs as Node3D).rotate_y(randf() * TAU)


func _reveal() -> void:
	super()
	var tween := create_tween()
	tween.tween_property(_cloud, ^"scale", Vector3.ONE * 0.05, FADE_TIME)
	tween.tween_callback(_cloud.hide)
