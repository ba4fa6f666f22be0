extends "levels.gd"
## Generated links on other people's levels and on platforms: whether bodies land their jumps, and
## what searches pay.
##
## GRIDWALK_SEED moves on to other seeds.

const CONFIGS := ["godot_physics", "jolt_levels"]
const SavedLinks := preload("../saved_links.gd")
const LIMITS := {max_drop = 4.0, max_jump_height = 1.5, max_jump_distance = 3.0}
const RADII := [0.2, 0.4, 0.5, 0.9]
## A trip starts and ends up to this far from its link.
const RUN_UP := 2.0
## A body has landed if it stands this near to the end of its link, this soon after the flight.
const NEAR := 0.5
const SETTLING_TICKS := 10
## A body in flight may be this deep in the level.
const GRAZE := 0.02

var _random := RandomNumberGenerator.new()
var _triangles := []
var _areas := PackedFloat32Array()


## The first jump of one body. A follower puts its body on the arc whatever is there, so physics is
## asked in every tick whether that place is free.
class Attempt:
	var follower: PathFollower
	var trip: Array
	var radius: float
	var step: float
	var link := []
	var ticks_since := -1
	var has_struck := false
	var has_landed := false
	var is_over := false
	var place: Vector3

	func begin() -> void:
		follower.jump_started.connect(func(from, to, _time): link = [from, to], CONNECT_ONE_SHOT)
		follower.jump_ended.connect(func(): ticks_since = 0, CONNECT_ONE_SHOT)
		follower.move_to(trip[1])

	func watch() -> void:
		var body: CharacterBody3D = follower.get_parent()
		place = body.position
		if ticks_since >= 0:
			ticks_since += 1
			has_landed = body.is_on_floor() and place.distance_to(link[1]) < NEAR
		elif follower.is_jumping():
			has_struck = _overlaps(body.get_world_3d().direct_space_state)
		is_over = has_struck or has_landed or ticks_since > SETTLING_TICKS

	## Within its radius of either end, what it could step on does not count.
	func _overlaps(space: PhysicsDirectSpaceState3D) -> bool:
		var is_at_end := link.any(func(end): return end.distance_to(place) < radius)
		var bottom := step if is_at_end else GRAZE
		var capsule := CapsuleShape3D.new()
		capsule.radius = radius - GRAZE
		capsule.height = maxf(Level.HEIGHT - GRAZE - bottom, 2 * capsule.radius)
		var asked := PhysicsShapeQueryParameters3D.new()
		asked.shape = capsule
		asked.transform.origin = place + Vector3.UP * (bottom + capsule.height / 2)
		return not space.intersect_shape(asked, 1).is_empty()


func run():
	for level in _level_files().map(Level.read) + [_platforms()]:
		_level = level
		add_child(_level)
		_random.seed = hash([_level.name, OS.get_environment("GRIDWALK_SEED").to_int()])
		var plain := await _baked_grid({}, "bake with no links")
		_grid = await _baked_grid(LIMITS, "bake with links")
		report(_label("links, for all sizes, each way counted"), SavedLinks.ways_of(_grid).size())
		_list_floors()
		_compare_queries(plain)
		plain.free()
		for radius in RADII:
			await _jump(_trips_with_a_jump(radius), radius)
		_grid.free()
		_level.free()


## A level that is all ledges: turned boxes of many heights, on a floor 128 m square.
func _platforms() -> Level:
	var level := Level.new()
	level.name = "platforms"
	_random.seed = 1
	var cube := BoxMesh.new().get_faces()
	level.faces = Transform3D(Basis.from_scale(Vector3(128, 1, 128)), Vector3.DOWN / 2) * cube
	for _box in 400:
		var size := Vector3(_random.randf(), _random.randf(), _random.randf()) * Vector3(5, 3, 5)
		size += Vector3(1.5, 0.4, 1.5)
		var place := Vector3(_random.randf_range(-60, 60), size.y / 2, _random.randf_range(-60, 60))
		var turn := Basis(Vector3.UP, _random.randf() * PI)
		level.faces += Transform3D(turn * Basis.from_scale(size), place) * cube
	level.add_collider()
	return level


func _baked_grid(settings: Dictionary, label: String) -> AStarGrid:
	var grid := _fitted_grid()
	grid.bake_budget_ms = 1000.0
	for property in settings:
		grid.set(property, settings[property])
	add_child(grid)
	await wait_for(grid.baked, 120)
	# This bakes again, with no fit.
	grid.fit_on_bake = false
	var started := Time.get_ticks_usec()
	await wait_for(grid.baked, 120)
	report(_label(label), (Time.get_ticks_usec() - started) / 1000.0, "ms")
	return grid


