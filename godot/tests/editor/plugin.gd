@tool
extends EditorPlugin
## Scrubs the demo, saves it meanwhile, and then saves a file that the film includes: first well, and then badly.

var failures := 0


func _enter_tree() -> void:
	_run.call_deferred()


func _run() -> void:
	await _until(func(): return not EditorInterface.get_resource_filesystem().is_scanning())
	EditorInterface.open_scene_from_path("res://post_office.tscn")
	await _until(func(): return EditorInterface.get_edited_scene_root() != null)
	var scene := EditorInterface.get_edited_scene_root()
	var wren: Node3D = scene.get_node("Wren")
	var home := wren.position
	EditorInterface.edit_node(scene.get_node("Scripted"))
	var slider: Slider = EditorInterface.get_base_control().find_child("ShotlistTime", true, false)
	await _until(func(): return slider.max_value != 100)
	slider.value = 11
	await _until(func(): return wren.position.distance_to(Vector3(-0.9, 0, -0.3)) < 0.05)
	for picture in OS.get_cmdline_user_args():
		await get_tree().create_timer(3).timeout
		get_viewport().get_texture().get_image().save_png(picture)
	EditorInterface.save_scene()
	var saved: Node3D = ResourceLoader.load("res://post_office.tscn", "", ResourceLoader.CACHE_MODE_IGNORE).instantiate()
	failures += int(not saved.get_node("Wren").position.is_equal_approx(home))
	saved.free()

	var hale: Node3D = scene.get_node("Hale")
	_replace("res://parcel/cast.toml", "[0.5, 0, 0.1]", "[0.75, 0, 0.1]")
	await _until(func(): return is_equal_approx(hale.position.x, 0.75))
	EditorInterface.edit_node(scene)
	await _until(func(): return wren.position.is_equal_approx(home) and is_equal_approx(hale.position.x, 0.5))
	_replace("res://parcel/cast.toml", "seated", "seatd")
	await EditorInterface.get_resource_filesystem().resources_reimported
	print("editor: %d failures" % failures)
	get_tree().quit(failures)


func _replace(path: String, old: String, new: String) -> void:
	var text := FileAccess.get_file_as_string(path).replace(old, new)
	FileAccess.open(path, FileAccess.WRITE).store_string(text)


func _until(holds: Callable) -> void:
	var deadline := Time.get_ticks_msec() + 60000
	while not holds.call():
		if Time.get_ticks_msec() > deadline:
			failures += 1
			push_error("it never happened: %s" % [get_stack()])
			return
		await get_tree().process_frame
