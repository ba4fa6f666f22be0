extends "../search_suite.gd"
## The uniform public maps, beside AStarGrid2D.

const CLUTTER := "random512-20-0"

var _figures := {}


func run():
	for map in read_maps("uniform"):
		_measure(map)
	if _figures.is_empty():
		return
	report("AStarGrid2D, geometric mean", _mean_of("peer"), "us")
	report("Gridwalk, geometric mean", _mean_of("own"), "us")
	report("AStarGrid2D, 99th percentile, geometric mean", _mean_of("peer slowest"), "us")
	report("Gridwalk, 99th percentile, geometric mean", _mean_of("own slowest"), "us")
	judge("tables ready", _figures["ready"], 250.0, 5.0)
	if check(CLUTTER in _figures["ready"], "the maps include " + CLUTTER):
		at_least("tables ready, random clutter", _figures["ready"][CLUTTER], 25.0, "x")
	report("the default query, geometric mean", _mean_of("default"), "x")
	judge("straight after load_cells", _figures["bare"], 70.0, 2.0)
	judge("an edit before every query", _figures["edited"], 70.0)
	for entry in [["smoothing", 2.0], ["radius of 1.5 cells", 2.0], ["walled-in goal", 5.0]]:
		at_most("%s, over the plain query" % entry[0], _mean_of(entry[0]), entry[1], "x")
		report(
			"%s, worst of %d maps" % [entry[0], _figures[entry[0]].size()], _most_of(entry[0]), "x"
		)
	at_least("a batch, over the same queries one by one", _mean_of("batch"), 1.7, "x")
	at_most("tables, most of any map", _most_of("bytes"), 32.0, "B/cell")
	report("time to build the tables, geometric mean", _mean_of("build"), "ms")


func _mean_of(figure: String) -> float:
	return geometric_mean(_figures[figure].values())


func _most_of(figure: String) -> float:
	return _figures[figure].values().max()


func _note(figure: String, map: Map, value: float) -> void:
	_figures.get_or_add(figure, {})[map.name] = value


func _measure(map: Map) -> void:
	var peer_times := time_peer(map.peer(), map.starts, map.goals)
	var peer := _steady_peer_time(map, mean(peer_times))
	var from := Map.centres(map.starts)
	var to := Map.centres(map.goals)
	var plain := query()
	var own := time_fresh(map, from, to, plain)
	var smoothed := time_fresh(map, from, to, GridQuery.new())
	_note("peer", map, peer)
	_note("own", map, own)
	_note("ready", map, peer / own)
	_note("default", map, peer / smoothed)
	_note("smoothing", map, smoothed / own)
	_note("bare", map, peer / time_fresh(map, from, to, plain, leave_bare))

	var grid := map.grid()
	check_optimal(map, grid)
	grid.free()
	grid = map.grid()
	_note("build", map, optimize(grid))
	_note("bytes", map, float(grid.get_memory_usage().tables) / map.terrains.size())
	var each := range(from.size()).map(
		func(at): return timed(1, grid.find_path.bind(from[at], to[at], plain))
	)
	_note("peer slowest", map, percentile_99(peer_times))
	_note("own slowest", map, percentile_99(each))
	check_optimal(map, grid)
	_measure_radius(map, grid)
	_measure_batch(map, grid)
	grid.free()
	_note("edited", map, peer / _time_with_edits(map))
	_measure_walled_in(map)


## One pass over a small map is too short to trust, so new grids of the peer make more.
func _steady_peer_time(map: Map, first: float) -> float:
	var times := [first]
	for _pass in PASSES - 1 if first * map.starts.size() < 3e5 else 0:
		times.append(mean(time_peer(map.peer(), map.starts, map.goals)))
	return median(times)


