extends "follow_case.gd"

const SETTINGS := {"2d": {}, "3d": {}}


## Walks two followers at each other along z = 1.5. Returns how far each strayed from that line.
func _swap(left: Node, right: Node) -> Vector2:
	left.move_to(point(12.5, 1.5))
	right.move_to(point(1.5, 1.5))
	var strayed := Vector2.ZERO
	for _tick in 240:
		await ticks()
		strayed = strayed.max(Vector2(place_of(left).y - 1.5, place_of(right).y - 1.5).abs())
	await arrives(left, 12.5, 1.5)
	await arrives(right, 1.5, 1.5)
	return strayed


func _placed_walker(x: float, z: float) -> Node:
	var follower := add_walker(x, z)
	follower.drive_mode = PathFollower.DRIVE_GRID
	return follower


func test_two_solid_bodies_pass_head_on_in_a_corridor():
	build(["#".repeat(14), ".".repeat(14), ".".repeat(14), "#".repeat(14)])
	var strayed := await _swap(add_walker(1.5, 1.5), add_walker(12.5, 1.5))
	check(strayed.x + strayed.y > 0.55, "they strayed %s" % strayed)


func test_the_lower_priority_gives_way():
	build_open()
	var pair := [_placed_walker(1.5, 1.5), _placed_walker(12.5, 1.5)]
	pair[0].avoidance_priority = 1.0
	pair[1].avoidance_priority = 0.0
	var strayed := await _swap(pair[0], pair[1])
	check(strayed.x < 0.1 and strayed.y > 0.5, "they strayed %s" % strayed)


func test_other_layers_are_ignored():
	build_open()
	var other := _placed_walker(12.5, 1.5)
	other.avoidance_layers = 2
	other.avoidance_mask = 2
	check_near(await _swap(_placed_walker(1.5, 1.5), other), Vector2.ZERO, 0.01)


func test_one_who_rests_in_a_doorway_steps_aside_unless_it_holds_its_ground():
	build(["....#....", ".........", "....#...."])
	var resting := _placed_walker(4.5, 1.5)
	var walker := _placed_walker(0.5, 1.5)
	resting.hold_ground = true
	walker.stuck_time = 0.0
	walker.move_to(point(8.5, 1.5))
	await ticks(180)
	check_near(place_of(resting), Vector2(4.5, 1.5), 0.001)
	check(place_of(walker).x < 4.0)
	resting.hold_ground = false
	await arrives(walker, 8.5, 1.5)


func test_a_group_sent_to_one_point_settles_round_it():
	build_open()
	var group := range(12).map(func(index): return _placed_walker(1.5, 4.5 + index))
	for follower in group:
		follower.move_to(point(14.5, 10.5))
	for follower in group:
		await finishes(follower, [PathFollower.RESULT_ARRIVED])
	for index in group.size():
		var place := place_of(group[index])
		check(place.distance_to(Vector2(14.5, 10.5)) < 2.5, "it rests at %s" % place)
		for other in group.slice(0, index):
			check(place.distance_to(place_of(other)) > 0.55, "nobody overlaps")
