extends "follow_case.gd"
## Paths that come from no grid, in scenes that have none.

const SETTINGS := {"2d": {}, "3d": {}}


func before_each():
	add_floor()


func test_points_are_followed_and_an_empty_list_is_unreachable():
	var follower := add_walker(1.0, 1.0)
	follower.follow_points([point(4.0, 1.0), point(4.0, 4.0)])
	check_eq(await wait_for(follower.waypoint_reached), [0, point(4.0, 1.0)])
	await arrives(follower, 4.0, 4.0)
	follower.follow_points([])
	check_eq(results[follower][-1], PathFollower.RESULT_UNREACHABLE)


func test_followers_with_no_grid_avoid_each_other():
	var pair := [add_walker(1.0, 1.0), add_walker(9.0, 1.0)]
	pair[0].follow_points([point(9.0, 1.0)])
	pair[1].follow_points([point(1.0, 1.0)])
	await arrives(pair[0], 9.0, 1.0, 2.5)
	await arrives(pair[1], 1.0, 1.0, 0.2)


func test_a_waypoint_graph_is_followed():
	var graph = AStar2D.new() if is_2d() else AStar3D.new()
	var corners := [point(0.0, 0.0), point(6.0, 0.0), point(6.0, 6.0), point(20.0, 6.0)]
	for id in corners.size():
		graph.add_point(id, corners[id])
	graph.connect_points(0, 1)
	graph.connect_points(1, 2)
	var follower := add_walker(2.0, 0.0)
	follower.path_source = PathFollower.SOURCE_WAYPOINT_GRAPH
	expect_error("waypoint_graph")
	follower.move_to(point(5.0, 7.0))
	await finishes(follower, [PathFollower.RESULT_UNREACHABLE])
	results[follower].clear()

	follower.waypoint_graph = graph
	follower.move_to(point(5.0, 7.0))
	await wait_for(follower.path_changed)
	check_eq(Array(follower.get_remaining_path()), [corners[1], corners[2], point(5.0, 7.0)])
	await arrives(follower, 5.0, 7.0)
	follower.move_to(corners[3])
	await finishes(follower, [PathFollower.RESULT_ARRIVED, PathFollower.RESULT_NEAREST])


func test_a_navigation_map_is_followed_from_the_frame_that_it_is_made():
	var outline := [[0, 0], [8, 0], [8, 8], [6, 8], [6, 2], [0, 2]]
	var mesh = NavigationPolygon.new() if is_2d() else NavigationMesh.new()
	mesh.vertices = outline.map(func(corner): return point(corner[0], corner[1]))
	mesh.add_polygon([0, 1, 4, 5])
	mesh.add_polygon([1, 2, 3, 4])
	var region = NavigationRegion2D.new() if is_2d() else NavigationRegion3D.new()
	region.set("navigation_polygon" if is_2d() else "navigation_mesh", mesh)
	add_child(region)
	var follower := add_walker(1.0, 1.0)
	follower.path_source = PathFollower.SOURCE_NAVIGATION_MAP
	follower.move_to(point(7.0, 7.0))
	check_eq(await wait_for(follower.waypoint_reached), [0, point(6.0, 2.0)])
	await arrives(follower, 7.0, 7.0)
	follower.move_to(point(7.0, 15.0))
	await finishes(follower, [PathFollower.RESULT_ARRIVED, PathFollower.RESULT_NEAREST])
