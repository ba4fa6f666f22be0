class_name Crowd
extends Node2D
## Ten thousand enemies chase the survivor, round whatever walls the player draws.
##
## They are not nodes: one GridCrowd2D moves and draws them all.

const TIMINGS := "Health %d  ·  %d down  ·  %d enemies  ·  %.1f ms a tick  ·  %d fps"
## Nobody appears nearer to the survivor than this.
const CLEARING := 700.0
const BRUTE_ODDS := 0.01

@export var enemy_count := 10_000

var kills := 0

var _is_erasing := false
var _last_point := Vector2.ZERO

@onready var grid: AStarGridNode2D = $AStarGridNode2D
@onready var enemies: GridCrowd2D = $Enemies
@onready var survivor: Survivor = $Survivor
@onready var _walls: Walls = $Walls
@onready var _pointer: Pointer = $Controls/Pointer
@onready var _hud: Hud = $Hud


func _ready() -> void:
	_spawn(enemy_count)
	_show_timings()


func _physics_process(_delta: float) -> void:
	if Input.is_action_pressed(&"act"):
		var spot := survivor.position + survivor.facing * (40.0 if _is_erasing else -48.0)
		_walls.stroke(spot, spot, not _is_erasing)


func _spawn(count: int) -> void:
	var field := Vector2(grid.region.size) * grid.cell_size
	var points := PackedVector2Array()
	while points.size() < count:
		var point := field * Vector2(randf(), randf())
		if point.distance_to(survivor.position) > CLEARING:
			points.append(point)
	var ids := enemies.add_agents(points)
	enemies.set_agent_color(ids, Color(1.0, 0.42, 0.37))
	var brutes := PackedInt32Array()
	for id: int in ids:
		if randf() < BRUTE_ODDS:
			brutes.append(id)
	enemies.set_agent_radius(brutes, 2.0 * enemies.radius)
	enemies.set_agent_color(brutes, Color(0.8, 0.5, 1.0))
	enemies.chase(ids, survivor)


func _on_survivor_struck(ids: PackedInt32Array) -> void:
	enemies.remove_agents(ids)
	kills += ids.size()
	_spawn(ids.size())


func _on_survivor_fell() -> void:
	_show_timings()
	_hud.show_result("Overrun, with %d down" % kills)


func _on_pointer_pressed(at: Vector2) -> void:
	_last_point = make_canvas_position_local(at)
	_on_pointer_moved(at)


func _on_pointer_moved(at: Vector2) -> void:
	if _pointer.is_down():
		var point := make_canvas_position_local(at)
		_walls.stroke(_last_point, point, not _is_erasing)
		_last_point = point


func _on_erase_switched(is_on: bool) -> void:
	_is_erasing = is_on


func _show_timings() -> void:
	var tick_ms: float = Performance.get_custom_monitor(&"Gridwalk/Tick time (ms)")
	var fps := Engine.get_frames_per_second()
	_hud.status.text = (
		TIMINGS % [ceili(survivor.health), kills, enemies.get_agent_count(), tick_ms, fps]
	)
