extends "levels.gd"
## A stick held in one seeded direction, on other people's levels and on platforms with crates near
## their edges. Each run is made by three bodies: plain, assisted, and assisted with guard_ledges.
##
## GRIDWALK_SCENES picks levels, as in "dungeon,platforms". GRIDWALK_SEED moves on to other seeds.

const Stage := preload("motion/stage.gd")
const WAYS := {"plain": {"assist_strength": 0.0}, "assisted": {}, "guarded": {"guard_ledges": true}}
const PLATFORMS := 10
const LANDING_TICKS := 30
const HELD_TICKS := 240
## After the release, so that a body that has just left an edge has time to fall.
const RELEASED_TICKS := 45
## A fall drops further than this without touching the floor.
const DROP := 1.0

var _runs := 100 if quick else 500
var _seed := OS.get_environment("GRIDWALK_SEED").to_int()


class Attempt:
	var follower: PathFollower
	var body: CharacterBody3D
	var stick: Vector2
	var start: Vector3
	var floor_height: float
	var stood := false
	var fell := false
	var gain := 0.0

	func begin() -> void:
		stood = body.is_on_floor()
		start = body.position
		floor_height = start.y
		follower.steer(stick)

	func watch() -> void:
		if body.is_on_floor():
			floor_height = body.position.y
		elif floor_height - body.position.y > DROP:
			fell = true
			body.free()

	func release() -> void:
		gain = (body.position - start).dot(Vector3(stick.x, 0, stick.y))
		follower.steer(Vector2.ZERO)


func run():
	var folder := OS.get_environment("GRIDWALK_LEVELS")
	var names := Array(OS.get_environment("GRIDWALK_SCENES").split(",", false))
	if names.is_empty():
		if check(folder != "", "this suite needs levels: pass --levels DIR"):
			var files := Array(DirAccess.get_files_at(folder))
			files = files.filter(func(file): return file.get_extension() == "obj")
			check(files, "%s holds no OBJ file" % folder)
			names = files.map(func(file): return file.get_basename())
		names.append("platforms")
	for level_name in names:
		var path := folder.path_join(level_name + ".obj")
		if level_name == "platforms":
			_judge_falls(level_name, await _on_platforms())
		elif check(FileAccess.file_exists(path), "there is no level " + path):
			_judge_falls(level_name, await _on_level(path))


func _on_level(path: String) -> Array:
	_level = Level.read(path)
	_grid = AStarGrid.new()
	_grid.fit_on_bake = true
	_grid.position = _level.faces[0].round()
	add_child(_level)
	add_child(_grid)
	await wait_for(_grid.baked, 60)
	await _level.bake_mesh(_grid)
	var places := Array(_level.connected_paths(_runs, _seed)).map(func(points): return points[0])
	var random := RandomNumberGenerator.new()
	random.seed = hash([_level.name, _seed])
	var runs := await _hold_sticks(places, random)
	_grid.free()
	_level.free()
	return runs


func _on_platforms() -> Array:
	var runs := []
	for index in PLATFORMS:
		var stage := Stage.new(hash([index, _seed]), false)
		var size := stage.within(Rect2(9, 6, 9, 8))
		stage.add_floor(size)
		for _crate in 10:
			_add_crate(stage, size)
		add_child(stage)
		await wait_for(stage.grid.baked)
		var inside := Rect2(-size / 2, size).grow(-0.6)
		var places := stage.scatter(roundi(float(_runs) / PLATFORMS), inside, 0.0)
		runs += await _hold_sticks(Array(places).map(stage.to_world), stage.random)
		stage.free()
	check(runs.any(func(each): return each.plain.fell), "plain bodies walk off the platforms")
	return runs


## The gap between a crate and its edge runs from none to twice a body's width.
func _add_crate(stage: Stage, size: Vector2) -> void:
	var side := stage.random.randf_range(0.7, 1.6)
	var reach := size / 2 - Vector2.ONE * side / 2
	var at := stage.within(Rect2(-reach, 2 * reach))
	var axis := stage.random.randi_range(0, 1)
	at[axis] = signf(at[axis]) * (reach[axis] - stage.random.randf_range(0, 4 * Level.RADIUS))
	stage.add_box(at, Vector2.ONE * side, stage.random.randf() * PI)


## Returns an Attempt in each way for each place where the bodies came to stand.
func _hold_sticks(places: Array, random: RandomNumberGenerator) -> Array:
	var runs := []
	var going: Array[Attempt] = []
	for place in places:
		var stick := Vector2.from_angle(random.randf() * TAU)
		runs.append({})
		for way in WAYS:
			var attempt := Attempt.new()
			attempt.follower = _add_walker(place)
			attempt.body = attempt.follower.get_parent()
			attempt.stick = stick
			for key in WAYS[way]:
				attempt.follower.set(key, WAYS[way][key])
			runs[-1][way] = attempt
			going.append(attempt)
	await ticks(LANDING_TICKS)
	for attempt in going:
		attempt.begin()
	for tick in HELD_TICKS + RELEASED_TICKS:
		await ticks()
		for attempt in going:
			if tick == HELD_TICKS:
				attempt.release()
			attempt.watch()
		going = going.filter(func(attempt): return not attempt.fell)
	for attempt in going:
		attempt.body.free()
	return runs.filter(func(each): return each.values().all(func(attempt): return attempt.stood))


func _judge_falls(label: String, runs: Array) -> void:
	at_least(label + ": runs from a standing start", runs.size(), 0.9 * _runs)
	var share := func(counts): return 100.0 * runs.filter(counts).size() / runs.size()
	report(label + ": fall, plain", share.call(func(each): return each.plain.fell), "%")
	report(label + ": fall, assisted", share.call(func(each): return each.assisted.fell), "%")
	var is_misled := func(each): return each.assisted.fell and not each.plain.fell
	_rare(label + ": fall only when assisted", share.call(is_misled))
	for each in runs.filter(is_misled).slice(0, 5):
		tell(
			"figure", "    from %.3v with the stick at %.4v" % [each.plain.start, each.plain.stick]
		)
	report(label + ": distance gained, assisted over plain", _gain(runs, "assisted"), "x")
	var properties := ClassDB.class_get_property_list("PathFollower")
	if check(properties.any(func(each): return each.name == "guard_ledges"), "no guard_ledges"):
		_rare(label + ": fall with guard_ledges", share.call(func(each): return each.guarded.fell))
		report(label + ": distance gained, guarded over plain", _gain(runs, "guarded"), "x")


func _rare(label: String, percent: float) -> void:
	_judge(label, percent, "%", "under 1", percent < 1.0)


## The mean distance along the stick over the plain body's mean, in the runs where neither falls.
func _gain(runs: Array, way: String) -> float:
	var totals := Vector2.ZERO
	for each in runs:
		if not (each[way].fell or each.plain.fell):
			totals += Vector2(each[way].gain, each.plain.gain)
	return totals.x / totals.y
