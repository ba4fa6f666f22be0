extends TestCase
## What the runner promises to the tests. The ways a test must fail are in res://faults.

signal answered(value)

const CONFIGS := ["godot_physics", "jolt", "threaded"]
const SETTINGS := {"slow_ticks": {"physics/common/physics_ticks_per_second": 30}}
const ENV := {"slow_ticks": {"GRIDWALK_EXAMPLE": 7}}


func test_the_extension_is_loaded():
	check(GDExtensionManager.is_extension_loaded("res://addons/gridwalk/gridwalk.gdextension"))


func test_the_configuration_reaches_the_engine():
	check_eq(Engine.physics_ticks_per_second, 30 if config == "slow_ticks" else 60)
	check_eq(OS.get_environment("GRIDWALK_EXAMPLE"), "7" if config == "slow_ticks" else "")
	await ticks(1)
	var space := get_viewport().find_world_3d().direct_space_state
	check_eq(space.get_class().begins_with("Jolt"), config == "jolt")


func test_expected_complaints_pass():
	expect_error("first", 2)
	push_error("the first error")
	push_error("the first error")
	push_warning("a warning")
	expect_warning("a warning")


func test_waiting():
	var start := Engine.get_physics_frames()
	await until(func(): return Engine.get_physics_frames() == start + 3, 5)
	var later := Time.get_ticks_msec() + 50
	await soon(func(): return Time.get_ticks_msec() >= later)
	answered.emit.call_deferred(42)
	check_eq(await wait_for(answered, 5), 42)
