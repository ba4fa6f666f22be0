extends "surface_case.gd"
## A ferry and a sliding bridge over a river from x = 7 to x = 13: a pit in 3D, a collider in 2D.

const CONFIGS := ["godot_physics", "jolt"]
const SETTINGS := {"2d": {}}


func before_each() -> void:
	if is_2d():
		add_block(Vector3(10.05, 0, 10), Vector3(6.1, 1, 30))
	else:
		add_block(Vector3(2, -0.5, 10), Vector3(10, 1, 30))
		add_block(Vector3(18.1, -0.5, 10), Vector3(10, 1, 30))


## In 2D the river stops no body: only the grid knows of it.
func add_passenger(x: float, z: float) -> Node:
	var follower := add_walker(x, z)
	if is_2d():
		follower.get_parent().collision_layer = 2
		follower.get_parent().collision_mask = 2
	return follower


func test_an_order_waits_boards_rides_and_gets_off_with_no_set_up() -> void:
	var ferry := add_platform(Vector3(12.0, 0, 9.3), Vector2(2.1, 2.6))
	await bake_level()
	shuttle(ferry, [point(8.1, 9.3)])
	var follower := add_passenger(2.2, 4.1)
	var rides := log_rides(follower)
	var states := {}
	follower.move_to(point(17.3, 14.2))
	var watch := func():
		states[follower.get_state()] = true
		var place := place_of(follower)
		if place.x > 7.3 and place.x < 12.8:
			var off := (place - from_above(ferry.position)).abs()
			check(off.x < 1.1 and off.y < 1.3, "over the river it is on the ferry")
			if place.x > 9.5 and place.x < 11.0:
				check_eq(follower.get_state(), PathFollower.STATE_RIDING, "its state")
	await run([follower], 30, watch)
	await arrives(follower, 17.3, 14.2, 0)
	check_eq(rides, [["on", surface], ["off", surface]], "signals")
	check(PathFollower.STATE_WAITING_FOR_LINK in states, "it has waited")


func test_a_crowd_from_each_bank_takes_as_many_trips_as_it_needs() -> void:
	var most_aboard := await ferry_crowds(Vector2(2.1, 1.6), 5.0, [])
	check(most_aboard > 2 and most_aboard <= 6, "%d were aboard at once" % most_aboard)


func test_nobody_is_shoved_off_a_small_ferry_that_makes_short_stops() -> void:
	await ferry_crowds(Vector2(1.72, 1.58), 2.7, [])


func test_crowds_get_on_and_off_past_one_who_stands_on_the_ferry() -> void:
	await ferry_crowds(Vector2(1.91, 1.47), 3.2, [add_passenger(8.3, 9.4)])


## Sends six across from each bank, and returns the most that rode at once.
func ferry_crowds(size: Vector2, pause: float, idlers: Array) -> int:
	var ferry := add_platform(Vector3(7.05 + size.x / 2.0, 0, 9.3), size)
	await bake_level()
	shuttle(ferry, [point(13.05 - size.x / 2.0, 9.3)], pause)
	var followers := []
	for index in 12:
		var sides := [4.0, 19.0] if index % 2 == 0 else [16.0, 1.0]
		followers.append(add_passenger(sides[0], 4.0 + index))
		followers[-1].move_to(point(sides[1], 4.0 + index))
	var all := followers + idlers
	var seen := {nearest = INF, aboard = 0, lowest = 0.0}
	var rides := func(follower): return follower.get_state() == PathFollower.STATE_RIDING
	var watch := func():
		seen.aboard = maxi(seen.aboard, all.filter(rides).size())
		for index in all.size():
			if not is_2d():
				seen.lowest = minf(seen.lowest, all[index].get_parent().position.y)
			for other in all.slice(0, index):
				var gap := place_of(all[index]).distance_to(place_of(other))
				seen.nearest = minf(seen.nearest, gap)
	await run(followers, 90, watch)
	check(seen.nearest > 0.45, "bodies 0.6 m wide came within %.2f m" % seen.nearest)
	check(seen.lowest > -0.05, "one sank to %.2f m" % seen.lowest)
	for follower in followers:
		check_eq(results[follower], [ARRIVED], "results")
	return seen.aboard


