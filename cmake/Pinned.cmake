# Lua, Chipmunk2D and musl's mathematics, built from pinned archives and sealed inside the core. See docs/building.md.

# An including project's folders may hold the headers of its own Lua or Chipmunk2D.
set_directory_properties(PROPERTIES INCLUDE_DIRECTORIES "")

foreach(part Archives Sources Libm Lua Chipmunk)
  include("${CMAKE_CURRENT_LIST_DIR}/pinned/${part}.cmake")
endforeach()

# What a package must carry, since their code is in every binary.
set(SKULK_LICENCES "${SKULK_PINNED_DIR}/LICENSE-third-party")
file(READ "${SKULK_LUA_LICENCE}" lua_terms)
file(READ "${SKULK_CHIPMUNK_LICENCE}" chipmunk_terms)
file(READ "${SKULK_LIBM_LICENCE}" libm_terms)
file(WRITE "${SKULK_LICENCES}"
  "Skulk contains Lua, under these terms:\n\n${lua_terms}\n\nIt contains Chipmunk2D, under these:\n\n${chipmunk_terms}"
  "\n\nIt contains mathematical functions from musl, under these:\n\n${libm_terms}")
