class_name Character
extends CharacterBody3D
## What the player and the guards share: mud slows them, and they leap across links.

const MUD := 2
const MUD_SLOWDOWN := 0.45
const LEAP_TIME := 0.7
const LEAP_HEIGHT := 1.6

@export var grid: AStarGrid

## The speed on firm ground.
var pace := 5.0

var _leap: Tween

@onready var follower: PathFollower = $PathFollower


func _physics_process(_delta: float) -> void:
	# A terrain's cost decides where paths go. What it does to a body is up to the game.
	var terrain := grid.get_cell_terrain(grid.world_to_cell(global_position))
	follower.speed = pace * MUD_SLOWDOWN if terrain == MUD else pace


func leap(to: Vector3) -> void:
	follower.take_over()
	_leap = create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	_leap.tween_method(_fly.bind(global_position, to), 0.0, 1.0, LEAP_TIME)
	_leap.tween_callback(follower.hand_back)


func send_back(to: Vector3) -> void:
	if _leap:
		_leap.kill()
	follower.hand_back()
	follower.stop()
	global_position = to


func _fly(progress: float, from: Vector3, to: Vector3) -> void:
	global_position = from.lerp(to, progress) + Vector3.UP * LEAP_HEIGHT * sin(progress * PI)


func _on_link_reached(_link: Node, _from: Vector3, to: Vector3) -> void:
	leap(to)
