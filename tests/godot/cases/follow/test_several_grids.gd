extends "follow_case.gd"
## Links that join grids: chunks side by side, and storeys that overlap.

const CONFIGS := ["godot_physics", "jolt"]
const SETTINGS := {"2d": {}}
const ARRIVED := PathFollower.RESULT_ARRIVED


func before_each() -> void:
	add_floor()


## Ten metres each way from its corner, and open but for [param walls].
func add_grid(x: float, z: float, storey := 0, walls := Rect2i()) -> Node:
	var made := new_grid()
	var terrains := PackedByteArray()
	for index in 100:
		terrains.append(0 if walls.has_point(Vector2i(index % 10, floori(index / 10.0))) else 1)
	made.load_cells(Rect2i(0, 0, 10, 10), terrains)
	made.position = point(x, z)
	made.storey = storey
	add_child(made)
	return made


func add_link(from: Vector2, to: Vector2, storeys := [-1, -1]) -> Node:
	var link := add_node("GridLink", 0, 0)
	link.start_position = point(from.x, from.y)
	link.end_position = point(to.x, to.y)
	link.start_storey = storeys[0]
	link.end_storey = storeys[1]
	return link


func links_taken(follower: Node) -> Array:
	var taken := []
	follower.link_reached.connect(func(link, _from, _to): taken.append(link))
	return taken


func test_an_order_crosses_three_grids_and_back() -> void:
	for index in 3:
		add_grid(11.3 * index, 1.7 * index)
	var first := add_link(Vector2(9.2, 6.4), Vector2(12.1, 6.9))
	var second := add_link(Vector2(23.5, 4.2), Vector2(20.4, 4.6))
	var follower := add_walker(1.5, 1.5)
	var taken := links_taken(follower)
	follower.move_to(point(30.2, 11.6))
	await arrives(follower, 30.2, 11.6)
	results[follower].clear()
	follower.move_to(point(2.4, 8.1))
	await arrives(follower, 2.4, 8.1)
	check_eq(taken, [first, second, second, first], "links")


func test_it_goes_round_by_another_grid_where_its_own_is_walled() -> void:
	add_grid(0, 0, 0, Rect2i(5, 0, 1, 10))
	add_grid(0.4, 11.2)
	var out := add_link(Vector2(2.5, 9.3), Vector2(2.5, 12.1))
	var back := add_link(Vector2(8.5, 12.1), Vector2(8.5, 9.3))
	var follower := add_walker(1.5, 1.5)
	var taken := links_taken(follower)
	follower.move_to(point(8.2, 1.6))
	await arrives(follower, 8.2, 1.6)
	check_eq(taken, [out, back], "links")


func test_links_that_may_not_be_taken_join_nothing() -> void:
	var own := add_grid(0, 0)
	add_grid(11, 0)
	add_link(Vector2(12, 2.5), Vector2(9, 2.5)).bidirectional = false
	add_link(Vector2(9, 5.5), Vector2(12, 5.5)).layers = 2
	add_link(Vector2(9, 8.5), Vector2(12, 8.5)).width = 0.4 * metre()
	var masked := add_walker(1.5, 1.5)
	masked.query = GridQuery.new()
	masked.query.link_mask = 1
	var kept := add_walker(1.5, 7.5)
	kept.grid = own
	masked.move_to(point(18, 2))
	kept.move_to(point(18, 8))
	for follower in [masked, kept]:
		await finishes(follower, [PathFollower.RESULT_NEAREST])
		check(place_of(follower).x < 10, "it is still on its own grid")


func test_crowds_from_both_grids_share_one_link() -> void:
	add_grid(0, 0)
	add_grid(12.5, 0)
	add_link(Vector2(9.1, 5.2), Vector2(13.3, 4.9))
	var followers := []
	for index in 8:
		var sides := [5.0, 21.0] if index % 2 == 0 else [17.5, 1.0]
		followers.append(add_walker(sides[0], 1.0 + index))
		followers[-1].move_to(point(sides[1], 1.0 + index))
	var nearest := INF
	for tick in 1500:
		await ticks(1)
		for index in followers.size():
			for other in followers.slice(0, index):
				nearest = minf(nearest, place_of(followers[index]).distance_to(place_of(other)))
	check(nearest > 0.5, "bodies 0.6 m wide came within %.2f m" % nearest)
	for follower in followers:
		check_eq(results[follower], [ARRIVED], "results")


