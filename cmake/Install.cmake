# Nothing installed holds the prefix, so the tree can be moved.
include(CMakePackageConfigHelpers)
set(cmake_dir "${CMAKE_INSTALL_LIBDIR}/cmake/skulk")
set(data_dir "${CMAKE_INSTALL_DATADIR}/skulk")
set(pc_names skulk skulk-static)

install(TARGETS skulk skulk_shared EXPORT skulk-targets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY runtime/include/skulk TYPE INCLUDE)
add_custom_target(skulk_installed COMMENT "Building all that is installed")
foreach(target skulk skulk_shared skulk_view skulk_cli skulk_lua)
  if(TARGET ${target})
    add_dependencies(skulk_installed ${target})
  endif()
endforeach()

# The unit tests link to the insides of the archive in the build folder. A host sees only the API.
if(SKULK_PRELINKED)
  install(CODE "
    get_filename_component(folder \"${CMAKE_INSTALL_LIBDIR}\" ABSOLUTE BASE_DIR \"\${CMAKE_INSTALL_PREFIX}\")
    execute_process(COMMAND \"${CMAKE_OBJCOPY}\" --localize-hidden \"\$ENV{DESTDIR}\${folder}/libskulk.a\")")
endif()

if(TARGET skulk_view)
  list(APPEND pc_names skulk-view)
endif()
install(TARGETS skulk_cli)
install(TARGETS skulk_lua DESTINATION "${CMAKE_INSTALL_LIBDIR}/lua/5.4")
install(DIRECTORY runtime/module/annotations/ DESTINATION "${data_dir}/host-annotations")

install(DIRECTORY scripts/ DESTINATION "${data_dir}" OPTIONAL)
install(DIRECTORY demos DESTINATION "${data_dir}" OPTIONAL PATTERN build EXCLUDE)
install(DIRECTORY docs TYPE DOC OPTIONAL)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC OPTIONAL)
install(FILES "${SKULK_LICENCES}" TYPE DOC)
file(READ LICENSE own_terms)
file(READ "${SKULK_LICENCES}" their_terms)
file(WRITE "${PROJECT_BINARY_DIR}/copyright" "${own_terms}\n\n${their_terms}")
install(FILES "${PROJECT_BINARY_DIR}/copyright" TYPE DOC)

install(EXPORT skulk-targets NAMESPACE skulk:: DESTINATION "${cmake_dir}")
configure_file(cmake/skulk-config.cmake.in skulk-config.cmake @ONLY)
write_basic_package_version_file(skulk-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/skulk-config.cmake" "${PROJECT_BINARY_DIR}/skulk-config-version.cmake"
  cmake/Dependencies.cmake DESTINATION "${cmake_dir}")

file(RELATIVE_PATH pc_to_include "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
set(pc_libraries ${SKULK_MAPS_LDFLAGS} -lm)
list(JOIN pc_libraries " " pc_libraries)
foreach(name IN LISTS pc_names)
  configure_file(cmake/${name}.pc.in ${name}.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/${name}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endforeach()
