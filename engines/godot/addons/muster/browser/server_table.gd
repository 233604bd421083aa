extends Tree
## Shows one page of servers. A Tree draws its cells as plain text, whatever they hold.

const Text := preload("../list/text.gd")

signal server_selected(server: MusterServer)
signal server_activated(server: MusterServer)
signal sort_requested(sort_by: MusterFilter.SortBy)

const COLUMNS: Array[Dictionary] = [
	{title = "Server", sort_by = MusterFilter.SortBy.NAME, share = 10},
	{title = "Map", sort_by = MusterFilter.SortBy.MAP, share = 4},
	{title = "Mode", sort_by = MusterFilter.SortBy.MODE, share = 3},
	{title = "Players", sort_by = MusterFilter.SortBy.PLAYERS, share = 1},
	{title = "Ping", sort_by = MusterFilter.SortBy.PING, share = 1},
]
## Laying text out is the costliest part of a refresh, so it is spread over frames.
const ROWS_PER_FRAME := 2
const MAX_CELL_LENGTH := 128

var _servers: Array[MusterServer] = []
var _selected_id := ""
var _next_row := 0


func _ready() -> void:
	columns = COLUMNS.size()
	create_item()
	for column in columns:
		set_column_title_alignment(column, HORIZONTAL_ALIGNMENT_LEFT)
		set_column_expand_ratio(column, COLUMNS[column].share)
		set_column_custom_minimum_width(column, 90)
		set_column_clip_content(column, true)
	column_title_clicked.connect(_on_title_clicked)
	item_selected.connect(_on_item_selected)
	item_activated.connect(func() -> void: server_activated.emit(get_selected().get_metadata(0)))


func _process(_delta: float) -> void:
	var written := 0
	while _next_row < _servers.size() and written < ROWS_PER_FRAME:
		written += int(_write_row(_next_row, _servers[_next_row]))
		_next_row += 1


func show_servers(servers: Array[MusterServer]) -> void:
	_servers = servers
	_next_row = 0
	for item: TreeItem in get_root().get_children().slice(servers.size()):
		item.free()


func show_order(filter: MusterFilter) -> void:
	for column in columns:
		var is_descending := filter.reverse != (filter.sort_by == MusterFilter.SortBy.PLAYERS)
		var arrow := (" ↓" if is_descending else " ↑") if COLUMNS[column].sort_by == filter.sort_by else ""
		set_column_title(column, tr(COLUMNS[column].title) + arrow)


## Tells whether any text had to change.
func _write_row(row: int, server: MusterServer) -> bool:
	var item := get_root().get_child(row) if row < get_root().get_child_count() else create_item()
	item.set_metadata(0, server)
	# The selection follows its server, which a refresh may have moved to another row.
	if server.id == _selected_id:
		item.select(0)
	elif item == get_selected():
		deselect_all()
	var cells := _cells(server)
	var has_changed := false
	for column in columns:
		var text := Text.plain(cells[column]).left(MAX_CELL_LENGTH)
		if item.get_text(column) != text:
			item.set_text(column, text)
			has_changed = true
	return has_changed


func _cells(server: MusterServer) -> Array[String]:
	var players := "%d/%d" % [server.players, server.max_players] if server.max_players else str(server.players)
	var ping := str(server.ping_ms) if server.ping_ms >= 0 else "–"
	return [server.name, server.map, server.mode, players, tr("LAN") if server.is_lan else ping]


func _on_title_clicked(column: int, _button: int) -> void:
	sort_requested.emit(COLUMNS[column].sort_by)


func _on_item_selected() -> void:
	var server: MusterServer = get_selected().get_metadata(0)
	_selected_id = server.id
	server_selected.emit(server)
