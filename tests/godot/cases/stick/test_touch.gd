extends "stick_case.gd"


class Listener:
	extends Node
	var actions := []

	func _input(event):
		if event is InputEventAction:
			actions.append([event.action, event.get_action_strength(event.action)])


class Scripted:
	extends TouchJoystick
	var events := 0

	func _gui_input(_event):
		events += 1

	func _process(_delta):
		pass


func test_a_drag_gives_output_and_actions():
	var listener := Listener.new()
	add_child(listener)
	hold(Vector2(25, 0), 1)
	check_eq([stick.is_pressed(), stick.touch_index], [true, 1])
	check_near(stick.output, Vector2(0.5, 0))
	check_near(actions_vector(), Vector2(0.5, 0))
	Hand.drag(1, CENTRE + Vector2(-500, 0))
	check_near(actions_vector(), Vector2.LEFT, 0.001, "clamped, and held outside the control")
	Hand.up(1)
	check_eq([stick.is_pressed(), stick.touch_index, stick.output], [false, -1, Vector2.ZERO])
	check_eq(heard, ["pressed", ["released", Vector2.LEFT], ["flicked", Vector2.LEFT]])
	check_eq(
		listener.actions,
		[[&"ui_right", 0.5], [&"ui_right", 0.0], [&"ui_left", 1.0], [&"ui_left", 0.0]]
	)


func test_taps_and_canceled_flicks():
	stick.deadzone_ratio = 0.3
	hold(Vector2(1, 1))
	Hand.up(0)
	check_eq(heard, ["pressed", ["released", Vector2.ZERO], "tapped"])
	heard.clear()
	hold(Vector2(40, 0))
	Hand.drag(0, CENTRE + Vector2(10, 0))
	Hand.up(0)
	check_eq(heard, ["pressed", "flick_canceled", ["released", Vector2.ZERO]])


func test_the_three_modes():
	var corner := Vector2(40, 40)
	var bases := []
	for mode in [stick.JOYSTICK_FIXED, stick.JOYSTICK_DYNAMIC, stick.JOYSTICK_FOLLOWING]:
		stick.joystick_mode = mode
		Hand.down(0, corner)
		Hand.drag(0, corner + Vector2(120, 0))
		bases.append([stick.get_joystick_position(), stick.output])
		Hand.up(0)
		check_eq(stick.get_joystick_position(), CENTRE, "back at rest")
	check_eq(bases[0], [CENTRE, Vector2.ZERO], "a fixed stick ignores a touch beside it")
	check_eq(bases[1], [corner, Vector2.RIGHT])
	check_eq(bases[2], [corner + Vector2(70, 0), Vector2.RIGHT])


func test_dead_zone_clamp_zone_and_curve():
	stick.clampzone_ratio = 2.0
	stick.deadzone_ratio = 0.2
	stick.response_curve = Curve.new()
	hold(Vector2(0, 60))
	check_near(stick.output, Vector2(0, 0.5), 0.001, "an empty curve changes nothing")
	stick.response_curve.add_point(Vector2.ZERO)
	stick.response_curve.add_point(Vector2(0.5, 0.1))
	stick.response_curve.add_point(Vector2.ONE)
	Hand.drag(0, CENTRE + Vector2(0, 60))
	check_near(stick.output, Vector2(0, 0.1))
	check_near(stick.raw_output, Vector2(0, 0.6))


func test_snapping():
	var wanted := {
		stick.SNAP_4_WAY: Vector2.RIGHT,
		stick.SNAP_8_WAY: Vector2(1, -1).normalized(),
		stick.SNAP_HORIZONTAL: Vector2(0.8, 0),
		stick.SNAP_VERTICAL: Vector2(0, -0.6),
	}
	for mode in wanted:
		stick.snap_mode = mode
		hold(Vector2(40, -30))
		check_near(stick.output, wanted[mode])
		check_eq(Input.is_action_pressed("ui_up"), wanted[mode].y != 0)
		Hand.up(0)


