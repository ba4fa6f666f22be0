class_name Hiker
extends CharacterBody3D
## The follower jumps, waits and rides by itself. This only strikes the poses.

@onready var follower: PathFollower = $PathFollower
@onready var _poses: AnimationPlayer = $Poses


# The pose lasts a second, and is stretched to fit the flight.
func _on_jump_started(_from: Vector3, _to: Vector3, duration: float) -> void:
	follower.animation_tree.active = false
	_poses.play(&"jump", -1.0, 1.0 / duration)


func _on_jump_ended() -> void:
	follower.animation_tree.active = true
	_poses.play(&"land")
