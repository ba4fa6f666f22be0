class_name Visit
extends Node
## The tour's stay in one game: a pair of hands, and checks on what they bring about.

const BAKE_LIMIT_MS := 30_000

var passed := 0
var failed := 0
var hud: Hud


## Enters the game from the menu, plays it and leaves.
func run(title: String) -> void:
	await wait(0.1)
	await click(get_tree().current_scene.find_child(title) as Control)
	if not check(await until(_is_in.bind(title), 1.0), "a tap on its card starts the game"):
		return
	var game := get_tree().current_scene
	hud = game.get_node(^"Hud")
	await call(&"_play", game)
	await press_button(JOY_BUTTON_START)
	check(await until(_is_in.bind("Menu"), 1.0), "Start on the gamepad returns to the menu")


func check(ok: bool, what: String) -> bool:
	print("  %s  %s" % ["ok    " if ok else "FAILED", what])
	passed += int(ok)
	failed += int(not ok)
	return ok


## Waits in game time.
func wait(seconds: float) -> void:
	await until(func() -> bool: return false, seconds)


## Returns whether the condition came true within this much game time.
func until(condition: Callable, seconds: float) -> bool:
	for _tick: int in ceili(seconds * Engine.physics_ticks_per_second):
		if condition.call():
			return true
		await get_tree().physics_frame
	return condition.call()


## Game time races ahead of the worker threads when there is no display. So this waits for the bake
## by the clock, and has every later search answered after a fixed number of ticks.
func until_baked(grid: Node) -> bool:
	grid.set(&"fixed_delivery_ticks", 2)
	var deadline := Time.get_ticks_msec() + BAKE_LIMIT_MS
	while not grid.call(&"is_baked") and Time.get_ticks_msec() < deadline:
		OS.delay_msec(20)
		await get_tree().physics_frame
	return grid.call(&"is_baked")


func touch(finger: int, at: Vector2, is_down: bool) -> void:
	var event := InputEventScreenTouch.new()
	event.index = finger
	event.position = _to_window(at)
	event.pressed = is_down
	_send(event)


func drag(finger: int, to: Vector2) -> void:
	var event := InputEventScreenDrag.new()
	event.index = finger
	event.position = _to_window(to)
	_send(event)


func tap(at: Vector2) -> void:
	touch(0, at, true)
	await wait(0.03)
	touch(0, at, false)
	await wait(0.03)


func click(control: Control) -> void:
	await tap(control.get_global_rect().get_center())


## Puts a finger on a stick's middle and pushes it, or lifts it if the push is zero.
func tilt(finger: int, stick: Control, push: Vector2) -> void:
	var middle := stick.get_global_rect().get_center()
	touch(finger, middle, push != Vector2.ZERO)
	if push != Vector2.ZERO:
		drag(finger, middle + push * 90.0)


func hold_mouse(at: Vector2, is_down: bool) -> void:
	var event := InputEventMouseButton.new()
	event.button_index = MOUSE_BUTTON_LEFT
	event.position = _to_window(at)
	event.pressed = is_down
	_send(event)


func hold_key(key: Key, is_down: bool) -> void:
	var event := InputEventKey.new()
	event.keycode = key
	event.physical_keycode = key
	event.pressed = is_down
	_send(event)


func press_key(key: Key) -> void:
	for is_down: bool in [true, false]:
		hold_key(key, is_down)
		await wait(0.03)


func hold_axis(axis: JoyAxis, value: float) -> void:
	var event := InputEventJoypadMotion.new()
	event.axis = axis
	event.axis_value = value
	_send(event)


func press_button(button: JoyButton) -> void:
	for is_down: bool in [true, false]:
		var event := InputEventJoypadButton.new()
		event.button_index = button
		event.pressed = is_down
		_send(event)
		await wait(0.03)


func _is_in(title: String) -> bool:
	return get_tree().current_scene != null and get_tree().current_scene.name == title


func _to_window(at: Vector2) -> Vector2:
	return get_window().get_final_transform() * at


func _send(event: InputEvent) -> void:
	Input.parse_input_event(event)
	Input.flush_buffered_events()
