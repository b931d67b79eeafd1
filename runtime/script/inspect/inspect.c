/* Describing an actor, and the script layer as a whole, as plain data. */
#include <skulk/inspect.h>
#include <stdio.h>
#include <stdlib.h>

#include "physics/attachments.h"
#include "physics/hosted.h"
#include "script/code/adoption.h"
#include "script/inspect/inspect.h"
#include "script/run/alarms.h"
#include "script/run/params.h"
#include "script/run/strikes.h"
#include "script/script.h"
#include "script/values/data.h"

enum { MOST_LISTED = 200 };

skulk_value sk_name_value(const SkScript *script, SkName name, SkArena *arena) {
  return sk_value_string(arena, sk_text_of(script, name));
}

skulk_value sk_tags_value(const SkScript *script, const SkTags *tags, SkArena *arena) {
  SkTable list = {.arena = arena};
  for (uint32_t i = 0; i < tags->count; i++) sk_table_append(&list, sk_name_value(script, tags->names[i], arena));
  return sk_table_value(&list);
}

static void describe_owner(const SkScript *script, const SkActivity *activity, SkTable *facts) {
  sk_table_set(facts, "state", sk_name_value(script, sk_scope_of(activity)->state->name, facts->arena));
  if (activity->suspended) sk_table_set(facts, "suspended", skulk_boolean(true));
}

static skulk_value describe_scopes(const SkScript *script, const SkAgent *agent, SkArena *arena) {
  SkTable scopes = {.arena = arena};
  for (int level = 0; level < agent->depth && agent->actor.state; level++) {
    const SkScope *scope = sk_scope_at(agent, level);
    SkTable facts = {.arena = arena};
    sk_table_set(&facts, "name", sk_name_value(script, scope->state->name, arena));
    sk_table_set(&facts, "since", skulk_integer(scope->since));
    if (scope->suspended_by) sk_table_set(&facts, "suspended", skulk_boolean(true));
    sk_table_append(&scopes, sk_table_value(&facts));
  }
  return sk_table_value(&scopes);
}

static skulk_value describe_factors(const SkScript *script, const SkAgent *agent, SkArena *arena) {
  SkTable factors = {.arena = arena};
  for (const SkTimer *timer = agent->timers.first; timer && factors.count < MOST_LISTED; timer = timer->next) {
    if (timer->kind != SK_TIMER_FACTOR) continue;
    SkTable facts = {.arena = arena};
    sk_table_set(&facts, "name", sk_name_value(script, timer->name, arena));
    sk_table_set(&facts, "factor", skulk_number(timer->factor));
    int64_t left = timer->head.alarm.due - sk_sim_next_step(script->sim);
    if (timer->head.alarm.due) sk_table_set(&facts, "left", skulk_number(sk_clock_seconds(&script->sim->clock, left)));
    sk_table_append(&factors, sk_table_value(&facts));
  }
  return sk_table_value(&factors);
}

static skulk_value describe_tasks(lua_State *L, const SkAgent *agent, SkArena *arena) {
  SkScript *script = sk_script_of(L);
  static const char *const kinds[] = {"run", "task", "branch", "handler", "timer", "enter", "exit"};
  SkTable tasks = {.arena = arena};
  for (const SkTask *task = agent->tasks.first; task && tasks.count < MOST_LISTED; task = task->next) {
    SkTable facts = {.arena = arena};
    script->scratch.text.count = 0;
    sk_wait_classes[task->wait.kind].describe(script, task, &script->scratch.text);
    sk_table_set(&facts, "kind", skulk_string(kinds[task->kind]));
    sk_table_set(&facts, "waiting", sk_value_string(arena, sk_buffer_string(&script->scratch.text)));
    describe_owner(script, &task->head, &facts);
    if (task->wait.kind == SK_WAIT_EVENT && task->wait.name && !sk_activity_has_alarm(&task->head))
      sk_table_set(&facts, "awaiting", sk_name_value(script, task->wait.name, arena));
    const char *file;
    int line;
    if (sk_sandbox_where(task->thread.L, &file, &line)) {
      sk_table_set(&facts, "file", sk_value_string(arena, file));
      sk_table_set(&facts, "line", skulk_integer(line));
    }
    sk_table_set(&facts, "frames", sk_inspect_frames(L, task->thread.L, arena));
    sk_table_append(&tasks, sk_table_value(&facts));
  }
  return sk_table_value(&tasks);
}

