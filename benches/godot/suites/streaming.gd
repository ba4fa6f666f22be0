extends BenchSuite
## Slides beside whole bakes, and a long walk over chunks that come and go.

const TickClock := preload("../tick_clock.gd")
## In metres.
const CHUNK := 16.0
const BOXES_PER_CHUNK := 6
const FOLLOWERS := 200
const SPEED := 12.0

var _level: Node3D
var _grid: AStarGrid
var _chunks := {}
var _floor := BoxShape3D.new()
var _box := BoxShape3D.new()
var _frame_started := 0
var _waited := 0
var _bake_times := PackedInt32Array()


func run():
	OS.low_processor_usage_mode_sleep_usec = 0
	_floor.size = Vector3(CHUNK, 1, CHUNK)
	_box.size = Vector3(2.5, 4, 1.5)
	for side in [128, 400, 1024]:
		await _time_slides(side)
	await _walk(1000.0 if quick else 10_000.0)


func _build(side: int) -> void:
	_chunks.clear()
	_level = Node3D.new()
	add_child(_level)
	_grid = AStarGrid.new()
	_grid.region = Rect2i().grow(side >> 1)
	_level.add_child(_grid)


func _add_chunk(at: Vector2i) -> void:
	var random := RandomNumberGenerator.new()
	random.seed = hash(at)
	var body := StaticBody3D.new()
	for index in BOXES_PER_CHUNK + 1:
		var collider := CollisionShape3D.new()
		collider.shape = _box if index else _floor
		collider.position = Vector3(CHUNK / 2, -0.5, CHUNK / 2)
		if index:
			collider.position = Vector3(random.randf() * CHUNK, 2, random.randf() * CHUNK)
			collider.rotation.y = random.randf() * PI
		body.add_child(collider)
	body.position = Vector3(at.x, 0, at.y) * CHUNK
	_level.add_child(body)
	_chunks[at] = body


## Frees those that are further than [param reach] chunks, and adds up to [param most] of the rest.
func _stream(middle: Vector3, reach: int, most: int) -> void:
	var area := Rect2i(Vector2i((Vector2(middle.x, middle.z) / CHUNK).floor()), Vector2i.ONE)
	for at in _chunks.keys():
		if not area.grow(reach + 1).has_point(at):
			_chunks[at].queue_free()
			_chunks.erase(at)
	area = area.grow(reach)
	for x in range(area.position.x, area.end.x):
		for z in range(area.position.y, area.end.y):
			if most > 0 and not Vector2i(x, z) in _chunks:
				_add_chunk(Vector2i(x, z))
				most -= 1


## From the call until the cells are there, with frames unthrottled.
func _time_slides(side: int) -> void:
	_build(side)
	# The default region would bring a warning that the level is larger.
	_grid.region.position.x += 8
	_grid.table_memory_mb = 0.001
	_stream(Vector3.ZERO, ceili(side * 0.5 * 0.7 / CHUNK), 1 << 30)
	await wait_for(_grid.baked, 60.0)
	var times := [[], []]
	for turn in 4 if quick else 12:
		for is_slide in [false, true]:
			var started := Time.get_ticks_usec()
			if is_slide:
				_grid.region.position[turn % 2] += (side >> 3) * (1 if turn % 4 < 2 else -1)
			else:
				_grid.bake()
			await wait_for(_grid.baked, 60.0)
			times[int(is_slide)].append(Time.get_ticks_usec() - started)
	report("a whole bake of %d x %d" % [side, side], median(times[0]) / 1000.0, "ms")
	at_most(
		"a slide by an eighth, over that", float(median(times[1])) / median(times[0]), 0.25, "x"
	)
	_level.free()


