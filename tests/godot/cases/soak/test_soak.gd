extends "soak_case.gd"
## A town with followers, a crowd, edits and crates.

const SIDE := 72
const ROOM := 12
const AGENTS := 500
const CRATES := 12
const MOST_EDITS := 60
## A body has this long to leave a cell that closes over it.
const TICKS_TO_ESCAPE := 120

var _walls := {}
var _closed_at := {}
var _edits := []
var _crates := []
var _crowd: Node


func test_a_busy_town_stays_sound():
	await soak()


## Rooms with a door in each wall.
func _build_level() -> void:
	for record in [_closed_at, _edits, _crates]:
		record.clear()
	var rows := []
	for z in SIDE + 1:
		rows.append("")
		for x in SIDE + 1:
			var is_rim := x % SIDE == 0 or z % SIDE == 0
			var is_door := absi(x % ROOM - 6) < 2 or absi(z % ROOM - 6) < 2
			var is_wall := is_rim or ((x % ROOM == 0 or z % ROOM == 0) and not is_door)
			rows[z] += "#" if is_wall else "."
			if is_wall:
				_walls[Vector2i(x, z)] = true
	build(rows)
	grid.fixed_delivery_ticks = 2
	grid.set_terrain_cost(2, 3.0)
	for _each in AGENTS:
		_spawn()
	_crowd = GridCrowd2D.new() if is_2d() else GridCrowd.new()
	_crowd.multimesh = MultiMesh.new()
	add_child(_crowd)


func _stir() -> void:
	var walker := _any(_walkers) as Walker
	_stir_crowd(walker)
	match _random.randi() % 20:
		0, 1, 2, 3, 4, 5:
			_order(walker, "move_to", _near(walker))
		6:
			_order(walker, "move_to", point(_random.randf() * 80, _random.randf() * 80))
		7:
			var quarry: Node = _any(_walkers).body
			if quarry != walker.body:
				_order(walker, "chase", quarry)
		8:
			walker.follower.stop()
		9:
			walker.follower.steer(Vector2.from_angle(_random.randf() * TAU))
			_any(_walkers).follower.steer(Vector2.ZERO)
		10, 11:
			_edit()
		12:
			_move_a_crate()
		13:
			_walkers.erase(walker)
			walker.body.queue_free()
			_spawn()
		14:
			grid.request_path(_near(walker), _near(_any(_walkers))).cancel()
			grid.request_path(_near(walker), _near(_any(_walkers)))
		15:
			grid.set_terrain_cost(2, _random.randf_range(0.5, 4.0))
		16:
			_order(walker, "queue_move", _near(walker))
		17:
			var blow := Vector2.from_angle(_random.randf() * TAU) * _random.randf_range(0.0, 30.0)
			walker.follower.add_impulse(point(blow.x, blow.y))
			walker.follower.hold(_any([0.0, 0.3, 1.0]))
			_any(_walkers).follower.resume()
		18:
			_retune(walker.follower)
		19:
			_move_a_group(walker)


func _stir_crowd(walker: Walker) -> void:
	var some: PackedInt32Array = _crowd.get_agents_in_radius(_near(walker), 6.0 * metre())
	match _random.randi() % 30:
		0, 1:
			if _crowd.get_agent_count() < AGENTS:
				var points := range(20).map(func(_each): return _near(walker))
				_crowd.chase(_crowd.add_agents(points), walker.body)
		2:
			_crowd.move_to(some, _near(walker))
		3:
			_crowd.remove_agents(some)
		4:
			_crowd.add_impulse(some, point(_random.randf_range(-30, 30), 9))
		5:
			_crowd.set_agent_radius(some, _any([-1.0, 0.1 * metre(), 0.4 * metre()]))
	if _tick % 10 == 0:
		var ids: PackedInt32Array = _crowd.get_agent_ids()
		var places = _crowd.get_positions(ids)
		var states: PackedInt32Array = _crowd.get_states(ids)
		for index in ids.size():
			var cell := Vector2i(from_above(places[index]).floor())
			if cell in _walls and states[index] != GridCrowd.STATE_OFF_GRID:
				_faults.append("an agent of the crowd is in the wall at %s" % cell)


