extends TestCase

const QUEUE := "Gridwalk/Queued searches"
const RATE := "Gridwalk/Searches per second"
const TICK := "Gridwalk/Tick time (ms)"
const FOLLOWERS := "Gridwalk/Followers"


func test_monitors_come_and_go_with_the_grids():
	check(not Performance.has_custom_monitor(QUEUE))
	var grids := [_grid(), _grid()]
	grids[0].free()
	for monitor in [QUEUE, RATE, TICK, FOLLOWERS]:
		check(Performance.has_custom_monitor(monitor), monitor)
	grids[1].free()
	check_eq(Performance.get_custom_monitor_names().size(), 0)


func test_monitors_add_up_all_grids():
	var started := Time.get_ticks_usec()
	var grids := [_grid(), _grid()]
	for grid in grids:
		for _each in 50:
			grid.find_path(Vector2(8, 8), Vector2(100, 100))
		for _each in 3:
			grid.request_path(Vector2(8, 8), Vector2(100, 100))
	check_eq(Performance.get_custom_monitor(QUEUE), 6.0)
	OS.delay_msec(300)
	var rate: float = Performance.get_custom_monitor(RATE)
	var least := 100.0 / ((Time.get_ticks_usec() - started) / 1e6)
	check(rate >= least and rate <= 100.0 / 0.3, "100 searches in 0.3 s or more: %s" % rate)
	OS.delay_msec(300)
	check_eq(Performance.get_custom_monitor(RATE), 0.0)

	var body := CharacterBody2D.new()
	body.add_child(PathFollower2D.new())
	add_child(body)
	await ticks(3)
	check_eq(Performance.get_custom_monitor(FOLLOWERS), 1.0)
	check(Performance.get_custom_monitor(TICK) > 0.0)


func _grid() -> AStarGridNode2D:
	var grid := AStarGridNode2D.new()
	var cells := PackedByteArray()
	cells.resize(64)
	cells.fill(1)
	grid.load_cells(Rect2i(0, 0, 8, 8), cells)
	add_child(grid)
	return grid
