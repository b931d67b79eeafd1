/* The names of the script API's methods, read from a world so that new ones are tried too. */
#ifndef TESTS_FUZZ_MEMBERS_H
#define TESTS_FUZZ_MEMBERS_H

#include <stdio.h>
#include <stdlib.h>

#include "world/world.h"

enum { MAX_METHODS = 256 };

typedef struct Methods {
  struct Method {
    bool of_world;
    char name[32];
  } items[MAX_METHODS];
  size_t count;
} Methods;

static inline void list_methods_in(lua_State *L, void *context) {
  Methods *methods = context;
  for (int of_world = 0; of_world < 2; of_world++, lua_settop(L, 0)) {
    lua_rawgeti(L, LUA_REGISTRYINDEX,
                of_world ? sk_script_of(L)->refs.world_members : sk_script_of(L)->refs.actor_members);
    for (lua_Integer i = 1, count = sk_sandbox_push_keys(L, 1); i <= count; i++, lua_settop(L, 2)) {
      lua_rawgeti(L, 2, i);
      const char *name = lua_tostring(L, 3);
      if (lua_getfield(L, 1, name) != LUA_TFUNCTION) continue;
      if (methods->count == MAX_METHODS) abort();
      struct Method *method = &methods->items[methods->count++];
      method->of_world = of_world;
      (void)snprintf(method->name, sizeof method->name, "%s", name);
    }
  }
}

static inline void list_methods(Methods *methods) {
  skulk_world *world;
  if (skulk_create(NULL, &world) != SKULK_OK || !sk_with_lua(world, list_methods_in, methods)) abort();
  skulk_destroy(world);
}

#endif
