extends SceneTree
## Drives the Godot kit by the protocol in ../README.md.

var _socket := StreamPeerTCP.new()
var _announcer := MusterAnnouncer.new()
var _list: MusterList
var _warnings := []


func _initialize() -> void:
	_socket.connect_to_host("127.0.0.1", OS.get_cmdline_user_args()[-1].to_int())
	var line := PackedByteArray()
	while _socket.poll() == OK and _socket.get_status() in [_socket.STATUS_CONNECTING, _socket.STATUS_CONNECTED]:
		if _socket.get_status() == _socket.STATUS_CONNECTED:
			line.append_array(_socket.get_data(_socket.get_available_bytes())[1])
		if line.has(10):
			var command: Dictionary = JSON.parse_string(line.get_string_from_utf8())
			line.clear()
			var answer: Variant = await call("_" + command.do.to_snake_case(), command)
			_socket.put_data((JSON.stringify(answer if answer else {}) + "\n").to_utf8_buffer())
		await process_frame
	quit()


func _announce(command: Dictionary) -> void:
	_announcer.masters = command.masters
	_announcer.folder = command.folder
	_announcer.interval_seconds = command.intervalMs / 1000
	_announcer.update_gap_seconds = command.updateGapMs / 1000
	_announcer.api_key = command.get("apiKey", "")
	_announcer.warned.connect(func(code: String, _message: String, _master: String) -> void: _warnings.append(code))
	_update(command)
	if command.has("responder"):
		var responder := MusterResponder.new()
		responder.bind_address = command.responder
		_announcer.add_child(responder)
	root.add_child(_announcer)


func _update(command: Dictionary) -> void:
	for field: String in command.status:
		if field in MusterAnnouncer.FIELDS:
			_announcer.set(MusterAnnouncer.FIELDS[field], command.status[field])
		else:
			_announcer.extra_fields[field] = command.status[field]


func _map_loaded(command: Dictionary) -> void:
	_announcer.map_loaded(command.status.Map)


func _map_ended(command: Dictionary) -> void:
	_update(command)
	_announcer.map_ended()


func _state(_command: Dictionary) -> Dictionary:
	return {id = _announcer.id, joinCode = _announcer.join_code, warnings = _warnings}


func _shutdown(_command: Dictionary) -> void:
	await _announcer.shutdown()


## Quits as a game does, with no word to the announcer.
func _quit(_command: Dictionary) -> void:
	quit()


## Takes the announcer out of the tree and puts it back, as a change of scene does.
func _reenter(_command: Dictionary) -> void:
	root.remove_child(_announcer)
	root.add_child(_announcer)


func _browse(command: Dictionary) -> void:
	if _list:
		_list.queue_free()
	_list = MusterList.new()
	_list.masters = command.masters
	_list.folder = command.folder
	root.add_child(_list)


func _refresh(_command: Dictionary) -> Dictionary:
	if not await _list.refresh():
		return {error = "no_master"}
	var source := "saved" if _list.is_saved else "master"
	return {servers = _list.servers.map(_entry), master = _list.master, source = source, skipped = _list.skipped}


func _view(command: Dictionary) -> Dictionary:
	var filter := MusterFilter.new()
	filter.sort_by = MusterFilter.SortBy[command.by.to_upper()]
	for key: String in command.filter:
		filter.set(key.to_snake_case(), command.filter[key])
	return {names = (await _list.select(filter)).map(func(server: MusterServer) -> String: return server.name)}


func _details(command: Dictionary) -> Dictionary:
	return {details = await _list.details(_server_with(command.id))}


func _join(command: Dictionary) -> Dictionary:
	var server := await _list.find_by_code(command.code)
	return {server = _entry(server)} if server else {server = null}


func _ping(command: Dictionary) -> Dictionary:
	var server := _server_with(command.id)
	await _list.ping([server])
	return {pingMs = server.ping_ms} if server.ping_ms >= 0 else {pingMs = null}


func _discover(command: Dictionary) -> Dictionary:
	var list := MusterList.new()
	await list.discover_lan([command.address])
	list.queue_free()
	return {servers = list.lan_servers.map(_entry)}


func _describe(command: Dictionary) -> Dictionary:
	var label := MusterDescription.new()
	root.add_child(label)
	label.show_description(command.description)
	return {text = label.get_parsed_text()}


func _server_with(id: String) -> MusterServer:
	return _list.servers.filter(func(server: MusterServer) -> bool: return server.id == id)[0]


## Read back from the typed properties, so that the scenarios check those.
func _entry(server: MusterServer) -> Dictionary:
	var entry := {}
	for field in MusterServer.PROPERTIES:
		entry[field] = server.get(MusterServer.PROPERTIES[field])
	return entry
