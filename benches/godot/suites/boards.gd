extends "../search_suite.gd"
## Paths on hexagons beside AStar2D on the same graph, and trials beside one search.

const QUERIES := 200
const LARGEST_BLOCK := 6

var _random := RandomNumberGenerator.new()


func run():
	_random.seed = 19 + OS.get_environment("GRIDWALK_SEED").to_int()
	var by_map := {}
	for map in read_maps("uniform"):
		var grid: AStarGridNode2D = map.grid()
		grid.cell_shape = AStarGrid.CELL_SHAPE_HEXAGON
		by_map[map.name] = _over_the_peer(grid)
	judge("the public maps as hexagons, over AStar2D", by_map, 10.0)
	var by_board := {}
	for side in [32, 128, 256]:
		for is_weighted in [false, true]:
			var label := "%d x %d%s" % [side, side, ", weighted" if is_weighted else ""]
			var board := _board(side, is_weighted, AStarGrid.CELL_SHAPE_HEXAGON)
			by_board[label] = _over_the_peer(board)
	judge("generated boards, over AStar2D", by_board, 10.0)
	for shape in [AStarGrid.CELL_SHAPE_SQUARE, AStarGrid.CELL_SHAPE_HEXAGON]:
		_time_trials(_board(128, false, shape))
	_time_sight(_board(128, false, AStarGrid.CELL_SHAPE_SQUARE))


## Blocks cover about a fifth of it, and if it is weighted, as much is forest and as much is swamp.
func _board(side: int, is_weighted: bool, shape: int) -> AStarGridNode2D:
	var terrains := PackedByteArray()
	terrains.resize(side * side)
	terrains.fill(1)
	for terrain in [2, 3, 0] if is_weighted else [0]:
		for _block in roundi(side * side / 55.0):
			var corner := Vector2i(_random.randi() % side, _random.randi() % side)
			var size := Vector2i(_random.randi() % LARGEST_BLOCK, _random.randi() % LARGEST_BLOCK)
			for y in range(corner.y, mini(corner.y + size.y + 1, side)):
				for x in range(corner.x, mini(corner.x + size.x + 1, side)):
					terrains[y * side + x] = terrain
	var grid := AStarGridNode2D.new()
	grid.cell_shape = shape
	grid.cell_size = 1.0
	grid.path_cache_size = 0
	grid.terrain_costs = {2: 2.0, 3: 4.0}
	grid.load_cells(Rect2i(0, 0, side, side), terrains)
	optimize(grid)
	return grid


func _open_point(grid: AStarGridNode2D) -> Vector2:
	var cell := Vector2i(-1, -1)
	while grid.is_cell_solid(cell):
		cell = Vector2i(_random.randi(), _random.randi()).abs() % grid.region.size
	return grid.cell_to_world(cell)


## The starts and the goals of trips that can be made, found on a twin so that the grid stays cold.
func _trips(grid: AStarGridNode2D) -> Array:
	var twin := AStarGridNode2D.new()
	twin.load_data(grid.save_data())
	var ends := [[], []]
	while ends[0].size() < QUERIES:
		var pair := [_open_point(twin), _open_point(twin)]
		if twin.is_reachable(pair[0], pair[1]):
			ends[0].append(pair[0])
			ends[1].append(pair[1])
	twin.free()
	return ends


func _id(grid: AStarGridNode2D, cell: Vector2i) -> int:
	return cell.y * grid.region.size.x + cell.x


func _peer_of(grid: AStarGridNode2D) -> AStar2D:
	var peer := AStar2D.new()
	for index in grid.region.get_area():
		var cell := Vector2i(index % grid.region.size.x, floori(float(index) / grid.region.size.x))
		if grid.is_cell_solid(cell):
			continue
		var cost := grid.get_terrain_cost(grid.get_cell_terrain(cell))
		peer.add_point(index, grid.cell_to_world(cell), cost)
		for other in grid.get_neighbours(cell):
			if not grid.is_cell_solid(other) and peer.has_point(_id(grid, other)):
				peer.connect_points(index, _id(grid, other))
	return peer


func _over_the_peer(grid: AStarGridNode2D) -> float:
	var peer := _peer_of(grid)
	var ends := _trips(grid)
	optimize(grid)
	var ids := ends.map(
		func(all): return all.map(func(at): return _id(grid, grid.world_to_cell(at)))
	)
	var ask_peer := func():
		for index in QUERIES:
			peer.get_point_path(ids[0][index], ids[1][index]).size()
	var ratio := timed(QUERIES, ask_peer) / time_paths(grid, ends[0], ends[1], null)
	for index in QUERIES:
		var entered := Array(peer.get_id_path(ids[0][index], ids[1][index])).slice(1)
		var cost: float = entered.reduce(
			func(sum, id): return sum + peer.get_point_weight_scale(id), 0.0
		)
		check_near(
			grid.find_path(ends[0][index], ends[1][index]).cost, cost, 0.01, "the peer's cost"
		)
	grid.free()
	return ratio


## A tower on the best route is the hard case, since another way has to be found.
func _time_trials(grid: AStarGridNode2D) -> void:
	var label: String = "would_block on %s" % ["squares", "hexagons"][grid.cell_shape]
	var ends := _trips(grid)
	var path_time := time_paths(grid, ends[0], ends[1], null)
	report(label + ": one find_path", path_time, "us")
	for is_on_route in [false, true]:
		ends = _trips(grid)
		var towers := []
		for index in QUERIES:
			var route := grid.find_path(ends[0][index], ends[1][index]).get_cells()
			var on_route := route[_random.randi() % route.size()]
			towers.append([on_route if is_on_route else grid.world_to_cell(_open_point(grid))])
		var try_all := func():
			for index in QUERIES:
				grid.would_block(towers[index], ends[0][index], ends[1][index])
		var where := "on the route" if is_on_route else "anywhere"
		at_most("%s: a tower %s" % [label, where], timed(QUERIES, try_all) / path_time, 3.0, "x")
	grid.free()


func _time_sight(grid: AStarGridNode2D) -> void:
	var eyes: Array = _trips(grid)[0]
	for reach in [8, 30]:
		var look := func():
			for eye in eyes:
				grid.get_visible_cells(eye, reach)
		report("a field of view of %d cells" % reach, timed(QUERIES, look), "us")
	grid.free()
