extends "../search_suite.gd"
## A baked 3D level of hills, decks, ramps, mud and links, beside AStar3D on the same graph.

const SIDE := 256
const DECK := Vector3(40, 0.4, 30)

var _random := RandomNumberGenerator.new()
var _grid := AStarGrid.new()


func run():
	_random.seed = 2
	_build_level()
	await wait_for(_grid.baked, 60)
	var graph := _same_graph()
	var pairs := _pairs(graph, 25 if quick else 200)
	var from := PackedVector3Array(pairs[0].map(graph.get_point_position))
	var to := PackedVector3Array(pairs[1].map(graph.get_point_position))
	var peer := mean(time_peer(graph, pairs[0], pairs[1]))
	report("floors in the graph", graph.get_point_count())
	report("AStar3D", peer, "us")
	report("no tables", peer / time_paths(_grid, from, to, query()), "x")
	optimize(_grid)
	at_least("tables ready", peer / time_paths(_grid, from, to, query()), 20.0, "x")
	var usual := GridQuery.new()
	usual.agent_radius = 0.5
	_grid.find_path(from[0], to[0], usual)
	optimize(_grid)
	report("the same, smoothed and with a radius", peer / time_paths(_grid, from, to, usual), "x")
	for index in from.size():
		var ids := graph.get_id_path(pairs[0][index], pairs[1][index])
		var own := _grid.find_path(from[index], to[index], query()).cost
		# AStar3D measures along slopes and Gridwalk on the level, so its route is never cheaper here.
		check(own <= _level_cost(graph, ids) + 0.01, "query %d is optimal" % index)


func _hill(x: float, z: float) -> float:
	return 3.0 * sin(x / 17.0) * cos(z / 23.0) + sin(x / 7.0 + z / 9.0)


func _add(shape: Shape3D, transform: Transform3D) -> void:
	var body := StaticBody3D.new()
	var collider := CollisionShape3D.new()
	collider.shape = shape
	body.transform = transform
	body.add_child(collider)
	add_child(body)


func _add_box(size: Vector3, centre: Vector3, basis := Basis.IDENTITY) -> void:
	var box := BoxShape3D.new()
	box.size = size
	_add(box, Transform3D(basis, centre))


func _somewhere() -> Vector3:
	var place := Vector2(_random.randf_range(4, SIDE - 4), _random.randf_range(4, SIDE - 4))
	return Vector3(place.x, _hill(place.x, place.y), place.y)


func _build_level() -> void:
	var hills := HeightMapShape3D.new()
	hills.map_width = SIDE + 1
	hills.map_depth = SIDE + 1
	var heights := PackedFloat32Array()
	for z in SIDE + 1:
		for x in SIDE + 1:
			heights.append(_hill(x, z))
	hills.map_data = heights
	_add(hills, Transform3D(Basis.IDENTITY, Vector3(SIDE, 0, SIDE) / 2))
	for _rock in 300:
		_add_box(
			Vector3(_random.randf_range(1, 9), 4, 1.5),
			_somewhere(),
			Basis(Vector3.UP, _random.randf() * PI)
		)
	for x in [60, 140, 220]:
		for z in [45, 125, 205]:
			_add_house(Vector3(x, 0, z))
	for _patch in 14:
		var mud := GridArea3D.new()
		mud.size = Vector3(_random.randf_range(8, 30), 8, _random.randf_range(8, 30))
		mud.terrain = 3
		mud.position = _somewhere()
		add_child(mud)
	_grid.region = Rect2i(0, 0, SIDE, SIDE)
	_grid.cell_size = 1.0
	_grid.bake_height = 20.0
	_grid.bake_depth = 10.0
	_grid.path_cache_size = 0
	_grid.set_terrain_cost(3, 3.0)
	add_child(_grid)


## Two storeys, with a ramp up to each and a one-way drop from the upper.
func _add_house(centre: Vector3) -> void:
	_add_box(DECK, centre + Vector3(0, 7 - DECK.y / 2, 0))
	_add_box(Vector3(20, 0.4, 30), centre + Vector3(10, 11.8, 0))
	for ramp in [
		[Vector3(-48, -5, 0), Vector3(-20, 7, 0)], [Vector3(-15, 7, 9), Vector3(0, 12, 9)]
	]:
		var rise: Vector3 = ramp[1] - ramp[0]
		var tilt := Basis(Vector3.BACK, atan2(rise.y, rise.x))
		_add_box(Vector3(rise.length(), 0.4, 5), centre + ramp[0] + rise / 2 - tilt.y * 0.2, tilt)
	var drop := GridLink3D.new()
	drop.start_position = centre + Vector3(18.5, 12, 0.5)
	drop.end_position = centre + Vector3(24.5, _hill(centre.x + 24.5, centre.z + 0.5), 0.5)
	drop.bidirectional = false
	add_child(drop)


## A point for each open floor, joined to each neighbour that the grid walks straight to.
func _same_graph() -> AStar3D:
	var graph := AStar3D.new()
	var columns := {}
	for z in SIDE:
		for x in SIDE:
			var cell := Vector2i(x, z)
			for floor_number in _grid.get_floor_count(cell):
				var terrain := _grid.get_cell_terrain(cell, floor_number)
				if terrain != 0:
					var id := graph.get_point_count()
					graph.add_point(id, _grid.cell_to_world(cell, floor_number), terrain)
					for offset in [
						Vector2i(-1, 0), Vector2i(-1, -1), Vector2i(0, -1), Vector2i(1, -1)
					]:
						_join(graph, id, columns.get(cell + offset, []))
					columns.get_or_add(cell, []).append(id)
	for link in get_children().filter(func(child): return child is GridLink3D):
		if _grid.is_walkable(link.start_position) and _grid.is_walkable(link.end_position):
			var ends := [link.start_position, link.end_position].map(graph.get_closest_point)
			graph.connect_points(ends[0], ends[1], false)
	return graph


func _join(graph: AStar3D, id: int, others: Array) -> void:
	for other in others:
		if _grid.has_line_of_sight(graph.get_point_position(id), graph.get_point_position(other)):
			graph.connect_points(id, other)


func _pairs(graph: AStar3D, count: int) -> Array:
	var pairs := [[], []]
	var upstairs := 0
	while pairs[0].size() < count:
		var ends := [0, 1].map(func(_end): return _random.randi() % graph.get_point_count())
		var points := ends.map(graph.get_point_position)
		if _grid.is_reachable(points[0], points[1]):
			pairs[0].append(ends[0])
			pairs[1].append(ends[1])
			upstairs += int(maxf(points[0].y, points[1].y) > 6.9)
	check(upstairs * 8 > count, "the storeys can be reached")
	return pairs


func _level_cost(graph: AStar3D, ids: PackedInt64Array) -> float:
	var cost := 0.0
	for index in range(1, ids.size()):
		var step := graph.get_point_position(ids[index]) - graph.get_point_position(ids[index - 1])
		var level := Vector2(step.x, step.z).length()
		cost += level * graph.get_point_weight_scale(ids[index]) if level < 1.5 else step.length()
	return cost
