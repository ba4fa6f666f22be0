extends "stick_case.gd"


class Glutton:
	extends Node

	func _input(_event):
		get_viewport().set_input_as_handled()


func _leave_and_return():
	remove_child(stick)
	add_child(stick)


func _interruptions():
	var root := get_window()
	return {
		"cancel": Hand.up.bind(0, CENTRE, true),
		"cancel_touch": stick.cancel_touch,
		"pause": get_tree().set_pause.bind(true),
		"disable": stick.set_process_mode.bind(PROCESS_MODE_DISABLED),
		"hide": stick.hide,
		"window focus": root.propagate_notification.bind(NOTIFICATION_WM_WINDOW_FOCUS_OUT),
		"app focus": get_tree().notification.bind(NOTIFICATION_APPLICATION_FOCUS_OUT),
		"background": get_tree().notification.bind(NOTIFICATION_APPLICATION_PAUSED),
		"leave the tree": _leave_and_return,
	}


func test_every_interruption_lets_go():
	var interruptions = _interruptions()
	for accumulate in [true, false]:
		Input.use_accumulated_input = accumulate
		for what in interruptions:
			stick.process_mode = PROCESS_MODE_PAUSABLE
			heard.clear()
			hold(Vector2(50, 0))
			check_eq(actions_vector(), Vector2.RIGHT, "held before " + what)
			interruptions[what].call()
			Hand.drag(0, CENTRE + Vector2(0, 50))
			check_eq([stick.output, actions_vector()], [Vector2.ZERO, Vector2.ZERO], what)
			Hand.up(0)
			check_eq(heard, ["pressed", ["released", Vector2.ZERO]], what)
			get_tree().paused = false
			stick.show()


func test_a_scene_change_releases_the_actions():
	var runner := get_tree().current_scene
	var level := Node.new()
	get_window().add_child(level)
	get_tree().current_scene = level
	stick.reparent(level)
	hold(Vector2(50, 0))
	check_eq(actions_vector(), Vector2.RIGHT)
	var next := PackedScene.new()
	var empty := Node.new()
	next.pack(empty)
	empty.free()
	get_tree().change_scene_to_packed(next)
	await frames(3)
	check(not is_instance_valid(stick))
	check(not Input.is_action_pressed("ui_right"))
	get_tree().current_scene.free()
	get_tree().current_scene = runner


func test_a_lift_that_a_script_swallows_still_counts():
	hold(Vector2(50, 0))
	add_child(Glutton.new())
	Hand.up(0)
	check_eq([stick.is_pressed(), actions_vector()], [false, Vector2.ZERO])


func test_a_lift_that_is_never_reported_ends_with_the_next_touch():
	hold(Vector2(50, 0))
	Hand.down(0, Vector2(700, 500))
	check_eq([stick.is_pressed(), actions_vector()], [false, Vector2.ZERO])


func test_a_popup_takes_the_touch_away():
	hold(Vector2(50, 0))
	var dialog := AcceptDialog.new()
	add_child(dialog)
	dialog.popup_centered()
	Hand.up(0, CENTRE)
	check_eq([stick.is_pressed(), actions_vector()], [false, Vector2.ZERO])
	dialog.hide()


func test_handlers_may_do_anything():
	stick.pressed.connect(stick.hide)
	stick.released.connect(func(_vector): stick.joystick_size = stick.joystick_size + 1)
	stick.released.connect(func(_vector): stick.queue_free())
	Hand.down(0, CENTRE + Vector2(40, 0))
	check_eq([stick.joystick_size, actions_vector()], [101.0, Vector2.ZERO])
	await frames(2)
	Hand.drag(0, CENTRE)
	check(not is_instance_valid(stick))
