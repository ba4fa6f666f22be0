class_name Survivor
extends CharacterBody2D
## Walks by the stick. A beam and a blast strike by themselves.

signal struck(ids: PackedInt32Array)
signal fell

const BEAM_LENGTH := 420.0
const BEAM_RADIUS := 8.0
const BLAST_RADIUS := 90.0
## Those this far from a blast are thrown back.
const SHOCK_RADIUS := 170.0
const SHOCK_SPEED := 320.0
## An enemy this near does this much harm each second.
const BITE_RANGE := 26.0
const BITE := 6.0
const GLOW := Color(0.55, 1.0, 0.92)

@export var enemies: GridCrowd2D
@export var grid: AStarGridNode2D

var health := 100.0
var facing := Vector2.RIGHT

var _beam_end := Vector2.ZERO
var _last_position := Vector2.INF

@onready var _beam: Timer = $Beam
@onready var _blast: Timer = $Blast


func _physics_process(delta: float) -> void:
	if _last_position.is_finite() and position.distance_to(_last_position) > 1.0:
		facing = _last_position.direction_to(position)
	_last_position = position
	health -= enemies.get_agents_in_radius(position, BITE_RANGE).size() * BITE * delta
	if health <= 0.0:
		health = 0.0
		set_physics_process(false)
		fell.emit()
	queue_redraw()


func _draw() -> void:
	var blast_age := _blast.wait_time - _blast.time_left
	var ring := Color(GLOW, maxf(1.0 - blast_age * 3.0, 0.0))
	draw_circle(Vector2.ZERO, BLAST_RADIUS * (1.0 + blast_age * 2.5), ring, false, 6.0)
	var beam := Color(GLOW, _beam.time_left / _beam.wait_time)
	draw_line(Vector2.ZERO, _beam_end, beam, BEAM_RADIUS)


func _fire_beam() -> void:
	var reach := 0.0
	while reach < BEAM_LENGTH and grid.is_walkable(position + facing * (reach + BEAM_RADIUS)):
		reach += BEAM_RADIUS
	_beam_end = facing * reach
	struck.emit(enemies.get_agents_along_ray(position, position + _beam_end, BEAM_RADIUS))


func _fire_blast() -> void:
	struck.emit(enemies.get_agents_in_radius(position, BLAST_RADIUS))
	var shaken := enemies.get_agents_in_radius(position, SHOCK_RADIUS)
	var places := enemies.get_positions(shaken)
	for index: int in shaken.size():
		enemies.add_impulse([shaken[index]], position.direction_to(places[index]) * SHOCK_SPEED)
