extends "follow_case.gd"

const SETTINGS := {"2d": {}, "3d": {}}

var follower: Node
var tree: AnimationTree


func before_each():
	build_open()
	follower = add_walker(1.0, 10.0)
	tree = AnimationTree.new()
	var library := AnimationLibrary.new()
	library.add_animation(&"clip", Animation.new())
	tree.add_animation_library(&"", library)
	add_child(tree)
	follower.animation_tree = tree


func test_the_gait_signal_rises_and_falls_once():
	var gaits := []
	follower.gait_changed.connect(gaits.append)
	follower.move_to(point(9.0, 10.0))
	await arrives(follower, 9.0, 10.0)
	await ticks(30)
	var walk := PathFollower.GAIT_WALK
	check_eq(gaits, [walk, PathFollower.GAIT_RUN, walk, PathFollower.GAIT_IDLE])
	check_eq(follower.get_blend_vector(), Vector2.ZERO)


func test_a_state_machine_travels_and_its_blend_spaces_follow():
	var machine := AnimationNodeStateMachine.new()
	for state in ["Idle", "Walk"]:
		machine.add_node(state, AnimationNodeBlendSpace2D.new())
	var transition := AnimationNodeStateMachineTransition.new()
	transition.advance_condition = &"walk"
	machine.add_transition("Idle", "Walk", transition)
	tree.tree_root = machine
	var playback = tree["parameters/playback"]
	follower.move_to(point(9.0, 10.0))
	await ticks(60)
	var forward := Vector2.RIGHT if is_2d() else Vector2(0, 1)
	check_eq([playback.get_current_node(), tree["parameters/conditions/walk"]], [&"Walk", true])
	check_near(tree["parameters/Walk/blend_position"], forward, 0.02)
	await ticks(120)
	check_eq([playback.get_current_node(), tree["parameters/conditions/walk"]], [&"Idle", false])
	check_eq(tree["parameters/Walk/blend_position"], Vector2.ZERO)
	check_near(tree["parameters/Idle/blend_position"], forward, 0.02, "it keeps facing")


func test_a_blend_tree_gets_its_transition_and_only_the_named_blend():
	var root := AnimationNodeBlendTree.new()
	var switch := AnimationNodeTransition.new()
	root.add_node("switch", switch)
	for input in ["stand", "run"]:
		switch.add_input(input)
		root.add_node(input, AnimationNodeBlendSpace1D.new())
		root.connect_node("switch", switch.get_input_count() - 1, input)
	root.connect_node("output", 0, "switch")
	tree.tree_root = root
	follower.animation_idle_state = &"stand"
	follower.animation_blend_parameter = &"parameters/run/blend_position"
	follower.move_to(point(9.0, 10.0))
	await ticks(60)
	check_eq(tree["parameters/switch/current_state"], "run")
	check_near(tree["parameters/run/blend_position"], 1.0, 0.02)
	check_near(tree["parameters/stand/blend_position"], 0.0)
	await ticks(120)
	check_eq(tree["parameters/switch/current_state"], "stand")


func test_the_states_of_a_grouped_machine_are_reached_through_its_parent():
	var group := AnimationNodeStateMachine.new()
	group.state_machine_type = AnimationNodeStateMachine.STATE_MACHINE_TYPE_GROUPED
	for state in ["idle", "walk"]:
		var clip := AnimationNodeAnimation.new()
		clip.animation = &"clip"
		group.add_node(state, clip)
	_join(group, "idle", "walk")
	_join(group, "walk", "idle")
	_join(group, "Start", "idle", true)
	var machine := AnimationNodeStateMachine.new()
	machine.add_node("Ground", group)
	_join(machine, "Start", "Ground", true)
	tree.tree_root = machine
	await ticks(5)
	var playback = tree["parameters/Ground/playback"]
	follower.move_to(point(9.0, 10.0))
	await ticks(60)
	check_eq(playback.get_current_node(), &"walk")
	await ticks(120)
	check_eq(playback.get_current_node(), &"idle")


func _join(machine: AnimationNodeStateMachine, from: String, to: String, at_once := false) -> void:
	var transition := AnimationNodeStateMachineTransition.new()
	if at_once:
		transition.advance_mode = AnimationNodeStateMachineTransition.ADVANCE_MODE_AUTO
	machine.add_transition(from, to, transition)
