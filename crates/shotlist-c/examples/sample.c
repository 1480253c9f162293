// Prints every frame of a film, one a line, with each number in hexadecimal so that no bit is lost.
//
//     sample film.toml

#include "shotlist.h"

#include <stdio.h>
#include <stdlib.h>

static void check(ShotlistStatus status) {
  if (status < 0) {
    fprintf(stderr, "%s\n", shotlist_error());
    exit(2);
  }
}

static void print(const double *numbers, int count) {
  for (int index = 0; index < count; index++) printf(" %a", numbers[index]);
}

static uint32_t count(ShotlistHandle film, ShotlistList list) {
  uint32_t length;
  check(shotlist_film_count(film, list, &length));
  return length;
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fprintf(stderr, "usage: sample FILM\n");
    return 2;
  }
  ShotlistHandle film, stage, frame;
  check(shotlist_film_open(argv[1], &film));
  check(shotlist_prepare(film, NULL, 0, &stage));
  check(shotlist_frame_new(stage, &frame));

  ShotlistFilmInfo info = SHOTLIST_STRUCT(ShotlistFilmInfo);
  check(shotlist_film_info(stage, &info));
  uint32_t actors = count(stage, SHOTLIST_LIST_ACTORS);
  uint32_t signals = count(stage, SHOTLIST_LIST_SIGNALS);
  uint32_t effects = count(stage, SHOTLIST_LIST_EFFECTS);

  for (int64_t number = 0; number < info.frame_count; number++) {
    check(shotlist_sample(frame, (double)number / info.fps));

    ShotlistView view = SHOTLIST_STRUCT(ShotlistView);
    check(shotlist_frame_view(frame, &view));
    print(view.camera.position, 3);
    print(view.camera.rotation, 4);
    print(&view.fov, 1);
    print(&view.focal, 1);

    for (uint32_t index = 0; index < actors; index++) {
      ShotlistActor actor = SHOTLIST_STRUCT(ShotlistActor);
      check(shotlist_frame_actor(frame, index, &actor));
      print(actor.pose.position, 3);
      print(actor.pose.rotation, 4);
      print(&actor.range, 1);
      if (actor.in_front) print(actor.screen, 2);
    }
    for (uint32_t index = 0; index < signals; index++) {
      double value;
      check(shotlist_frame_signal(frame, index, &value));
      print(&value, 1);
    }
    for (uint32_t index = 0; index < effects; index++) {
      ShotlistEffect effect = SHOTLIST_STRUCT(ShotlistEffect);
      check(shotlist_frame_effect(frame, index, &effect));
      print(&effect.value, 1);
    }
    printf("\n");
  }

  check(shotlist_free(frame));
  check(shotlist_free(stage));
  check(shotlist_free(film));
  return 0;
}
