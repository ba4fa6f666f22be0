extends "tiles.gd"
## Fitting the region to the level in a running game.

const CONFIGS := ["godot_physics", "jolt", "threaded_jolt"]
const OUTSIDE := "Part of the level lies outside"


func warns(grid: Node, text: String) -> bool:
	return text in "\n".join(grid.get_setup_warnings())


func test_fit_to_level_in_3d():
	var grid := await baked_3d()
	var deck: CSGBox3D = with(CSGBox3D.new(), {size = Vector3(4, 1, 4), use_collision = true})
	add_child(with(deck, {position = Vector3(-20, 40, 30)}))
	var signals := []
	grid.baked.connect(func(): signals.append("baked"))
	grid.level_inspected.connect(func(_findings): signals.append("inspected"))
	grid.fit_to_level()
	check(grid.is_baking())
	await settle(grid)
	check_eq(signals, ["baked"])
	check_eq([grid.region, grid.bake_height, grid.bake_depth], [Rect2i(-22, 0, 38, 32), 41.0, 16.0])
	check(grid.is_walkable(Vector3(-20, 40.5, 30)))

	deck.free()
	grid.bake()
	await wait_for(grid.baked)
	check_eq(grid.region, Rect2i(-22, 0, 38, 32), "a later bake does not fit")


func test_a_fit_outlasts_what_is_asked_for_after_it():
	block(Vector2(-64, 0), Vector2(320, 32))
	block(Vector2(0, 288), Vector2(32, 320))
	var grid := grid_2d()
	grid.fit_to_level()
	grid.bake()
	grid.inspect_level()
	grid.cell_size = 32.0
	remove_child(grid)
	add_child(grid)
	await wait_for(grid.baked)
	check_eq(grid.region, Rect2i(-2, 0, 12, 10))
	grid.region = Rect2i(0, 0, 4, 4)
	grid.fit_to_level()
	grid.clear()
	grid.bake()
	await wait_for(grid.baked)
	check_eq(grid.region, Rect2i(0, 0, 4, 4), "but clear() calls it off")


func test_fit_on_bake_follows_the_tiles_of_each_level():
	var main := layer(tile_set([0, -1]), {Vector2i(-30, 2): 0, Vector2i(5, 40): 1})
	var grid := await baked_with({tile_map = main, fit_on_bake = true})
	check_eq(grid.region, Rect2i(-30, 2, 36, 39))
	main.erase_cell(Vector2i(-30, 2))
	main.set_cell(Vector2i(8, 41), 0, Vector2i.ZERO)
	grid.bake()
	await wait_for(grid.baked)
	check_eq([grid.region, blocked(grid)], [Rect2i(5, 40, 4, 2), [Vector2i(5, 40)]])


func test_a_level_that_cannot_be_fitted_is_still_baked():
	expect_warning("nothing to fit to")
	var grid := await baked_with({fit_on_bake = true})
	block(Vector2.ONE * -160000, Vector2(16, 16))
	expect_warning("too many for one grid")
	grid.bake()
	await wait_for(grid.baked)
	check_eq([grid.region, blocked(grid)], [Rect2i(0, 0, 16, 16), [Vector2i.ZERO]])
	check(warns(grid, "Raise Cell Size"))
	remove_child(grid)
	expect_error("in the scene tree")
	grid.fit_to_level()
	grid.free()


func test_a_level_that_outgrows_the_default_region_gets_a_warning():
	block(Vector3(-5, -1, -5), Vector3(50, 0, 5))
	block(Vector2(0, 0), Vector2(16, 16))
	block(Vector2(-200, 0), Vector2(-100, 16))
	for grid in [AStarGrid.new(), AStarGridNode2D.new()]:
		expect_warning(OUTSIDE)
		add_child(grid)
		await wait_for(grid.baked)
		check(warns(grid, OUTSIDE))
		grid.fit_to_level()
		await wait_for(grid.baked)
		check_eq(grid.get_setup_warnings(), PackedStringArray())


func test_a_chosen_region_is_listed_and_not_printed():
	var main := layer(tile_set([0, -1]), {Vector2i(1, 1): 1, Vector2i(30, 1): 0})
	check(warns(await baked_with({tile_map = main}), OUTSIDE))


func test_what_is_no_loss_gives_no_warning():
	body(WorldBoundaryShape3D.new(), Vector3.ZERO)
	wall(Rect2(-1, -1, 1, 18))
	wall(Rect2(40, 0, 1, 1), CharacterBody3D.new())
	wall(Rect2(50, 0, 1, 1)).collision_layer = 2
	check_eq((await baked_3d(false)).get_setup_warnings(), PackedStringArray())


func test_a_script_that_sets_the_cell_size_keeps_the_region():
	check_eq((await baked_with({cell_size = 8.0})).region, Rect2i(0, 0, 16, 16))
