extends BenchSuite
## 200 agents with goals of their own on the public crowd maps (Stern et al., 2019).

const TIME_LIMIT := 600
const Map := preload("../maps.gd")
const MAPS := ["warehouse-10-20-10-2-1", "warehouse-20-40-10-2-2", "room-64-64-8"]
const AGENTS := 200
const RADIUS := 0.2
const SPEED := 4.0
## A follower may brush a wall by 2% of its radius.
const CLEARANCE := RADIUS * 0.97


func run():
	if check(maps_dir != "", "pass --maps DIR"):
		for map_name in MAPS:
			await _walk(Map.read(maps_dir.path_join("crowds"), map_name, AGENTS, false))


func _walk(map: Map):
	var grid := AStarGrid.new()
	grid.bake_on_ready = false
	grid.cell_size = 1.0
	grid.fixed_delivery_ticks = 1
	add_child(grid)
	grid.load_cells(map.region(), map.terrains)
	var query := GridQuery.new()
	query.agent_radius = RADIUS
	var longest := 0.0
	var results := []
	var bodies := []
	for index in AGENTS:
		var start := grid.cell_to_world(map.starts[index])
		var goal := grid.cell_to_world(map.goals[index])
		longest = maxf(longest, grid.find_path(start, goal, query).length / SPEED)
		bodies.append(_send(grid, start, goal, results))

	var seconds := 0.0
	var nearest := INF
	var in_walls := 0
	while results.size() < AGENTS and seconds < 4.0 * longest:
		await ticks()
		seconds += 1.0 / Engine.physics_ticks_per_second
		var places := PackedVector2Array()
		for body in bodies:
			places.append(Vector2(body.position.x, body.position.z))
			if body.velocity != Vector3.ZERO and _touches_wall(map, places[-1]):
				in_walls += 1
		nearest = minf(nearest, _least_distance(places))

	var arrived := 100.0 * results.count(PathFollower.RESULT_ARRIVED) / AGENTS
	at_least("%s: arrived within 4 longest walks" % map.name, arrived, 99.0, "%")
	report("%s: time until the last finished" % map.name, seconds / longest, "walks")
	at_most("%s: ticks spent in a wall" % map.name, in_walls, 0.0)
	report("%s: worst overlap" % map.name, maxf(2.0 * RADIUS - nearest, 0.0) * 1000.0, "mm")
	grid.free()


func _send(level: Node, start: Vector3, goal: Vector3, results: Array) -> Node:
	var body := CharacterBody3D.new()
	var follower := PathFollower.new()
	follower.drive_mode = PathFollower.DRIVE_GRID
	follower.radius = RADIUS
	follower.speed = SPEED
	follower.finished.connect(results.append)
	body.position = start
	body.add_child(follower)
	level.add_child(body)
	follower.move_to(goal)
	return body


func _touches_wall(map: Map, place: Vector2) -> bool:
	for offset in [Vector2(-1, -1), Vector2(-1, 1), Vector2(1, -1), Vector2(1, 1)]:
		var cell: Vector2 = (place + offset * CLEARANCE).floor()
		var gap := place.clamp(cell, cell + Vector2.ONE).distance_to(place)
		if gap < CLEARANCE and map.terrain(Vector2i(cell)) == 0:
			return true
	return false


## Exact wherever two bodies touch.
func _least_distance(places: PackedVector2Array) -> float:
	places.sort()
	var least := INF
	for first in places.size():
		for second in range(first + 1, places.size()):
			if places[second].x - places[first].x > 2.0 * RADIUS:
				break
			least = minf(least, places[first].distance_to(places[second]))
	return least
