// Calls every function of the released header, and prints every field that comes back. It stands for a game that was
// built against the release, so it uses nothing newer. Run it in the folder that holds tour.toml.

#include "shotlist.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OK(call) require((call), #call)
// Declares a pointer to a zeroed struct on the heap, with its size set.
#define NEW(type, name) \
  type *name = calloc(1, sizeof(type)); \
  name->size = sizeof(type)
// These print a struct's field as a number, an array of numbers, or text.
#define N(from, field) numbers(#field, &(double){(from)->field}, 1)
#define A(from, field) numbers(#field, (from)->field, sizeof((from)->field) / sizeof(double))
#define T(from, field) printf(" %s=\"%s\"", #field, (from)->field)

static void require(ShotlistStatus status, const char *call) {
  if (status == SHOTLIST_STATUS_OK) return;
  fprintf(stderr, "%s gave %d: %s\n", call, status, shotlist_error());
  exit(1);
}

static void numbers(const char *name, const double *values, size_t count) {
  printf(" %s=", name);
  for (size_t index = 0; index < count; index++) printf(index ? ",%.9g" : "%.9g", values[index] + 0.0);
}

static void line(const char *title) { printf("\n%s:", title); }

static void print_view(const ShotlistView *view) {
  line("view"), A(view, camera.position), A(view, camera.rotation), N(view, fov), N(view, focal), N(view, aspect);
  N(view, f_number), N(view, focus), N(view, shutter), N(view, exposure), N(view, near_clip);
}

static void convert_axes(void) {
  const ShotlistPose pose = {{1, 2, 3}, {0.1, 0.3, 0.3, 0.9}};
  for (uint32_t engine = SHOTLIST_ENGINE_UNITY; engine <= SHOTLIST_ENGINE_GODOT; engine++) {
    struct {
      ShotlistPose to, from;
      double direction[3], scale[3], length, fov_to, fov_from;
    } got;
    OK(shotlist_pose_to_engine(engine, &pose, &got.to));
    OK(shotlist_pose_from_engine(engine, &pose, &got.from));
    OK(shotlist_direction_to_engine(engine, pose.position, got.direction));
    OK(shotlist_scale_to_engine(engine, pose.position, got.scale));
    OK(shotlist_length_to_engine(engine, 2.5, &got.length));
    OK(shotlist_fov_to_engine(engine, 40, 2, &got.fov_to));
    OK(shotlist_fov_from_engine(engine, 40, 2, &got.fov_from));
    line("axes"), A(&got, to.position), A(&got, to.rotation), A(&got, from.position), A(&got, from.rotation);
    A(&got, direction), A(&got, scale), N(&got, length), N(&got, fov_to), N(&got, fov_from);
  }
}

static bool read_text(void *user, const char *path, const uint8_t **bytes, size_t *length) {
  *bytes = user;
  *length = strlen(user);
  return strcmp(path, "pack/film.toml") == 0;
}

static void load_and_fail(void) {
  char text[] = "format = 1\nshots = [{ name = 'only', length = 3 }]";
  ShotlistHandle film;
  double time;
  OK(shotlist_film_load("pack/film.toml", read_text, text, &film));
  OK(shotlist_film_time(film, "only.end - 12f", &time));
  line("loaded"), numbers("time", &time, 1);
  line("errors");
  printf(" %d", shotlist_film_time(film, NULL, &time));
  printf(" %d", shotlist_film_time(film, "soon", &time));
  printf(" %d", shotlist_film_find(film, SHOTLIST_LIST_ACTORS, "nobody", &(uint32_t){0}));
  OK(shotlist_free(film));
  printf(" %d", shotlist_free(film));
  printf(" %d", shotlist_film_parse("format = ", &film));
  printf(" has_message=%d has_version=%d", *shotlist_error() != 0, *shotlist_version() != 0);
}