## On the queries that a wide agent can make, with their ends moved to where it has room.
func _measure_radius(map: Map, grid: Node) -> void:
	var wide := query({"agent_radius": 1.5})
	var from := PackedVector2Array()
	var to := PackedVector2Array()
	for index in map.starts.size():
		var start = grid.get_nearest_walkable_point(grid.cell_to_world(map.starts[index]), wide)
		var goal = grid.get_nearest_walkable_point(grid.cell_to_world(map.goals[index]), wide)
		if grid.is_reachable(start, goal, wide):
			from.append(start)
			to.append(goal)
	if from.size() * 4 >= map.starts.size():
		var time := time_fresh(map, from, to, wide, optimize_for.bind(wide, from[0]))
		_note("radius of 1.5 cells", map, time / time_fresh(map, from, to, query()))


## At least a thousand pairs, so that starting a worker is not what is measured.
func _measure_batch(map: Map, grid: Node) -> void:
	var from := PackedVector2Array()
	var to := PackedVector2Array()
	for index in 1000:
		@warning_ignore("integer_division")
		var turn := index / map.starts.size()
		from.append(grid.cell_to_world(map.starts[index % map.starts.size()]))
		to.append(grid.cell_to_world(map.goals[(index + turn) % map.goals.size()]))
	var plain := query()
	var one_by_one := func():
		var paths := []
		for index in from.size():
			paths.append(grid.find_path(from[index], to[index], plain))
		return paths
	var together: Callable = grid.find_paths.bind(from, to, plain)
	var points := func(path): return path.points
	check_eq(
		Array(together.call()).map(points),
		one_by_one.call().map(points),
		"%s: the batch" % map.name
	)
	_note("batch", map, timed(1, one_by_one, 3) / timed(1, together, 3))


## The worst case: a wall has been opened, so the landmarks are of no use. The edit is timed too.
func _time_with_edits(map: Map) -> float:
	var grid := map.grid()
	optimize(grid)
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var cells: Array[Vector2i] = []
	while cells.size() < map.starts.size() + 2:
		var cell := Vector2i(random.randi() % map.size.x, random.randi() % map.size.y)
		if (map.terrain(cell) == 0) == cells.is_empty():
			cells.append(cell)
	var opened: Vector2i = cells.pop_front()
	var from := Map.centres(map.starts)
	var to := Map.centres(map.goals)
	var plain := query()
	var work := func():
		for index in from.size():
			grid.set_cell_solid(cells[index & ~1], index & 1 == 0)
			grid.find_path(from[index], to[index], plain).points.size()
	grid.set_cell_solid(opened, false)
	var time := timed(from.size(), work)
	grid.free()
	return time


## Rings each goal with a wall, and compares it with the open cell just outside.
func _measure_walled_in(map: Map) -> void:
	var ring := []
	for index in map.goals.size():
		for offset in 9:
			@warning_ignore("integer_division")
			ring.append(map.goals[index] + Vector2i(offset % 3 - 1, offset / 3 - 1))
	var wall_in := func(walled: Node):
		for cell in ring.filter(func(at): return map.terrain(at) != 0 and at not in map.goals):
			walled.set_cell_solid(cell, true)
		optimize(walled)
	var grid := map.grid()
	wall_in.call(grid)
	var from := PackedVector2Array()
	var inside := PackedVector2Array()
	var beside := PackedVector2Array()
	var plain := query()
	for index in map.goals.size():
		var start: Vector2 = grid.cell_to_world(map.starts[index])
		var goal: Vector2 = grid.cell_to_world(map.goals[index])
		var path: GridPath2D = grid.find_path(start, goal, plain)
		if path.status == GridPath2D.STATUS_PARTIAL and path.points[-1].distance_to(goal) < 4.0:
			from.append(start)
			inside.append(goal)
			beside.append(path.points[-1])
	grid.free()
	if check(not from.is_empty(), "%s has walled-in goals" % map.name):
		var reachable := time_fresh(map, from, beside, plain, wall_in)
		_note("walled-in goal", map, time_fresh(map, from, inside, plain, wall_in) / reachable)
