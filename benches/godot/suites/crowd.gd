extends BenchSuite
## The whole physics tick of a walking crowd, beside NavigationAgent3D with move_and_slide.
##
## Every crowd has the same bodies, goals and density, and avoids over the same time and range.

const TickClock := preload("../tick_clock.gd")
const CONFIGS := ["godot_physics", "jolt"]
const TIME_LIMIT := 600
const RADIUS := 0.3
const SPEED := 4.0
const SQUARE_METRES_EACH := 8.0
const PILLAR_SPACING := 8
const WARM_UP := 40
const ENGINE_AGENTS := -1

var _side := 0
var _random := RandomNumberGenerator.new()


class EngineWalker:
	extends CharacterBody3D

	var agent := NavigationAgent3D.new()

	func _ready() -> void:
		agent.radius = RADIUS
		agent.max_speed = SPEED
		agent.avoidance_enabled = true
		agent.max_neighbors = 8
		agent.neighbor_distance = 3.0
		agent.time_horizon_agents = 0.6
		agent.velocity_computed.connect(_move)
		add_child(agent)

	func _physics_process(_delta: float) -> void:
		var way := agent.get_next_path_position() - global_position
		agent.velocity = Vector3(way.x, 0.0, way.z).normalized() * SPEED

	func _move(safe: Vector3) -> void:
		var fall := 0.0 if is_on_floor() else velocity.y - 9.8 / 60.0
		velocity = Vector3(safe.x, fall, safe.z)
		move_and_slide()


func run():
	var crowds := {
		"NavigationAgent3D": [1000, ENGINE_AGENTS],
		"DRIVE_GRID": [1000, PathFollower.DRIVE_GRID],
		"DRIVE_PHYSICS": [1000, PathFollower.DRIVE_PHYSICS],
		"DRIVE_GRID, 500 agents": [500, PathFollower.DRIVE_GRID],
		"DRIVE_GRID, 5,000 agents": [5000, PathFollower.DRIVE_GRID],
	}
	var times := {}
	var shares := {}
	# In turns, so that a slow spell of the machine falls on all.
	for _turn in 1 if quick else 7:
		for label in crowds:
			var time := await _measure(crowds[label][0], crowds[label][1], label)
			times.get_or_add(label, []).append(time.x)
			shares.get_or_add(label, []).append(time.y)
	for label in crowds:
		times[label] = median(times[label])
		report("%s, each" % label, times[label], "us")
	var engine: float = times.NavigationAgent3D
	at_least("DRIVE_GRID beside NavigationAgent3D", engine / times.DRIVE_GRID, 5.0, "x")
	at_least("DRIVE_PHYSICS beside NavigationAgent3D", engine / times.DRIVE_PHYSICS, 1.0, "x")
	var growth: float = times["DRIVE_GRID, 5,000 agents"] / times["DRIVE_GRID, 500 agents"]
	report("cost for each agent, 5,000 beside 500, whole tick", growth, "x")
	var few := median(shares["DRIVE_GRID, 500 agents"])
	report("Gridwalk's share for each of 500", few, "us")
	growth = median(shares["DRIVE_GRID, 5,000 agents"]) / few
	at_most("cost for each agent, 5,000 beside 500, own share", growth, 1.5, "x")


## The median tick and Gridwalk's share of it, in microseconds for each agent.
func _measure(count: int, mode: int, label: String) -> Vector2:
	_random.seed = count
	_side = ceili(sqrt(count * SQUARE_METRES_EACH) / PILLAR_SPACING) * PILLAR_SPACING
	var level := _build_level()
	if mode == ENGINE_AGENTS:
		await _bake_mesh(level)
	else:
		await _bake_grid(level)
	var bodies := []
	for spot in _free_spots().slice(0, count):
		bodies.append(_add_walker(level, spot, mode))
	await ticks(WARM_UP)

	var starts := bodies.map(func(body): return body.position)
	var clock := TickClock.new()
	level.add_child(clock)
	var times := []
	for _tick in 60:
		var before := Time.get_ticks_usec()
		await ticks()
		times.append(Time.get_ticks_usec() - before)
	var walked := 0.0
	for index in count:
		walked += bodies[index].position.distance_to(starts[index])
	var pace := walked / count / (times.size() / 60.0)
	check(pace > SPEED * 0.6, "%s walks at only %.2f m/s" % [label, pace])
	var share := median(clock.times)
	level.free()
	return Vector2(median(times), share) / count


