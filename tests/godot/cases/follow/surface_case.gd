extends "follow_case.gd"
## Builds bodies that have a GridSurface, and runs levels that are baked again as they go.

const ARRIVED := PathFollower.RESULT_ARRIVED

var surface: GridSurface


## [param top] is the middle of its top.
func add_platform(top: Vector3, size: Vector2) -> Node:
	var body = Area2D.new() if is_2d() else AnimatableBody3D.new()
	var collider = CollisionShape2D.new() if is_2d() else CollisionShape3D.new()
	if is_2d():
		collider.shape = RectangleShape2D.new()
		collider.shape.size = size * metre()
		body.position = point(top.x, top.z)
	else:
		collider.shape = BoxShape3D.new()
		collider.shape.size = Vector3(size.x, 0.3, size.y)
		collider.position.y = -0.15
		body.position = top
	body.add_child(collider)
	surface = GridSurface.new()
	body.add_child(surface)
	add_child(body)
	return body


func new_tween(body: Node) -> Tween:
	return body.create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)


## Goes to each of [param stops] in turn and comes back, for ever.
func shuttle(body: Node, stops: Array, pause := 2.0, travel := 2.0) -> void:
	var tween := new_tween(body).set_loops().set_trans(Tween.TRANS_SINE)
	for stop in stops + [body.position]:
		tween.tween_interval(pause)
		tween.tween_property(body, "position", stop, travel)


## One tick, and as long as the workers need: ticks run far faster here than in a game.
func tick_in_step() -> void:
	await ticks(1)
	if grid.is_baking():
		OS.delay_msec(8)


## Calls [param watch] in each tick until no follower has an order.
func run(followers: Array, seconds: float, watch := func(): pass) -> void:
	for tick in int(seconds * 60):
		await tick_in_step()
		watch.call()
		if not followers.any(func(follower): return follower.has_order()):
			break


func log_rides(follower: Node) -> Array:
	var heard := []
	follower.ride_started.connect(func(which): heard.append(["on", which]))
	follower.ride_ended.connect(func(which): heard.append(["off", which]))
	return heard
