# These hold for this project's folders only, so none reaches a project that includes it.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)

# The folder of runtime/os/ that is not built.
set(SKULK_OTHER_PORT /runtime/os/windows/)
if(WIN32)
  set(SKULK_OTHER_PORT /runtime/os/posix/)
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS _CRT_NONSTDC_NO_WARNINGS)
elseif(APPLE)
  add_compile_definitions(_DARWIN_C_SOURCE _POSIX_C_SOURCE=200809L)
else()
  add_compile_definitions(_POSIX_C_SOURCE=200809L)
endif()

# Checks for NaN and equal hashes need exact arithmetic, whatever flags the including project uses.
if(MSVC)
  add_compile_options(/W3 /utf-8 /Zc:preprocessor /fp:precise)
  set(SKULK_SYSTEM_MATH "")
  set(fatal_warnings /WX)
else()
  add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wvla -fno-fast-math -ffp-contract=off -fno-math-errno)
  set(SKULK_SYSTEM_MATH m)
  set(fatal_warnings -Werror)
endif()
if(MINGW)
  # A printf that is C's, and a longjmp that does not unwind the stack at each yield.
  add_compile_definitions(__USE_MINGW_ANSI_STDIO=1 __USE_MINGW_SETJMP_NON_SEH)
  add_compile_options(-Wno-float-conversion) # its own isnan() is warned of
endif()

if(CMAKE_C_COMPILER_ID STREQUAL GNU)
  # GCC pairs a vector's x and y by storing each and loading both, which stalls the processor.
  add_compile_options(-fno-tree-slp-vectorize)
endif()

if(SKULK_CHECKS)
  add_compile_definitions(SKULK_CHECKS=1)
endif()
if(SKULK_WERROR)
  add_compile_options(${fatal_warnings})
endif()
if(SKULK_SANITIZE)
  add_compile_options(-fsanitize=${SKULK_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${SKULK_SANITIZE})
endif()

# The build type Sanitize compiles quickly and keeps stack traces readable.
set(CMAKE_C_FLAGS_SANITIZE "-O1 -g1")
set(CMAKE_CXX_FLAGS_SANITIZE "-O1 -g1")
