extends "motion_case.gd"
## A grid's move_group().

const CONFIGS := ["godot_physics", "jolt"]
const SETTINGS := {"2d": {}}
const ARRIVED := PathFollower.RESULT_ARRIVED


class Captain:
	extends Node
	var give_order: Callable

	func _ready() -> void:
		give_order.call()


func test_each_formation_has_its_shape_and_each_member_reaches_its_slot():
	build_open()
	var rows_from_the_front := {
		AStarGrid.FORMATION_LINE: [6],
		AStarGrid.FORMATION_BOX: [3, 3],
		AStarGrid.FORMATION_WEDGE: [1, 2, 3],
	}
	for formation in rows_from_the_front:
		var squad := _add_squad(6)
		grid.move_group(squad, point(12.0, 10.0), formation)
		var rows := {}
		for slot in await _reach_slots(squad):
			var depth := roundi(-slot.x * 4.0)
			rows[depth] = rows.get(depth, 0) + 1
		rows.sort()
		check_eq(rows.values(), rows_from_the_front[formation], "formation %d" % formation)
		squad.map(func(member): member.get_parent().free())


func test_a_group_keeps_its_shape_at_the_pace_of_the_slowest():
	build_open()
	var squad := [add_walker(2.0, 8.0), add_walker(4.0, 10.0), add_walker(3.0, 12.0)]
	var starts := squad.map(place_of)
	squad[1].speed = 2.0 * metre()
	grid.move_group(squad, point(13.0, 10.0), AStarGrid.FORMATION_KEEP_SHAPE)
	await ticks(60)
	for member in squad:
		check_near(await speed_of(member), 2.0, 0.1)
	var slots := await _reach_slots(squad)
	for index in squad.size():
		check_near(slots[index], starts[index] + Vector2(10, 0), 0.05)
	squad[0].move_to(point(2.0, 8.0))
	await ticks(30)
	check_near(await speed_of(squad[0]), 4.0, 0.05, "its own pace, for its own order")


func test_followers_and_bodies_are_taken_in_typed_and_untyped_arrays():
	build_open()
	var squad := _add_squad(2)
	var bodies := squad.map(func(member): return member.get_parent())
	var nodes: Array[Node] = [squad[0], bodies[1]]
	var typed := func(items): return Array(items, TYPE_OBJECT, items[0].get_class(), null)
	var x := 2.0
	for members in [bodies, nodes, typed.call(squad), typed.call(bodies), squad + bodies]:
		x += 2.0
		grid.move_group(members, point(x, 10.0))
		var slots := await _reach_slots(squad)
		check_near((slots[0] + slots[1]) / 2.0, Vector2(x, 10), 0.05)


func test_an_order_from_ready_waits_for_the_bake():
	await _reach_slots(await _line_up_from_ready())


func test_slots_are_kept_out_of_a_wall():
	add_floor()
	add_block(Vector3(12, 1, 12), Vector3(3, 2, 2))
	await bake_level()
	var squad := _add_squad(6)
	grid.move_group(squad, point(12.0, 10.0), AStarGrid.FORMATION_LINE)
	await _reach_slots(squad)


func test_slots_given_before_the_bake_are_kept_out_of_a_wall():
	add_block(Vector3(12, 1, 12), Vector3(3, 2, 2))
	for member in await _line_up_from_ready():
		await finishes(member, [ARRIVED])


func test_bad_arguments_are_refused_and_the_orders_go_on():
	build_open()
	var member := add_walker(2.0, 10.0)
	member.move_to(point(5.0, 10.0))
	var outside = PathFollower2D.new() if is_2d() else PathFollower.new()
	var of_other_dimension = PathFollower.new() if is_2d() else PathFollower2D.new()
	add_child(of_other_dimension)
	var freed := Node.new()
	var strangers := [null, 7, add_body(9.0, 2.0), outside, of_other_dimension, freed]
	freed.free()
	expect_error("followers", strangers.size() + 1)
	for index in strangers.size():
		grid.move_group([member] + strangers.slice(index, index + 1), point(12.0, 10.0))
	grid.move_group(range(1025).map(func(_index): return member), point(12.0, 10.0))
	expect_error("formation", 2)
	for formation in [-1, 4]:
		grid.move_group([member], point(12.0, 10.0), formation)
	expect_error("point")
	grid.move_group([member], point(NAN, 10.0))
	grid.move_group([], point(12.0, 10.0))
	outside.free()
	await arrives(member, 5.0, 10.0)


func test_a_handler_of_a_cancelled_order_may_free_another_member():
	build_open()
	var squad := _add_squad(3)
	squad[0].move_to(point(2.0, 2.0))
	var free_the_next := func(_result): squad[1].get_parent().free()
	squad[0].finished.connect(free_the_next, CONNECT_ONE_SHOT)
	grid.move_group(squad, point(8.0, 10.0))
	await finishes(squad[0], [PathFollower.RESULT_CANCELLED, ARRIVED])
	await finishes(squad[2], [ARRIVED])


func _line_up_from_ready() -> Array:
	add_floor()
	var squad := _add_squad(6)
	grid = new_grid()
	grid.bake_on_ready = true
	grid.cell_size = 0.25 * metre()
	grid.region = Rect2i(0, 0, 80, 80)
	add_child(grid)
	var captain := Captain.new()
	captain.give_order = grid.move_group.bind(squad, point(12.0, 10.0), AStarGrid.FORMATION_LINE)
	add_child(captain)
	check(not grid.is_baked() and squad.all(func(member): return member.has_order()))
	await wait_for(grid.baked)
	return squad


## Side by side, about z = 10.
func _add_squad(count: int) -> Array:
	return range(count).map(func(index): return add_walker(2.0, 10.5 - count / 2.0 + index))


func _reach_slots(squad: Array) -> Array:
	var slots := squad.map(func(member): return from_above(member.get_goal()))
	for member in squad:
		await finishes(member, [ARRIVED])
		results[member].clear()
	# One that has stepped aside for a latecomer walks back.
	await ticks(210)
	# Beside a wall, members trade slots.
	for slot in slots:
		var is_there := func(member): return place_of(member).distance_to(slot) <= 0.3
		check(squad.any(is_there), "somebody is at %s" % slot)
	return slots
