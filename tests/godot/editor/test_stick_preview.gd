@tool
extends TestCase

const NEEDS_DISPLAY := true


func test_the_editor_draws_a_stick_that_a_game_would_hide():
	var viewport := SubViewport.new()
	viewport.size = Vector2i(200, 200)
	viewport.transparent_bg = true
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	var stick := TouchJoystick.new()
	stick.size = viewport.size
	stick.visibility_mode = TouchJoystick.VISIBILITY_WHEN_TOUCHED
	stick.touchscreen_only = true
	viewport.add_child(stick)
	add_child(viewport)
	check(await _shows(viewport, Vector2i(100, 100)), "the tip")
	check(not await _shows(viewport, Vector2i(40, 40)))
	stick.joystick_size = 190
	check(await _shows(viewport, Vector2i(40, 40)), "the base, once it is larger")


func _shows(viewport, at):
	await frames(2)
	RenderingServer.force_draw()
	return viewport.get_texture().get_image().get_pixelv(at).a > 0.2
