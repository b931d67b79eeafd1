#include "debug/versions.h"

#include "debug/debugger.h"

/* The scene comes first. */
static const SkModule *module_at(const SkCode *code, size_t place) {
  return !place ? &code->scene : place <= code->modules.count ? code->modules.items[place - 1] : NULL;
}

void sk_versions_keep(skulk_debugger *debugger) {
  SK_EACH (SkSource *, source, debugger->world->sources.files) {
    if (!(*source)->exists || !sk_path_ends_with((*source)->path, ".lua")) continue;
    SkKeyed *entry = sk_map_put(&debugger->memory, &debugger->versions, sk_source_hash(*source) | 1);
    if (!entry || entry->pointer) continue;
    SkBuffer *text = entry->pointer = sk_mem_alloc(&debugger->memory, sizeof *text);
    if (!text) continue;
    text->memory = &debugger->memory;
    sk_put_bytes(text, (*source)->text.items, (*source)->text.count);
  }
}

const SkBuffer *sk_running_text(const skulk_debugger *debugger, const SkSource *source) {
  const SkModule *module;
  for (size_t place = 0; (module = module_at(&sk_debugged(debugger)->code, place)); place++) {
    if (module->source != source || !module->refused) continue;
    const SkBuffer *kept = sk_map_pointer(&debugger->versions, module->text_hash | 1);
    if (kept) return kept;
  }
  return &source->text;
}

void sk_versions_free(skulk_debugger *debugger) {
  SK_EACH_ENTRY (entry, debugger->versions) {
    if (entry->pointer) sk_buffer_free(entry->pointer);
    sk_mem_free(&debugger->memory, entry->pointer, sizeof(SkBuffer));
  }
  sk_map_free(&debugger->memory, &debugger->versions);
}
