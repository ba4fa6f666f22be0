extends "../follow/follow_case.gd"
## A seeded town that never rests. `cargo xtask soak` runs it for far longer.

const SETTINGS := {"2d": {}, "3d": {}}
const TIME_LIMIT := 180
const SIDE := 72
const ROOM := 12
const AGENTS := 500
const CRATES := 12
const MOST_EDITS := 60
const WARM_UP := 60
const SHORT_RUN := 1500
## A body has this long to leave a cell that closes over it.
const TICKS_TO_ESCAPE := 120
const MEGABYTE := 1 << 20

var _random := RandomNumberGenerator.new()
var _tick := 0
var _walls := {}
var _closed_at := {}
var _edits := []
var _crates := []
var _walkers: Array[Walker] = []
var _crowd: Node
var _orders := 0
var _results := {}
var _faults := []


class Walker:
	var follower: Node
	var body: Node
	var open_orders := 0
	var ticks_buried := 0


func test_a_busy_town_stays_sound():
	var wanted := OS.get_environment("GRIDWALK_SOAK_TICKS")
	var length := wanted.to_int() if wanted else SHORT_RUN
	_random.seed = 9
	# The engine makes a few objects of its own the first time that a level needs them.
	var objects := []
	var memory := []
	for span in [WARM_UP, WARM_UP, length]:
		memory = await _live(span)
		objects.append(Performance.get_monitor(Performance.OBJECT_COUNT))
	var finished: int = _results.values().reduce(func(sum, count): return sum + count, 0)
	check_eq(finished, _orders, "one finished for each order")
	check(_results.get(PathFollower.RESULT_ARRIVED, 0) > _orders * 0.1, "few arrive: %s" % _results)
	check_eq(objects[-1], objects[-2], "objects")
	var warm: float = memory.slice(0, floori(memory.size() / 3.0) + 1).max()
	check(memory[-1] < warm + 4.0, "megabytes: %s" % [memory])
	var figures := [config, _tick, _orders, _results, warm, memory[-1]]
	tell("figure", "  %s: %d ticks, %d orders %s; %.1f MB warm, %.1f MB at the end" % figures)


## Builds the town, runs it and frees it. Returns the megabytes in use along the way.
func _live(length: int) -> Array:
	for record in [_closed_at, _edits, _crates, _results]:
		record.clear()
	_tick = 0
	_orders = 0
	_build_town()
	var memory := []
	while _tick < length and _faults.is_empty():
		_stir()
		await ticks()
		_tick += 1
		_inspect()
		if _tick % maxi(1, floori(length / 30.0)) == 0:
			memory.append(_megabytes())
	check_eq(_faults, [], "at tick %d" % _tick)
	_walkers.clear()
	get_children().map(func(child): child.queue_free())
	await ticks(5)
	return memory


## Rooms with a door in each wall.
func _build_town() -> void:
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
	var walker := Walker.new()
	if _random.randf() < 0.1:
		walker.body = add_node("Area", cell.x + 0.5, cell.y + 0.5)
		walker.body.monitoring = false
		walker.body.add_child(new_collider())
	else:
		walker.body = add_body(cell.x + 0.5, cell.y + 0.5, _any([0.2, 0.3]))
	walker.body.collision_layer = 0
	walker.follower = PathFollower2D.new() if is_2d() else PathFollower.new()
	# Physics keeps a body out of the walls, but knows nothing of cell edits.
	var is_placed := _random.randf() < 0.97
	walker.follower.drive_mode = (
		PathFollower.DRIVE_GRID if is_placed else PathFollower.DRIVE_PHYSICS
	)
	walker.follower.finished.connect(_on_finished.bind(walker))
	walker.body.add_child(walker.follower)
	_walkers.append(walker)
	_order(walker, "move_to", _near(walker))


func _order(walker: Walker, method: String, goal: Variant) -> void:
	_expect_result(walker)
	walker.follower.call(method, goal)


func _expect_result(walker: Walker) -> void:
	_orders += 1
	walker.open_orders += 1
	walker.follower.steer(Vector2.ZERO)


func _on_finished(result: int, walker: Walker) -> void:
	_results[result] = _results.get(result, 0) + 1
	walker.open_orders -= 1
	var goes_on := result != PathFollower.RESULT_CANCELLED and _random.randf() < 0.7
	if goes_on and not walker.body.is_queued_for_deletion():
		_order(walker, "move_to", _near(walker))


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
		if signi(walker.open_orders) != int(walker.follower.has_order()):
			_faults.append("%d orders are open at %s" % [walker.open_orders, cell])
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


## The process's resident memory, less mapped files, where the system tells it. Elsewhere, what the
## engine and the grid count.
func _megabytes() -> float:
	if OS.get_name() == "Linux":
		var pages := FileAccess.open("/proc/self/statm", FileAccess.READ).get_line().split(" ")
		return (pages[1].to_float() - pages[2].to_float()) * 4096 / MEGABYTE
	var bytes: Array = grid.get_memory_usage().values()
	return bytes.reduce(func(sum, part): return sum + part, OS.get_static_memory_usage()) / MEGABYTE


func _near(walker: Walker) -> Variant:
	var place := place_of(walker.follower) + Vector2.from_angle(_random.randf() * TAU) * 10
	return point(clampf(place.x, 1, SIDE), clampf(place.y, 1, SIDE))


func _any_cell() -> Vector2i:
	return Vector2i(_random.randi_range(1, SIDE - 1), _random.randi_range(1, SIDE - 1))


func _any(choices: Array) -> Variant:
	return choices[_random.randi() % choices.size()]
