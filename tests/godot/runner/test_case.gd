@tool
class_name TestCase
extends Node
## The base of every test script. Each `test_*` method gets a fresh node in the tree.
##
## A script may declare these constants:
## [br]- `CONFIGS`: the configurations to run under, such as `["godot_physics", "jolt"]`.
## [br]- `SETTINGS`, `ENV`: further ones, as `{name: {project setting or variable: value}}`.
## [br]- `NEEDS_DISPLAY`: true to run in a real window.
## [br]- `TIME_LIMIT`: seconds for each test.

## The name of the configuration in force.
var config := "default"
var checks_made := 0
## The checkout, for tests that read its files.
var repo_dir := OS.get_environment("GRIDWALK_ROOT")
## The public benchmark maps, or "" when `--maps` was not given.
var maps_dir := OS.get_environment("GRIDWALK_MAPS")


## Writes a line for xtask to read.
static func tell(kind: String, value: Variant) -> void:
	print("@gridwalk ", JSON.stringify([kind, value]))


## Override to prepare each test. May await.
func before_each():
	pass


## Override to undo what a test changed outside its own node. May await.
func after_each():
	pass


## Returns whether the check passed, as all checks do, so that a test can stop early.
func check(ok: Variant, why := "") -> bool:
	checks_made += 1
	if not ok:
		tell("fail", "%s%s" % [_caller(), why if why else "check failed"])
	return true if ok else false


func check_eq(got: Variant, want: Variant, why := "") -> bool:
	if _comparable(got, want) and got == want:
		return check(true)
	return check(false, "%s: got %s, want %s" % [why, _show(got), _show(want)])


## Compares numbers, or vectors by their distance. NaN is near nothing.
func check_near(got: Variant, want: Variant, tolerance := 0.001, why := "") -> bool:
	if _comparable(got, want):
		var gap = absf(got - want) if _is_number(got) else got.distance_to(want)
		if got == want or gap <= tolerance:
			return check(true)
	return check(false, "%s: got %s, want %s ± %s" % [why, got, want, tolerance])


## The test must log exactly [param count] errors that contain [param text], before or after.
func expect_error(text: String, count := 1) -> void:
	_expect("expect_error", text, count)


func expect_warning(text: String, count := 1) -> void:
	_expect("expect_warning", text, count)


## Resumes at the start of a physics tick, before any node's `_physics_process`.
func ticks(count := 1) -> void:
	for _tick in count:
		await get_tree().physics_frame


func frames(count := 1) -> void:
	for _frame in count:
		await get_tree().process_frame


## Checks that [param condition] comes true within so many ticks. They run as fast as they can, so
## use [method soon] for what depends on the clock or on another thread.
func until(condition: Callable, max_ticks := 600, why := "") -> bool:
	var where := _caller()
	var left := max_ticks
	while not condition.call():
		if left == 0:
			return _check_at(where, false, "not within %d ticks. %s" % [max_ticks, why])
		left -= 1
		await get_tree().physics_frame
	return _check_at(where, true, "")


## Checks that [param condition] comes true in real time.
func soon(condition: Callable, why := "", seconds := 40.0) -> bool:
	var where := _caller()
	var deadline := _deadline(seconds)
	while not condition.call():
		if Time.get_ticks_msec() >= deadline:
			return _check_at(where, false, "not within %s s. %s" % [seconds, why])
		await get_tree().process_frame
	return _check_at(where, true, "")


## Waits in real time, as work on other threads takes. Fails the test if the signal does not come.
## Returns what `await` would: null, the one argument, or an array of several.
func wait_for(awaited: Signal, seconds := 10.0) -> Variant:
	var received := []
	var where := _caller()
	_receive(awaited, received)
	var deadline := _deadline(seconds)
	while received.is_empty() and Time.get_ticks_msec() < deadline:
		await get_tree().process_frame
	var why := "no %s signal within %s s" % [awaited.get_name(), seconds]
	return received[0] if _check_at(where, not received.is_empty(), why) else null


## The stack is gone after an `await`, so a wait notes its caller first.
func _check_at(where: String, ok: bool, why: String) -> bool:
	checks_made += 1
	if not ok:
		tell("fail", where + why)
	return ok


func _deadline(seconds: float) -> float:
	var patience := maxi(1, OS.get_environment("GRIDWALK_PATIENCE").to_int())
	return Time.get_ticks_msec() + seconds * 1000.0 * patience


func _receive(awaited: Signal, received: Array) -> void:
	received.append(await awaited)


func _expect(kind: String, text: String, count: int) -> void:
	checks_made += 1
	for _each in count:
		tell(kind, text)


func _caller() -> String:
	if OS.is_debug_build():
		for frame in get_stack():
			if not frame.source.begins_with("res://runner/"):
				return "%s:%d: " % [frame.source.get_file(), frame.line]
	return ""


static func _is_number(value: Variant) -> bool:
	return typeof(value) in [TYPE_INT, TYPE_FLOAT]


## `==` is a script error between most different types.
static func _comparable(a: Variant, b: Variant) -> bool:
	for family in [
		[TYPE_INT, TYPE_FLOAT], [TYPE_STRING, TYPE_STRING_NAME], [TYPE_NIL, TYPE_OBJECT]
	]:
		if typeof(a) in family and typeof(b) in family:
			return true
	return typeof(a) == typeof(b)


static func _show(value: Variant) -> String:
	return "%s (%s)" % [str(value).left(400), type_string(typeof(value))]
