extends BenchSuite
## Drawing a grid of 1024 x 1024 cells. The editor and `debug_draw` share the code that is timed,
## which builds the meshes and hands them to the renderer.

const NEEDS_DISPLAY := true
const SIDE := 1024
const VIEWS := ["terrain", "clearance", "regions"]


func run():
	# The cost of showing the frames depends on the graphics card, and is not measured.
	RenderingServer.render_loop_enabled = false
	var cells := _rooms()
	for grid in [AStarGrid.new(), AStarGridNode2D.new()]:
		grid.load_cells(Rect2i(0, 0, SIDE, SIDE), cells)
		grid.debug_draw = true
		add_child(grid)
		for view in 2 if quick else VIEWS.size():
			await _measure(grid, view)
		grid.free()
	RenderingServer.render_loop_enabled = true


func _measure(grid: Node, view: int):
	var label := "%s, %s: " % ["2D" if grid is Node2D else "3D", VIEWS[view]]
	grid.debug_view = view
	var full := await _redraw(grid)
	report(label + "full redraw of %d chunks" % full.x, full.y / 1000.0, "ms")
	var random := RandomNumberGenerator.new()
	random.seed = view
	var is_global := view == AStarGrid.DEBUG_VIEW_REGIONS
	var edits := 3 if is_global else 100
	var total := Vector2()
	var most_chunks := 0.0
	for _edit in edits:
		var cell := Vector2i(random.randi() % SIDE, random.randi() % SIDE)
		grid.set_cell_solid(cell, not grid.is_cell_solid(cell))
		var cost := await _redraw(grid)
		total += cost
		most_chunks = maxf(most_chunks, cost.x)
	report(label + "one edit", total.y / edits / 1000.0, "ms")
	if not is_global:
		check(total.x >= edits, "every edit was drawn")
		at_most(label + "most chunks for an edit", most_chunks, 4 if view else 1)
		at_least(label + "full redraw over one edit", full.y / (total.y / edits), 20, "x")


## The chunks and the microseconds that it takes to bring the picture up to date.
func _redraw(grid: Node) -> Vector2:
	var before: Dictionary = grid.get_debug_draw_info()
	await ticks(2)
	await soon(func(): return grid.get_debug_draw_info().stale == 0)
	var after: Dictionary = grid.get_debug_draw_info()
	return Vector2(after.redrawn - before.get("redrawn", 0), after.usec - before.get("usec", 0))


## Blocks of wall and of three terrains, scattered over open ground.
func _rooms() -> PackedByteArray:
	var random := RandomNumberGenerator.new()
	random.seed = 7
	var image := Image.create_empty(SIDE, SIDE, false, Image.FORMAT_R8)
	image.fill(Color8(1, 0, 0))
	for _block in 8000:
		var corner := Vector2i(random.randi() % SIDE, random.randi() % SIDE)
		var size := Vector2i(random.randi_range(1, 12), random.randi_range(1, 12))
		image.fill_rect(Rect2i(corner, size), Color8([0, 0, 2, 3, 4][random.randi() % 5], 0, 0))
	return image.get_data()
