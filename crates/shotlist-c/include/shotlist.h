// Shotlist: a cutscene director for games. Generated from the Rust source by cbindgen; do not edit.
//
// - Every call returns a ShotlistStatus. After an error, shotlist_error() says what went wrong.
// - A handle is a number that is never used twice. Give it back with shotlist_free(), in any order.
// - A struct whose first field is `size` may grow in later releases. Set that field first, with SHOTLIST_STRUCT.
// - Text is UTF-8 and ends in NUL. Text that you are given lasts as long as the handle that gave it.
// - Films and stages may be used from many threads at once; a frame or a player, from one at a time.
// - Axes are right-handed with +Y up, and things face -Z. Units are metres, degrees and seconds. A mark is [x, y] as
//   shares of the frame from its top left. Colours are linear.

#ifndef SHOTLIST_H
#define SHOTLIST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A zeroed struct with its size set: ShotlistActor actor = SHOTLIST_STRUCT(ShotlistActor);
#ifdef __cplusplus
#define SHOTLIST_STRUCT(type) ([] { type blank{}; blank.size = sizeof(type); return blank; }())
#else
#define SHOTLIST_STRUCT(type) ((type){.size = sizeof(type)})
#endif

// How a call went. Errors are negative.
enum ShotlistStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  SHOTLIST_STATUS_OK = 0,
  // Not an error: there are no more events, or there is nothing of that kind to give.
  SHOTLIST_STATUS_EMPTY = 1,
  // A pointer that is needed is null.
  SHOTLIST_STATUS_NULL_POINTER = -1,
  // A handle is 0, has been freed, or is of the wrong kind.
  SHOTLIST_STATUS_BAD_HANDLE = -2,
  // A number, index, size or text is not one that the call can use.
  SHOTLIST_STATUS_BAD_ARGUMENT = -3,
  // The film has errors, or a file cannot be read.
  SHOTLIST_STATUS_BAD_FILM = -4,
  // There is nothing of that name, or the player has nothing to show.
  SHOTLIST_STATUS_NOT_FOUND = -5,
  // The player's queue is full.
  SHOTLIST_STATUS_QUEUE_FULL = -6,
  // The frame or player is in use: by another thread, or by the call that called you back.
  SHOTLIST_STATUS_BUSY = -7,
  // A bug in Shotlist. Free the handle that was in use.
  SHOTLIST_STATUS_INTERNAL = -8,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ShotlistStatus ShotlistStatus;
#else
typedef int32_t ShotlistStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Kinds of event.
enum ShotlistEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // A shot starts.
  SHOTLIST_EVENT_KIND_CUT,
  SHOTLIST_EVENT_KIND_CUE,
  // A marker on a path is passed.
  SHOTLIST_EVENT_KIND_MARKER,
  // The film's end is reached: on every lap, if it loops.
  SHOTLIST_EVENT_KIND_END,
  // The game must hold this actor still.
  SHOTLIST_EVENT_KIND_HOLD,
  // The game may move this actor again.
  SHOTLIST_EVENT_KIND_RELEASE,
  // A live actor has not been reported, or has vanished.
  SHOTLIST_EVENT_KIND_MISSING,
  // The player is done with a film. One of these four comes for each film that it starts.
  SHOTLIST_EVENT_KIND_FINISHED,
  SHOTLIST_EVENT_KIND_SKIPPED,
  SHOTLIST_EVENT_KIND_STOPPED,
  SHOTLIST_EVENT_KIND_ABANDONED,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ShotlistEventKind ShotlistEventKind;
#else
typedef uint32_t ShotlistEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A film's lists of names.
enum ShotlistList
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  SHOTLIST_LIST_SHOTS,
  SHOTLIST_LIST_ACTORS,
  SHOTLIST_LIST_SIGNALS,
  SHOTLIST_LIST_EFFECTS,
  SHOTLIST_LIST_TITLES,
  SHOTLIST_LIST_CUES,
  SHOTLIST_LIST_CLIPS,
  SHOTLIST_LIST_LANGUAGES,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ShotlistList ShotlistList;
#else
typedef uint32_t ShotlistList;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Engines whose axes and units Shotlist can convert to. In each, a converted camera or actor faces the engine's own
// forward.
enum ShotlistEngine
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Left-handed: +X right, +Y up, +Z forward. Metres, and a vertical field of view.
  SHOTLIST_ENGINE_UNITY,
  // Left-handed: +X forward, +Y right, +Z up. Centimetres, and a horizontal field of view.
  SHOTLIST_ENGINE_UNREAL,
  // As Shotlist: +X right, +Y up, -Z forward. Metres, and a vertical field of view.
  SHOTLIST_ENGINE_GODOT,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ShotlistEngine ShotlistEngine;
#else
typedef uint32_t ShotlistEngine;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a film does at its end.
enum ShotlistAtEnd
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  SHOTLIST_AT_END_FINISH,
  SHOTLIST_AT_END_HOLD,
  SHOTLIST_AT_END_LOOP,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ShotlistAtEnd ShotlistAtEnd;
