extends "motion_case.gd"
## An AnimationTree whose clips move a skeleton's root bone.

const CONFIGS := ["godot_physics", "jolt"]
const WALK_SPEED := 1.5
const TRACK := ^"Skeleton:root"

var follower: Node
var tree: AnimationTree
var skeleton: Skeleton3D


func before_each():
	build_open()
	follower = add_walker(2.0, 10.0)
	skeleton = Skeleton3D.new()
	skeleton.name = "Skeleton"
	skeleton.add_bone("root")
	follower.add_sibling(skeleton)
	var library := AnimationLibrary.new()
	var machine := AnimationNodeStateMachine.new()
	var speeds := {&"idle": 0.0, &"walk": WALK_SPEED, &"lunge": 3.0}
	for state in speeds:
		library.add_animation(state, _clip(speeds[state], state != &"lunge"))
		var node := AnimationNodeAnimation.new()
		node.animation = state
		machine.add_node(state, node)
	tree = AnimationTree.new()
	tree.add_animation_library(&"", library)
	tree.tree_root = machine
	tree.root_motion_track = TRACK
	follower.add_sibling(tree)
	follower.animation_tree = tree
	follower.animation_root_motion = true
	await ticks(5)


func test_the_body_walks_at_the_speed_of_the_clip_and_arrives():
	var modes := [
		AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_IDLE,
		AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_PHYSICS,
	]
	for mode in modes:
		tree.callback_mode_process = mode
		var x := place_of(follower).x + 5.0
		results[follower].clear()
		follower.move_to(point(x, 10.0))
		await ticks(45)
		check_near(await speed_of(follower, 90), WALK_SPEED, 0.05, "in mode %d" % mode)
		await arrives(follower, x, 10.0, 3.0)
		await ticks(60)
		check_near(place_of(follower), Vector2(x, 10), 0.1, "it stays, in mode %d" % mode)
		check_eq(tree["parameters/playback"].get_current_node(), &"idle")


func test_the_walk_that_fades_out_does_not_carry_the_body_past_its_goal():
	for pair in [[&"idle", &"walk"], [&"walk", &"idle"]]:
		var fade := AnimationNodeStateMachineTransition.new()
		fade.xfade_time = 0.25
		tree.tree_root.add_transition(pair[0], pair[1], fade)
	tree["parameters/playback"].start(&"idle")
	follower.move_to(point(5.0, 10.0))
	await arrives(follower, 5.0, 10.0, 4.0)
	await ticks(60)
	check_near(place_of(follower), Vector2(5, 10), 0.05)


func test_a_scaled_model_takes_longer_strides():
	skeleton.scale = Vector3.ONE * 2.0
	follower.steer(Vector2.RIGHT)
	await ticks(45)
	check_near(await speed_of(follower, 60), 2.0 * WALK_SPEED, 0.05)
	follower.steer(Vector2.ZERO)
	await ticks(45)
	check_near(await speed_of(follower, 30), 0.0, 0.001, "it stops when the stick is let go")


func test_a_lunge_moves_a_held_body_the_way_that_it_faces():
	follower.get_parent().rotation.y = -PI / 2.0
	follower.hold()
	tree["parameters/playback"].travel(&"lunge")
	await ticks(90)
	check_near(place_of(follower), Vector2(5, 10), 0.15)


func test_a_wall_stops_a_lunge():
	add_block(Vector3(2, 1, 8), Vector3(4, 2, 1))
	follower.hold()
	tree["parameters/playback"].travel(&"lunge")
	await ticks(90)
	check_near(place_of(follower), Vector2(2, 8.8), 0.03)


func test_a_tree_with_no_root_motion_track_is_warned_of():
	check_eq(follower.get_setup_warnings().size(), 0)
	tree.root_motion_track = ^""
	check("Root Motion Track" in " ".join(follower.get_setup_warnings()))


## One second towards -Z.
func _clip(speed: float, loops: bool) -> Animation:
	var clip := Animation.new()
	clip.loop_mode = Animation.LOOP_LINEAR if loops else Animation.LOOP_NONE
	clip.add_track(Animation.TYPE_POSITION_3D)
	clip.track_set_path(0, TRACK)
	clip.position_track_insert_key(0, 0.0, Vector3.ZERO)
	clip.position_track_insert_key(0, 1.0, Vector3.FORWARD * speed)
	return clip
