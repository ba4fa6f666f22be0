extends "stick_case.gd"


## [param to_window] is worked out by hand, so that it shares no mistake with the stick.
func _check_tip_under_finger(to_window, why):
	var target := CENTRE + Vector2(18, -24)
	Hand.down(0, to_window * CENTRE)
	Hand.drag(0, to_window * target)
	check_near(stick.get_tip_position(), target, 0.05, why)
	Hand.up(0)
	check(not stick.is_pressed(), why)


func test_every_stretch_mode():
	var window := get_window()
	var design_size := window.content_scale_size
	window.content_scale_size = Vector2i(300, 300)
	var even := Transform2D(0, Vector2(2, 2), 0, Vector2.ZERO)
	var aspects := {
		Window.CONTENT_SCALE_ASPECT_IGNORE: Transform2D(0, Vector2(8.0 / 3, 2), 0, Vector2.ZERO),
		Window.CONTENT_SCALE_ASPECT_KEEP: even.translated(Vector2(100, 0)),
		Window.CONTENT_SCALE_ASPECT_KEEP_WIDTH: even.translated(Vector2(100, 0)),
		Window.CONTENT_SCALE_ASPECT_KEEP_HEIGHT: even,
		Window.CONTENT_SCALE_ASPECT_EXPAND: even,
	}
	_check_tip_under_finger(Transform2D.IDENTITY, "no stretch")
	for mode in [Window.CONTENT_SCALE_MODE_CANVAS_ITEMS, Window.CONTENT_SCALE_MODE_VIEWPORT]:
		for aspect in aspects:
			window.content_scale_mode = mode
			window.content_scale_aspect = aspect
			_check_tip_under_finger(aspects[aspect], "mode %d, aspect %d" % [mode, aspect])
	window.content_scale_size = design_size


func test_a_scaled_and_turned_canvas_layer():
	var layer := CanvasLayer.new()
	layer.transform = Transform2D(0.3, Vector2(2, 2), 0, Vector2(90, 10))
	add_child(layer)
	stick.reparent(layer, false)
	_check_tip_under_finger(layer.transform, "layer")


func test_a_sub_viewport():
	var container := SubViewportContainer.new()
	container.stretch = true
	container.stretch_shrink = 2
	container.position = Vector2(120, 30)
	container.size = Vector2(600, 560)
	var viewport := SubViewport.new()
	container.add_child(viewport)
	add_child(container)
	stick.reparent(viewport, false)
	_check_tip_under_finger(Transform2D(0, Vector2(2, 2), 0, container.position), "viewport")


func test_the_base_rests_inside_the_safe_area():
	stick.scale = Vector2(2, 2)
	stick.initial_offset_ratio = Vector2(0.2, 0.5)
	stick.safe_area_override = Rect2(100, 0, 700, 360)
	check_near(stick.get_joystick_position(), Vector2(100, 130))
	Hand.down(0, Vector2(250, 260))
	check_near(stick.output, Vector2(0.5, 0))
	Hand.up(0)
	stick.use_safe_area = false
	check_near(stick.get_joystick_position(), Vector2(60, 150))
