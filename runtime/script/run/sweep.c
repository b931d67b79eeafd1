/* Freeing the names and the sets of tags that scripts have made up and no longer use. */
#include "physics/alterations.h"
#include "script/values/arguments.h"

static void mark_behaviour(SkNames *names, const SkBehaviour *behaviour) {
  sk_tags_mark(behaviour->tags);
  sk_rig_mark_tags(names, behaviour->rig);
  sk_rig_mark_tags(names, behaviour->default_rig);
}

static void mark_agent(void *user, SkAgent *agent) {
  SkScript *script = user;
  SkNames *names = script->names;
  for (const SkTask *task = agent->tasks.first; task; task = task->next) sk_name_mark(names, task->wait.name);
  for (const SkTimer *timer = agent->timers.first; timer; timer = timer->next) sk_name_mark(names, timer->name);
  for (int level = 0; level < agent->depth; level++) {
    SK_EACH (SkCredit, credit, sk_scope_at(agent, level)->credits) sk_name_mark(names, credit->name);
  }
  for (uint32_t i = 0; i < agent->actor.shown_count; i++)
    sk_name_mark(names, sk_name_find(names, agent->actor.shown[i].name));
  sk_display_mark_names(names, agent);
  mark_behaviour(names, agent->behaviour);
  sk_rig_mark_tags(names, sk_body(&script->sim->physics, agent->actor.body)->rig);
  sk_tags_mark(sk_actor_tags(script->sim, &agent->actor));
  const SkAlterations *alterations = sk_body_extra(&script->sim->physics, agent->actor.body)->alterations;
  if (!alterations) return;
  sk_rig_mark_tags(names, alterations->rig);
  sk_tags_mark(alterations->tags);
}

static void mark_last_tags(void *agent) { sk_tags_mark(((SkAgent *)agent)->actor.last_tags); }

void sk_script_sweep(lua_State *L) {
  SkScript *script = sk_script_of(L);
  SkPhysics *physics = &script->sim->physics;
  bool sweeps_tags = sk_tags_want_sweep(physics);
  if (script->memory->failed || (!sweeps_tags && !sk_names_want_sweep(script->names))) return;
  sk_each_agent(script, mark_agent, script);
  SK_EACH_ENTRY (entry, script->code.behaviours) mark_behaviour(script->names, entry->pointer);
  SK_EACH (const SkTrip, trip, script->sim->trips.slots) sk_rig_mark_tags(script->names, trip->rig);
  sk_atlas_mark_tags(&script->sim->trips.atlas);
  sk_bullets_mark(script->sim);
  if (sweeps_tags) {
    /* The dead keep their tags for as long as a script holds them. */
    sk_push_ref(L, script->refs.actor_metatable);
    sk_sandbox_each_userdata(L, mark_last_tags);
    sk_tags_sweep(physics);
  }
  sk_tags_mark_names(physics, script->names);
  sk_sim_mark_names(script->sim);
  sk_names_sweep(script->names);
}
