extends RefCounted
## One master's list at one revision. It never changes, so several threads can read it.

const Json := preload("../common/json.gd")
const Snapshot := preload("snapshot.gd")

const MAX_SERVERS := 250_000

var epoch := ""
var revision := 0
var generated_at := ""
var masters := []
var by_id: Dictionary[String, MusterServer] = {}
## The malformed entries by their IDs. They are kept because a later change may mend them.
var skipped: Dictionary[String, Dictionary] = {}


## Gives null unless [param file] is a list. [param previous] lends the pings that were measured.
static func from_list(file: Dictionary, previous: Snapshot) -> Snapshot:
	var snapshot := _from_header(file)
	if not snapshot or file.Servers.size() > MAX_SERVERS:
		return null
	for entry: Variant in file.Servers:
		snapshot._put(entry, previous)
	return snapshot


func to_list() -> Dictionary:
	var entries := by_id.values().map(func(server: MusterServer) -> Dictionary: return server.entry)
	return {
		"Epoch": epoch,
		"Revision": revision,
		"GeneratedAt": generated_at,
		"Masters": masters,
		"Servers": entries + skipped.values(),
	}


## Gives null when a change file does not fit, so that only the whole list can tell what is right.
func with_changes(file: Dictionary) -> Snapshot:
	var next := _from_header(file)
	if not next or next.epoch != epoch or Json.member(file, "Since", revision + 1) > revision:
		return null
	if next.revision < revision:
		return self
	next.by_id = by_id.duplicate()
	next.skipped = skipped.duplicate()
	if next.revision == revision:
		return next
	for id: Variant in Json.member(file, "Removed", []):
		next._remove(str(id))
	for entry: Variant in file.Servers:
		next._put(entry, self)
	for patch: Variant in Json.member(file, "Changed", []):
		var id := str(patch.get("ID")) if patch is Dictionary else ""
		var entry: Dictionary = next.by_id[id].entry if id in next.by_id else next.skipped.get(id, {})
		if entry.is_empty():
			return null
		entry = entry.merged(patch, true)
		for field: String in patch:
			if patch[field] == null:
				entry.erase(field)
		next._put(entry, self)
	return next if next.by_id.size() + next.skipped.size() <= MAX_SERVERS else null


static func _from_header(file: Dictionary) -> Snapshot:
	var snapshot := Snapshot.new()
	snapshot.epoch = Json.member(file, "Epoch", "")
	snapshot.revision = Json.member(file, "Revision", 0)
	snapshot.generated_at = Json.member(file, "GeneratedAt", "")
	snapshot.masters = Json.member(file, "Masters", [])
	return snapshot if snapshot.epoch and snapshot.generated_at and file.get("Servers") is Array else null


func _put(entry: Variant, previous: Snapshot) -> void:
	if entry is not Dictionary:
		return
	var id := str(entry.get("ID"))
	var server := MusterServer.from_entry(entry)
	_remove(id)
	if not server:
		skipped[id] = entry
		return
	var known: MusterServer = previous.by_id.get(id) if previous else null
	if known and known.ip == server.ip:
		server.ping_ms = known.ping_ms
	by_id[id] = server


func _remove(id: String) -> void:
	by_id.erase(id)
	skipped.erase(id)