#else
typedef uint32_t ShotlistAtEnd;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The kinds of event that only shotlist_player_next() gives.
enum ShotlistStoryKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // A line starts. Its name is the line's id.
  SHOTLIST_STORY_KIND_LINE = 100,
  // A choice is waiting. Its name is the id of the line that asks.
  SHOTLIST_STORY_KIND_OFFER,
  // A choice is made. Its name is the id of the option.
  SHOTLIST_STORY_KIND_CHOICE,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ShotlistStoryKind ShotlistStoryKind;
#else
typedef uint32_t ShotlistStoryKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Kinds of ShotlistChange.
enum ShotlistChangeKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Make an object for an actor that you have none for: see shotlist_frame_body().
  SHOTLIST_CHANGE_KIND_SPAWN,
  // Remove that object.
  SHOTLIST_CHANGE_KIND_REMOVE,
  // Show or hide the actor's object, as shotlist_frame_actor() has it. Move and scale it too, unless it is `live`
  // and the object is your own.
  SHOTLIST_CHANGE_KIND_PLACE,
  // Put shotlist_frame_pose() on its model.
  SHOTLIST_CHANGE_KIND_POSE,
  // The same, but only which nodes show. Your own animation moves them.
  SHOTLIST_CHANGE_KIND_HIDE_NODES,
  // Hold your object still, and let it move again.
  SHOTLIST_CHANGE_KIND_HOLD,
  SHOTLIST_CHANGE_KIND_FREE,
  // Give your object its own scale, visibility and animation back, and leave it where it is.
  SHOTLIST_CHANGE_KIND_RESTORE,
  // Start a sound at its `position`.
  SHOTLIST_CHANGE_KIND_START_SOUND,
  // Set its `gain` and `rate`, and resume it if it is paused.
  SHOTLIST_CHANGE_KIND_PLAY_SOUND,
  SHOTLIST_CHANGE_KIND_PAUSE_SOUND,
  SHOTLIST_CHANGE_KIND_STOP_SOUND,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ShotlistChangeKind ShotlistChangeKind;
#else
typedef uint32_t ShotlistChangeKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

typedef struct ShotlistPose {
  double position[3];
  // A quaternion: x, y, z, w.
  double rotation[4];
} ShotlistPose;

// A film, stage, frame or player. 0 is never a handle.
typedef uint64_t ShotlistHandle;

// What never changes in an actor.
typedef struct ShotlistRole {
  uint32_t size;
  // The actor that it is a part of, or -1.
  int32_t owner;
  // The landmark that it takes its place from, or null. Pass that to shotlist_prepare().
  const char *landmark;
  // Whether the game moves it, and so must report it.
  bool live;
  bool character;
  // Whether it is the level that the film plays in, which the game has already.
  bool place;
} ShotlistRole;

// What an actor is drawn as in one frame. A shot may change it.
typedef struct ShotlistBody {
  uint32_t size;
  // The actor that carries it, or -1. Its pose is in the world all the same.
  int32_t parent;
  // Actors of one film that look alike have the same id. It is -1 for a point, which has nothing to draw.
  int32_t id;
  // Its model's file, or null for a shape, whose triangles shotlist_frame_mesh() gives.
  const char *file;
  // The pose of the model or the shape in the actor's axes. Most models face +Z, and this turns them round.
  struct ShotlistPose mount;
  uint32_t node_count;
  uint32_t morph_count;
} ShotlistBody;

// A shape's triangles, anticlockwise from outside. The arrays last as long as the handle that gave them.
typedef struct ShotlistMesh {
  uint32_t size;
  uint32_t vertex_count;
  uint32_t triangle_count;
  // Whether it is a sheet, to be drawn from both sides.
  bool double_sided;
  // Three numbers for each vertex, three more, and two.
  const float *positions;
  const float *normals;
  const float *uvs;
  // Three indices for each triangle.
  const uint32_t *triangles;
} ShotlistMesh;

// A node of a model, or one of its morph targets.
typedef struct ShotlistPart {
  uint32_t size;
  // A node's parent, or -1; the node that a morph target belongs to.
  int32_t parent;
  // As its file has it. Several may share one.
  const char *name;
} ShotlistPart;

// A node's place in its parent, in the model's own axes and units.
typedef struct ShotlistNodePose {
  uint32_t size;
  bool visible;
  struct ShotlistPose pose;
  double scale[3];
} ShotlistNodePose;

typedef struct ShotlistStoryEvent {
  uint32_t size;
  // A ShotlistEventKind or a ShotlistStoryKind. Pass over any that you do not know.
  uint32_t kind;
  const char *name;
  double time;
  double strength;
  uint32_t shot;
  // The actor that it concerns, or -1.
  int32_t actor;
  // How many items shotlist_player_datum() has for it.
  uint32_t data_count;
  // The stage that you started or stacked, whose event this is. `shot` and `actor` are indices into its lists.
  ShotlistHandle stage;
} ShotlistStoryEvent;

