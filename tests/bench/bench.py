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
from collections.abc import Callable
from typing import Any

import grids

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
    def __init__(self, build, scratch, rounds, maps):
        self.build, self.scratch, self.rounds, self.maps = build, scratch, rounds, maps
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
    ours, tuned, raced, walled = bench.side_by_side(bench.skulk("horde.lua"), bench.peer(bench.native, 10000, TICKS, "tuned"),
                                                    bench.skulk("horde_race.lua"), bench.skulk("walled.lua"))
    compare("horde.lua / tuned C", ours, tuned, 0.25, 0.15)
    compare("horde_race.lua / tuned C", raced, tuned)
    report("horde.lua, 99th percentile / mean", ours["p99_ms"] / ours["ms"], 1.5, 1.25, f"{ours['p99_ms']:.2f} and {ours['ms']:.2f} ms")
    compare("bundled zombies among walls / horde.lua", walled, ours, 1.5, 1.1)


def walkers(bench: Bench) -> None:
    compare("10,000 patrolling walkers / horde.lua", *bench.side_by_side(bench.skulk("walkers.lua"), bench.skulk("horde.lua")), 2)


def busy(bench):
    if not shutil.which("love"):
        print("horde_busy.lua / tuned LÖVE: skipped, since love is not installed")
        return
    compare("horde_busy.lua / tuned LÖVE", *bench.side_by_side(bench.skulk("horde_busy.lua"), bench.peer("love", PEERS / "love", 10000, TICKS, "tuned")), 0.25, 0.15)


def large(bench):
    ours, tuned = bench.skulk("horde_100k.lua")(), bench.peer(bench.native, 100000, TICKS, "tuned")()
    compare("100,000 zombies / tuned C", ours, tuned, 0.15, 0.1)


def memory(bench):
    few, many = (bench.skulk(bench.cliff("sleepers", count), 120)() for count in (1000, 101000))
    held = (many["total_bytes"] - few["total_bytes"]) / 100000 / 1024
    report("peak resident memory per sleeping zombie", (many["peak"] - few["peak"]) / 100000 / 1024, 2.5, 1.5, f"{held:.2f} KB held from the allocator", " KB")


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


def queries_scene(bench: Bench, grid: grids.Grid, walks: bool) -> pathlib.Path:
    scene = bench.scratch / f"{grid.name}_{walks}.lua"
    rows, queries = (",\n".join(lines) for lines in ([f'"{row}"' for row in grid.rows], ["{ %d, %d, %d, %d }" % query for query in grid.queries]))
    scene.write_text(f'require("queries")({{ {rows} }}, {{ {queries} }}, {str(walks).lower()})\n')
    return scene


def first_searches(bench: Bench, grid: grids.Grid, astar: pathlib.Path) -> None:
    map_file, query_file = bench.scratch / "grid.map", bench.scratch / "queries"
    map_file.write_text(f"type octile\nheight {len(grid.rows)}\nwidth {len(grid.rows[0])}\nmap\n" + "\n".join(grid.rows))
    query_file.write_text("".join("%d %d %d %d\n" % query for query in grid.queries))
    scene = queries_scene(bench, grid, False)

    def events(file: pathlib.Path, ticks: int) -> list[dict]:
        text = output_of([bench.build / "skulk", "run", file, "--path", SCENES, "--ticks", ticks, "--trace", "-"])[0]
        found = [event for event in map(json.loads, text.splitlines()) if event["kind"] == "emit"]
        if len(found) < len(grid.queries):
            sys.exit(f"bench: only {len(found)} of the queries on {grid.name} were answered")
        return found

    ticks = events(scene, 100 * len(grid.queries))[-1]["tick"]

    def ours() -> dict[str, float]:
        world, start = World(bench, scene), time.thread_time()
        world.step(ticks)
        ms = (time.thread_time() - start) * 1000 / len(grid.queries)
        world.destroy()
        return {"ms": ms}

    def theirs() -> dict[str, float]:
        times, lengths = zip(*(map(float, line.split()) for line in output_of([astar, map_file, query_file])[0].splitlines()))
        return {"ms": statistics.mean(times), "cells": sum(lengths)}

    skulk, peer = bench.side_by_side(ours, theirs)
    walked = sum(event["data"] for event in events(queries_scene(bench, grid, True), ticks + int(3 * peer["cells"]) + 1000))
    report(f"a first search, {grid.name} / plain A*", skulk["ms"] / peer["ms"], grid.must, grid.must / 4,
           f"{skulk['ms']:.2f} and {peer['ms']:.2f} ms; the paths are {walked / peer['cells']:.3f} as long")


def paths(bench: Bench) -> None:
    astar = bench.scratch / "astar"
    subprocess.run([os.environ.get("CC", "cc"), "-O2", PEERS / "astar.c", "-o", astar], check=True)
    for grid in map(grids.read, bench.maps) if bench.maps else grids.made_up():
        first_searches(bench, grid, astar)


