extends "../stick/plot.gd"
## Draws a scene as a PNG, with a row for each seed: followers on the left in blue, and the peer
## on the right in orange. Discs are where bodies ended, and are red after a false arrival or
## RESULT_STUCK. Crosses are goals, and the player is green.

const Scene := preload("scene.gd")
const PANEL := Scene.SIZE * 10
const SCALE := 2.0


func add(level, runners):
	var strip := ""
	for side in runners.size():
		var corner := PANEL * Vector2(side, _strips.size())
		var outline := '<rect x="%d" y="%d" width="%d" height="%d" fill="white" stroke="#999"/>\n'
		strip += outline % [corner.x, corner.y, PANEL.x, PANEL.y]
		var middle: String = _point((corner + PANEL / 2) / 10)
		var turn := -rad_to_deg(level.frame.get_rotation())
		var view := [middle, turn, _point(-level.frame.origin)]
		strip += '<g transform="translate(%s) rotate(%.2f) translate(%s)">\n' % view
		for box in level.outlines():
			strip += '<polygon points="%s" fill="#59626e"/>\n' % " ".join(Array(box).map(_point))
		strip += _trial(runners[side], INKS[side == 0]) + "</g>\n"
	_strips.append(strip)


func save(path):
	var svg := '<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d">\n%s</svg>'
	var size := PANEL * Vector2(2, _strips.size())
	var image := Image.new()
	var error := image.load_svg_from_string(svg % [size.x, size.y, "".join(_strips)], SCALE)
	return image.save_png(path) if error == OK else error


func _trial(trial, ink: String) -> String:
	var lines := ""
	var marks := ""
	for walker in trial.walkers:
		var is_wrong = walker in trial.false_arrivals or walker.result == PathFollower.RESULT_STUCK
		lines += _line(walker, ink)
		marks += _disc(walker, "#c01c28" if is_wrong else ink)
	if trial.player:
		marks += _line(trial.player, "#1a9c3e") + _disc(trial.player, "#1a9c3e")
	for goal in trial.goals:
		var cross := '<path d="M%s m-2,0 h4 m-2,-2 v4" stroke="black" stroke-width="0.6"/>\n'
		marks += cross % _point(goal)
	return lines + marks


func _line(walker, ink: String) -> String:
	var points := " ".join(Array(walker.track).map(_point))
	var line := '<polyline points="%s" fill="none" stroke="%s" stroke-width="0.5" opacity="0.7"/>\n'
	return line % [points, ink]


func _disc(walker, ink: String) -> String:
	var disc := '<circle transform="translate(%s)" r="%.1f" fill="%s" fill-opacity="0.6" %s/>\n'
	var rim := 'stroke="#222" stroke-width="0.4"'
	return disc % [_point(walker.place), Scene.RADIUS * 10, ink, rim]
