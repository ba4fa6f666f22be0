extends "crowd.gd"
## Whole frames of a GridCrowd that chases a target among pillars, beside the engine's agents.

const Plot := preload("horde/plot.gd")
const SQUARE_METRES_IN_HORDE := 4.0
const HORDE_RADIUS := 0.25
const TARGET_SPEED := 5.0
const TIMED_TICKS := 300
const REST_PACE := preload("motion/walker.gd").REST_PACE
const SIZES := [2000, 20_000, 100_000]

var _target: CharacterBody3D
var _time := 0.0


func run():
	var times := {}
	var bytes := {}
	for _turn in 1 if quick else 5:
		var peer := await _measure(1000, ENGINE_AGENTS, "NavigationAgent3D")
		times.get_or_add("peer", []).append(peer.x)
		times.get_or_add("server", []).append(await _measure_server(20_000))
		for count in SIZES:
			times.get_or_add(count, []).append(await _measure_horde(count, bytes))
	for label in times:
		times[label] = median(times[label])
	report("NavigationAgent3D with move_and_slide, each of 1,000", times.peer, "us")
	report("the server's avoidance agents with no nodes, each of 20,000", times.server, "us")
	for count in SIZES:
		report("GridCrowd, each of %d" % count, times[count], "us")
	at_least("20,000 beside NavigationAgent3D", times.peer / times[20_000], 60.0, "x")
	report("20,000 beside the server's agents", times.server / times[20_000], "x")
	var costs := SIZES.map(func(count): return times[count])
	at_most("cost for each agent, most over least", costs.max() / costs.min(), 1.5, "x")
	at_most("memory for each agent, most of any size", bytes.agents, 256.0, "B")
	report("fields for each cell, most of any size", bytes.fields, "B")
	await _measure_motion()


## The mean frame, in microseconds for each agent. It includes filling the MultiMesh.
func _measure_horde(count: int, bytes: Dictionary) -> float:
	var crowd := await _build_horde(count)
	await _play(WARM_UP * 3)
	var started := Time.get_ticks_usec()
	await _play(TIMED_TICKS)
	var time := float(Time.get_ticks_usec() - started) / TIMED_TICKS / count
	var velocities := Array(crowd.get_velocities(crowd.get_agent_ids()))
	var pace: float = velocities.reduce(func(sum, each): return sum + each.length(), 0.0) / count
	check(pace > SPEED * 0.3, "%d walk at only %.2f m/s" % [count, pace])
	var memory := crowd.get_memory_usage()
	bytes.agents = maxf(bytes.get("agents", 0.0), float(memory.agents) / count)
	bytes.fields = maxf(bytes.get("fields", 0.0), memory.fields / (4.0 * _side * _side))
	crowd.get_parent().free()
	return time


func _build_horde(count: int) -> GridCrowd:
	_size_level(count)
	var level := _build_level()
	await _bake_grid(level)
	_target = CharacterBody3D.new()
	var collider := CollisionShape3D.new()
	collider.shape = CapsuleShape3D.new()
	collider.position.y = 1.0
	_target.add_child(collider)
	level.add_child(_target)
	_time = 0.0
	var crowd := GridCrowd.new()
	crowd.radius = HORDE_RADIUS
	crowd.multimesh = MultiMesh.new()
	crowd.multimesh.mesh = CapsuleMesh.new()
	level.add_child(crowd)
	crowd.chase(crowd.add_agents(_scattered(count)), _target)
	return crowd


func _size_level(count: int) -> void:
	_random.seed = count
	_side = ceili(sqrt(count * SQUARE_METRES_IN_HORDE) / 16.0) * 16


func _scattered(count: int) -> PackedVector3Array:
	var points := PackedVector3Array()
	while points.size() < count:
		var point := Vector3(_random.randf(), 0.0, _random.randf()) * _side
		if _is_free(int(point.x), int(point.z)):
			points.append(point)
	return points


## The target runs round a square of 32 m, between the pillars.
func _play(count: int, after_tick := Callable()) -> void:
	for _tick in count:
		var laps := _time * TARGET_SPEED / 32.0
		var along := Vector3(fmod(laps, 1.0) * 32.0 - 16.0, 0.0, -16.0)
		_target.position = (
			Vector3(_side, 0, _side) / 2.0 + along.rotated(Vector3.DOWN, floorf(laps) * PI / 2)
		)
		_time += 1.0 / 60.0
		await ticks()
		if after_tick:
			after_tick.call()


