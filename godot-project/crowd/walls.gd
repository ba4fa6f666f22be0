class_name Walls
extends TileMapLayer
## The walls: a tile to look at, and a solid cell on the grid. They need no colliders.

@export var grid: AStarGridNode2D


func _ready() -> void:
	var open_field := PackedByteArray()
	open_field.resize(grid.region.get_area())
	open_field.fill(1)
	grid.load_cells(grid.region, open_field)
	for cell: Vector2i in get_used_cells():
		grid.set_cell_solid(cell)


## Draws or erases along a line. The fence round the field stays.
func stroke(from: Vector2, to: Vector2, is_solid: bool) -> void:
	for middle: Vector2i in Geometry2D.bresenham_line(local_to_map(from), local_to_map(to)):
		for offset: Vector2i in [Vector2i.ZERO, Vector2i.RIGHT, Vector2i.DOWN, Vector2i.ONE]:
			var cell := middle + offset
			if grid.region.grow(-1).has_point(cell):
				set_cell(cell, 0 if is_solid else -1, Vector2i.ZERO)
				grid.set_cell_solid(cell, is_solid)
