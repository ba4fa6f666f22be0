extends RefCounted
## Reads a grid's generated links from its saved bytes, as docs/data-format.md describes them.

const HEADER := 16
const TAG := 5


## The start and the end, in the world, of each way that a link can be taken.
static func ways_of(grid: AStarGrid) -> Array:
	var bytes := StreamPeerBuffer.new()
	bytes.data_array = grid.save_data(GridData.PART_CELLS).bytes
	bytes.seek(HEADER)
	while bytes.get_available_bytes() > 0:
		var tag := _read_uint(bytes)
		var length := _read_uint(bytes)
		if tag == TAG:
			return _read_ways(bytes, grid)
		bytes.seek(bytes.get_position() + length)
	return []


static func _read_ways(bytes: StreamPeerBuffer, grid: AStarGrid) -> Array:
	var ways := []
	var to_world := grid.global_transform.scaled_local(Vector3(grid.cell_size, 1, grid.cell_size))
	for _link in _read_uint(bytes):
		for _anchor in 2:
			_read_uint(bytes)
		var ends := []
		for _end in 2:
			ends.append(to_world * Vector3(bytes.get_float(), bytes.get_float(), bytes.get_float()))
		ways.append(ends)
		if bytes.get_u8() == 1:
			ways.append([ends[1], ends[0]])
		for _measure in 4:
			bytes.get_float()
	return ways


static func _read_uint(bytes: StreamPeerBuffer) -> int:
	var byte := bytes.get_u8()
	return byte if byte < 128 else byte - 128 + (_read_uint(bytes) << 7)
