extends RefCounted
## Draws tracks as an SVG, one strip for each level and way of moving. A unit is 10 cm.

const STRIP := 100
const INKS := {false: "#d9822b", true: "#1f6fd0"}

var _strips := PackedStringArray()


func add(level, runners):
	for assisted in [false, true]:
		var title = "Assisted" if assisted else "Plain move_and_slide"
		var strip = '<g transform="translate(12 %d)">' % (_strips.size() * STRIP + 54)
		strip += '<text x="-8" y="-46">%s, %s thumb</text>\n' % [title, runners[0].kind]
		for solid in level.solids:
			strip += _solid(solid)
		for runner in runners.filter(func(r): return (r.follower != null) == assisted):
			strip += _track(runner, INKS[assisted])
		_strips.append(strip + "</g>")


func save(path):
	var height := _strips.size() * STRIP
	var svg = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 300 %d" width="780"' % height
	svg += ' font-family="sans-serif" font-size="5">\n'
	svg += '<rect width="300" height="%d" fill="white"/>\n' % height
	FileAccess.open(path, FileAccess.WRITE).store_string(svg + "\n".join(_strips) + "\n</svg>\n")


func _solid(solid):
	var size = solid.size * 10
	var box = (
		'x="%.1f" y="%.1f" width="%.1f" height="%.1f"' % [-size.x / 2, -size.y / 2, size.x, size.y]
	)
	var place = "translate(%s) rotate(%.0f)" % [_point(solid.at), rad_to_deg(solid.angle)]
	var rounding = size.x / 2 if solid.round else 0.0
	return '<rect %s rx="%.1f" transform="%s" fill="#59626e"/>\n' % [box, rounding, place]


## A cross marks where a run ended short of the far side.
func _track(runner, ink):
	var points := PackedStringArray()
	var last := Vector2.INF
	for at in runner.track:
		if at.distance_to(last) > 0.22:
			points.append(_point(at))
			last = at
	var line = '<polyline points="%s" fill="none" stroke="%s" stroke-width="0.5"/>\n'
	var cross = '<path d="M%s m-2,-2 l4,4 m0,-4 l-4,4" stroke="#c01c28"/>\n' % _point(last)
	return line % [" ".join(points), ink] + ("" if runner.arrivals else cross)


func _point(at):
	return "%.1f,%.1f" % [at.x * 10, at.y * 10]
