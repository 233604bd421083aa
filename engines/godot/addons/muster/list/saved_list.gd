extends RefCounted
## Keeps the last list and the learned masters between runs. It blocks, so it runs in a task.

const Download := preload("download.gd")
const Files := preload("../common/files.gd")
const Json := preload("../common/json.gd")
const MasterUrl := preload("../common/master_url.gd")
const Snapshot := preload("snapshot.gd")

## Writing a large list is costly, and a few minutes make little difference to the next run.
const WRITE_EVERY_MS := 300_000

## When each learned master was last named, as [method read] found it.
var learned := {}

var _path: String
var _written_at_ms := 0
var _written_masters := []


## Each set of masters has its own file, so that unrelated lists can share a folder.
func _init(folder: String, masters: Array[String]) -> void:
	var sorted := masters.duplicate()
	sorted.sort()
	_path = folder.path_join("list-%s.json" % " ".join(sorted).sha256_text().left(16))


## Gives null if no list is saved.
func read(_task: RefCounted) -> Download:
	var saved := Json.decode(FileAccess.get_file_as_bytes(_path))
	var snapshot := Snapshot.from_list(saved, null)
	if not snapshot:
		return null
	var download := Download.new(MasterUrl.normalize(Json.member(saved, "Master", "")))
	download.snapshot = snapshot
	var masters: Dictionary = Json.member(saved, "Learned", {})
	for url: String in masters:
		if MasterUrl.normalize(url) == url:
			learned[url] = Json.member(masters, url, 0.0)
	return download


## A file that cannot be written costs only the next run's head start, so that is no failure.
func write(_task: RefCounted, latest: Download, masters: Dictionary) -> void:
	var urls := [latest.master] + masters.keys()
	if urls == _written_masters and Time.get_ticks_msec() < _written_at_ms + WRITE_EVERY_MS:
		return
	_written_masters = urls
	_written_at_ms = Time.get_ticks_msec()
	var saved := latest.snapshot.to_list().merged({"Master": latest.master, "Learned": masters})
	Files.replace(_path, Json.encode(saved))