func _build_level() -> Node3D:
	var level := Node3D.new()
	add_child(level)
	_add_box(level, Vector3(_side / 2.0, -0.5, _side / 2.0), Vector3(_side + 4, 1, _side + 4))
	for x in range(4, _side, PILLAR_SPACING):
		for z in range(4, _side, PILLAR_SPACING):
			_add_box(level, Vector3(x, 1.5, z), Vector3(2, 3, 2))
	return level


func _add_box(level: Node, centre: Vector3, size: Vector3) -> void:
	var block := StaticBody3D.new()
	var collider := CollisionShape3D.new()
	collider.shape = BoxShape3D.new()
	collider.shape.size = size
	block.add_child(collider)
	block.position = centre
	level.add_child(block)


func _bake_grid(level: Node) -> void:
	var grid := AStarGrid.new()
	grid.region = Rect2i(0, 0, _side * 2, _side * 2)
	grid.searches_per_tick = 1000
	grid.fixed_delivery_ticks = 2
	level.add_child(grid)
	await wait_for(grid.baked, 60.0)
	await soon(grid.is_optimized, "the tables are built", 600)


func _bake_mesh(level: Node) -> void:
	var mesh := NavigationMesh.new()
	var geometry := NavigationMeshSourceGeometryData3D.new()
	mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	NavigationServer3D.parse_source_geometry_data(mesh, geometry, level)
	NavigationServer3D.bake_from_source_geometry_data(mesh, geometry)
	var region := NavigationRegion3D.new()
	region.navigation_mesh = mesh
	level.add_child(region)
	var map: RID = level.get_world_3d().navigation_map
	var is_ready := func():
		return (
			NavigationServer3D.map_get_iteration_id(map) > 0
			and NavigationServer3D.map_get_closest_point_owner(map, Vector3.ONE).is_valid()
		)
	await soon(is_ready, "the navigation map is ready", 600)


func _is_free(x: int, z: int) -> bool:
	return absf(x % PILLAR_SPACING - 3.5) > 2 or absf(z % PILLAR_SPACING - 3.5) > 2


func _free_spots() -> Array:
	var spots := []
	for x in _side:
		for z in _side:
			if _is_free(x, z):
				spots.append([_random.randf(), Vector3(x + 0.5, 0.0, z + 0.5)])
	spots.sort_custom(func(a, b): return a[0] < b[0])
	return spots.map(func(spot): return spot[1])


## At least 20 m away, so that nobody rests while the clock runs.
func _goal_for(start: Vector3) -> Vector3:
	var goal := start
	while goal.distance_to(start) < 20.0 or not _is_free(int(goal.x), int(goal.z)):
		goal = Vector3(_random.randi() % _side + 0.5, 0.0, _random.randi() % _side + 0.5)
	return goal


func _add_walker(level: Node, start: Vector3, mode: int) -> Node:
	var body = EngineWalker.new() if mode == ENGINE_AGENTS else CharacterBody3D.new()
	var collider := CollisionShape3D.new()
	collider.shape = CapsuleShape3D.new()
	collider.shape.radius = RADIUS
	collider.position.y = 1.0
	body.add_child(collider)
	body.collision_layer = 2
	body.position = start
	level.add_child(body)
	if mode == ENGINE_AGENTS:
		body.agent.target_position = _goal_for(start)
	else:
		var follower := PathFollower.new()
		follower.drive_mode = mode
		follower.speed = SPEED
		body.add_child(follower)
		follower.move_to(_goal_for(start))
	return body
