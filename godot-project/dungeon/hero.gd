class_name Hero
extends CharacterBody2D
## Walks by one stick and shoots by the other.

signal health_changed

const BOLT := preload("res://dungeon/bolt.tscn")
const KNOCK_BACK := 420.0

@export var move_stick: TouchJoystick
@export var aim_stick: TouchJoystick
@export var pointer: Pointer

var health := 5

@onready var follower: PathFollower2D = $PathFollower2D
@onready var _sprite: Sprite2D = $Sprite
@onready var _animations: AnimationPlayer = $AnimationPlayer
@onready var _reload: Timer = $Reload
@onready var _recovery: Timer = $Recovery


func _ready() -> void:
	follower.joystick = move_stick


func _physics_process(_delta: float) -> void:
	var aim := _read_aim()
	var facing := velocity if aim == Vector2.ZERO else aim
	if not is_zero_approx(facing.x):
		_sprite.flip_h = facing.x < 0.0
	if aim != Vector2.ZERO and _reload.is_stopped():
		_reload.start()
		var bolt: Node2D = BOLT.instantiate()
		bolt.transform = Transform2D(aim.angle(), position)
		add_sibling(bolt)


func hurt(way: Vector2) -> void:
	if _recovery.is_stopped():
		_recovery.start()
		follower.add_impulse(way * KNOCK_BACK)
		create_tween().tween_property(_sprite, ^"modulate", Color.WHITE, 0.8).from(Color.RED)
		health -= 1
		health_changed.emit()


func _read_aim() -> Vector2:
	if aim_stick.is_pressed():
		return aim_stick.output
	if pointer.is_down():
		return make_canvas_position_local(pointer.position)
	return Input.get_vector(&"aim_left", &"aim_right", &"aim_up", &"aim_down")


func _on_gait_changed(gait: int) -> void:
	_animations.play(&"idle" if gait == PathFollower2D.GAIT_IDLE else &"walk")
