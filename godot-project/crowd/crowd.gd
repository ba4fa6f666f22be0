class_name Crowd
extends Node2D
## Two teams cross a field, over and over, round whatever walls the player draws.
##
## The followers use DRIVE_GRID, which places a body on the grid without asking the physics engine.

const WALKER := preload("res://crowd/walker.tscn")
const TIMINGS := "%d walkers  ·  %d crossings  ·  %.1f ms a tick  ·  %d searches/s  ·  %d fps"

@export var walker_count := 1000

var crossings := 0

var _is_erasing := false
var _last_point := Vector2.ZERO

@onready var grid: AStarGridNode2D = $AStarGridNode2D
@onready var walkers: Node2D = $Walkers
@onready var _walls: Walls = $Walls
@onready var _pointer: Pointer = $Controls/Pointer
@onready var _hud: Hud = $Hud


func _ready() -> void:
	var camps: Array[ColorRect] = [$West, $East]
	var field := camps[0].get_rect().merge(camps[1].get_rect())
	for index: int in walker_count:
		var walker: Walker = WALKER.instantiate()
		walker.position = grid.get_nearest_walkable_point(Walker.random_point_in(field))
		walker.goal_camp = camps[index % 2].get_rect()
		walker.other_camp = camps[1 - index % 2].get_rect()
		walker.modulate = Color(camps[index % 2].color, 1.0).lightened(randf() * 0.3)
		walker.crossed.connect(_on_walker_crossed)
		walkers.add_child(walker)
	_show_timings()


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


func _on_walker_crossed() -> void:
	crossings += 1


func _show_timings() -> void:
	var tick_ms: float = Performance.get_custom_monitor(&"Gridwalk/Tick time (ms)")
	var searches: float = Performance.get_custom_monitor(&"Gridwalk/Searches per second")
	var fps := Engine.get_frames_per_second()
	_hud.status.text = TIMINGS % [walker_count, crossings, tick_ms, searches, fps]
