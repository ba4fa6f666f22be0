extends "follow_case.gd"
## Measures how a follower's body moves.


## The way that the body faces, seen from above.
func front_of(follower: Node) -> Vector2:
	var pose = follower.get_parent().global_transform
	return from_above(pose.x if is_2d() else -pose.basis.z).normalized()


## The body's places, one for each tick until its orders are over.
func track_of(follower: Node, seconds := 20.0) -> Array[Vector2]:
	var track: Array[Vector2] = [place_of(follower)]
	while follower.has_order() and track.size() <= seconds * Engine.physics_ticks_per_second:
		await ticks()
		track.append(place_of(follower))
	return track


## The body's mean speed over the next ticks, in metres a second.
func speed_of(follower: Node, count := 10) -> float:
	var start := place_of(follower)
	await ticks(count)
	return place_of(follower).distance_to(start) * Engine.physics_ticks_per_second / count