def door(bench: Bench) -> None:
    swinging, still = bench.side_by_side(*(bench.skulk("door.lua", TICKS, "--input", f"door={door}") for door in (1, 0)))
    compare("100 hunters, with a far door / without", swinging, still, 1.5)
    report("  their memory", swinging["total_bytes"] / still["total_bytes"], 1.5, None,
           f"{swinging['total_bytes'] / 2**20:.0f} and {still['total_bytes'] / 2**20:.0f} MB, of which paths are {swinging['path_bytes'] / 2**20:.0f}")


# The most that the last arrival may take, over the time of a straight walk.
CROWDS = {"pair": 1.25, "standing": 1.25, "standing_firm": 1.25, "corridor": 1.9, "circle100": 1.9, "circle250": 1.9, "crossing": 3, "doorway": 4, "gather": 2}
BUSY_TICKS = 900


def crowd_scene(bench: Bench, name: str, use: str) -> pathlib.Path:
    scene = bench.scratch / f"{name}_{use}.lua"
    scene.write_text(f'local crowds = require("crowds")\ncrowds.{use}(crowds.scenes.{name}())\n')
    return scene


def first_emit(bench: Bench, scene: pathlib.Path, ticks: int) -> Any:
    text = output_of([bench.build / "skulk", "run", scene, "--path", SCENES, "--ticks", ticks, "--trace", "-"])[0]
    for event in map(json.loads, text.splitlines()):
        if event["kind"] == "emit":
            return event["data"]
    sys.exit(f"bench: {scene.stem} did not finish")


def crowds(bench: Bench) -> None:
    detour, plan = bench.scratch / "detour_crowd", bench.scratch / "plan"
    subprocess.run([os.environ.get("CXX", "c++"), "-O2", PEERS / "detour_crowd.cpp", "-lRecast", "-lDetour", "-lDetourCrowd", "-o", detour], check=True)
    for name, must in CROWDS.items():
        plan.write_text(first_emit(bench, crowd_scene(bench, name, "describe"), 1))
        ours, theirs = bench.side_by_side(bench.skulk(crowd_scene(bench, name, "spawn"), BUSY_TICKS), lambda: json.loads(output_of([detour, plan, BUSY_TICKS])[0]))
        figures = first_emit(bench, crowd_scene(bench, name, "judge"), 3600)
        peer = f"{theirs['missing']:.0f} never arrive" if theirs["missing"] else f"{theirs['time']:.2f}"
        report(f"{name}, last arrival / a straight walk", figures["time"], must, None,
               f"DetourCrowd: {peer}; {figures['touching']:.0%} touch, at most {figures['deepest']:.1f} px deep")
        report("  a tick / DetourCrowd's", ours["ms"] / theirs["ms"], 0.5, None, f"{ours['ms']:.4f} and {theirs['ms']:.4f} ms")


def bullets(bench: Bench) -> None:
    array = bench.scratch / "bullets"
    subprocess.run([os.environ.get("CC", "cc"), "-O2", PEERS / "bullets.c", "-lm", "-o", array], check=True)

    def ours(rate: int, targets: int = 100) -> Callable[[], dict[str, float]]:
        scene = bench.scratch / f"bullets_{rate}_{targets}.lua"
        scene.write_text(f'require("bullets")({rate}, {targets})\n')

        def run() -> dict[str, float]:
            world = World(bench, scene)
            world.step(180)
            start = time.thread_time()
            world.step(240)
            ms = (time.thread_time() - start) * 1000 / 240
            world.destroy()
            stats = bench.skulk(scene, 420)()
            return {"ms": ms, "live": stats["bullets"], "bytes": stats["total_bytes"], "hits": first_emit(bench, scene, 422)}
        return run

    for rate, must, aim in ((13, None, None), (128, None, None), (640, 6, 2)):
        skulk, peer = bench.side_by_side(ours(rate), lambda rate=rate: json.loads(output_of([array, rate])[0]))
        report(f"{skulk['live']:,.0f} bullets / a C array", skulk["ms"] / peer["ms_per_tick"], must, aim,
               f"{skulk['ms']:.3f} and {peer['ms_per_tick']:.3f} ms; the array has {peer['live']:,.0f}; hits {skulk['hits']:.0f} and {peer['hits']:.0f}")
    none, usual, tenfold, crowd = bench.side_by_side(ours(0), ours(640), ours(6400), ours(640, 10000))
    report("  memory for each", (skulk["bytes"] - none["bytes"]) / skulk["live"], 100, None, "", " B")
    report("  ten times as many", tenfold["ms"] / usual["ms"], 13, None, f"{tenfold['ms']:.2f} and {usual['ms']:.2f} ms")
    report("  among 10,000 targets / among 100", crowd["ms"] / usual["ms"], None, None, f"{crowd['ms']:.2f} ms, with {crowd['live']:,.0f} bullets")


