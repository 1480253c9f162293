"""Plays a film through ctypes, skips it part of the way through, and prints what happens.

python3 play.py target/release/libshotlist_c.so film.toml
"""

import ctypes
import sys
from ctypes import byref, c_bool, c_char_p, c_double, c_int32, c_uint32, c_uint64

OK = 0
KINDS = "cut cue marker end hold release missing finished skipped stopped abandoned".split()


class Sized(ctypes.Structure):
    """A struct whose first field is its own size."""

    def __init__(self) -> None:
        super().__init__(ctypes.sizeof(self))


class Pose(ctypes.Structure):
    _fields_ = [("position", c_double * 3), ("rotation", c_double * 4)]


class View(Sized):
    LENS = "fov focal aspect f_number focus shutter exposure near_clip".split()
    _fields_ = [("size", c_uint32), ("camera", Pose), *((name, c_double) for name in LENS)]


class Showing(Sized):
    _fields_ = [("size", c_uint32), ("has_camera", c_bool), ("cut", c_bool), ("busy", c_bool), ("share", c_double)]


class Event(Sized):
    _fields_ = [
        ("size", c_uint32),
        ("kind", c_uint32),
        ("name", c_char_p),
        ("time", c_double),
        ("strength", c_double),
        ("shot", c_uint32),
        ("actor", c_int32),
    ]


class Shotlist:
    """The library, with its errors as exceptions."""

    def __init__(self, path: str) -> None:
        self.library = ctypes.CDLL(path)
        self.library.shotlist_error.restype = c_char_p

    def __call__(self, name: str, *arguments: object) -> int:
        status: int = getattr(self.library, f"shotlist_{name}")(*arguments)
        if status < 0:
            raise RuntimeError(self.library.shotlist_error().decode())
        return status


def play(shotlist: Shotlist, path: str) -> None:
    film, stage, player = c_uint64(), c_uint64(), c_uint64()
    shotlist("film_open", path.encode(), byref(film))
    shotlist("prepare", film, None, 0, byref(stage))
    shotlist("player_new", byref(player))
    shotlist("player_start", player, stage, None)

    showing, view, event = Showing(), View(), Event()
    for tick in range(61):
        now = c_double(tick / 60)
        shotlist("player_report", player, b"player", now, byref(Pose((3, 0.9, -12), (0, 0, 0, 1))))
        if tick == 60:
            shotlist("player_skip", player)
        shotlist("player_update", player, now, None, None, byref(showing))
        if showing.cut and showing.has_camera:
            shotlist("player_view", player, byref(view))
            print(f"lens {view.fov:g} at {list(view.camera.position)}")
        while shotlist("player_poll", player, byref(event)) == OK:
            print(f"{event.time:.2f} {KINDS[event.kind]} {event.name.decode()}")

    for handle in (player, stage, film):
        shotlist("free", handle)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    try:
        play(Shotlist(sys.argv[1]), sys.argv[2])
    except RuntimeError as error:
        sys.exit(str(error))
