extends "follow_case.gd"

const SETTINGS := {"2d": {}, "3d": {}}

var _paths := 0


## A walker that has its first path. Later ones are counted in `_paths`.
func _set_off(order: Callable) -> Node:
	build_open(40)
	var follower := add_walker(1.5, 10.5)
	order.call(follower)
	await wait_for(follower.path_changed)
	follower.path_changed.connect(func(): _paths += 1)
	await ticks(30)
	return follower


func _cross(follower: Node) -> void:
	follower.move_to(point(38.5, 10.5))


func test_only_a_change_on_the_way_ahead_brings_a_new_path():
	var follower := await _set_off(_cross)
	await ticks(60)
	for cell in [Vector2i(1, 10), Vector2i(20, 20)]:
		grid.set_cell_solid(cell, true)
	await ticks(20)
	check_eq(_paths, 0, "behind it and aside")
	grid.set_cell_solid(Vector2i(20, 10), true)
	await ticks(20)
	check_eq(_paths, 1, "ahead")
	await arrives(follower, 38.5, 10.5)


func test_a_teleport_brings_a_new_path_and_a_nudge_does_not():
	var follower := await _set_off(_cross)
	follower.off_path_distance = 3.0 * metre()
	follower.get_parent().position += point(0.0, 2.0)
	await ticks(20)
	check_eq(_paths, 0, "within off_path_distance")
	follower.get_parent().position += point(0.0, 9.0)
	await ticks(20)
	check_eq(_paths, 1, "past it")
	await arrives(follower, 38.5, 10.5)


func test_the_interval_brings_new_paths_and_it_walks_while_it_waits():
	var follower := await _set_off(_cross)
	grid.fixed_delivery_ticks = 15
	follower.replan_interval = 0.5
	var start := place_of(follower)
	await ticks(180)
	check(_paths >= 4 and _paths <= 7, "%d paths in three seconds" % _paths)
	check_near(place_of(follower).x - start.x, 12.0, 0.3, "at full speed")
	await arrives(follower, 38.5, 10.5)


func test_a_chased_node_brings_a_new_path_only_past_the_threshold():
	var target := add_body(38.5, 10.5)
	var chase := func(follower):
		follower.chase_threshold = 2.0 * metre()
		follower.chase(target)
	await _set_off(chase)
	target.position += point(0.0, 1.0)
	await ticks(30)
	check_eq(_paths, 0)
	target.position += point(0.0, 2.0)
	await ticks(30)
	check_eq(_paths, 1)


func test_a_higher_request_priority_is_answered_first():
	build_open()
	grid.searches_per_tick = 1
	var answered := []
	for index in 4:
		var follower := add_walker(1.5, 1.5 + 3.0 * index)
		follower.request_priority = [1, 3, 0, 2][index]
		follower.path_changed.connect(answered.append.bind(index))
		follower.move_to(point(18.5, 1.5 + 3.0 * index))
	await ticks(20)
	check_eq(answered, [1, 3, 0, 2])
