extends "exact_case.gd"
## Tall and short bodies share a grid.

const CONFIGS := ["godot_physics", "jolt"]
const LOW_DOOR := 1.0
const TALL_DOOR := -4.0


func before_each():
	super()
	add_partition({TALL_DOOR: 1.2, LOW_DOOR: 1.2})
	add_wall(Rect2(-0.1, LOW_DOOR - 0.6, 0.2, 1.2), 2.1)
	add_wall(Rect2(-0.1, TALL_DOOR - 0.6, 0.2, 1.2), 3.0)


func test_a_query_takes_the_door_that_its_height_fits():
	await bake()
	for radius in [RADIUS, 0.0]:
		check_near(door_of(path_across(sized(radius, 2.05)).points), LOW_DOOR, 0.6)
		check_near(door_of(path_across(sized(radius, 2.2)).points), TALL_DOOR, 0.6)
		check(not is_passable(sized(radius, 3.1)))
	for height in [0.0, 0.5]:
		check_near(door_of(path_across(sized(RADIUS, height)).points), LOW_DOOR, 0.3)


func test_nobody_passes_under_less_than_the_grids_own_height():
	await bake({agent_height = 2.5})
	check_near(door_of(path_across(sized(RADIUS, 1.0)).points), TALL_DOOR, 0.3)


func test_a_follower_takes_its_height_from_its_collider():
	await bake()
	var short := add_posed_walker(-3, LOW_DOOR)
	check_near(door_of(await walk_to(short, 4, LOW_DOOR)), LOW_DOOR, 0.3)
	var tall := add_posed_walker(-3, LOW_DOOR)
	var collider: CollisionShape3D = tall.get_parent().get_child(0)
	collider.shape.height = 2.6
	collider.position.y = 1.3
	check_near(door_of(await walk_to(tall, 2, LOW_DOOR)), TALL_DOOR, 0.3)


func test_the_height_of_a_follower_or_its_query_outranks_the_collider():
	await bake()
	var follower := add_posed_walker(-3, LOW_DOOR)
	follower.height = 2.6
	check_near(door_of(await walk_to(follower, 3, LOW_DOOR)), TALL_DOOR, 0.3)
	follower.height = 0.0
	await walk_to(follower, -3, LOW_DOOR)
	check_near(door_of(await walk_to(follower, 3, LOW_DOOR)), LOW_DOOR, 0.3)
	await walk_to(follower, -3, LOW_DOOR)
	follower.query = sized(0.0, 2.6)
	check_near(door_of(await walk_to(follower, 3, LOW_DOOR)), TALL_DOOR, 0.3)
