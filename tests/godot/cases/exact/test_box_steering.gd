extends "exact_case.gd"
## A box does not slide off a door's frame by itself, so steering has to line it up.

const SETTINGS := {"2d": {}}
const CONFIGS := ["2d"]


func test_a_box_is_steered_through_a_door_a_tenth_wider():
	pose = Transform2D(0.0, Vector2(0.13, 0.29))
	for size in [Vector2(1, 1), Vector2(1.4, 0.6), Vector2(0.45, 1.2)]:
		new_stage()
		add_partition({0.0: size.y * 1.1})
		await bake()
		for aside in [-1.0, -0.6, -0.2, 0.1, 0.8]:
			var follower := add_posed_walker(-4, aside)
			var collider: CollisionShape2D = follower.get_parent().get_child(0)
			collider.shape = RectangleShape2D.new()
			collider.shape.size = size * metre()
			follower.steer(Vector2.RIGHT)
			var is_through := func(): return place_of(follower).x > 2.0
			await until(is_through, 180, "a box of %s from %s" % [size, aside])
			follower.get_parent().free()