static void describe_film(ShotlistHandle film) {
  NEW(ShotlistFilmInfo, info);
  OK(shotlist_film_info(film, info));
  line("film"), T(info, title), N(info, length), N(info, fps), N(info, aspect), N(info, frame_count);
  for (uint32_t list = SHOTLIST_LIST_SHOTS; list <= SHOTLIST_LIST_LANGUAGES; list++) {
    uint32_t count, found;
    const char *name;
    OK(shotlist_film_count(film, list, &count));
    line("names");
    for (uint32_t index = 0; index < count; index++) {
      OK(shotlist_film_name(film, list, index, &name));
      OK(shotlist_film_find(film, list, name, &found));
      printf(" %s=%u", name, found);
    }
  }
  NEW(ShotlistShot, shot);
  OK(shotlist_film_shot(film, 1, shot));
  line("shot"), T(shot, name), N(shot, start), N(shot, end);
  NEW(ShotlistViewport, viewport);
  OK(shotlist_film_viewport(film, 800, 600, 35, viewport));
  line("viewport"), A(viewport, frame), A(viewport, picture), N(viewport, fov);
}

static void describe_scene(ShotlistHandle frame, const ShotlistFrameInfo *info) {
  NEW(ShotlistView, view);
  OK(shotlist_frame_view(frame, view));
  print_view(view);
  NEW(ShotlistActor, actor);
  for (uint32_t index = 0; shotlist_frame_actor(frame, index, actor) == SHOTLIST_STATUS_OK; index++) {
    line("actor"), N(actor, visible), N(actor, held), N(actor, live), N(actor, rig), A(actor, pose.position);
    A(actor, pose.rotation), A(actor, scale), N(actor, squeeze), N(actor, in_front), A(actor, screen), N(actor, range);
    A(actor, color), A(actor, emission), N(actor, opacity), N(actor, metallic), N(actor, roughness);
  }
  NEW(ShotlistLight, light);
  for (uint32_t index = 0; index < info->light_count; index++) {
    OK(shotlist_frame_light(frame, index, light));
    line("light"), N(light, actor), N(light, sun), N(light, shadows), N(light, rig_only), A(light, place);
    A(light, color), N(light, intensity), N(light, disc);
  }
  NEW(ShotlistSky, sky);
  OK(shotlist_frame_sky(frame, sky));
  line("sky"), A(sky, zenith), A(sky, horizon), A(sky, ground), N(sky, ambient), N(sky, stars), N(sky, bloom);
  NEW(ShotlistClip, clip);
  OK(shotlist_frame_clip(frame, 0, clip));
  line("clip"), N(clip, actor), T(clip, name), N(clip, time), N(clip, weight);
  NEW(ShotlistSound, sound);
  OK(shotlist_frame_sound(frame, 0, sound));
  line("sound"), N(sound, id), T(sound, name), T(sound, file), T(sound, bus), N(sound, looped), N(sound, position);
  N(sound, gain);
  double signal;
  OK(shotlist_frame_signal(frame, 0, &signal));
  line("signal"), numbers("value", &signal, 1);
}

static void describe_overlays(ShotlistHandle frame, const ShotlistFrameInfo *info) {
  NEW(ShotlistEffect, effect);
  for (uint32_t index = 0; shotlist_frame_effect(frame, index, effect) == SHOTLIST_STATUS_OK; index++) {
    line("effect"), N(effect, actor), N(effect, value), N(effect, has_screen), N(effect, has_color);
    A(effect, screen), A(effect, color);
  }
  NEW(ShotlistTitle, title);
  OK(shotlist_frame_title(frame, 0, title));
  line("title"), N(title, align), T(title, text), T(title, label), T(title, role), T(title, font), A(title, screen);
  N(title, opacity), N(title, height), N(title, label_height), N(title, label_rise), N(title, tracking);
  A(title, color);
  NEW(ShotlistSubtitle, subtitle);
  OK(shotlist_frame_subtitle(frame, 0, subtitle));
  line("subtitle"), N(subtitle, language), T(subtitle, text), T(subtitle, speaker);
  NEW(ShotlistVisorMark, mark);
  for (uint32_t index = 0; index < info->visor_mark_count; index++) {
    OK(shotlist_frame_visor_mark(frame, index, mark));
    line("mark"), N(mark, ring), A(mark, screen), N(mark, extent), N(mark, thickness), N(mark, angle), A(mark, color);
    N(mark, opacity);
  }
}

static void describe_frame(ShotlistHandle stage) {
  ShotlistHandle frame;
  OK(shotlist_frame_new(stage, &frame));
  OK(shotlist_sample(frame, 1.25));
  NEW(ShotlistFrameInfo, info);
  OK(shotlist_frame_info(frame, info));
  line("frame"), N(info, shot), N(info, time), N(info, transmission), N(info, dissolve), N(info, light_count);
  N(info, clip_count), N(info, sound_count), N(info, subtitle_count), N(info, visor_mark_count);
  describe_scene(frame, info);
  describe_overlays(frame, info);
}

