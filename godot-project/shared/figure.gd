@tool
class_name Figure
extends Node3D
## A little knight. A PathFollower plays its idle, walk and run states by their names.

const CLOTHES: Array[NodePath] = [
	^"Torso/Tunic", ^"Torso/Plume", ^"Torso/LeftArm/Sleeve", ^"Torso/RightArm/Sleeve"
]

@export var cloth: Material:
	set(value):
		cloth = value
		if is_node_ready():
			_dress()


func _ready() -> void:
	_dress()


func _dress() -> void:
	for path: NodePath in CLOTHES:
		(get_node(path) as MeshInstance3D).material_override = cloth
