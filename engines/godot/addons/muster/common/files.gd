extends RefCounted
## Writes the kit's files.


## Replaces a file in one step, so that a crash or a second process never leaves half of it.
static func replace(path: String, bytes: PackedByteArray) -> Error:
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	var temporary := "%s.%d-%d.tmp" % [path, OS.get_process_id(), OS.get_thread_caller_id()]
	var file := FileAccess.open(temporary, FileAccess.WRITE)
	if not file:
		return FileAccess.get_open_error()
	FileAccess.set_unix_permissions(temporary, FileAccess.UNIX_READ_OWNER | FileAccess.UNIX_WRITE_OWNER)
	var is_written := file.store_buffer(bytes)
	file.close()
	var error := DirAccess.rename_absolute(temporary, path) if is_written else ERR_FILE_CANT_WRITE
	if error != OK:
		DirAccess.remove_absolute(temporary)
	return error