static skulk_value describe_timers(const SkScript *script, const SkAgent *agent, SkArena *arena) {
  const SkClock *clock = &script->sim->clock;
  SkTable timers = {.arena = arena};
  const SkTimer *own = agent->timers.first, *scoped = agent->state_timers.first;
  while ((own || scoped) && timers.count < MOST_LISTED) {
    const SkTimer **older = !scoped || (own && own->head.alarm.order < scoped->head.alarm.order) ? &own : &scoped,
                  *timer = *older;
    *older = timer->next;
    if (timer->kind > SK_TIMER_NAMED) continue;
    bool named = timer->kind == SK_TIMER_NAMED;
    SkTable facts = {.arena = arena};
    sk_table_set(&facts, "name",
                 sk_value_string(arena, named                 ? sk_text_of(script, timer->name) + strlen("timer.")
                                        : timer->period.ticks ? "every"
                                                              : "after"));
    double left = named ? sk_clock_seconds(clock, timer->head.alarm.due - clock->tick)
                        : sk_activity_left(script, &timer->head) / clock->rate;
    sk_table_set(&facts, "left", skulk_number(left));
    if (!named) describe_owner(script, &timer->head, &facts);
    if (timer->period.ticks) sk_table_set(&facts, "every", skulk_number(sk_duration_seconds(clock, timer->period)));
    sk_table_append(&timers, sk_table_value(&facts));
  }
  return sk_table_value(&timers);
}

static skulk_value describe_sensors(const SkScript *script, const SkAgent *agent, SkArena *arena) {
  const SkPhysics *physics = &script->sim->physics;
  const SkRig *rig = sk_body(physics, agent->actor.body)->rig;
  size_t count;
  const SkOverlap *overlaps = sk_body_overlaps(physics, agent->actor.body, &count);
  SkTable sensors = {.arena = arena};
  for (const SkSensor *sensor = rig->sensors; sensor < rig->sensors + rig->sensor_count; sensor++) {
    SkTable facts = {.arena = arena}, actors = {.arena = arena};
    for (size_t i = 0; i < count; i++) {
      SkMember target = {(uint32_t)overlaps[i].key, overlaps[i].target};
      if (overlaps[i].exit == sensor->exit && sk_member_lives(physics, target))
        sk_table_append(&actors, skulk_actor_value(target.id));
    }
    sk_table_set(&facts, "name", sk_name_value(script, sensor->name, arena));
    sk_table_set(&facts, "actors", sk_table_value(&actors));
    if (!sk_sensor_is_on(physics, agent->actor.body, sensor)) sk_table_set(&facts, "off", skulk_boolean(true));
    if (sk_agent_strikes_with(script, agent, sensor->name)) sk_table_set(&facts, "striking", skulk_boolean(true));
    sk_table_append(&sensors, sk_table_value(&facts));
  }
  return sk_table_value(&sensors);
}

static skulk_value describe_command(const SkSim *sim, uint32_t body, SkArena *arena) {
  SkVec velocity = sk_body(&sim->physics, body)->command;
  uint32_t quarry = sk_move_quarry(sim, body);
  SkTable facts = {.arena = arena};
  sk_table_set(&facts, "vx", skulk_number(velocity.x));
  sk_table_set(&facts, "vy", skulk_number(velocity.y));
  if (quarry) sk_table_set(&facts, "pursuing", skulk_actor_value(quarry));
  uint32_t ids[SK_MOST_AVOIDED];
  size_t count = sk_move_avoided(sim, body, ids);
  SkTable avoided = {.arena = arena};
  for (size_t i = 0; i < count; i++) sk_table_append(&avoided, skulk_actor_value(ids[i]));
  if (count) sk_table_set(&facts, "avoiding", sk_table_value(&avoided));
  return sk_table_value(&facts);
}

static skulk_value describe_joints(const SkPhysics *physics, uint32_t id, SkArena *arena) {
  static const char *const kinds[SK_JOINT_KINDS] = {"pin",    "pivot",        "spring", "rope",
                                                    "groove", "rotary_limit", "motor"};
  SkTable joints = {.arena = arena};
  SK_EACH (const SkJoint, joint, physics->joints) {
    SkVec ends[2];
    if ((joint->a.id != id && joint->b.id != id) || joints.count == MOST_LISTED || !sk_joint_ends(physics, joint, ends))
      continue;
    uint32_t other = joint->a.id == id ? joint->b.id : joint->a.id;
    SkTable facts = {.arena = arena};
    sk_table_set(&facts, "id", skulk_integer(joint->serial));
    sk_table_set(&facts, "kind", skulk_string(kinds[joint->kind]));
    if (other) sk_table_set(&facts, "other", skulk_actor_value(other));
    sk_table_set(&facts, "force", skulk_number(sk_length(joint->impulse) / physics->dt));
    sk_table_append(&joints, sk_table_value(&facts));
  }
  return sk_table_value(&joints);
}