func test_smoothing_follows_real_time_and_not_a_release():
	stick.smooth_time = 0.1
	await frames(1)
	hold(Vector2(50, 0))
	check_eq([stick.output, stick.raw_output], [Vector2.ZERO, Vector2.RIGHT])
	var elapsed := 0.0
	for frame in 6:
		elapsed += get_process_delta_time()
		await frames(1)
	var x := elapsed * 20.0
	check_near(stick.output.x, 1.0 - (1.0 + x) * exp(-x), 0.02)
	check_near(actions_vector(), stick.output)
	Hand.up(0)
	check_eq([stick.output, actions_vector()], [Vector2.ZERO, Vector2.ZERO])


func test_one_press_under_every_emulation_setting():
	for setting in 4:
		Input.emulate_mouse_from_touch = setting & 1
		Input.emulate_touch_from_mouse = setting & 2
		var once := ["pressed", ["released", Vector2.DOWN], ["flicked", Vector2.DOWN]]
		heard.clear()
		hold(Vector2(0, 50))
		Hand.up(0, CENTRE)
		check_eq(heard, once, "a finger under setting %d" % setting)
		heard.clear()
		Hand.click(CENTRE, true)
		Hand.drag_mouse(CENTRE + Vector2(0, 50))
		Hand.click(CENTRE, false)
		check_eq(heard, once, "the mouse under setting %d" % setting)


func test_it_leaves_keys_and_other_sticks_alone():
	var other = add_stick(self, Vector2(400, 0))
	Hand.key(KEY_RIGHT, true)
	Hand.down(1, CENTRE + Vector2(400, 25))
	hold(Vector2(30, 30))
	Hand.up(0)
	check_near(Input.get_action_strength("ui_right"), 1.0, 0.001, "the key is still down")
	check_near(Input.get_action_strength("ui_down"), other.output.y)
	check_near(other.output.y, 0.5)
	Hand.key(KEY_RIGHT, false)


func test_renaming_a_held_action_releases_the_old_one():
	hold(Vector2(50, 0))
	stick.action_right = "ui_end"
	await frames(2)
	check_eq(actions_vector(), Vector2.ZERO)
	check(Input.is_action_pressed("ui_end"))


func test_an_unknown_action_is_one_warning():
	expect_warning('no input action "stroll"')
	stick.action_right = "stroll"
	stick.action_left = ""
	for turn in 2:
		hold(Vector2(50, 0))
		check_eq(stick.output, Vector2.RIGHT)
		Hand.up(0)


func test_haptics_mark_the_press_and_the_rim():
	stick.haptics_enabled = true
	hold(Vector2(20, 0))
	check_eq(heard.count("vibrated"), 1)
	for reach in [60, 48, 70]:
		Hand.drag(0, CENTRE + Vector2(reach, 0))
	check_eq(heard.count("vibrated"), 2, "a shake on the rim is felt once")


func test_touchscreen_only():
	stick.touchscreen_only = true
	hold(Vector2(50, 0))
	check(not stick.is_pressed(), "this machine has no touch screen")
	Hand.up(0)
	Input.emulate_touch_from_mouse = true
	hold(Vector2(50, 0))
	check(stick.is_pressed(), "the engine now reports one")


func test_a_script_on_the_stick_does_not_disable_it():
	var scripted := Scripted.new()
	scripted.position = Vector2(500, 100)
	add_child(scripted)
	Hand.down(0, Vector2(525, 100))
	check_near(scripted.output, Vector2(0.5, 0), 0.001, "even with no size")
	check(scripted.events > 0)


func test_bad_values_are_refused():
	var bad := {
		"joystick_mode": 3,
		"visibility_mode": -1,
		"snap_mode": 1 << 40,
		"joystick_size": NAN,
		"tip_size": -1.0,
		"deadzone_ratio": 1.5,
		"clampzone_ratio": INF,
		"smooth_time": -0.1,
		"haptics_duration": NAN,
		"initial_offset_ratio": Vector2(NAN, 0),
		"safe_area_override": Rect2(0, 0, INF, 1),
	}
	for property in bad:
		var before = stick.get(property)
		expect_error(property + " must be")
		stick.set(property, bad[property])
		check_eq(stick.get(property), before, property)
