extends BenchSuite
## What the search suites share. Times are microseconds for each query, from GDScript.

const Map := preload("maps.gd")
## One pass can last under a millisecond, so the median of this many counts.
const PASSES := 3


static func query(options := {}) -> GridQuery:
	var made := GridQuery.new()
	made.smoothing = GridQuery.SMOOTHING_NONE
	for key in options:
		made.set(key, options[key])
	return made


static func geometric_mean(values: Array) -> float:
	return exp(values.reduce(func(sum, value): return sum + log(value), 0.0) / values.size())


static func percentile_99(values: Array) -> float:
	values.sort()
	return values[ceili(values.size() * 0.99) - 1]


## The median time of [param work], divided by [param count].
static func timed(count: int, work: Callable, passes := 1) -> float:
	var times := []
	for _pass in passes:
		var started := Time.get_ticks_usec()
		work.call()
		times.append(float(Time.get_ticks_usec() - started) / count)
	return median(times)


## Asks for each path once and reads its points, as a game would.
static func time_paths(grid: Node, from, to, options: GridQuery) -> float:
	var work := func():
		for index in from.size():
			grid.find_path(from[index], to[index], options).points.size()
	return timed(from.size(), work)


## The time of each query.
static func time_peer(peer: Object, from: Array, to: Array) -> Array:
	var times := []
	for index in from.size():
		times.append(timed(1, func(): peer.get_point_path(from[index], to[index])))
	return times


static func mean(values: Array) -> float:
	return values.reduce(func(sum, value): return sum + value, 0.0) / values.size()


func read_maps(folder: String, most := 200) -> Array:
	check(maps_dir != "", "this suite needs the public maps: pass --maps DIR")
	return Map.read_all(maps_dir.path_join(folder), 25 if quick else most) if maps_dir else []


## Returns the milliseconds that the tables took.
func optimize(grid: Node) -> float:
	var started := Time.get_ticks_usec()
	while not grid.is_optimized():
		OS.delay_usec(200)
	return (Time.get_ticks_usec() - started) / 1000.0


## Times the paths on new grids, since a query asked again finds its cells in the processor's cache.
## [param prepare] gets each grid first.
func time_fresh(map: Map, from, to, options: GridQuery, prepare := optimize) -> float:
	var times := []
	for _pass in 1 if quick else PASSES:
		var grid := map.grid()
		prepare.call(grid)
		times.append(time_paths(grid, from, to, options))
		grid.free()
	return median(times)


## For [method time_fresh]: builds the tables that queries with these options use.
func optimize_for(grid: Node, options: GridQuery, point: Vector2) -> void:
	grid.find_path(point, point, options)
	optimize(grid)


## For [method time_fresh].
func leave_bare(_grid: Node) -> void:
	pass


func check_optimal(map: Map, grid: Node) -> void:
	var paths: Array = grid.find_paths(Map.centres(map.starts), Map.centres(map.goals), query())
	for index in paths.size():
		check(map.is_optimal(index, paths[index].cost), "%s: query %d" % [map.name, index])


## Reports each map's figure, then their geometric mean and the lowest beside their targets.
func judge(label: String, by_map: Dictionary, mean_target: float, least_target := 0.0) -> void:
	for map_name in by_map:
		report("%s: %s" % [label, map_name], by_map[map_name], "x")
	at_least("%s, geometric mean" % label, geometric_mean(by_map.values()), mean_target, "x")
	if least_target > 0.0:
		at_least("%s, worst map" % label, by_map.values().min(), least_target, "x")
