#!/usr/bin/env python3
"""Measures Skulk beside whichever peers are installed, and prints ratios. Run it on a machine that is doing nothing else."""
import argparse
import ctypes
import json
import os
import pathlib
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time

HERE = pathlib.Path(__file__).resolve().parent
SCENES, PEERS = HERE / "scenes", HERE / "peers"
TICKS = 600


def output_of(command):
    """What a command prints, and its peak resident memory in bytes."""
    with subprocess.Popen([str(part) for part in command], stdout=subprocess.PIPE, text=True) as process:
        text = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"bench: {command[0]} failed with status {process.returncode}")
    return text, usage.ru_maxrss * 1024


class Bench:
    def __init__(self, build, scratch, rounds):
        self.build, self.scratch, self.rounds = build, scratch, rounds
        self.native = scratch / "native"
        subprocess.run([os.environ.get("CC", "cc"), "-O2", PEERS / "native.c", "-lchipmunk", "-lm", "-o", self.native], check=True)

    def skulk(self, scene, ticks=TICKS, *flags):
        def run():
            text, peak = output_of([self.build / "skulk", "run", SCENES / scene, "--path", SCENES, "--ticks", ticks, "--stats", *flags])
            stats = json.loads(text.splitlines()[-1])
            return dict(stats, ms=stats["ms_per_tick"], peak=peak, chases=stats["entered"].get("chase", 0))
        return run

    def cliff(self, name, scale):
        scene = self.scratch / f"{name}_{scale}.lua"
        scene.write_text(f'require("cliffs").{name}({scale})\n')
        return scene

    @staticmethod
    def peer(*command):
        def run():
            fields = dict(re.findall(r"(\w+)=([\d.]+)", output_of(command)[0]))
            return {"ms": float(fields["ms_per_tick"]), "chases": int(fields["chases"])}
        return run

    def side_by_side(self, *runs):
        """Takes turns, so that a busy moment falls on all alike, and gives the median of each number."""
        rounds = [[run() for run in runs] for _ in range(self.rounds)]
        return [{key: statistics.median(result[key] for result in results) for key, value in results[0].items() if isinstance(value, (int, float))}
                for results in zip(*rounds)]


def report(name, value, must, aim, detail, unit="x"):
    verdict = "" if must is None else "MISSED" if value > must else "met" if aim is None or value > aim else "aim met"
    targets = "" if must is None else f"must {must:g}" + (f", aim {aim:g}" if aim else "")
    print(f"{name:<44}{value:7.2f}{unit:<4}{targets:<20}{verdict:<9}{detail}", flush=True)


def compare(name, ours, theirs, must=None, aim=None):
    work = f"; chases {ours['chases']:.0f} and {theirs['chases']:.0f}" if ours["chases"] else ""
    report(name, ours["ms"] / theirs["ms"], must, aim, f"{ours['ms']:.2f} and {theirs['ms']:.2f} ms{work}")


def horde(bench):
    ours, tuned, walled = bench.side_by_side(bench.skulk("horde.lua"), bench.peer(bench.native, 10000, TICKS, "tuned"), bench.skulk("walled.lua"))
    compare("horde.lua / tuned C", ours, tuned, 1, 0.5)
    report("horde.lua, 99th percentile / mean", ours["p99_ms"] / ours["ms"], 2.5, 1.5, f"{ours['p99_ms']:.2f} and {ours['ms']:.2f} ms")
    compare("bundled zombies among walls / horde.lua", walled, ours, 1.5, 1.1)


def busy(bench):
    if not shutil.which("love"):
        print("horde_busy.lua / tuned LÖVE: skipped, since love is not installed")
        return
    compare("horde_busy.lua / tuned LÖVE", *bench.side_by_side(bench.skulk("horde_busy.lua"), bench.peer("love", PEERS / "love", 10000, TICKS, "tuned")), 0.6, 0.35)


def large(bench):
    ours, tuned = bench.skulk("horde_100k.lua")(), bench.peer(bench.native, 100000, TICKS, "tuned")()
    compare("100,000 zombies / tuned C", ours, tuned, 0.5, 0.15)


