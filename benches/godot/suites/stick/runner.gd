extends RefCounted
## One body and the thumb that steers it.
##
## A "blind" thumb pushes towards the far side. An "aimed" one points at the nearest door ahead,
## a fifth of a second late. Both add the same seeded drift of 14 degrees and shake of 7.

const SPEED := 4.0
const DELTA := 1.0 / 60
const REACTION_TICKS := 12
## A tick is stalled below this share of the speed, once the body has had time to get going.
const STALL_PACE := 0.25
const START_TICKS := 10
## An oscillation heads this far left, right and left of the thumb's goal within half a second.
const SWERVE := deg_to_rad(25)

var kind: String
var follower
var track: Array[Vector2] = []
var sticks: Array[Vector2] = []
var arrivals := 0
var stalls := 0
var dithers := 0
var _level
var _body
var _phases: Vector2
## The last tick and side of each swerve.
var _swerves := []
var _goal_angle := 0.0


func _init(level, thumb_seed, thumb_kind, way):
	_level = level
	kind = thumb_kind
	var random := RandomNumberGenerator.new()
	random.seed = thumb_seed
	_phases = Vector2(random.randf(), random.randf())
	_body = CharacterBody2D.new() if level.flat else CharacterBody3D.new()
	level.shaped(_body, level.round_shape(0.4), Vector2(0, random.randf_range(-3, 3)))
	_body.collision_layer = 0
	if level.flat:
		_body.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	if way == "assisted":
		follower = PathFollower2D.new() if level.flat else PathFollower.new()
		follower.speed = SPEED * (level.PIXELS if level.flat else 1.0)
		follower.avoidance_enabled = false
		_body.add_child(follower)
	level.add_child(_body)


func tick():
	if arrivals:
		return
	var at = _level.from_world(_body.position)
	if track.size() > START_TICKS:
		_watch(at - track[-1])
	track.append(at)
	arrivals = int(at.x > _level.FAR_SIDE)
	sticks.append(Vector2.ZERO if arrivals else _thumb())
	if follower:
		follower.steer(sticks[-1])
	else:
		_body.velocity = _level.to_world(sticks[-1] * SPEED, -9.8 * DELTA)
		_body.move_and_slide()


func replay(index, steered):
	_body.position = _level.to_world(track[index])
	follower.steer(sticks[index] if steered else Vector2.ZERO)


## The microseconds that move_and_slide takes over the first [param length] ticks of the track.
func time_sliding(length):
	var spent := 0
	for index in mini(length, track.size() - 1):
		var stride := (track[index + 1] - track[index]) / DELTA
		_body.position = _level.to_world(track[index])
		_body.velocity = _level.to_world(
			stride if follower else sticks[index] * SPEED, -9.8 * DELTA
		)
		var began := Time.get_ticks_usec()
		_body.move_and_slide()
		spent += Time.get_ticks_usec() - began
	return spent


func _thumb():
	var time := track.size() * DELTA
	var seen := track[maxi(track.size() - REACTION_TICKS, 0)]
	var walls = _level.doors.filter(func(doors): return doors[0].x > seen.x)
	var last_goal := _goal_angle
	_goal_angle = 0.0
	if kind == "aimed" and walls:
		var door = walls[0][int(seen.y > 0)]
		_goal_angle = (door + Vector2.RIGHT - seen).angle()
	# When the thumb picks another door, left and right have a new meaning.
	if absf(_goal_angle - last_goal) > SWERVE:
		_swerves.clear()
	var drift := deg_to_rad(14) * sin(TAU * (0.23 * time + _phases.x))
	var shake := deg_to_rad(7) * sin(TAU * (4.0 * time + _phases.y))
	return Vector2.from_angle(_goal_angle + drift + shake)


func _watch(step):
	if step.length() < STALL_PACE * SPEED * DELTA:
		stalls += 1
		return
	var swerve = angle_difference(_goal_angle, step.angle())
	if absf(swerve) < SWERVE:
		return
	if _swerves and _swerves[-1].side == signf(swerve):
		_swerves[-1].tick = track.size()
		return
	_swerves.append({"tick": track.size(), "side": signf(swerve)})
	dithers += int(_swerves.size() >= 3 and track.size() - _swerves[-3].tick <= 30)
