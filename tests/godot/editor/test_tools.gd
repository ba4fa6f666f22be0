@tool
extends "editor_case.gd"
## The brush, the handles, the views and the path probe.


## The toolbar keeps its choices from one scene to the next.
func after_each():
	if control("Brush"):
		control("Brush").select(0)
		control("Plain").button_pressed = false
		control("Replay").value = 1.0
	await super()


func test_painting_in_3d():
	await open(Levels.solid())
	await _paint(Vector3(1.75, 0, 3.25), Vector3(4.75, 0, 3.25))
	await choose("Brush", "Solid")
	await drag([Vector3(-3.75, 2.5, -3.75)])
	var cell := Vector2i(-8, -8)
	check_eq([grid.is_cell_solid(cell, 0), grid.is_cell_solid(cell, 1)], [false, true], "the deck")


func test_painting_in_2d():
	await open(Levels.flat())
	await _paint(Vector2(56, 104), Vector2(152, 104))


func test_painting_thin_walls_and_hexagons():
	await open(Levels.flat())
	await press("Paint")
	await choose("Brush", "Thin Wall")
	await drag([Vector2(52, 96), Vector2(76, 96)])
	await choose("Brush", "One-Way Passage")
	await drag([Vector2(88, 98)])
	await reopen()
	var from_above := func(x): return grid.is_edge_solid(Vector2i(x, 5), Vector2i(x, 6))
	var from_below := func(x): return grid.is_edge_solid(Vector2i(x, 6), Vector2i(x, 5))
	check_eq(range(2, 7).map(from_above), [false, true, true, true, false])
	check_eq(range(2, 7).map(from_below), [false, true, true, false, false])

	grid.cell_shape = AStarGridNode2D.CELL_SHAPE_HEXAGON
	await settle()
	if not control("Paint").button_pressed:
		await press("Paint")
	await choose("Brush", "Solid")
	await drag([grid.cell_to_world(Vector2i(3, 7))])
	check(grid.is_cell_solid(Vector2i(3, 7)), "the hexagon under the pointer")
	check(not grid.get_neighbours(Vector2i(3, 7)).any(grid.is_cell_solid), "and no other")
	await undo()
	check(not grid.is_cell_solid(Vector2i(3, 7)), "undone")


func test_painting_keeps_a_region_that_is_newer_than_the_data():
	await open(Levels.flat())
	await press("Bake")
	await soon(func(): return grid.data != null, "Bake saves")
	grid.region = Rect2i(0, 0, 20, 20)
	await settle()
	await press("Paint")
	await drag([Vector2(56, 104)])
	await undo()
	check_eq(grid.region, Rect2i(0, 0, 20, 20))
	await soon(func(): return warns(grid, "out of date"), "the saved cells are still the old ones")


func test_handles_in_3d():
	await open(Levels.solid())
	await _drags(grid, "region", [Vector3(6, 0, 0), Vector3(3.1, 0, 1)], Rect2i(-12, -12, 18, 24))
	var link := Levels.add(level, "GridLink3D", "Link", {"position": Vector3(1, 0, 3)})
	var deck := Vector3(-3.25, 2.5, -3.25)
	await _drags(link, "end_position", [Vector3(3, 0, 3), deck], deck - link.position)
	var area := Levels.add(level, "GridArea3D", "Area")
	await _drags(area, "size", [Vector3(0, 0, 2), Vector3(0, 0, 4)], Vector3(4, 2, 8))


func test_handles_in_2d():
	await open(Levels.flat())
	await _drags(grid, "region", [Vector2(448, 320), Vector2(322, 254)], Rect2i(0, 0, 20, 16))
	await _drags(grid, "region", [Vector2(224, 0), Vector2(224, 400)], Rect2i(0, 19, 28, 1))
	var link := Levels.add(level, "GridLink2D", "Link", {"position": Vector2(100, 100)})
	await _drags(link, "end_position", [Vector2(164, 100), Vector2(300, 150)], Vector2(200, 50))
	var area := Levels.add(level, "GridArea2D", "Area", {"position": Vector2(200, 200)})
	await _drags(area, "size", [Vector2(264, 200), Vector2(300, 210)], Vector2(200, 128))


func test_escape_calls_a_drag_off():
	await open(Levels.flat())
	var corner := [Vector2(448, 320), Vector2(322, 254)].map(pixel_of)
	await drag_pixels(corner, false, false)
	check_eq(grid.region.size, Vector2i(20, 16))
	await key(KEY_ESCAPE)
	button(MOUSE_BUTTON_LEFT, false, corner[1])
	check_eq(grid.region.size, Vector2i(28, 20))
	await settle()
	await press("Paint")
	await drag_pixels([pixel_of(Vector2(56, 104))], false, false)
	check(grid.is_cell_solid(Vector2i(3, 6)))
	await key(KEY_ESCAPE)
	button(MOUSE_BUTTON_LEFT, false, corner[1])
	check(not grid.is_cell_solid(Vector2i(3, 6)) and grid.data == null)


