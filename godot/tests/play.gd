extends SceneTree
## Plays the demo from an exported pack. Its arguments are the marks that `probe` gave, the lines of the route, and
## optionally a folder for pictures.

var failures := 0
var heard: Array[String] = []
var game: Node3D
var player: Node


func _initialize() -> void:
	_run.call_deferred()


func _run() -> void:
	var arguments := OS.get_cmdline_user_args()
	root.size = Vector2i(1920, 1080) if arguments.size() < 3 else root.size
	_expect(not FileAccess.file_exists("res://parcel/film.toml"), "the pack has no source text")
	_expect(not FileAccess.file_exists("res://parcel/models/wren.glb"), "the pack has no source model")
	game = load("res://post_office.tscn").instantiate()
	root.add_child(game)
	player = game.get_node("Scripted")
	player.language = "en"
	await _frames(2)
	await _check_marks(JSON.parse_string(FileAccess.get_file_as_string(arguments[0])), arguments.slice(2))
	if arguments.size() < 3:
		await _check_story(arguments[1].split(","))
		await _check_live_lines()
		await _check_settings()
	game.free()
	# Frames here outrun the mixer, which lets go of a stopped sound in its own time.
	for turn in 10:
		OS.delay_msec(100)
		await process_frame
	quit(failures)


func _check_marks(marks: Array, pictures: PackedStringArray) -> void:
	player.route = ["give"]
	player.blend_in = 0
	player.play()
	player.pause()
	var worst := 0.0
	for mark: Dictionary in marks:
		if not is_equal_approx(player.get_time(), mark.time):
			player.seek(mark.time)
			await _frames(3)
			for folder in pictures:
				root.get_texture().get_image().save_png("%s/%05.2f.png" % [folder, mark.time])
		var skeleton: Skeleton3D = player.get_actor(mark.actor).find_children("*", "Skeleton3D")[0]
		var point := skeleton.global_transform * skeleton.get_bone_global_pose(skeleton.find_bone(mark.node)).origin
		var share := root.get_camera_3d().unproject_position(point) / root.get_visible_rect().size
		worst = maxf(worst, ((share - Vector2(mark.screen[0], mark.screen[1])) * Vector2(1920, 1080)).length())
	print("%d marks, at worst %.4f px" % [marks.size(), worst])
	_expect(marks.size() >= 20 and worst < 0.5, "heads and hands are where probe puts them")
	_expect(player.get_actor("wren") == game.get_node("Wren"), "the game's node plays its actor")
	_expect(player.is_ancestor_of(player.get_actor("odile")), "another is spawned")
	player.route = []
	player.blend_in = 1
	player.stop()
	await player.camera_returned


func _check_story(lines: PackedStringArray) -> void:
	var said := PackedStringArray()
	var voices := {}
	player.line_started.connect(func(id, _who, _text): said.append(id))
	player.sound_started.connect(func(_playing, sound, _position): voices[sound] = true)
	player.options_offered.connect(func(ids, _texts): heard.append("offer " + ",".join(ids)))
	player.option_chosen.connect(func(id): heard.append("choice " + id))
	player.cue.connect(func(name, _strength, data): heard.append("cue %s %s" % [name, data.item]))
	player.finished.connect(func(outcome): heard.append("finished %d" % outcome))
	var camera := root.get_camera_3d()
	_expect(camera == game.get_node("Camera"), "the camera comes back after a stop")
	game.get_node("Wren").position = Vector3(-0.9, 0, -0.3)
	_press(KEY_E)
	await player.options_offered
	await _frames(90)
	_expect(root.get_camera_3d() != camera, "the film has the camera")
	_press(KEY_ENTER)
	await player.option_chosen
	var start := Time.get_ticks_usec()
	await _frames(300)
	var playing := Time.get_ticks_usec() - start
	await player.camera_returned
	start = Time.get_ticks_usec()
	await _frames(300)
	print("%.3f ms a frame with the film, and %.3f without" % [playing / 3e5, (Time.get_ticks_usec() - start) / 3e5])
	_expect(said == lines, "each line comes once: %s" % [said])
	_expect(voices.size() == lines.size(), "each line has its voice")
	_expect(heard == ["offer give,sign", "choice give", "cue delivered clock", "finished 0"], "events come once: %s" % [heard])
	_expect(root.get_camera_3d() == camera, "the camera comes back")
	_expect(game.get_node("Wren/Model/AnimationPlayer").active, "the game's animation comes back")
	_expect(player.get_child_count(true) == 0, "nothing spawned is left")

	heard.clear()
	player.play()
	_press(KEY_ESCAPE)
	await player.options_offered
	_press(KEY_L)
	await _frames(3)
	_expect(root.gui_get_focus_owner().text != "Hand it over", "the options change language in place")
	player.choose("sign")
	await _frames(3)
	_press(KEY_ESCAPE)
	await player.camera_returned
	_expect(heard == ["offer give,sign", "choice sign", "cue delivered clock", "finished 1"], "skipping: %s" % [heard])


func _check_live_lines() -> void:
	var live := game.get_node("Live")
	var subtitles := []
	live.subtitles_changed.connect(func(text): subtitles.append(text))
	var wren: Node3D = game.get_node("Wren")
	wren.position = Vector3(-0.7, 0, 0.6)
	_press(KEY_E)
	await live.camera_returned
	_expect(subtitles.filter(func(text): return text != "") == ["How is the clock?", "Still ticking.", "Loudly."], "live: %s" % [subtitles])
	_expect(wren.position.distance_to(Vector3(-0.7, 0, 0.6)) < 0.05, "a live actor stays where the game has it")
	Input.action_press("ui_left")
	await _frames(30)
	_expect(wren.position.x < -1.0, "the player walks on")


func _check_settings() -> void:
	AudioServer.add_bus()
	AudioServer.set_bus_name(1, "Voice")
	player.theme = Theme.new()
	player.theme.set_font_size("font_size", "ShotlistSubtitle", 77)
	player.anchor = Node3D.new()
	game.add_child(player.anchor)
	player.anchor.position.x = 10
	player.play()
	await player.line_started
	var widest := 0.0
	var hale: Node3D = player.get_actor("hale")
	for frame in 60:
		await process_frame
		for mesh: MeshInstance3D in hale.find_children("*", "MeshInstance3D"):
			var mouth := mesh.find_blend_shape_by_name("viseme_aa")
			widest = maxf(widest, mesh.get_blend_shape_value(mouth) if mouth >= 0 else 0.0)
	var labels := player.find_children("*", "Label", true, false)
	var voices := player.find_children("*", "AudioStreamPlayer", true, false)
	_expect(widest > 0.05, "a speaker's blend shapes move: %.2f" % widest)
	_expect(labels.any(func(label): return label.get_theme_font_size("font_size") == 77), "a theme restyles the subtitles")
	_expect(voices.any(func(voice): return voice.bus == "Voice"), "a voice plays on its bus")
	_expect(absf(hale.position.x - 10.5) < 0.3, "the film plays at its anchor")
	player.stop()
	await player.camera_returned
	# The player must not be freed from within its own signal.
	await _frames(1)


func _press(key: Key) -> void:
	for is_down in [true, false]:
		var event := InputEventKey.new()
		event.keycode = key
		event.pressed = is_down
		root.push_input(event)


func _frames(count: int) -> void:
	for frame in count:
		await process_frame


func _expect(holds: bool, what: String) -> void:
	print("ok   " if holds else "FAIL ", what)
	failures += int(not holds)
