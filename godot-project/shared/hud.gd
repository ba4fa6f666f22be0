class_name Hud
extends CanvasLayer
## The bar, the hint and the result panel that every game shares.

signal switched(is_on: bool)

const MENU := "res://menu/menu.tscn"

@export var title := ""
@export_multiline var hint := ""
## The label of the switch. Leave it empty for a game that has none.
@export var switch_text := ""
@export var switch_on := false

@onready var switch: CheckButton = %Switch
@onready var status: Label = %Status
@onready var verdict: Label = %Verdict
@onready var _frame: Control = %Frame
@onready var _title: Label = %Title
@onready var _hint: Label = %Hint
@onready var _result: Control = %Result
@onready var _again: Button = %Again
@onready var _message_timer: Timer = %MessageTimer


func _ready() -> void:
	_title.text = title
	switch.text = switch_text
	switch.visible = not switch_text.is_empty()
	switch.set_pressed_no_signal(switch_on)
	_show_hint()
	if OS.has_feature("mobile"):
		_clear_the_notch()


func _notification(what: int) -> void:
	if what == NOTIFICATION_WM_GO_BACK_REQUEST:
		_leave.call_deferred()


## Shows a message in place of the hint for a moment.
func say(message: String) -> void:
	_hint.text = message
	_message_timer.start()


## Ends the game.
func show_result(text: String) -> void:
	verdict.text = text
	_result.show()
	_again.grab_focus()
	get_tree().paused = true


# Both sides move in, because the phone may be turned over.
func _clear_the_notch() -> void:
	var safe := DisplayServer.get_display_safe_area()
	var pixels := maxi(safe.position.x, get_window().size.x - safe.end.x)
	var inset := pixels / get_window().get_final_transform().get_scale().x
	_frame.offset_left = maxf(_frame.offset_left, inset)
	_frame.offset_right = -_frame.offset_left


func _show_hint() -> void:
	_hint.text = hint


func _on_switch_toggled(is_on: bool) -> void:
	switched.emit(is_on)


func _restart() -> void:
	get_tree().paused = false
	get_tree().reload_current_scene.call_deferred()


func _leave() -> void:
	get_tree().paused = false
	get_tree().change_scene_to_file.call_deferred(MENU)
