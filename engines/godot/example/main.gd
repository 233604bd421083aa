extends Node
## A menu with the server browser, and a button that hosts. It takes these arguments after "--":
## --master=URL, --port=NUMBER, and --dedicated, which hosts at once and has no player of its own.

const MAX_PLAYERS := 8

var _options := {"--master": "http://127.0.0.1:5001", "--port": "7777"}

@onready var _announcer: MusterAnnouncer = $Announcer
@onready var _browser: MusterBrowser = %Browser


func _ready() -> void:
	for argument in OS.get_cmdline_user_args():
		_options[argument.get_slice("=", 0)] = argument.get_slice("=", 1)
	_browser.masters = [_options["--master"]]
	multiplayer.peer_connected.connect(_count_players.unbind(1))
	multiplayer.peer_disconnected.connect(_count_players.unbind(1))
	multiplayer.connection_failed.connect(_show_menu.bind("The server does not answer."))
	multiplayer.server_disconnected.connect(_show_menu.bind("The server has gone."))
	if "--dedicated" in _options and not _host():
		printerr("UDP port %s is taken, or is no port." % _options["--port"])
		get_tree().quit(1)


func _host() -> bool:
	var port: int = _options["--port"].to_int()
	var peer := ENetMultiplayerPeer.new()
	if not _play(peer, peer.create_server(port, MAX_PLAYERS - _own_players())):
		return false
	_announcer.masters = [_options["--master"]]
	_announcer.port = port
	_announcer.server_name = %ServerName.text
	_announcer.max_players = MAX_PLAYERS
	_count_players()
	_announcer.start()
	return true


func _join(server: MusterServer) -> void:
	var peer := ENetMultiplayerPeer.new()
	_play(peer, peer.create_client(server.address, server.port))


func _play(peer: ENetMultiplayerPeer, error: Error) -> bool:
	if error != OK:
		_show_menu(error_string(error))
		return false
	multiplayer.multiplayer_peer = peer
	$Menu.hide()
	$Arena.visible = _own_players() > 0
	return true


func _own_players() -> int:
	return 0 if "--dedicated" in _options else 1


func _count_players() -> void:
	_announcer.players = multiplayer.get_peers().size() + _own_players()


func _show_menu(notice: String) -> void:
	%Notice.text = notice
	$Arena.hide()
	$Menu.show()
