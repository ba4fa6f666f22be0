class_name Board
extends AStarGrid
## A grid with no bake: it loads its cells and thin walls from the scenery below it.
##
## Nothing here depends on `cell_shape`, so the square and the hexagonal map share this script.

## Marks a cell of this board's shape.
@export var marker: PackedScene

var tiles: Dictionary[Vector2i, Tile] = {}
var edges: Array[Edge] = []
var blue: Array[Unit] = []
var red: Array[Unit] = []


func _ready() -> void:
	var terrains := PackedByteArray()
	terrains.resize(region.get_area())
	for tile: Tile in $Tiles.get_children():
		var cell := cell_of(tile)
		tiles[cell] = tile
		terrains[cell.y * region.size.x + cell.x] = tile.terrain
	load_cells(region, terrains)
	edges.assign($Edges.get_children())
	for edge: Edge in edges:
		edge.back = world_to_cell(edge.to_global(Vector3.BACK * cell_size / 2.0))
		edge.front = world_to_cell(edge.to_global(Vector3.FORWARD * cell_size / 2.0))
		set_edge_solid(edge.front, edge.back, true, edge.is_one_way)
	blue.assign($Blue.get_children())
	red.assign($Red.get_children())
	for unit: Unit in blue + red:
		unit.follower.grid = self


func cell_of(node: Node3D) -> Vector2i:
	return world_to_cell(node.global_position)


func cells_of(units: Array[Unit]) -> Array[Vector2i]:
	var cells: Array[Vector2i] = []
	cells.assign(units.map(cell_of))
	return cells


## Maps each cell that the unit can reach this turn to what the move costs.
func get_range(unit: Unit) -> Dictionary[Vector2i, float]:
	var costs: Dictionary[Vector2i, float] = {}
	var points := get_points_within_cost(unit.position, unit.moves, unit.query)
	for point: Vector3 in points:
		costs[world_to_cell(point)] = points[point]
	return costs


func get_route(unit: Unit, to: Vector2i) -> GridPath:
	return find_path(unit.position, cell_to_world(to), unit.query)


## The cells that any of the units sees.
func get_view(units: Array[Unit]) -> Array[Vector2i]:
	var cells: Array[Vector2i] = []
	for unit: Unit in units:
		cells.append_array(get_visible_cells(unit.position, unit.sight))
	return cells


## The cells from which a unit can be struck. A blow passes no edge that a step cannot.
func get_sides(unit: Unit) -> Array[Vector2i]:
	var cell := cell_of(unit)
	return get_neighbours(cell).filter(
		func(side: Vector2i) -> bool: return not is_edge_solid(side, cell)
	)


## Shows the board as blue knows it.
func update_fog() -> void:
	var view := get_view(blue)
	for cell: Vector2i in tiles:
		if cell in view:
			tiles[cell].sight = Scenery.Sight.VISIBLE
		elif tiles[cell].sight == Scenery.Sight.VISIBLE:
			tiles[cell].sight = Scenery.Sight.REMEMBERED
	for edge: Edge in edges:
		edge.sight = maxi(tiles[edge.back].sight, tiles[edge.front].sight) as Scenery.Sight
	for unit: Unit in red:
		unit.visible = cell_of(unit) in view


func get_unseen_cells() -> Array[Vector2i]:
	return tiles.keys().filter(
		func(cell: Vector2i) -> bool: return tiles[cell].sight == Scenery.Sight.UNSEEN
	)


func open_doors_at(cell: Vector2i) -> void:
	for edge: Edge in edges:
		if edge is EdgeDoor and cell in [edge.back, edge.front]:
			set_edge_solid(edge.back, edge.front, false)
			(edge as EdgeDoor).open()
