extends "exact_case.gd"
## Ways a tenth wider than the body, with open floor or a drop on both sides.

const SETTINGS := {"2d": {}}
const CONFIGS := ["2d", "godot_physics", "jolt"]
const ANGLES := [0.0, 0.41, PI / 4, 2.0]
const THIN_WALL := 0.06


func test_a_corridor_between_thin_walls_is_walked():
	for radius in [0.15, 0.22, RADIUS]:
		for angle in ANGLES:
			turn_stage(angle)
			var half: float = 1.1 * radius
			add_partition({0.0: 2.0 * half})
			add_wall(Rect2(-2, -half - THIN_WALL, 4, THIN_WALL))
			add_wall(Rect2(-2, half, 4, THIN_WALL))
			await bake()
			var start := pose * Vector2(-4, 1)
			var track := await walk_to(add_walker(start.x, start.y, radius, stage), 4, -1)
			check_near(door_of(track), 0.0, 0.06, "radius %s at angle %s" % [radius, angle])
			check(not is_passable(sized(1.15 * radius)), "a wider body, at angle %s" % angle)
