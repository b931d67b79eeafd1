# Defines:
#   skulk_pinned_libm   the objects of musl's mathematical functions
#   skulk_math          linking it gives a <math.h> in which sin() and the like are those
# C leaves their last bit open, and libraries differ in it. Those that are exact, such as sqrt() and fmod(), stay the
# system's. tests/platforms/imports_test.py fails on any other.
skulk_declare_archive(musl-1.2.5 URL https://musl.libc.org/releases/musl-1.2.5.tar.gz DEBIAN musl SUITES trixie
  SHA256 a9a118bbe84d8764da0ea0d28b3ab3fae8477fc7e4085d90102b8596fc7c75e4)
skulk_get_archive(SKULK_LIBM_ARCHIVE musl-1.2.5)
skulk_unpack(${SKULK_LIBM_ARCHIVE} ${SKULK_LIBM_ARCHIVE} musl fresh)
set(SKULK_LIBM_LICENCE "${musl}/LICENSE")

set(unary sin cos tan asin acos atan sinh cosh tanh exp exp2 expm1 log log2 log10 log1p cbrt)
set(binary atan2 pow hypot fmin fmax) # the last two may give either of 0 and -0
set(helpers __sin __cos __tan __rem_pio2 __rem_pio2_large __expo2 __math_divzero __math_invalid __math_oflow __math_uflow
  __math_xflow)
set(tables exp_data log_data log2_data pow_data)
set(sources ${unary} ${binary} ${helpers} ${tables})
list(TRANSFORM sources APPEND .c)

if(fresh)
  list(TRANSFORM tables APPEND .h)
  list(JOIN helpers "|" private_names)
  file(COPY "${musl}/src/internal/libm.h" DESTINATION "${musl}/src/math")
  skulk_edit("${musl}/src/math/libm.h" "#include <endian.h>.*Unsupported long double representation\n#endif" "")
  foreach(file IN LISTS sources tables ITEMS libm.h)
    file(READ "${musl}/src/math/${file}" text)
    string(REGEX REPLACE "(\n|extern )hidden " "\\1" text "${text}")
    string(REGEX REPLACE "(${private_names}|__[a-z0-9_]+_data)" "sk_libm\\1" text "${text}")
    string(REPLACE "#include <features.h>" "" text "${text}")
    # A processor that fuses a multiplication with an addition would otherwise get other formulas.
    string(REPLACE "__FP_FAST_FMA" "0" text "${text}")
    file(WRITE "${musl}/sealed/${file}" "${text}")
  endforeach()

  file(READ "${musl}/COPYRIGHT" terms)
  file(READ "${musl}/src/math/sin.c" text)
  string(REGEX MATCH "Copyright [^=]*preserved\\." text "${text}")
  string(REGEX REPLACE "\n \\* ?" "\n" text "${text}")
  file(WRITE "${SKULK_LIBM_LICENCE}" "${terms}\nSome of those functions have this notice:\n\n${text}\n")

  set(functions "")
  foreach(name IN LISTS unary)
    string(APPEND functions "SK_LIBM_PURE double sk_libm_${name}(double);\n#undef ${name}\n#undef ${name}f\n"
      "#define ${name}(...) SK_LIBM_IF_UNARY(${name}, __VA_ARGS__)(__VA_ARGS__)\n"
      "#define ${name}f(x) ((float)sk_libm_${name}((float)(x)))\n")
  endforeach()
  foreach(name IN LISTS binary)
    string(APPEND functions "SK_LIBM_PURE double sk_libm_${name}(double, double);\n#undef ${name}\n#undef ${name}f\n"
      "#define ${name}(...) sk_libm_${name}(__VA_ARGS__)\n"
      "#define ${name}f(x, y) ((float)sk_libm_${name}((float)(x), (float)(y)))\n")
  endforeach()
  file(CONFIGURE OUTPUT "${musl}/redirect/math.h" @ONLY CONTENT [[
#ifdef _MSC_VER
#include <../ucrt/math.h>
#else
#include_next <math.h>
#endif
#if !defined(SK_LIBM_PURE) && !defined(__cplusplus)
#include <float.h>
#if FLT_EVAL_METHOD == 2
#error "Skulk needs arithmetic that rounds to double at each step. On 32-bit x86, build with -msse2 -mfpmath=sse."
#endif
#ifdef __GNUC__
#define SK_LIBM_PURE __attribute__((const))
#else
#define SK_LIBM_PURE
#endif
/* A call with more arguments is of something else, such as a host's `log`. */
#define SK_LIBM_AGAIN(x) x
#define SK_LIBM_SIXTH(a, b, c, d, e, f, ...) f
#define SK_LIBM_IF_UNARY(name, ...) SK_LIBM_AGAIN(SK_LIBM_SIXTH(__VA_ARGS__, name, name, name, name, sk_libm_##name, 0))
@functions@#endif
]])
  skulk_sources_ready("${musl}")
endif()

add_library(skulk_math INTERFACE)
target_include_directories(skulk_math SYSTEM INTERFACE "${musl}/redirect")
list(TRANSFORM sources PREPEND "${musl}/sealed/")
skulk_add_pinned_objects(skulk_pinned_libm "${musl}/redirect" ${sources})
