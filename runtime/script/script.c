/* Setting the script layer up. */
#include "script/api/api.h"
#include "script/debug/points.h"

static void print_to_host(void *owner, const char *text, size_t length) {
  SkScript *script = owner;
  const SkHost *host = script->host;
  host->log(host->user, SKULK_LOG_PRINT, text, length);
}

static SkRandom *running_stream(void *owner) {
  SkScript *script = owner;
  script->draws++;
  return script->turn.random;
}

bool sk_script_init(SkScript *script, SkSim *sim, SkHost *host, SkSources *sources) {
  SkMemory *memory = sim->memory;
  *script = (SkScript){
      .sim = sim, .host = host, .sources = sources, .memory = memory, .names = sim->names, .turn = {.may_build = true}};
  script->sandbox = (SkSandbox){.memory = memory,
                                .owner = script,
                                .print = print_to_host,
                                .random = running_stream,
                                .review = sk_runaways_review};
  script->scratch.text.memory = script->scratch.traceback.memory = script->scratch.call_args.memory =
      script->scratch.call_result.memory = script->tallies.arena.memory = memory;
  script->scene_random = sk_random_stream(sim->options->seed, 0);
  script->turn.random = &script->scene_random;
  script->causes.spawn = sk_name(sim->names, "spawn");
  script->causes.returned = sk_name(sim->names, "return");
  script->causes.reload = sk_name(sim->names, "reload");
  script->causes.set_state = sk_name(sim->names, "set_state");
  _Static_assert(sizeof(SkTimer) <= sizeof(SkTask), "they share a pool");
  sk_pool_init(&script->scheduler.pool, memory, sizeof(SkTask));
  SkError error;
  if (memory->failed || !sk_sandbox_open(&script->sandbox)) return false;
  sk_points_follow_host(script);
  return sk_sandbox_protect(&script->sandbox, sk_api_open, script, &error);
}
