extends "surface_case.gd"
## Followers on a grid whose region slides along a road of 100 m, with walls to either side in turn.

const CONFIGS := ["godot_physics", "jolt"]
const SETTINGS := {"2d": {}}


func before_each() -> void:
	add_floor()
	for index in 8:
		add_block(Vector3(9.3 + 9.7 * index, 1, 7.5 + 5 * (index % 2)), Vector3(0.7, 2, 6))
	await bake_level()


func slide_to(x: int) -> void:
	grid.region = Rect2i(x * 4, 0, 80, 80)


func test_a_leader_and_its_party_walk_to_a_goal_far_outside_without_stopping() -> void:
	var party := [add_walker(5.2, 10.3), add_walker(3.7, 9.1), add_walker(3.6, 11.4)]
	party[1].drive_mode = PathFollower.DRIVE_GRID
	grid.follow_target = party[0].get_parent()
	for index in 3:
		party[index].move_to(point(72.3, 8.0 + 1.5 * index))
	var seen := {ticks = 0, standing = 0}
	var watch := func():
		seen.ticks += 1
		var is_under_way: bool = seen.ticks > 30 and party[0].has_order()
		seen.standing += int(is_under_way and party[0].get_gait() == PathFollower.GAIT_IDLE)
	await run(party, 40, watch)
	for index in 3:
		await arrives(party[index], 72.3, 8.0 + 1.5 * index, 0)
	check_eq(seen.standing, 0, "ticks in which the leader stands")
	check(seen.ticks < 60 * 21, "70 m at 4 m/s took %d ticks" % seen.ticks)


func test_one_who_is_left_behind_waits_and_goes_on() -> void:
	for mode in [PathFollower.DRIVE_PHYSICS, PathFollower.DRIVE_GRID]:
		var follower := add_walker(1.2, 2.3)
		follower.drive_mode = mode
		follower.move_to(point(6.5, 17.1))
		await run([follower], 1)
		slide_to(10)
		await run([follower], 1)
		var place := place_of(follower)
		await run([follower], 5)
		check_eq(follower.get_state(), PathFollower.STATE_OUTSIDE_REGION, "its state")
		check_near(place_of(follower), place, 0.001, "where it waits")
		slide_to(0)
		await run([follower], 10)
		await arrives(follower, 6.5, 17.1, 0)
		follower.get_parent().free()


func test_a_crowd_waits_at_the_edge_for_its_goal() -> void:
	slide_to(1)
	var crowd := []
	for index in 10:
		crowd.append(add_walker(3.2 + index % 2, 5.0 + index))
		crowd[-1].move_to(point(33.5, 10.2))
	await run(crowd, 15)
	for follower in crowd:
		check_eq(results[follower], [], "results while the goal is outside")
		check(place_of(follower).x > 15, "it has walked as near as it can")
	var waits := func(follower): return follower.get_state() == PathFollower.STATE_OUTSIDE_REGION
	check(crowd.any(waits), "they say that they wait")
	slide_to(15)
	await run(crowd, 20)
	for follower in crowd:
		check_eq(results[follower], [ARRIVED], "results")


func test_orders_still_end_where_the_region_is_not_to_blame() -> void:
	var follower := add_walker(3.2, 2.3)
	follower.move_to(point(33.5, 2.2))
	await run([follower], 10)
	check_eq(results[follower], [PathFollower.RESULT_NEAREST], "on a region that has never slid")
	results[follower].clear()
	slide_to(3)
	follower.move_to(point(9.3, 7.5))
	await run([follower], 10)
	check_eq(results[follower], [PathFollower.RESULT_NEAREST], "for a goal in a wall")


func test_one_who_is_left_behind_does_not_fall_when_its_floor_is_freed() -> void:
	var follower := add_walker(1.2, 2.3)
	follower.move_to(point(6.5, 17.1))
	slide_to(10)
	await run([follower], 1)
	if not is_2d():
		get_child(0).free()
		await run([follower], 2)
		add_floor()
	slide_to(0)
	await run([follower], 12)
	await arrives(follower, 6.5, 17.1, 0)
