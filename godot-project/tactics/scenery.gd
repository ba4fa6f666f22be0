@tool
class_name Scenery
extends Node3D
## A part of the board that the fog hides until it is seen, and darkens while it is out of view.

enum Sight { UNSEEN, REMEMBERED, VISIBLE }

const SHADE := Color(0.106, 0.125, 0.26, 0.58)
const FADE_TIME := 0.25

var sight := Sight.UNSEEN:
	set = _set_sight

var _shade := StandardMaterial3D.new()
var _fade: Tween

@onready var _model: Node3D = $Model


func _ready() -> void:
	# The editor shows the whole map.
	if Engine.is_editor_hint():
		return
	_model.hide()
	_shade.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	_shade.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	_shade.albedo_color = SHADE
	# Markers lie on top of the shade.
	_shade.render_priority = -1


func _set_sight(value: Sight) -> void:
	if value == sight:
		return
	if sight == Sight.UNSEEN:
		_reveal()
	sight = value
	if _fade:
		_fade.kill()
	_set_overlay(_shade)
	_fade = create_tween()
	var alpha := 0.0 if sight == Sight.VISIBLE else SHADE.a
	_fade.tween_property(_shade, ^"albedo_color:a", alpha, FADE_TIME)
	if sight == Sight.VISIBLE:
		# A clear overlay would still draw each mesh twice.
		_fade.tween_callback(_set_overlay.bind(null))


func _set_overlay(overlay: Material) -> void:
	for mesh: MeshInstance3D in _model.find_children("*", "MeshInstance3D"):
		mesh.material_overlay = overlay


func _reveal() -> void:
	_model.show()
