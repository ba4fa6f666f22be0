extends "steer_case.gd"
## What the grid shows in the way is no obstacle to a jump, and a lift is no hole.

const CONFIGS := ["godot_physics", "jolt"]


func test_a_jump_lands_where_the_stick_sends_it():
	add_slab(Vector3(5.2, 0.4, 0.1), Vector3(2, 0.8, 2))
	await start()
	follower.assist_strength = 0.0
	push(Vector2.RIGHT)
	await until(func(): return place().x > 2.0)
	body.velocity.y = 5.0
	await run(1)
	follower.assist_strength = 1.0
	await run(2)
	await until(body.is_on_floor)
	check_near(Vector2(body.position.y, body.position.z), Vector2(0.8, 0), 0.03)


func test_a_lift_that_is_level_with_the_floor_is_walked_onto():
	for top in [0.0, 0.15, -0.15]:
		check_near(await _swerve_at_lift(top, 0.0), 0.0, 0.01, "its top at %s" % top)
	check_near(await _swerve_at_lift(0.0, 0.5), 0.0, 0.01, "from an angle")


func test_a_lift_that_is_away_is_walked_around():
	for top in [-2.0, 0.9]:
		check(await _swerve_at_lift(top, 0.0) > 1.5, "its top at %s" % top)
		check(body.position.y > 2.9, "it has not fallen")


## How far the body strays from the stick's line, across a deck with a shaft in it.
func _swerve_at_lift(top: float, angle: float) -> float:
	for node in get_children().filter(func(each): return each is Node3D):
		node.free()
	for side in [-1, 1]:
		add_slab(Vector3(5 + side * 5.5, 2.5, 0), Vector3(8, 1, 19))
		add_slab(Vector3(5, 2.5, side * 5.5), Vector3(3, 1, 8))
	var lift := AnimatableBody3D.new()
	lift.add_child(CollisionShape3D.new())
	lift.get_child(0).shape = BoxShape3D.new()
	lift.get_child(0).shape.size = Vector3(3, 1, 3)
	lift.position = Vector3(5, 2.5 + top, 0)
	add_child(lift)
	var way := Vector2.from_angle(angle)
	await start(Vector2(5, 0) - way * 6, 3.0)
	track.clear()
	follower.steer(way)
	await run(150)
	check(place().x > 7, "it gets across, and is at %s" % place())
	return track.map(func(at): return absf(way.cross(at - Vector2(5, 0)))).max()
