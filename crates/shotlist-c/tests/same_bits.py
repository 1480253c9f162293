"""Compares the output of examples/sample.c with that of `shotlist sample --json`, bit for bit."""

import json
import sys


def numbers(line):
    frame = json.loads(line)
    yield from frame["camera"]["position"] + frame["camera"]["rotation"] + [frame["lens"]["fov"], frame["lens"]["focal"]]
    for actor in frame["actors"].values():
        yield from actor["position"] + actor["rotation"] + [actor["range"]] + (actor["screen"] or [])
    yield from frame["signals"].values()
    yield from frame["effects"].values()


count = 0
with open(sys.argv[1]) as from_c, open(sys.argv[2]) as from_cli:
    for frame, (ours, theirs) in enumerate(zip(from_c, from_cli, strict=True)):
        for word, number in zip(ours.split(), numbers(theirs), strict=True):
            if float.fromhex(word).hex() != float(number).hex():
                sys.exit(f"frame {frame}: C has {word}, the command line {float(number).hex()}")
            count += 1
if count == 0:
    sys.exit("no numbers were compared")
print(f"{count} numbers are equal")