func test_the_probe_in_3d():
	await open(Levels.solid())
	await _probe(Vector3(-1.75, 0, 0.25), Vector3(2.25, 0, -4.75))


func test_the_probe_in_2d():
	await open(Levels.flat())
	await _probe(Vector2(104, 56), Vector2(280, 56))


func test_the_views_colour_the_cells():
	await open(Levels.solid())
	var spot := Vector3(2.25, 0, 3.25)
	var colours := []
	for view in ["Hidden", "Terrain", "Clearance", "Regions"]:
		await choose("View", view)
		await settle()
		var colour := await _seen_at(spot)
		check(colour not in colours, "%s looks like no other view: %s" % [view, colour])
		colours.append(colour)
	check_eq(grid.debug_view, AStarGrid.DEBUG_VIEW_REGIONS)
	check(await _seen_at(Vector3(-3.75, 2.5, -3.75)) != colours[3], "the deck is its own region")
	control("Radius").value = 3.0
	await settle()
	var tight := await _seen_at(spot)
	check(grid.debug_radius == 3.0 and tight.r > tight.g and tight.g > tight.b, "too tight")
	await undo()
	check_eq([grid.debug_radius, control("Radius").value], [0.0, 0.0])


func _paint(from: Variant, to: Variant):
	var middle: Variant = (from + to) / 2
	var terrains := func():
		return [from, middle, to].map(
			func(at): return grid.get_cell_terrain(grid.world_to_cell(at))
		)
	var bare := Levels.cells(grid)
	grid.terrain_names = ["grass", "mud"]
	await press("Paint")
	await drag([from, to])
	check_eq(terrains.call(), [0, 0, 0], "a solid stroke")
	check_eq(EditorInterface.get_selection().get_selected_nodes(), [grid], "it selects nothing")
	await settle()
	var solid := await _seen_at(middle)
	check(solid.r > solid.g + 0.25 and solid.r > solid.b + 0.25, "it is red: %s" % solid)
	await choose("Brush", "mud")
	await drag([middle, to])
	await drag([to], true)
	check_eq(terrains.call(), [0, 2, 1], "mud over it, and Shift erases")
	await undo()
	check_eq(terrains.call(), [0, 2, 2])
	await undo()
	await undo()
	check(grid.data == null and Levels.cells(grid) == bare, "all undone")
	await redo()
	await redo()

	var painted := Levels.cells(grid)
	await reopen()
	check_eq(Levels.cells(grid), painted, "saved with the scene")
	await press("Bake")
	await soon(func(): return grid.data.get_parts() & GridData.PART_CELLS, "Bake saves")
	await press("Clear")
	await press("Bake")
	await settle()
	check_eq(Levels.cells(grid), painted, "kept by Clear and Bake")
	await press("Paint")
	await press("Erase All")
	check_eq(Levels.cells(grid), bare)


func _drags(node: Node, property: String, points: Array, wanted: Variant):
	var before: Variant = node.get(property)
	await select(node)
	await drag(points)
	if wanted is Rect2i:
		check_eq(node.get(property), wanted)
	else:
		check_near(node.get(property), wanted, 0.05 if wanted is Vector3 else 1.5)
	await undo()
	check_eq(node.get(property), before, "undone")
	await settle()


func _probe(from: Variant, to: Variant):
	await press("Probe")
	await drag_pixels([await _find_colour(Color8(90, 235, 110)), pixel_of(from)])
	await drag_pixels([await _find_colour(Color8(255, 80, 160)), pixel_of(to)])
	var path: RefCounted = grid.find_path(from, to)
	check(status().begins_with("Found") and " ms" in status(), status())
	check_near(status().get_slice("cost ", 1).to_float(), path.cost, path.cost * 0.01)

	var closed := func(): return status().get_slice("open, ", 1).to_int()
	var jumped: int = closed.call()
	await press("Plain")
	var all: int = closed.call()
	check(all > jumped and jumped > 0, "plain A* closes %d cells, not %d" % [all, jumped])
	await press("Replay")
	check(closed.call() > 0 and closed.call() < all, "half way: " + status())

	grid.set_cell_solid(grid.world_to_cell(to))
	await soon(func(): return "out of reach" in status(), "it searches again after an edit")
	await press("Probe")
	check("closed" not in status())


## The colour on the screen at a point of the level.
func _seen_at(point: Variant) -> Color:
	return (await _screen()).get_pixelv(pixel_of(point))


## A pixel of the window that has exactly this colour.
func _find_colour(colour: Color) -> Vector2:
	var screen := await _screen()
	for y in range(0, screen.get_height(), 3):
		for x in range(0, screen.get_width(), 3):
			if screen.get_pixel(x, y).is_equal_approx(colour):
				return Vector2(x, y + 6)
	check(false, "%s is on the screen" % colour)
	return Vector2()


func _screen() -> Image:
	await frames(2)
	RenderingServer.force_draw(false)
	return get_tree().root.get_texture().get_image()