def cliffs(bench):
    print("Cost at ten times the size / cost at the usual size (10 is linear):")
    for name, key in [("bullets", "ms"), ("despawn_half", "max_ms"), ("one_point", "ms"), ("timers", "ms"), ("broadcast", "ms"), ("wide", "ms"), ("huge_bodies", "ms"), ("converging", "ms")]:
        usual, tenfold = bench.side_by_side(*(bench.skulk(bench.cliff(name, scale), 120, "--limit", "turn_work=100000000") for scale in (1, 10)))
        report(f"  {name}", tenfold[key] / usual[key], None, None, f"{tenfold[key]:.2f} and {usual[key]:.2f} ms, {'worst' if key == 'max_ms' else 'mean'} tick")


def tick_times(bench: Bench, name: str, size: int, ticks: int, seekable: bool = False) -> list[float]:
    """In milliseconds of thread CPU time."""
    world, times = World(bench, bench.cliff(name, size), seekable), []
    for _ in range(ticks):
        start = time.thread_time()
        world.step(1)
        times.append((time.thread_time() - start) * 1000)
    world.destroy()
    return times


def growth(bench: Bench) -> None:
    def compare_sizes(label: str, name: str, sizes: tuple[int, int], ticks: int, figure: Callable[[list[float]], float], must: float) -> None:
        small, large = bench.side_by_side(*(lambda size=size: {"ms": figure(tick_times(bench, name, size, ticks, name == "still_data"))} for size in sizes))
        report(f"{name}, {label}", large["ms"] / small["ms"], must, None, f"{large['ms']:.2f} and {small['ms']:.2f} ms")

    for name in ("near_tag", "ray_tag", "markers"):
        compare_sizes("ten times the size", name, (1, 10), 60, statistics.mean, 13)
    compare_sizes("worst tick, ten times the size", "top_up", (1, 10), 10, max, 13)
    compare_sizes("worst tick, ten times the size", "still_data", (1, 10), 1200, lambda times: max(times[1:]), 13)
    for name, count in (("task_flood", 2000), ("endless_loops", 10000), ("shared_loop", 20)):
        compare_sizes(f"{count:,} runaways / one", name, (1, count), 10, max, 5)
    times = tick_times(bench, "fork_bomb", 1, 60)
    report("fork_bomb, a tick once it is stopped", statistics.mean(times[30:]), 1, None, f"the worst took {max(times):.0f} ms", " ms")
    short, long = (bench.skulk(bench.cliff("ancestors", 1), ticks)()["total_bytes"] for ticks in (30000, 300000))
    report("ancestors, memory after ten times as long", long / short, 1.5, None, f"{long / 1024:.0f} and {short / 1024:.0f} KB")


class World:
    """A world of the shared library's. `call("step")` is skulk_step(world), and gives the milliseconds that it took."""

    def __init__(self, bench: Bench, scene: pathlib.Path, seekable: bool = False) -> None:
        self.library, self.handle = ctypes.CDLL(str(bench.build / "libskulk.so")), ctypes.c_void_p()
        if self.library.skulk_create(None, ctypes.byref(self.handle)):
            sys.exit("bench: skulk_create failed")
        if seekable:
            self.call("record", None)
        self.call("add_path", bytes(SCENES))
        self.call("load_scene", bytes(scene))

    def call(self, name: str, *args: object) -> float:
        function = getattr(self.library, f"skulk_{name}")
        start = time.perf_counter()
        if function(self.handle, *args):
            sys.exit(f"bench: skulk_{name} failed")
        return (time.perf_counter() - start) * 1000

    def step(self, ticks: int) -> float:
        return sum(self.call("step") for _ in range(ticks)) / ticks

    def total_bytes(self) -> int:
        stats = (ctypes.c_uint64 * 9)(9 * 8)  # a skulk_stats, as far as total_bytes; its size is first
        self.call("get_stats", stats)
        return int(stats[-1])

    def destroy(self) -> None:
        self.library.skulk_destroy(self.handle)


def reload_ms(bench: Bench, scale: int, edit: Callable[[str, int], str]) -> float:
    world, source = World(bench, bench.cliff("zombies", scale)), (HERE.parents[1] / "scripts/enemies/zombie.lua").read_text()
    times = []
    for number in range(1, 6):
        world.step(200)
        text = edit(source, number).encode()
        times.append(world.call("set_source", b"zombie.lua", text, ctypes.c_size_t(len(text))))
    world.destroy()
    return statistics.median(times)


