# Downloads from Debian's source packages, through the machine's own apt settings. The lists and caches that it needs
# are kept in a private folder, so it changes nothing on the system and needs no root.
set(SKULK_DEBIAN_SUITES "bullseye|bookworm|trixie|forky|duke|sid|oldoldstable|oldstable|stable|testing|unstable")

# Copies the machine's entries for Debian's main archive into `folder`, as entries for the sources of `suite`.
function(_skulk_copy_apt_entries folder suite)
  execute_process(COMMAND apt-config shell list Dir::Etc::SourceList/f parts Dir::Etc::SourceParts/d
    OUTPUT_VARIABLE places ERROR_QUIET)
  if(NOT places MATCHES "list='([^']*)'.*parts='([^']*)'")
    return()
  endif()
  file(GLOB files "${CMAKE_MATCH_1}" "${CMAKE_MATCH_2}*.list" "${CMAKE_MATCH_2}*.sources")
  foreach(file IN LISTS files)
    file(READ "${file}" text)
    string(REGEX REPLACE "\n#[^\n]*" "" text "\n${text}\n")
    string(REGEX REPLACE "[ \t]+" " " text "${text}")
    if(file MATCHES "\\.sources$")
      string(REGEX REPLACE "\n ?\n" "\n;\n" stanzas "${text}")
      foreach(stanza IN LISTS stanzas)
        if(stanza MATCHES "\nSuites:[^\n]* (${SKULK_DEBIAN_SUITES})[ \n]" AND stanza MATCHES "\nComponents:[^\n]* main")
          string(REGEX REPLACE "\n(Types|Suites|Components):[^\n]*" "" stanza "${stanza}")
          string(STRIP "${stanza}" stanza)
          file(APPEND "${folder}/debian.sources" "Types: deb-src\nSuites: ${suite}\nComponents: main\n${stanza}\n\n")
        endif()
      endforeach()
    else()
      string(REGEX MATCHALL "\n ?deb (\\[[^]\n]*\\] )?[^ \n]+ (${SKULK_DEBIAN_SUITES})( [^ \n]+)* main" lines "${text}")
      foreach(line IN LISTS lines)
        string(REGEX MATCH "deb ((\\[[^]]*\\] )?[^ ]+)" line "${line}")
        file(APPEND "${folder}/debian.list" "deb-src ${CMAKE_MATCH_1} ${suite} main\n")
      endforeach()
    endif()
  endforeach()
endfunction()

# Leaves the archives of `package` in the empty `folder`, as far as they can be had, and sets `said` to apt's last word.
# The caller judges by the hash, since apt can fail on a part of the package that is of no use here.
function(skulk_apt_download package suite folder said)
  file(MAKE_DIRECTORY "${folder}/parts" "${folder}/lists/partial" "${folder}/cache")
  _skulk_copy_apt_entries("${folder}/parts" ${suite})
  file(GLOB entries "${folder}/parts/*")
  if(NOT entries)
    set(${said} "this machine has no apt source that is Debian's" PARENT_SCOPE)
    return()
  endif()
  # The hooks of an update tidy the system's own caches.
  file(WRITE "${folder}/apt.conf" "\
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
Dir::Etc::SourceList \"/dev/null\";
Dir::Etc::SourceParts \"${folder}/parts\";
Dir::State::Lists \"${folder}/lists\";
Dir::Cache \"${folder}/cache\";
")
  set(apt apt-get -qq -c "${folder}/apt.conf")
  execute_process(COMMAND ${apt} update TIMEOUT 300 OUTPUT_QUIET ERROR_VARIABLE updating)
  execute_process(COMMAND ${apt} source --download-only --tar-only ${package} WORKING_DIRECTORY "${folder}"
    TIMEOUT 300 OUTPUT_QUIET ERROR_VARIABLE downloading)
  if("\n${updating}${downloading}" MATCHES "\n(E: [^\n]*|W: Failed[^\n]*)")
    set(${said} "${CMAKE_MATCH_1}" PARENT_SCOPE)
  else()
    set(${said} "it has another version" PARENT_SCOPE)
  endif()
endfunction()
