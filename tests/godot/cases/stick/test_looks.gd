extends "stick_case.gd"

const NEEDS_DISPLAY := true
const ON_BASE := CENTRE + Vector2(-25, 25)


func _pixel(at):
	await RenderingServer.frame_post_draw
	await RenderingServer.frame_post_draw
	return get_viewport().get_texture().get_image().get_pixelv(at)


func _style(color):
	var style := StyleBoxFlat.new()
	style.bg_color = color
	return style


func test_it_shows_with_no_assets_and_hides_when_asked():
	var background = await _pixel(Vector2(5, 5))
	check((await _pixel(CENTRE)).v > background.v + 0.3, "a light tip")
	check((await _pixel(ON_BASE)).v < background.v, "on a dark base")
	stick.visibility_mode = stick.VISIBILITY_WHEN_TOUCHED
	check_eq(await _pixel(CENTRE), background)
	hold(Vector2(50, 0))
	check((await _pixel(CENTRE + Vector2(60, 0))).v > 0.9, "the tip is drawn at the finger")
	Hand.up(0)
	stick.visibility_mode = stick.VISIBILITY_ALWAYS
	stick.touchscreen_only = true
	check_eq(await _pixel(CENTRE), background)


func test_theme_styles_and_textures():
	stick.theme = Theme.new()
	stick.theme.set_stylebox("normal_joystick", "TouchJoystick", _style(Color.RED))
	stick.add_theme_stylebox_override("normal_tip", _style(Color.GREEN))
	stick.add_theme_stylebox_override("pressed_tip", _style(Color.BLUE))
	check_eq(await _pixel(ON_BASE + Vector2(-10, 0)), Color.RED)
	check_eq(await _pixel(CENTRE), Color.GREEN)
	hold(Vector2.ZERO)
	check_eq(await _pixel(CENTRE), Color.BLUE)
	check_eq(await _pixel(ON_BASE + Vector2(-10, 0)), Color.RED, "no pressed style of its own")
	var image := Image.create(4, 4, false, Image.FORMAT_RGB8)
	image.fill(Color.YELLOW)
	stick.tip_texture = ImageTexture.create_from_image(image)
	check_eq(await _pixel(CENTRE), Color.YELLOW)
