extends RefCounted
## One attempt to get a master's list, through its change files if an earlier download allows that.

const Download := preload("download.gd")
const Http := preload("../common/http.gd")
const Json := preload("../common/json.gd")
const Reply := preload("../common/reply.gd")
const Snapshot := preload("snapshot.gd")
const Task := preload("../common/task.gd")

const LIST_FILE := "/list.json"
const NARROWEST_FILE := "/changes/5.json"
const MAX_WIDER_FILES := 4
## This holds 10,000 entries of the largest size.
const MAX_BYTES := 160 * 1024 * 1024

var master: String
## The list, or null if the attempt failed.
var snapshot: Snapshot:
	set(value):
		snapshot = value
		servers.assign(value.by_id.values())
## The snapshot's servers, gathered here so that the main thread need not do it.
var servers: Array[MusterServer] = []
var failure := ""
## How old the list was on arrival, by the master's own clock.
var age_seconds := 0.0

## The ETag of each file whose content the snapshot already holds.
var _etags: Dictionary[String, String] = {}


func _init(url: String) -> void:
	master = url


## Blocks until the attempt is over. [param earlier] is the download that the game shows now, or null.
func run(task: Task, earlier: Download) -> void:
	var held := earlier.snapshot if earlier else null
	var narrowest := {}
	if earlier and earlier.master == master:
		_etags = earlier._etags.duplicate()
		var changes := _fetch(task, NARROWEST_FILE)
		if changes.status == 0:
			return
		narrowest = changes.json
		if _keep(held if changes.status == 304 else _catch_up(task, held, narrowest), changes, NARROWEST_FILE):
			return
		_etags.erase(NARROWEST_FILE)
	var list := _fetch(task, LIST_FILE)
	var whole := held if list.status == 304 and LIST_FILE in _etags else Snapshot.from_list(list.json, held)
	# The whole list can lag behind the narrowest change file.
	var newer := whole.with_changes(narrowest) if whole else null
	_keep(newer if newer else whole, list, LIST_FILE)


func _catch_up(task: Task, held: Snapshot, narrowest: Dictionary) -> Snapshot:
	# A lower revision in an older file is a publisher that lags, but in a newer one a restored database.
	var went_back: bool = (
		Json.member(narrowest, "Revision", 0) < held.revision
		and Json.member(narrowest, "GeneratedAt", "") > held.generated_at
	)
	var covers := func(file: Variant) -> bool:
		return file is Dictionary and Json.member(file, "Since", held.revision + 1) <= held.revision
	var wider: Array = Json.member(narrowest, "Wider", []).slice(0, MAX_WIDER_FILES)
	if went_back or Json.member(narrowest, "Epoch", "") != held.epoch or not (wider + [narrowest]).any(covers):
		return null
	var widest_first := [narrowest]
	for window: Variant in wider:
		if window is Dictionary and not widest_first.any(covers):
			widest_first.push_front(_fetch(task, "/changes/%d.json" % Json.member(window, "Seconds", 0)).json)
	var current := held
	for file: Dictionary in widest_first:
		current = current.with_changes(file) if current else null
	return current


func _fetch(task: Task, file: String) -> Reply:
	var http := Http.new(task)
	http.max_bytes = MAX_BYTES
	http.headers.append("Cache-Control: max-age=0")
	if file in _etags:
		http.headers.append("If-None-Match: " + _etags[file])
	var reply := http.send(master, file)
	failure = reply.problem().message
	return reply


func _keep(found: Snapshot, reply: Reply, file: String) -> bool:
	if not found:
		return false
	snapshot = found
	failure = ""
	if reply.headers.has("etag"):
		_etags[file] = reply.headers["etag"]
	var now: int = reply.date() + reply.headers.get("age", "0").to_int()
	age_seconds = maxi(0, now - Time.get_unix_time_from_datetime_string(found.generated_at))
	return true
