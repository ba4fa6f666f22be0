extends "follow_case.gd"
## What a phone does to a game, and what a game does to its level.

const SETTINGS := {"2d": {}, "3d": {}, "no_workers": {"gridwalk/threads/workers": 0}}
const CROWD := 150


func test_a_crowd_keeps_its_orders_while_the_app_is_in_the_background():
	var walkers := _start_level(self)
	for _visit in 6:
		get_tree().notification(NOTIFICATION_APPLICATION_FOCUS_OUT)
		get_tree().notification(NOTIFICATION_APPLICATION_PAUSED)
		OS.delay_msec(30)
		get_tree().notification(NOTIFICATION_APPLICATION_RESUMED)
		get_tree().notification(NOTIFICATION_APPLICATION_FOCUS_IN)
		await ticks(2)
	for follower in walkers:
		await finishes(follower, [PathFollower.RESULT_ARRIVED], 60.0)


func test_changing_the_scene_during_a_bake_a_search_or_a_walk_leaves_nothing_behind():
	var blank := Node.new()
	var next := PackedScene.new()
	next.pack(blank)
	blank.free()
	var runner := get_tree().current_scene
	for delay in [0, 1, 2, 5, 40]:
		var level := Node.new()
		get_tree().root.add_child(level)
		get_tree().current_scene = level
		var heard := _start_level(level).map(func(follower): return results[follower])
		await ticks(delay)
		get_tree().change_scene_to_packed(next)
		await ticks(3)
		check_eq(heard.count([]), CROWD, "no handler runs after %d ticks" % delay)
		check(not is_instance_valid(level))
		get_tree().current_scene.free()
	get_tree().current_scene = runner
	await finishes(_start_level(self)[0], [PathFollower.RESULT_ARRIVED])


## A level that has yet to be baked, and a crowd with orders to pass its wall.
func _start_level(level: Node) -> Array:
	add_floor(level)
	add_block(Vector3(20, 1, 20), Vector3(1, 2, 6), level)
	grid = new_grid()
	grid.bake_on_ready = true
	grid.region = Rect2i(0, 0, 40, 40)
	level.add_child(grid)
	var walkers := []
	for index in CROWD:
		var place := Vector2(2.5 + index % 5 * 2, 5.5 + floori(index / 5.0))
		var follower := add_walker(place.x, place.y, 0.2, level)
		follower.drive_mode = PathFollower.DRIVE_GRID
		follower.move_to(point(place.x + 25, place.y))
		walkers.append(follower)
	return walkers
