extends "../follow/follow_case.gd"
## Runs a seeded level that never rests. `cargo xtask soak` runs it for far longer.

const SETTINGS := {"2d": {}, "3d": {}}
const TIME_LIMIT := 180
const WARM_UP := 60
const SHORT_RUN := 1500
const MEGABYTE := 1 << 20

var _random := RandomNumberGenerator.new()
var _tick := 0
var _walkers: Array[Walker] = []
var _orders := 0
var _results := {}
var _faults := []


class Walker:
	var follower: Node
	var body: Node
	var open_orders := 0
	var ticks_buried := 0


func soak() -> void:
	var wanted := OS.get_environment("GRIDWALK_SOAK_TICKS")
	var length := wanted.to_int() if wanted else SHORT_RUN
	_random.seed = 9
	# The engine makes a few objects of its own the first time that a level needs them.
	var objects := []
	var memory := []
	for span in [WARM_UP, WARM_UP, length]:
		memory = await _live(span)
		objects.append(Performance.get_monitor(Performance.OBJECT_COUNT))
	var finished: int = _results.values().reduce(func(sum, count): return sum + count, 0)
	check_eq(finished, _orders, "one finished for each order")
	check(_results.get(PathFollower.RESULT_ARRIVED, 0) > _orders * 0.1, "few arrive: %s" % _results)
	check_eq(objects[-1], objects[-2], "objects")
	var warm: float = memory.slice(0, floori(memory.size() / 3.0) + 1).max()
	check(memory[-1] < warm + 4.0, "megabytes: %s" % [memory])
	var figures := [config, _tick, _orders, _results, warm, memory[-1]]
	tell("figure", "  %s: %d ticks, %d orders %s; %.1f MB warm, %.1f MB at the end" % figures)


## Builds the level, runs it and frees it. Returns the megabytes in use along the way.
func _live(length: int) -> Array:
	_results.clear()
	_tick = 0
	_orders = 0
	await _build_level()
	var memory := []
	while _tick < length and _faults.is_empty():
		_stir()
		await ticks()
		_tick += 1
		_inspect()
		_count_orders()
		if _tick % maxi(1, floori(length / 30.0)) == 0:
			memory.append(_megabytes())
	check_eq(_faults, [], "at tick %d" % _tick)
	_walkers.clear()
	get_children().map(func(child): child.queue_free())
	await ticks(5)
	return memory


func _build_level() -> void:
	pass


## Before each tick.
func _stir() -> void:
	pass


## After each tick. It adds to [member _faults].
func _inspect() -> void:
	pass


## A goal.
func _near(walker: Walker) -> Variant:
	var place := place_of(walker.follower) + Vector2.from_angle(_random.randf() * TAU) * 10
	return point(place.x, place.y)


func _enlist(body: Node, drive_mode: int) -> Walker:
	var walker := Walker.new()
	walker.body = body
	walker.follower = PathFollower2D.new() if is_2d() else PathFollower.new()
	walker.follower.drive_mode = drive_mode
	walker.follower.finished.connect(_on_finished.bind(walker))
	body.add_child(walker.follower)
	_walkers.append(walker)
	_order(walker, "move_to", _near(walker))
	return walker


func _count_orders() -> void:
	for walker in _walkers:
		if signi(walker.open_orders) != int(walker.follower.has_order()):
			_faults.append("%d orders are open at %s" % [walker.open_orders, walker.body.position])


func _order(walker: Walker, method: String, goal: Variant) -> void:
	_expect_result(walker)
	walker.follower.call(method, goal)


func _expect_result(walker: Walker) -> void:
	_orders += 1
	walker.open_orders += 1
	walker.follower.steer(Vector2.ZERO)


func _on_finished(result: int, walker: Walker) -> void:
	_results[result] = _results.get(result, 0) + 1
	walker.open_orders -= 1
	var goes_on := result != PathFollower.RESULT_CANCELLED and _random.randf() < 0.7
	if goes_on and not walker.body.is_queued_for_deletion():
		_order(walker, "move_to", _near(walker))


## The process's resident memory, less mapped files, where the system tells it. Elsewhere, what the
## engine and the grid count.
func _megabytes() -> float:
	if OS.get_name() == "Linux":
		var pages := FileAccess.open("/proc/self/statm", FileAccess.READ).get_line().split(" ")
		return (pages[1].to_float() - pages[2].to_float()) * 4096 / MEGABYTE
	var bytes: Array = grid.get_memory_usage().values()
	return bytes.reduce(func(sum, part): return sum + part, OS.get_static_memory_usage()) / MEGABYTE


func _any(choices: Array) -> Variant:
	return choices[_random.randi() % choices.size()]