func test_a_bridge_is_a_floor_while_it_is_out_and_is_waited_for_while_it_is_not() -> void:
	var bridge := add_platform(Vector3(10.05, 0, 9.3), Vector2(6.2, 2.2))
	await bake_level()
	var is_crossable := func():
		var path = grid.find_path(point(3, 9), point(17, 9))
		return path.status == GridPath.STATUS_FOUND and path.get_links().is_empty()
	check(is_crossable.call(), "it is a floor from the start")
	await ticks(20)
	new_tween(bridge).tween_property(bridge, "position", point(10.05, 40), 0.5)
	for tick in 60:
		await tick_in_step()
	check(not is_crossable.call(), "and none once it has gone")

	var follower := add_passenger(2.2, 4.1)
	var calls := []
	surface.called.connect(calls.append)
	follower.move_to(point(17.3, 14.2))
	await run([follower], 10)
	check_eq(follower.get_state(), PathFollower.STATE_WAITING_FOR_LINK, "its state")
	check(place_of(follower).x < 6.7, "it waits on the bank")
	if check_eq(calls.size(), 1, "calls"):
		check_near(from_above(calls[0]), Vector2(10.05, 9.3), 0.01, "the stop that is called")
		new_tween(bridge).tween_property(bridge, "position", calls[0], 0.5)
	await run([follower], 10)
	await arrives(follower, 17.3, 14.2, 0)


func test_one_who_stands_on_it_is_carried() -> void:
	var ferry := add_platform(Vector3(8.1, 0, 9.3), Vector2(2.1, 2.6))
	await bake_level()
	for mode in [PathFollower.DRIVE_GRID, PathFollower.DRIVE_PHYSICS]:
		var start := from_above(ferry.position)
		var follower := add_passenger(start.x + 0.3, start.y - 0.4)
		follower.drive_mode = mode
		await ticks(20)
		var end := Vector2(20.1 - start.x, 9.3)
		new_tween(ferry).tween_property(ferry, "position", point(end.x, end.y), 1.5)
		for tick in 180:
			await tick_in_step()
			check_eq(follower.get_gait(), PathFollower.GAIT_IDLE, "its gait")
		check_near(place_of(follower), end + Vector2(0.3, -0.4), 0.05, "where it is taken")
		check_eq(follower.get_state(), PathFollower.STATE_IDLE, "its state")
		follower.get_parent().free()


func test_orders_end_once_the_ferry_is_switched_off_or_freed() -> void:
	var ferry := add_platform(Vector3(12.0, 0, 9.3), Vector2(2.1, 2.6))
	await bake_level()
	await ticks(20)
	ferry.position = point(8.1, 9.3)
	for tick in 40:
		await tick_in_step()
	var follower := add_passenger(17.3, 14.2)
	for is_freed in [false, true]:
		surface.enabled = true
		results[follower].clear()
		follower.move_to(point(2.2, 4.1))
		await run([follower], 4)
		check_eq(follower.get_state(), PathFollower.STATE_WAITING_FOR_LINK, "its state")
		if is_freed:
			ferry.free()
		else:
			surface.enabled = false
		await run([follower], 8)
		check_eq(results[follower], [PathFollower.RESULT_NEAREST], "results")


func test_a_bridge_that_rises_leaves_nobody_in_the_air() -> void:
	var bridge := add_platform(Vector3(10.05, 0, 10), Vector2(6.1, 3))
	await bake_level()
	var follower := add_passenger(10.2, 10)
	follower.drive_mode = PathFollower.DRIVE_GRID
	await ticks(20)
	if is_2d():
		check_near(place_of(follower), Vector2(10.2, 10), 0.01, "in 2D nothing tilts")
		return
	var hinge := Transform3D().translated(Vector3(7, 0, 10))
	var lowered: Transform3D = hinge.inverse() * bridge.transform
	for tick in 300:
		bridge.transform = hinge * lowered.rotated(Vector3.BACK, minf(tick / 80.0, 1.4))
		await tick_in_step()
	check_near(follower.get_parent().position.y, 0.0, 0.05, "its height")
	check(place_of(follower).x < 7.0, "on the bank")
