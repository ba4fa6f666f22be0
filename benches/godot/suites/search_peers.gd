extends "../search_suite.gd"
## The engine's other ways to find a path, as speed-ups over AStarGrid2D on the uniform maps.


func run():
	var figures := {"AStarGrid2D with jumping": [], "NavigationServer2D": [], "Gridwalk": []}
	for map in read_maps("uniform"):
		var engine: AStarGrid2D = map.peer()
		var peer := mean(time_peer(engine, map.starts, map.goals))
		engine.jumping_enabled = true
		figures["AStarGrid2D with jumping"].append(
			peer / mean(time_peer(engine, map.starts, map.goals))
		)
		figures["NavigationServer2D"].append(peer / await _time_mesh(map))
		var grid: Node = map.grid()
		optimize(grid)
		figures["Gridwalk"].append(
			peer / time_paths(grid, Map.centres(map.starts), Map.centres(map.goals), query())
		)
		grid.free()
	for label in figures:
		report(label, geometric_mean(figures[label]), "x")


func _time_mesh(map: Map) -> float:
	var world := NavigationServer2D.map_create()
	var region := NavigationServer2D.region_create()
	NavigationServer2D.map_set_active(world, true)
	NavigationServer2D.map_set_use_edge_connections(world, false)
	NavigationServer2D.region_set_map(region, world)
	NavigationServer2D.region_set_navigation_polygon(region, _mesh(map))
	var from := Map.centres(map.starts)
	var to := Map.centres(map.goals)
	await ticks(2)
	while not NavigationServer2D.map_get_closest_point_owner(world, from[0]).is_valid():
		await ticks()
	var options := NavigationPathQueryParameters2D.new()
	options.map = world
	options.metadata_flags = 0
	# From Godot 4.5 it gives up after 4096 polygons unless told otherwise.
	options.set("path_search_max_polygons", 0)
	var result := NavigationPathQueryResult2D.new()
	var work := func():
		for index in from.size():
			options.start_position = from[index]
			options.target_position = to[index]
			NavigationServer2D.query_path(options, result)
			# The engine rounds the end when it lies in a thin triangle.
			check_near(result.path[-1], to[index], 1.0, "%s: the mesh's path arrives" % map.name)
	var time := timed(from.size(), work, 1)
	NavigationServer2D.free_rid(region)
	NavigationServer2D.free_rid(world)
	return time


## The open cells as rectangles. Each has a vertex at its neighbours' corners, so that edges join.
func _mesh(map: Map) -> NavigationPolygon:
	var rectangles := _rectangles(map)
	var numbers := {}
	for rectangle in rectangles:
		for corner in [Vector2i.ZERO, Vector2i.RIGHT, Vector2i.ONE, Vector2i.DOWN]:
			numbers.get_or_add(rectangle.position + rectangle.size * corner, numbers.size())
	var mesh := NavigationPolygon.new()
	mesh.vertices = PackedVector2Array(numbers.keys())
	for rectangle in rectangles:
		var outline := PackedInt32Array()
		var corner := rectangle.position
		for side in [Vector2i.RIGHT, Vector2i.DOWN, Vector2i.LEFT, Vector2i.UP]:
			for _step in rectangle.size.x if side.x != 0 else rectangle.size.y:
				if numbers.has(corner):
					outline.append(numbers[corner])
				corner += side
		mesh.add_polygon(outline)
	return mesh


func _rectangles(map: Map) -> Array[Rect2i]:
	var rectangles: Array[Rect2i] = []
	var growing := {}
	for y in map.size.y:
		var row := map.terrains.slice(y * map.size.x, (y + 1) * map.size.x)
		row.append(0)
		var runs := {}
		var first := row.find(1)
		while first >= 0:
			var run := Vector2i(first, row.find(0, first))
			runs[run] = growing.get(run, rectangles.size())
			if runs[run] == rectangles.size():
				rectangles.append(Rect2i(first, y, run.y - first, 0))
			rectangles[runs[run]].size.y += 1
			first = row.find(1, run.y)
		growing = runs
	return rectangles
