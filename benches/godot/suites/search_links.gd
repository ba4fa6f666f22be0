extends "../search_suite.gd"
## What links that save little cost a query, on seeded ground with buildings.

const SIDE := 512
const QUERIES := 400
## A link is up to this many cells long, each way.
const SPAN := 4

var _random := RandomNumberGenerator.new()
var _map := Map.new()


func run():
	_random.seed = 16
	_make_map()
	var none := await _measure(0)
	report("no links", none, "us")
	report("100 links, over none", await _measure(100) / none, "x")
	at_most("1,000 links, over none", await _measure(1000) / none, 3.0, "x")
	report("10,000 links, over none", await _measure(10_000) / none, "x")


func _make_map() -> void:
	_map.size = Vector2i(SIDE, SIDE)
	_map.terrains.resize(SIDE * SIDE)
	_map.terrains.fill(1)
	for _building in 400:
		var corner := Vector2i(_random.randi() % (SIDE - 20), _random.randi() % (SIDE - 20))
		var size := Vector2i(_random.randi_range(4, 20), _random.randi_range(4, 20))
		for y in size.y:
			for x in size.x:
				_map.terrains[(corner.y + y) * SIDE + corner.x + x] = 0
	for _query in QUERIES:
		_map.starts.append(_open_cell())
		_map.goals.append(_open_cell())


func _open_cell() -> Vector2i:
	var cell := Vector2i(-1, -1)
	while _map.terrain(cell) == 0:
		cell = Vector2i(_random.randi() % SIDE, _random.randi() % SIDE)
	return cell


func _measure(links: int) -> float:
	var times := []
	for _pass in PASSES:
		var grid := _map.grid()
		add_child(grid)
		while grid.get_child_count() < links:
			_try_link(grid)
		await ticks(3)
		await soon(grid.is_optimized, "the tables are built", 600)
		times.append(time_paths(grid, Map.centres(_map.starts), Map.centres(_map.goals), query()))
		grid.free()
	return median(times)


func _try_link(grid: Node) -> void:
	var cell := _open_cell()
	var offset := Vector2i(_random.randi_range(-SPAN, SPAN), _random.randi_range(-SPAN, SPAN))
	if offset != Vector2i.ZERO and _map.terrain(cell + offset) != 0:
		var link := GridLink2D.new()
		link.position = grid.cell_to_world(cell)
		link.start_position = Vector2.ZERO
		link.end_position = Vector2(offset)
		grid.add_child(link)
