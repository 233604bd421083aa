extends SceneTree
## Opens the server browser on the master at the last argument, and prints the longest frame of each step.

const REFRESHES := 5
const BROWSER := preload("res://addons/muster/browser/server_browser.tscn")

var _master := OS.get_cmdline_user_args()[-1]
var _longest := {}
var _step := ""
var _frame_at_ms := 0.0
var _queued_ms := 0.0


func _initialize() -> void:
	# With no cap on the rate, the next frame begins as soon as this one is over.
	Engine.max_fps = 0
	OS.low_processor_usage_mode_sleep_usec = 1000
	root.size = Vector2i(1152, 648)
	process_frame.connect(_on_frame)

	var browser := await _open("load")
	await browser.list.refreshed
	await _settle()
	var count := browser.shown.size()
	_step = "refresh"
	for _round in REFRESHES:
		await browser.list.refresh()
		await _settle()
	_step = "search, sort and turn pages"
	for text: String in ["k", "ka", ""]:
		browser.get_node("%Search").text_changed.emit(text)
		await _settle()
	for column in 2:
		browser.get_node("%Table").column_title_clicked.emit(column, MOUSE_BUTTON_LEFT)
		await _settle()
		browser.get_node("%Next").pressed.emit()
		await _settle()
	_step = "close"
	browser.queue_free()
	await _settle()
	browser = await _open("load the saved list, then the master's")
	await browser.list.refreshed
	await _settle()

	_step = "bare"
	var request := HTTPRequest.new()
	root.add_child(request)
	request.request(_master + "/list.json")
	var reply: Array = await request.request_completed
	JSON.parse_string(reply[3].get_string_from_utf8())
	await _settle()
	print("result ", JSON.stringify({count = count, longest = _longest}, "", false))
	quit()


## Building the controls is left out of the figures, since it is the same with no list.
func _open(step: String) -> MusterBrowser:
	_step = ""
	var browser: MusterBrowser = BROWSER.instantiate()
	browser.masters = [_master]
	browser.lan = false
	browser.refresh_seconds = 600
	browser.process_mode = Node.PROCESS_MODE_DISABLED
	root.add_child(browser)
	await _settle()
	browser.process_mode = Node.PROCESS_MODE_ALWAYS
	_step = step
	return browser


## Waits until the kit's threads are idle, and then long enough for every row of the page.
func _settle() -> void:
	await create_timer(0.1).timeout
	while MusterList.Task._running:
		await process_frame
	await create_timer(0.2).timeout


## A frame is held for as long as the main thread works or is blocked. On a busy machine it also waits for a core.
func _on_frame() -> void:
	var now_ms := 0.0
	var queued_ms := -1.0
	# The two clocks must be read with no wait for a core between them.
	while queued_ms != _read_queued_ms():
		queued_ms = _read_queued_ms()
		now_ms = Time.get_ticks_usec() / 1000.0
	if _step:
		var longest: Dictionary = _longest.get_or_add(_step, {heldMs = 0.0, wallMs = 0.0})
		longest.wallMs = maxf(longest.wallMs, now_ms - _frame_at_ms)
		longest.heldMs = maxf(longest.heldMs, now_ms - _frame_at_ms - (queued_ms - _queued_ms))
	_frame_at_ms = now_ms
	_queued_ms = queued_ms


func _read_queued_ms() -> float:
	return FileAccess.open("/proc/thread-self/schedstat", FileAccess.READ).get_line().split_floats(" ")[1] / 1e6
