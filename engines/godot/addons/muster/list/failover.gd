extends RefCounted
## Asks masters in turn, without waiting for a silent one to time out. Freeing it cancels the slower ones.

const Task := preload("../common/task.gd")

## Gives the results in their order of arrival, so a good one is the last.
signal finished(results: Array)

## How long a master has to itself before the next is asked too: while silent, and once it is sending.
const SILENT_HEAD_START_MS := 400
const SENDING_HEAD_START_MS := 5000

var _waiting: Array
var _ask: Callable
var _is_good: Callable
var _running: Array[Task] = []
var _results := []
var _started_at_ms := 0
var _frame := (Engine.get_main_loop() as SceneTree).process_frame


## Runs [param ask] with a task and a master, until [param is_good] likes a result.
func _init(masters: Array, ask: Callable, is_good: Callable) -> void:
	_waiting = masters.duplicate()
	_ask = ask
	_is_good = is_good
	_frame.connect(_advance)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		for task in _running:
			task.is_cancelled = true


func _advance() -> void:
	for task: Task in _running.filter(func(task: Task) -> bool: return task.is_done):
		_running.erase(task)
		_results.append(task.result)
		if _is_good.call(task.result):
			_finish()
			return
	var is_sending := _running.any(func(task: Task) -> bool: return task.has_reply)
	var head_start_ms := SENDING_HEAD_START_MS if is_sending else SILENT_HEAD_START_MS
	if _waiting and (_running.is_empty() or Time.get_ticks_msec() >= _started_at_ms + head_start_ms):
		_running.append(Task.start(_ask.bind(_waiting.pop_front())))
		_started_at_ms = Time.get_ticks_msec()
	if _running.is_empty():
		_finish()


func _finish() -> void:
	_frame.disconnect(_advance)
	finished.emit(_results)
