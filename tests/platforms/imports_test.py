"""usage: imports_test.py COMPILER LIBRARY

The core takes from the system's libm only functions whose result C fixes to the last bit."""
import subprocess
import sys

EXACT = "ceil copysign fabs floor fmod frexp ldexp llround lround modf nextafter remainder round scalbn sqrt trunc".split()
# A check of a value's kind, which glibc's headers may call.
KINDS = {"__fpclassify", "__finite", "__isnan", "__isinf", "__signbit"}


def output(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def symbols(file, which):
    return {line.split()[-1].split("@")[0] for line in output("nm", "-D", which, file).splitlines()
            if line.split()[-2] != "A"}


compiler, library = sys.argv[1:]
offered = symbols(output(compiler, "-print-file-name=libm.so.6").strip(), "--defined-only")
imported = symbols(library, "--undefined-only")
assert "sin" in offered and "memcpy" in imported, "nm has not been understood"
inexact = (imported & offered) - KINDS - {name + ending for name in EXACT for ending in ("", "f")}
if inexact:
    sys.exit(f"The core calls the system's {', '.join(sorted(inexact))}, which differ between platforms. "
             "Call them by name, with <math.h> included, or add them to cmake/pinned/Libm.cmake.")