static double raycast(void *user, const double *from, const double *to, uint32_t subject) {
  return subject == 3 && from[2] < to[2] ? *(double *)user : -1;
}

// Moves the game's clock on by a quarter of a second, and prints what the player then asks for.
static void update(ShotlistHandle player, const char *title) {
  static double now = 0, wall = 6;
  now += 0.25;
  NEW(ShotlistShowing, showing);
  OK(shotlist_player_update(player, now, raycast, &wall, showing));
  line(title), N(showing, has_camera), N(showing, cut), N(showing, busy), N(showing, share);
  NEW(ShotlistFrameInfo, info);
  if (shotlist_frame_info(player, info) == SHOTLIST_STATUS_OK) N(info, time);
  NEW(ShotlistView, view);
  if (shotlist_player_view(player, view) == SHOTLIST_STATUS_OK) A(view, camera.position), N(view, fov);
  NEW(ShotlistEvent, event);
  while (shotlist_player_poll(player, event) == SHOTLIST_STATUS_OK) {
    line("  event"), N(event, kind), T(event, name), N(event, time), N(event, strength), N(event, shot);
    N(event, actor);
  }
}

static void play(ShotlistHandle stage) {
  ShotlistHandle player;
  OK(shotlist_player_new(&player));
  NEW(ShotlistView, game);
  *game = (ShotlistView){game->size, {{-1, 3, 2}, {0, 0, 0, 1}}, 60, 0, 2, 8, 5, 0.02, -1, 0.3};
  OK(shotlist_player_set_gameplay(player, game));
  OK(shotlist_player_report(player, "player", 0, &(ShotlistPose){{2, 1, -10}, {0, 0, 0, 1}}));
  NEW(ShotlistReel, reel);
  *reel = (ShotlistReel){reel->size, SHOTLIST_AT_END_FINISH, NULL, 0.5, 0.75, "gate"};
  OK(shotlist_player_start(player, stage, reel));
  update(player, "start"), update(player, "blend in");
  NEW(ShotlistView, view);
  OK(shotlist_player_view(player, view));
  print_view(view);

  OK(shotlist_player_pause(player)), update(player, "pause");
  OK(shotlist_player_step(player, 10)), update(player, "step");
  OK(shotlist_player_resume(player)), OK(shotlist_player_set_rate(player, 2)), update(player, "resume");
  OK(shotlist_player_vanish(player, "player")), OK(shotlist_player_seek(player, 1.1)), update(player, "seek");
  OK(shotlist_player_skip(player)), update(player, "skip"), update(player, "blend out");
  const char *take;
  OK(shotlist_player_take(player, &take));
  line("take"), printf(" is_a_take=%d", strstr(take, "take_format") != NULL);

  *reel = (ShotlistReel){reel->size, SHOTLIST_AT_END_LOOP, "second", -1, -1, NULL};
  OK(shotlist_player_stack(player, stage, reel));
  for (int count = 0; count < 5; count++) update(player, "loop");
  OK(shotlist_player_stop(player)), update(player, "stop");
  OK(shotlist_player_start(player, stage, NULL)), update(player, "restart");
  OK(shotlist_player_abandon(player)), update(player, "abandon");
}

int main(void) {
  printf("tour");
  convert_axes();
  load_and_fail();

  ShotlistHandle film, stage;
  OK(shotlist_film_open("tour.toml", &film));
  describe_film(film);
  // The second landmark is found only if the library steps through the array by the caller's size.
  ShotlistLandmark landmarks[] = {
      {sizeof(ShotlistLandmark), "unused", {{9, 9, 9}, {0, 0, 0, 0}}, 0},
      {sizeof(ShotlistLandmark), "gate", {{-1, 1, -8}, {0, 0.6, 0, 0.8}}, 3},
  };
  OK(shotlist_prepare(film, landmarks, 2, &stage));
  const char *warnings;
  OK(shotlist_stage_warnings(stage, &warnings));
  line("stage"), printf(" warnings=\"%s\"", warnings);
  describe_frame(stage);
  play(stage);
  printf("\n");
  return 0;
}