// One item of a cue's `data`.
typedef struct ShotlistDatum {
  uint32_t size;
  bool is_text;
  const char *name;
  // Its value as text, whatever its kind.
  const char *text;
  // A number; 1 or 0 for a flag; 0 for text.
  double number;
} ShotlistDatum;

// Where a conversation has got to.
typedef struct ShotlistTalk {
  uint32_t size;
  // How many options are on offer: 0 unless a choice is waiting.
  uint32_t option_count;
  // The seconds until that choice makes itself, or -1.
  double seconds_left;
  // Whether a line is being said, or one that you gave is about to be.
  bool speaking;
} ShotlistTalk;

typedef struct ShotlistOption {
  uint32_t size;
  const char *id;
  // Plain text, never markup.
  const char *text;
} ShotlistOption;

// A line for a live scene. All but `text` may be null or 0.
typedef struct ShotlistLine {
  uint32_t size;
  // Whether it goes on after its words, until the next line or shotlist_player_hush().
  bool until_told;
  // Null for a voice with no body.
  const char *who;
  const char *to;
  const char *text;
  const char *id;
  // A file, or an id of your own, to list among the frame's sounds. It needs `seconds`.
  const char *voice;
  // How long it lasts. By default, as long as its words would take to say.
  double seconds;
} ShotlistLine;

// Points `*bytes` and `*length` at a file's contents, or returns false if there is no such file. Shotlist copies them
// before it calls again or returns.
typedef bool (*ShotlistReader)(void *user, const char *path, const uint8_t **bytes, size_t *length);

typedef struct ShotlistFilmInfo {
  uint32_t size;
  const char *title;
  double length;
  double fps;
  // The frame's width over its height.
  double aspect;
  int64_t frame_count;
} ShotlistFilmInfo;

// A shot, which plays from `start` up to `end`.
typedef struct ShotlistShot {
  uint32_t size;
  const char *name;
  double start;
  double end;
} ShotlistShot;

// Where a film lands on a display, by its own `fit`. Rectangles are left, top, width and height, in pixels.
typedef struct ShotlistViewport {
  uint32_t size;
  // The authored frame, which marks are shares of. It may overhang the display.
  double frame[4];
  // The part of the display that shows the scene. The rest is black.
  double picture[4];
  // The vertical field of view for a camera that fills `picture`.
  double fov;
} ShotlistViewport;

// An instant of a film, with the lengths of the lists that change from one to the next.
typedef struct ShotlistFrameInfo {
  uint32_t size;
  uint32_t shot;
  double time;
  // The share of the scene's light that the visor lets through.
  double transmission;
  // How much of the picture is still the previous shot's last image.
  double dissolve;
  uint32_t light_count;
  uint32_t clip_count;
  // It is 0 while a player is paused, or playing backwards.
  uint32_t sound_count;
  uint32_t subtitle_count;
  uint32_t visor_mark_count;
} ShotlistFrameInfo;

// A camera with its lens. In one that you supply, only `camera` and `fov` are needed: other zeros take defaults.
typedef struct ShotlistView {
  uint32_t size;
  struct ShotlistPose camera;
  // The vertical field of view of the film's frame.
  double fov;
  // Millimetres, on a gauge 24 mm high. It follows from `fov`.
  double focal;
  double aspect;
  double f_number;
  // The depth that is sharp; 0 is infinity.
  double focus;
  // How long the shutter is open.
  double shutter;
  // Stops by which to brighten the picture.
  double exposure;
  double near_clip;
} ShotlistView;

typedef struct ShotlistActor {
  uint32_t size;
  bool visible;
  // Whether the game must hold it still.
  bool held;
  // Whether the game moves it in this shot, so that `pose` is not to be applied.
  bool live;
  // Whether it rides the camera, as hands do.
  bool rig;
  struct ShotlistPose pose;
  double scale[3];
  // Lens compensation: a further scale about its origin along the camera's X and Y.
  double squeeze;
  // Whether it is in front of the camera, and so has a `screen` mark.
  bool in_front;
  double screen[2];
  // Its distance from the lens.
  double range;
  double color[3];
  double emission[3];
  double opacity;
  double metallic;
  double roughness;
} ShotlistActor;

typedef struct ShotlistLight {
  uint32_t size;
  // The actor that carries it; -1 for the key and the fill.
  int32_t actor;
  // Whether it is parallel light from far away, rather than a point.
  bool sun;
  bool shadows;
  // Whether it lights only the actors that ride the camera.
  bool rig_only;
  // A point light's position, or the unit direction towards a sun.
  double place[3];
  double color[3];
  // At 1, white paper that faces it is full white; for a point light, from one metre away.
  double intensity;
  // The angular radius of a sun's disc in the sky; 0 for none.
  double disc;
} ShotlistLight;

// A spot light's beam. It fades smoothly from the inner angle to the outer.
typedef struct ShotlistCone {
  uint32_t size;
  // The unit direction in which it shines.
  double direction[3];
  // Degrees from that direction.
  double inner;
  double outer;
} ShotlistCone;

