extends RefCounted
## Keeps one server, with one Port, Room and Secret, on every master.

const Json := preload("../common/json.gd")
const KnownMasters := preload("../common/known_masters.gd")
const Link := preload("link.gd")
const MasterUrl := preload("../common/master_url.gd")
const Reply := preload("../common/reply.gd")
const Route := preload("route.gd")
const Task := preload("../common/task.gd")

signal warned(code: String, message: String, master: String)
signal accepted(join_code: String)

## The shutdowns on their way, from any announcer. One that arrived late would remove a new listing.
static var _shutdowns: Array[Task] = []

var status := {}
var api_key := ""
var interval_ms := 0
var update_gap_ms := 0

var _secret: String
var _known: KnownMasters
var _ipv6: bool
var _links: Dictionary[String, Link] = {}
var _join_codes: Dictionary[String, String] = {}


func _init(masters: PackedStringArray, secret: String, ipv6: bool) -> void:
	_known = KnownMasters.new(masters)
	_secret = secret
	_ipv6 = ipv6
	_link_masters()


static func wait_for_shutdowns() -> void:
	for task: Task in _shutdowns.duplicate():
		if not task.is_done:
			await task.finished


func is_listed() -> bool:
	return _links.values().any(func(link: Link) -> bool: return link.is_listed())


func note_change(event: String) -> void:
	for link: Link in _links.values():
		for route in link.routes:
			route.note_change(event)


func post_what_is_due() -> void:
	_shutdowns = _shutdowns.filter(func(task: Task) -> bool: return not task.is_done)
	if _shutdowns:
		return
	for master in _links:
		for route in _links[master].routes:
			if route.is_due(update_gap_ms):
				_post(master, route)


func shut_down() -> void:
	var heartbeat := {Event = "shutdown", Secret = _secret}
	for field: String in ["Port", "Room"]:
		if status.has(field):
			heartbeat[field] = status[field]
	for link: Link in _links.values():
		for route in link.routes:
			var task := route.shut_down(heartbeat)
			if task:
				_shutdowns.append(task)
	_links.clear()


func _post(master: String, route: Route) -> void:
	var heartbeat := status.merged({Secret = _secret}, true)
	if api_key and master in _known.configured:
		heartbeat.APIKey = api_key
	route.post(heartbeat, interval_ms).connect(_on_reply.bind(master))


func _on_reply(reply: Reply, master: String) -> void:
	var link: Link = _links.get(master)
	if not link:
		return
	if reply.is_success():
		link.own_url = MasterUrl.normalize(reply.headers.get("x-muster-url", ""))
		_known.learn(master, Json.member(reply.json, "masters", []))
		_link_masters()
		_join_codes[master] = Json.member(reply.json, "joinCode", "")
		accepted.emit(_preferred_join_code())
	for problem in link.take_new_problems():
		# A learned master may have no section for this game, which is nothing that the server's host can mend.
		if problem.code != "not_found" or master in _known.configured:
			warned.emit(problem.code, problem.message, master)


func _preferred_join_code() -> String:
	for master in _links:
		if _join_codes.get(master):
			return _join_codes[master]
	return ""


func _link_masters() -> void:
	var wanted := _known.all()
	for master in _known.configured:
		# A post without the key, to this master under another name, would make the server unofficial.
		if master in _links and _links[master].own_url not in _known.configured:
			wanted.erase(_links[master].own_url)
	var before := _links
	_links = {}
	for master: String in wanted:
		_links[master] = before[master] if master in before else Link.new(master, _ipv6)
