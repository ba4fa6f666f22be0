extends BenchSuite
## What a tick pays for things that stand still, and for many grids.

const MARKS := 1000
const FOLLOWERS := 500


func run():
	var grid := add_grid(512, self)
	var props := Node2D.new()
	add_child(props)
	seed(1)
	for _each in MARKS:
		add_crate(props).position = Vector2(randf(), randf()) * 8000
	var bare := await tick_microseconds()
	report("a tick with 1,000 bodies and no marks", bare, "µs")
	for kind in ["GridArea2D", "GridLink2D", "unwatched", "GridObstacle"]:
		var marks := props.get_children().map(func(_crate): return new_mark(kind))
		for index in MARKS:
			props.get_child(index).add_child(marks[index])
		var time := await tick_microseconds(grid)
		if marks[0].get("watch_shapes"):
			report("a still GridObstacle that watches its shapes", (time - bare) / MARKS, "µs")
		else:
			at_most("1,000 still %s, over none" % marks[0].get_class(), time / bare, 5.0, "x")
		marks.map(func(mark): mark.free())
	props.free()
	grid.free()
	var one := await time_followers(1)
	at_most("500 followers on 100 grids, over one grid", await time_followers(100) / one, 4.0, "x")


func new_mark(kind: String) -> Node:
	if kind != "unwatched":
		return ClassDB.instantiate(kind)
	var obstacle := GridObstacle.new()
	obstacle.watch_shapes = false
	return obstacle


func time_followers(grids: int) -> float:
	var level := Node2D.new()
	add_child(level)
	for index in grids:
		add_grid(64, level).position = Vector2(index * 1024, 0)
	for index in FOLLOWERS:
		var corner := Vector2(index % grids * 1024, 0)
		var body := CharacterBody2D.new()
		var follower := PathFollower2D.new()
		follower.drive_mode = PathFollower2D.DRIVE_GRID
		follower.speed = 30
		body.position = corner + Vector2(randf(), randf()) * 1000
		body.add_child(follower)
		level.add_child(body)
		follower.move_to(corner + Vector2(randf(), randf()) * 1000)
	var time := await tick_microseconds()
	level.free()
	return time


## The median of the engine's whole frame, once the tables of [param grid] are built.
func tick_microseconds(grid: Node = null) -> float:
	await ticks(30)
	while grid and not grid.is_optimized():
		await frames()
	var times := []
	for _tick in 300:
		var start := Time.get_ticks_usec()
		await ticks()
		times.append(Time.get_ticks_usec() - start)
	return median(times)


func add_grid(side: int, parent: Node) -> Node2D:
	var cells := PackedByteArray()
	cells.resize(side * side)
	cells.fill(1)
	var grid := AStarGridNode2D.new()
	grid.load_cells(Rect2i(0, 0, side, side), cells)
	parent.add_child(grid)
	return grid


func add_crate(parent: Node) -> Node2D:
	var crate := AnimatableBody2D.new()
	var collider := CollisionShape2D.new()
	collider.shape = RectangleShape2D.new()
	crate.sync_to_physics = false
	crate.add_child(collider)
	parent.add_child(crate)
	return crate
