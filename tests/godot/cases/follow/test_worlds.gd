extends "follow_case.gd"
## Who shares a world with whom: several grids, pooled bodies, thread groups and viewports.

const SETTINGS := {"2d": {}}
const CONFIGS := ["2d", "godot_physics"]
const DOOR := ["....#....", "....#....", ".........", "....#....", "....#...."]


func test_a_disabled_body_is_not_avoided_until_it_is_enabled():
	build(DOOR)
	for has_follower in [true, false]:
		var pooled: Node = add_walker(4.5, 2.5, 0.4) if has_follower else add_body(4.5, 2.5, 0.4)
		if has_follower:
			pooled.hold_ground = true
			pooled = pooled.get_parent()
		await ticks(2)
		pooled.process_mode = PROCESS_MODE_DISABLED
		var walker := add_walker(1.5, 2.5)
		walker.drive_mode = PathFollower.DRIVE_GRID
		walker.move_to(point(7.5, 2.5))
		await arrives(walker, 7.5, 2.5)
		pooled.process_mode = PROCESS_MODE_INHERIT
		walker.move_to(point(1.5, 2.5))
		await ticks(90)
		check(place_of(walker).x > 4.5, "the enabled body shuts the door")
		pooled.free()
		walker.get_parent().free()


func test_followers_on_two_grids_avoid_each_other():
	var walkers := []
	for x in [4.0, 14.0]:
		var walker := add_walker(x, 10, 0.4)
		walker.grid = build_open()
		walker.drive_mode = PathFollower.DRIVE_GRID
		walker.move_to(point(18.0 - x, 10))
		walkers.append(walker)
	var least := INF
	for _tick in 300:
		await ticks()
		least = minf(least, place_of(walkers[0]).distance_to(place_of(walkers[1])))
	check(least > 0.78, "they came within %s" % least)
	await arrives(walkers[0], 14, 10)
	await arrives(walkers[1], 4, 10)


func test_a_handler_whose_order_fails_at_once_hears_of_it_in_the_next_tick():
	build_open()
	var walker := add_walker(2, 2)
	await ticks(2)
	walker.finished.connect(func(_result): walker.follow_points([]))
	walker.follow_points([])
	check_eq(results[walker], [PathFollower.RESULT_UNREACHABLE])
	await ticks(5)
	check_eq(results[walker].size(), 6, "one for each tick")


func test_a_grid_in_a_thread_group_ticks():
	var group := Node.new()
	group.process_thread_group = PROCESS_THREAD_GROUP_SUB_THREAD
	add_child(group)
	build_open(20, group)
	var walker := add_walker(2, 2)
	walker.move_to(point(6, 3))
	await arrives(walker, 6, 3)


func test_a_grid_follows_its_viewport_into_another_world():
	var viewport := SubViewport.new()
	add_floor(viewport)
	add_block(Vector3(5, 1, 5), Vector3(1, 2, 4), viewport)
	add_block(Vector3(9, 1, 9), Vector3(2, 2, 2), viewport).add_child(GridObstacle.new())
	grid = new_grid()
	grid.bake_on_ready = true
	grid.region = Rect2i(0, 0, 16, 16)
	viewport.add_child(grid)
	var walker := add_walker(2, 5, 0.3, viewport)
	await frames(1)
	add_child(viewport)
	if is_2d():
		viewport.world_2d = World2D.new()
	else:
		viewport.own_world_3d = true
	await wait_for(grid.baked)
	walker.move_to(point(8, 5))
	await arrives(walker, 8, 5)
	check(not grid.is_walkable(point(5, 5)), "the wall is baked")
	check(not grid.is_walkable(point(9, 9)), "the obstacle came along")


func test_a_mark_that_has_stood_still_follows_its_parent_and_its_shape():
	build_open()
	var carrier: Node = Node2D.new() if is_2d() else Node3D.new()
	var area: Node = GridArea2D.new() if is_2d() else GridArea3D.new()
	area.blocks = true
	carrier.position = point(5, 5)
	carrier.add_child(area)
	add_child(carrier)
	var crate := add_block(Vector3(15, 1, 15), Vector3(2, 2, 2))
	crate.add_child(GridObstacle.new())
	var collider := crate.get_child(0)
	var wide: Resource = collider.shape.duplicate()
	wide.size *= 3
	# What is done, a point, and whether that can be walked on afterwards.
	var changes := [
		[carrier, "position", point(5, 12), point(5, 12), false],
		[area, "position", point(0, -7), point(5, 12), true],
		[collider, "position", point(0, -4), point(15, 11), false],
		[collider, "shape", wide, point(17.5, 11), false],
		[collider, "disabled", true, point(15, 11), true],
		[collider, "disabled", false, point(15, 11), false],
		[crate, "process_mode", PROCESS_MODE_DISABLED, point(15, 11), true],
	]
	for change in changes:
		await ticks(20)
		check_eq(grid.is_walkable(change[3]), not change[4], "before " + change[1])
		change[0].set(change[1], change[2])
		await ticks()
		check_eq(grid.is_walkable(change[3]), change[4], "a tick after " + change[1])


func test_a_follower_moves_to_a_grid_that_comes_under_it_among_many():
	for index in 40:
		build_open(4).position = point(-10 - 5 * index, 0)
	var walkers := range(40).map(func(index): return add_walker(1 + index % 8, 1 + (index >> 3)))
	await ticks(2)
	build_open()
	for walker in walkers:
		walker.avoidance_enabled = false
		walker.drive_mode = PathFollower.DRIVE_GRID
		walker.move_to(point(15, 15))
	for walker in walkers:
		await arrives(walker, 15, 15)


func test_an_obstacle_that_does_not_watch_its_shapes_still_follows_every_move():
	build_open()
	var crate := add_block(Vector3(5, 1, 5), Vector3(2, 2, 2))
	var obstacle := GridObstacle.new()
	obstacle.watch_shapes = false
	crate.add_child(obstacle)
	for x in [9, 13, 5]:
		await ticks(5)
		crate.position = point(x, 5)
		await ticks()
		check(not grid.is_walkable(point(x, 5)) and grid.is_walkable(point(x - 4, 5)), str(x))
	for mode in [PROCESS_MODE_DISABLED, PROCESS_MODE_INHERIT]:
		crate.process_mode = mode
		check_eq(grid.is_walkable(point(5, 5)), mode == PROCESS_MODE_DISABLED, "pooled")
	crate.get_child(0).disabled = true
	await ticks(5)
	check(not grid.is_walkable(point(5, 5)), "it is not read while it stands still")
	obstacle.watch_shapes = true
	await ticks(3)
	check(grid.is_walkable(point(5, 5)))
	check_eq(crate.get_child_count(true), 2, "nothing is left under the body")