func _list_floors() -> void:
	_triangles.clear()
	_areas.clear()
	for first in range(0, _level.faces.size(), 3):
		var corners := _level.faces.slice(first, first + 3)
		var normal := (corners[2] - corners[0]).cross(corners[1] - corners[0])
		if normal.normalized().y > 0.7:
			_triangles.append(corners)
			_areas.append(normal.y)


## Spread evenly over the floors where a body has room.
func _places(count: int, radius: float) -> Array[Vector3]:
	var places: Array[Vector3] = []
	while places.size() < count:
		var corners: PackedVector3Array = _triangles[_random.rand_weighted(_areas)]
		var on_side := corners[1].lerp(corners[2], _random.randf())
		var place := corners[0].lerp(on_side, sqrt(_random.randf()))
		if _grid.is_walkable(place, radius):
			places.append(place)
	return places


## Each pair is asked once of each grid, in turns, with the tables ready.
func _compare_queries(plain: AStarGrid) -> void:
	var grids := [plain, _grid]
	var kinds := {"a follower's query": _real_query(), "the default query": GridQuery.new()}
	for kind in kinds:
		var places := _places(400 if quick else 4000, Level.RADIUS)
		for grid in grids:
			grid.find_path(places[0], places[0], kinds[kind])
			optimize(grid)
		var all := Vector2.ZERO
		var walkable := Vector2.ZERO
		for index in range(0, places.size(), 2):
			var times := Vector2.ZERO
			var both_found := true
			for which in [0, 1] if index % 4 == 0 else [1, 0]:
				var started := Time.get_ticks_usec()
				var path: GridPath = grids[which].find_path(
					places[index], places[index + 1], kinds[kind]
				)
				times[which] = Time.get_ticks_usec() - started
				both_found = both_found and path.status == GridPath.STATUS_FOUND
			all += times
			walkable += times if both_found else Vector2.ZERO
		report(_label(kind + ", with links"), all.y / places.size() * 2, "us")
		at_most(_label("    over that with none"), all.y / all.x, 3.0, "x")
		at_most(_label("    the same where a walk exists"), walkable.y / walkable.x, 3.0, "x")


## Trips over different ways of the links that a body of this radius takes.
func _trips_with_a_jump(radius: float) -> Array:
	var sized := query({agent_radius = radius})
	var trips := []
	var ways := SavedLinks.ways_of(_grid)
	while ways:
		var ends: Array = ways.pop_at(_random.randi() % ways.size())
		var way: Vector3 = ((ends[1] - ends[0]) * Vector3(1, 0, 1)).normalized()
		var trip := [_place_near(ends[0], -way, sized), _place_near(ends[1], way, sized)]
		var path := _grid.find_path(trip[0], trip[1], sized)
		var links := path.get_link_indices()
		if links and path.points[links[0]].distance_to(ends[0]) < 0.01:
			trips.append(trip)
		if trips.size() == (100 if quick else 300):
			break
	return trips


## A place on the floor of [param end], more or less along [param way] from it.
func _place_near(end: Vector3, way: Vector3, sized: GridQuery) -> Vector3:
	for _try in 8:
		var offset := way.rotated(Vector3.UP, _random.randf_range(-1.3, 1.3))
		var path := _grid.find_path(end, end + offset * _random.randf_range(0.5, RUN_UP), sized)
		if path.status == GridPath.STATUS_FOUND and path.get_links().is_empty():
			return path.points[-1]
	return end


func _jump(trips: Array, radius: float):
	var label := _label("radius %.1f, " % radius)
	report(label + "different jumps", trips.size())
	if trips.is_empty():
		check(radius > Level.RADIUS, label + "no path has a jump")
		return
	var attempts := trips.map(
		func(trip):
			var attempt := Attempt.new()
			attempt.trip = trip
			attempt.radius = radius
			attempt.step = _grid.max_step
			attempt.follower = _add_walker(trip[0], radius)
			return attempt
	)
	await ticks(30)
	attempts.map(func(attempt): attempt.begin())
	var going := attempts.duplicate()
	for _tick in 60 * Engine.physics_ticks_per_second:
		await ticks()
		for attempt in going:
			attempt.watch()
			if attempt.is_over:
				attempt.follower.get_parent().free()
		going = going.filter(func(attempt): return not attempt.is_over)
		if going.is_empty():
			break
	going.map(func(attempt): attempt.follower.get_parent().free())
	var missed := attempts.filter(func(attempt): return not attempt.has_landed)
	for attempt in missed.slice(0, 12):
		var facts := [
			attempt.trip[0], attempt.trip[1], attempt.link, attempt.place, attempt.has_struck
		]
		tell("figure", "    from %.2v to %.2v by %s: ends at %.2v, struck: %s" % facts)
	at_least(label + "landed", 100.0 - 100.0 * missed.size() / attempts.size(), 99.0, "%")
