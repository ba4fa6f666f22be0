extends "../follow/follow_case.gd"
## Seeded queries, reads and edits from threads, while the game plays on the same grid. Any error
## in the log fails it. `cargo xtask soak` runs it for far longer.

const SETTINGS := {"2d": {}, "3d": {}}
const SIDE := 48
const THREADS := 3
const WALKERS := 30
const SHORT_RUN := 1500
## Threads edit only these rows, so the rest of the field is always open.
const EDITED_ROWS := 8

var _query := GridQuery.new()
var _is_over := false
var _answers := 0


func test_threads_and_the_tick_lose_nothing():
	var wanted := OS.get_environment("GRIDWALK_SOAK_TICKS")
	build_open(SIDE)
	# The engine notifies a node that processes in every frame.
	grid.set_process(true)
	grid.set_physics_process(true)
	var random := RandomNumberGenerator.new()
	random.seed = 13
	var walkers := range(WALKERS).map(_add_roamer)
	var threads := range(THREADS).map(func(_index): return Thread.new())
	for index in THREADS:
		threads[index].start(_call_at_random.bind(index))
	var asked := 0
	var orders := 0
	for tick in wanted.to_int() if wanted else SHORT_RUN:
		for walker in walkers.filter(func(each): return not each.has_order()):
			walker.move_to(_open_point(random))
			orders += 1
		var request = grid.request_path(_open_point(random), _open_point(random), _query)
		request.completed.connect(func(path): _answers += int(path.status == GridPath.STATUS_FOUND))
		asked += 1
		_query.agent_radius = 0.1 * (tick % 4) * grid.cell_size
		grid.debug_radius = grid.cell_size
		await ticks()
	_is_over = true
	var tallies := threads.map(func(thread): return thread.wait_to_finish())
	await soon(func(): return grid.get_pending_request_count() == 0)
	walkers.map(func(walker): walker.stop())
	check_eq(_answers, asked, "the game's requests")
	check_eq(walkers.reduce(func(sum, walker): return sum + results[walker].size(), 0), orders)
	check(orders > WALKERS, "orders are carried out")
	for tally in tallies:
		check(tally.calls > 100 and tally.wrong == [], str(tally.calls, " calls: ", tally.wrong))
		check(not tally.request.is_pending(), "a thread's last request")
	print("@calls ", tallies.map(func(tally): return tally.calls), ", orders ", orders)


func test_a_batch_on_a_thread_holds_up_neither_the_tick_nor_another_query():
	var side := 400
	var random := RandomNumberGenerator.new()
	random.seed = 13
	var terrains := PackedByteArray(range(side * side).map(func(_cell): return random.randi() % 5))
	grid = new_grid()
	add_child(grid)
	grid.load_cells(Rect2i(0, 0, side, side), terrains)
	_query.algorithm = GridQuery.ALGORITHM_ASTAR
	var from := range(150).map(func(index): return point(index + 0.5, 0.5))
	var to := range(150).map(func(index): return point(index + 200.5, side - 0.5))
	var has_begun := Semaphore.new()
	var batch := Thread.new()
	var search := func():
		has_begun.post()
		return grid.find_paths(from, to, _query).size()
	batch.start(search)
	has_begun.wait()
	OS.delay_msec(10)
	var answered := 0
	while batch.is_alive():
		var request = grid.request_path(from[0], from[3])
		grid.find_path(from[answered % 100], from[101])
		await request.completed
		answered += 1
	check_eq(batch.wait_to_finish(), 150)
	check(answered > 5, "%d requests and searches were answered meanwhile" % answered)


func _add_roamer(index: int) -> Node:
	var walker := add_walker(1.5 * index + 1.5, SIDE - 2)
	walker.drive_mode = PathFollower.DRIVE_GRID
	walker.query = _query
	return walker


func _open_point(random: RandomNumberGenerator):
	return point(random.randf_range(2, SIDE - 2), random.randf_range(EDITED_ROWS + 2, SIDE - 2))


func _call_at_random(index: int) -> Dictionary:
	var random := RandomNumberGenerator.new()
	random.seed = index
	var tally := {"calls": 0, "wrong": [], "request": grid.request_path(point(9, 20), point(9, 30))}
	while not _is_over:
		var kind := random.randi() % 8
		if not _is_right(kind, index, random, tally) and kind not in tally.wrong:
			tally.wrong.append(kind)
		tally.calls += 1
	return tally


func _is_right(kind: int, index: int, random: RandomNumberGenerator, tally: Dictionary) -> bool:
	var from = _open_point(random)
	var to = _open_point(random)
	# Each thread has columns of its own, so it must read what it wrote.
	var cell := Vector2i(random.randi() % 16 * THREADS + index, random.randi() % EDITED_ROWS)
	var is_right := false
	match kind:
		0:
			is_right = grid.find_path(from, to, _query).points[-1].distance_to(to) < 0.002 * metre()
		1:
			is_right = grid.find_paths([from, to], [to, from])[1].status == GridPath.STATUS_FOUND
		2:
			is_right = grid.is_reachable(from, to, _query) and grid.is_walkable(to)
		3:
			is_right = grid.is_baked() and grid.region.size.x == SIDE and _query.allow_partial
		4:
			var is_solid := random.randf() < 0.5
			grid.set_cell_solid(cell, is_solid)
			is_right = grid.is_cell_solid(cell) == is_solid
		5:
			grid.set_cell_terrain(cell, 2)
			_query.max_expansions = 0
			is_right = grid.get_cell_terrain(cell) in [0, 2]
		6:
			if not tally.request.is_pending():
				tally.request = grid.request_path(from, to, _query)
			is_right = tally.request != null
		7:
			is_right = grid.save_data(GridData.PART_EDITS).get_parts() == GridData.PART_EDITS
	return is_right
