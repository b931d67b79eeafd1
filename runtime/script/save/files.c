/* The scripts that a saved world had loaded. A load runs each again, for its code. Where that is the same, the saved
 * values take the place of all that the run made. A file whose code is not, or that requires such a file, is `dirty`,
 * and is then taken as a reload takes it. */
#include "script/save/parts.h"

static void list_file(SkSave *save, SkModule *module) {
  SK_PUSH(save->script->memory, save->files, (SkSavedFile){.module = module, .value = LUA_NOREF});
  sk_check_memory(save->L);
}

bool sk_is_coded(const SkSave *save, const SkModule *module) {
  return module->used || module == &save->script->code.scene || !sk_codec_hashes(&save->codec);
}

/* A load runs them in this order, so that each finds what it found before. A hash must not depend on it. */
static void list_loaded_files(SkSave *save) {
  save->list.count = 0;
  SK_EACH (SkModule *, entry, save->script->code.modules) {
    SkKeyed keyed = {sk_hash_bytes(0, (*entry)->name, strlen((*entry)->name)), {.pointer = *entry}};
    if ((*entry)->status == SK_MODULE_LOADED && sk_is_coded(save, *entry))
      SK_PUSH(save->script->memory, save->list, keyed);
  }
  if (sk_codec_hashes(&save->codec)) sk_sort_keyed(save->script->memory, &save->list);
  SK_EACH (SkKeyed, entry, save->list) list_file(save, entry->pointer);
}

SkModule *sk_load_saved_file(SkSave *save, const char *name) {
  char file[SK_MAX_PATH];
  sk_code_require(&save->codec, name && sk_module_file_name(name, file), "a script's name");
  SkModule *module = sk_module_named(save->L, name);
  SkError ignored; /* it matters only if a type is then missing */
  if (sk_module_search(save->script, module, false)) sk_module_load(save->L, module, false, &ignored);
  return module;
}

static uint64_t hash_of_code(const SkModule *module) {
  return module->unit.outline ? sk_outline_hash(module->unit.outline) : 0;
}

uint64_t sk_scene_hash(const SkScript *script) {
  return hash_of_code(&script->code.scene) + (script->baseline ? script->baseline->data_hash : 0);
}

static void code_version(SkSave *save, SkModule *module) {
  uint64_t code = module == &save->script->code.scene ? sk_scene_hash(save->script) : hash_of_code(module);
  bool same_text = sk_code_bits(&save->codec, module->text_hash) == module->text_hash;
  bool same_code = sk_code_bits(&save->codec, code) == code;
  module->used = sk_code_flag(&save->codec, module->used);
  if (!save->codec.reading) return;
  save->edited |= !same_text || !same_code;
  module->dirty = !same_code;
  module->reached = true;
}

/* Running a file again does not show what its functions required later. */
static void code_needs(SkSave *save, SkModule *module) {
  SkCodec *codec = &save->codec;
  SK_EACH (SkModule *, need, module->needs) {
    for (size_t i = 1; i < save->files.count && !codec->reading; i++) {
      if (save->files.items[i].module == *need) sk_code_uint(codec, i, i, "a script's needs");
    }
  }
  for (size_t i; (i = (size_t)sk_code_uint(codec, 0, save->files.count - 1, "a script's needs"));) {
    if (!module->dirty) sk_module_add_need(save->script, module, save->files.items[i].module);
  }
}

static void spread_dirt(SkSave *save) {
  for (bool grew = true; grew;) {
    grew = false;
    SK_EACH (SkSavedFile, file, save->files) {
      SK_EACH (SkModule *, need, file->module->needs) {
        if ((*need)->dirty && !file->module->dirty) file->module->dirty = grew = true;
      }
    }
  }
}

void sk_code_files(SkSave *save) {
  SkCodec *codec = &save->codec;
  list_file(save, &save->script->code.scene);
  if (!codec->reading) list_loaded_files(save);
  size_t count = sk_code_count(codec, save->files.count, SK_MAX_SOURCES, "the count of scripts");
  for (size_t i = 1; i < count; i++) {
    const char *name = sk_code_text(codec, codec->reading ? NULL : save->files.items[i].module->name, SK_MAX_PATH - 1,
                                    "a script's name");
    if (codec->reading) list_file(save, sk_load_saved_file(save, name));
  }
  if (sk_codec_hashes(codec)) return;
  SK_EACH (SkSavedFile, file, save->files) {
    sk_code_require(codec, !codec->reading || !file->module->reached, "a script's name");
    code_version(save, file->module);
  }
  SK_EACH (SkSavedFile, file, save->files) code_needs(save, file->module);
  if (codec->reading) spread_dirt(save);
}

void sk_code_file_values(SkSave *save) {
  SkCodec *codec = &save->codec;
  SK_EACH (SkSavedFile, file, save->files) {
    const SkUnit *unit = &file->module->unit;
    if (sk_code_flag(codec, unit->outline != NULL)) file->unit.outline = sk_code_outline(save->freezer, unit->outline);
    sk_code_require(codec, !codec->reading || file->module->dirty || file->unit.outline == unit->outline, "a script");
  }
  SK_EACH (SkSavedFile, file, save->files) {
    SkModule *module = file->module;
    if (file != save->files.items) {
      file->value = sk_code_ref(save, module->value, LUA_TNONE, "a script's value");
      int changes =
          sk_code_ref(save, module->changes ? module->changes : LUA_NOREF, LUA_TTABLE, "what a script changed");
      if (codec->reading) module->old_changes = changes;
    }
    if (file->unit.outline && !sk_codec_hashes(codec))
      file->unit.catalog = sk_code_ref(save, module->unit.catalog, LUA_TTABLE, "what a script declared");
  }
}

void sk_list_revisions(SkSave *save) {
  SK_EACH (SkSavedFile, file, save->files)
    SK_PUSH(save->script->memory, save->adoption.revisions,
            (SkRevision){file->unit, file->module->unit, !file->module->dirty});
  sk_check_memory(save->L);
}

static void swap(int *a, int *b) {
  int first = *a;
  *a = *b;
  *b = first;
}

void sk_install_files(SkSave *save) {
  SK_EACH (SkSavedFile, file, save->files) {
    SkModule *module = file->module;
    if (!module->dirty && file != save->files.items) swap(&module->value, &file->value);
    if (!module->dirty) swap(&module->changes, &module->old_changes);
    if (!module->dirty && file->unit.outline) swap(&module->unit.catalog, &file->unit.catalog);
    luaL_unref(save->L, LUA_REGISTRYINDEX, file->value);
    if (file->unit.outline) luaL_unref(save->L, LUA_REGISTRYINDEX, file->unit.catalog);
  }
}
