class_name Chunk
extends Node3D
## A row of islands, made from the seed and its own index, so that it is the same on a return.
##
## They are plain colliders. The grid finds the jumps between them.

signal gem_taken

const LENGTH := 32.0
const SPACING := 8.0
## Within the grid's max_jump_height and max_jump_distance.
const LEDGE := 1.2
const GAP := 1.8
## Too wide to jump.
const LIFT_GAP := 3.1
## The islands' heights, in ledges. Each row starts at 0 and ends near it, so any two join.
const CLIFF: Array[int] = [0, 3, 2, 1]
const HILLS: Array[Array] = [[0, 1, 2, 1], [0, 1, 0, 1], [0, 0, 1, 0], [0, 1, 1, 0]]
const ISLAND := preload("res://endless/island.tscn")
const LIFT := preload("res://endless/lift.tscn")
const GEM := preload("res://courtyard/gem.tscn")
const FLOWERS := preload("res://courtyard/props/flowers.tscn")
const BANNER := preload("res://courtyard/props/banner.tscn")
const PILLAR := preload("res://courtyard/props/pillar.tscn")
const TREES: Array[PackedScene] = [
	preload("res://courtyard/props/tree.tscn"), preload("res://courtyard/props/cherry_tree.tscn")
]

var _random := RandomNumberGenerator.new()
var _has_gems := false
var _tops: Array[Vector3] = []


func _init(level_seed: int, index: int, has_gems: bool) -> void:
	_random.seed = hash([level_seed, index])
	_has_gems = has_gems
	position.x = index * LENGTH
	var heights: Array = CLIFF if index % 2 != 0 else HILLS[_random.randi() % HILLS.size()]
	for step: int in heights.size():
		var has_lift := heights == CLIFF and step == 0
		var start := step * SPACING - SPACING / 2.0
		var length := SPACING - (LIFT_GAP if has_lift else GAP)
		var width := _random.randf_range(7.0, 9.0)
		var ground := Rect2(start, _random.randf_range(-1.5, 1.5) - width / 2.0, length, width)
		_add_main_island(ground, heights[step], step > 0 or index > 0)
		if has_lift:
			_add(LIFT, Vector3(ground.end.x + LIFT_GAP / 2.0, 0.0, 0.0))


## The middle of the island that lies nearest to this x.
func get_top_at(x: float) -> Vector3:
	return position + _tops[mini(roundi((x - position.x) / SPACING), _tops.size() - 1)]


func _add_main_island(ground: Rect2, ledges: int, has_gem: bool) -> void:
	var top := _add_island(ground, ledges, ledges >= 2)
	_tops.append(top)
	if has_gem:
		_add_gem(top + _scatter(1.2))
	# Tall things stand at the back, where they hide nobody.
	var back := Vector3(top.x, top.y, ground.position.y + 1.0)
	if ledges >= 2:
		_add(PILLAR, back + Vector3.LEFT * 2.0)
		_add(PILLAR, back + Vector3.RIGHT * 2.0)
		_add(BANNER, Vector3(top.x, top.y - 0.4, ground.end.y + 0.06))
	else:
		_add(TREES[_random.randi() % TREES.size()], back + Vector3.RIGHT * _scatter(2.0).x)
		for side: float in [-1.0, 1.0]:
			_add(FLOWERS, top + Vector3(side * 1.3, 0.0, side * 2.3) + _scatter(0.6))

	# An islet lies a jump to one side. One in front is never the higher, for the same reason.
	var size := Vector2(_random.randf_range(3.8, 4.8), _random.randf_range(3.8, 4.8))
	var is_in_front := _random.randf() < 0.5
	var side := ground.end.y + GAP if is_in_front else ground.position.y - GAP - size.y
	var islet := Rect2(Vector2(top.x - size.x / 2.0, side), size)
	var islet_top := _add_island(islet, ledges + (-1 if is_in_front else 1), false)
	_add(FLOWERS, islet_top + Vector3(1.0, 0.0, -1.0) + _scatter(0.3))
	if _random.randf() < 0.5 and has_gem:
		_add_gem(islet_top)


## Returns the middle of its top.
func _add_island(ground: Rect2, ledges: int, is_paved: bool) -> Vector3:
	var middle := ground.get_center()
	var island: Island = _add(ISLAND, Vector3(middle.x, ledges * LEDGE, middle.y))
	island.shape(ground.size, is_paved)
	return island.position


func _add_gem(at: Vector3) -> void:
	if _has_gems:
		var gem: Gem = _add(GEM, at)
		gem.taken.connect(gem_taken.emit)


func _add(scene: PackedScene, at: Vector3) -> Node3D:
	var node: Node3D = scene.instantiate()
	node.position = at
	add_child(node)
	return node


func _scatter(reach: float) -> Vector3:
	return Vector3(_random.randf_range(-reach, reach), 0.0, _random.randf_range(-reach, reach))