def reload(bench: Bench) -> None:
    tick = bench.side_by_side(bench.skulk("horde.lua"))[0]["ms"]
    edits: dict[str, Callable[[str, int], str]] = {
        "a new helper": lambda source, number: f"local function helper() return {number} end\n{source}",
        "all start again": lambda source, number: re.sub(r"(wait_time|speed) = \d", rf"\1 = {number}", source)}
    for name, edit in edits.items():
        usual, tenfold = reload_ms(bench, 1, edit), reload_ms(bench, 10, edit)
        report(f"reload of 10,000, {name} / a tick", usual / tick, 10, None,
               f"{usual:.1f} ms, and {tick:.2f} for horde.lua; 100,000 take {tenfold / usual:.1f}x that")


def save_ms(bench: Bench, scale: int) -> list[float]:
    world, data, size = World(bench, bench.cliff("zombies", scale)), ctypes.c_void_p(), ctypes.c_size_t()
    world.step(200)
    rounds = [(world.call("save_bytes", ctypes.byref(data), ctypes.byref(size)), world.call("load_bytes", data, size)) for _ in range(5)]
    world.destroy()
    return [statistics.median(times) for times in zip(*rounds)]


def saves(bench: Bench) -> None:
    tick = bench.side_by_side(bench.skulk("horde.lua"))[0]["ms"]
    for name, usual, tenfold in zip(("saving", "loading"), save_ms(bench, 1), save_ms(bench, 10)):
        report(f"{name} 10,000 zombies / a tick", usual / tick, None, None,
               f"{usual:.1f} ms, and {tick:.2f} for horde.lua; 100,000 take {tenfold / usual:.1f}x that")


def time_snapshots(bench: Bench, scene: str, place: str) -> None:
    world, snapshot = World(bench, SCENES / scene), ctypes.c_void_p()
    world.step(120)
    size = world.total_bytes()
    source, target = (ctypes.create_string_buffer(b"x" * size) for _ in range(2))

    def copy() -> float:
        start = time.perf_counter()
        ctypes.memmove(target, source, size)
        return (time.perf_counter() - start) * 1000

    rounds = [(world.call("take_snapshot", ctypes.byref(snapshot)), world.step(4), world.call("restore", snapshot), world.step(1), copy()) for _ in range(200)]
    take, tick, restore, _, plain = map(statistics.median, zip(*rounds))
    for name, ms in (("a snapshot of", take), ("restoring", restore)):
        report(f"{name} 500 zombies {place} / memcpy", ms / plain, 1.5, None, f"{ms:.2f} and {plain:.2f} ms, for {size / 2**20:.1f} MB; a tick is {tick:.3f} ms")
    world.library.skulk_free_snapshot(snapshot)
    world.destroy()


def snapshots(bench: Bench) -> None:
    time_snapshots(bench, "siege.lua", "in rooms")
    time_snapshots(bench, "small_hunt.lua", "in a maze")


def rewind(bench: Bench) -> None:
    for name, scene, length in (("an hour of the showcase", HERE.parents[1] / "demos/showcase/scene.lua", 216000), ("5 min of 2,000 zombies", bench.cliff("zombies", 0.2), 18000)):
        world = World(bench, scene, seekable=True)
        tick = world.step(length)
        times = sorted(world.call("seek", ctypes.c_int64(length - back), ctypes.c_double(0)) for back in range(1, 2001))
        slow = times[len(times) * 99 // 100]
        report(f"a step back / a tick, {name}", slow / tick, None, None,
               f"99th percentile {slow:.2f} and {tick:.3f} ms; mean {statistics.mean(times):.2f}, worst {times[-1]:.2f} ms; {world.total_bytes() / 2**20:.0f} MB held")
        world.destroy()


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
    parts = {part.__name__: part for part in (horde, walkers, busy, large, memory, recording, hunt, paths, door, bullets, cliffs, growth, crowds, reload, saves, snapshots, rewind, others)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=pathlib.Path, help="the folder of a Release build")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}; default: all")
    parser.add_argument("--rounds", type=int, default=3, help="runs of each, whose median is taken; default: 3")
    parser.add_argument("--maps", type=pathlib.Path, metavar="FOLDER", help="Moving AI maps for 'paths', each NAME.map beside NAME.map.scen; default: made-up ones")
    args = parser.parse_intermixed_args()
    maps = sorted(file for file in args.maps.glob("*.map") if pathlib.Path(f"{file}.scen").exists()) if args.maps else []
    if args.maps and not maps:
        parser.error(f"{args.maps} has no NAME.map beside a NAME.map.scen")
    for name in args.parts:
        if name not in parts:
            parser.error(f"there is no part '{name}'")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.build.resolve(), pathlib.Path(scratch), max(args.rounds, 1), maps)
        for name in args.parts or parts:
            parts[name](bench)


if __name__ == "__main__":
    main()
