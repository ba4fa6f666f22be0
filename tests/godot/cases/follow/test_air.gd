extends "follow_case.gd"
## What only 3D has: throws, falls, pits and flight.

const CONFIGS := ["godot_physics", "jolt"]
const ARRIVED := PathFollower.RESULT_ARRIVED


func test_an_upward_impulse_throws_the_body_and_the_order_goes_on():
	build_open()
	var follower := add_walker(2.0, 10.0)
	var body := follower.get_parent()
	follower.move_to(point(12.0, 10.0))
	await ticks(20)
	follower.add_impulse(Vector3(0, 5, 5))
	await ticks(30)
	check_near(body.position.y, 1.27, 0.1)
	await arrives(follower, 12.0, 10.0)
	check(body.is_on_floor())


func test_a_held_body_falls():
	build_open()
	var follower := add_walker(2.0, 10.0)
	follower.get_parent().position.y = 3.0
	follower.hold()
	await ticks(60)
	check_near(follower.get_parent().position, point(2.0, 10.0), 0.02)
	check_eq(follower.get_state(), PathFollower.STATE_HELD)


func test_a_body_over_its_goal_arrives_only_when_it_lands():
	build_open()
	var follower := add_walker(2.0, 10.0)
	var body := follower.get_parent()
	var heights := []
	follower.finished.connect(func(_result): heights.append(body.position.y))
	follower.stuck_time = 0.5
	follower.move_to(point(5.0, 10.0))
	await ticks(20)
	follower.add_impulse(Vector3.UP * 15.0)
	await ticks(150)
	check_eq([results[follower], body.position.y > 3.0], [[], true])
	await arrives(follower, 5.0, 10.0)
	check_near(heights[0], 0.0, 0.02)


func test_an_impulse_throws_a_body_off_a_ledge():
	add_floor()
	add_block(Vector3(5, 1, 10), Vector3(4, 2, 4))
	await bake_level()
	var follower := add_walker(6.0, 10.0)
	follower.get_parent().position.y = 2.0
	await ticks(5)
	follower.add_impulse(Vector3.RIGHT * 15.0)
	await ticks(90)
	check_near(follower.get_parent().position, Vector3(9, 0, 10), 0.2)


func test_an_archer_shoots_across_a_pit_and_does_not_take_the_bridge():
	for x in [4.5, 15.5]:
		add_block(Vector3(x, -0.5, 10), Vector3(9, 1, 20))
	add_block(Vector3(10, -0.5, 19), Vector3(2, 1, 2))
	await bake_level()
	var archer := add_walker(2.0, 5.0)
	archer.chase_range = 5.0
	archer.chase(add_body(13.0, 5.0))
	await finishes(archer, [ARRIVED], 3.0)
	check_near(archer.get_parent().position, Vector3(7.9, 0, 5), 0.7)


func test_a_flyer_climbs_in_a_straight_line_and_hovers():
	build_open()
	var goal := Vector3(8, 6, 10)
	var rigid := add_node("RigidBody", 0.0, 0.0)
	rigid.add_child(new_collider())
	rigid.lock_rotation = true
	for body in [rigid, add_body(0.0, 5.0), add_node("Sprite", 0.0, 0.0)]:
		var start := Vector3(2, 1, 10)
		body.position = start
		var follower := add_follower(body)
		follower.path_source = PathFollower.SOURCE_DIRECT
		follower.move_to(goal)
		await ticks(60)
		var on_line := Geometry3D.get_closest_point_to_segment(body.position, start, goal)
		check_near(body.position, on_line, 0.05, body.get_class())
		check_near(body.position.distance_to(start), 3.7, 0.2, body.get_class())
		await finishes(follower, [ARRIVED])
		await ticks(90)
		check_near(body.position, goal, 0.05, body.get_class())
		body.free()


func test_a_flyer_chases_a_target_overhead():
	build_open()
	var target := add_body(3.0, 10.0)
	target.position.y = 8.0
	await ticks(3)
	var follower := add_walker(3.0, 10.0)
	follower.path_source = PathFollower.SOURCE_DIRECT
	follower.chase(target)
	await finishes(follower, [ARRIVED])
	check_near(follower.get_parent().position.y, 6.2, 0.3)


func test_all_chasers_of_a_target_that_falls_out_of_the_level_finish():
	add_block(Vector3(6, -0.5, 10), Vector3(12, 1, 20))
	await bake_level()
	var target := add_walker(12.8, 10.0)
	var chasers := []
	for index in 4:
		chasers.append(add_walker(1.0, 6.0 + 2.0 * index, 0.5))
		chasers[-1].chase(target.get_parent())
	for chaser in chasers:
		await finishes(chaser, [PathFollower.RESULT_NEAREST], 12.0)