static skulk_value describe_hosted(const SkPhysics *physics, uint32_t body, SkArena *arena) {
  SkTable facts = {.arena = arena};
  const SkHosted *hosted = sk_hosted(physics, body);
  SkVec wish = sk_hosted_wish(physics, body);
  sk_table_set(&facts, "vx", skulk_number(wish.x));
  sk_table_set(&facts, "vy", skulk_number(wish.y));
  sk_table_set(&facts, "contacts", skulk_integer(hosted->contact_count));
  sk_table_set(&facts, "reported", skulk_boolean(hosted->reported || hosted->silence < sk_host_lag_ticks(physics)));
  return sk_table_value(&facts);
}

static skulk_value describe_body(const SkPhysics *physics, const SkActor *actor, SkArena *arena) {
  SkTable facts = {.arena = arena};
  sk_table_set(&facts, "gravity", skulk_number(sk_body_gravity(physics, actor->body)));
  if (sk_body(physics, actor->body)->rig->rotates)
    sk_table_set(&facts, "angular_velocity", skulk_number(sk_body_extra(physics, actor->body)->measured_spin));
  if (sk_body_is_hosted(physics, actor->body))
    sk_table_set(&facts, "host", describe_hosted(physics, actor->body, arena));
  uint32_t parent = sk_body_parent(physics, actor->body);
  if (parent != SK_NONE) sk_table_set(&facts, "parent", skulk_actor_value(sk_body(physics, parent)->id));
  SkTable parts = {.arena = arena};
  for (uint32_t part = sk_body_first_part(physics, actor->body); part != SK_NONE;
       part = sk_part_next_sibling(physics, part))
    sk_table_append(&parts, skulk_actor_value(sk_body(physics, part)->id));
  if (parts.count) sk_table_set(&facts, "parts", sk_table_value(&parts));
  sk_table_set(&facts, "joints", describe_joints(physics, actor->id, arena));
  return sk_table_value(&facts);
}

static skulk_value describe_history(const SkScript *script, const SkAgent *agent, SkArena *arena) {
  SkTable history = {.arena = arena};
  for (int i = 0; agent->history && i < SK_HISTORY; i++) {
    const SkTransition *transition = &agent->history[i];
    if (!transition->to) continue;
    SkTable facts = {.arena = arena};
    sk_table_set(&facts, "tick", skulk_integer(transition->tick));
    sk_table_set(&facts, "from", sk_name_value(script, transition->from, arena));
    sk_table_set(&facts, "to", sk_name_value(script, transition->to, arena));
    sk_table_set(&facts, "cause", sk_name_value(script, transition->cause, arena));
    sk_table_set(&facts, "by", sk_name_value(script, transition->by, arena));
    sk_table_set(&facts, "target", sk_name_value(script, transition->target, arena));
    sk_table_append(&history, sk_table_value(&facts));
  }
  return sk_table_value(&history);
}

static SkTable describe_problem(SkArena *arena, const char *message, const char *file, int line,
                                const char *traceback) {
  SkTable facts = {.arena = arena};
  sk_table_set(&facts, "message", sk_value_string(arena, message));
  sk_table_set(&facts, "file", sk_value_string(arena, file));
  sk_table_set(&facts, "line", skulk_integer(line));
  sk_table_set(&facts, "traceback", sk_value_string(arena, traceback));
  return facts;
}

static skulk_value describe_shown(const SkScript *script, const SkAgent *agent, SkArena *arena) {
  SkTable shown = {.arena = arena};
  SkDisplayRoom room;
  skulk_display display = sk_display_read(script, agent, &room);
  for (uint32_t i = 0; i < agent->actor.shown_count; i++)
    sk_table_set(&shown, sk_arena_string(arena, agent->actor.shown[i].name), skulk_number(agent->actor.shown[i].value));
  for (uint32_t i = 0; i < display.text_count; i++)
    sk_table_set(&shown, sk_arena_string(arena, display.texts[i].name), sk_value_string(arena, display.texts[i].text));
  return sk_table_value(&shown);
}

