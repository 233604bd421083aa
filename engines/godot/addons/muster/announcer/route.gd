extends RefCounted
## Decides when to post to one master over one IP family. One post at a time keeps them in order.

const Http := preload("../common/http.gd")
const Json := preload("../common/json.gd")
const Reply := preload("../common/reply.gd")
const Task := preload("../common/task.gd")

const EVENT_GAP_MS := 500
const FIRST_RETRY_MS := 1000
const POST_TIMEOUT_MS := 10_000
const SHUTDOWN_TIMEOUT_MS := 3000
## A master that was down waits three intervals before it drops anyone, so retries must come sooner.
const MAX_RETRY_INTERVALS := 1.5
## The server that still holds this port expires soon, and this one should then take its place quickly.
const NOT_OWNER_RETRY_INTERVALS := 0.25

## The reply to the last post, or null before the first.
var reply: Reply

var _master: String
var _family: IP.Type
var _post: Task
var _event := ""
var _has_change := false
var _failures := 0
var _posted_at_ms := 0
var _due_at_ms := 0
var _not_before_ms := 0


func _init(master: String, family: IP.Type) -> void:
	_master = master
	_family = family


func is_accepted() -> bool:
	return reply and reply.is_success()


## Of several events that wait for one post, the last counts.
func note_change(event: String) -> void:
	_has_change = true
	if event:
		_event = event


func is_due(update_gap_ms: int) -> bool:
	var now_ms := Time.get_ticks_msec()
	if (_post and not _post.is_done) or now_ms < _not_before_ms:
		return false
	var gap_ms := mini(EVENT_GAP_MS, update_gap_ms) if _event else update_gap_ms
	return now_ms >= _due_at_ms or (_has_change and now_ms >= _posted_at_ms + gap_ms)


## Posts once, and gives the signal that brings the reply.
func post(heartbeat: Dictionary, interval_ms: int) -> Signal:
	var event := _event
	_event = ""
	_has_change = false
	_posted_at_ms = Time.get_ticks_msec()
	var body := heartbeat.merged({Event = event}) if event else heartbeat
	_post = Task.start(_send.bind(body, _posted_at_ms + POST_TIMEOUT_MS))
	_post.finished.connect(_plan_next_post.bind(event, interval_ms))
	return _post.finished


## Starts to tell the master, in a task that the game waits for if it quits. Null if nothing was posted.
func shut_down(heartbeat: Dictionary) -> Task:
	if not _post:
		return null
	var task := Task.start(_send_shutdown.bind(heartbeat))
	task.must_finish = true
	_post.must_finish = true
	return task


## Random delays keep servers that started together from always posting together.
func _plan_next_post(latest: Reply, event: String, interval_ms: int) -> void:
	reply = latest
	if is_accepted():
		_failures = 0
		_due_at_ms = _posted_at_ms + int(interval_ms * randf_range(0.8, 1.0))
		return
	if _event.is_empty():
		_event = event
	var intervals := NOT_OWNER_RETRY_INTERVALS if reply.problem().code == "not_owner" else MAX_RETRY_INTERVALS
	var back_off_ms := minf(FIRST_RETRY_MS * pow(2, _failures), interval_ms * intervals)
	var retry_after_ms := reply.retry_after_seconds() * 1000 * randf_range(1.0, 1.2)
	_failures += 1
	_due_at_ms = Time.get_ticks_msec() + int(maxf(back_off_ms * randf_range(0.5, 1.0), retry_after_ms))
	# When the status itself was refused, a changed one need not wait.
	if reply.status not in [400, 413]:
		_not_before_ms = _due_at_ms


func _send_shutdown(task: Task, heartbeat: Dictionary) -> void:
	var deadline_ms := Time.get_ticks_msec() + SHUTDOWN_TIMEOUT_MS
	# A heartbeat that arrived after the shutdown would list the server again.
	while not _post.has_returned and Time.get_ticks_msec() < deadline_ms - SHUTDOWN_TIMEOUT_MS * 0.5:
		OS.delay_msec(Http.POLL_MS)
	_post.is_cancelled = true
	while true:
		var wait_ms := int(_send(task, heartbeat, deadline_ms).retry_after_seconds() * 1000)
		if wait_ms == 0 or Time.get_ticks_msec() + wait_ms >= deadline_ms:
			return
		OS.delay_msec(wait_ms)


func _send(task: Task, heartbeat: Dictionary, deadline_ms: int) -> Reply:
	var http := Http.new(task)
	http.family = _family
	http.deadline_ms = deadline_ms
	http.headers.append("Content-Type: application/json")
	return http.send(_master, "/heartbeat?mend=1", Json.encode(heartbeat))
