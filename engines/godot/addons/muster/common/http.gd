extends RefCounted
## Makes one HTTP request, and blocks until it is over: use it only inside a task.
##
## HTTPRequest cannot choose an IP family, and stops when the game quits, so this uses HTTPClient.
## Redirects are not followed, since they could take a server's keys anywhere.

const Json := preload("json.gd")
const MasterUrl := preload("master_url.gd")
const Reply := preload("reply.gd")
const Task := preload("task.gd")

const USER_AGENT := "muster-godot/0.2.0"
const POLL_MS := 2
## How long one of a name's addresses may stay silent before the next is tried.
const NEXT_ADDRESS_MS := 2000

var family := IP.TYPE_ANY
## How long the master may stay silent, before or during its reply.
var timeout_ms := 10_000
## The tick at which the request is given up, even if the reply is still arriving.
var deadline_ms := Time.get_ticks_msec() + 300_000
## The largest body that is read, after decompression.
var max_bytes := 64 * 1024
var headers := PackedStringArray(["User-Agent: " + USER_AGENT, "Accept-Encoding: gzip"])

var _task: Task
var _client := HTTPClient.new()
var _heard_at_ms := Time.get_ticks_msec()


func _init(task: Task) -> void:
	_task = task


## Posts [param body] if there is one, and otherwise gets [param path].
func send(master: String, path: String, body := PackedByteArray()) -> Reply:
	var url := MasterUrl.split(master)
	var reply := Reply.new()
	reply.master = master
	var addresses := _resolve(url.host)
	if addresses.is_empty():
		reply.failure = "the name has no address"
	elif not _connect(url, addresses):
		var is_tls := _client.get_status() == HTTPClient.STATUS_TLS_HANDSHAKE_ERROR
		reply.failure = "the TLS handshake failed" if is_tls else "cannot connect"
		# Godot remembers a name's addresses for ever, and the master may have moved.
		IP.clear_cache(url.host)
	else:
		headers.append("Host: " + url.authority)
		var method := HTTPClient.METHOD_GET if body.is_empty() else HTTPClient.METHOD_POST
		_client.request_raw(method, url.path + path, headers, body)
		reply.failure = _read_into(reply)
	_client.close()
	return reply


func _resolve(host: String) -> Array:
	var lookup := IP.resolve_hostname_queue_item(host, family)
	while IP.get_resolve_item_status(lookup) == IP.RESOLVER_STATUS_WAITING and _wait():
		pass
	var is_found := IP.get_resolve_item_status(lookup) == IP.RESOLVER_STATUS_DONE
	var addresses := IP.get_resolve_item_addresses(lookup) if is_found else []
	IP.erase_resolve_item(lookup)
	return addresses


func _connect(url: Dictionary, addresses: Array) -> bool:
	var tls := TLSOptions.client(null, url.host) if url.is_secure else null
	for address: String in addresses:
		_heard_at_ms = Time.get_ticks_msec()
		_client.connect_to_host(address, url.port, tls)
		_poll_while(HTTPClient.STATUS_CONNECTING, timeout_ms if address == addresses.back() else NEXT_ADDRESS_MS)
		if _client.get_status() == HTTPClient.STATUS_CONNECTED:
			return true
	return false


## Gives the reason for a failure, or an empty text.
func _read_into(reply: Reply) -> String:
	_poll_while(HTTPClient.STATUS_REQUESTING, timeout_ms)
	if not _client.has_response():
		return "no reply came"
	_task.has_reply = true
	var status := _client.get_response_code()
	for line in _client.get_response_headers():
		reply.headers[line.get_slice(":", 0).to_lower()] = line.substr(line.find(":") + 1).strip_edges()

	var body := PackedByteArray()
	while status != HTTPClient.RESPONSE_NOT_MODIFIED and _client.get_status() == HTTPClient.STATUS_BODY:
		var chunk := _client.read_response_body_chunk()
		body.append_array(chunk)
		if body.size() > max_bytes:
			return "the reply is too large"
		if not chunk.is_empty():
			_heard_at_ms = Time.get_ticks_msec()
		elif not _wait():
			return "the reply stalled"
	if reply.headers.get("content-encoding") == "gzip" and not body.is_empty():
		body = body.decompress_dynamic(max_bytes, FileAccess.COMPRESSION_GZIP)
	reply.json = Json.decode(body)
	reply.status = status
	return ""


func _poll_while(status: HTTPClient.Status, patience_ms: int) -> void:
	while _client.get_status() == status and _wait(patience_ms):
		_client.poll()


## Sleeps for a moment, and tells whether to go on.
func _wait(patience_ms := timeout_ms) -> bool:
	OS.delay_msec(POLL_MS)
	return not _task.is_cancelled and Time.get_ticks_msec() < mini(deadline_ms, _heard_at_ms + patience_ms)
