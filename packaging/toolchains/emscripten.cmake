# Builds for WebAssembly with whichever Emscripten is on the path.
execute_process(COMMAND em-config EMSCRIPTEN_ROOT OUTPUT_VARIABLE root OUTPUT_STRIP_TRAILING_WHITESPACE)
include("${root}/cmake/Modules/Platform/Emscripten.cmake")
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY BOTH) # pkg-config names libraries outside Emscripten's own folder

# Starting emcc takes as long as compiling a file, so its Clang is called directly. Nothing here is loaded dynamically.
execute_process(COMMAND em-config LLVM_ROOT OUTPUT_VARIABLE llvm OUTPUT_STRIP_TRAILING_WHITESPACE)
string(REGEX MATCH "^[0-9]+" major "${CMAKE_C_COMPILER_VERSION}")
find_program(SKULK_EMSCRIPTEN_CLANG NAMES clang-${major} clang PATHS "${llvm}" NO_DEFAULT_PATH REQUIRED)
execute_process(COMMAND emcc --cflags OUTPUT_VARIABLE flags OUTPUT_STRIP_TRAILING_WHITESPACE)
set(CMAKE_C_COMPILE_OBJECT
  "\"${SKULK_EMSCRIPTEN_CLANG}\" ${flags} <DEFINES> <INCLUDES> <FLAGS> -fno-pic -o <OBJECT> -c <SOURCE>")
