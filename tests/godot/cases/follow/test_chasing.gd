extends "motion_case.gd"
## Where a chase ends: at a touch, at a large target's side, or at a range.

const CONFIGS := ["godot_physics", "jolt"]
const SETTINGS := {"2d": {}}
const ARRIVED := PathFollower.RESULT_ARRIVED
const WATER := 2


class Player:
	extends Node
	var body: Node

	func _physics_process(_delta: float) -> void:
		body.move_and_slide()


func test_a_chase_ends_with_a_slide_collision():
	build_open()
	for has_follower in [false, true]:
		var target := add_body(9.0, 6.3, 0.5)
		if has_follower:
			add_follower(target)
		var follower := add_walker(2.0, 5.0)
		var body := follower.get_parent()
		var touched := []
		var note := func(_result):
			for index in body.get_slide_collision_count():
				touched.append(body.get_slide_collision(index).get_collider())
		follower.finished.connect(note)
		follower.chase(target)
		await finishes(follower, [ARRIVED])
		check(target in touched, "with a follower: %s" % has_follower)
		check_near(from_above(target.position), Vector2(9.0, 6.3), 0.02, "the target is not shoved")
		body.free()
		target.free()


func test_a_chase_catches_a_body_that_walks_away():
	build_open(40)
	for pace in [1.0, 3.0]:
		var leader := add_walker(4.0, 10.0)
		leader.speed = pace * metre()
		leader.avoidance_enabled = false
		leader.move_to(point(39.0, 10.0))
		var follower := add_walker(1.0, 10.0)
		follower.chase(leader.get_parent())
		await finishes(follower, [ARRIVED], 6.0)
		check_near(place_of(leader).x - place_of(follower).x, 0.6, 0.15, "at %s m/s" % pace)
		leader.get_parent().free()
		follower.get_parent().free()


func test_a_chase_catches_a_body_that_its_own_script_slides_away():
	build_open(40)
	for priority in [-1, 1]:
		var player := Player.new()
		player.process_physics_priority = priority
		player.body = add_body(4.0, 10.0)
		player.body.velocity = point(2.0, 0.0)
		player.body.add_child(player)
		var follower := add_walker(1.0, 10.0)
		follower.chase(player.body)
		await ticks(240)
		var gap := from_above(player.body.position).x - place_of(follower).x - 0.6
		check_eq(results[follower], [ARRIVED], "at priority %d, %.3f behind" % [priority, gap])
		player.body.free()
		follower.get_parent().free()


func test_a_chase_ends_at_the_near_side_of_a_baked_building():
	add_floor()
	var building := add_block(Vector3(10, 2, 10), Vector3(8, 4, 6))
	await bake_level()
	var ends := {
		Vector2(1, 9): Vector2(5.7, 9),
		Vector2(19, 12): Vector2(14.3, 12),
		Vector2(12, 18): Vector2(12, 13.3),
	}
	for start in ends:
		var follower := add_walker(start.x, start.y)
		follower.chase(building)
		await finishes(follower, [ARRIVED], 3.0)
		check_near(place_of(follower), ends[start], 0.3, "from %s" % start)


func test_a_companion_keeps_the_pace_of_a_slow_leader():
	build_open()
	var leader := add_walker(4.0, 10.0)
	leader.speed = 1.5 * metre()
	leader.move_to(point(19.0, 10.0))
	var companion := add_walker(1.0, 10.0)
	companion.chase_finishes = false
	companion.stopping_distance = metre()
	companion.chase(leader.get_parent())
	await ticks(150)
	var gaits := []
	companion.gait_changed.connect(gaits.append)
	var speeds := []
	for _tick in 300:
		speeds.append(await speed_of(companion, 1))
	check(speeds.min() > 1.2 and speeds.max() < 1.8, "%s to %s" % [speeds.min(), speeds.max()])
	check_eq(gaits, [])


func test_an_archer_stops_at_its_range():
	build_open()
	var archer := _add_archer(2.0, 10.0, 4.0)
	archer.chase(add_body(14.0, 10.0, 0.5))
	await finishes(archer, [ARRIVED])
	await ticks(30)
	var gap := place_of(archer).distance_to(Vector2(14, 10)) - 0.8
	check(gap > 3.4 and gap <= 4.0, "the gap is %.2f" % gap)


func test_an_archer_shoots_across_forbidden_terrain_from_its_own_bank():
	build_open()
	for z in 18:
		for x in [9, 10]:
			grid.set_cell_terrain(Vector2i(x, z), WATER)
	var archer := _add_archer(2.0, 5.0, 5.0)
	archer.query = GridQuery.new()
	archer.query.terrain_costs = {WATER: INF}
	archer.chase(add_body(13.0, 5.0))
	await finishes(archer, [ARRIVED], 3.0)
	check_near(place_of(archer), Vector2(7.9, 5), 0.7)


