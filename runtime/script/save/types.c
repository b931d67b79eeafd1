/* Behaviours in a save. Each is made again from its saved definition, so that those which a script defined as it ran,
 * or has since replaced, come back too. What the files define now is staged, as in a reload. */
#include "script/save/parts.h"

void sk_require_saved_type(SkSave *save, SkName name, uint32_t id) {
  const char *type = sk_text_of(save->script, name);
  if (sk_behaviour_exists(save->L, type)) {
    sk_behaviour_needed(save->L, type);
    return;
  }
  SkBuffer *harmless = &save->script->scratch.text;
  harmless->count = 0;
  sk_print_harmless(harmless, type, strlen(type));
  SkError error;
  sk_fail(&error, SKULK_NOT_FOUND,
          "actor %u of the save has the type '%s', which no longer exists: the scene does not define it, and no script "
          "has that name",
          id, sk_buffer_string(harmless));
  sk_raise_error(save->L, &error);
}

static void list_type(SkSave *save, SkSavedType type) {
  SkMemory *memory = save->script->memory;
  SK_PUSH(memory, save->types, type);
  SkKeyed *entry = type.behaviour ? sk_map_put(memory, &save->type_numbers, (uintptr_t)type.behaviour) : NULL;
  if (entry) entry->number = save->types.count;
  sk_check_memory(save->L);
}

static void note_user(void *user, SkAgent *agent) {
  SkSave *save = user;
  if (!sk_map_find(&save->type_numbers, (uintptr_t)agent->behaviour))
    list_type(save, (SkSavedType){.behaviour = agent->behaviour});
  SkSavedType *type = &save->types.items[sk_map_find(&save->type_numbers, (uintptr_t)agent->behaviour)->number - 1];
  if (!type->first_actor) type->first_actor = agent->actor.id;
}

static void list_types(SkSave *save) {
  SkScript *script = save->script;
  save->list.count = 0;
  SK_EACH_ENTRY (entry, script->code.behaviours) {
    SkKeyed keyed = {sk_name_hash(script->names, (SkName)entry->key), {.pointer = entry->pointer}};
    if (sk_is_coded(save, ((const SkBehaviour *)entry->pointer)->module)) SK_PUSH(script->memory, save->list, keyed);
  }
  sk_sort_keyed(script->memory, &save->list);
  SK_EACH (SkKeyed, entry, save->list) list_type(save, (SkSavedType){.behaviour = entry->pointer, .current = true});
  sk_each_agent(script, note_user, save);
}

/* One that is not among them counts as the scene. */
static SkModule *code_module(SkSave *save, const SkModule *module, const char *path) {
  size_t number = save->files.count - 1;
  for (; number > 0 && !save->codec.reading; number--) {
    const SkModule *listed = save->files.items[number].module;
    if (listed == module || (path && listed->source && strcmp(listed->source->path, path) == 0)) break;
  }
  return save->files.items[sk_code_uint(&save->codec, number, save->files.count - 1, "a type's file")].module;
}

static void code_facts(SkSave *save, SkSavedType *type) {
  SkCodec *codec = &save->codec;
  const SkBehaviour *known = codec->reading ? &type->facts : type->behaviour;
  type->facts.type = sk_code_name(codec, known->type, 0, "a type's name");
  type->facts.base = sk_code_name(codec, known->base, SK_NAME_OPTIONAL, "a type's base");
  type->current = sk_code_flag(codec, type->current);
  if (sk_codec_hashes(codec)) return;
  type->first_actor = sk_code_u32(codec, type->first_actor, save->last_id, "a type's actor");
  type->facts.is_file = sk_code_flag(codec, known->is_file);
  type->facts.declared = sk_code_flag(codec, known->declared);
  type->facts.module = code_module(save, known->module, NULL);
  const SkSource *source = code_module(save, NULL, known->file)->source;
  type->facts.file = source ? source->path : "";
  type->facts.line = (int)sk_code_u32(codec, (uint32_t)known->line, INT32_MAX, "a type's line");
}

