extends "soak_case.gd"
## Pieces that reserve their cells, among towers and thin walls that come and go.

const SIDE := 32
const PIECES := 120
const MOST_EDITS := 80

var _shape: int
var _undoing: Array[Callable] = []


func test_squares_stay_sound():
	_shape = AStarGrid.CELL_SHAPE_SQUARE
	await soak()


func test_hexagons_stay_sound():
	_shape = AStarGrid.CELL_SHAPE_HEXAGON
	await soak()


func _build_level() -> void:
	_undoing.clear()
	build_open(SIDE).cell_shape = _shape
	for _each in PIECES:
		_spawn()


func _spawn() -> void:
	var taken := []
	for walker in _walkers:
		taken += [walker.follower.get_cell(), grid.world_to_cell(walker.body.position)]
	var cell := _any_cell()
	while cell in taken or grid.is_cell_solid(cell):
		cell = _any_cell()
	var body := add_node("Node", 0, 0)
	body.position = grid.cell_to_world(cell)
	var follower := _enlist(body, PathFollower.DRIVE_CELLS).follower
	follower.reserve_cells = true
	follower.take_short_cuts = _any([false, true])
	follower.speed *= _any([0.5, 1.0, 3.0])
	follower.step_started.connect(_on_step_started)


func _on_step_started(from: Vector2i, to: Vector2i) -> void:
	if grid.is_edge_solid(from, to) or grid.is_cell_solid(to):
		_faults.append("a step from %s to %s" % [from, to])


func _stir() -> void:
	var walker := _any(_walkers) as Walker
	var cell := _any_cell()
	match _random.randi() % 14:
		0, 1:
			_order(walker, _any(["move_to", "queue_move"]), _near(walker))
		2:
			var quarry: Node = _any(_walkers).body
			if quarry != walker.body:
				_order(walker, "chase", quarry)
		3:
			walker.follower.steer(Vector2.from_angle(_random.randf() * TAU))
			_any(_walkers).follower.stop()
		4:
			walker.follower.add_impulse(point(_random.randf_range(-20, 20), 7))
			walker.follower.hold(0.4)
		5:
			_walkers.erase(walker)
			walker.body.queue_free()
			_spawn()
		6:
			if not grid.would_block([cell], walker.body.position, _near(walker)):
				grid.set_cell_solid(cell)
				_undoing.append(grid.clear_cell_edit.bind(cell))
		7:
			var other: Vector2i = _any(grid.get_neighbours(cell))
			grid.set_edge_solid(cell, other, true, _any([false, true]))
			_undoing.append(grid.clear_edge_edit.bind(cell, other))
		8:
			grid.get_visible_cells(walker.body.position, 6 * metre())
			grid.raycast(walker.body.position, _near(walker))
	if _undoing.size() > MOST_EDITS:
		_undoing.pop_front().call()


func _inspect() -> void:
	var taken := {}
	for walker in _walkers:
		var cell: Vector2i = walker.follower.get_cell()
		if cell in taken and cell != Vector2i.MIN:
			_faults.append("two pieces have %s" % cell)
		taken[cell] = true


func _near(_walker: Walker) -> Variant:
	return grid.cell_to_world(_any_cell())


func _any_cell() -> Vector2i:
	return Vector2i(_random.randi() % SIDE, _random.randi() % SIDE)
