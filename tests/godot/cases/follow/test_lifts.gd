extends "surface_case.gd"
## A lift beside a tower with floors at 0, 4 and 8 m, all turned by an odd angle.

const CONFIGS := ["godot_physics", "jolt"]
const FOOT := Vector3(9.0, 0.1, 10.2)

var lift: AnimatableBody3D


func before_each() -> void:
	add_floor()
	lift = add_platform(FOOT, Vector2(2.4, 2.4))
	lift.rotation.y = 0.3
	for height in [4.0, 8.0]:
		add_beside_lift(Vector3(4.3, height - 0.25, 0), Vector3(6, 0.3, 6))


func beside_lift(offset: Vector3) -> Vector3:
	return FOOT + offset.rotated(Vector3.UP, 0.3)


func add_beside_lift(offset: Vector3, size: Vector3) -> void:
	add_block(beside_lift(offset), size).rotation.y = 0.3


func upstairs(height: float) -> Vector3:
	return beside_lift(Vector3(5.5, height - 0.1, 1.2))


func give_stops() -> void:
	surface.stops = add_node("Node", 0, 0)
	for height in [FOOT.y, 4.0, 8.0]:
		var marker := Marker3D.new()
		marker.position = Vector3(FOOT.x, height, FOOT.z)
		marker.rotation.y = 0.3
		surface.stops.add_child(marker)


func test_every_drive_mode_rides_past_one_floor_and_down_again() -> void:
	await bake_level()
	shuttle(lift, [FOOT + Vector3.UP * 3.9, FOOT + Vector3.UP * 7.9], 1.5, 1.5)
	for mode in [PathFollower.DRIVE_PHYSICS, PathFollower.DRIVE_GRID, PathFollower.DRIVE_MANUAL]:
		var follower := add_walker(3.1, 6.2)
		var body: CharacterBody3D = follower.get_parent()
		var rides := log_rides(follower)
		follower.drive_mode = mode
		var slide := func():
			if mode == PathFollower.DRIVE_MANUAL:
				body.velocity = follower.desired_velocity + Vector3.DOWN
				body.move_and_slide()
		for goal in [upstairs(8), point(3.1, 6.2)]:
			follower.move_to(goal)
			await run([follower], 30, slide)
			check_near(body.position, goal, 0.06, "where mode %d ends" % mode)
		check_eq(results[follower], [ARRIVED, ARRIVED], "results")
		check_eq(rides.size(), 4, "two rides, each with its end")
		body.free()


func test_a_lift_that_goes_only_where_it_is_called() -> void:
	give_stops()
	await bake_level()
	var heights := []
	surface.called.connect(
		func(stop):
			heights.append(snappedf(stop.y, 0.1))
			var tween := new_tween(lift)
			tween.tween_interval(1.0)
			tween.tween_property(lift, "position", stop, 1.5)
	)
	var follower := add_walker(0, 0)
	follower.get_parent().position = upstairs(8)
	follower.move_to(upstairs(4))
	await run([follower], 20)
	check_eq(results[follower], [ARRIVED], "results")
	check_near(follower.get_parent().position, upstairs(4), 0.06, "where it ends")
	check_eq(heights, [8.0, 4.0], "the stops that were called")


func test_those_who_stand_on_a_resting_lift_stay_aboard() -> void:
	give_stops()
	await bake_level()
	await ticks(40)
	var riders := [add_walker(0, 0), add_walker(0, 0)]
	for index in 2:
		riders[index].get_parent().position = beside_lift(Vector3(0.1, 0, index - 0.5))
	await ticks(5)
	var rides := log_rides(riders[0])
	for index in 2:
		riders[index].move_to(upstairs(4) - Vector3(0, 0, 1.5 * index))
	var offsets := []
	for _tick in 120:
		await ticks()
		for rider in riders:
			offsets.append(rider.get_parent().position.distance_to(FOOT))
	check(offsets.max() < 1.1, "one went %s from the middle" % offsets.max())
	check_eq(rides.size(), 1, "the ride has begun")
	new_tween(lift).tween_property(lift, "position:y", 4.0, 1.5)
	await run(riders, 10)
	for rider in riders:
		check_eq(results[rider], [ARRIVED], "results")


func test_nobody_boards_through_a_railing_or_the_wall_of_the_shaft() -> void:
	var railing := CollisionShape3D.new()
	railing.shape = BoxShape3D.new()
	railing.shape.size = Vector3(0.1, 1, 2.4)
	railing.position = Vector3(-1.15, 0.5, 0)
	lift.add_child(railing)
	for side in [-1.35, 1.35]:
		add_beside_lift(Vector3(0, 1, side), Vector3(2.6, 2.2, 0.1))
	give_stops()
	await bake_level()
	await ticks(40)
	for from in [Vector3(-4, 0, 0), Vector3(0, 0, 4), Vector3(0, 0, -4)]:
		var path: GridPath = grid.find_path(beside_lift(from), upstairs(4))
		if check_eq(path.get_links(), [surface], "links"):
			var entry := lift.to_local(path.points[path.get_link_indices()[0]])
			check(entry.x > 1.2 and absf(entry.z) < 1.2, "it boards at %s" % entry)


func test_a_query_can_keep_off_the_lift() -> void:
	give_stops()
	surface.layers = 4
	await bake_level()
	var follower := add_walker(3.1, 6.2)
	follower.query = GridQuery.new()
	follower.query.link_mask = 3
	follower.move_to(upstairs(4))
	await run([follower], 10)
	check_eq(results[follower], [PathFollower.RESULT_NEAREST], "results")


func test_warnings_name_the_fix() -> void:
	var says := func(text): return text in "".join(surface.get_setup_warnings())
	check(surface.get_setup_warnings().is_empty(), "a plain lift has none")
	surface.stops = add_node("Node", 0, 0)
	check(says.call("Add a marker"), "stops with no markers")
	surface.stops.reparent(lift)
	check(says.call("beside the parent"), "stops that move")
	lift.add_child(GridObstacle.new())
	check(says.call("Remove one"), "an obstacle as well")
	expect_warning("GridSurface has no floor")
	add_child(GridSurface.new())


func test_no_landing_lies_in_the_air_beside_a_wide_floor() -> void:
	give_stops()
	await bake_level()
	await run([], 1)
	await soon(func(): return not grid.find_path(point(2, 2), upstairs(4.0)).get_links().is_empty())
	for side in [-2.7, 2.7]:
		var path: GridPath = grid.find_path(point(2, 2), beside_lift(Vector3(1.8, 3.9, side)))
		var landing := (path.points[path.get_link_indices()[0] + 1] - FOOT).rotated(
			Vector3.UP, -0.3
		)
		check(landing.x > 1.3, "a landing at %s from the lift" % landing)


func test_the_shaft_is_closed_while_the_lift_is_up() -> void:
	give_stops()
	await bake_level()
	for height in [4.0, FOOT.y]:
		lift.position.y = height
		for tick in 40:
			await tick_in_step()
		check_eq(grid.is_walkable(FOOT), height == FOOT.y, "with the lift at %s" % height)


func test_one_who_waits_on_the_rim_of_the_shaft_boards() -> void:
	give_stops()
	await bake_level()
	var follower := add_walker(0, 0)
	follower.get_parent().position = beside_lift(Vector3(1.31, 3.9, 0.4))
	follower.move_to(point(2, 2))
	shuttle(lift, [FOOT + Vector3.UP * 3.9], 3.0)
	await run([follower], 14)
	await arrives(follower, 2, 2, 0)
