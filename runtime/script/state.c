/* The parts of a stage's state, in one table, so that none is forgotten by a save, a hash, a check or the freeing. */
#include "script/run/validate.h"
#include "script/save/parts.h"

/* Any may be null. */
typedef struct Part {
  void (*code)(SkSave *save);
  void (*validate)(SkScript *script);
  void (*free)(SkScript *script);
} Part;

static void free_scratch(SkScript *script) {
  SkScratch *scratch = &script->scratch;
  SkBuffer *buffers[] = {&scratch->text, &scratch->traceback, &scratch->call_args, &scratch->call_result};
  for (size_t i = 0; i < SK_COUNT_OF(buffers); i++) sk_buffer_free(buffers[i]);
  sk_map_free(script->memory, &scratch->seen);
  SK_RELEASE(script->memory, scratch->points);
  SK_RELEASE(script->memory, scratch->orders);
}

static void free_heap(SkScript *script) { sk_sandbox_close(&script->sandbox); }

static void validate_sim(SkScript *script) {
#ifdef SKULK_CHECKS
  sk_sim_validate(script->sim);
#else
  (void)script;
#endif
}

static void free_sim(SkScript *script) { sk_sim_free(script->sim); }

/* They are coded in this order, and freed in the opposite one. */
static const Part parts[] = {
    {NULL, NULL, free_scratch},
    {NULL, NULL, sk_tallies_free},
    {sk_code_clock, sk_validate_turn, NULL},
    {sk_code_files, sk_validate_modules, sk_modules_free},
    {sk_code_types, NULL, sk_behaviours_free},
    {NULL, sk_validate_scheduler, sk_scheduler_free},
    {NULL, sk_validate_faults, sk_faults_free},
    {sk_code_heap, NULL, free_heap},
    {sk_code_world_data, NULL, sk_baseline_free},
    {sk_code_actors, NULL, NULL},
    {sk_code_contents, NULL, NULL},
    {sk_code_level, validate_sim, free_sim},
    {sk_code_living, sk_validate_agents, sk_agents_free},
};

void sk_code_state(SkSave *save) {
  for (const Part *part = parts; part < parts + SK_COUNT_OF(parts); part++) {
    if (part->code) part->code(save);
  }
  sk_check_memory(save->L);
}

void sk_script_validate(SkScript *script) {
  for (const Part *part = parts; part < parts + SK_COUNT_OF(parts); part++) {
    if (part->validate) part->validate(script);
  }
}

void sk_script_free(SkScript *script) {
  for (const Part *part = parts + SK_COUNT_OF(parts); script->memory && part-- > parts;) {
    if (part->free) part->free(script);
  }
}