typedef struct ShotlistSky {
  uint32_t size;
  double zenith[3];
  double horizon[3];
  double ground[3];
  // How strongly those colours light the scene.
  double ambient;
  // 0 is none, and 1 a clear night.
  double stars;
  // 0 is none, and 1 the usual amount.
  double bloom;
} ShotlistSky;

// An animation clip. Set its time and weight each frame; do not let it run by itself.
typedef struct ShotlistClip {
  uint32_t size;
  uint32_t actor;
  const char *name;
  // Seconds into the clip.
  double time;
  // Its share of the pose. What an actor's weights leave of 1 is its rest pose.
  double weight;
} ShotlistClip;

// A sound that should be playing. Start it when its `id` first appears, and stop it when that is gone.
typedef struct ShotlistSound {
  uint32_t size;
  // The same for as long as this playing of it lasts.
  uint32_t id;
  const char *name;
  const char *file;
  // "music", "voice" or "effect".
  const char *bus;
  bool looped;
  // Seconds into the file.
  double position;
  // Linear, with fades applied.
  double gain;
} ShotlistSound;

// One thing for an engine to do.
typedef struct ShotlistChange {
  uint32_t size;
  // A ShotlistChangeKind. Pass over any that you do not know.
  uint32_t kind;
  // An actor's index, or a number for one playing of a sound.
  uint32_t id;
  bool looped;
  // The stage that you started or stacked. Objects of one that has ended are removed before the next one's are made.
  ShotlistHandle stage;
  // The actor's name, or the sound's file or id. It is null for a sound that pauses or stops.
  const char *name;
  // "music", "voice" or "effect", for a sound that starts or plays on.
  const char *bus;
  double position;
  double gain;
  double rate;
} ShotlistChange;

// What lies over the picture, faded by the film's share of it.
typedef struct ShotlistLook {
  uint32_t size;
  // Whether the film has a sky of its own to show.
  bool has_sky;
  // The subtitles in the film's language, as plain text. It is empty if there are none.
  const char *subtitles;
  // Whiteout and blackout together: a colour to lay over the picture, and its opacity.
  double fade_color[3];
  double fade;
  // Stops by which to brighten the picture.
  double stops;
  // The part of the display between the bars: left, top, width and height.
  double opening[4];
  // The vertical field of view for a camera that fills the whole display, with the bars painted over it.
  double fov;
} ShotlistLook;

// How to play a film. All zeros plays the whole of it as it is written.
typedef struct ShotlistReel {
  uint32_t size;
  // A ShotlistAtEnd.
  uint32_t at_end;
  // The one shot to play, or null.
  const char *shot;
  // Seconds of blend from and to the game's camera. 0 is as the film says, and a negative number is a cut.
  double blend_in;
  double blend_out;
  // An actor for those blends to swing around, or null.
  const char *around;
} ShotlistReel;

typedef struct ShotlistEffect {
  uint32_t size;
  // The actor that it is tied to, or -1.
  int32_t actor;
  // Its drive: 0 unless it is staged.
  double value;
  bool has_screen;
  bool has_color;
  double screen[2];
  double color[3];
} ShotlistEffect;

// Text over the picture. It is plain text, never markup. Heights are of capitals, as shares of the frame's height.
typedef struct ShotlistTitle {
  uint32_t size;
  // Which part of it is on the mark: -1 its left end, 0 its middle, 1 its right end.
  int32_t align;
  const char *text;
  // A small line above the text. This, `role` and `font` are empty if the film gives none.
  const char *label;
  // A name to style it by.
  const char *role;
  const char *font;
  double screen[2];
  // 0 while it is hidden.
  double opacity;
  double height;
  double label_height;
  // From the middle of the first line up to the middle of the label.
  double label_rise;
  // Extra space between letters, in ems.
  double tracking;
  double color[3];
} ShotlistTitle;

typedef struct ShotlistSubtitle {
  uint32_t size;
  // An index into SHOTLIST_LIST_LANGUAGES.
  uint32_t language;
  // Plain text, never markup.
  const char *text;
  // Empty if the film names none.
  const char *speaker;
} ShotlistSubtitle;

// A flat mark on the visor. Sizes are shares of the frame's height.
typedef struct ShotlistVisorMark {
  uint32_t size;
  // Whether it is a circle's outline, rather than a filled rectangle.
  bool ring;
  double screen[2];
  // A rectangle's length, or a ring's radius.
  double extent;
  double thickness;
  // The direction of a rectangle's length, anticlockwise from the right.
  double angle;
  double color[3];
  double opacity;
} ShotlistVisorMark;

// For `keep_in_view` and live lines: the distance from `from` towards `to`, three numbers each, to the first obstacle
// other than the actor `subject`; negative if there is none.
typedef double (*ShotlistRaycast)(void *user, const double *from, const double *to, uint32_t subject);

