class_name Courtyard
extends Node3D
## Steal the gems without being caught. The AStarGrid bakes the level by itself.

const LEVEL_LAYER := 1
const CAMERA_LAG := 0.25
const MOAT_DEPTH := -2.5

var gems_taken := 0
var times_caught := 0

@onready var player: Player = $Player
@onready var camera: Camera3D = $CameraRig/Camera3D
@onready var _camera_rig: Node3D = $CameraRig
@onready var _door: Door = $Door
@onready var _trail: Trail = $Trail
@onready var _hud: Hud = $Hud
@onready var _gem_count := $Gems.get_child_count()
@onready var _start := player.position


func _ready() -> void:
	for gem: Gem in $Gems.get_children():
		gem.taken.connect(_on_gem_taken)
	_show_status()


func _physics_process(delta: float) -> void:
	_camera_rig.position = _camera_rig.position.lerp(player.position, delta / CAMERA_LAG)
	var path := PackedVector3Array([player.global_position])
	_trail.show_path(path + player.follower.get_remaining_path())
	if player.position.y < MOAT_DEPTH:
		player.send_back(_start)
		_hud.say("Splash! Armour does not float.")


func _on_pointer_pressed(at: Vector2) -> void:
	var from := camera.project_ray_origin(at)
	var to := from + camera.project_ray_normal(at) * camera.far
	var ray := PhysicsRayQueryParameters3D.create(from, to, LEVEL_LAYER)
	var hit := get_world_3d().direct_space_state.intersect_ray(ray)
	if not hit.is_empty():
		player.follower.move_to(hit["position"])


func _on_assist_switched(is_on: bool) -> void:
	player.follower.assist_strength = 1.0 if is_on else 0.0
	_hud.say(
		"Run at the fountain: you flow round it." if is_on else "Plain sliding. Mind the corners!"
	)


func _on_plate_body_entered(_crate: Node3D) -> void:
	_door.open()
	_hud.say("The vault is open.")


func _on_player_caught() -> void:
	times_caught += 1
	player.send_back(_start)
	_hud.say("Caught! Back to the gate with you.")
	_show_status()


func _on_gem_taken() -> void:
	gems_taken += 1
	_show_status()
	if gems_taken == _gem_count:
		_hud.show_result("A perfect heist!" if times_caught == 0 else "Every gem is yours!")


func _show_status() -> void:
	_hud.status.text = "Gems %d / %d   ·   Caught %d" % [gems_taken, _gem_count, times_caught]
