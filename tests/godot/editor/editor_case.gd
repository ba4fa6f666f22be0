@tool
extends TestCase
## Works the real editor as a designer would, with mouse and key events.

const NEEDS_DISPLAY := true
const TIME_LIMIT := 240
const Levels := preload("levels.gd")

var scene_path := ""
var level: Node:
	get:
		return EditorInterface.get_edited_scene_root()
var grid: Node:
	get:
		return level.get_node("Grid")


func before_each():
	get_tree().root.size = Vector2i(1500, 860)


func after_each():
	EditorInterface.get_selection().clear()
	if scene_path:
		await save()
		if EditorInterface.has_method("close_scene"):
			EditorInterface.call("close_scene")
		await frames(2)


## Opens [param root] as a scene, with its grid baked and selected and the whole level in view.
func open(root: Node) -> void:
	scene_path = "res://level_%d.tscn" % get_instance_id()
	var packed := PackedScene.new()
	packed.pack(root)
	root.free()
	ResourceSaver.save(packed, scene_path)
	EditorInterface.open_scene_from_path(scene_path)
	await frames(2)
	if level.has_node("Grid"):
		await select(grid)
		await settle()
	if level is Node3D:
		await _zoom_out()


func save() -> void:
	EditorInterface.save_scene_as(scene_path, false)
	await frames(1)


func reopen() -> void:
	await save()
	var before := level.get_instance_id()
	EditorInterface.reload_scene_from_path(scene_path)
	await frames(2)
	check(level.get_instance_id() != before, "the scene was loaded again")
	await select(grid)
	await settle()


func select(node: Node) -> void:
	EditorInterface.set_main_screen_editor("3D" if level is Node3D else "2D")
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(node)
	await frames(3)


func settle() -> void:
	await soon(func(): return grid.is_baked() and not grid.is_baking(), "the grid is baked")
	await ticks(2)
	await soon(func(): return not grid.get_debug_draw_info().get("stale"), "the grid is drawn")


func warns(node: Node, text: String) -> bool:
	return text in "\n".join(node.get_setup_warnings())


## One of the plugin's controls, or null while it is not in the editor.
func control(named: String) -> Control:
	for bar_name in ["GridwalkToolbar", "GridwalkOptions"]:
		var bar := EditorInterface.get_base_control().find_child(bar_name, true, false)
		if bar and bar.find_child(named, true, false):
			return bar.find_child(named, true, false)
	return null


func status() -> String:
	return control("Status").text


func press(named: String, across := 0.5) -> void:
	var pressed := control(named)
	check(pressed.is_visible_in_tree(), named + " is shown")
	await drag_pixels([pressed.global_position + pressed.size * Vector2(across, 0.5)])


func choose(named: String, text: String) -> void:
	var menu: OptionButton = control(named)
	var texts := range(menu.item_count).map(func(index): return menu.get_item_text(index))
	check(text in texts, "%s is among %s" % [text, texts])
	menu.get_popup().index_pressed.emit(texts.find(text))
	await frames(2)


## Where a point of the level is in the editor's window.
func pixel_of(point: Variant) -> Vector2:
	if point is Vector2:
		var canvas := EditorInterface.get_editor_viewport_2d()
		return canvas.get_parent().global_position + canvas.global_canvas_transform * point
	var view := EditorInterface.get_editor_viewport_3d()
	return view.get_parent().global_position + view.get_camera_3d().unproject_position(point)


func drag(points: Array, shift := false) -> void:
	await drag_pixels(points.map(pixel_of), shift)


func drag_pixels(pixels: Array, shift := false, lets_go := true) -> void:
	_mouse(InputEventMouseMotion.new(), pixels[0], shift)
	button(MOUSE_BUTTON_LEFT, true, pixels[0], shift)
	for pixel in pixels.slice(1):
		await frames(1)
		var motion := InputEventMouseMotion.new()
		motion.button_mask = MOUSE_BUTTON_MASK_LEFT
		_mouse(motion, pixel, shift)
	if lets_go:
		button(MOUSE_BUTTON_LEFT, false, pixels[-1], shift)
	await frames(3)


func button(index: MouseButton, pressed: bool, pixel: Vector2, shift := false) -> void:
	var event := InputEventMouseButton.new()
	event.button_index = index
	event.pressed = pressed
	event.button_mask = MOUSE_BUTTON_MASK_LEFT if pressed and index == MOUSE_BUTTON_LEFT else 0
	_mouse(event, pixel, shift)


func key(code: Key, ctrl := false, shift := false) -> void:
	for pressed in [true, false]:
		var event := InputEventKey.new()
		event.keycode = code
		event.pressed = pressed
		event.command_or_control_autoremap = ctrl
		event.shift_pressed = shift
		get_tree().root.push_input(event)
	await frames(3)


func undo() -> void:
	await key(KEY_Z, true)


func redo() -> void:
	await key(KEY_Z, true, true)


func _mouse(event: InputEventMouse, pixel: Vector2, shift: bool) -> void:
	event.position = pixel
	event.global_position = pixel
	event.shift_pressed = shift
	get_tree().root.push_input(event)


func _zoom_out() -> void:
	var camera := EditorInterface.get_editor_viewport_3d().get_camera_3d()
	var settings := EditorInterface.get_editor_settings()
	settings.set_setting("editors/3d/navigation_feel/zoom_inertia", 0.0)
	var frame: Control = camera.get_viewport().get_parent()
	while camera.global_position.length() < 12.0:
		for pressed in [true, false, true, false, true, false]:
			button(MOUSE_BUTTON_WHEEL_DOWN, pressed, frame.get_global_rect().get_center())
		await frames(1)
	await frames(3)
