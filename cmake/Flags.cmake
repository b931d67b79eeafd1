# These hold for this project's folders only, so none reaches a project that includes it.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
add_compile_definitions(_POSIX_C_SOURCE=200809L)
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wvla)

# Checks for NaN and equal hashes need exact arithmetic, whatever flags the including project uses.
add_compile_options(-fno-fast-math -ffp-contract=off -fno-math-errno)

if(SKULK_CHECKS)
  add_compile_definitions(SKULK_CHECKS=1)
endif()
if(SKULK_WERROR)
  add_compile_options(-Werror)
endif()
if(SKULK_SANITIZE)
  add_compile_options(-fsanitize=${SKULK_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${SKULK_SANITIZE})
endif()

# The build type Sanitize compiles quickly and keeps stack traces readable.
set(CMAKE_C_FLAGS_SANITIZE "-O1 -g1")
set(CMAKE_CXX_FLAGS_SANITIZE "-O1 -g1")