// What an update asks of the game.
typedef struct ShotlistShowing {
  uint32_t size;
  // Whether to put shotlist_player_view() on the camera. The last such view is the game's own, given back.
  bool has_camera;
  // Whether this picture does not follow from the last. Reset motion blur and temporal anti-aliasing.
  bool cut;
  // Whether a film is playing, paused or holding. A blend back to the game does not count.
  bool busy;
  // The film's share of the view: between 0 and 1 during a blend from or to the game.
  double share;
} ShotlistShowing;

typedef struct ShotlistEvent {
  uint32_t size;
  ShotlistEventKind kind;
  // The shot's, cue's, marker's or actor's name; for an ending, the film's title.
  const char *name;
  // The film time at which it was due.
  double time;
  // A cue entry's strength; otherwise 1.
  double strength;
  uint32_t shot;
  // The actor that it concerns, or -1.
  int32_t actor;
} ShotlistEvent;

typedef struct ShotlistPlayerInfo {
  uint32_t size;
  // How many films are in the queue, the playing one included.
  uint32_t queued;
  bool paused;
  double rate;
  // The stage that you started or stacked, and that it now shows; 0 before any. Indices of actors change with it.
  ShotlistHandle stage;
} ShotlistPlayerInfo;

// A shot made on the spot, among a stage's actors and paths.
typedef struct ShotlistQuickShot {
  uint32_t size;
  uint32_t hold_count;
  // The path that the camera travels, or else the actor that it stands at. Give one of the two.
  const char *path;
  const char *station;
  // The actors that it looks at and rides along with, or null.
  const char *look_at;
  const char *ride;
  // The names of the actors or groups to hold still.
  const char *const *hold;
  double seconds;
} ShotlistQuickShot;

// Something in the game that an actor takes its place from, with `world = "name"`.
typedef struct ShotlistLandmark {
  uint32_t size;
  const char *name;
  // A rotation of all zeros keeps the film's aim.
  struct ShotlistPose pose;
  // Its longest side, or a sphere's diameter; 0 keeps the film's size.
  double extent;
} ShotlistLandmark;

// One of a model's clips or bones.
typedef struct ShotlistMeasuredPart {
  uint32_t size;
  const char *name;
  // A clip's length.
  double seconds;
  // A bone's pose in the model, at rest.
  struct ShotlistPose pose;
} ShotlistMeasuredPart;

// What a host knows of a sound or a model. Shotlist copies it before it calls again.
typedef struct ShotlistMeasurement {
  uint32_t size;
  // Whether it is a model that is asked about, or else a sound. Shotlist sets this and `size`.
  bool is_model;
  // A sound's length.
  double seconds;
  // A model's least and greatest corner, in its own axes.
  double low[3];
  double high[3];
  const struct ShotlistMeasuredPart *clips;
  const struct ShotlistMeasuredPart *bones;
  uint32_t clip_count;
  uint32_t bone_count;
} ShotlistMeasurement;

// Fills in `out` for a file or an id of your own, or returns false to leave it to Shotlist.
typedef bool (*ShotlistMeasurer)(void *user, const char *name, struct ShotlistMeasurement *out);

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// A pose in a ShotlistEngine's axes and units. Here and below, `out` may be the same as `given`.
ShotlistStatus shotlist_pose_to_engine(uint32_t engine, const struct ShotlistPose *given, struct ShotlistPose *out);

// An engine's pose in Shotlist's axes and units: for the game's camera, live actors and landmarks.
ShotlistStatus shotlist_pose_from_engine(uint32_t engine, const struct ShotlistPose *given, struct ShotlistPose *out);

// A direction, three numbers, in an engine's axes. Its length is kept; for a point, use shotlist_length_to_engine() too.
ShotlistStatus shotlist_direction_to_engine(uint32_t engine,
                                            const double *given,
                                            double *out);

// A scale, three numbers, along an engine's axes.
ShotlistStatus shotlist_scale_to_engine(uint32_t engine, const double *given, double *out);

// Metres in an engine's units: for focus, the near clip and ranges.
ShotlistStatus shotlist_length_to_engine(uint32_t engine, double metres, double *out);

// A vertical field of view as an engine's camera takes it, for a picture of the given aspect.
ShotlistStatus shotlist_fov_to_engine(uint32_t engine, double fov, double aspect, double *out);

// An engine's field of view as a vertical one.
ShotlistStatus shotlist_fov_from_engine(uint32_t engine, double fov, double aspect, double *out);

// An actor, by its index in SHOTLIST_LIST_ACTORS. A stage will do for `film`.
ShotlistStatus shotlist_film_role(ShotlistHandle film, uint32_t index, struct ShotlistRole *out);

ShotlistStatus shotlist_frame_body(ShotlistHandle frame, uint32_t actor, struct ShotlistBody *out);

// The mesh of an actor whose body is a shape.
ShotlistStatus shotlist_frame_mesh(ShotlistHandle frame, uint32_t actor, struct ShotlistMesh *out);

// One of the `node_count` nodes of an actor's model. Those of a glTF file are in its own order.
ShotlistStatus shotlist_frame_node(ShotlistHandle frame, uint32_t actor, uint32_t index, struct ShotlistPart *out);

