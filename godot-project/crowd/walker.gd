class_name Walker
extends CharacterBody2D
## Walks from camp to camp. It has no code that runs each tick, and none for walls.

signal crossed

const MARGIN := 8.0

var goal_camp: Rect2
var other_camp: Rect2

@onready var follower: PathFollower2D = $PathFollower2D


static func random_point_in(area: Rect2) -> Vector2:
	var inner := area.grow(-MARGIN)
	return inner.position + inner.size * Vector2(randf(), randf())


func _ready() -> void:
	_set_off()


func _set_off() -> void:
	follower.move_to(random_point_in(goal_camp))


func _on_finished(result: int) -> void:
	if result == PathFollower2D.RESULT_ARRIVED:
		var reached := goal_camp
		goal_camp = other_camp
		other_camp = reached
		crossed.emit()
		_set_off()
	elif result != PathFollower2D.RESULT_CANCELLED:
		# Walled in: try again in a while.
		create_tween().tween_callback(_set_off).set_delay(randf_range(0.5, 1.5))
