class_name Tactics
extends Node3D
## Each side moves one unit a turn. A unit that stops beside an enemy knocks it out.

const MARKER := preload("res://tactics/marker.tscn")
const FIELD_OF_VIEW := 30.0

var blue: Array[Unit] = []
var red: Array[Unit] = []
## Null while a move is played.
var selected: Unit
## The selected unit's range, as a cost for each cell's centre.
var reach := {}

@onready var board: Board = $Board
@onready var camera: Camera3D = $Camera3D
@onready var _markers: Node3D = $Markers
@onready var _halo: Node3D = $Halo
@onready var _trail: Trail = $Trail
@onready var _hud: Hud = $Hud


func _ready() -> void:
	blue.assign($Blue.get_children())
	red.assign($Red.get_children())
	_select(blue[0])
	get_viewport().size_changed.connect(_fit_board)
	_fit_board()


# On a screen narrower than 16:9 the view grows taller, so that the whole board stays in it.
func _fit_board() -> void:
	var growth := get_viewport().get_visible_rect().size.y / get_window().content_scale_size.y
	camera.fov = FIELD_OF_VIEW * growth


func _on_pointer_pressed(at: Vector2) -> void:
	if not selected:
		return
	var point := _tile_under(at)
	for unit: Unit in blue:
		if unit.position.distance_to(point) < 0.5:
			_select(unit)
			return
	if reach.has(point):
		_play_turn(selected, point)


func _on_pointer_moved(at: Vector2) -> void:
	var point := _tile_under(at)
	_trail.show_path(_path_to(selected, point) if reach.has(point) else PackedVector3Array())


func _tile_under(at: Vector2) -> Vector3:
	var origin := camera.project_ray_origin(at)
	var direction := camera.project_ray_normal(at)
	return board.cell_to_world(board.world_to_cell(origin - direction * origin.y / direction.y))


func _select(unit: Unit) -> void:
	_deselect()
	selected = unit
	board.make_way_for(unit, blue + red)
	reach = board.get_range(unit)
	for point: Vector3 in reach:
		var marker: RangeMarker = MARKER.instantiate()
		var strikes: bool = reach[point] > 0.0 and _enemy_beside(point, red) != null
		marker.mark(point, reach[point], strikes)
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


func _play_turn(unit: Unit, to: Vector3) -> void:
	_deselect()
	await _move(unit, to, red)
	if red.is_empty():
		_hud.show_result("Victory!")
		return
	_hud.status.text = "Red is moving"
	await _play_red()
	if blue.is_empty():
		_hud.show_result("Red wins this time")
	else:
		_select(unit if is_instance_valid(unit) and unit in blue else blue[0])


## Moves the red unit that is the fewest turns from striking.
func _play_red() -> void:
	var best: Unit
	var best_path: GridPath
	for unit: Unit in red:
		board.make_way_for(unit, blue + red)
		var goals := PackedVector3Array()
		for enemy: Unit in blue:
			goals.append_array(board.get_sides(enemy))
		var path := board.find_path_to_nearest(unit.position, goals, unit.query)
		if path.status != GridPath.STATUS_FOUND:
			continue
		if not best or path.cost / unit.moves < best_path.cost / best.moves:
			best = unit
			best_path = path
	if best:
		board.make_way_for(best, blue + red)
		var in_range := board.get_cells_within_cost(best.position, best.moves, best.query)
		var steps := best_path.get_cells().filter(in_range.has)
		await _move(best, board.cell_to_world(steps.back()), blue)


func _move(unit: Unit, to: Vector3, enemies: Array[Unit]) -> void:
	unit.follower.follow_points(_path_to(unit, to))
	await unit.follower.finished
	var victim := _enemy_beside(to, enemies)
	if victim:
		enemies.erase(victim)
		await victim.knock_out().finished


func _path_to(unit: Unit, point: Vector3) -> PackedVector3Array:
	return board.find_path(unit.position, point, unit.query).points


func _enemy_beside(point: Vector3, enemies: Array[Unit]) -> Unit:
	for enemy: Unit in enemies:
		if enemy.is_beside(point):
			return enemy
	return null
