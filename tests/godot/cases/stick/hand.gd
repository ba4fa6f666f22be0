extends RefCounted
## Sends input the way a device does, in window pixels, and delivers it at once.


static func send(event):
	Input.parse_input_event(event)
	Input.flush_buffered_events()


static func down(finger, at):
	send(touch(finger, at, true))


static func up(finger, at := Vector2.ZERO, canceled := false):
	var event = touch(finger, at, false)
	event.canceled = canceled
	send(event)


static func drag(finger, to):
	var event := InputEventScreenDrag.new()
	event.index = finger
	event.position = to
	send(event)


static func touch(finger, at, pressed):
	var event := InputEventScreenTouch.new()
	event.index = finger
	event.position = at
	event.pressed = pressed
	return event


static func click(at, pressed):
	var event := InputEventMouseButton.new()
	event.button_index = MOUSE_BUTTON_LEFT
	event.button_mask = MOUSE_BUTTON_MASK_LEFT if pressed else 0
	event.position = at
	event.pressed = pressed
	send(event)


static func drag_mouse(to):
	var event := InputEventMouseMotion.new()
	event.button_mask = MOUSE_BUTTON_MASK_LEFT
	event.position = to
	send(event)


static func key(code, pressed):
	var event := InputEventKey.new()
	event.keycode = code
	event.pressed = pressed
	send(event)


static func pad(axis, value):
	var event := InputEventJoypadMotion.new()
	event.axis = axis
	event.axis_value = value
	send(event)
