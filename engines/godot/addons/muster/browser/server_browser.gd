class_name MusterBrowser
extends PanelContainer
## A server browser to drop into a menu: instance server_browser.tscn, and give it a Theme.

const ServerTable := preload("server_table.gd")
const Text := preload("../list/text.gd")

## The player has chosen a server. Connect to its address and port, or through its join_url.
signal join_requested(server: MusterServer)

const PAGE_SIZE := 50

## The base URLs of your masters, with the preferred one first. A game for the LAN alone gives none.
@export var masters := PackedStringArray():
	set(value):
		masters = value
		if list:
			list.masters = value
## Shows only servers of this game. An empty text shows all.
@export var game := ""
## What is shown at first. The player's choices change a copy of it.
@export var filter: MusterFilter
## Whether servers on the LAN are shown too.
@export var lan := true
## Whether the servers on the page are pinged, which shows them the player's address.
@export var ping := true
## How often the list is refreshed while the browser is visible.
@export_range(1, 600) var refresh_seconds := 15.0

## The servers that match the filter, on all pages.
var shown: Array[MusterServer] = []

var _page := 0
var _selected: MusterServer
var _refresh_at_ms := 0
var _is_outdated := false
var _is_selecting := false
var _pinged_ids := {}

@onready var list: MusterList = %List
@onready var _table: ServerTable = %Table


func _ready() -> void:
	list.masters = masters
	if filter:
		filter = filter.duplicate()
	else:
		filter = MusterFilter.new()
		filter.not_offline = true
	%Search.text = filter.search
	%Search.text_changed.connect(_set_filter.bind(&"search"))
	for box: Array in [[%NotEmpty, &"not_empty"], [%NotFull, &"not_full"], [%NoPassword, &"no_password"]]:
		box[0].button_pressed = filter.get(box[1])
		box[0].toggled.connect(_set_filter.bind(box[1]))
	_table.show_order(filter)


func _process(_delta: float) -> void:
	if not is_visible_in_tree():
		return
	if Time.get_ticks_msec() >= _refresh_at_ms:
		_refresh_list()
	if _is_outdated and not _is_selecting:
		_select()


## Gets the list and the pings anew.
func refresh() -> void:
	_pinged_ids = {}
	_refresh_list()


func _refresh_list() -> void:
	_refresh_at_ms = Time.get_ticks_msec() + int(refresh_seconds * 1000)
	if lan:
		list.discover_lan()
	list.refresh()


func _set_filter(value: Variant, property: StringName) -> void:
	filter.set(property, value)
	_page = 0
	_outdate()


func _outdate() -> void:
	_is_outdated = true


func _select() -> void:
	_is_outdated = false
	_is_selecting = true
	if game:
		filter.game = game
	list.select(filter).connect(_on_selected)


func _on_selected(servers: Array[MusterServer]) -> void:
	shown = servers
	_is_selecting = false
	_turn_page(0)


func _turn_page(step: int) -> void:
	var page_count := maxi(1, ceili(float(shown.size()) / PAGE_SIZE))
	_page = clampi(_page + step, 0, page_count - 1)
	%Page.text = "%d / %d" % [_page + 1, page_count]
	%Previous.disabled = _page == 0
	%Next.disabled = _page == page_count - 1
	%Status.text = _describe_list()
	var servers: Array[MusterServer] = shown.slice(_page * PAGE_SIZE, (_page + 1) * PAGE_SIZE)
	_table.show_servers(servers)
	if step != 0 and _table.get_root().get_child_count() > 0:
		_table.scroll_to_item(_table.get_root().get_first_child())
	if ping:
		_ping_once(servers)


func _ping_once(servers: Array[MusterServer]) -> void:
	var fresh: Array[MusterServer] = []
	for server in servers:
		if server.id not in _pinged_ids:
			_pinged_ids[server.id] = true
			fresh.append(server)
	if fresh:
		list.ping(fresh).connect(_outdate.unbind(1))


func _describe_list() -> String:
	var count := tr_n("%d server", "%d servers", shown.size()) % shown.size()
	if list.is_stale:
		return tr("%s, as last known") % count
	return tr("%s; no master answers") % count if list.failures and list.master.is_empty() else count


func _on_sort_requested(sort_by: MusterFilter.SortBy) -> void:
	filter.reverse = sort_by == filter.sort_by and not filter.reverse
	_set_filter(sort_by, &"sort_by")
	_table.show_order(filter)


func _on_server_selected(server: MusterServer) -> void:
	if server == _selected:
		return
	_selected = server
	var facts := [server.endpoint(), server.version, server.region]
	if server.is_official:
		facts.push_front(tr("Official"))
	if server.has_password:
		facts.push_front(tr("Password"))
	%Facts.text = Text.plain("  ·  ".join(facts.filter(func(fact: String) -> bool: return fact != "")))
	%Title.text = Text.plain(server.name)
	%Description.show_description(server.description)
	%Join.disabled = false


func _on_join_pressed() -> void:
	join_requested.emit(_selected)


func _on_code_submitted(code: String) -> void:
	var server := await list.find_by_code(code)
	if not server:
		%Status.text = list.failures.values()[0] if list.failures else tr("No server has that code.")
	elif filter.game and Text.fold(server.game) != Text.fold(filter.game):
		%Status.text = tr("That code is for another game.")
	else:
		join_requested.emit(server)


func _on_server_activated(server: MusterServer) -> void:
	join_requested.emit(server)
