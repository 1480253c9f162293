extends Node3D
## Walk up to Hale and talk. The first time it is a scripted scene with a choice, and after that the game gives the lines.

const SPEED := 1.3
const TALKING_DISTANCE := 2.0

var delivered := ""

@onready var wren: CharacterBody3D = $Wren
@onready var scripted: ShotlistPlayer = $Scripted
@onready var live: ShotlistPlayer = $Live


func _ready() -> void:
	for mesh: MeshInstance3D in $Room.find_children("*", "MeshInstance3D"):
		mesh.create_trimesh_collision()
	scripted.cue.connect(func(_name: String, _strength: float, data: Dictionary) -> void: delivered = data.item)
	scripted.prepare()


func _process(_delta: float) -> void:
	var share := maxf(scripted.get_share(), live.get_share())
	$Daylight.light_energy = 0.9 * (1.0 - share)
	$Camera.look_at(wren.position + Vector3.UP)
	if _is_talking():
		$Hint.text = "Tab: next line    Esc: skip    L: language"
	else:
		$Hint.text = "E: talk to Hale" if _is_near() else "Arrow keys: walk up to Hale"


func _physics_process(_delta: float) -> void:
	if _is_talking():
		return
	var input := Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	wren.velocity = Vector3(input.x, 0, input.y) * SPEED
	wren.move_and_slide()
	wren.position.y = 0
	if input:
		wren.rotation.y = lerp_angle(wren.rotation.y, atan2(-input.x, -input.y), 0.2)
	$Wren/Model/AnimationPlayer.play("walk" if input else "idle", 0.2)


func _input(event: InputEvent) -> void:
	if not (event is InputEventKey and event.is_pressed()):
		return
	match event.keycode:
		KEY_E when _is_near() and not _is_talking():
			_talk()
		KEY_TAB:
			scripted.skip_line()
			live.skip_line()
		KEY_ESCAPE:
			scripted.skip()
			live.stop()
		KEY_L:
			scripted.language = "en" if scripted.language == "fr" else "fr"
			scripted.reload()


func _talk() -> void:
	if delivered.is_empty():
		scripted.play()
		return
	live.play()
	for line: Array in [["wren", "How is the %s?" % delivered], ["hale", "Still ticking."], ["odile", "Loudly."]]:
		if live.is_playing():
			live.say(line[0], line[1])
		while live.is_speaking():
			await get_tree().process_frame
	live.stop()


func _is_talking() -> bool:
	return scripted.is_playing() or live.is_playing()


func _is_near() -> bool:
	return wren.position.distance_to($Hale.position) < TALKING_DISTANCE
