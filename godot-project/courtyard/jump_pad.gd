extends Area3D
## One end of the jump. Paths take the GridLink3D by themselves; steering takes no links, so
## this launches a player who runs over it towards the gap.

@export var other: Node3D


func _physics_process(_delta: float) -> void:
	var across := global_position.direction_to(other.global_position)
	for player: Player in get_overlapping_bodies():
		if player.is_steering() and player.follower.desired_velocity.normalized().dot(across) > 0.5:
			player.leap(other.global_position)
