extends TestCase
## Runs a test's body on both grid classes, with points given in cells.

const WALL := ["...#...", "...#...", "...#...", ".......", "......."]

var grid: Node
var is_3d := true


func on_both(body: Callable) -> void:
	for dimension in [true, false]:
		is_3d = dimension
		grid = AStarGrid.new() if is_3d else AStarGridNode2D.new()
		grid.cell_size = 1.0
		grid.bake_on_ready = false
		add_child(grid)
		await body.call()
		if is_instance_valid(grid):
			grid.free()


## `#` is solid, a digit is that terrain, and anything else is terrain 1.
func draw(rows: Array, origin := Vector2i.ZERO) -> void:
	var terrains := PackedByteArray()
	for symbol in "".join(rows):
		terrains.append(0 if symbol == "#" else maxi(int(symbol), 1))
	grid.load_cells(Rect2i(origin, Vector2i(rows[0].length(), rows.size())), terrains)


func point(x: float, y: float) -> Variant:
	if is_3d:
		return Vector3(x, 0, y)
	return Vector2(x, y)


func at(x: int, y: int) -> Variant:
	return point(x + 0.5, y + 0.5)


func packed(points: Array) -> Variant:
	if is_3d:
		return PackedVector3Array(points)
	return PackedVector2Array(points)


func query(options: Dictionary) -> GridQuery:
	var made := GridQuery.new()
	for key in options:
		made.set(key, options[key])
	return made
