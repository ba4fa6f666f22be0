class_name Dungeon
extends Node2D
## Burst every nest. The AStarGridNode2D takes its walls and its water from the tiles.

@onready var hero: Hero = $Things/Hero
@onready var nests_left := get_tree().get_node_count_in_group(&"nests")
@onready var _hud: Hud = $Hud


func _ready() -> void:
	for nest: Nest in get_tree().get_nodes_in_group(&"nests"):
		nest.burst.connect(_on_nest_burst)
	_review()


func _on_nest_burst() -> void:
	nests_left -= 1
	_review()


func _on_assist_switched(is_on: bool) -> void:
	hero.follower.assist_strength = 1.0 if is_on else 0.0


func _review() -> void:
	_hud.status.text = "Health %d   ·   Nests left %d" % [hero.health, nests_left]
	if nests_left == 0:
		_hud.show_result("The dungeon is clear!")
	elif hero.health == 0:
		_hud.show_result("Slimed!")
