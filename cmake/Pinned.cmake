# Lua and Chipmunk2D, built from pinned archives and sealed inside the core. See docs/building.md.

# An including project's folders may hold the headers of its own Lua or Chipmunk2D.
set_directory_properties(PROPERTIES INCLUDE_DIRECTORIES "")

foreach(part Archives Sources Lua Chipmunk)
  include("${CMAKE_CURRENT_LIST_DIR}/pinned/${part}.cmake")
endforeach()
