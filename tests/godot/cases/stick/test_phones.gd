extends "stick_case.gd"
## What phones do differently: iOS's cancels, screen buttons, and fingers that also click.

const IOS_CANCEL := Vector2(-1, -1)
const LET_GO := ["pressed", ["released", Vector2.ZERO]]


func test_a_touch_that_ios_cancels_neither_taps_nor_flicks():
	for stretch in [1.0, 1.5]:
		get_window().content_scale_factor = stretch
		for offset in [Vector2.ZERO, Vector2(40, 0)]:
			heard.clear()
			Hand.down(0, CENTRE * stretch)
			Hand.drag(0, (CENTRE + offset) * stretch)
			Hand.up(0, IOS_CANCEL)
			check_eq(heard, LET_GO, "moved by %s at a stretch of %s" % [offset, stretch])
	get_window().content_scale_factor = 1.0


func test_a_cancel_that_names_no_finger_lets_go():
	for cancel in [[-1, Vector2.ZERO, true], [3, Vector2.ZERO, true], [3, IOS_CANCEL, false]]:
		heard.clear()
		hold(Vector2(40, 0))
		Hand.up(cancel[0], cancel[1], cancel[2])
		check_eq([heard, actions_vector()], [LET_GO, Vector2.ZERO], str(cancel))
		Hand.up(0)


func test_the_cancel_of_another_finger_leaves_the_stick_held():
	hold(Vector2(40, 0))
	Hand.down(1, Vector2(700, 500))
	Hand.up(1, Vector2(700, 500), true)
	check(stick.is_pressed())


func test_a_finger_on_a_screen_button_leaves_the_stick_beneath_it():
	stick.joystick_mode = TouchJoystick.JOYSTICK_DYNAMIC
	for has_shape in [true, false]:
		var button := TouchScreenButton.new()
		button.texture_normal = PlaceholderTexture2D.new()
		button.texture_normal.size = Vector2(30, 30)
		if has_shape:
			button.shape = CircleShape2D.new()
			button.shape.radius = 25
		button.transform = Transform2D(0.3, Vector2(2, 2), 0.0, Vector2(200, 30))
		add_child(button)
		Hand.down(0, button.transform * Vector2(-5 if has_shape else 5, 15))
		check(button.is_pressed() and not stick.is_pressed(), "with a shape: %s" % has_shape)
		Hand.down(1, Vector2(60, 220))
		check_eq(stick.touch_index, 1, "another finger takes it")
		Hand.up(0)
		Hand.up(1)
		button.free()


func test_holding_the_stick_does_not_hold_an_action_on_the_mouse_button():
	var click := InputEventMouseButton.new()
	click.button_index = MOUSE_BUTTON_LEFT
	click.device = -1
	InputMap.add_action("fire")
	InputMap.action_add_event("fire", click)
	expect_warning("emulate_mouse_from_touch")
	for _twice in 2:
		hold(Vector2(40, 0))
		check(stick.is_pressed() and not Input.is_action_pressed("fire"), "by a finger")
		Hand.up(0)
	Hand.click(CENTRE, true)
	check(stick.is_pressed() and not Input.is_action_pressed("fire"), "by the mouse")
	Hand.click(CENTRE, false)
	Hand.down(0, Vector2(700, 500))
	check(Input.is_action_pressed("fire"), "a finger elsewhere still fires")
	Hand.up(0)
	InputMap.erase_action("fire")
