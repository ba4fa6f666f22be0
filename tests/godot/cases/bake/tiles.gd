extends "level.gd"
## Builds tile maps whose tiles have no colliders.


## Tile (i, 0) holds [code]values[i][/code] in the custom data layer [param data_name].
func tile_set(values: Array, data_name := "terrain", settings := {}) -> TileSet:
	var tiles: TileSet = with(TileSet.new(), settings)
	tiles.add_custom_data_layer()
	tiles.set_custom_data_layer_name(0, data_name)
	var source := TileSetAtlasSource.new()
	var image := Image.create(16 * values.size(), 16, false, Image.FORMAT_RGB8)
	source.texture = ImageTexture.create_from_image(image)
	tiles.add_source(source, 0)
	for index in values.size():
		source.create_tile(Vector2i(index, 0))
		source.get_tile_data(Vector2i(index, 0), 0).set_custom_data(data_name, values[index])
	return tiles


## [param painted] gives the index of the tile at each place.
func layer(tiles: TileSet, painted: Dictionary, parent: Node = self) -> TileMapLayer:
	var node: TileMapLayer = with(TileMapLayer.new(), {tile_set = tiles})
	for place in painted:
		node.set_cell(place, 0, Vector2i(painted[place], 0))
	parent.add_child(node)
	return node


## One of each tile, along the first row.
func row_of(values: Array, data_name := "terrain") -> TileMapLayer:
	var painted := {}
	for index in values.size():
		painted[Vector2i(index, 0)] = index
	return layer(tile_set(values, data_name), painted)


func baked_with(settings: Dictionary) -> AStarGridNode2D:
	var grid: AStarGridNode2D = with(grid_2d(), settings)
	await wait_for(grid.baked)
	return grid


static func first_row(grid: AStarGridNode2D, count: int) -> Array:
	return cells(Rect2i(0, 0, count, 1)).map(grid.get_cell_terrain)
