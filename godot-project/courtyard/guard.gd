class_name Guard
extends Character
## Walks from post to post, and chases the player on sight.

signal caught_player

const PATROL_PACE := 1.7
const CHASE_PACE := 3.8
## How long a chase goes on with the player out of sight, in seconds.
const PATIENCE := 2.0

## Its children are the posts, in order.
@export var route: Node3D
@export var player: Player
@export var sight_range := 5.0

var is_chasing := false
var posts_reached := 0

var _unseen_for := 0.0

@onready var _alarm: Label3D = $Alarm


func _ready() -> void:
	_patrol()


func _physics_process(delta: float) -> void:
	super(delta)
	if _sees_player():
		_unseen_for = 0.0
		if not is_chasing:
			_set_chasing(true)
			follower.chase(player)
	elif is_chasing:
		_unseen_for += delta
		if _unseen_for > PATIENCE:
			_patrol()


func _sees_player() -> bool:
	var gap := player.global_position - global_position
	var is_ahead := gap.dot(-global_basis.z) > 0.0
	return (
		is_ahead
		and gap.length() < sight_range
		and grid.has_line_of_sight(global_position, player.global_position)
	)


func _patrol() -> void:
	_set_chasing(false)
	var post: Node3D = route.get_child(posts_reached % route.get_child_count())
	follower.move_to(post.global_position)


func _set_chasing(value: bool) -> void:
	is_chasing = value
	_alarm.visible = value
	pace = CHASE_PACE if value else PATROL_PACE


func _on_finished(result: int) -> void:
	# A cancelled order has been replaced by a newer one, which must be left to run.
	if result == PathFollower.RESULT_CANCELLED:
		return
	if not is_chasing:
		posts_reached += 1
	elif result == PathFollower.RESULT_ARRIVED:
		caught_player.emit()
	_patrol()
