extends "program_case.gd"
## Limits, threads and quitting.

const TIME_LIMIT := 180


func test_each_limit_is_refused_before_any_allocation():
	var lines := run_program("extremes", "past_each_limit", 300)
	var errors := complaints(lines)
	var blamed := [
		"region", "region", "region", "terrains", "floor", "from", "from", "agent_radius"
	]
	if check_eq(errors.size(), blamed.size(), str(errors)):
		for index in blamed.size():
			check(blamed[index] in errors[index], errors[index])
	check_eq(said(lines, "@region"), ["%s true" % Rect2i(0, 0, 16, 16)])
	check(int(said(lines, "@milliseconds")[0]) < 1000, "the refusals are quick")


func test_the_queue_refuses_the_request_after_its_last():
	var lines := run_program("extremes", "past_the_queues_limit", 3000)
	check_eq(said(lines, "@accepted"), [str(1 << 20)])
	check_eq(complaints(lines).size(), 1)


func test_a_grid_of_4096_squared_fits_in_little_memory():
	var lines := run_program("extremes", "a_grid_of_4096_squared", 400)
	check_eq([said(lines, "@path"), complaints(lines)], [["0 4095.0"], []])


func test_quitting_with_work_queued_is_clean_and_prompt():
	var lines := run_program("extremes", "quitting_with_work_queued")
	var seconds := Time.get_unix_time_from_system() - float(said(lines, "@quitting")[0])
	check_eq(complaints(lines), [])
	check(seconds < 1.0, "it took %.2f s" % seconds)


func test_a_level_loads_and_instantiates_on_other_threads():
	var lines := run_program("extremes", "loading_in_the_background")
	check_eq([said(lines, "@result"), complaints(lines)], [["0 0.25", "0 0.25"], []])


func test_queries_work_from_threads_while_the_game_runs():
	var lines := run_program("extremes", "queries_from_threads")
	check_eq([said(lines, "@found"), complaints(lines)], [["[3000, 3000]"], []])