func _retune(follower: Node) -> void:
	follower.chase_range = _any([0.0, 1.0, 5.0]) * metre()
	follower.chase_min_range = follower.chase_range * _any([0.0, 0.5])
	follower.look_target = _any([null, _any(_walkers).body])
	follower.terrain_affects_speed = _any([false, true])
	follower.guard_ledges = _any([false, true])
	if follower.query == null:
		follower.query = GridQuery.new()
	follower.query.terrain_costs[2] = _any([1.0, 3.0, 8.0])


func _move_a_group(leader: Walker) -> void:
	var centre := place_of(leader.follower)
	var is_near := func(other): return place_of(other.follower).distance_to(centre) < 3.0
	var members := []
	for walker in _walkers.filter(is_near):
		_expect_result(walker)
		members.append(walker.follower)
	grid.move_group(members, _near(leader), _random.randi_range(0, AStarGrid.FORMATION_KEEP_SHAPE))


func _spawn() -> void:
	var cell := _any_cell()
	while grid.is_cell_solid(cell):
		cell = _any_cell()
	var body: Node
	if _random.randf() < 0.1:
		body = add_node("Area", cell.x + 0.5, cell.y + 0.5)
		body.monitoring = false
		body.add_child(new_collider())
	else:
		body = add_body(cell.x + 0.5, cell.y + 0.5, _any([0.2, 0.3]))
	body.collision_layer = 0
	# Physics keeps a body out of the walls, but knows nothing of cell edits.
	var is_placed := _random.randf() < 0.97
	_enlist(body, PathFollower.DRIVE_GRID if is_placed else PathFollower.DRIVE_PHYSICS)


func _edit() -> void:
	if _edits.size() >= MOST_EDITS:
		grid.clear_cell_edit(_edits.pop_front())
	var cell := _any_cell()
	_edits.append(cell)
	if _random.randf() < 0.5:
		grid.set_cell_terrain(cell, 2)
	else:
		grid.set_cell_solid(cell)
		_closed_at[cell] = _tick


func _move_a_crate() -> void:
	if _crates.size() >= CRATES:
		var old: Node = _crates.pop_front()
		if _random.randf() < 0.5:
			old.free()
		else:
			_drop(old)
			return
	var crate := add_block(Vector3.ZERO, Vector3(3, 2, 3))
	crate.collision_layer = 2
	_drop(crate)
	crate.add_child(GridObstacle.new())


func _drop(crate: Node) -> void:
	var cell := _any_cell()
	crate.position = point(cell.x + 0.5, cell.y + 0.5)
	_crates.append(crate)
	for index in 9:
		_closed_at[cell + Vector2i(index % 3 - 1, floori(index / 3.0) - 1)] = _tick


func _inspect() -> void:
	for walker in _walkers:
		var cell := Vector2i(from_above(walker.body.position).floor())
		if cell in _walls:
			_faults.append("a body is in the wall at %s" % cell)
		var is_placed: bool = walker.follower.drive_mode == PathFollower.DRIVE_GRID
		if not (is_placed and cell in _closed_at and grid.is_cell_solid(cell)):
			walker.ticks_buried = 0
			continue
		if walker.ticks_buried == 0 and _tick - _closed_at[cell] > 1:
			_faults.append("a body walked into the closed cell %s" % cell)
		walker.ticks_buried += 1
		if walker.ticks_buried > TICKS_TO_ESCAPE and _is_beside_open_floor(cell):
			_faults.append("a body stays in the closed cell %s" % cell)


func _is_beside_open_floor(cell: Vector2i) -> bool:
	var sides := [Vector2i.LEFT, Vector2i.RIGHT, Vector2i.UP, Vector2i.DOWN]
	return sides.any(func(side): return cell + side not in _closed_at and cell + side not in _walls)


func _near(walker: Walker) -> Variant:
	var place := place_of(walker.follower) + Vector2.from_angle(_random.randf() * TAU) * 10
	return point(clampf(place.x, 1, SIDE), clampf(place.y, 1, SIDE))


func _any_cell() -> Vector2i:
	return Vector2i(_random.randi_range(1, SIDE - 1), _random.randi_range(1, SIDE - 1))
