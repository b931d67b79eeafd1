/* What the bindings share. Each file lists its methods, and open.c registers the lists. */
#ifndef SK_SCRIPT_API_API_H
#define SK_SCRIPT_API_API_H

#include "script/values/arguments.h"

/* The running task, for a call that blocks or starts something. It raises where that is not allowed. */
SkTask *sk_check_task(lua_State *L, bool blocks);
SkDuration sk_check_duration(lua_State *L, int index, const char *what);
/* For a movement's binding to return. With `moving` false, it was there already. `timeout` may be null. */
int sk_block_on_move(lua_State *L, SkTask *task, bool moving, const SkDuration *timeout);
/* The same, for a move that is over before it began. */
int sk_block_on_outcome(lua_State *L, SkTask *task, SkOutcome outcome);

typedef struct SkMoveRequest {
  SkMoveOptions move;
  bool navigates, times_out;
  SkDuration timeout;
} SkMoveRequest;

/* `keys` are the options that this move takes. `navigates` is whether it finds a path, unless the options say. */
SkMoveRequest sk_check_move_options(lua_State *L, int index, const char *what, const char *const *keys, bool navigates);
/* An actor, or null for a point; either way `at` is where it is. */
SkAgent *sk_check_actor_or_point(lua_State *L, int index, const char *what, SkVec *at);

/* What a script holds of a task or a timer. */
typedef struct SkHandle {
  SkUserdata header;
  SkActivity *activity; /* may be null */
  uint64_t serial;
} SkHandle;

/* Pushes one that leads to nothing. */
SkHandle *sk_handle_new(lua_State *L, uint32_t order);
void sk_push_handle(lua_State *L, SkActivity *activity);
/* Null once it has ended. */
SkActivity *sk_handle_activity(const SkHandle *handle);

/* The sensor that the argument at `index` names. */
const SkSensor *sk_check_sensor(lua_State *L, int index, const SkRig *rig);

/* A route's name, or its points. The caller releases it. */
SkRoute *sk_check_route(lua_State *L, int index);

extern const luaL_Reg sk_display_methods[];
extern const luaL_Reg sk_body_methods[], sk_time_methods[], sk_task_methods[], sk_move_methods[], sk_talk_methods[];
extern const luaL_Reg sk_handle_methods[], sk_state_methods[], sk_alter_methods[], sk_part_methods[],
    sk_strike_methods[];
extern const luaL_Reg sk_steer_methods[], sk_joint_methods[], sk_world_noise_methods[];
extern const luaL_Reg sk_walk_methods[], sk_bullet_methods[], sk_world_bullet_methods[];
extern const luaL_Reg sk_world_build_methods[], sk_world_query_methods[], sk_world_space_methods[],
    sk_world_grid_methods[], sk_world_talk_methods[], sk_world_map_methods[];

#define SK_CANNOT_SPIN "only a body that has rotation = true, and is not static, can spin"
/* For an actor that can. The command belongs to the state that is running, if that is its own. */
void sk_agent_command_turn(SkScript *script, SkAgent *agent, SkTurning turning, double amount);

/* Ends its native movement, and tells the task that waited for it that it was replaced. */
void sk_agent_stop_moving(lua_State *L, SkAgent *agent);
/* With the state's name at `index`, and its argument above that. */
void sk_agent_set_state(lua_State *L, SkAgent *agent, int index);
/* Queues an event whose argument is at `index`, for everyone if `target` is null. */
void sk_send(lua_State *L, SkAgent *target, const char *event, int index);
/* With the result on the stack, which it pops. False if no task waits for that action. */
bool sk_action_finish(lua_State *L, uint64_t action);

/* Makes the globals and the metatables. `context` is the script. */
void sk_api_open(lua_State *L, void *context);

#endif
