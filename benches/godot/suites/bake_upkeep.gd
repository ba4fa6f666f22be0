extends BenchSuite
## What a baked grid costs to change and to hold.

const MOVES := 2000


func run():
	measure_peer(1024)
	var small := await time_crate(256)
	var large := await time_crate(2048)
	at_most("moving a crate: 2048 x 2048 against 256 x 256", large / small, 2.0, "x")
	await measure_flat(1024)


## Each move is followed by a query beside the crate, which pays for whatever was put off.
func time_crate(side: int) -> float:
	var level := StaticBody3D.new()
	level.add_child(collision_box(Vector3(side, 1, side)))
	level.position = Vector3(side, -1, side) / 2
	add_child(level)
	var crate := AnimatableBody3D.new()
	var obstacle := GridObstacle.new()
	crate.sync_to_physics = false
	crate.add_child(collision_box(Vector3.ONE * 2))
	crate.add_child(obstacle)
	add_child(crate)
	var grid := AStarGrid.new()
	grid.cell_size = 1.0
	grid.region = Rect2i(0, 0, side, side)
	add_child(grid)
	await wait_for(grid.baked, 30.0)
	await optimize(grid)
	var query := GridQuery.new()
	query.agent_radius = 0.5
	var times := []
	var detours := 0
	for move in MOVES:
		var at := Vector3(100.3 + move % 50, 1, 100.4)
		var start := Time.get_ticks_usec()
		crate.position = at
		# Setting this stamps the crate now and not on the next tick, so it can be timed alone.
		obstacle.enabled = true
		var path := grid.find_path(at + Vector3(-4, -1, 0), at + Vector3(4, -1, 0), query)
		times.append(Time.get_ticks_usec() - start)
		detours += int(path.length > 8.5)
		if move % 100 == 0:
			await ticks()
	check_eq(detours, MOVES, "every path goes round the crate")
	var mean: float = times.reduce(func(sum, time): return sum + time) / float(MOVES)
	report("moving a crate and a path round it, %d x %d" % [side, side], mean, "µs")
	if side > 256:
		report("a level 3D floor", grid.get_memory_usage().cells / float(side * side), "B/cell")
	for node in [grid, crate, level]:
		node.free()
	return mean


func optimize(grid) -> void:
	var deadline := Time.get_ticks_msec() + 20000
	while not grid.is_optimized() and Time.get_ticks_msec() < deadline:
		await frames()
	check(grid.is_optimized(), "the tables are built")


func collision_box(size: Vector3) -> CollisionShape3D:
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = size
	return shape


func measure_flat(side: int) -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var terrains := PackedByteArray()
	terrains.resize(side * side)
	for index in terrains.size():
		terrains[index] = int(random.randf() > 0.2)
	var grid := AStarGridNode2D.new()
	add_child(grid)
	grid.load_cells(Rect2i(0, 0, side, side), terrains)
	await optimize(grid)
	for _query in 20:
		var from := Vector2(random.randf(), random.randf()) * side * grid.cell_size
		grid.find_path(from, Vector2.ONE * side * grid.cell_size - from)
	await measure_idle_workers()
	var memory := grid.get_memory_usage()
	var count := float(side * side)
	at_most("a flat grid: cells", memory.cells / count, 8.0, "B/cell")
	report("a flat grid: tables", memory.tables / count, "B/cell")
	report("a flat grid: search scratch", memory.scratch / count, "B/cell")


func measure_idle_workers() -> void:
	OS.delay_msec(100)
	var before := workers_nanoseconds()
	await ticks(600)
	OS.delay_msec(500)
	if check(before > 0, "the workers' time can be read, which needs Linux"):
		var spent := (workers_nanoseconds() - before) / 1e6
		at_most("workers' processor time over 600 idle ticks", spent, 1.0, "ms")


## This asks Linux. Elsewhere it is 0.
static func workers_nanoseconds() -> int:
	var total := 0
	for thread in (
		DirAccess.get_directories_at("/proc/self/task") if OS.has_feature("linux") else []
	):
		var folder: String = "/proc/self/task/" + thread
		if FileAccess.open(folder + "/comm", FileAccess.READ).get_line().begins_with("gridwalk "):
			var times := FileAccess.open(folder + "/schedstat", FileAccess.READ).get_line()
			total += times.get_slice(" ", 0).to_int()
	return total


## First, before anything has been freed that it could use again.
func measure_peer(side: int) -> void:
	var before := resident_bytes()
	var peer := AStarGrid2D.new()
	peer.region = Rect2i(0, 0, side, side)
	peer.update()
	if before > 0:
		var growth := (resident_bytes() - before) / float(side * side)
		report("AStarGrid2D, by the process's growth", growth, "B/cell")


## Release games do not count their memory, so this asks Linux. Elsewhere it is 0.
static func resident_bytes() -> int:
	var status := FileAccess.open("/proc/self/status", FileAccess.READ)
	while status and not status.eof_reached():
		var line := status.get_line()
		if line.begins_with("VmRSS:"):
			return line.to_int() * 1024
	return 0
