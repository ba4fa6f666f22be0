extends "stick_case.gd"
## On a phone the stick asks the display for its safe area. Here that is the screen, so moving the
## window past the screen's edge moves the area, with no resize, as turning a phone over does.

const NEEDS_DISPLAY := true
## A process of its own, because a feature cannot be taken back.
const SETTINGS := {"mobile": {"application/config/description": "mobile"}}


func before_each():
	ProjectSettings.set_setting("_custom_features", "mobile")
	super()


func test_the_resting_stick_is_drawn_again_when_the_notch_moves():
	var before := get_window().position
	get_window().position = Vector2i.ZERO
	await frames(40)
	var drawn := []
	stick.draw.connect(func(): drawn.append(stick.get_joystick_position()))
	await frames(40)
	check_eq(drawn, [], "it rests while nothing moves")
	get_window().position = Vector2i(-130, 0)
	await soon(func(): return not drawn.is_empty())
	check_eq(drawn, [Vector2(180, 150)])
	get_window().position = before
