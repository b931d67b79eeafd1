/* Scripts are charged for the bytes of Lua's objects, so those must be the same wherever a game is to replay.
 * cmake/pinned/Lua.cmake pads them in WebAssembly. */
#include <lauxlib.h>
#include <lfunc.h>
#include <lstate.h>
#include <lstring.h>
#include <stdint.h>

#if defined(__wasm32__) || UINTPTR_MAX == UINT64_MAX
#define SAME(size, bytes) _Static_assert((size) == (bytes), #size " differs from other hosts'")
SAME(sizeof(TValue), 16);
SAME(sizeof(StackValue), 16);
SAME(sizeof(Node), 24);
SAME(sizeof(Table), 56);
SAME(sizelstring(0), 25);
SAME(sizeudata(0, 0), 32);
SAME(sizeudata(1, 0), 56);
SAME(sizeCclosure(1), 48);
SAME(sizeLclosure(1), 40);
SAME(sizeof(UpVal), 40);
SAME(sizeof(Proto), 128);
SAME(sizeof(Upvaldesc), 16);
SAME(sizeof(LocVar), 16);
SAME(sizeof(CallInfo), 64);
SAME(sizeof(lua_State) + LUA_EXTRASPACE, 208);
SAME(sizeof(global_State), 1416 + 32 * SK_KNOWN_MEMBERS);
SAME(LUAL_BUFFERSIZE, 1024);
#endif