static skulk_value describe_volleys(const SkScript *script, const SkActor *actor, SkArena *arena) {
  SkTable list = {.arena = arena};
  SK_EACH (const SkVolley, volley, script->sim->bullets.volleys) {
    if (!volley->count || volley->allegiance.source != actor->id) continue;
    SkTable facts = {.arena = arena};
    sk_table_set(&facts, "id", skulk_integer((int64_t)volley->id));
    sk_table_set(&facts, "type", sk_name_value(script, volley->allegiance.type, arena));
    sk_table_set(&facts, "variant", skulk_integer((int64_t)volley->traits[SK_TRAIT_VARIANT]));
    sk_table_set(&facts, "count", skulk_integer(volley->count));
    sk_table_set(&facts, "left", skulk_number(sk_max(volley->life - volley->age, 0) * script->sim->clock.dt));
    sk_table_append(&list, sk_table_value(&facts));
  }
  return sk_table_value(&list);
}

skulk_value sk_inspect_agent(lua_State *L, SkAgent *agent, SkArena *arena) {
  SkScript *script = sk_script_of(L);
  const SkActor *actor = &agent->actor;
  SkTable facts = {.arena = arena};
  sk_table_set(&facts, "id", skulk_integer(actor->id));
  sk_table_set(&facts, "name", sk_value_string(arena, actor->name));
  sk_table_set(&facts, "type", sk_name_value(script, actor->type, arena));
  sk_table_set(&facts, "extends", sk_name_value(script, agent->behaviour->base, arena));
  sk_table_set(&facts, "file", sk_value_string(arena, agent->behaviour->file));
  sk_table_set(&facts, "state", sk_name_value(script, actor->state, arena));
  if (actor->state) sk_table_set(&facts, "since", skulk_integer(sk_top_scope(agent)->since));
  sk_table_set(&facts, "tags", sk_tags_value(script, sk_actor_tags(script->sim, actor), arena));
  static const char *const values[] = {[SK_VALUE_MEM] = "mem", [SK_VALUE_PARAMS] = "params", [SK_VALUE_ARG] = "arg"};
  sk_agent_push(L, agent);
  for (int value = SK_VALUE_MEM; value <= SK_VALUE_ARG; value++, lua_pop(L, 1)) {
    bool unmade = lua_getiuservalue(L, -1, value) == LUA_TNIL && value == SK_VALUE_MEM;
    if (value == SK_VALUE_ARG && agent->depth > 1) {
      lua_pop(L, 1);
      sk_scope_push_arg(L, agent, agent->depth - 1);
    }
    if (value == SK_VALUE_PARAMS) {
      lua_pop(L, 1);
      sk_push_params_of(L, lua_gettop(L));
    }
    sk_table_set(&facts, values[value],
                 unmade ? skulk_table(NULL, 0) : sk_data_export(L, -1, arena, SK_PACK_SHOWN, values[value]));
  }
  if (actor->shown_count || actor->displays) sk_table_set(&facts, "shown", describe_shown(script, agent, arena));
  int64_t paused = actor->paused_until - sk_now(script);
  if (paused > 0) sk_table_set(&facts, "paused", skulk_number(sk_clock_seconds(&script->sim->clock, paused)));
  if (agent->fault) {
    SkTable fault =
        describe_problem(arena, agent->fault->message, agent->fault->file, agent->fault->line, agent->fault->traceback);
    sk_table_set(&fault, "tick", skulk_integer(agent->faulted_at));
    sk_table_set(&facts, "fault", sk_table_value(&fault));
  }
  if (agent->restart.file && agent->restart.tick >= sk_top_scope(agent)->since) {
    SkTable restart = describe_problem(arena, NULL, sk_text_of(script, agent->restart.file), agent->restart.line, NULL);
    sk_table_set(&restart, "tick", skulk_integer(agent->restart.tick));
    sk_table_set(&facts, "restarted", sk_table_value(&restart));
  }
  sk_table_set(&facts, "states", describe_scopes(script, agent, arena));
  sk_table_set(&facts, "time_scale", skulk_number(actor->time_scale));
  sk_table_set(&facts, "time_factors", describe_factors(script, agent, arena));
  sk_table_set(&facts, "command", describe_command(script->sim, actor->body, arena));
  sk_table_set(&facts, "body", describe_body(&script->sim->physics, actor, arena));
  sk_table_set(&facts, "tasks", describe_tasks(L, agent, arena));
  sk_table_set(&facts, "timers", describe_timers(script, agent, arena));
  sk_table_set(&facts, "sensors", describe_sensors(script, agent, arena));
  sk_table_set(&facts, "history", describe_history(script, agent, arena));
  sk_table_set(&facts, "volleys", describe_volleys(script, actor, arena));
  return sk_table_value(&facts);
}

static int by_key(const void *a, const void *b) {
  return strcmp(((const skulk_entry *)a)->key.as.string, ((const skulk_entry *)b)->key.as.string);
}
static int by_text(const void *a, const void *b) {
  return strcmp(((const skulk_entry *)a)->value.as.string, ((const skulk_entry *)b)->value.as.string);
}

