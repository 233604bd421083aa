extends RefCounted
## Runs a function on a thread of its own, so that waiting and parsing never hold a frame.

const Task := preload("task.gd")

## Gives what the function returned. It is emitted on the main thread.
signal finished(result: Variant)

## Every task is held here until it is done, whatever becomes of the node that started it.
static var _running: Array[Task] = []
## A thread can take longer than a frame to give its memory back, so the next task joins it.
static var _unjoined: Array[Thread] = []

var result: Variant
## Whether the function has returned. Unlike [member is_done], another thread may read this.
var has_returned := false
## Whether [signal finished] has been emitted.
var is_done := false
## The function reads this whenever it waits, and then returns early.
var is_cancelled := false
## The function sets this once a master has begun to reply.
var has_reply := false
## Whether the game waits for this task when it quits. Other tasks are cancelled.
var must_finish := false

var _thread := Thread.new()


## Calls [param work] with the task as its first argument.
static func start(work: Callable) -> Task:
	var root := (Engine.get_main_loop() as SceneTree).root
	# The root leaves the tree last, so this also covers tasks that nodes start as the game quits.
	if not root.tree_exiting.is_connected(_join_all):
		root.tree_exiting.connect(_join_all)
	var task := Task.new()
	_running.append(task)
	task._thread.start(task._run.bind(work, work.get_object(), _unjoined), Thread.PRIORITY_LOW)
	_unjoined = []
	return task


static func _join_all() -> void:
	for task in _running:
		if not task.must_finish:
			task.is_cancelled = true
		_unjoined.append(task._thread)
	_join(_unjoined)
	_running.clear()


static func _join(threads: Array[Thread]) -> void:
	for thread in threads:
		thread.wait_to_finish()
	threads.clear()


## A Callable does not keep its object alive, so the object is passed along too.
func _run(work: Callable, _object: Object, earlier: Array[Thread]) -> void:
	_join(earlier)
	result = work.call(self)
	has_returned = true
	_finish.call_deferred()


func _finish() -> void:
	if not _thread.is_started():
		return
	_unjoined.append(_thread)
	is_done = true
	finished.emit(result)
	_running.erase(self)
