extends "motion_case.gd"
## What terrain does to a walk that is under way.

const CONFIGS := ["godot_physics", "jolt"]
const SETTINGS := {"2d": {}}
const MUD := 2
const BOG := Rect2(10, 6, 4, 8)

var follower: Node


func before_each():
	build_open()
	for x in range(10, 14):
		for z in range(6, 14):
			grid.set_cell_terrain(Vector2i(x, z), MUD)
	follower = add_walker(1.0, 10.0)


func test_mud_slows_a_body_by_its_cost_only_if_asked_to():
	grid.set_terrain_cost(MUD, 4.0)
	follower.get_parent().position = point(12.0, 6.5)
	follower.follow_points([point(12.0, 13.5)])
	await ticks(15)
	check_near(await speed_of(follower), 4.0, 0.05)
	follower.terrain_affects_speed = true
	await ticks(15)
	check_near(await speed_of(follower), 1.0, 0.05)
	await arrives(follower, 12.0, 13.5)


func test_the_stick_is_slowed_by_the_cost_in_the_followers_own_query():
	follower.query = GridQuery.new()
	follower.query.terrain_costs = {MUD: 2.0}
	follower.terrain_affects_speed = true
	follower.assist_strength = 0.0
	follower.steer(Vector2.RIGHT)
	for stretch in [[5.0, 4.0], [11.0, 2.0], [15.0, 4.0]]:
		await until(func(): return place_of(follower).x > stretch[0])
		check_near(await speed_of(follower), stretch[1], 0.05, "at x = %s" % stretch[0])


func test_a_walk_with_no_change_goes_through_the_mud():
	check(await _wades_after(func(): pass))


func test_a_new_query_takes_effect_in_mid_walk():
	var query := GridQuery.new()
	query.terrain_costs = {MUD: INF}
	check(not await _wades_after(func(): follower.query = query))


func test_new_terrain_costs_take_effect_in_mid_walk():
	check(not await _wades_after(func(): follower.query.terrain_costs = {MUD: 20.0}))


func test_terrain_costs_edited_in_place_take_effect_in_mid_walk():
	check(not await _wades_after(func(): follower.query.terrain_costs[MUD] = INF))


func test_a_cost_that_is_taken_away_opens_the_short_cut():
	check(await _wades_after(func(): follower.query.terrain_costs.clear(), {MUD: INF}))


func _wades_after(change: Callable, costs := {}) -> bool:
	follower.query = GridQuery.new()
	follower.query.terrain_costs = costs.duplicate()
	follower.move_to(point(18.0, 10.0))
	await ticks(30)
	change.call()
	var track := await track_of(follower)
	await arrives(follower, 18.0, 10.0)
	return track.any(BOG.has_point)
