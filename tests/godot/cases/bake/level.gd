extends TestCase
## Builds levels for the baking tests. Grids have 16 x 16 cells: of 1 m, or of 16 px.


func grid_3d(with_floor := true) -> AStarGrid:
	if with_floor:
		block(Vector3(0, -1, 0), Vector3(16, 0, 16))
	var grid := AStarGrid.new()
	grid.region = Rect2i(0, 0, 16, 16)
	grid.cell_size = 1.0
	add_child(grid)
	return grid


func grid_2d() -> AStarGridNode2D:
	var grid := AStarGridNode2D.new()
	grid.region = Rect2i(0, 0, 16, 16)
	grid.cell_size = 16.0
	add_child(grid)
	return grid


func baked_3d(with_floor := true) -> AStarGrid:
	var grid := grid_3d(with_floor)
	await wait_for(grid.baked)
	return grid


func baked_2d() -> AStarGridNode2D:
	var grid := grid_2d()
	await wait_for(grid.baked)
	return grid


## Waits until obstacles are stamped and no bake or refresh is left.
func settle(grid) -> void:
	await frames(2)
	await ticks(2)
	await soon(func(): return not grid.is_baking(), "the grid settles")


static func with(object: Object, properties: Dictionary):
	for key in properties:
		object.set(key, properties[key])
	return object


func body(shape: Resource, at, node: Node = null):
	var is_3d := shape is Shape3D
	if node == null:
		node = StaticBody3D.new() if is_3d else StaticBody2D.new()
	node.add_child(
		with(CollisionShape3D.new() if is_3d else CollisionShape2D.new(), {shape = shape})
	)
	node.position = at
	add_child(node)
	return node


func block(low, high, node: Node = null):
	var shape = BoxShape3D.new() if low is Vector3 else RectangleShape2D.new()
	shape.size = high - low
	return body(shape, (low + high) / 2.0, node)


## A wall on the 3D floor.
func wall(cells: Rect2, node: Node = null):
	var low := Vector3(cells.position.x, 0, cells.position.y)
	return block(low, low + Vector3(cells.size.x, 3, cells.size.y), node)


func quad(a: Vector3, b: Vector3, c: Vector3, d: Vector3) -> ConcavePolygonShape3D:
	var shape := ConcavePolygonShape3D.new()
	shape.set_faces([a, b, c, a, c, d])
	return shape


static func cells(rect: Rect2i) -> Array:
	var all := []
	for y in range(rect.position.y, rect.end.y):
		for x in range(rect.position.x, rect.end.x):
			all.append(Vector2i(x, y))
	return all


static func centre(grid, cell: Vector2i):
	if grid is Node2D:
		return grid.cell_to_world(cell)
	return grid.to_global(Vector3(cell.x + 0.5, 0, cell.y + 0.5) * grid.cell_size)


## The cells that cannot be walked at the grid's own height, row by row.
static func blocked(grid) -> Array:
	return cells(grid.region).filter(func(cell): return not grid.is_walkable(centre(grid, cell)))


static func joins(grid, from, to, query: GridQuery = null) -> bool:
	return grid.find_path(from, to, query).status == GridPath.STATUS_FOUND
