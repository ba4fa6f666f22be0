class_name Endless
extends Node3D
## Follow the gems from island to island. This adds and frees the chunks, and never tells the
## AStarGrid: it has the leader as its follow_target, and watch_level on.

const LEVEL_LAYER := 1
const CAMERA_LAG := 0.25
## A companion this far behind is fetched, before the grid slides away from under it.
const MAX_LAG := 30.0

## The same seed gives the same islands. With 0, each game picks its own.
@export var level_seed := 0

var chunks: Dictionary[int, Chunk] = {}
var distance := 0.0
var gems_taken := 0

var _next_new_chunk := 0

@onready var grid: AStarGrid = $AStarGrid
@onready var leader: Leader = $Leader
@onready var companions := $Companions.get_children()
@onready var camera: Camera3D = $CameraRig/Camera3D
@onready var _camera_rig: Node3D = $CameraRig
@onready var _sea: Node3D = $Sea
@onready var _trail: Trail = $Trail
@onready var _hud: Hud = $Hud


func _ready() -> void:
	if level_seed == 0:
		level_seed = randi()
	_update_chunks()
	for companion: Hiker in companions:
		companion.follower.chase(leader)


func _physics_process(delta: float) -> void:
	_update_chunks()
	for hiker: Hiker in companions + [leader]:
		var lag := absf(hiker.position.x - leader.position.x)
		if lag > MAX_LAG or hiker.position.y < Island.SEA_LEVEL:
			hiker.position = chunks[_get_leaders_chunk()].get_top_at(leader.position.x)
	_camera_rig.position = _camera_rig.position.lerp(leader.position, delta / CAMERA_LAG)
	_sea.position.x = leader.position.x
	var path := PackedVector3Array([leader.global_position])
	_trail.show_path(path + leader.follower.get_remaining_path())
	distance = maxf(distance, leader.position.x)
	_hud.status.text = "%d m   ·   Gems %d" % [distance, gems_taken]


# Chunks go further off than they come, so that pacing at a border rebuilds nothing.
func _update_chunks() -> void:
	var here := _get_leaders_chunk()
	for index: int in range(here - 1, here + 2):
		if not chunks.has(index):
			_add_chunk(index)
	for index: int in chunks.keys():
		if absi(index - here) > 2:
			chunks[index].queue_free()
			chunks.erase(index)


func _get_leaders_chunk() -> int:
	return floori(leader.position.x / Chunk.LENGTH)


func _add_chunk(index: int) -> void:
	# Only new ground has gems, so they lead onward and none is taken twice.
	var chunk := Chunk.new(level_seed, index, index >= _next_new_chunk)
	_next_new_chunk = maxi(_next_new_chunk, index + 1)
	chunk.gem_taken.connect(_on_gem_taken)
	chunks[index] = chunk
	add_child(chunk)


func _on_pointer_pressed(at: Vector2) -> void:
	var from := camera.project_ray_origin(at)
	var to := from + camera.project_ray_normal(at) * camera.far
	var ray := PhysicsRayQueryParameters3D.create(from, to, LEVEL_LAYER)
	var hit := get_world_3d().direct_space_state.intersect_ray(ray)
	if not hit.is_empty():
		leader.follower.move_to(hit["position"])


func _on_gem_taken() -> void:
	gems_taken += 1
