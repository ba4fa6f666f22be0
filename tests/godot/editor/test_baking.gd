@tool
extends "editor_case.gd"
## The preview, and the Bake, Clear and Fit to Level buttons.

const AS_A_GAME := "res://editor/print_bake.gd"


func test_bake_clear_and_reopen_in_3d():
	await open(Levels.solid())
	await _bake_clear_and_reopen()


func test_bake_clear_and_reopen_in_2d():
	await open(Levels.flat())
	await _bake_clear_and_reopen()


func test_the_preview_follows_the_level_in_3d():
	await open(Levels.solid())
	for wall in [Vector3(0.2, 0, -2), Vector3(4.5, 0, 0.5), Vector3(3.6, 0, -3.6)]:
		check(grid.is_cell_solid(grid.world_to_cell(wall), 0), "CSG, GridMap and body: %s" % wall)
	await _follows_and_equals_the_game(Vector3(3.5, 0.5, 3.5))


func test_the_preview_follows_the_level_in_2d():
	await open(Levels.flat())
	check(grid.is_cell_solid(grid.world_to_cell(Vector2(200, 100))), "the wall of tiles")
	level.get_node("Map").set_cell(Vector2i(2, 2), 0, Vector2i(1, 0))
	await soon(func(): return grid.is_cell_solid(Vector2i(4, 4)), "a new tile shows")
	await _follows_and_equals_the_game(Vector2(336, 240))


func test_fit_to_level_in_3d():
	var root := Levels.solid()
	root.get_node("Grid").position = Vector3(100, 30, 0)
	await open(root)
	await soon(func(): return "outside the grid" in status(), "the strip shows the warning")
	await press("Fit to Level")
	await soon(func(): return grid.region == Rect2i(-212, -12, 24, 24), "the region fits")
	await soon(func(): return grid.is_walkable(Vector3(2, 0, 2)), "the floor far below is baked")
	await undo()
	check_eq([grid.region, grid.bake_depth], [Rect2i(-12, -12, 24, 24), 16.0])


func test_fit_to_level_takes_in_floor_tiles():
	await open(Levels.flat())
	grid.tile_map = level.get_node("Map")
	await press("Fit to Level")
	await soon(func(): return grid.region == Rect2i(0, 0, 14, 10), "the region fits")


func test_data_in_its_own_file_is_baked_in_place():
	await open(Levels.flat())
	var path := scene_path.get_basename() + ".res"
	ResourceSaver.save(GridData.new(), path)
	grid.data = load(path)
	await press("Bake")
	await soon(func(): return grid.data.get_parts() == GridData.PART_CELLS, "the cells are saved")
	await save()
	check_eq(grid.data.resource_path, path)
	var on_disk: GridData = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
	check_eq(on_disk.bytes, grid.data.bytes)
	await undo()
	check_eq(grid.data.get_parts(), 0)


func _bake_clear_and_reopen():
	var previewed := Levels.cells(grid)
	check(grid.data == null and "bakes them when it starts" in status(), status())
	await press("Bake")
	await soon(func(): return grid.data != null, "Bake saves")
	await undo()
	check(grid.data == null, "undone")
	await redo()
	await reopen()
	check_eq(grid.data.get_parts(), GridData.PART_CELLS)
	check_eq(Levels.cells(grid), previewed)
	await soon(func(): return "starts from the saved cells" in status(), "the strip says so")

	await press("Clear")
	check(grid.data == null and not grid.is_baked() and "Not baked" in status(), status())
	await undo()
	await settle()
	check(grid.data != null)
	check_eq(Levels.cells(grid), previewed)


func _follows_and_equals_the_game(place: Variant):
	var crate := level.get_node("Crate")
	var cells := [grid.world_to_cell(crate.position), grid.world_to_cell(place)]
	var blocked := func(): return cells.map(func(cell): return grid.is_cell_solid(cell, 0))
	await press("Bake")
	await soon(func(): return grid.data != null, "Bake saves")
	check_eq(grid.get_setup_warnings(), PackedStringArray())

	var history := EditorInterface.get_editor_undo_redo()
	history.create_action("Move")
	history.add_do_property(crate, "position", place)
	history.add_undo_property(crate, "position", crate.position)
	history.commit_action()
	await soon(func(): return blocked.call() == [false, true], "the preview follows")
	await soon(func(): return "out of date" in status(), "the saved cells are called stale")
	await undo()
	await soon(func(): return blocked.call() == [true, false], "the preview follows back")
	await soon(func(): return not warns(grid, "out of date"), "the saved cells are right again")
	await redo()

	await reopen()
	await soon(func(): return warns(grid, "out of date"), "stale when reopened")
	await press("Bake")
	await soon(func(): return not warns(grid, "out of date"), "Bake mends it")
	await settle()
	await save()
	var printed := []
	var project := ProjectSettings.globalize_path("res://")
	var arguments := ["--headless", "--path", project, "--script", AS_A_GAME, "--", scene_path]
	check_eq(OS.execute(OS.get_executable_path(), arguments, printed), 0)
	var here := "bake %d %s" % [Levels.cells(grid).hash(), grid.get_bake_info()]
	check(here in printed[0], "the game bakes the same: %s, not %s" % [printed, here])
