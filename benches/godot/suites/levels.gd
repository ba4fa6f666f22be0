extends "../search_suite.gd"
## Other people's 3D levels with the default cells, beside the engine's mesh with cells of 0.1 m.

const SETTINGS := {
	"jolt_levels":
	{
		"physics/3d/physics_engine": "Jolt Physics",
		"navigation/3d/warnings/navmesh_edge_merge_errors": false,
	}
}
const TIME_LIMIT := 3000
const Level := preload("../level.gd")
const PAIRS := 200

var _level: Level
var _grid: AStarGrid


func run():
	for path in _level_files():
		_level = Level.read(path)
		_grid = _fitted_grid()
		add_child(_level)
		add_child(_grid)
		await wait_for(_grid.baked, 60)
		await _level.bake_mesh(_grid)
		await _walk(_find(_level.connected_paths(PAIRS, 1)))
		_time_queries()
		_grid.free()
		_level.free()


func _level_files() -> Array:
	var folder := OS.get_environment("GRIDWALK_LEVELS")
	if not check(folder != "", "this suite needs levels: pass --levels DIR"):
		return []
	var files := Array(DirAccess.get_files_at(folder))
	files = files.filter(func(file): return file.get_extension().to_lower() == "obj")
	check(files, "%s holds no OBJ file" % folder)
	return files.map(func(file): return folder.path_join(file))


func _fitted_grid() -> AStarGrid:
	var grid := AStarGrid.new()
	grid.fit_on_bake = true
	grid.path_cache_size = 0
	grid.position = _level.faces[0].round()
	return grid


static func _flat_length(points: PackedVector3Array) -> float:
	var length := 0.0
	for index in range(1, points.size()):
		length += ((points[index] - points[index - 1]) * Vector3(1, 0, 1)).length()
	return length


func _label(text: String) -> String:
	return "%s: %s" % [_level.name, text]


func _real_query() -> GridQuery:
	var real := GridQuery.new()
	real.agent_radius = Level.RADIUS
	return real


## Returns the paths that were found.
func _find(mesh_paths: Array[PackedVector3Array]) -> Array[PackedVector3Array]:
	check_eq(mesh_paths.size(), PAIRS, _label("pairs that the mesh connects"))
	var found: Array[PackedVector3Array] = []
	var ratios := []
	for theirs in mesh_paths:
		var path := _grid.find_path(theirs[0], theirs[-1], _real_query())
		if path.status == GridPath.STATUS_FOUND:
			found.append(path.points)
			ratios.append(_flat_length(path.points) / _flat_length(theirs))
		else:
			var facts := [theirs[0], theirs[-1], _why_missed(theirs[0], theirs[-1])]
			tell("figure", "    missed %.2v to %.2v: %s" % facts)
	at_least(_label("found"), 100.0 * found.size() / mesh_paths.size(), 97.0, "%")
	at_most(_label("median length over the mesh's"), median(ratios), 1.02, "x")
	report(_label("99th percentile of that"), percentile_99(ratios), "x")
	return found


func _why_missed(from: Vector3, to: Vector3) -> String:
	var narrower := _real_query()
	var points := _grid.find_path(from, to, narrower).points
	var text := "it stops %.2f m short" % (points[-1] if points else from).distance_to(to)
	while narrower.agent_radius > 0.025:
		narrower.agent_radius -= 0.02
		if _grid.find_path(from, to, narrower).status == GridPath.STATUS_FOUND:
			var place := "on the way" if _grid.is_walkable(to, Level.RADIUS) else "at the goal"
			return "%s; the room %s is for a radius of %.2f" % [text, place, narrower.agent_radius]
	return text + "; no body gets there"


func _walk(paths: Array[PackedVector3Array]):
	var results := {}
	var longest := 0.0
	var bodies := []
	for index in paths.size():
		var follower := _add_walker(paths[index][0])
		follower.finished.connect(func(result): results[index] = result)
		follower.move_to(paths[index][-1])
		longest = maxf(longest, _flat_length(paths[index]) / follower.speed)
		bodies.append(follower.get_parent())
	for tick in int((3.0 * longest + 10.0) * Engine.physics_ticks_per_second):
		await ticks()
		if results.size() == paths.size():
			break
	var walked := 0
	for index in paths.size():
		var place: Vector3 = bodies[index].position
		var result: int = results.get(index, -1)
		if result == PathFollower.RESULT_ARRIVED and place.distance_to(paths[index][-1]) < 0.6:
			walked += 1
		else:
			var facts := [paths[index][0], paths[index][-1], result, place]
			tell("figure", "    not walked %s to %s: result %d at %s" % facts)
		bodies[index].free()
	at_least(_label("walked to the end"), 100.0 * walked / paths.size(), 99.0, "%")


## Walkers pass through each other, so that all can go at once.
func _add_walker(feet: Vector3, radius := Level.RADIUS) -> PathFollower:
	var collider := CollisionShape3D.new()
	collider.shape = CapsuleShape3D.new()
	collider.shape.radius = radius
	collider.shape.height = Level.HEIGHT
	collider.position.y = Level.HEIGHT / 2
	var follower := PathFollower.new()
	follower.avoidance_enabled = false
	var body := CharacterBody3D.new()
	body.collision_layer = 0
	body.position = feet + Vector3.UP * 0.2
	body.add_child(collider)
	body.add_child(follower)
	add_child(body)
	return follower


## Each pair is asked once of each kind, in turns, and only pairs that both kinds connect count.
func _time_queries() -> void:
	var kinds := [query(), _real_query()]
	var paths := _level.connected_paths(PAIRS if quick else 5 * PAIRS, 2)
	for kind in kinds:
		_grid.find_path(paths[0][0], paths[0][-1], kind)
	optimize(_grid)
	var totals := Vector2.ZERO
	var counted := 0
	for index in paths.size():
		var times := Vector2.ZERO
		var both_found := true
		for which in [index % 2, 1 - index % 2]:
			var started := Time.get_ticks_usec()
			var path := _grid.find_path(paths[index][0], paths[index][-1], kinds[which])
			both_found = path.points.size() > 0 and both_found
			times[which] = Time.get_ticks_usec() - started
		totals += times if both_found else Vector2.ZERO
		counted += int(both_found)
	report(_label("the plain query"), totals.x / counted, "us")
	at_most(_label("a follower's query over the plain one"), totals.y / totals.x, 2.0, "x")
