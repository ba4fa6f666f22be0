extends "follow_case.gd"
## Levels that move with all that is in them, and grids that move without their level.

const CONFIGS := ["godot_physics", "jolt"]
const SETTINGS := {"2d": {}}

var ship: Node


func before_each() -> void:
	ship = add_node("Node", 0, 0)
	if not is_2d():
		add_block(Vector3(10, -0.5, 10), Vector3(20, 1, 20), ship)
	add_block(Vector3(10.1, 1, 7), Vector3(0.6, 2, 14), ship)
	await bake_level()
	grid.reparent(ship)


func sail(shift, turn: float) -> void:
	ship.position += shift
	if is_2d():
		ship.rotate(turn)
	else:
		ship.rotate_y(turn)


func aboard(follower: Node) -> Vector2:
	return from_above(ship.to_local(follower.get_parent().global_position))


func test_a_walker_crosses_a_deck_that_sails_and_turns() -> void:
	for mode in [PathFollower.DRIVE_PHYSICS, PathFollower.DRIVE_GRID]:
		var follower := add_walker(4.2, 3.3, 0.3, ship)
		follower.drive_mode = mode
		var paths := []
		follower.path_changed.connect(paths.append.bind(true))
		for tick in 600:
			sail(point(1.3, -0.9) / 60, 0.1 / 60)
			if tick == 10:
				follower.move_to(ship.to_global(point(15.6, 4.4)))
			await ticks(1)
		check_eq(results[follower], [PathFollower.RESULT_ARRIVED], "results")
		check_near(aboard(follower), Vector2(15.6, 4.4), 0.05, "its place on the deck")
		check_eq(paths.size(), 1, "paths")
		check_eq(follower.get_gait(), PathFollower.GAIT_IDLE, "its gait at rest")
		follower.get_parent().free()


func test_orders_before_and_after_a_shift_of_the_origin() -> void:
	var before := add_walker(4.2, 3.3, 0.3, ship)
	var after := add_walker(4.2, 6.3, 0.3, ship)
	await ticks(5)
	before.move_to(point(15.6, 4.4))
	sail(point(-512.3, 256.7), 0.0)
	after.move_to(ship.to_global(point(15.6, 8.4)))
	await ticks(90)
	sail(point(1000, 0), 0.0)
	await finishes(before, [PathFollower.RESULT_ARRIVED])
	await finishes(after, [PathFollower.RESULT_ARRIVED])
	check_near(aboard(before), Vector2(15.6, 4.4), 0.04, "ordered before the shift")
	check_near(aboard(after), Vector2(15.6, 8.4), 0.04, "ordered after it")


func test_a_link_is_taken_on_a_deck_that_turns() -> void:
	var link: Node = add_node("GridLink", 0, 0)
	link.reparent(ship)
	link.start_position = point(8.9, 3.1)
	link.end_position = point(11.3, 3.4)
	if not is_2d():
		link.arc_height = 2.5
	var follower := add_walker(4.2, 3.3, 0.3, ship)
	var taken := []
	follower.link_reached.connect(func(which, _from, _to): taken.append(which))
	await ticks(2)
	follower.move_to(point(15.6, 4.4))
	for tick in 300:
		sail(point(0.5, 0.2) / 60, 0.15 / 60)
		await ticks(1)
	check_eq(taken, [link], "links")
	check_near(aboard(follower), Vector2(15.6, 4.4), 0.05, "its place on the deck")


func test_a_grid_that_moves_alone_leaves_the_goal() -> void:
	var follower := add_walker(3.2, 16.3)
	await ticks(5)
	follower.move_to(point(7.6, 17.4))
	for tick in 40:
		grid.position += point(0.01, 0.02)
		await ticks(1)
	await arrives(follower, 7.6, 17.4)
