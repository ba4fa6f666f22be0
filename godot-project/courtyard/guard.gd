class_name Guard
extends Character
## Walks from post to post, and chases the player on sight. The follower's chase_range is the
## reach of its spear.

signal caught_player

const PATROL_PACE := 1.7
const CHASE_PACE := 3.8
## How long a chase goes on with the player out of sight, in seconds.
const PATIENCE := 2.0
## The times that the spear takes to come down and to go up again, in seconds.
const THRUST_TIME := 0.06
const RECOVERY_TIME := 0.8
## In the guard's own space: away from it, and up.
const BLOW := Vector3(0.0, 3.0, -7.0)

@export var grid: AStarGrid
## Its children are the posts, in order.
@export var route: Node3D
@export var player: Player
@export var sight_range := 5.0

var is_chasing := false
var posts_reached := 0

var _unseen_for := 0.0

@onready var _alarm: Label3D = $Alarm
@onready var _spear: Node3D = $Spear


func _ready() -> void:
	_patrol()


func _physics_process(delta: float) -> void:
	if follower.get_state() == PathFollower.STATE_HELD:
		return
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
		and not player.is_down()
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
	follower.speed = CHASE_PACE if value else PATROL_PACE
	follower.look_target = player if value else null


# A held guard stands, and still turns to its look_target.
func _strike() -> void:
	follower.hold()
	player.knock_down(global_basis * BLOW)
	var tween := create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	tween.tween_property(_spear, ^"rotation:x", -PI / 2.0, THRUST_TIME)
	tween.tween_property(_spear, ^"rotation:x", 0.0, RECOVERY_TIME)
	tween.tween_callback(_end_strike)


func _end_strike() -> void:
	follower.resume()
	_patrol()
	caught_player.emit()


func _on_finished(result: int) -> void:
	# A cancelled order has been replaced by a newer one, which must be left to run.
	if result == PathFollower.RESULT_CANCELLED:
		return
	if not is_chasing:
		posts_reached += 1
		_patrol()
	elif result == PathFollower.RESULT_ARRIVED and not player.is_down():
		_strike()
	else:
		_patrol()
