extends AnimationPlayer
## The game's own animation. The demo's models have no clips, so this makes an idle and a walk from their skeletons.


func _ready() -> void:
	var skeleton: Skeleton3D = get_parent().find_children("*", "Skeleton3D")[0]
	var library := AnimationLibrary.new()
	library.add_animation("idle", _swinging(skeleton, 0.0))
	library.add_animation("walk", _swinging(skeleton, 0.45))
	add_animation_library("", library)
	play("idle")


func _swinging(skeleton: Skeleton3D, radians: float) -> Animation:
	var clip := Animation.new()
	clip.loop_mode = Animation.LOOP_LINEAR
	for limb: Array in [["thigh.L", 1], ["thigh.R", -1], ["upperarm.L", -1], ["upperarm.R", 1]]:
		var bone := skeleton.find_bone(limb[0])
		var rest := skeleton.get_bone_global_rest(bone)
		var along := skeleton.get_bone_global_rest(skeleton.get_bone_children(bone)[0]).origin - rest.origin
		var hanging := Basis(Quaternion(along.normalized(), Vector3(0.2 * along.normalized().x, -1, 0).normalized()))
		var to_parent := skeleton.get_bone_global_rest(skeleton.get_bone_parent(bone)).basis.inverse()
		var track := clip.add_track(Animation.TYPE_ROTATION_3D)
		clip.track_set_path(track, "%s:%s" % [get_parent().get_path_to(skeleton), limb[0]])
		for key in 8:
			var swing := Basis(Vector3.RIGHT, limb[1] * radians * sin(TAU * key / 8))
			clip.rotation_track_insert_key(track, key / 8.0, (to_parent * swing * hanging * rest.basis).get_rotation_quaternion())
	return clip
