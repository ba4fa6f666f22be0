extends "program.gd"


func past_each_limit():
	var level := await running_level(false)
	var grid := level.grid
	var too_many := PackedVector2Array()
	too_many.resize((1 << 20) + 1)
	var started := Time.get_ticks_msec()
	grid.region = Rect2i(0, 0, 8193, 8192)
	grid.region = Rect2i(0, 0, 16_001, 1)
	grid.load_cells(Rect2i(0, 0, 1 << 20, 1 << 20), PackedByteArray([1]))
	grid.load_cells(Rect2i(0, 0, 8192, 8192), PackedByteArray([1]))
	grid.set_cell_solid(Vector2i.ONE, true, 16)
	grid.find_paths(too_many, too_many)
	grid.find_paths_to(too_many, Vector2.ONE)
	level.objects.GridQuery.agent_radius = 65 * grid.cell_size
	grid.find_path(Vector2.ONE, Vector2.ONE, level.objects.GridQuery)
	level.objects.GridQuery.agent_radius = 0
	printerr("@milliseconds ", Time.get_ticks_msec() - started)
	printerr("@region ", grid.region, " ", grid.is_baked())
	level.free()


func past_the_queues_limit():
	var grid := AStarGridNode2D.new()
	var accepted := 0
	while grid.request_path(Vector2.ZERO, Vector2.ONE) != null:
		accepted += 1
	printerr("@accepted ", accepted)
	grid.free()


func a_grid_of_4096_squared():
	var grid := _huge_grid()
	var path := grid.find_path(Vector2(0.5, 0.5), Vector2(4095.5, 0.5))
	printerr("@path ", path.status, " ", path.cost)
	grid.free()


func _huge_grid() -> AStarGridNode2D:
	var terrains := PackedByteArray()
	terrains.resize(4096 * 4096)
	terrains.fill(1)
	var grid := AStarGridNode2D.new()
	grid.cell_size = 1.0
	grid.load_cells(Rect2i(0, 0, 4096, 4096), terrains)
	return grid


## With tables building, a bake under way, and searches that each cover millions of cells.
func quitting_with_work_queued():
	var level := await running_level(true)
	level.grid.region = Rect2i(0, 0, 4096, 4096)
	level.follower.radius = 0.2
	level.grid.cell_size = 0.004
	var grid := _huge_grid()
	root.add_child(grid)
	for y in 4095:
		grid.set_cell_solid(Vector2i(4000, y), true)
	var slow := GridQuery.new()
	slow.algorithm = GridQuery.ALGORITHM_ASTAR
	for index in 20_000:
		grid.request_path(Vector2(3990, index % 100), Vector2(4010, 0), slow)
	await ticks(5)
	OS.delay_msec(200)
	printerr("@quitting ", Time.get_unix_time_from_system())


func loading_in_the_background():
	for is_3d in [true, false]:
		var level: Node = await running_level(is_3d)
		level.grid.data = level.grid.save_data()
		level.objects.GridQuery.agent_radius = 0.25
		level.set_script(null)
		level.find_children("*", "", true, false).map(func(node): node.owner = level)
		var scene := PackedScene.new()
		scene.pack(level)
		var file := "user://background_%s.scn" % is_3d
		ResourceSaver.save(scene, file)
		level.free()

		ResourceLoader.load_threaded_request(file, "", true, ResourceLoader.CACHE_MODE_IGNORE)
		var loaded: PackedScene = ResourceLoader.load_threaded_get(file)
		var thread := Thread.new()
		thread.start(
			func():
				loaded.instantiate().free()
				return loaded.instantiate()
		)
		var copy: Node = thread.wait_to_finish()
		root.add_child(copy)
		var follower := copy.find_child("PathFollower*")
		follower.move_to(follower.get_parent().position * 2.5)
		printerr("@result ", await follower.finished, " ", follower.query.agent_radius)
		copy.queue_free()
		await process_frame


## Two threads ask while the game edits the grid and walks on it.
func queries_from_threads():
	var level := await running_level(true)
	var ask := func():
		var found := 0
		for _each in 3000:
			var path = level.grid.find_path(
				level.at(1, 1), level.at(8, 14), level.objects.GridQuery
			)
			found += int(path.status == GridPath.STATUS_FOUND)
		return found
	var threads := [Thread.new(), Thread.new()]
	threads.map(func(thread): thread.start(ask))
	while threads.any(func(thread): return thread.is_alive()):
		level.grid.set_cell_solid(Vector2i(4, 8), Engine.get_physics_frames() % 2 == 0)
		await physics_frame
	printerr("@found ", threads.map(func(thread): return thread.wait_to_finish()))
	level.free()
