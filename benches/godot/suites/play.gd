extends BenchSuite
## A scripted minute of play in one corner of a small world and of a large one. The worst frame
## should not depend on how much world lies beyond.

const TickClock := preload("../tick_clock.gd")
const TICKS := 3600
const CELL := 16.0
## The side of the corner that is played in, in cells.
const ARENA := 256
const ROOM := 32
const MUD := 2
const MOST_WALKERS := 60

var _random := RandomNumberGenerator.new()
var _level: Node2D
var _grid: AStarGridNode2D
var _walkers: Array[Node] = []


func run():
	var worst := {256: [], 2048: []}
	# The least of the runs, since a frame can also be slow through no fault of the game.
	for _turn in 1 if quick else 3:
		for side in worst:
			worst[side].append(await _play(side))
	for side in worst:
		var least: Array = worst[side].min()
		report("the worst frame at %d x %d (%s)" % [side, side, least[1]], least[0], "us")
	at_most("2048 over 256", float(worst[2048].min()[0]) / worst[256].min()[0], 2.0, "x")


## The most microseconds that one frame spent in calls and in Gridwalk's tick, and what it did.
func _play(side: int) -> Array:
	_random.seed = 7
	await _build(side)
	var events := [_ask_with_new_size, _change_cost, _swing_door, _refresh_crate, _spawn]
	var clock := TickClock.new()
	var frames := []
	await ticks()
	_level.add_child(clock)
	for tick in TICKS:
		var started := Time.get_ticks_usec()
		var event: Callable = events[floori(tick / 12.0) % events.size()]
		if tick % 12 == 0:
			event.call()
		frames.append([Time.get_ticks_usec() - started, str(event.get_method()).substr(1)])
		await ticks()
		# The workers get some of the time that a game would spend waiting for its next frame.
		OS.delay_usec(2000)
	check_eq(clock.times.size(), TICKS, "each tick is timed")
	for tick in clock.times.size():
		frames[tick][0] += clock.times[tick]
	_level.free()
	_walkers.clear()
	return frames.max()


func _build(side: int) -> void:
	_level = Node2D.new()
	add_child(_level)
	for line in range(ROOM, side, ROOM):
		for start in range(0, side, ROOM):
			var along := (start + ROOM / 2.0) * CELL
			_add_box(Vector2(line * CELL, along), Vector2(1, ROOM - 8) * CELL)
			_add_box(Vector2(along, line * CELL), Vector2(ROOM - 8, 1) * CELL)
	var mud := GridArea2D.new()
	mud.terrain = MUD
	mud.position = Vector2.ONE * ARENA * CELL / 2.0
	mud.size = Vector2.ONE * ROOM * CELL
	_level.add_child(mud)
	_grid = AStarGridNode2D.new()
	_grid.cell_size = CELL
	_grid.region = Rect2i(0, 0, side, side)
	_level.add_child(_grid)
	await wait_for(_grid.baked, 120.0)


func _add_box(centre: Vector2, size: Vector2) -> void:
	var block := StaticBody2D.new()
	var collider := CollisionShape2D.new()
	collider.shape = RectangleShape2D.new()
	collider.shape.size = size
	block.add_child(collider)
	block.position = centre
	_level.add_child(block)


## Inside a room.
func _place() -> Vector2:
	var room := Vector2(_random.randi() % ARENA, _random.randi() % ARENA) / ROOM
	var inside := Vector2(_random.randf_range(0.2, 0.8), _random.randf_range(0.2, 0.8))
	return (room.floor() + inside) * ROOM * CELL


func _ask_with_new_size() -> void:
	var query := GridQuery.new()
	query.agent_radius = _random.randf_range(0.3, 2.0) * CELL
	var from := _place()
	var to := from.move_toward(_place(), ROOM * CELL)
	if _grid.is_reachable(from, to, query):
		check_eq(_grid.find_path(from, to, query).status, GridPath2D.STATUS_FOUND)


func _change_cost() -> void:
	_grid.set_terrain_cost(MUD + _random.randi() % 2, _random.randi_range(1, 4))
	var from := _place()
	_grid.find_path(from, from.move_toward(_place(), ROOM * CELL))


func _swing_door() -> void:
	var middle := Vector2i(_random.randi_range(1, 7), _random.randi_range(1, 7)) * ROOM
	var is_shut := not _grid.is_cell_solid(middle)
	for offset in range(-4, 4):
		_grid.set_cell_solid(middle + Vector2i(0, offset), is_shut)


func _refresh_crate() -> void:
	var centre := _place()
	_add_box(centre, Vector2.ONE * CELL * 1.5)
	_grid.refresh_region(Rect2(centre, Vector2.ZERO).grow(2.0 * CELL))


func _spawn() -> void:
	if _walkers.size() == MOST_WALKERS:
		_walkers.pop_front().get_parent().queue_free()
	var body := Node2D.new()
	var follower := PathFollower2D.new()
	follower.radius = _random.randi_range(5, 20)
	body.position = _place()
	body.add_child(follower)
	_level.add_child(body)
	follower.move_to(_place())
	_walkers.append(follower)
