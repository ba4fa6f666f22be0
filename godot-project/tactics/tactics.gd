class_name Tactics
extends Node3D
## Each side moves one unit a turn. A unit that stops beside an enemy knocks it out.

const SQUARES := preload("res://tactics/squares.tscn")
const HEXAGONS := preload("res://tactics/hexagons.tscn")
const FIELD_OF_VIEW := 30.0
## The most steps that red takes while it sees nobody, so that it does not rush out of the fog.
const SCOUTING_STEPS := 2

## Static, so that a restart keeps the map.
static var is_hexagonal := false

var board: Board
## Null while a move is played.
var selected: Unit
## The selected unit's range, as a cost for each cell.
var reach: Dictionary[Vector2i, float] = {}

## The cells that the moving unit has yet to enter.
var _ahead: Array[Vector2i] = []

@onready var camera: Camera3D = $Camera3D
@onready var _markers: Node3D = $Markers
@onready var _halo: Node3D = $Halo
@onready var _trail: Trail = $Trail
@onready var _hud: Hud = $Hud


func _ready() -> void:
	_hud.switch.set_pressed_no_signal(is_hexagonal)
	board = (HEXAGONS if is_hexagonal else SQUARES).instantiate()
	add_child(board)
	for unit: Unit in board.blue + board.red:
		unit.follower.cell_reached.connect(_on_cell_reached.bind(unit))
	board.update_fog()
	_select(board.blue[0])
	get_viewport().size_changed.connect(_fit_board)
	_fit_board()


# On a screen narrower than 16:9 the view grows taller, so that the whole board stays in it.
func _fit_board() -> void:
	var growth := get_viewport().get_visible_rect().size.y / get_window().content_scale_size.y
	camera.fov = FIELD_OF_VIEW * growth


func _on_hexagons_switched(is_on: bool) -> void:
	is_hexagonal = is_on
	# The switch's shortcut also works once the match has ended.
	get_tree().paused = false
	get_tree().reload_current_scene.call_deferred()


func _on_pointer_pressed(at: Vector2) -> void:
	if not selected:
		return
	var cell := _cell_under(at)
	for unit: Unit in board.blue:
		if board.cell_of(unit) == cell:
			_select(unit)
			return
	if reach.has(cell):
		_play_turn(selected, cell)


func _on_pointer_moved(at: Vector2) -> void:
	var cell := _cell_under(at)
	if reach.has(cell):
		_trail.show_path(board.get_route(selected, cell).points)
	else:
		_trail.show_path([])


func _on_cell_reached(cell: Vector2i, unit: Unit) -> void:
	board.update_fog()
	_ahead.erase(cell)
	# Blue plans without the enemies that it cannot see, so one may be in the way.
	if not _ahead.is_empty() and _ahead[0] in board.cells_of(board.red):
		unit.follower.stop()


func _cell_under(at: Vector2) -> Vector2i:
	var origin := camera.project_ray_origin(at)
	var direction := camera.project_ray_normal(at)
	return board.world_to_cell(origin - direction * origin.y / direction.y)


func _select(unit: Unit) -> void:
	_deselect()
	selected = unit
	# The range must give away neither hidden enemies nor the ground under the clouds.
	var spotted := board.red.filter(func(enemy: Unit) -> bool: return enemy.visible)
	unit.query.blocked_cells = board.cells_of(board.blue + spotted) + board.get_unseen_cells()
	reach = board.get_range(unit)
	for cell: Vector2i in reach:
		var marker: RangeMarker = board.marker.instantiate()
		var strikes := reach[cell] > 0.0 and _enemy_beside(cell, spotted) != null
		marker.mark(board.cell_to_world(cell), reach[cell], strikes)
		_markers.add_child(marker)
	_halo.position = unit.position + Vector3.UP * 0.06
	_halo.show()
	_hud.status.text = "%s: %d moves, %s" % [unit.name, unit.moves, unit.perk]


func _deselect() -> void:
	selected = null
	reach = {}
	_halo.hide()
	_trail.show_path([])
	for marker: Node in _markers.get_children():
		marker.queue_free()


func _play_turn(unit: Unit, to: Vector2i) -> void:
	_deselect()
	await _move(unit, to, board.red)
	if board.red.is_empty():
		_hud.show_result("Victory!")
		return
	_hud.status.text = "Red is moving"
	await _play_red()
	if board.blue.is_empty():
		_hud.show_result("Red wins this time")
	else:
		_select(unit if is_instance_valid(unit) and unit in board.blue else board.blue[0])


## Moves the red unit that is the fewest turns from striking.
func _play_red() -> void:
	var goals := PackedVector3Array()
	for enemy: Unit in board.blue:
		goals.append_array(board.get_sides(enemy).map(board.cell_to_world))
	var best: Unit
	var best_path: GridPath
	for unit: Unit in board.red:
		unit.query.blocked_cells = board.cells_of(board.blue + board.red)
		var path := board.find_path_to_nearest(unit.position, goals, unit.query)
		if path.status != GridPath.STATUS_FOUND:
			continue
		if not best or path.cost / unit.moves < best_path.cost / best.moves:
			best = unit
			best_path = path
	if best:
		var in_range := board.get_cells_within_cost(best.position, best.moves, best.query)
		var steps := best_path.get_cells().filter(in_range.has)
		if not board.cells_of(board.blue).any(board.get_view(board.red).has):
			steps = steps.slice(0, SCOUTING_STEPS + 1)
		await _move(best, steps.back(), board.blue)


func _move(unit: Unit, to: Vector2i, enemies: Array[Unit]) -> void:
	if to != board.cell_of(unit):
		var route := board.get_route(unit, to)
		_ahead = route.get_cells().slice(1)
		unit.follower.follow_points(route.points)
		await unit.follower.finished
	var cell := board.cell_of(unit)
	board.open_doors_at(cell)
	board.update_fog()
	var victim := _enemy_beside(cell, enemies)
	if victim:
		enemies.erase(victim)
		await victim.knock_out().finished
		board.update_fog()


func _enemy_beside(cell: Vector2i, enemies: Array[Unit]) -> Unit:
	for enemy: Unit in enemies:
		if cell in board.get_sides(enemy):
			return enemy
	return null