func test_stairs_lead_to_the_same_point_two_storeys_up() -> void:
	for storey in 3:
		add_grid(0, 0, storey)
	add_link(Vector2(8.5, 1.5), Vector2(8.5, 3.5), [0, 1])
	add_link(Vector2(1.5, 8.5), Vector2(3.5, 8.5), [2, 1])
	var follower := add_walker(4.5, 4.5)
	var storeys := []
	follower.storey_changed.connect(storeys.append)
	follower.move_to_storey(point(4.5, 4.5), 2)
	follower.queue_move(point(6.2, 6.1))
	await finishes(follower, [ARRIVED, ARRIVED])
	check_near(place_of(follower), Vector2(6.2, 6.1), 0.04, "resting place")
	check_eq([storeys, follower.storey], [[1, 2], 2], "storeys")

	results[follower].clear()
	follower.move_to_storey(point(4.5, 4.5), 5)
	await finishes(follower, [PathFollower.RESULT_UNREACHABLE])


func test_a_chase_takes_the_stairs_to_a_target_overhead() -> void:
	add_grid(0, 0, 0)
	add_grid(0, 0, 1)
	add_link(Vector2(8.5, 1.5), Vector2(8.5, 3.5), [0, 1])
	var target := add_walker(2.5, 5.5)
	target.storey = 1
	var chaser := add_walker(2.5, 6.15)
	await ticks(3)
	chaser.chase(target.get_parent())
	await finishes(chaser, [ARRIVED])
	check_eq(chaser.storey, 1, "its storey")
	check_near(place_of(chaser).distance_to(place_of(target)), 0.6, 0.1, "the gap")


func test_followers_on_other_storeys_are_not_avoided() -> void:
	add_grid(0, 0, 0)
	add_grid(0, 0, 1)
	for storey in 2:
		var guard := add_walker(5, 5)
		guard.storey = storey
		guard.hold_ground = true
		var follower := add_walker(1, 5)
		for each in [guard, follower]:
			each.drive_mode = PathFollower.DRIVE_GRID
		follower.move_to(point(9, 5))
		var widest := 0.0
		for tick in 240:
			await ticks(1)
			widest = maxf(widest, absf(place_of(follower).y - 5))
		check_eq(widest > 0.3, storey == 0, "whether it swerves for one on storey %d" % storey)
		guard.get_parent().free()
		follower.get_parent().free()


func test_marks_keep_to_their_storeys() -> void:
	var wall := Rect2i(5, 0, 1, 10)
	var grids := [add_grid(0, 0, 0, wall), add_grid(0, 0, 1, wall)]
	var area := add_node("GridArea", 2, 2)
	area.blocks = true
	area.storey_mask = 0b10
	var obstacle := GridObstacle.new()
	obstacle.storey_mask = 0b01
	add_block(Vector3(8.5, 0.5, 8.5), Vector3.ONE).add_child(obstacle)
	add_link(Vector2(4.5, 6.5), Vector2(6.5, 6.5), [1, 1])
	await ticks(2)
	var seen_by := func(each):
		var is_joined: bool = each.find_path(point(1, 7), point(9, 2)).get_links().size() == 1
		return [each.is_cell_solid(Vector2i(2, 2)), each.is_cell_solid(Vector2i(8, 8)), is_joined]
	check_eq(
		grids.map(seen_by), [[false, true, false], [true, false, true]], "area, obstacle, link"
	)
	grids[0].storey = 1
	check_eq(seen_by.call(grids[0]), [true, false, true], "after a change of storey")


func test_a_follower_on_a_storey_with_no_grid_is_warned() -> void:
	add_grid(0, 0)
	var follower := add_walker(1, 1)
	follower.storey = 3
	follower.move_to(point(5, 5))
	await ticks(5)
	check_eq(follower.get_state(), PathFollower.STATE_WAITING_FOR_GRID, "its state")
	check("storey 3" in "".join(follower.get_setup_warnings()), "the warning names the storey")


func test_it_takes_another_stair_when_the_far_end_of_one_is_shut() -> void:
	add_grid(0, 0)
	var upstairs := add_grid(0, 0, 1)
	add_link(Vector2(8.5, 1.5), Vector2(8.5, 3.5), [0, 1])
	var other := add_link(Vector2(1.5, 8.5), Vector2(3.5, 8.5), [0, 1])
	var follower := add_walker(1.5, 1.5)
	var taken := links_taken(follower)
	follower.move_to_storey(point(8.5, 5.5), 1)
	await ticks(20)
	upstairs.fill_solid_region(Rect2i(7, 2, 3, 3))
	await arrives(follower, 8.5, 5.5)
	check_eq(taken, [other], "links")