static int dearest_first(const void *a, const void *b) {
  double first = skulk_to_number(skulk_field(&((const skulk_entry *)a)->value, "seconds"), 0);
  double second = skulk_to_number(skulk_field(&((const skulk_entry *)b)->value, "seconds"), 0);
  return (first < second) - (first > second);
}

static skulk_value sorted_list(SkTable *list, int (*compare)(const void *, const void *)) {
  if (list->count) qsort(list->entries, list->count, sizeof *list->entries, compare);
  for (size_t i = 0; i < list->count; i++) list->entries[i].key = skulk_integer((int64_t)i + 1);
  return sk_table_value(list);
}

static void describe_tallies(const SkScript *script, SkTable *facts) {
  SkTable entered = {.arena = facts->arena}, costs = {.arena = facts->arena};
  SK_EACH_ENTRY (entry, script->tallies.by_state) {
    const SkTally *tally = entry->pointer;
    const char *state = tally->entered ? sk_arena_string(facts->arena, sk_text_of(script, tally->state)) : NULL;
    if (state) sk_table_set(&entered, state, skulk_integer((int64_t)tally->entered));
    if (!tally->resumes) continue;
    SkTable cost = {.arena = facts->arena};
    sk_table_set(&cost, "type", sk_name_value(script, tally->type, facts->arena));
    sk_table_set(&cost, "state", sk_name_value(script, tally->state, facts->arena));
    sk_table_set(&cost, "seconds", skulk_number(tally->seconds));
    sk_table_set(&cost, "resumes", skulk_integer((int64_t)tally->resumes));
    sk_table_append(&costs, sk_table_value(&cost));
  }
  if (entered.count) qsort(entered.entries, entered.count, sizeof *entered.entries, by_key);
  size_t kept = 0;
  for (size_t i = 0; i < entered.count; i++) {
    if (kept && by_key(&entered.entries[kept - 1], &entered.entries[i]) == 0) {
      entered.entries[kept - 1].value.as.integer += entered.entries[i].value.as.integer;
    } else {
      entered.entries[kept++] = entered.entries[i];
    }
  }
  sk_table_set(facts, "entered", skulk_table(entered.entries, kept));
  if (script->host->tracking & SKULK_TRACK_TIME) sk_table_set(facts, "costs", sorted_list(&costs, dearest_first));
}

static void list_error(SkTable *errors, const SkError *error) {
  for (size_t i = 0; i < errors->count; i++) {
    if (strcmp(skulk_to_string(skulk_field(&errors->entries[i].value, "message"), ""), error->message) == 0) return;
  }
  SkTable facts = describe_problem(errors->arena, error->message, error->file, error->line, NULL);
  sk_table_append(errors, sk_table_value(&facts));
}

void sk_inspect_script(SkScript *script, const SkError *scene_error, SkTable *facts) {
  SkArena *arena = facts->arena;
  SkTable types = {.arena = arena}, faults = {.arena = arena}, errors = {.arena = arena};
  SK_EACH_ENTRY (entry, script->code.behaviours)
    sk_table_append(&types, sk_name_value(script, (SkName)entry->key, arena));
  SK_EACH (SkFault *, entry, script->faults.lines) {
    const SkFault *fault = *entry;
    if (!fault->count) continue;
    SkTable problem = describe_problem(arena, fault->message, fault->file, fault->line, fault->traceback);
    sk_table_set(&problem, "count", skulk_integer((int64_t)fault->count));
    sk_table_set(&problem, "actor", skulk_actor_value(fault->first_actor));
    sk_table_append(&faults, sk_table_value(&problem));
  }
  if (scene_error) list_error(&errors, scene_error);
  SK_EACH (SkModule *, module, script->code.modules) {
    if ((*module)->refused && (*module)->error) list_error(&errors, (*module)->error);
  }
  SkTable inputs = {.arena = arena};
  SK_EACH_ENTRY (entry, script->tallies.inputs) {
    if (entry->pointer) sk_table_append(&inputs, sk_value_string(arena, entry->pointer));
  }
  if (inputs.count) sk_table_set(facts, "inputs", sorted_list(&inputs, by_text));
  sk_table_set(facts, "types", sorted_list(&types, by_text));
  sk_table_set(facts, "faults", sk_table_value(&faults));
  sk_table_set(facts, "errors", sk_table_value(&errors));
  if (script->code.last_edit.made) sk_table_set(facts, "edit", sk_edit_report_value(script, arena));
  describe_tallies(script, facts);
}
