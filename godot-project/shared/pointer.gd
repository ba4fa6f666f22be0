class_name Pointer
extends Sprite2D
## One pointer for a finger, the mouse, and a cursor moved by keys or a gamepad.
##
## The project turns clicks into touches. Touches that a stick or a button takes never get here.

signal pressed(at: Vector2)
signal moved(at: Vector2)

const CURSOR_SPEED := 420.0
const NOBODY := -1
const CURSOR := -2

## Whether the move actions drive a cursor, which the "act" action presses.
@export var has_cursor := false

var _holder := NOBODY


func _process(delta: float) -> void:
	var push := Input.get_vector(&"move_left", &"move_right", &"move_up", &"move_down")
	if has_cursor and push != Vector2.ZERO:
		show()
		var next := position + push * CURSOR_SPEED * delta
		_move(next.clamp(Vector2.ZERO, get_viewport_rect().size))


# A release counts wherever it happens, even over a button.
func _input(event: InputEvent) -> void:
	var touch := event as InputEventScreenTouch
	if touch and not touch.pressed and touch.index == _holder:
		_holder = NOBODY
	elif event.is_action_released(&"act") and _holder == CURSOR:
		_holder = NOBODY


func _unhandled_input(event: InputEvent) -> void:
	var touch := event as InputEventScreenTouch
	var drag := event as InputEventScreenDrag
	var hover := event as InputEventMouseMotion
	if touch and touch.pressed:
		hide()
		_press(touch.index, touch.position)
	elif drag and drag.index == _holder:
		_move(drag.position)
	elif hover and not is_down():
		hide()
		_move(hover.position)
	elif has_cursor and event.is_action_pressed(&"act"):
		show()
		_press(CURSOR, position)


func is_down() -> bool:
	return _holder != NOBODY


func _press(holder: int, at: Vector2) -> void:
	_holder = holder
	position = at
	pressed.emit(at)


func _move(to: Vector2) -> void:
	position = to
	moved.emit(to)