## Half are sent to the far end with one order each, and the rest chase those.
func _walk(length: float) -> void:
	_build(256)
	var middle := Node3D.new()
	_level.add_child(middle)
	_grid.follow_target = middle
	_grid.watch_level = true
	_stream(Vector3.ZERO, 5, 1 << 30)
	await wait_for(_grid.baked)
	var results := []
	var bodies := _add_walkers(length, results)
	var clock := TickClock.new()
	_level.add_child(clock)
	_clock_bakes(true)
	var memory := []
	while results.size() < FOLLOWERS / 2.0 and clock.times.size() < 3.0 * 60.0 * length / SPEED:
		await ticks(4)
		var places := bodies.map(func(body): return body.position.x)
		middle.position.x = minf(median(places), places.min() + 30.0)
		_stream(middle.position, 5, 2)
		if middle.position.x > length * (memory.size() + 1) / 10.0 - CHUNK * 4:
			memory.append(_resident_megabytes())
		# The workers get some of the time that a game would spend waiting for its next frame.
		OS.delay_usec(2000)
	_clock_bakes(false)
	var lost := FOLLOWERS / 2.0 - results.count(PathFollower.RESULT_ARRIVED)
	lost += bodies.filter(func(body): return body.position.x < length - 40.0).size()
	at_most("orders lost in %d m" % length, lost, 0.0)
	report("walking time, over a straight line's", clock.times.size() / 60.0 * SPEED / length, "x")
	report("the process after a fifth of the way", memory[1], "MB")
	at_most("its growth by the end", memory[-1] - memory[1], 0.05 * memory[1], "MB")
	for figures in [["baking", Array(_bake_times)], ["the tick", Array(clock.times)]]:
		var all: Array = figures[1]
		report("%s in a frame: median" % figures[0], median(all), "us")
		report("%s in a frame: 99.9th percentile" % figures[0], all[int(all.size() * 0.999)], "us")
		report("%s in a frame: most" % figures[0], all.max(), "us")
	var over := Array(_bake_times).filter(func(time): return time > 1000.0 * _grid.bake_budget_ms)
	at_most("frames with baking over its budget, of %d" % _bake_times.size(), over.size(), 0.0)
	_level.free()


func _add_walkers(length: float, results: Array) -> Array:
	var bodies := []
	for index in FOLLOWERS:
		var body := Node3D.new()
		var follower := PathFollower.new()
		follower.radius = 0.35
		follower.speed = SPEED
		follower.drive_mode = PathFollower.DRIVE_GRID
		follower.finished.connect(results.append)
		body.position = _place_near(Vector3(index % 8 * 2.0, 0, (index >> 3) * 3.0 - 36.0))
		body.add_child(follower)
		_level.add_child(body)
		if index % 2:
			follower.chase_range = 2.0
			follower.chase_finishes = false
			follower.chase(bodies[-1])
		else:
			follower.move_to(_clear_of_boxes(body.position + Vector3.RIGHT * length))
		bodies.append(body)
	return bodies


func _place_near(point: Vector3) -> Vector3:
	while not _grid.is_walkable(point, 0.5):
		point.x -= 0.7
	return point


## Boxes are placed by their chunk's seed, so those at the far end are known before it is built.
func _clear_of_boxes(point: Vector3) -> Vector3:
	var own := Vector2i((Vector2(point.x, point.z) / CHUNK).floor())
	for step in 9:
		var at := own + Vector2i(step % 3 - 1, floori(step / 3.0) - 1)
		var random := RandomNumberGenerator.new()
		random.seed = hash(at)
		for _index in BOXES_PER_CHUNK:
			var centre := Vector3(at.x + random.randf(), 0, at.y + random.randf()) * CHUNK
			random.randf()
			if centre.distance_to(point) < 2.2:
				return _clear_of_boxes(point + Vector3.RIGHT * 0.7)
	return point


## Gridwalk bakes in a handler of `process_frame`, so ours go before and after all the others.
func _clock_bakes(is_on: bool) -> void:
	var frame := get_tree().process_frame
	if not is_on:
		frame.disconnect(_begin_frame)
		frame.disconnect(_end_frame)
		return
	var others := frame.get_connections()
	frame.connect(_begin_frame)
	for other in others:
		frame.disconnect(other.callable)
		frame.connect(other.callable, other.flags)
	frame.connect(_end_frame)


func _begin_frame() -> void:
	_waited = _time_waited()
	_frame_started = Time.get_ticks_usec()


func _end_frame() -> void:
	var elapsed := Time.get_ticks_usec() - _frame_started
	_bake_times.append(maxi(elapsed - (_time_waited() - _waited), 0))


## The microseconds for which the system has had this thread wait for a core.
func _time_waited() -> int:
	var line := FileAccess.open("/proc/thread-self/schedstat", FileAccess.READ).get_line()
	return roundi(line.get_slice(" ", 1).to_float() / 1000.0)


func _resident_megabytes() -> float:
	var pages := FileAccess.open("/proc/self/statm", FileAccess.READ).get_line().get_slice(" ", 1)
	return int(pages) * 4096.0 / 1e6
