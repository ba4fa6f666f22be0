extends "soak_case.gd"
## A region that slides to and fro over a watched level, with ledges that come and go, and a ferry.

const WALKERS := 40
const MOST_LEDGES := 14
## In metres: the ferry's river is at x = 20, and the region swings this far along it.
const SWING := 12.0

var _ledges := []


func test_a_streamed_world_stays_sound():
	await soak()


func _build_level() -> void:
	_ledges.clear()
	add_floor()
	add_block(Vector3(20, 3, 20), Vector3(1, 6, 120))
	grid = new_grid()
	grid.cell_size /= 2.0
	grid.region = Rect2i(0, 0, 80, 80)
	grid.follow_target = add_node("Node", 20, 20)
	grid.watch_level = true
	grid.bake_on_ready = true
	if not is_2d():
		grid.max_drop = 2.0
		grid.max_jump_height = 1.2
	add_child(grid)
	_add_ferry()
	await wait_for(grid.baked)
	for index in WALKERS:
		_spawn()


func _add_ferry() -> void:
	var ferry := add_node("Area" if is_2d() else "AnimatableBody", 17, 20)
	var deck := add_block(Vector3.ZERO, Vector3(3, 0.2, 3))
	deck.get_child(0).reparent(ferry, false)
	deck.free()
	ferry.add_child(GridSurface.new())
	var tween := ferry.create_tween().set_loops().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	for x in [23, 17]:
		tween.tween_interval(3.0)
		tween.tween_property(ferry, "position", point(x, 20), 1.0)


func _spawn() -> void:
	var body := add_body(_any([5, 25]) + _random.randf() * 10, 14 + _random.randf() * 12)
	body.collision_layer = 0
	_enlist(body, PathFollower.DRIVE_GRID)


func _stir() -> void:
	grid.follow_target.position = point(20, 20 + SWING * sin(_tick / 150.0))
	var walker := _any(_walkers) as Walker
	match _random.randi() % 40:
		0, 1, 2, 3:
			_order(walker, "move_to", _near(walker))
		4:
			walker.follower.stop()
		5:
			_walkers.erase(walker)
			walker.body.queue_free()
			_spawn()
		6:
			var centre := Vector3(_any([4, 28]) + _random.randf() * 8, 0.5, _random.randf() * 40)
			_ledges.append(add_block(centre, Vector3(3, 1, 4)))
			if _ledges.size() > MOST_LEDGES:
				_ledges.pop_front().queue_free()
	# Ticks run far faster here than in a game.
	OS.delay_msec(2 if grid.is_baking() else 0)


func _inspect() -> void:
	for walker in _walkers:
		var is_riding: bool = walker.follower.get_state() == PathFollower.STATE_RIDING
		if absf(place_of(walker.follower).x - 20.0) < 0.5 and not is_riding:
			_faults.append("a body is in the wall at %s" % walker.body.position)


func _near(walker: Walker) -> Variant:
	var place := from_above(super(walker)).clamp(Vector2.ONE, Vector2.ONE * 39)
	return point(place.x, place.y)
