class_name MusterList
extends Node
## Gets the server list from whichever master has a fresh one, and finds servers on the LAN.
##
## Its methods work on other threads, and never hold a frame. Call them with [code]await[/code]. Most give
## a signal and are no coroutines, because Godot leaks a waiting coroutine's variables if its node is freed.

const Download := preload("list/download.gd")
const Failover := preload("list/failover.gd")
const Http := preload("common/http.gd")
const KnownMasters := preload("common/known_masters.gd")
const LanSearch := preload("lan/lan_search.gd")
const Pinger := preload("list/pinger.gd")
const Reply := preload("common/reply.gd")
const SavedList := preload("list/saved_list.gd")
const Task := preload("common/task.gd")

## [member servers] or [member lan_servers] has been replaced.
signal changed
## A refresh is over, whether or not a master answered.
signal refreshed(has_list: bool)

## The age at which a list is stale, and other masters are asked.
const STALE_AFTER_SECONDS := 120

## The base URLs of your masters, with the preferred one first. They are read at the first request.
@export var masters := PackedStringArray()
## Where the last list and the learned masters are kept between runs.
@export var folder := "user://muster"

## The listed servers, in no order.
var servers: Array[MusterServer] = []
## What [method discover_lan] last found.
var lan_servers: Array[MusterServer] = []
## The master that [member servers] came from.
var master := ""
## Whether no master gave a list in the last refresh, so that [member servers] is an earlier one.
var is_saved := false
## Whether the list is a saved one, or its master has stopped updating it.
var is_stale := false
## How many malformed entries were left out.
var skipped := 0
## Why each master failed in the last refresh or join.
var failures: Dictionary[String, String] = {}

var _known: KnownMasters
var _saved: SavedList
var _reading: Task
var _is_refreshing := false
var _failover: Failover
var _current: Download
## Freeing thousands of entries takes longer than a frame. A replaced list waits here until the game has
## let go of it too, and is then freed in a task.
var _replaced := []


func _exit_tree() -> void:
	Task.start(_free_later.bind(_replaced + [_current]))
	_replaced = []


## Fills [member servers] and tells whether there is a list, if only a saved one. The first call emits
## [signal changed] with the saved list before it asks a master, and later calls fetch only what changed.
func refresh() -> Signal:
	if not _is_refreshing:
		_is_refreshing = true
		if _read_saved().is_done:
			_ask_for_list()
		else:
			_reading.finished.connect(_ask_for_list.unbind(1))
	return refreshed


## Gives the listed and the LAN servers that match, as an Array[MusterServer] in order.
## One that is both is given once, at its LAN address.
func select(filter: MusterFilter) -> Signal:
	return Task.start(_select.bind(filter.duplicate(), servers, lan_servers)).finished


## Fills [member lan_servers], and gives it. By default it searches from every address of this machine.
func discover_lan(own_addresses := IP.get_local_addresses()) -> Signal:
	var search := LanSearch.new()
	var task := Task.start(search.run.bind(own_addresses))
	task.finished.connect(_on_lan_searched)
	return task.finished


## Sets each server's [member MusterServer.ping_ms]. Every server that is asked sees the player's address.
func ping(asked: Array[MusterServer]) -> Signal:
	var pinger := Pinger.new()
	return Task.start(pinger.run.bind(asked.duplicate())).finished


## Gives a server's Details, or an empty Dictionary if it has none or no master answers.
func details(server: MusterServer) -> Dictionary:
	return await _find("/servers/%s.json" % server.id) if server.entry.has("DetailsRevision") else {}


## Gives the unlisted server that has this code, or null. Then [member failures] is empty if the masters
## know no such code, and otherwise tells why they could not be asked.
func find_by_code(code: String) -> MusterServer:
	var typed := code.replace(" ", "").strip_edges().left(32)
	return MusterServer.from_entry(await _find("/join/" + typed.uri_encode()))


func _read_saved() -> Task:
	if not _reading:
		_known = KnownMasters.new(masters)
		_saved = SavedList.new(folder, _known.configured)
		_reading = Task.start(_saved.read)
		_reading.finished.connect(_on_saved_read)
	return _reading


func _on_saved_read(download: Download) -> void:
	_reading.result = null
	if download:
		_known.learned = _saved.learned
		_show(download, true)


func _ask_for_list() -> void:
	_failover = Failover.new(_known.all(), _download.bind(_current), _is_fresh)
	_failover.finished.connect(_on_downloaded)


func _on_downloaded(attempts: Array) -> void:
	_failover = null
	failures = {}
	var best: Download = null
	for attempt: Download in attempts:
		if not attempt.snapshot:
			failures[attempt.master] = attempt.failure
		elif not best or attempt.age_seconds < best.age_seconds:
			best = attempt
	if best:
		_known.learn(best.master, best.snapshot.masters)
		Task.start(_saved.write.bind(best, _known.learned)).finished.connect(_end_refresh.unbind(1))
		_show(best, false)
		_replaced.append(attempts)
		return
	if _current:
		_show(_current, true)
	_end_refresh()


func _end_refresh() -> void:
	_is_refreshing = false
	refreshed.emit(_current != null)


func _on_lan_searched(found: Array[MusterServer]) -> void:
	lan_servers = found
	changed.emit()


func _show(download: Download, was_saved: bool) -> void:
	Task.start(_free_later.bind(_replaced))
	_replaced = [_current]
	_current = download
	servers = download.servers
	master = download.master
	skipped = download.snapshot.skipped.size()
	is_saved = was_saved
	is_stale = was_saved or not _is_fresh(download)
	changed.emit()


func _find(path: String) -> Dictionary:
	if not _read_saved().is_done:
		await _reading.finished
	var failover := Failover.new(_known.all(), _get_file.bind(path), _is_found)
	var replies: Array = await failover.finished
	failures = {}
	for reply: Reply in replies:
		if _is_found(reply):
			return reply.json
		if reply.status != HTTPClient.RESPONSE_NOT_FOUND:
			failures[reply.master] = reply.problem().message
	return {}


static func _is_fresh(download: Download) -> bool:
	return download.snapshot and download.age_seconds <= STALE_AFTER_SECONDS


static func _is_found(reply: Reply) -> bool:
	return reply.status == HTTPClient.RESPONSE_OK and not reply.json.is_empty()


static func _download(task: Task, url: String, earlier: Download) -> Download:
	var download := Download.new(url)
	download.run(task, earlier)
	# A list that nobody wants any more is freed here, off the main thread.
	return null if task.is_cancelled else download


static func _get_file(task: Task, url: String, path: String) -> Reply:
	return Http.new(task).send(url, path)


static func _select(
	_task: Task, filter: MusterFilter, listed: Array[MusterServer], lan: Array[MusterServer]
) -> Array[MusterServer]:
	var by_id := {}
	for server: MusterServer in listed + lan:
		by_id[server.id] = server
	return filter.apply(Array(by_id.values(), TYPE_OBJECT, &"RefCounted", MusterServer))


static func _free_later(task: Task, garbage: Array) -> void:
	# A node that is being freed lets go of its lists later in the same frame.
	var frame := Engine.get_process_frames()
	while Engine.get_process_frames() <= frame + 1 and not task.is_cancelled:
		OS.delay_msec(5)
	garbage.clear()