// One of its `morph_count` morph targets. They are in the order of their nodes, and then in their mesh's.
ShotlistStatus shotlist_frame_morph(ShotlistHandle frame, uint32_t actor, uint32_t index, struct ShotlistPart *out);

// An actor's whole pose: its clips, layers, actions, gaze, lips and `hide`. Put it on your model in place of playing
// clips. Set the `size` of the first of `nodes`. `morphs` gets a weight for each target, and may be null if `morph_capacity` is 0.
ShotlistStatus shotlist_frame_pose(ShotlistHandle frame,
                                   uint32_t actor,
                                   struct ShotlistNodePose *nodes,
                                   uint32_t node_capacity,
                                   double *morphs,
                                   uint32_t morph_capacity);

// What last went wrong on this thread, for a person to read. It lasts until this thread's next error.
const char *shotlist_error(void);

// The library's version, such as "0.1.0".
const char *shotlist_version(void);

// As shotlist_player_poll(), which it stands in for, but with lines, choices and the data of cues.
ShotlistStatus shotlist_player_next(ShotlistHandle player, struct ShotlistStoryEvent *out);

// An item of the event that shotlist_player_next() gave last.
ShotlistStatus shotlist_player_datum(ShotlistHandle player, uint32_t index, struct ShotlistDatum *out);

ShotlistStatus shotlist_player_talk(ShotlistHandle player, struct ShotlistTalk *out);

// One of the `option_count` options that are on offer.
ShotlistStatus shotlist_player_option(ShotlistHandle player, uint32_t index, struct ShotlistOption *out);

// Takes an option by its id. The scene goes on from the last update, with a cut.
ShotlistStatus shotlist_player_choose(ShotlistHandle player, const char *option);

// Jumps to the next line, or else to the next choice or the end. Story cues on the way still fire.
ShotlistStatus shotlist_player_skip_line(ShotlistHandle player);

// Gives a film with `live = true` its next line. The next update frames it, with that update's `raycast`.
ShotlistStatus shotlist_player_say(ShotlistHandle player, const struct ShotlistLine *line);

// Stops the live line that is being said.
ShotlistStatus shotlist_player_hush(ShotlistHandle player);

// Makes a handle for the stage that a player is showing. After a choice or a live line, shots and titles are
// numbered as in that stage, and not as in the one that was started.
ShotlistStatus shotlist_player_stage(ShotlistHandle player, ShotlistHandle *out);

// Loads a film and its includes from disk, or a cooked one if its name ends in `.shotlist`. The error names each file,
// line and cause.
ShotlistStatus shotlist_film_open(const char *path, ShotlistHandle *out);

// Loads a film that is all in one text.
ShotlistStatus shotlist_film_parse(const char *toml, ShotlistHandle *out);

// Loads a film from an archive or an engine's own file system. `read` is called now for its text files, and within
// each shotlist_prepare() of this film for its models and sounds. For a cooked film it is called only now.
ShotlistStatus shotlist_film_load(const char *path, ShotlistReader read, void *user, ShotlistHandle *out);

// Makes a copy of a film in which one of its `[characters]` plays an actor. The copy keeps the film's other options.
ShotlistStatus shotlist_film_cast(ShotlistHandle film, const char *actor, const char *character, ShotlistHandle *out);

// Makes a copy of a film that plays in one of its languages. `voice_language` is that of its voices and its timing, or
// null for the same one. The copy keeps the film's other options.
ShotlistStatus shotlist_film_in_language(ShotlistHandle film,
                                         const char *language,
                                         const char *voice_language,
                                         ShotlistHandle *out);

// Makes a copy of a film in which its next choice is made in advance. The copy keeps the film's other options.
ShotlistStatus shotlist_film_choose(ShotlistHandle film, const char *option, ShotlistHandle *out);

// The same, with a parameter set. `value` is read as text, a number or a flag, as the film has declared it.
ShotlistStatus shotlist_film_param(ShotlistHandle film, const char *name, const char *value, ShotlistHandle *out);

// The same, in one of its `places`.
ShotlistStatus shotlist_film_in_place(ShotlistHandle film, const char *place, ShotlistHandle *out);

// Makes a copy of a film or a stage with its origin at a point of the world, turned `yaw` degrees about Y. For a
// stage that costs nothing, but one with `world` actors or a place must be anchored before it is prepared.
ShotlistStatus shotlist_film_anchor(ShotlistHandle film, double x, double y, double z, double yaw, ShotlistHandle *out);

// Describes a film. Here and in the calls that follow, a stage will do for `film`. Only a stage knows the
// times that depend on actions and markers.
ShotlistStatus shotlist_film_info(ShotlistHandle film, struct ShotlistFilmInfo *out);

// Reads a time as a film writes it: "1.5", "36f", a timecode, "fire.3" or "chase.end - 2f".
ShotlistStatus shotlist_film_time(ShotlistHandle film, const char *time, double *out);

// The length of a ShotlistList.
ShotlistStatus shotlist_film_count(ShotlistHandle film, uint32_t list, uint32_t *out);

