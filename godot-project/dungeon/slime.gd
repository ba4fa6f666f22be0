class_name Slime
extends CharacterBody2D
## Chases the hero, and bites from the follower's chase_range.

## The pause after a bite, or after a chase that came to nothing, in seconds.
const REST := 0.6
const RECOIL := 160.0

var hero: Hero

@onready var follower: PathFollower2D = $PathFollower2D


func _ready() -> void:
	follower.chase(hero)


func hit() -> void:
	queue_free()


func _on_finished(result: int) -> void:
	if result == PathFollower2D.RESULT_CANCELLED:
		return
	if result == PathFollower2D.RESULT_ARRIVED:
		var way := global_position.direction_to(hero.global_position)
		hero.hurt(way)
		follower.add_impulse(-way * RECOIL)
	# The new order waits until the hold is over.
	follower.hold(REST)
	follower.chase(hero)
