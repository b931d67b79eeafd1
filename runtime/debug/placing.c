/* Finding a breakpoint's line. It is asked for in the file as it then was, and the script that is running may be older
 * or newer than that. */
#include "debug/debugger.h"
#include "debug/files.h"
#include "debug/lines.h"
#include "debug/versions.h"
#include "os/os.h"
#include "vm/debug/lines.h"

typedef struct Version {
  const SkBuffer *text;
  SkBits code;
  bool compiles;
} Version;

static Version compile(SkMemory *memory, const SkBuffer *text) {
  Version version = {.text = text};
  version.compiles = sk_list_code_lines(memory, (const char *)text->items, text->count, &version.code);
  return version;
}

static int line_in(skulk_debugger *debugger, const Version *version, const SkMarkedFile *file,
                   const SkBreakpoint *breakpoint) {
  int asked = sk_count_field(breakpoint->asked, "line") + 1 - debugger->first_line;
  size_t line = (size_t)sk_follow_line(&debugger->memory, &file->text, version->text, asked);
  size_t end = version->code.count * 64;
  while (line < end && !sk_bits_have(&version->code, (uint32_t)line)) line++;
  return asked > 0 && line < end ? (int)line : 0;
}

/* A file that the editor's path cannot open may still be one that the host reads by that path. */
static const SkSource *source_of(const skulk_debugger *debugger, const SkMarkedFile *file) {
  if (!debugger->world) return NULL;
  if (file->is_served || !file->text.count) return sk_loaded_source(debugger, file->path);
  SK_EACH (SkSource *, source, debugger->world->sources.files) {
    if (sk_source_is_file(debugger, *source, file->path, &file->text)) return *source;
  }
  return file->script ? sk_loaded_source(debugger, file->script) : NULL;
}

static bool read_file(const skulk_debugger *debugger, const SkMarkedFile *file, SkBuffer *text) {
  SkError error;
  if (!file->is_served && sk_os_read(file->path, SK_MAX_FILE_BYTES, text, &error)) return true;
  const SkSource *source = sk_loaded_source(debugger, file->path);
  text->count = 0;
  if (source) sk_put_bytes(text, source->text.items, source->text.count);
  return source;
}

/* Gives whether the script is another. */
static bool place_in_script(skulk_debugger *debugger, SkMarkedFile *file) {
  SkMemory *memory = &debugger->memory;
  const SkSource *source = source_of(debugger, file);
  uint64_t hash = source ? sk_source_hash(source) | 1 : 0;
  sk_text_free(memory, file->script);
  file->script = source ? sk_text_copy(memory, source->path, strlen(source->path)) : NULL;
  if (hash == file->placed_in) return false;
  file->placed_in = hash;
  if (!source) return false;
  Version running = compile(memory, sk_running_text(debugger, source));
  SK_EACH (SkBreakpoint, breakpoint, file->list) {
    if (running.compiles) breakpoint->line = line_in(debugger, &running, file, breakpoint);
  }
  SK_RELEASE(memory, running.code);
  return true;
}

static void place_in_editor(skulk_debugger *debugger, SkMarkedFile *file, const SkBuffer *text, bool tells) {
  Version shown = compile(&debugger->memory, text);
  const SkSource *source = source_of(debugger, file);
  SK_EACH (SkBreakpoint, breakpoint, file->list) {
    int line = line_in(debugger, &shown, file, breakpoint);
    /* A file that does not compile has been refused, or will be, and the code from before it stops here. */
    if (!shown.compiles && source && breakpoint->line)
      line = sk_follow_line(&debugger->memory, sk_running_text(debugger, source), text, breakpoint->line);
    if (line == breakpoint->shown_line || (tells && !line && !shown.compiles)) continue;
    breakpoint->shown_line = line;
    if (tells) sk_tell_of_breakpoint(debugger, breakpoint);
  }
  SK_RELEASE(&debugger->memory, shown.code);
}

void sk_place_anew(skulk_debugger *debugger, SkMarkedFile *file) {
  read_file(debugger, file, &file->text);
  file->placed_in = 0;
  place_in_script(debugger, file);
  place_in_editor(debugger, file, &file->text, false);
}

void sk_breakpoints_follow(skulk_debugger *debugger) {
  SkBreakpoints *breakpoints = &debugger->breakpoints;
  uint64_t version = debugger->world->sources.last_version + 1;
  if (breakpoints->sources_version == version) return;
  breakpoints->sources_version = version;
  sk_versions_keep(debugger);
  SkBuffer text = {.memory = &debugger->memory};
  SK_EACH (SkMarkedFile, file, breakpoints->files) {
    if (file->list.count && place_in_script(debugger, file) && read_file(debugger, file, &text))
      place_in_editor(debugger, file, &text, true);
  }
  sk_buffer_free(&text);
}
