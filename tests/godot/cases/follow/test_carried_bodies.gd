extends "follow_case.gd"
## A body that is no child of its deck, and that physics takes along.

const CONFIGS := ["godot_physics", "jolt"]


func test_it_arrives_on_the_deck() -> void:
	var deck := AnimatableBody3D.new()
	var collider := CollisionShape3D.new()
	collider.shape = BoxShape3D.new()
	collider.shape.size = Vector3(20, 1, 20)
	collider.position = Vector3(10, -0.5, 10)
	deck.add_child(collider)
	add_child(deck)
	build_open(20, deck)
	deck.get_child(-1).free()
	var follower := add_walker(4.2, 3.3)
	await ticks(10)
	follower.move_to(point(15.6, 4.4))
	for tick in 400:
		deck.position += point(2.5, 3.0) / 60
		await ticks(1)
	await ticks(3)
	check_eq(results[follower], [PathFollower.RESULT_ARRIVED], "results")
	var aboard := from_above(deck.to_local(follower.get_parent().position))
	check_near(aboard, Vector2(15.6, 4.4), 0.08, "its place on the deck")