## They only avoid each other: they have no paths or walls, and are not drawn.
func _measure_server(count: int) -> float:
	_size_level(count)
	var map := NavigationServer3D.map_create()
	NavigationServer3D.map_set_active(map, true)
	var points := _scattered(count)
	var middle := Vector3(_side, 0, _side) / 2.0
	var agents := []
	for point in points:
		var agent := NavigationServer3D.agent_create()
		NavigationServer3D.agent_set_map(agent, map)
		NavigationServer3D.agent_set_avoidance_enabled(agent, true)
		NavigationServer3D.agent_set_radius(agent, HORDE_RADIUS)
		NavigationServer3D.agent_set_max_speed(agent, SPEED)
		NavigationServer3D.agent_set_max_neighbors(agent, 8)
		NavigationServer3D.agent_set_neighbor_distance(agent, 3.0)
		NavigationServer3D.agent_set_time_horizon_agents(agent, 0.6)
		NavigationServer3D.agent_set_position(agent, point)
		NavigationServer3D.agent_set_velocity(agent, point.direction_to(middle) * SPEED)
		agents.append(agent)
	var answers := [0]
	NavigationServer3D.agent_set_avoidance_callback(agents[0], func(_safe): answers[0] += 1)
	await ticks(10)
	var started := Time.get_ticks_usec()
	await ticks(30)
	var time := float(Time.get_ticks_usec() - started) / 30 / count
	check(answers[0] >= 30, "the server steps its agents")
	for rid in agents + [map]:
		NavigationServer3D.free_rid(rid)
	return time


## 2,000 chase for 15 s, and pack around the target once it stands.
func _measure_motion() -> void:
	var crowd := await _build_horde(2000)
	var ids := crowd.get_agent_ids()
	var frames: Array[PackedVector3Array] = []
	await _play(900, func(): frames.append(crowd.get_positions(ids)))
	for _tick in 1200:
		await ticks()
		frames.append(crowd.get_positions(ids))
	await ticks(300)
	var last := crowd.get_positions(ids)
	var reversals := []
	var overlaps := []
	var moved := 0.0
	var in_walls := 0
	for index in ids.size():
		var track := frames.map(func(frame): return frame[index])
		reversals.append(_reversals(track))
		in_walls += track.filter(_is_in_pillar).size()
		moved = maxf(moved, last[index].distance_to(track[-1]))
		var near := crowd.get_positions(crowd.get_agents_in_radius(last[index], 2.0 * HORDE_RADIUS))
		var gaps := Array(near).map(last[index].distance_to).filter(func(gap): return gap > 0.0)
		overlaps.append(2.0 - (gaps + [2.0 * HORDE_RADIUS]).min() / HORDE_RADIUS)
	var sum := func(total, each): return total + each
	at_most("ticks in a wall", in_walls, 0.0)
	at_most("overlap in the pack, mean", 100.0 * overlaps.reduce(sum) / ids.size(), 5.0, "%")
	report("reversals a second, mean", reversals.reduce(sum) / ids.size())
	at_most("reversals a second, worst agent", reversals.max(), 0.5)
	at_most("movement once settled", 1000.0 * moved, 1.0, "mm")
	var path := OS.get_user_data_dir().path_join("horde.png")
	check_eq(Plot.save(path, _side, frames, HORDE_RADIUS), OK)
	tell("figure", "  tracks: " + path)
	crowd.get_parent().free()


## Counted as the suite `motion` does.
func _reversals(track: Array) -> float:
	var heading := Vector3.ZERO
	var count := 0
	for tick in range(1, track.size()):
		var step: Vector3 = track[tick] - track[tick - 1]
		if step.length() > REST_PACE * SPEED / 60.0:
			count += int(step.dot(heading) < 0.0)
			heading = step
	return count * 60.0 / track.size()


func _is_in_pillar(at: Vector3) -> bool:
	var offset := (Vector2(at.x, at.z).posmod(PILLAR_SPACING) - Vector2(4, 4)).abs() - Vector2.ONE
	return offset.maxf(0.0).length() < 0.98 * HORDE_RADIUS
