class_name Character
extends CharacterBody3D
## What the player and the guards share: they leap across links.

const LEAP_TIME := 0.7
const LEAP_HEIGHT := 1.6

var _leap: Tween

@onready var follower: PathFollower = $PathFollower


func leap(to: Vector3) -> void:
	follower.take_over()
	_leap = create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	_leap.tween_method(_fly.bind(global_position, to), 0.0, 1.0, LEAP_TIME)
	_leap.tween_callback(follower.hand_back)


func send_back(to: Vector3) -> void:
	if _leap:
		_leap.kill()
	follower.hand_back()
	follower.resume()
	follower.stop()
	global_position = to


func _fly(progress: float, from: Vector3, to: Vector3) -> void:
	global_position = from.lerp(to, progress) + Vector3.UP * LEAP_HEIGHT * sin(progress * PI)


func _on_link_reached(_link: Node, _from: Vector3, to: Vector3) -> void:
	leap(to)
