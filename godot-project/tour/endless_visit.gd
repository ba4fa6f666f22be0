extends Visit
## Follows the gems by taps and clicks, goes on by the stick, and turns back by the keys.

## Anybody below this has fallen off the lowest islet.
const LOWEST := -1.5

var _game: Endless
var _leader: Leader
var _hikers: Array[Node] = []
var _jumps: Dictionary[Node, int] = {}
var _rides: Dictionary[Node, int] = {}
var _places: Dictionary[Node, Vector3] = {}
var _waited_for_lift := {}
var _posed := {}
var _results: Array[int] = []
var _chases_ended := 0
var _slides := 0
var _mishaps := 0
var _most_chunks := 0


func _physics_process(_delta: float) -> void:
	if not is_instance_valid(_game) or not _game.is_inside_tree():
		return
	# With no display, game time would run ahead of the bake.
	if _game.grid.is_baking():
		OS.delay_msec(5)
	_most_chunks = maxi(_most_chunks, _game.chunks.size())
	for hiker: Hiker in _hikers:
		var was_fetched := hiker.position.distance_to(_places[hiker]) > 1.0
		_mishaps += int(was_fetched or hiker.position.y < LOWEST)
		_places[hiker] = hiker.position
		var is_waiting := hiker.follower.get_state() == PathFollower.STATE_WAITING_FOR_LINK
		if is_waiting and _is_by_a_lift(hiker):
			_waited_for_lift[hiker] = true
		var arm: Node3D = hiker.get_node(^"Figure/Torso/RightArm")
		if hiker.follower.is_jumping() and arm.rotation.x > 2.0:
			_posed[hiker] = true


func _play(game: Endless) -> void:
	_game = game
	_leader = game.leader
	if not check(await until_baked(game.grid), "the grid bakes the first chunks"):
		return
	_listen()
	var first := game.chunks[0].get_instance_id()
	var first_islands := _get_islands(game.chunks[0])
	await _follow_the_gems()
	check(not is_instance_id_valid(first), "the first chunk has been freed")
	check(not game.grid.is_walkable(Vector3.ZERO), "and the grid has left it behind")
	await _steer()
	await _turn_back()
	check(_get_islands(game.chunks[0]) == first_islands, "the first chunk is back as it was")
	check(_most_chunks <= 4, "there were never more than %d chunks" % _most_chunks)
	check(_mishaps == 0, "nobody fell, or had to be fetched")
	(game.companions[0] as Hiker).position.x += Endless.MAX_LAG + 10.0
	check(await until(_is_together, 10.0), "a companion that is put far away is fetched")
	_leader.position.z += 25.0
	await wait(2.0)
	check(game.grid.is_walkable(_leader.position), "so is a leader who is dropped in the sea")
	check(_chases_ended == 0, "no companion has lost its order")


func _listen() -> void:
	_hikers.assign(_game.companions + [_leader])
	for hiker: Hiker in _hikers:
		_jumps[hiker] = 0
		_rides[hiker] = 0
		_places[hiker] = hiker.position
		hiker.follower.jump_ended.connect(func() -> void: _jumps[hiker] += 1)
		hiker.follower.ride_ended.connect(func(_lift: Node) -> void: _rides[hiker] += 1)
	for companion: Hiker in _game.companions:
		companion.follower.finished.connect(func(_result: int) -> void: _chases_ended += 1)
	_leader.follower.finished.connect(func(result: int) -> void: _results.append(result))
	_game.grid.region_moved.connect(func(_region: Rect2i, _old: Rect2i) -> void: _slides += 1)


func _follow_the_gems() -> void:
	var taps := 0
	while _game.distance < 110.0 and taps < 20:
		# Whoever has missed a lift gets time for its next trip.
		await until(_is_together.bind(10.0), 20.0)
		await wait(0.6)
		var at := _game.camera.unproject_position(_find_next_gem())
		if taps % 2 == 0:
			await tap(at)
		else:
			hold_mouse(at, true)
			hold_mouse(at, false)
		taps += 1
		await until(func() -> bool: return not _leader.follower.has_order(), 30.0)
	check(_game.distance >= 110.0 and _slides >= 5, "%d m in %d slides" % [_game.distance, _slides])
	var arrivals := _results.count(PathFollower.RESULT_ARRIVED)
	check(arrivals == taps and _results.size() == taps, "%d of %d taps arrive" % [arrivals, taps])
	check(_game.gems_taken >= taps, "each takes a gem: " + hud.status.text)
	check(await until(_is_together, 25.0), "the companions catch up")
	for hiker: Hiker in _hikers:
		var counts := [hiker.name, _jumps[hiker], _rides[hiker]]
		check(_jumps[hiker] >= 8 and _rides[hiker] >= 2, "%s: %d jumps, %d rides" % counts)
	check(_posed.size() == _hikers.size(), "all strike the pose in a jump")
	check(not _waited_for_lift.is_empty(), "%d have waited for a lift" % _waited_for_lift.size())


func _steer() -> void:
	var stick: Control = _game.get_node(^"Controls/Stick")
	var jumps := _jumps[_leader]
	var rides := _rides[_leader]
	await _push_until(172.0, func(push: Vector2) -> void: tilt(0, stick, push))
	check(_jumps[_leader] >= jumps + 5, "the stick jumps gaps and ledges")
	check(_rides[_leader] > rides, "and takes the lift")
	check(await until(_is_together, 25.0), "the companions keep up")


func _turn_back() -> void:
	var rides := _rides[_leader]
	for goal: float in [156.0, 92.0, 56.0]:
		await _push_until(goal, _hold_keys)
		await until(_is_together, 25.0)
	check(_leader.position.x < 60.0 and _rides[_leader] > rides, "the keys lead back, and down")
	check(_game.distance >= 172.0, "the counter keeps the furthest point")


## Pushes along the middle of the row, until the leader is past the given x.
func _push_until(x: float, press: Callable) -> void:
	var way := signf(x - _leader.position.x)
	var deadline := Engine.get_physics_frames() + 60 * Engine.physics_ticks_per_second
	while (x - _leader.position.x) * way > 0.0 and Engine.get_physics_frames() < deadline:
		var push := Vector2(way * 6.0, -_leader.position.z).normalized()
		press.call(push.rotated(_game.camera.global_rotation.y))
		await wait(0.2)
		press.call(Vector2.ZERO)


func _hold_keys(push: Vector2) -> void:
	hold_key(KEY_A, push.x < -0.38)
	hold_key(KEY_D, push.x > 0.38)
	hold_key(KEY_W, push.y < -0.38)
	hold_key(KEY_S, push.y > 0.38)


## The nearest ahead, of those that are not on an islet.
func _find_next_gem() -> Vector3:
	var next := Vector3.INF
	for gem: Gem in _game.find_children("", "Gem", true, false):
		var at := gem.global_position
		if at.x > _leader.position.x + 2.0 and at.x < next.x and absf(at.z) < 3.0:
			next = at
	return next


func _get_islands(chunk: Chunk) -> Array:
	var islands := chunk.find_children("", "Island", false, false)
	return islands.map(func(island: Island) -> Vector3: return island.position)


func _is_by_a_lift(hiker: Hiker) -> bool:
	return _game.find_children("", "GridSurface", true, false).any(
		func(lift: Node) -> bool:
			return (lift.get_parent() as Node3D).global_position.distance_to(hiker.position) < 5.0
	)


func _is_together(reach: float = 4.0) -> bool:
	return _game.companions.all(
		func(hiker: Hiker) -> bool: return hiker.position.distance_to(_leader.position) < reach
	)
