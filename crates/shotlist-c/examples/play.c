// A game loop in Unreal's axes: it blends into a film around a walking player, prints its events, and blends back.
//
//     play film.toml

#include "shotlist.h"

#include <stdio.h>
#include <stdlib.h>

static ShotlistStatus check(ShotlistStatus status) {
  if (status < 0) {
    fprintf(stderr, "%s\n", shotlist_error());
    exit(2);
  }
  return status;
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fprintf(stderr, "usage: play FILM\n");
    return 2;
  }
  ShotlistHandle film, stage, player;
  check(shotlist_film_open(argv[1], &film));
  check(shotlist_prepare(film, NULL, 0, &stage));
  check(shotlist_player_new(&player));

  ShotlistPose camera = {{-300, 0, 170}, {0, 0, 0, 1}};
  ShotlistView gameplay = SHOTLIST_STRUCT(ShotlistView);
  check(shotlist_pose_from_engine(SHOTLIST_ENGINE_UNREAL, &camera, &gameplay.camera));
  check(shotlist_fov_from_engine(SHOTLIST_ENGINE_UNREAL, 90, 16.0 / 9.0, &gameplay.fov));
  check(shotlist_player_set_gameplay(player, &gameplay));
  check(shotlist_player_start(player, stage, NULL));

  for (int tick = 0;; tick++) {
    double now = tick / 60.0;
    ShotlistPose walker = {{1200 + 140 * now, 300, 90}, {0, 0, 0, 1}};
    check(shotlist_pose_from_engine(SHOTLIST_ENGINE_UNREAL, &walker, &walker));
    check(shotlist_player_report(player, "player", now, &walker));

    ShotlistShowing showing = SHOTLIST_STRUCT(ShotlistShowing);
    check(shotlist_player_update(player, now, NULL, NULL, &showing));
    ShotlistEvent event = SHOTLIST_STRUCT(ShotlistEvent);
    while (check(shotlist_player_poll(player, &event)) == SHOTLIST_STATUS_OK) {
      if (event.kind == SHOTLIST_EVENT_KIND_CUT) printf("%.2f cut %s\n", event.time, event.name);
      if (event.kind == SHOTLIST_EVENT_KIND_CUE) printf("%.2f cue %s\n", event.time, event.name);
      if (event.kind == SHOTLIST_EVENT_KIND_FINISHED) printf("%.2f finished %s\n", event.time, event.name);
    }
    if (!showing.has_camera) break;

    ShotlistView view = SHOTLIST_STRUCT(ShotlistView);
    check(shotlist_player_view(player, &view));
    check(shotlist_pose_to_engine(SHOTLIST_ENGINE_UNREAL, &view.camera, &camera));
  }
  printf("camera back at %.0f %.0f %.0f\n", camera.position[0], camera.position[1], camera.position[2]);

  check(shotlist_free(player));
  check(shotlist_free(stage));
  check(shotlist_free(film));
  return 0;
}
