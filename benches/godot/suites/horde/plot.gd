extends RefCounted
## Draws where a horde ended, and the tracks of some of it, among the pillars of its level.

const TRACKS := 60


static func save(path: String, side: int, frames: Array, radius: float) -> Error:
	var svg := '<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d">' % [side, side]
	svg += '<rect width="%d" height="%d" fill="white"/>' % [side, side]
	for x in range(3, side, 8):
		for z in range(3, side, 8):
			svg += '<rect x="%d" y="%d" width="2" height="2" fill="#59626e"/>' % [x, z]
	for at in frames[-1]:
		svg += '<circle cx="%.2f" cy="%.2f" r="%.2f" fill="#d9822b"/>' % [at.x, at.z, radius]
	for index in TRACKS:
		var points := frames.map(func(frame): return "%.2f,%.2f" % [frame[index].x, frame[index].z])
		var line := '<polyline points="%s" fill="none" stroke="#1f6fd0" stroke-width="0.06"/>'
		svg += line % " ".join(points)
	var image := Image.new()
	var error := image.load_svg_from_string(svg + "</svg>", 14.0)
	return image.save_png(path) if error == OK else error
