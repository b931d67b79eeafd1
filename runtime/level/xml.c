/* XML into nodes. Expat's allocator hook carries no context, so its own working memory is on the C heap. */
#include <expat.h>

#include "level/loader.h"

typedef struct Parse {
  SkLoader *loader;
  const SkMapFile *file;
  XML_Parser parser;
  int first_line;
  SkNode *root, *open;
  int cells_open; /* elements within a <tile> of cell data, itself included */
  SkBuffer text;
} Parse;

static int line_now(const Parse *parse) { return (int)XML_GetCurrentLineNumber(parse->parser) + parse->first_line - 1; }

static bool stopped(Parse *parse) {
  if (sk_loader_ok(parse->loader)) return false;
  XML_StopParser(parse->parser, XML_FALSE);
  return true;
}

/* A node for each <tile gid> would be dear, so they become the text that CSV would have had. */
static void add_cell(Parse *parse, const char **attributes) {
  const char *gid = "0";
  for (; *attributes; attributes += 2) {
    if (sk_equal(attributes[0], "gid")) gid = attributes[1];
  }
  sk_put_bytes(&parse->text, gid, strlen(gid));
  sk_put_u8(&parse->text, ',');
}

static void on_start(void *user, const char *name, const char **attributes) {
  Parse *parse = user;
  if (stopped(parse)) return;
  bool in_data = parse->open && (sk_equal(parse->open->name, "data") || sk_equal(parse->open->name, "chunk"));
  if (parse->cells_open || (in_data && sk_equal(name, "tile"))) {
    if (parse->cells_open++ == 0) add_cell(parse, attributes);
    return;
  }
  SkArena *scratch = &parse->loader->scratch;
  size_t count = (size_t)XML_GetSpecifiedAttributeCount(parse->parser) / 2;
  SkNode *node = sk_node_new(parse->loader, parse->file, parse->open, name, line_now(parse));
  skulk_entry *entries = sk_arena_alloc(scratch, count * sizeof *entries);
  if (!node || !entries) return;
  for (size_t i = 0; i < count; i++) {
    entries[i].key = sk_value_string(scratch, attributes[2 * i]);
    entries[i].value = sk_value_string(scratch, attributes[2 * i + 1]);
  }
  node->fields = skulk_table(entries, count);
  if (!parse->root) parse->root = node;
  parse->open = node;
  parse->text.count = 0;
}

static void on_end(void *user, const char *name) {
  Parse *parse = user;
  (void)name;
  if (stopped(parse)) return;
  if (parse->cells_open) {
    parse->cells_open--;
    return;
  }
  SkNode *node = parse->open;
  if (!node->first && parse->text.count) {
    node->text = sk_arena_text(&parse->loader->scratch, (const char *)parse->text.items, parse->text.count);
  }
  parse->text.count = 0;
  parse->open = node->parent;
}

static void on_text(void *user, const char *text, int length) {
  Parse *parse = user;
  if (!parse->cells_open) sk_put_bytes(&parse->text, text, (size_t)length);
}

/* Tiled writes no declarations, and entities can blow a small file up. */
static void on_doctype(void *user, const char *name, const char *system, const char *public, int has_declarations) {
  Parse *parse = user;
  (void)name, (void)system, (void)public;
  if (!has_declarations) return;
  sk_loader_fail_in(parse->loader, parse->file, line_now(parse), "a DOCTYPE with declarations is not supported");
  XML_StopParser(parse->parser, XML_FALSE);
}

static void explain(Parse *parse, const char *text, size_t size) {
  enum XML_Error code = XML_GetErrorCode(parse->parser);
  XML_Index at = XML_GetCurrentByteIndex(parse->parser);
  const char *cause = XML_ErrorString(code);
  if (code == XML_ERROR_NO_MEMORY) sk_mem_refuse(parse->loader->level->memory);
  if (code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN || code == XML_ERROR_PARTIAL_CHAR) {
    cause = "the file is cut short";
  } else if (code == XML_ERROR_INVALID_TOKEN && at >= 0 && (size_t)at < size && (uint8_t)text[at] >= 0x80) {
    cause = "a character is not in UTF-8; save the file as UTF-8";
  }
  sk_loader_fail_in(parse->loader, parse->file, line_now(parse), "bad XML: %s", cause);
}

/* Text that was converted from UTF-16 may still declare it. */
static bool declares_utf16(const char *text, size_t size) {
  enum { LENGTH = sizeof "utf-16" - 1, LONGEST_DECLARATION = 64 };
  char word[LENGTH + 1] = "";
  for (size_t at = 0; at + LENGTH <= size && at < LONGEST_DECLARATION && text[at] != '>'; at++) {
    memcpy(word, text + at, LENGTH);
    if (sk_same_name(word, "utf-16")) return true;
  }
  return false;
}

SkNode *sk_xml_parse(SkLoader *loader, const SkMapFile *file, const char *text, size_t size, int first_line) {
  Parse parse = {.loader = loader, .file = file, .first_line = first_line, .text.memory = loader->level->memory};
  parse.parser = XML_ParserCreate(declares_utf16(text, size) ? "UTF-8" : NULL);
  if (!parse.parser) {
    sk_mem_refuse(loader->level->memory);
    return NULL;
  }
  XML_SetUserData(parse.parser, &parse);
  XML_SetElementHandler(parse.parser, on_start, on_end);
  XML_SetCharacterDataHandler(parse.parser, on_text);
  XML_SetStartDoctypeDeclHandler(parse.parser, on_doctype);
  if (XML_Parse(parse.parser, text, (int)size, XML_TRUE) != XML_STATUS_OK) explain(&parse, text, size);
  XML_ParserFree(parse.parser);
  sk_buffer_free(&parse.text);
  return sk_loader_ok(loader) ? parse.root : NULL;
}
