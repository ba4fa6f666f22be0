extends "follow_case.gd"

const SETTINGS := {"2d": {}, "3d": {}}


func after_each():
	get_tree().paused = false
	Engine.time_scale = 1.0


func test_a_handler_may_free_its_own_body_another_and_the_grid():
	build_open()
	var walkers := [add_walker(1.0, 1.0), add_walker(1.0, 5.0), add_walker(1.0, 9.0)]
	for index in 3:
		walkers[index].move_to(point(4.0, 1.0 + 4.0 * index))
	var destroy := func(_result):
		walkers[0].get_parent().queue_free()
		walkers[1].get_parent().free()
		grid.free()
	walkers[0].finished.connect(destroy)
	await finishes(walkers[2], [PathFollower.RESULT_ARRIVED])
	await ticks(2)
	check(not is_instance_valid(walkers[0]) and not is_instance_valid(grid))


func test_queue_free_cancels_the_order_even_while_its_path_is_searched():
	build_open().fixed_delivery_ticks = 20
	var follower := add_walker(1.0, 1.0)
	var heard = results[follower]
	follower.move_to(point(15.0, 15.0))
	await ticks(3)
	follower.get_parent().queue_free()
	await ticks(30)
	check_eq(heard, [PathFollower.RESULT_CANCELLED])


func test_an_order_survives_reparenting_of_the_body_the_follower_and_the_grid():
	build_open().fixed_delivery_ticks = 5
	var follower := add_walker(1.0, 1.0)
	var shelf := Node.new()
	add_child(shelf)
	follower.move_to(point(15.0, 15.0))
	await ticks(2)
	follower.get_parent().reparent(shelf)
	await ticks(2)
	grid.reparent(shelf)
	await ticks(20)
	follower.reparent(add_body(10.0, 1.0))
	await arrives(follower, 15.0, 15.0)


func test_an_order_given_outside_the_tree_is_kept():
	build_open()
	var shelf := Node.new()
	var follower := add_walker(1.0, 1.0, 0.3, shelf)
	follower.move_to(point(5.0, 5.0))
	await ticks(3)
	add_child(shelf)
	await arrives(follower, 5.0, 5.0)


func test_a_freed_grid_is_replaced_by_the_next():
	build_open()
	var follower := add_walker(1.0, 1.0)
	follower.grid = grid
	grid.fixed_delivery_ticks = 10
	follower.move_to(point(15.0, 15.0))
	await ticks(3)
	grid.free()
	await ticks(3)
	check_eq([follower.grid, follower.get_state()], [null, PathFollower.STATE_WAITING_FOR_GRID])
	build_open()
	await arrives(follower, 15.0, 15.0)


func test_pausing_disabling_and_a_stopped_clock_hold_it_and_a_fast_one_does_no_harm():
	build_open()
	var follower := add_walker(1.0, 1.0)
	var switches := [
		[get_tree(), "paused", true, false],
		[follower, "process_mode", PROCESS_MODE_DISABLED, PROCESS_MODE_INHERIT],
		[Engine, "time_scale", 0.0, 10.0],
	]
	follower.move_to(point(18.0, 18.0))
	for switch in switches:
		await ticks(20)
		switch[0].set(switch[1], switch[2])
		await ticks(2)
		var held := place_of(follower)
		await ticks(300)
		check_eq(place_of(follower), held, switch[1])
		switch[0].set(switch[1], switch[3])
	await arrives(follower, 18.0, 18.0)


func test_each_body_finds_the_grid_under_it():
	build(["....", "....", "....", "...."])
	var other := new_grid()
	other.position = point(10.0, 0.0)
	add_child(other)
	other.load_cells(Rect2i(0, 0, 4, 1), PackedByteArray([1, 1, 1, 1]))
	var here := add_walker(0.5, 0.5)
	var there := add_walker(10.5, 0.5)
	here.move_to(point(3.5, 3.5))
	there.move_to(point(13.5, 0.5))
	await arrives(here, 3.5, 3.5)
	await arrives(there, 13.5, 0.5)
	here.get_parent().position = point(12.0, 0.5)
	here.move_to(point(10.5, 0.5))
	await finishes(here, [PathFollower.RESULT_ARRIVED, PathFollower.RESULT_ARRIVED])


func test_two_worlds_do_not_mix():
	var walkers := []
	for row in ["......", "...#.."]:
		var view := SubViewport.new()
		view.own_world_3d = true
		add_child(view)
		build([row], view)
		walkers.append(add_walker(0.5, 0.5, 0.3, view))
		walkers[-1].move_to(point(5.5, 0.5))
	await arrives(walkers[0], 5.5, 0.5, 1.6)
	await finishes(walkers[1], [PathFollower.RESULT_NEAREST])


func test_a_freed_stick_camera_or_animation_tree_reads_as_null():
	build_open()
	var follower := add_walker(1.0, 1.0)
	var camera = Camera2D.new() if is_2d() else Camera3D.new()
	var nodes := {joystick = TouchJoystick.new(), camera = camera}
	nodes.animation_tree = AnimationTree.new()
	follower.move_to(point(5.0, 5.0))
	for property in nodes:
		add_child(nodes[property])
		follower.set(property, nodes[property])
		await ticks(2)
		nodes[property].free()
		check_eq(follower.get(property), null)
	await arrives(follower, 5.0, 5.0)


func test_a_script_that_hears_of_a_move_may_call_the_follower_and_remove_it():
	build_open()
	var script := GDScript.new()
	script.source_code = (
		"extends CharacterBody%s\nsignal moved\n" % ("2D" if is_2d() else "3D")
		+ "func _notification(what):\n"
		+ "\tif what == NOTIFICATION_LOCAL_TRANSFORM_CHANGED: moved.emit()"
	)
	script.reload()
	for mode in [PathFollower.DRIVE_PHYSICS, PathFollower.DRIVE_GRID]:
		var follower := add_walker(1.0, 1.0 + mode)
		var body = follower.get_parent()
		body.set_script(script)
		body.set_notify_local_transform(true)
		follower.drive_mode = mode
		follower.move_to(point(15.0, 1.0))
		var meddle := func():
			if follower.get_parent() and place_of(follower).x > 2.0:
				follower.speed = follower.desired_velocity.length()
				follower.stop()
				body.remove_child(follower)
		body.moved.connect(meddle)
		await until(func(): return follower.get_parent() == null)
		await ticks(2)
		check_eq(results[follower], [PathFollower.RESULT_CANCELLED])
		follower.free()


func test_fixed_delivery_repeats_a_crowd_exactly():
	var runs := []
	await ticks()
	for _run in 2:
		var level := Node.new()
		add_child(level)
		build_open(30, level)
		var walkers := []
		for index in 240:
			var from := Vector2(1.0 + index % 16, 1.0 + (index >> 4))
			walkers.append(add_walker(from.x, from.y, 0.3, level))
			walkers[-1].drive_mode = PathFollower.DRIVE_GRID
			walkers[-1].move_to(point(20.0 - from.x, 20.0 - from.y))
		await ticks(120)
		runs.append(walkers.map(place_of))
		level.free()
	check(runs[0][0] != Vector2.ONE)
	check_eq(runs[0], runs[1])
