class_name Player
extends Character
## The thief. There is no movement code: the follower reads the move actions, which the keys, the
## gamepad and the on-screen stick all press, and slows down in mud by the terrain's cost.

@export var camera: Camera3D


func _ready() -> void:
	follower.camera = camera


func _physics_process(_delta: float) -> void:
	if is_steering():
		_push_crates()


## Throws the player, who cannot act until sent back.
func knock_down(blow: Vector3) -> void:
	follower.hold()
	follower.add_impulse(blow)


func is_down() -> bool:
	return follower.get_state() == PathFollower.STATE_HELD


func is_steering() -> bool:
	return follower.get_state() == PathFollower.STATE_STEERING


# The follower's assist_ignore_mask has the crates' layer, so steering does not lead round them.
func _push_crates() -> void:
	for index: int in get_slide_collision_count():
		var crate := get_slide_collision(index).get_collider() as Crate
		if crate:
			crate.push(follower.desired_velocity)
