# Defines:
#   skulk_pinned_lua          Lua's objects. Linking it gives every header, the private ones too, with sealed names
#   skulk_pinned_lua_extras   the libraries that scripts never get, such as io, for tests that compare with stock Lua
#   SKULK_HOST_LUA_HEADERS    the public headers as released, for code that calls its host's Lua
skulk_declare_archive(lua-5.4.9 URL https://www.lua.org/ftp/lua-5.4.9.tar.gz DEBIAN lua5.4 SUITES forky
  SHA256 2335b6c582a52654f94612bf10d2f4672805d05329aa6568b1d8cd9e5c6fb8e6)
# Debian's testing suite moves on, and its stable one does not.
skulk_declare_archive(lua-5.4.7 URL https://www.lua.org/ftp/lua-5.4.7.tar.gz DEBIAN lua5.4 SUITES trixie
  SHA256 9fbf5e28ef86c69858f6d3d34eccc32e911c1a28b4120ff3e84aaa70cfbf1e30)

set(SKULK_LUA "" CACHE STRING "Insist on one Lua: 5.4.9 or 5.4.7")
if(SKULK_LUA STREQUAL "")
  skulk_get_archive(SKULK_LUA_ARCHIVE lua-5.4.9 lua-5.4.7)
elseif(DEFINED lua-${SKULK_LUA}_SHA256)
  skulk_get_archive(SKULK_LUA_ARCHIVE lua-${SKULK_LUA})
else()
  message(FATAL_ERROR "SKULK_LUA is '${SKULK_LUA}'. It can be 5.4.9, 5.4.7, or empty for the best that can be had.")
endif()
if(SKULK_LUA_ARCHIVE STREQUAL lua-5.4.7)
  message(STATUS "Skulk: using Lua 5.4.7 in place of 5.4.9, with its miscompilation of `t[a > b]` corrected")
else()
  message(STATUS "Skulk: using Lua 5.4.9")
endif()

