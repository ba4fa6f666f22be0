extends TestCase
## Every test here must fail, for the reason above it: they prove that the runner notices.

signal never

const TIME_LIMIT := 3


# Fails with: made no check
func test_no_check():
	pass


# Fails with: on purpose
func test_false_check():
	check(false, "on purpose")


# Fails with: got 1 (int), want 1 (String)
func test_different_types():
	check_eq(1, "1")


# Fails with: not within 2 ticks
func test_ticks_run_out():
	await until(func(): return false, 2)


# Fails with: not within 0.1 s
func test_time_runs_out():
	await soon(func(): return false, "", 0.1)


# Fails with: got nan
func test_nan_is_not_near():
	check_near(NAN, 0.0, INF)


# Fails with: unexpected ERROR: twice
func test_one_error_too_many():
	expect_error("twice")
	push_error("twice")
	push_error("twice")


# Fails with: unexpected WARNING: careful
func test_unexpected_warning():
	check(true)
	push_warning("careful")


# Fails with: not logged: absent
func test_missing_error():
	expect_error("absent")


# Fails with: unexpected ERROR: [panic
func test_a_panic_cannot_be_expected():
	expect_error("panic")
	push_error("[panic src/lib.rs:1] as godot-rust words it")


# Fails with: SCRIPT ERROR
func test_script_error_after_an_await():
	check(true)
	await ticks(1)
	var nothing = null
	nothing.call_me()


# Fails with: no never signal
func test_signal_that_never_comes():
	await wait_for(never, 0.05)


# Fails with: out of time
func test_endless_loop():
	while check(true):
		OS.delay_msec(50)


# Fails with: ended early
func test_quitting():
	check(true)
	get_tree().quit()
	await never


# Fails with: never freed
func test_leaked_node():
	check(Node.new())
