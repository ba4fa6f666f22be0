extends "surface_case.gd"
## Generated jumps over a stone that has room for one body.

const CONFIGS := ["godot_physics", "jolt"]


func before_each() -> void:
	add_block(Vector3(4, -0.5, 10), Vector3(6, 1, 5))
	add_block(Vector3(9.15, -0.5, 10), Vector3(1.3, 1, 1.3))
	add_block(Vector3(14.3, -0.5, 10), Vector3(6, 1, 5))
	await bake_level()
	grid.max_jump_distance = 2.5
	await wait_for(grid.baked)


func cross(trips: Array, seconds: float) -> void:
	var followers := []
	for trip in trips:
		followers.append(add_walker(trip[0], 10, 0.4))
		followers[-1].move_to(point(trip[1], trip[2]))
	await run(followers, seconds)
	for index in trips.size():
		await arrives(followers[index], trips[index][1], trips[index][2], 0)


func test_a_file_takes_turns() -> void:
	await cross([[4, 15, 10], [3, 15, 11.5], [2, 15, 8.5]], 8)


func test_two_that_meet_both_get_over() -> void:
	await cross([[4, 15, 10], [14, 3, 10]], 10)


func test_two_stones_in_a_row_are_taken_one_way_at_a_time() -> void:
	add_block(Vector3(4, -0.5, 17), Vector3(6, 1, 3))
	for x in [9.15, 11.95]:
		add_block(Vector3(x, -0.5, 17), Vector3(1.3, 1, 1.3))
	add_block(Vector3(16.6, -0.5, 17), Vector3(5, 1, 3))
	grid.max_jump_distance = 1.8
	await wait_for(grid.baked)
	var both := [add_walker(4, 17, 0.4), add_walker(17, 17, 0.4)]
	both[0].move_to(point(18, 16.5))
	both[1].move_to(point(3, 17.5))
	var gaps := []
	await run(both, 12, func(): gaps.append(place_of(both[0]).distance_to(place_of(both[1]))))
	check(gaps.min() > 0.7, "they came within %s" % gaps.min())
	await arrives(both[0], 18, 16.5, 0)
	await arrives(both[1], 3, 17.5, 0)


func test_nobody_is_pushed_off_by_one_who_lands_on_it() -> void:
	var both := [add_walker(9.15, 10, 0.4), add_walker(4, 10, 0.4)]
	both[1].move_to(point(15, 10))
	await run(both, 12)
	check(place_of(both[1]).x > 8.5, "it has jumped")
	for follower in both:
		check(follower.get_parent().position.y > -0.1, "at %s" % follower.get_parent().position)
