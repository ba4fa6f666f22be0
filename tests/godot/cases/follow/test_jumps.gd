extends "follow_case.gd"
## Links that have an arc, and queues of solid bodies.

const CONFIGS := ["godot_physics", "jolt"]
const FOOT := Vector3(7.83, 0, 9.4)
const TOP := Vector3(10.71, 1.7, 10.1)
const GOAL := Vector3(15.2, 1.7, 8.3)

var link: GridLink3D


func before_each() -> void:
	add_floor()
	add_block(Vector3(15.1, 0.85, 10), Vector3(10, 1.7, 30))
	link = GridLink3D.new()
	link.start_position = FOOT
	link.end_position = TOP
	link.arc_height = 1.3
	add_child(link)
	await bake_level()


## What a game's own movement code usually is: a level velocity, and gravity.
func slide(follower: PathFollower) -> void:
	var body: CharacterBody3D = follower.get_parent()
	var fall := body.velocity.y - (0.0 if body.is_on_floor() else 9.8 / 60)
	body.velocity = Vector3(follower.desired_velocity.x, fall, follower.desired_velocity.z)
	body.move_and_slide()


func jumps_up_and_down(follower: PathFollower) -> void:
	var body: Node3D = follower.get_parent()
	var heard := []
	follower.jump_started.connect(func(_from, to, duration): heard.append([to, duration]))
	follower.jump_ended.connect(func(): heard.append(body.global_position))
	for goal in [GOAL, Vector3(3, 0, 12)]:
		heard.clear()
		follower.move_to(goal)
		var highest := 0.0
		var in_air := 0
		var on_floor := 0
		for tick in 600:
			await ticks(1)
			if not follower.has_order():
				break
			highest = maxf(highest, body.global_position.y)
			in_air += int(follower.is_jumping())
			if body is CharacterBody3D and follower.drive_mode != PathFollower.DRIVE_GRID:
				on_floor += int(follower.is_jumping() and body.is_on_floor())
			if follower.drive_mode == PathFollower.DRIVE_MANUAL:
				slide(follower)
		var landing := TOP if goal == GOAL else FOOT
		if check_eq(heard.size(), 2, "one jump, with its end"):
			check_near(heard[0][0], landing, 0.01, "where it says it will land")
			check_near(heard[1], landing, 0.03, "where it lands")
			check_near(heard[0][1], sqrt(8 * 1.3 / 9.8), 0.01, "the time of a free fall")
			check_near(in_air / 60.0, heard[0][1], 0.04, "the time in the air")
		check_near(highest, 2.289, 0.03, "the top of the arc")
		check_eq(on_floor, 0, "ticks of the jump in which it is on the floor")
		check_near(body.global_position, goal, 0.06, "resting place")
	check_eq(
		results[follower], [PathFollower.RESULT_ARRIVED, PathFollower.RESULT_ARRIVED], "results"
	)


func test_a_character_jumps_in_every_drive_mode() -> void:
	for mode in [PathFollower.DRIVE_PHYSICS, PathFollower.DRIVE_GRID, PathFollower.DRIVE_MANUAL]:
		var follower := add_walker(2.3, 6.1)
		follower.drive_mode = mode
		await jumps_up_and_down(follower)
		follower.get_parent().free()


func test_a_rigid_body_jumps() -> void:
	var body := RigidBody3D.new()
	body.lock_rotation = true
	body.add_child(new_collider())
	body.position = point(2.3, 6.1)
	add_child(body)
	await jumps_up_and_down(add_follower(body))


func test_a_game_can_take_a_jump_over() -> void:
	var follower := add_walker(2.3, 6.1)
	var jumps := []
	follower.jump_started.connect(func(from, _to, _duration): jumps.append(from))
	follower.link_reached.connect(func(_link, _from, _to): follower.take_over())
	follower.move_to(GOAL)
	await until(func(): return follower.get_state() == PathFollower.STATE_TAKEN_OVER, 300)
	await ticks(20)
	check_near(follower.get_parent().position, FOOT, 0.08, "where it is left")
	follower.get_parent().position = TOP
	follower.hand_back()
	await arrives(follower, GOAL.x, GOAL.z)
	check_eq(jumps, [], "jumps")


func test_a_tree_with_a_jump_state_shows_it_in_the_air() -> void:
	var library := AnimationLibrary.new()
	var machine := AnimationNodeStateMachine.new()
	var states := ["Idle", "Walk", "Jump"]
	for state in states:
		library.add_animation(state, Animation.new())
		var node := AnimationNodeAnimation.new()
		node.animation = state
		machine.add_node(state, node)
	for from in states:
		for to in states.filter(func(state): return state != from):
			machine.add_transition(from, to, AnimationNodeStateMachineTransition.new())
	var tree := AnimationTree.new()
	tree.add_animation_library("", library)
	tree.tree_root = machine
	add_child(tree)
	var follower := add_walker(2.3, 6.1)
	follower.animation_tree = tree
	await ticks(5)
	follower.move_to(GOAL)
	var shown := []
	for tick in 400:
		await ticks(1)
		var state := String(tree.get("parameters/playback").get_current_node())
		if shown.is_empty() or shown.back() != state:
			shown.append(state)
	check_eq(shown, ["Idle", "Walk", "Jump", "Walk", "Idle"], "states")


func test_solid_bodies_take_turns_from_both_sides() -> void:
	for arc_height in [0.0, 1.3]:
		link.arc_height = arc_height
		var followers := []
		for index in 10:
			var follower := add_walker(4.0, 5.0 + index)
			var goal := Vector3(18.0, 1.7, 5.0 + index)
			if index % 2 == 1:
				follower.get_parent().position = Vector3(15.0, 1.7, 5.0 + index)
				goal = point(1.5, 5.0 + index)
			follower.move_to(goal)
			followers.append(follower)
		var nearest := INF
		var has_waited := false
		for tick in 2400:
			await ticks(1)
			if not followers.any(func(follower): return follower.has_order()):
				break
			for index in followers.size():
				var state: int = followers[index].get_state()
				has_waited = has_waited or state == PathFollower.STATE_WAITING_FOR_LINK
				for other in followers.slice(0, index):
					var from: Vector3 = followers[index].get_parent().position
					nearest = minf(nearest, from.distance_to(other.get_parent().position))
		check(has_waited, "somebody waits")
		check(nearest > 0.55, "bodies 0.6 m wide came within %.2f m" % nearest)
		for follower in followers:
			check_eq(results[follower], [PathFollower.RESULT_ARRIVED], "results")
			follower.get_parent().free()
