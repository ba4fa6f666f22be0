class_name Board
extends AStarGrid
## A grid with no bake: it loads its cells from the tiles that are its children.


func _ready() -> void:
	var terrains := PackedByteArray()
	terrains.resize(region.get_area())
	for tile: Node3D in get_children():
		var cell := world_to_cell(tile.global_position)
		terrains[cell.y * region.size.x + cell.x] = tile.get_meta(&"terrain")
	load_cells(region, terrains)


## Blocks the cells of all the units but the one that is about to move.
func make_way_for(mover: Unit, units: Array[Unit]) -> void:
	clear_cell_edits()
	for unit: Unit in units:
		if unit != mover:
			set_cell_solid(world_to_cell(unit.position))


## Maps the centre of each cell that the unit can reach this turn to what the move costs.
func get_range(unit: Unit) -> Dictionary:
	return get_points_within_cost(unit.position, unit.moves, unit.query)


## The centres of the open cells next to a unit.
func get_sides(unit: Unit) -> PackedVector3Array:
	var sides := PackedVector3Array()
	for step: Vector2i in [Vector2i.LEFT, Vector2i.RIGHT, Vector2i.UP, Vector2i.DOWN]:
		var cell := world_to_cell(unit.position) + step
		if not is_cell_solid(cell):
			sides.append(cell_to_world(cell))
	return sides
