extends "stage.gd"
## Where the walls, the members and their goals are in each scene.

const KINDS := ["squad", "line", "box", "wedge", "keep_shape", "doors", "armies", "siege", "horde"]
const FORMATIONS := ["line", "box", "wedge", "keep_shape"]
const SIZE := Vector2(48, 40)

var kind: String
var members: int
var starts := PackedVector2Array()
## One for each member, or none in a chase.
var goals := PackedVector2Array()
## What the siege attacks.
var keep: Node
## The stick of the horde's player, who starts at the frame's origin.
var stick := Vector2.ZERO


## [param share] scales the number of members.
func _init(scene_kind: String, scene_seed: int, is_flat: bool, share: float):
	super(hash([scene_kind, scene_seed]), is_flat)
	kind = scene_kind
	members = roundi(share * {"armies": 40, "siege": 30, "horde": 120}.get(kind, 24))
	if not flat:
		add_floor(SIZE)
	match kind:
		"doors":
			_lay_rooms()
		"armies":
			_lay_armies()
		"siege":
			keep = add_box(Vector2(5, 0), within(Rect2(5, 8, 3, 4)), random.randf() * PI)
			starts = scatter(members, Rect2(-14, -5, 7, 10))
		"horde":
			_lay_horde()
		_:
			_lay_buildings(Rect2(-7, -8, 11, 16), 4, 0.0)
			_send_squad()


func is_open_ground() -> bool:
	return kind == "squad" or kind in FORMATIONS


func _send_squad() -> void:
	starts = scatter(members, Rect2(-20, random.randf_range(-6, -1), 7, 7))
	goals.resize(members)
	goals.fill(frame * within(Rect2(14, -2, 2, 4)))


## The first stands near [param first_y]. Streets are at least 2 m wide.
func _lay_buildings(area: Rect2, count: int, first_y: float) -> void:
	for _try in 100:
		var at := within(area)
		if solids.is_empty():
			at.y = first_y + random.randf_range(-1, 1)
		var size := within(Rect2(2.5, 2.5, 3.5, 2))
		if solids.size() < count and room_at(frame * at) > size.length() / 2 + 2.0:
			add_box(at, size, random.randf() * PI)


## Three rooms in a row. One wall has two doors and the other has one.
func _lay_rooms() -> void:
	for side in [-1, 1]:
		add_box(Vector2(0, 8 * side), Vector2(43.3, 0.3))
		add_box(Vector2(21.5 * side, 0), Vector2(0.3, 16))
	var doors_in_walls := [[-4.0, 4.0], [random.randf_range(-4, 4)]]
	for wall in 2:
		var x := 12.0 * wall - 6.0 + random.randf_range(-1, 1)
		var edges := [-8.0]
		for near in doors_in_walls[wall]:
			var middle: float = near + random.randf_range(-1.5, 1.5)
			var half := random.randf_range(0.65, 1.1)
			edges.append_array([middle - half, middle + half])
		edges.append(8.0)
		for piece in range(0, edges.size(), 2):
			var span: float = edges[piece + 1] - edges[piece]
			add_box(Vector2(x, edges[piece] + span / 2), Vector2(0.3, span))
	_send_squad()


## Each army keeps its loose ranks and crosses the middle, at 90 to 180 degrees to the other.
func _lay_armies() -> void:
	for angle in [0.0, random.randf_range(PI / 2, PI)]:
		var army := frame * Transform2D(angle, Vector2.ZERO)
		for index in members >> 1:
			var rank := Vector2((index >> 2) - 2.0, index % 4 - 1.5) * 1.5
			var jitter := Rect2(-0.2, -0.2, 0.4, 0.4)
			starts.append(army * (rank + Vector2(-11, 0) + within(jitter)))
			goals.append(army * (rank + Vector2(11, 0) + within(jitter)))


func _lay_horde() -> void:
	_lay_buildings(Rect2(8, -10, 4, 20), 2, 4.0)
	stick = Vector2.from_angle(random.randf() * TAU) * 0.5
	for place in scatter(2 * members, Rect2(-15, -15, 30, 30)):
		if starts.size() < members and place.distance_to(frame.origin) > 7.0:
			starts.append(place)
