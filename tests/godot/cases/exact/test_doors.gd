extends "exact_case.gd"
## A body takes the gaps that it fits, and no others.

const SETTINGS := {"2d": {}}
const CONFIGS := ["2d", "godot_physics", "jolt"]
const ANGLES := [0.0, 0.41, PI / 4, 2.0, 4.4]


func test_a_door_a_tenth_wider_than_the_body_is_walked():
	for angle in ANGLES:
		turn_stage(angle)
		add_partition({0.0: 2.2 * RADIUS})
		await bake()
		var follower := add_posed_walker(-3, 2)
		check_eq(follower.drive_mode, PathFollower.DRIVE_PHYSICS)
		check_near(door_of(await walk_to(follower, 2, 2.5)), 0.0, 0.06, "at angle %s" % angle)


func test_a_door_narrower_than_the_body_is_not_tried():
	for angle in ANGLES:
		turn_stage(angle)
		add_partition({0.0: 1.9 * RADIUS})
		await bake()
		check(not is_passable(sized(RADIUS)), "at angle %s" % angle)
		check(is_passable(sized(0.85 * RADIUS)), "a thinner body, at angle %s" % angle)
		var follower := add_posed_walker(-3, 2)
		follower.move_to(posed(2, 2.5))
		await finishes(follower, [PathFollower.RESULT_NEAREST])


func test_the_far_door_is_taken_when_the_near_one_is_too_narrow():
	add_partition({-4.0: 0.95, 1.0: 0.7})
	await bake()
	check_near(door_of(await walk_to(add_posed_walker(-3, 1), 3, 1)), -4.0, 0.1)


func test_a_goal_beside_a_wall_is_reached():
	add_partition({})
	await bake()
	await walk_to(add_posed_walker(-3, 1), -0.1 - 1.1 * RADIUS, 3)


func test_a_gap_between_obstacles_opens_and_shuts_as_they_move():
	add_partition({0.0: 4.0})
	var leaves := [add_wall(Rect2(-0.3, -2.44, 0.6, 2)), add_wall(Rect2(-0.3, 0.44, 0.6, 2))]
	for leaf in leaves:
		leaf.add_child(GridObstacle.new())
	await bake()
	var follower := add_posed_walker(-3, 2)
	check_near(door_of(await walk_to(follower, 3, 2)), 0.0, 0.06)
	leaves[0].position += posed(0, 0.12) - posed(0, 0)
	await ticks(3)
	check(not is_passable(sized(RADIUS)), "a move of a quarter of a cell shuts it")
	leaves[0].position -= posed(0, 0.12) - posed(0, 0)
	await ticks(3)
	await walk_to(follower, -3, -2)


func test_exact_walls_can_be_turned_off_and_on():
	add_partition({0.0: 0.95})
	await bake()
	var solid := _solid_cells()
	check(grid.exact_walls and is_passable(sized(RADIUS)))
	grid.exact_walls = false
	check(not is_passable(sized(RADIUS)), "the very next query has whole cells")
	await soon(func(): return not grid.is_baking())
	check(not is_passable(sized(RADIUS)))
	check_eq(_solid_cells(), solid, "whole cells are the same either way")
	grid.exact_walls = true
	await wait_for(grid.baked)
	check(is_passable(sized(RADIUS)))


func test_bad_heights_are_refused():
	add_partition({0.0: 0.95})
	await bake()
	var query := sized(RADIUS, 1.5)
	var follower := add_posed_walker(-3, 2)
	follower.height = 1.5
	expect_error("height", 8)
	for bad in [NAN, INF, -INF, -1.0]:
		query.agent_height = bad
		follower.height = bad
	check_eq([query.agent_height, follower.height], [1.5, 1.5])
	for extreme in [1e-30, 1e30, 3.4e38]:
		check(is_passable(sized(RADIUS, extreme)), "under open sky, at %s" % extreme)
	follower.height = 1e9
	await walk_to(follower, 2, 2)


func _solid_cells() -> Array:
	var all := range(32 * 32).map(func(index): return Vector2i(index & 31, index >> 5))
	return all.filter(func(cell): return grid.is_cell_solid(cell + grid.region.position, 0))
