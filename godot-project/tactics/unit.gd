@tool
class_name Unit
extends Node3D
## A piece on the board. Its GridQuery holds the terrain costs that are its own.

@export var cloth: Material
## The most that one move may cost.
@export var moves := 3.0
## How far it sees, in world units.
@export var sight := 4.5
@export var query: GridQuery
@export var perk := ""

@onready var follower: PathFollower = $PathFollower
@onready var _figure: Figure = $Figure


func _ready() -> void:
	_figure.cloth = cloth


func knock_out() -> Tween:
	var tween := create_tween().set_parallel()
	tween.tween_property(self, ^"position:y", 1.5, 0.4).set_trans(Tween.TRANS_BACK)
	tween.tween_property(self, ^"rotation:y", rotation.y + 2.0 * TAU, 0.4)
	tween.tween_property(_figure, ^"scale", Vector3.ONE * 0.1, 0.4)
	tween.chain().tween_callback(queue_free)
	return tween