skulk_unpack(${SKULK_LUA_ARCHIVE} ${SKULK_LUA_ARCHIVE} lua fresh)
set(SKULK_HOST_LUA_HEADERS "${lua}/host")
set(SKULK_LUA_LICENCE "${lua}/LICENSE")
if(fresh)
  file(COPY "${lua}/src/lua.h" "${lua}/src/luaconf.h" "${lua}/src/lauxlib.h" "${lua}/src/lualib.h"
    DESTINATION "${SKULK_HOST_LUA_HEADERS}")

  # The archive has no licence file: the terms close lua.h.
  file(READ "${lua}/src/lua.h" text)
  string(REGEX MATCH "\n\\* Copyright.*SOFTWARE\\.\n" text "${text}")
  string(REGEX REPLACE "\n\\* ?" "\n" text "${text}")
  string(STRIP "${text}" text)
  file(WRITE "${SKULK_LUA_LICENCE}" "${text}\n")

  if(SKULK_LUA_ARCHIVE STREQUAL lua-5.4.7)
    # A comparison is a jump that is on neither of an expression's lists yet.
    skulk_edit("${lua}/src/lcode.c" "(void luaK_exp2val [^\n]*\n  if \\()" "\\1e->k == VJMP || ")
  endif()

  # The sign of a NaN differs between processors, and `..` would show it.
  skulk_edit("${lua}/src/lobject.c" "(len = lua_number2str\\(buff, MAXNUMBER2STR, )(fltvalue\\(obj\\))"
    "\\1luai_numisnan(\\2) ? l_mathop(fabs)(\\2) : \\2")

  # What `#` gives for a list with holes follows from the size of the table's array, which Lua revises when it finds no
  # free node. With keys that come and go, that moment depends on addresses and on the collector. So only a table whose
  # every node is in use is revised, and any other is rebuilt as it was.
  skulk_edit("${lua}/src/ltable.c" "(\nstatic void rehash [^\n]*)" [[
\1
  int used = 0;
  for (int node = 0; node < allocsizenode(t); node++) used += !isempty(gval(gnode(t, node)));
  if (used < allocsizenode(t)) {
    unsigned int limit = t->alimit;
    lu_byte hint = t->flags & BITRAS;
    luaH_resize(L, t, luaH_realasize(t), sizenode(t));
    t->alimit = limit;
    t->flags |= hint;
    return;
  }]])

  # On Windows Lua would keep to C89, with other ways to take a logarithm and to write hexadecimal. A long is short there.
  skulk_edit("${lua}/src/luaconf.h" "\n#define LUA_USE_C89[^\n]*" "")
  skulk_edit("${lua}/src/lstrlib.c" "(case '[lL]': \\*size = )sizeof\\(long\\)" "\\18")

  # See runtime/vm/interpreter.h.
  set(vm "${lua}/src/lvm.c")
  skulk_edit("${vm}" "#include \"lvm.h\"\n" "\\0#include \"vm/interpreter.h\"\n")
  skulk_edit("${vm}" "(#define vmfetch[^\n]*\n  if \\(l_unlikely\\()(trap[^\n]*\n    trap = )luaG_traceexec\\(L, pc\\)"
    "\\1--L->hookcount <= 0 || \\2sk_attend_to_hooks(L, pc, trap)")
  skulk_edit("${vm}" "vmcase\\(OP_VARARGPREP\\) {" "\\0 L->hookcount++;")
  skulk_edit("${vm}" "else(\n +Protect\\(luaV_finishget\\((L, [a-z]+, rc, ra), slot)"
    "else if (!sk_read_member(\\2))\\1")

  # See sk_sandbox_sleep(): a C function that has yielded may return, and then so does all that called it.
  skulk_edit("${lua}/src/ldo.c" "  n = \\(\\*f\\)\\(L\\);[^\n]*" "\\0\n  if (L->status == LUA_YIELD) return 0;")
  skulk_edit("${vm}" "(luaD_precall\\(L, ra, nresults\\)\\) == NULL\\))\n +(updatetrap\\(ci\\);)"
    "\\1 { if (L->status == LUA_YIELD) return; \\2 }")
  skulk_edit("${lua}/src/ldo.c" "while \\((\\(ci = L->ci\\) != &L->base_ci)" "while (L->status != LUA_YIELD && \\1")
  skulk_edit("${lua}/src/ldo.c" "  status = precover\\(L, status\\);" "\\0 if (status == LUA_OK) status = L->status;")

  # See runtime/vm/members.h.
  skulk_edit("${lua}/src/lstate.h" "#include \"lzio.h\"\n" "\\0#include \"vm/members.h\"\n")
  skulk_edit("${lua}/src/lstate.h" "} global_State;" "  SkKnownMember sk_members[SK_KNOWN_MEMBERS];\n\\0")
  skulk_edit("${lua}/src/lstate.c" "  g->frealloc = f;" "\\0 memset(g->sk_members, 0, sizeof g->sk_members);")

  set(names lua_ident)
  file(GLOB headers "${lua}/src/*.h")
  foreach(header IN LISTS headers)
    file(READ "${header}" text)
    string(REGEX MATCHALL "\n(LUA_API|LUALIB_API|LUAMOD_API|LUAI_FUNC|LUAI_DDEC)[^;\n]*[ *(]lua[A-Za-z0-9_]+\\)? *[([]"
      declarations "${text}")
    # A lone bracket would join the items of a list.
    string(REPLACE "[" "(" declarations "${declarations}")
    list(TRANSFORM declarations REPLACE "^.*[ *(](lua[A-Za-z0-9_]+)\\)? *\\($" "\\1")
    list(APPEND names ${declarations})
  endforeach()
  skulk_seal_names("${lua}/src/luaconf.h" ${names})

  # Lua would mix the time and some addresses into its string hashes, and through them into when tables rehash and what
  # `#` gives for one with holes. LUA_COMPAT_5_3 is how Lua's own makefile builds it.
  skulk_prepend("${lua}/src/luaconf.h" "#define luai_makeseed(L) 0x536b756cU\n#define LUA_COMPAT_5_3\n")
  # As many levels as fit a small thread's stack: see runtime/vm/stack.h.
  skulk_prepend("${lua}/src/luaconf.h" "#define LUAI_MAXCCALLS 150\n")

  # Budgets count Lua's bytes, so in WebAssembly its objects are padded to their sizes on 64 bits. vm/sizes.c checks them.
  skulk_prepend("${lua}/src/luaconf.h" [[
#ifdef __wasm32__
#define LUAI_PAD(n) char padding[n];
#define luai_itemsize(p) _Generic((p), struct TString **: 8, struct Proto **: 8, default: sizeof(*(p)))
struct TString;
struct Proto;
#else
#define LUAI_PAD(n)
#define luai_itemsize(p) sizeof(*(p))
#endif
]])
  function(pad file bytes before)
    skulk_edit("${lua}/src/${file}" "\n( *${before})" "\nLUAI_PAD(${bytes})\n\\1")
  endfunction()
  pad(lobject.h 8 "char contents.1")
  pad(lobject.h 16 "UValue uv.1")
  pad(lobject.h 16 "union {LUAI_MAXALIGN.} bindata")
  pad(lobject.h 16 "(TValue upvalue|UpVal \\*upvals).1")
  pad(lobject.h 8 "} (Upvaldesc|UpVal)")
  pad(lobject.h 4 "} LocVar")
  pad(lobject.h 44 "} Proto")
  pad(lobject.h 24 "} Table")
  pad(lstate.h 28 "short nresults")
  pad(lstate.h 56 "volatile l_signalT hookmask")
  pad(lstate.h 672 "} global_State")
  pad(lauxlib.c 8 "} UBox")
  skulk_edit("${lua}/src/lfunc.h" "sizeof\\(TValue \\*\\)" "8")
  skulk_edit("${lua}/src/lmem.h" "sizeof\\(t\\)" "luai_itemsize((t *)0)")
  skulk_edit("${lua}/src/lmem.h" "sizeof\\(\\*\\(b\\)\\)" "luai_itemsize(b)")
  skulk_edit("${lua}/src/luaconf.h" "sizeof\\(void ?\\*\\)" "(size_t)8")

  # What C leaves open: string.pack's size_t, the exponent of an infinity, and the first digit of a hexadecimal float.
  skulk_edit("${lua}/src/lstrlib.c" "(case '[Ts]': \\*size = [^\n]*)sizeof\\(size_t\\)" "\\18")
  skulk_edit("${lua}/src/lmathlib.c" "(math_frexp [^\n]*\n[^}]*int ep?);" "\\1 = 0;")
  skulk_edit("${lua}/src/luaconf.h" "#define lua_number2strx[^\n]*\n[^\n]*l_sprintf[^\n]*" [[
int sk_hex_float(char *out, size_t size, const char *format, double number);
#define lua_number2strx(L,b,sz,f,n) sk_hex_float(b,sz,f,n)]])
  skulk_sources_ready("${lua}")
endif()

file(GLOB sources "${lua}/src/*.c")
list(FILTER sources EXCLUDE REGEX "/luac?\\.c$")
set(extras ${sources})
set(unused "/(linit|liolib|loslib|loadlib|ldblib)\\.c$")
list(FILTER sources EXCLUDE REGEX "${unused}")
list(FILTER extras INCLUDE REGEX "${unused}")
skulk_add_pinned_objects(skulk_pinned_lua "${lua}/src" ${sources})
skulk_add_pinned_objects(skulk_pinned_lua_extras "${lua}/src" ${extras})
target_include_directories(skulk_pinned_lua PRIVATE "${PROJECT_SOURCE_DIR}/runtime")
target_include_directories(skulk_pinned_lua_extras PRIVATE "${PROJECT_SOURCE_DIR}/runtime")
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
  # Or GCC merges the interpreter's jumps into a few, which the processor then predicts badly.
  set_source_files_properties("${lua}/src/lvm.c" PROPERTIES COMPILE_OPTIONS "-fno-crossjumping;-fno-gcse")
endif()
if(UNIX)
  # For _setjmp, which makes no system call to save the signal mask.
  target_compile_definitions(skulk_pinned_lua PRIVATE LUA_USE_POSIX)
  target_compile_definitions(skulk_pinned_lua_extras PRIVATE LUA_USE_POSIX)
endif()
