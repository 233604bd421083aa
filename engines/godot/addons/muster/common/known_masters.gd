extends RefCounted
## The masters that the game gave, and a bounded number that those have named.

const MasterUrl := preload("master_url.gd")

const MAX_LEARNED := 8
## A master that is down is no longer named, but it may return.
const FORGET_AFTER_SECONDS := 7 * 24 * 3600

var configured: Array[String] = []
## When each learned master was last named, as Unix seconds, with the latest first.
var learned := {}


func _init(urls: PackedStringArray) -> void:
	for index in urls.size():
		var url := MasterUrl.normalize(urls[index])
		if url.is_empty():
			# The text is left out of the message because it could hold a password.
			push_error("Muster: masters[%d] is not a URL such as https://master.example.com." % index)
		elif url not in configured:
			configured.append(url)


func all() -> Array:
	return configured + learned.keys()


## Takes in the masters that [param source] named, but never goes from https down to http.
func learn(source: String, named: Array) -> void:
	var now := Time.get_unix_time_from_system()
	var latest := {source: now}
	for text: Variant in named.slice(0, MAX_LEARNED):
		var url := MasterUrl.normalize(str(text))
		if url.begins_with("https:" if source.begins_with("https:") else "http"):
			latest[url] = now
	latest.merge(learned)
	learned = {}
	for url: String in latest:
		if url not in configured and now - latest[url] < FORGET_AFTER_SECONDS and learned.size() < MAX_LEARNED:
			learned[url] = latest[url]
