class_name Walls
extends TileMapLayer
## The walls: a tile to look at, and a solid cell on the grid. They need no colliders.

## Cells from one pillar to the next.
const SPACING := 20

@export var grid: AStarGridNode2D


func _ready() -> void:
	var terrains := PackedByteArray()
	for y: int in grid.region.size.y:
		for x: int in grid.region.size.x:
			var cell := Vector2i(x, y)
			var is_pillar := Rect2i(8, 8, 4, 4).has_point(cell % SPACING)
			var is_solid := is_pillar or not grid.region.grow(-1).has_point(cell)
			terrains.append(0 if is_solid else 1)
			if is_solid:
				set_cell(cell, 0, Vector2i.ZERO)
	grid.load_cells(grid.region, terrains)


## Draws or erases along a line. The fence round the field stays.
func stroke(from: Vector2, to: Vector2, is_solid: bool) -> void:
	for middle: Vector2i in Geometry2D.bresenham_line(local_to_map(from), local_to_map(to)):
		for offset: Vector2i in [Vector2i.ZERO, Vector2i.RIGHT, Vector2i.DOWN, Vector2i.ONE]:
			var cell := middle + offset
			if grid.region.grow(-1).has_point(cell):
				set_cell(cell, 0 if is_solid else -1, Vector2i.ZERO)
				grid.set_cell_solid(cell, is_solid)