def memory(bench):
    few, many = (bench.skulk(bench.cliff("sleepers", count), 120)() for count in (1000, 101000))
    held = (many["total_bytes"] - few["total_bytes"]) / 100000 / 1024
    report("peak resident memory per sleeping zombie", (many["peak"] - few["peak"]) / 100000 / 1024, 4, 2, f"{held:.2f} KB held from the allocator", " KB")


def recording(bench):
    recorded, plain = bench.side_by_side(*(timed(bench.skulk("horde.lua", TICKS * 5, *flags), TICKS * 5) for flags in (["--record", bench.scratch / "run.rec"], [])))
    compare("horde.lua, recorded / not (whole process)", recorded, plain, 1.05)


def timed(run, ticks):
    def measure():
        start = time.perf_counter()
        result = run()
        return dict(result, ms=(time.perf_counter() - start) * 1000 / ticks)
    return measure


def hunt(bench):
    compare("5,000 hunters, in a maze / in the open", *bench.side_by_side(bench.skulk("maze_hunt.lua"), bench.skulk("open_hunt.lua")), 2)


def cliffs(bench):
    print("Cost at ten times the size / cost at the usual size (10 is linear):")
    for name, key in [("bullets", "ms"), ("despawn_half", "max_ms"), ("one_point", "ms"), ("timers", "ms"), ("broadcast", "ms"), ("wide", "ms"), ("huge_bodies", "ms")]:
        usual, tenfold = bench.side_by_side(*(bench.skulk(bench.cliff(name, scale), 120, "--limit", "turn_work=100000000") for scale in (1, 10)))
        report(f"  {name}", tenfold[key] / usual[key], None, None, f"{tenfold[key]:.2f} and {usual[key]:.2f} ms, {'worst' if key == 'max_ms' else 'mean'} tick")


def reload_ms(bench, scale):
    library = ctypes.CDLL(str(bench.build / "libskulk.so"))
    world, source = ctypes.c_void_p(), (HERE.parents[1] / "scripts/enemies/zombie.lua").read_bytes()

    def call(name, *args):
        if getattr(library, name)(*args):
            sys.exit(f"bench: {name} failed")

    call("skulk_create", None, ctypes.byref(world))
    call("skulk_add_path", world, bytes(SCENES))
    call("skulk_load_scene", world, bytes(bench.cliff("zombies", scale)))
    times = []
    for edit in range(5):
        for _ in range(30):
            call("skulk_step", world)
        text, start = source + b"-- %d\n" % edit, time.perf_counter()
        call("skulk_set_source", world, b"zombie.lua", text, ctypes.c_size_t(len(text)))
        times.append((time.perf_counter() - start) * 1000)
    library.skulk_destroy(world)
    return statistics.median(times)


def reload(bench):
    usual, tenfold = reload_ms(bench, 1), reload_ms(bench, 10)
    report("reloading 10,000 zombies / a 60 Hz frame", usual * 60 / 1000, None, None, f"{usual:.1f} ms; 100,000 take {tenfold / usual:.1f}x that")


def others(bench):
    """The peers as their manuals teach, which are slow to run."""
    ours = bench.skulk("horde.lua")()
    commands = {"C with sensor shapes": [bench.native, 10000, TICKS, "plain"], "LÖVE with sensor fixtures": ["love", PEERS / "love", 10000, TICKS, "plain"],
                "Godot 3": ["godot3-server", "--path", shutil.copytree(PEERS / "godot", bench.scratch / "godot"), "--fixed-fps", 60, "-s", "horde.gd", 10000, TICKS]}
    for name, command in commands.items():
        if shutil.which(command[0]):
            compare(f"horde.lua / {name}", ours, bench.peer(*command)())
        else:
            print(f"horde.lua / {name}: skipped, since {command[0]} is not installed")


def main():
    parts = {part.__name__: part for part in (horde, busy, large, memory, recording, hunt, cliffs, reload, others)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=pathlib.Path, help="the folder of a Release build")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}; default: all")
    parser.add_argument("--rounds", type=int, default=3, help="runs of each, whose median is taken; default: 3")
    args = parser.parse_intermixed_args()
    for name in args.parts:
        if name not in parts:
            parser.error(f"there is no part '{name}'")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.build.resolve(), pathlib.Path(scratch), max(args.rounds, 1))
        for name in args.parts or parts:
            parts[name](bench)


if __name__ == "__main__":
    main()
