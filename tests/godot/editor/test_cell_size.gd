@tool
extends "editor_case.gd"
## What the inspector does to the region.


func test_the_area_is_kept_in_3d():
	await open(Levels.solid())
	await _keeps_area(Rect2i(-24, -24, 48, 48))


func test_the_area_is_kept_in_2d():
	await open(Levels.flat())
	await _keeps_area(Rect2i(0, 0, 56, 40))


func test_a_drag_does_not_make_the_region_creep():
	await open(Levels.solid())
	for size in [0.51, 0.7, 1.3, 0.93, 0.25]:
		_type("cell_size", size)
	check_eq(grid.region, Rect2i(-24, -24, 48, 48))
	await undo()
	check_eq([grid.region, grid.cell_size], [Rect2i(-12, -12, 24, 24), 0.5])


func test_the_region_stays_for_tiles_scripts_and_too_many_cells():
	await open(Levels.flat())
	var region: Rect2i = grid.region
	_type("cell_size", 0.01)
	check_eq(grid.region, region)
	grid.cell_size = 8.0
	check_eq(grid.region, region)
	grid.tile_map = level.get_node("Map")
	_type("cell_size", 4.0)
	check_eq([grid.region, grid.cell_size], [region, 4.0])


func test_the_preview_warns_of_what_is_outside_and_fits_on_bake():
	await open(Levels.solid())
	level.get_node("Crate").position.x = 20.5
	await soon(func(): return "lies outside" in status(), "the strip shows the warning")
	_type("fit_on_bake", true)
	await soon(func(): return grid.region == Rect2i(-12, -12, 54, 24), "the region fits")
	level.get_node("Crate").position.x = 30.5
	await soon(func(): return grid.region == Rect2i(-12, -12, 74, 24), "and follows the level")
	check(not warns(grid, "lies outside"))


func _keeps_area(halved: Rect2i) -> void:
	var before := [grid.region, grid.cell_size]
	var after := [halved, grid.cell_size / 2]
	_type("cell_size", after[1])
	await settle()
	check_eq([grid.region, grid.cell_size], after)
	await undo()
	check_eq([grid.region, grid.cell_size], before)
	await redo()
	await reopen()
	check_eq([grid.region, grid.cell_size], after)


func _type(property: String, value: Variant) -> void:
	for field in EditorInterface.get_inspector().find_children("*", "EditorProperty", true, false):
		if field.get_edited_property() == property:
			field.emit_changed(property, value)
			return
	check(false, "the inspector shows " + property)