// A name from a ShotlistList.
ShotlistStatus shotlist_film_name(ShotlistHandle film, uint32_t list, uint32_t index, const char **out);

// A name's index in a ShotlistList. It searches, so look names up once and keep the indices.
ShotlistStatus shotlist_film_find(ShotlistHandle film, uint32_t list, const char *name, uint32_t *out);

ShotlistStatus shotlist_film_shot(ShotlistHandle film, uint32_t index, struct ShotlistShot *out);

// Lays a film on a display, given the `fov` of the lens to be shown.
ShotlistStatus shotlist_film_viewport(ShotlistHandle film,
                                      uint32_t width,
                                      uint32_t height,
                                      double fov,
                                      struct ShotlistViewport *out);

// Describes a frame. In every shotlist_frame_ call that reads, a player will do for `frame`: it gives what its last
// update showed.
ShotlistStatus shotlist_frame_info(ShotlistHandle frame, struct ShotlistFrameInfo *out);

// The camera and lens, after shake, kick and blend.
ShotlistStatus shotlist_frame_view(ShotlistHandle frame, struct ShotlistView *out);

// An actor, by its index in SHOTLIST_LIST_ACTORS.
ShotlistStatus shotlist_frame_actor(ShotlistHandle frame, uint32_t index, struct ShotlistActor *out);

// Every actor at once, which is far quicker for a crowd. Set the `size` of the first of `out`.
ShotlistStatus shotlist_frame_actors(ShotlistHandle frame, struct ShotlistActor *out, uint32_t capacity);

// A signal's value, by its index in SHOTLIST_LIST_SIGNALS.
ShotlistStatus shotlist_frame_signal(ShotlistHandle frame, uint32_t index, double *out);

// One of the `light_count` lights that are on.
ShotlistStatus shotlist_frame_light(ShotlistHandle frame, uint32_t index, struct ShotlistLight *out);

// The beam of one of those lights, or SHOTLIST_STATUS_EMPTY if it is not a spot light.
ShotlistStatus shotlist_frame_light_cone(ShotlistHandle frame, uint32_t index, struct ShotlistCone *out);

ShotlistStatus shotlist_frame_sky(ShotlistHandle frame, struct ShotlistSky *out);

// One of the `clip_count` clips that are playing.
ShotlistStatus shotlist_frame_clip(ShotlistHandle frame, uint32_t index, struct ShotlistClip *out);

// One of the `sound_count` sounds that are playing.
ShotlistStatus shotlist_frame_sound(ShotlistHandle frame, uint32_t index, struct ShotlistSound *out);

// How fast one of those sounds plays: a player's rate, times the `speed` of the shot if it is an effect.
ShotlistStatus shotlist_frame_sound_rate(ShotlistHandle frame, uint32_t index, double *out);

// Frees a film, stage, frame or player. Whatever was made from it lives on.
ShotlistStatus shotlist_free(ShotlistHandle handle);

// Says whether the game has an object of its own for an actor or a landmark, in the films that start from now on.
ShotlistStatus shotlist_player_bind(ShotlistHandle player, const char *name, bool is_bound);

// Takes the next thing that the last update asks of the engine, or returns SHOTLIST_STATUS_EMPTY. Take them all after
// each update.
ShotlistStatus shotlist_player_change(ShotlistHandle player, struct ShotlistChange *out);

// Describes the last update, for a display of some size.
ShotlistStatus shotlist_player_look(ShotlistHandle player, uint32_t width, uint32_t height, struct ShotlistLook *out);

// Goes over to an edited version of the film that is playing, at the same moment and past the same choices. It fires
// nothing, and empties the queue. `how` may be null.
ShotlistStatus shotlist_player_reload(ShotlistHandle player, ShotlistHandle stage, const struct ShotlistReel *how);

// An effect, by its index in SHOTLIST_LIST_EFFECTS.
ShotlistStatus shotlist_frame_effect(ShotlistHandle frame, uint32_t index, struct ShotlistEffect *out);

// A title, by its index in SHOTLIST_LIST_TITLES.
ShotlistStatus shotlist_frame_title(ShotlistHandle frame, uint32_t index, struct ShotlistTitle *out);

// One of the `subtitle_count` subtitles that are showing, in every language.
ShotlistStatus shotlist_frame_subtitle(ShotlistHandle frame, uint32_t index, struct ShotlistSubtitle *out);

// One of the `visor_mark_count` marks.
ShotlistStatus shotlist_frame_visor_mark(ShotlistHandle frame, uint32_t index, struct ShotlistVisorMark *out);

// Makes a player: a queue of films, a playhead, and a log of events.
ShotlistStatus shotlist_player_new(ShotlistHandle *out);

// Stops whatever is playing, empties the queue, and plays a stage from the next update. `how` may be null.
ShotlistStatus shotlist_player_start(ShotlistHandle player, ShotlistHandle stage, const struct ShotlistReel *how);

// Plays a stage after those in the queue. `how` may be null.
ShotlistStatus shotlist_player_stack(ShotlistHandle player, ShotlistHandle stage, const struct ShotlistReel *how);

