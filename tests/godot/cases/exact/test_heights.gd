extends "exact_case.gd"
## Stairs, bridges and ledges a tenth wider than the body, and boxes, in 3D.

const CONFIGS := ["godot_physics", "jolt"]
const ANGLES := [0.0, 0.41, PI / 4, 2.0]
const DECK := 1.8


func test_a_narrow_stair_is_climbed_from_open_floor():
	for radius in [0.15, 0.25, RADIUS]:
		for angle in ANGLES:
			turn_stage(angle)
			for step in 10:
				var tread := Rect2(step * 0.28 - 2, -1.1 * radius, 0.28, 2.2 * radius)
				add_wall(tread, 0.0, DECK * (step + 1) / 10.0)
			add_wall(Rect2(0.8, -2, 4, 4), 0.0, DECK)
			await bake()
			await _walk(posed(-4, 1.5), _on_deck(3, 1), radius)


func test_a_bridge_is_crossed():
	for angle in ANGLES:
		await _bake_decks(angle, 2.2 * RADIUS, false)
		await _walk(_on_deck(-4, 1), _on_deck(4, -1), RADIUS)


func test_a_ledge_along_a_wall_is_crossed():
	for angle in ANGLES:
		await _bake_decks(angle, 2.2 * RADIUS, true)
		await _walk(_on_deck(-4, -1), _on_deck(4, -1), RADIUS)


func test_a_bridge_narrower_than_the_body_is_not_tried():
	for angle in ANGLES:
		await _bake_decks(angle, 1.9 * RADIUS, false)
		var path: GridPath = grid.find_path(_on_deck(-4, 1), _on_deck(4, -1), sized(RADIUS))
		check_eq(path.status, GridPath.STATUS_PARTIAL, "at angle %s" % angle)


func test_a_box_that_does_not_turn_takes_the_corridor_that_it_fits():
	for angle in ANGLES:
		turn_stage(angle)
		add_partition({0.0: 0.88})
		add_wall(Rect2(-2, -0.94, 4, 0.5))
		add_wall(Rect2(-2, 0.44, 4, 0.5))
		await bake()
		var follower := add_posed_walker(-4, 1.5)
		var body: Node3D = follower.get_parent()
		body.get_child(0).shape = BoxShape3D.new()
		body.get_child(0).shape.size = Vector3(0.8, 1.8, 0.8)
		body.rotation.y = -angle
		follower.turn_speed = 0.0
		check_near(door_of(await walk_to(follower, 4, -1.5)), 0.0, 0.06, "at angle %s" % angle)


## Two decks, joined by a walkway of [param width].
func _bake_decks(angle: float, width: float, is_along_wall: bool) -> void:
	turn_stage(angle)
	add_wall(Rect2(-5, -2, 3, 4), 0.0, DECK)
	add_wall(Rect2(2, -2, 3, 4), 0.0, DECK)
	add_wall(Rect2(-2, -width / 2.0, 4, width), DECK - 0.2, DECK)
	if is_along_wall:
		add_wall(Rect2(-2, width / 2.0, 4, 1), 0.0, 5.0)
	await bake()


func _on_deck(x: float, z: float) -> Vector3:
	return posed(x, z) + Vector3.UP * DECK


func _walk(from: Vector3, to: Vector3, radius: float) -> void:
	var follower := add_walker(0, 0, radius, stage)
	follower.get_parent().position = from
	follower.move_to(to)
	await finishes(follower, [PathFollower.RESULT_ARRIVED])
	var facts := [radius, pose.get_rotation()]
	check_near(follower.get_parent().position, to, 0.06, "radius %s at angle %s" % facts)