func test_a_target_on_a_deck_is_reached_by_the_stairs():
	add_floor()
	if not is_2d():
		for step in 10:
			var top := 0.2 * (step + 1)
			add_block(Vector3(3.15 + 0.3 * step, top / 2.0, 10), Vector3(0.3, top, 2))
		add_block(Vector3(8, 1, 10), Vector3(4, 2, 4))
		add_block(Vector3(13, 2.125, 10), Vector3(6, 0.15, 3))
	await bake_level()
	var target := add_body(13.0, 10.0)
	if not is_2d():
		target.position.y += 2.2
	var archer := _add_archer(13.0, 4.0, 1.0)
	archer.chase_finishes = false
	archer.chase(target)
	await ticks(2)
	check(not archer.is_target_in_range())
	await until(archer.is_target_in_range, 900, "the archer comes into range")


func test_a_chase_ordered_in_every_tick_arrives_and_leaves_its_target_in_place():
	build_open()
	var target := add_body(12.0, 10.0)
	if is_2d():
		target.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	var chasers := [9.0, 10.0, 11.0].map(func(z): return add_walker(7.0, z))
	var place := Vector2.ZERO
	for tick in 360:
		chasers.map(func(chaser): chaser.chase(target))
		await ticks()
		target.move_and_slide()
		place = from_above(target.global_position) if tick == 180 else place
	check_near(from_above(target.global_position), place, 0.01)
	for chaser in chasers:
		check_eq(results[chaser].back(), ARRIVED)


func test_an_archer_goes_round_a_wall_for_a_clear_view():
	add_floor()
	add_block(Vector3(10, 1.5, 10), Vector3(0.4, 3, 6))
	await bake_level()
	var archer := _add_archer(8.0, 10.0, 5.0)
	archer.chase(add_body(12.0, 10.0))
	await finishes(archer, [ARRIVED])
	var place := place_of(archer)
	var wall := [Vector2(10, 7), Vector2(10, 13)]
	var hit = Geometry2D.segment_intersects_segment(place, Vector2(12, 10), wall[0], wall[1])
	check_eq(hit, null, "the view from %s" % place)
	check(place.distance_to(Vector2(12, 10)) <= 5.6, "in range at %s" % place)


func test_a_target_behind_a_closed_wall_is_never_in_range():
	add_floor()
	add_block(Vector3(10, 1.5, 10), Vector3(0.4, 3, 30))
	await bake_level()
	var archer := _add_archer(8.0, 10.0, 5.0)
	archer.chase(add_body(12.0, 10.0))
	await ticks(240)
	check(ARRIVED not in results[archer], "at %s" % place_of(archer))


func test_an_archer_backs_off_from_a_target_that_comes_too_near():
	build_open()
	var foe := add_walker(3.0, 10.0)
	foe.speed = 2.0 * metre()
	var archer := _add_archer(8.0, 10.0, 5.0)
	archer.chase_min_range = 3.0 * metre()
	archer.chase_finishes = false
	archer.chase(foe.get_parent())
	foe.move_to(point(11.0, 10.0))
	var gaps := []
	for _tick in 360:
		await ticks()
		gaps.append(place_of(archer).distance_to(place_of(foe)) - 0.6)
	check(gaps.min() > 2.5, "the gap fell to %.2f" % gaps.min())
	check(gaps[-1] >= 2.99 and gaps[-1] <= 5.0, "the gap ends at %.2f" % gaps[-1])
	check_eq(await speed_of(archer, 30), 0.0)


func test_attackers_surround_their_target_at_their_range():
	build_open()
	var target := add_body(12.0, 10.0)
	var attackers := range(8).map(func(index): return _add_archer(2.0, 6.5 + index, 1.0))
	for attacker in attackers:
		attacker.chase(target)
	for attacker in attackers:
		await finishes(attacker, [ARRIVED])
	await ticks(30)
	var offsets := attackers.map(func(attacker): return place_of(attacker) - Vector2(12, 10))
	check(offsets.all(func(offset): return offset.length() < 1.65), str(offsets))
	check(offsets.any(func(offset): return offset.x > 0.0), "some go behind it: %s" % [offsets])


func _add_archer(x: float, z: float, reach: float) -> Node:
	var archer := add_walker(x, z)
	archer.chase_range = reach * metre()
	return archer