/* Those of files that are as they were have no more use. A file that the save did not have is new code too. */
static void stage_fresh_types(SkSave *save) {
  SkScript *script = save->script;
  SK_EACH (SkModule *, module, script->code.modules)
    (*module)->dirty |= !(*module)->reached && (*module)->status == SK_MODULE_LOADED;
  sk_drop_staged(save->L);
  if (!SK_RESERVE(script->memory, script->code.staged, script->code.behaviours.count)) sk_check_memory(save->L);
  SK_EACH_ENTRY (entry, script->code.behaviours) {
    SkBehaviour *behaviour = entry->pointer;
    if (behaviour->module->dirty) {
      script->code.staged.items[script->code.staged.count++] = behaviour;
    } else {
      sk_behaviour_release(script, save->L, behaviour);
    }
  }
  sk_map_clear(&script->code.behaviours);
  script->code.staging = true;
}

void sk_code_types(SkSave *save) {
  SkCodec *codec = &save->codec;
  if (!codec->reading) list_types(save);
  size_t count = sk_code_count(codec, save->types.count, INT32_MAX, "the count of types");
  for (size_t i = 0; i < count; i++) {
    if (codec->reading) list_type(save, (SkSavedType){0});
    SkSavedType *type = &save->types.items[i];
    code_facts(save, type);
    if (codec->reading && type->first_actor && type->facts.declared && type->facts.module->dirty)
      sk_require_saved_type(save, type->facts.type, type->first_actor);
  }
  if (codec->reading) stage_fresh_types(save);
}

void sk_code_definitions(SkSave *save) {
  SK_EACH (SkSavedType, type, save->types)
    type->facts.definition =
        sk_code_ref(save, type->behaviour ? type->behaviour->definition : LUA_NOREF, LUA_TTABLE, "a definition");
}

static void restore(SkSave *save, SkSavedType *type) {
  lua_State *L = save->L;
  sk_push_ref(L, type->facts.definition);
  luaL_unref(L, LUA_REGISTRYINDEX, type->facts.definition);
  type->behaviour = sk_behaviour_restore(L, lua_gettop(L), &type->facts);
  save->script->code.staged.count--;
  lua_pop(L, 1);
  /* An edited file that has no actors is read when it next has one. */
  if (type->current && !(type->facts.declared && type->facts.module->dirty)) sk_behaviour_install(L, type->behaviour);
}

static void code_overruns(SkSave *save, const SkState *state) {
  SkCodec *codec = &save->codec;
  SkTally *tally = state->tally;
  tally->overruns = sk_code_u32(codec, tally->overruns, UINT32_MAX, "a count of overruns");
  save->script->runaways.any |= tally->overruns > 0;
  if (!tally->overruns) return;
  tally->gluts = sk_code_u32(codec, tally->gluts, tally->overruns, "a count of overruns");
  tally->loops = sk_code_bits(codec, tally->loops);
}

void sk_code_behaviours(SkSave *save) {
  SkCodec *codec = &save->codec;
  SK_EACH (SkSavedType, type, save->types) {
    if (codec->reading) restore(save, type);
    SkBehaviour *behaviour = type->behaviour;
    /* It stands for a call of the body's function, which would otherwise be made again. */
    if (!sk_codec_hashes(codec))
      behaviour->default_rig = sk_rig_code(codec, &save->sim->physics, behaviour->default_rig);
    SkTally *tally = behaviour->stateless.tally;
    if (sk_code_flag(codec, tally->refused != 0)) tally->refused = sk_code_name(codec, tally->refused, 0, "a type");
    save->script->runaways.any |= tally->refused != 0;
    code_overruns(save, &behaviour->stateless);
    for (size_t i = 0; i < behaviour->state_count; i++) code_overruns(save, &behaviour->states[i]);
  }
  sk_hoards_code(codec, save->script);
  if (codec->reading) save->script->code.staging = false;
}
