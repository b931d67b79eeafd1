"""usage: same_count.py PATTERN LINUX_BUILD WINDOWS_BUILD

Reads each build's last run of ctest, and checks that every test whose name matches ran as many cases on Windows. A port
can lose tests and still say that none failed."""
import re
import sys
from collections import Counter
from pathlib import Path

# Cases that are marked `posix_only`, as Wine cannot show what they need.
EXCUSED = {"cli.outputs": 5, "cli.soak": 1}


def cases_run(output: str) -> int:
    """From the summary of cmocka, unittest or `skulk test`."""
    ran = re.findall(r"\[  PASSED  \] (\d+) test|^Ran (\d+) tests? in|^(\d+) passed", output, re.M)
    skipped = re.findall(r"^OK \(skipped=(\d+)\)", output, re.M)
    return sum(int("".join(groups)) for groups in ran) - sum(map(int, skipped))


def counts(build: str, pattern: str) -> dict[str, int]:
    log = Path(build, "Testing/Temporary/LastTest.log").read_text(errors="replace")
    tests = re.findall(r"^\d+/\d+ Test: (\S+)\n(.*?)^<end of output>", log, re.M | re.S)
    return {name: cases_run(output) for name, output in tests if re.search(pattern, name)}


def main(pattern: str, linux_build: str, windows_build: str) -> list[str]:
    linux, windows = counts(linux_build, pattern), counts(windows_build, pattern)
    for system, found in [("Linux", linux), ("Windows", windows)]:
        totals = Counter()
        for name, count in found.items():
            totals[name.split(".")[0]] += count
        print(f"{system} ran", ", ".join(f"{count} {kind} cases" for kind, count in sorted(totals.items())))
    print(f"{sum(EXCUSED.values())} are for POSIX alone")
    return [f"{name}: {linux.get(name)} on Linux, and {windows.get(name)} on Windows" for name in sorted({*linux, *windows})
            if not linux.get(name) or windows.get(name) != linux[name] - EXCUSED.get(name, 0)] + ["no test ran"] * (not linux)


if __name__ == "__main__":
    sys.exit("\n".join(main(*sys.argv[1:])) or 0)
