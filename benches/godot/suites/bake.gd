extends BenchSuite
## Baking 512 x 512 cells with 2,000 turned boxes, beside the two ways the engine offers.

const CONFIGS := ["godot_physics", "jolt", "threaded"]
const SIDE := 512


func run():
	OS.low_processor_usage_mode_sleep_usec = 0
	build_level()
	await ticks(3)
	var idle := await longest_idle_frame()
	var times := []
	var longest := []
	var reading := []
	var grid: AStarGrid
	var queries := 0.0
	var runs := 4 if quick else 8
	for run_number in runs:
		grid = AStarGrid.new()
		grid.bake_on_ready = false
		grid.cell_size = 1.0
		grid.region = Rect2i(0, 0, SIDE, SIDE)
		add_child(grid)
		var timing := await time_bake(grid)
		times.append(timing.x)
		longest.append(timing.y)
		reading.append(timing.z)
		if run_number == 0:
			check_eq(grid.get_bake_info().colliders, 2001)
			# On two cores, building tables beside a bake would take the main thread's core.
			await soon(grid.is_optimized, "the tables are built", 600)
			report("longest frame of a second bake", (await time_bake(grid)).y, "ms")
			report_memory(grid)
		grid.free()
		# In turns, so that a slow spell of the machine falls on both.
		queries += await time_queries(range(run_number, SIDE, runs))
	var ours: float = median(times)
	report("bake() to baked", ours, "ms")
	report("frames spent reading colliders", median(reading), "frames")
	report("a ray and a sphere query for each cell", queries, "ms")
	at_least("speed-up over the queries", queries / ours, 15.0, "x")
	report("longest frame with no bake", idle, "ms")
	at_most("longest frame of a bake, median of the runs", median(longest), 2.0, "ms")
	report("longest frame of any run", longest.max(), "ms")
	if config == "jolt":
		var mesh := time_navigation_mesh()
		report("navigation mesh with the same cell size", mesh, "ms")
		report("speed-up over the navigation mesh", mesh / ours, "x")


static func now() -> float:
	return Time.get_ticks_usec() / 1000.0


func add_box(size: Vector3, at: Vector3, turn: float) -> void:
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = size
	var body := StaticBody3D.new()
	body.add_child(shape)
	body.position = at
	body.rotation.y = turn
	add_child(body)


func build_level() -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	add_box(Vector3(SIDE, 1, SIDE), Vector3(SIDE, -1, SIDE) / 2, 0)
	for _box in 2000:
		var size := Vector3(random.randf_range(1, 6), 2, random.randf_range(1, 6))
		var at := Vector3(random.randf() * SIDE, 1, random.randf() * SIDE)
		add_box(size, at, random.randf() * TAU)


func longest_idle_frame() -> float:
	var longest := 0.0
	var end := now() + 50.0
	while now() < end:
		var start := now()
		await frames()
		longest = maxf(longest, now() - start)
	return longest


## The whole time, the longest frame with the engine's share, and how many frames had work.
func time_bake(grid: AStarGrid) -> Vector3:
	await frames()
	var start := now()
	var longest := 0.0
	var busy_frames := 0
	grid.bake()
	while grid.is_baking():
		var frame := now()
		await frames()
		longest = maxf(longest, now() - frame)
		busy_frames += int(now() - frame > grid.bake_budget_ms / 2)
	var total := now() - start
	# The grid's own share of a frame runs after this script's.
	return Vector3(total, maxf(longest, await longest_idle_frame()), busy_frames)


func report_memory(grid: AStarGrid) -> void:
	grid.find_path(Vector3.ZERO, Vector3(SIDE - 1, 0, SIDE - 1))
	var cells := float(SIDE * SIDE)
	at_most("cells of this level", grid.get_memory_usage().cells / cells, 32.0, "B/cell")
	var query := GridQuery.new()
	query.agent_radius = 0.4
	grid.is_reachable(Vector3.ZERO, Vector3(SIDE - 1, 0, SIDE - 1), query)
	report("each size of body", grid.get_memory_usage().other_agents / cells, "B/cell")


func time_queries(rows: Array) -> float:
	var ray := PhysicsRayQueryParameters3D.new()
	var sphere := PhysicsShapeQueryParameters3D.new()
	sphere.shape = SphereShape3D.new()
	await ticks(2)
	var space := get_viewport().world_3d.direct_space_state
	var open := 0
	var start := now()
	for z: int in rows:
		for x in SIDE:
			ray.from = Vector3(x + 0.5, 32, z + 0.5)
			ray.to = Vector3(x + 0.5, -16, z + 0.5)
			var hit := space.intersect_ray(ray)
			if hit:
				sphere.transform = Transform3D(Basis.IDENTITY, hit.position + Vector3.UP)
				open += int(space.intersect_shape(sphere, 1).is_empty())
	var cells := SIDE * rows.size()
	check(open > cells * 0.5 and open < cells, "the queries see the level")
	return now() - start


func time_navigation_mesh() -> float:
	var mesh := NavigationMesh.new()
	mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	mesh.cell_size = 1.0
	mesh.agent_radius = 1.0
	mesh.agent_height = 2.0
	var source := NavigationMeshSourceGeometryData3D.new()
	var start := now()
	NavigationServer3D.parse_source_geometry_data(mesh, source, self)
	NavigationServer3D.bake_from_source_geometry_data(mesh, source)
	check(mesh.get_polygon_count() > 2000, "the mesh sees the level")
	return now() - start
