#!/bin/sh
# Stands for the command in tests that run its Windows build.
trap '' XFSZ # Windows has no such signal: the write fails
exec wine "$SKULK_EXE" "$@"
