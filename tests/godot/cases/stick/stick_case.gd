extends TestCase
## What the stick's tests share: an 800 by 600 window, and a stick whose signals are logged.

const Hand := preload("hand.gd")
const CENTRE := Vector2(150, 150)
const ACTIONS := ["ui_left", "ui_right", "ui_up", "ui_down"]

var stick
var heard := []
var _window_size: Vector2i


func before_each():
	_window_size = get_window().size
	get_window().size = Vector2i(800, 600)
	get_window().notification(NOTIFICATION_WM_MOUSE_ENTER)
	stick = add_stick(self, Vector2.ZERO)
	for event in ["pressed", "tapped", "flick_canceled", "vibrated"]:
		stick.connect(event, func(): heard.append(event))
	for event in ["released", "flicked"]:
		stick.connect(event, func(vector): heard.append([event, vector]))


func after_each():
	get_tree().paused = false
	Input.use_accumulated_input = true
	for finger in 4:
		Hand.up(finger)
	Input.emulate_mouse_from_touch = true
	Input.emulate_touch_from_mouse = false
	get_window().content_scale_mode = Window.CONTENT_SCALE_MODE_DISABLED
	get_window().content_scale_aspect = Window.CONTENT_SCALE_ASPECT_KEEP
	get_window().size = _window_size


func add_stick(parent, at):
	var added := TouchJoystick.new()
	added.position = at
	added.size = CENTRE * 2
	parent.add_child(added)
	return added


func hold(offset, finger := 0):
	Hand.down(finger, CENTRE)
	Hand.drag(finger, CENTRE + offset)


func actions_vector():
	Input.flush_buffered_events()
	return Input.get_vector(ACTIONS[0], ACTIONS[1], ACTIONS[2], ACTIONS[3], 0.0)
