extends "../search_suite.gd"
## Time and memory at 4096 x 4096: noise for lakes and for patches of terrain that costs 3.

const SIDE := 4096

var _grid := AStarGridNode2D.new()


func run():
	_grid.cell_size = 1.0
	_grid.path_cache_size = 0
	var terrains := _country()
	var load_cells: Callable = _grid.load_cells.bind(Rect2i(0, 0, SIDE, SIDE), terrains)
	report("load_cells", timed(1000, load_cells, 1), "ms")
	var middle: Vector2 = _grid.get_nearest_walkable_point(Vector2(SIDE, SIDE) / 2)
	var near: Vector2 = _grid.get_nearest_walkable_point(middle + Vector2(100, 100))
	report(
		"the first query, 140 cells long", timed(1000, _grid.find_path.bind(middle, near), 1), "ms"
	)
	seed(1)
	var pick := func(_each): return _grid.get_random_reachable_point(middle)
	var from := PackedVector2Array(range(10 if quick else 50).map(pick))
	var to := PackedVector2Array(range(from.size()).map(pick))
	for cost in [1.0, 3.0]:
		var label := "equal costs" if cost == 1.0 else "weighted"
		_grid.set_terrain_cost(3, cost)
		report(
			"%s: a query across the map, no tables" % label,
			time_paths(_grid, from, to, query()),
			"us"
		)
		report("%s: building the tables" % label, optimize(_grid), "ms")
		report("%s: a query across the map" % label, time_paths(_grid, from, to, query()), "us")
	var coarse := query({"algorithm": GridQuery.ALGORITHM_HIERARCHICAL})
	_grid.find_path(middle, near, coarse)
	report("weighted: building the hierarchy", optimize(_grid), "ms")
	report("weighted: a hierarchical query", time_paths(_grid, from, to, coarse), "us")
	var memory := _grid.get_memory_usage()
	for part in memory:
		report("memory: %s" % part, memory[part] / 1048576.0, "MB")
	at_most("tables", float(memory.tables) / (SIDE * SIDE), 32.0, "B/cell")
	_grid.free()


func _country() -> PackedByteArray:
	var noise := FastNoiseLite.new()
	noise.frequency = 0.02
	var image := noise.get_image(SIDE >> 2, SIDE >> 2)
	image.resize(SIDE, SIDE)
	var terrains := image.get_data()
	for index in terrains.size():
		terrains[index] = 0 if terrains[index] < 90 else (3 if terrains[index] > 165 else 1)
	return terrains
