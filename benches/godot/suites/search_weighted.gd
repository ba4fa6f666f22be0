extends "../search_suite.gd"
## The weighted public maps, beside AStarGrid2D.

const CROWD := 1000

var _figures := {"bare": {}, "ready": {}, "hierarchical": {}, "shared": {}}
var _excess := []
var _bytes := []


func run():
	for map in read_maps("weighted"):
		_measure(map)
	if _excess.is_empty():
		return
	judge("straight after load_cells", _figures.bare, 8.0)
	judge("tables ready", _figures.ready, 50.0, 20.0)
	judge("hierarchical", _figures.hierarchical, 100.0)
	at_most("hierarchical, mean extra cost", 100.0 * mean(_excess), 3.0, "%")
	report("hierarchical, most extra cost of any path", 100.0 * _excess.max(), "%")
	judge("1,000 to one goal, over separate searches", _figures.shared, 10.0)
	at_most("tables with the hierarchy, most of any map", _bytes.max(), 32.0, "B/cell")


func _measure(map: Map) -> void:
	var peer := mean(time_peer(map.peer(), map.starts, map.goals))
	var from := Map.centres(map.starts)
	var to := Map.centres(map.goals)
	var grid := map.grid()
	check_optimal(map, grid)
	_figures.bare[map.name] = peer / time_fresh(map, from, to, query(), leave_bare)
	optimize(grid)
	check_optimal(map, grid)
	_figures.ready[map.name] = peer / time_fresh(map, from, to, query())
	_measure_one_goal(map, grid)

	var coarse := query({"algorithm": GridQuery.ALGORITHM_HIERARCHICAL})
	grid.find_path(from[0], to[0], coarse)
	optimize(grid)
	for index in from.size():
		var path := grid.find_path(from[index], to[index], coarse)
		check_eq(path.status, GridPath2D.STATUS_FOUND, map.name)
		_excess.append(path.cost / map.optima[index] - 1.0)
	var prepare := optimize_for.bind(coarse, from[0])
	_figures.hierarchical[map.name] = peer / time_fresh(map, from, to, coarse, prepare)
	_bytes.append(float(grid.get_memory_usage().tables) / map.terrains.size())
	grid.free()


## Agents all over the map, for each of a few goals. They share one flow field.
func _measure_one_goal(map: Map, grid: Node) -> void:
	seed(1)
	var plain := query()
	var apart := 0.0
	var shared := 0.0
	for goal in Map.centres(map.goals).slice(0, 1 if quick else 4):
		var from := PackedVector2Array(
			range(CROWD).map(func(_at): return grid.get_random_reachable_point(goal))
		)
		var costs := []
		var one_by_one := func():
			for start in from:
				costs.append(grid.find_path(start, goal, plain).cost)
		apart += timed(1, one_by_one)
		shared += timed(1, grid.find_paths_to.bind(from, goal, plain))
		var paths: Array = grid.find_paths_to(from, goal, plain)
		for index in CROWD:
			check_near(paths[index].cost, costs[index], 0.01, "%s: a shared path" % map.name)
	_figures.shared[map.name] = apart / shared
