extends "../exact/exact_case.gd"
## The layers and widths of links that a game places.

const SETTINGS := {"2d": {}}
const CONFIGS := ["2d", "godot_physics"]


func test_the_ogre_does_not_take_the_ladder():
	add_partition({})
	var ladder := _add_link(1.0)
	var gate := _add_link(-4.0)
	await bake()
	check_eq(path_across(sized(0.6)).get_links(), [ladder], "any size may take a single line")
	ladder.width = 0.8 * metre()
	check_eq(path_across(sized(0.4)).get_links(), [ladder])
	check_eq(path_across(sized(0.6)).get_links(), [gate])
	ladder.layers = 2
	var query := sized(0.4)
	check_eq(path_across(query).get_links(), [ladder])
	query.link_mask = 1
	check_eq(path_across(query).get_links(), [gate])
	gate.layers = 0
	check(not grid.is_reachable(posed(-3, 1), posed(3, 1), query))


func test_a_follower_keeps_to_the_mask_of_its_query():
	add_partition({})
	_add_link(1.0).layers = 2
	_add_link(-4.0)
	await bake()
	var follower := add_posed_walker(-3, 1)
	follower.drive_mode = PathFollower.DRIVE_GRID
	follower.query = GridQuery.new()
	follower.query.link_mask = 1
	check_near(door_of(await walk_to(follower, 3, 1)), -4.0, 0.5)


func test_bad_values_are_refused():
	var link := _add_link(0.0)
	for property in ["width"] if is_2d() else ["width", "arc_height"]:
		link.set(property, 1.5)
		expect_error(property, 3)
		for bad in [-1.0, NAN, INF]:
			link.set(property, bad)
		check_eq(link.get(property), 1.5)


func _add_link(z: float) -> Node:
	var link: Node = GridLink2D.new() if is_2d() else GridLink3D.new()
	link.start_position = posed(-1.2, z)
	link.end_position = posed(1.2, z)
	stage.add_child(link)
	return link
