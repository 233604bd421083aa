extends SceneTree
## Plays the example through its own controls. It hosts with --host, and joins by --code. Otherwise it
## types --search, prints the one row that is left, and joins that. It searches the LAN only with --lan,
## and --screenshot=FILE saves the browser as it looks with the first row selected.


func _initialize() -> void:
	var options := {}
	for argument in OS.get_cmdline_user_args():
		options[argument.get_slice("=", 0)] = argument.get_slice("=", 1)
	var main: Node = load("res://example/main.tscn").instantiate()
	var browser: MusterBrowser = main.get_node("%Browser")
	browser.lan = "--lan" in options
	browser.refresh_seconds = 1
	root.add_child(main)
	await process_frame
	if "--host" in options:
		main.get_node("%Host").pressed.emit()
		return
	if "--code" in options:
		browser.get_node("%Code").text_submitted.emit(options["--code"])
	else:
		await _pick_from_list(browser, options)
	await get_multiplayer().connected_to_server
	print("joined")
	await _until(func() -> bool: return main.get_node("Arena").places.size() == 2)
	print("sees another player")


func _pick_from_list(browser: MusterBrowser, options: Dictionary) -> void:
	var table: Tree = browser.get_node("%Table")
	var rows := table.get_root()
	var is_measured := func(row: TreeItem) -> bool: return row.get_text(4) != "–"
	await _until(func() -> bool: return browser.shown and rows.get_child_count() == browser.shown.size())
	await _until(func() -> bool: return rows.get_children().all(is_measured))
	print("rows: %d" % rows.get_child_count())
	if "--screenshot" in options:
		rows.get_first_child().select(0)
		await create_timer(0.5).timeout
		root.get_texture().get_image().get_region(browser.get_rect()).save_png(options["--screenshot"])

	var search: LineEdit = browser.get_node("%Search")
	search.text = options["--search"]
	search.text_changed.emit(search.text)
	await _until(func() -> bool: return rows.get_child_count() == 1)
	await process_frame
	print("row: ", " | ".join(range(table.columns).map(rows.get_first_child().get_text)))
	rows.get_first_child().select(0)
	browser.get_node("%Join").pressed.emit()


func _until(condition: Callable) -> void:
	while not condition.call():
		await process_frame