// Ends the film where it is, empties the queue, and gives the camera back.
ShotlistStatus shotlist_player_stop(ShotlistHandle player);

// Jumps to the next choice, or else to the end of the whole queue. Story cues that have not yet fired do.
ShotlistStatus shotlist_player_skip(ShotlistHandle player);

// Stops without giving the camera back, for when the game's world has been replaced.
ShotlistStatus shotlist_player_abandon(ShotlistHandle player);

ShotlistStatus shotlist_player_pause(ShotlistHandle player);

ShotlistStatus shotlist_player_resume(ShotlistHandle player);

// Pauses, and moves by whole frames, firing what it passes.
ShotlistStatus shotlist_player_step(ShotlistHandle player, int32_t frames);

// Jumps to a film time. It fires nothing.
ShotlistStatus shotlist_player_seek(ShotlistHandle player, double time);

// Sets the speed: 1 is normal, and negative is backwards.
ShotlistStatus shotlist_player_set_rate(ShotlistHandle player, double rate);

// Tells the player the game's own camera, to blend from and to: before starting, and at every update if it moves.
ShotlistStatus shotlist_player_set_gameplay(ShotlistHandle player, const struct ShotlistView *view);

// Tells the player where a live actor was at a time on the game's clock. Reports may come at any rate.
ShotlistStatus shotlist_player_report(ShotlistHandle player,
                                      const char *actor,
                                      double now,
                                      const struct ShotlistPose *pose);

// Tells the player that a live actor is gone. It stays where it was last reported.
ShotlistStatus shotlist_player_vanish(ShotlistHandle player, const char *actor);

// Moves to the game's render time `now`. Call it once for each picture, then poll. `raycast` may be null.
ShotlistStatus shotlist_player_update(ShotlistHandle player,
                                      double now,
                                      ShotlistRaycast raycast,
                                      void *user,
                                      struct ShotlistShowing *out);

// The camera and lens that the last update asked for.
ShotlistStatus shotlist_player_view(ShotlistHandle player, struct ShotlistView *out);

// Takes the oldest event, or returns SHOTLIST_STATUS_EMPTY. It passes over lines and choices, which
// shotlist_player_next() gives too.
ShotlistStatus shotlist_player_poll(ShotlistHandle player, struct ShotlistEvent *out);

// The take of the current or last film as TOML: what the game reported, for the command line to replay.
// Each different text is kept until the player is freed, so use shotlist_player_copy_take() to ask often.
ShotlistStatus shotlist_player_take(ShotlistHandle player, const char **out);

ShotlistStatus shotlist_player_info(ShotlistHandle player, struct ShotlistPlayerInfo *out);

// If the last event said that a film was finished or skipped, and another followed at once, makes a frame that holds
// the state that it ended in. No update shows that. Otherwise it returns SHOTLIST_STATUS_EMPTY.
ShotlistStatus shotlist_player_ending(ShotlistHandle player, ShotlistHandle *out);

// As shotlist_film_viewport(), for the last update's view. In a blend from or to the game, the bars slide.
ShotlistStatus shotlist_player_viewport(ShotlistHandle player,
                                        uint32_t width,
                                        uint32_t height,
                                        struct ShotlistViewport *out);

// Writes the bytes that the take needs, with its NUL, to `needed`, and copies it to `buffer` if `capacity` is enough.
ShotlistStatus shotlist_player_copy_take(ShotlistHandle player, char *buffer, size_t capacity, size_t *needed);

// Stacks a quick shot. It has the stage's lens, lights and overlays, and none of its cues, titles or sound. It costs as
// much as loading the film does. `how` may be null.
ShotlistStatus shotlist_player_stack_quick(ShotlistHandle player,
                                           ShotlistHandle stage,
                                           const struct ShotlistQuickShot *shot,
                                           const struct ShotlistReel *how);

// Reads the world once, measures the film's models and sounds, and makes a stage that can be sampled or played.
// `landmarks` may be null if `count` is 0.
ShotlistStatus shotlist_prepare(ShotlistHandle film,
                                const struct ShotlistLandmark *landmarks,
                                uint32_t count,
                                ShotlistHandle *out);

// The same, but `measure` is asked first about each model and sound, within this call. It may be null.
ShotlistStatus shotlist_prepare_measured(ShotlistHandle film,
                                         const struct ShotlistLandmark *landmarks,
                                         uint32_t count,
                                         ShotlistMeasurer measure,
                                         void *user,
                                         ShotlistHandle *out);

// What preparing carried on without, such as a missing sound, for a person to read. It is empty if all was well.
ShotlistStatus shotlist_stage_warnings(ShotlistHandle stage, const char **out);

// Makes a frame to sample a stage into. It starts at time 0.
ShotlistStatus shotlist_frame_new(ShotlistHandle stage, ShotlistHandle *out);

// Moves a frame to any time of its film. It has no memory of earlier calls, and allocates nothing.
ShotlistStatus shotlist_sample(ShotlistHandle frame, double time);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* SHOTLIST_H */
