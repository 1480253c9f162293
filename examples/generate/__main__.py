"""Makes the examples' models and sounds: `python3 examples/generate [models|sounds]`.

It needs NumPy, and ffmpeg for the sounds. Everything is seeded, so a second run changes nothing.
"""

import sys
from pathlib import Path

import harbour
import noises
import people
import post_office
import robots
import score
from audio import save

EXAMPLES = Path(__file__).resolve().parent.parent


def make_models() -> None:
    folder = EXAMPLES / "dialogue/models"
    folder.mkdir(parents=True, exist_ok=True)
    for make in [robots.otto, robots.pip, *harbour.MODELS]:
        (folder / f"{make.__name__}.glb").write_bytes(make().to_bytes())
    folder = EXAMPLES / "parcel/models"
    folder.mkdir(parents=True, exist_ok=True)
    for make in [people.hale, people.odile, people.wren, post_office.room, post_office.stool, post_office.parcel]:
        (folder / f"{make.__name__}.glb").write_bytes(make().to_bytes())
    (EXAMPLES.parent / "crates/shotlist-cli/src/new/figure.glb").write_bytes(people.figure().to_bytes())


def make_sounds() -> None:
    save(EXAMPLES / "flyby/score.ogg", score.flyby())
    for make in [noises.breath, noises.shot, noises.click, noises.tear]:
        save(EXAMPLES / f"visor/{make.__name__}.ogg", make())
    folder = EXAMPLES / "dialogue/sounds"
    for make in [noises.sea, noises.step, noises.lamp, noises.horn, score.waltz]:
        save(folder / f"{make.__name__}.ogg", make())
    for name, voice in noises.voices(EXAMPLES / "dialogue/film.toml"):
        save(folder / f"{name}.ogg", voice)


for job in sys.argv[1:] or ["models", "sounds"]:
    {"models": make_models, "sounds": make_sounds}[job]()
