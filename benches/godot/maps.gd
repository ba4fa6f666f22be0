extends RefCounted
## One of the Moving AI Lab's benchmark maps (Sturtevant, 2012), with its queries.

const Map := preload("maps.gd")

var name := ""
var size := Vector2i.ZERO
## Row by row. Zero is solid, and any other terrain costs its own number.
var terrains := PackedByteArray()
var starts: Array[Vector2i] = []
var goals: Array[Vector2i] = []
var optima := PackedFloat64Array()


## Every map in a folder, each with at most [param most] queries spread evenly over its list.
static func read_all(folder: String, most: int) -> Array:
	var maps := []
	var files := DirAccess.get_files_at(folder)
	for file in files:
		if file.get_extension() == "map":
			maps.append(read(folder, file.get_basename(), most))
	return maps


## With [param spread] false it takes the first queries.
static func read(folder: String, map_name: String, most: int, spread := true) -> Map:
	var map := Map.new()
	map.name = map_name
	var rows := _lines(folder.path_join(map_name + ".map")).slice(4)
	map.size = Vector2i(rows[0].length(), rows.size())
	map.terrains = "".join(rows).to_ascii_buffer()
	for index in map.terrains.size():
		var symbol := map.terrains[index]
		map.terrains[index] = 1 if symbol == 46 else (symbol - 48 if symbol <= 57 else 0)
	for file in DirAccess.get_files_at(folder):
		if file.begins_with(map_name) and file.get_extension() == "scen":
			map._read_queries(_lines(folder.path_join(file)).slice(1), most, spread)
	return map


static func centres(cells: Array[Vector2i]) -> PackedVector2Array:
	return PackedVector2Array(cells.map(func(cell): return Vector2(cell) + Vector2(0.5, 0.5)))


static func _lines(path: String) -> PackedStringArray:
	return FileAccess.get_file_as_string(path).replace("\r", "").split("\n", false)


func terrain(cell: Vector2i) -> int:
	return terrains[cell.y * size.x + cell.x] if region().has_point(cell) else 0


func region() -> Rect2i:
	return Rect2i(Vector2i.ZERO, size)


## Some files give only two decimals.
func is_optimal(index: int, cost: float) -> bool:
	return absf(cost - optima[index]) <= 0.011 + 1e-5 * optima[index]


## With cells of one unit, and the cache off.
func grid() -> AStarGridNode2D:
	var node := AStarGridNode2D.new()
	node.cell_size = 1.0
	node.path_cache_size = 0
	node.load_cells(region(), terrains)
	for cost in range(2, 10):
		node.set_terrain_cost(cost, cost)
	return node


## The engine's own grid, with the same rules.
func peer() -> AStarGrid2D:
	var engine := AStarGrid2D.new()
	engine.region = region()
	engine.diagonal_mode = AStarGrid2D.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
	engine.default_compute_heuristic = AStarGrid2D.HEURISTIC_OCTILE
	engine.default_estimate_heuristic = AStarGrid2D.HEURISTIC_OCTILE
	engine.update()
	for index in terrains.size():
		if terrains[index] != 1:
			@warning_ignore("integer_division")
			var cell := Vector2i(index % size.x, index / size.x)
			engine.set_point_solid(cell, terrains[index] == 0)
			engine.set_point_weight_scale(cell, terrains[index])
	return engine


func _read_queries(lines: PackedStringArray, most: int, spread: bool) -> void:
	var count := mini(most, lines.size())
	for number in count:
		@warning_ignore("integer_division")
		var line := lines[number * lines.size() / count if spread else number]
		var fields := line.replace("\t", " ").split(" ", false)
		starts.append(Vector2i(int(fields[4]), int(fields[5])))
		goals.append(Vector2i(int(fields[6]), int(fields[7])))
		optima.append(float(fields[8]))
