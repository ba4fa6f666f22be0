extends RefCounted
## One run of a scene, by followers or by the peer. Lengths are in metres.
##
## A group has settled when every order has ended, or else after PATIENCE times its longest solo
## walk. An endless chase has settled CHASE_SECONDS after its target stopped, which is over twice
## the longest walk there and does not depend on how the chasers behave.

const Scene := preload("scene.gd")
const Walker := preload("walker.gd")
const PATIENCE := 4.0
const CHASE_SECONDS := 10.0
const PLAYER_SECONDS := 1.5
const BRAKING_SECONDS := 0.25
## Movement is measured for WATCH_SECONDS, from CALM_SECONDS after settling.
const CALM_SECONDS := 5.0
const WATCH_SECONDS := 2.0
## Bodies nearly touch when the gap between them is no more than this.
const NEAR := Scene.RADIUS

var walkers: Array[Walker] = []
var player: Walker
var goals: PackedVector2Array
var solo_lengths := []
var false_arrivals: Array[Walker] = []
var unfinished := 0
var settling_seconds := 0.0
## The furthest that one member walked while it was watched.
var late_movement := 0.0
var player_moved := 0.0
## The chasers that end linked to their target.
var in_pack := 0
var _scene: Scene
var _walking := []


func _init(scene: Scene, is_peer: bool):
	_scene = scene
	for start in scene.starts:
		walkers.append(Walker.new(scene, start, is_peer))
	if scene.kind == "horde":
		player = Walker.new(scene, scene.frame.origin, is_peer)


func send_to(places: PackedVector2Array) -> void:
	goals = places
	for index in goals.size():
		walkers[index].move_to(goals[index])


func send_in_formation(formation: int) -> void:
	var followers := walkers.map(func(walker): return walker.follower)
	_scene.grid.call("move_group", followers, _scene.to_world(_scene.goals[0]), formation)
	goals = followers.map(func(follower): return _scene.from_world(follower.get_goal()))


## Chases, unless the members have been given goals.
func play():
	if goals.is_empty():
		await _chase()
	else:
		await _walk()
	await _pass(CALM_SECONDS)
	var before := walkers.map(func(walker): return walker.walked)
	await _pass(WATCH_SECONDS)
	for index in walkers.size():
		late_movement = maxf(late_movement, walkers[index].walked - before[index])
	if player:
		player_moved += player.walked
		in_pack = _pack(func(place): return place.distance_to(player.place) - Scene.RADIUS).size()
	elif _scene.keep:
		in_pack = _pack(_scene.room_at).size()


## Takes the bodies out of the scene. Their records last as long as the scene does.
func clear() -> void:
	for walker in walkers + ([player] if player else []):
		walker.set_physics_process(false)
		walker.body.free()


func _walk():
	for index in walkers.size():
		solo_lengths.append(_scene.solo_length(_scene.starts[index], goals[index]))
	_walking = range(walkers.size())
	var limit: float = PATIENCE * minf(solo_lengths.max(), Scene.SIDE) / Scene.SPEED
	while _walking and settling_seconds < limit:
		await _pass(Walker.DELTA)
		settling_seconds += Walker.DELTA
	unfinished = _walking.size()


func _chase():
	for walker in walkers:
		walker.chase(player.body if player else _scene.keep)
	if player:
		player.steer(_scene.stick)
		await _pass(PLAYER_SECONDS)
		player.steer(Vector2.ZERO)
		await _pass(BRAKING_SECONDS)
		player_moved = -player.walked
	await _pass(CHASE_SECONDS)


func _pass(seconds: float):
	for _tick in roundi(seconds / Walker.DELTA):
		await _scene.get_tree().physics_frame
		for walker in walkers:
			walker.watch()
		if player:
			player.watch()
		_judge_arrivals()


## An arrival must be true in the tick that reports it: the body is linked to the goal, or stands
## in the circle round it that those who have arrived there would half cover.
func _judge_arrivals() -> void:
	for index in _walking.filter(func(each): return walkers[each].result != Walker.NO_RESULT):
		_walking.erase(index)
		var walker := walkers[index]
		if walker.result == PathFollower.RESULT_ARRIVED:
			var arrived := range(goals.size()).filter(
				func(each): return each not in _walking and goals[each] == goals[index]
			)
			var circle := Scene.RADIUS * (1.0 + sqrt(2.0 * arrived.size()))
			var is_inside := arrived.size() > 1 and walker.place.distance_to(goals[index]) <= circle
			if not is_inside and walker not in _pack(goals[index].distance_to):
				false_arrivals.append(walker)


## The members that nearly touch something, or are linked to it by a chain of bodies that nearly
## touch with no wall between. [param distance] gives how far a place is from that thing.
func _pack(distance: Callable) -> Array:
	var pack := walkers.filter(func(each): return distance.call(each.place) <= Scene.RADIUS + NEAR)
	var next := 0
	while next < pack.size():
		var from: Vector2 = pack[next].place
		next += 1
		for other in walkers:
			if from.distance_to(other.place) <= 2.0 * Scene.RADIUS + NEAR and other not in pack:
				if _scene.room_at(from.lerp(other.place, 0.5)) > 0.0:
					pack.append(other)
	return pack
