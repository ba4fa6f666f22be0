@tool
extends Button
## A button that starts one of the games.

@export_file("*.tscn") var scene := ""
@export var picture: Texture2D
@export_multiline var blurb := ""


func _ready() -> void:
	(%Title as Label).text = name
	(%Picture as TextureRect).texture = picture
	(%Blurb as Label).text = blurb
	mouse_entered.connect(grab_focus)


func _pressed() -> void:
	get_tree().change_scene_to_file.call_deferred(scene)
