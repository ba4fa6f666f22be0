extends TestCase

const NEEDS_DISPLAY := true


func test_a_real_window_draws():
	var square := ColorRect.new()
	square.color = Color.RED
	square.size = Vector2(20, 20)
	add_child(square)
	await RenderingServer.frame_post_draw
	check_eq(get_viewport().get_texture().get_image().get_pixel(10, 10), Color.RED)
