#!/usr/bin/env python3
import sys

log = open(sys.argv[2], "a", buffering=1)  # noqa: PTH123, SIM115
for line in sys.stdin:
    word, *rest = line.split()
    if word == "potion":
        print("ready", flush=True)
    if word == "go":
        log.write(line)
        print(rest[0], flush=True)
