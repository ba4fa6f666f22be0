extends Node
## One character, moved by a follower or by the engine's NavigationAgent, and its track.

const Stage := preload("stage.gd")
const NO_RESULT := -1
## Below this share of the full speed a body has no heading.
const REST_PACE := 0.05
const DELTA := 1.0 / 60
## The peer asks for a new path when what it chases has moved this far.
const CHASE_THRESHOLD := 0.5

var body
var follower
var result := NO_RESULT
var place: Vector2
var track := PackedVector2Array()
var walked := 0.0
## Each is a pair: while it walks, and from when its order ends or its chase first comes to rest.
var reversals := Vector2.ZERO
var seconds := Vector2.ZERO
var _stage: Stage
var _agent
var _chased: Node
var _stick := Vector2.ZERO
var _heading := Vector2.ZERO
var _is_steered := false
var _is_packed := false


func _init(stage: Stage, start: Vector2, is_peer: bool):
	_stage = stage
	place = start
	track.append(start)
	body = CharacterBody2D.new() if stage.flat else CharacterBody3D.new()
	stage.shaped(body, stage.round_shape(Stage.RADIUS), start)
	if stage.flat:
		body.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	if is_peer:
		_add_agent()
	else:
		follower = PathFollower2D.new() if stage.flat else PathFollower.new()
		follower.finished.connect(func(how): result = how)
		body.add_child(follower)
	add_child(body)
	stage.add_child(self)
	set_physics_process(is_peer)


func _physics_process(_delta):
	if _is_steered:
		_agent.velocity = _stage.to_world(_stick * Stage.SPEED)
		_slide(_stage.to_world(_stick * Stage.SPEED))
		return
	if _chased and _gap(_chased.position, _agent.target_position) > CHASE_THRESHOLD:
		_agent.target_position = _chased.position
	var direction := Vector2.ZERO
	if not _agent.is_navigation_finished():
		var next := _stage.from_world(_agent.get_next_path_position())
		direction = _stage.from_world(body.position).direction_to(next)
	_agent.velocity = _stage.to_world(direction * Stage.SPEED)


func move_to(goal: Vector2) -> void:
	if follower:
		follower.move_to(_stage.to_world(goal))
	else:
		_agent.navigation_finished.connect(_on_navigation_finished)
		_agent.target_position = _stage.to_world(goal)


func chase(target: Node) -> void:
	_chased = target
	if follower:
		follower.chase_finishes = false
		follower.chase(target)
	else:
		_agent.target_desired_distance = 2.5 * Stage.RADIUS * _stage.unit
		_agent.target_position = target.position


func steer(stick: Vector2) -> void:
	_stick = stick
	_is_steered = true
	if follower:
		follower.steer(stick)


## Call once in each tick.
func watch() -> void:
	var step := _stage.from_world(body.position) - place
	place = _stage.from_world(body.position)
	walked += step.length()
	if place.distance_to(track[-1]) > 0.1:
		track.append(place)
	seconds[int(_is_packed)] += DELTA
	if step.length() > REST_PACE * Stage.SPEED * DELTA:
		reversals[int(_is_packed)] += int(step.dot(_heading) < 0.0)
		_heading = step
	elif _chased and walked > 1.0:
		_is_packed = true
	_is_packed = _is_packed or result != NO_RESULT


## The default target_desired_distance is over a radius in 3D, which would miss every slot.
func _add_agent() -> void:
	_agent = NavigationAgent2D.new() if _stage.flat else NavigationAgent3D.new()
	_agent.avoidance_enabled = true
	_agent.radius = Stage.RADIUS * _stage.unit
	_agent.max_speed = Stage.SPEED * _stage.unit
	_agent.target_desired_distance = _agent.radius / 2
	if not _stage.flat:
		_agent.path_height_offset = _stage.mesh_height
	_agent.velocity_computed.connect(_on_velocity_computed)
	body.add_child(_agent)


func _gap(from, to) -> float:
	return from.distance_to(to) / _stage.unit


func _on_velocity_computed(velocity) -> void:
	if not _agent.is_navigation_finished():
		_slide(velocity)


func _on_navigation_finished() -> void:
	var has_arrived: bool = _agent.is_target_reached()
	result = PathFollower.RESULT_ARRIVED if has_arrived else PathFollower.RESULT_NEAREST


func _slide(velocity) -> void:
	body.velocity = velocity + _stage.to_world(Vector2.ZERO, -9.8 * DELTA)
	body.move_and_slide()
