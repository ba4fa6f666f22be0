extends "grid_case.gd"

const SETTINGS := {"automatic": {}, "no_workers": {"gridwalk/threads/workers": 0}}


func test_a_request_waits_for_the_cells_and_completes_once():
	await on_both(_waits)


func _waits():
	var request = grid.request_path(at(0, 0), at(6, 0))
	var answers := []
	request.completed.connect(answers.append)
	await ticks(5)
	check(request.is_pending() and request.get_path() == null)
	draw(WALL)
	var path = await wait_for(request.completed)
	await ticks(5)
	check_eq(answers, [path])
	check_eq(path.points, grid.find_path(at(0, 0), at(6, 0)).points)
	check(request.get_path() == path and not request.is_pending())
	await soon(grid.is_optimized)


func test_a_cancelled_request_is_never_answered():
	await on_both(_cancelled)


func _cancelled():
	draw(WALL)
	var answers := []
	var requests := range(3).map(func(_each): return grid.request_path(at(0, 0), at(6, 0)))
	for request in requests:
		request.completed.connect(answers.append)
	requests[0].cancel()
	await ticks(2)
	if requests[1].is_pending():
		requests[1].cancel()
	else:
		answers.pop_back()
	while grid.get_pending_request_count() > 0:
		await ticks()
	await ticks(2)
	check_eq(answers.size(), 1)
	check(requests[0].get_path() == null and requests[2].get_path() != null)


func test_priorities_the_budget_and_fixed_delivery():
	await on_both(_in_order)


func _in_order():
	draw(WALL)
	grid.searches_per_tick = 1
	grid.fixed_delivery_ticks = 3
	await ticks()
	var started := Engine.get_physics_frames()
	var order := []
	for priority in [0, 7, 3]:
		var note := func(_path): order.append([priority, Engine.get_physics_frames() - started])
		grid.request_path(at(0, 0), at(6, 0), null, priority).completed.connect(note)
	await ticks(8)
	check_eq(order, [[7, 3], [3, 4], [0, 5]])


func test_a_handler_may_free_the_grid_and_no_request_is_left_waiting():
	await on_both(_freed)


func _freed():
	draw(WALL)
	grid.searches_per_tick = 1
	grid.request_path(at(0, 0), at(6, 0)).completed.connect(func(_path): grid.free())
	var path = await wait_for(grid.request_path(at(0, 0), at(6, 0)).completed)
	check_eq(path.status, GridPath.STATUS_NOT_BAKED)


func test_a_hundred_thousand_requests_are_all_answered():
	await on_both(_many)


func _many():
	draw(WALL)
	grid.searches_per_tick = 20_000
	var found := [0]
	var count := func(path): found[0] += int(path.status == GridPath.STATUS_FOUND)
	for index in 100_000:
		grid.request_path(at(index % 3, 0), at(6, index % 5)).completed.connect(count)
	while grid.get_pending_request_count() > 0:
		await ticks()
	check_eq(found[0], 100_000)
