class_name Nest
extends StaticBody2D
## Hatches slimes until it bursts. Its GridObstacle then gives its cell back.

signal burst

const SLIME := preload("res://dungeon/slime.tscn")
const MOST_SLIMES := 14

@export var hero: Hero

var _health := 8

@onready var _mouth: Marker2D = $Mouth


func hit() -> void:
	_health -= 1
	create_tween().tween_property(self, ^"modulate", Color.WHITE, 0.15).from(Color(2, 2, 2))
	if _health == 0:
		queue_free()
		burst.emit()


func _hatch() -> void:
	if get_tree().get_node_count_in_group(&"slimes") < MOST_SLIMES:
		var slime: Slime = SLIME.instantiate()
		slime.hero = hero
		slime.position = position + _mouth.position
		add_sibling(slime)
