/* Bytes, packed values, paths and errors. */
#include "base/path.h"
#include "base/value.h"
#include "seeded.h"

SEEDED(numbers_have_one_form_on_every_machine) {
  static const uint8_t expected[] = {0xac, 0x02, 0x03, 2, 1, 0,    0,    0, 0,   0,   0, 0,
                                     0,    0,    0,    0, 0, 0xf0, 0x3f, 2, 'h', 'i', 0};
  SkBuffer buffer = {.memory = &memory};
  sk_put_uint(&buffer, 300);
  sk_put_int(&buffer, -2);
  sk_put_u64(&buffer, 0x102);
  sk_put_double(&buffer, 1);
  sk_put_string(&buffer, "hi");
  assert_int_equal(buffer.count, sizeof expected);
  assert_memory_equal(buffer.items, expected, sizeof expected);
  sk_buffer_free(&buffer);
}

SEEDED(numbers_of_every_width_come_back) {
  SkBuffer buffer = {.memory = &memory};
  for (int shift = 0; shift < 64; shift++) {
    const uint64_t numbers[] = {(uint64_t)1 << shift, UINT64_MAX >> shift, UINT64_MAX << shift, sk_random_bits(&dice)};
    for (size_t i = 0; i < SK_COUNT_OF(numbers); i++) {
      buffer.count = 0;
      sk_put_uint(&buffer, numbers[i]);
      sk_put_int(&buffer, (int64_t)numbers[i]);
      sk_put_u64(&buffer, numbers[i]);
      SkReader reader = sk_reader(buffer.items, buffer.count);
      assert_int_equal(sk_get_uint(&reader), numbers[i]);
      assert_int_equal(sk_get_int(&reader), numbers[i]);
      assert_int_equal(sk_get_u64(&reader), numbers[i]);
      assert_true(!reader.bad && !reader.left);
    }
  }
  sk_buffer_free(&buffer);
}

SEEDED(malformed_bytes_are_bad_and_read_as_zeros) {
  const char *const numbers[] = {"\x80", "\xff\xff\xff\xff\xff\xff\xff\xff\xff\x02",
                                 "\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x01"};
  for (size_t i = 0; i < SK_COUNT_OF(numbers); i++) {
    SkReader reader = sk_reader(numbers[i], strlen(numbers[i]));
    assert_int_equal(sk_get_uint(&reader), 0);
    assert_true(reader.bad);
  }
  const char *const texts[] = {"\2hi", "\2hi!!", "\x7fhi"};
  for (size_t i = 0; i < SK_COUNT_OF(texts); i++) {
    SkReader reader = sk_reader(texts[i], strlen(texts[i]));
    size_t length = 1;
    assert_string_equal(sk_get_text(&reader, &length), "");
    assert_true(reader.bad && length == 0 && sk_get_u8(&reader) == 0);
  }
}

static skulk_value any_value(SkArena *arena, int depth) {
  switch (pick(depth < 4 ? 7 : 5)) {
    case 0: return skulk_boolean(pick(2));
    case 1: return skulk_integer((int64_t)sk_random_bits(&dice));
    case 2: return skulk_number(between(-1e9, 1e9));
    case 3: return skulk_actor_value(1 + pick(100000));
    case 4: return (skulk_value){.type = SKULK_STRING, .length = pick(8), .as.string = "a\0b\xff def"};
    default: break;
  }
  size_t count = pick(5);
  skulk_entry *entries = sk_arena_alloc(arena, count * sizeof *entries);
  for (size_t i = 0; i < count; i++) {
    entries[i].key = any_value(arena, 4);
    entries[i].value = any_value(arena, depth + 1);
  }
  return skulk_table(entries, count);
}

static void assert_same(const skulk_value *a, const skulk_value *b) {
  assert_int_equal(a->type, b->type);
  assert_int_equal(a->length, b->length);
  if (a->type == SKULK_BOOLEAN) assert_true(a->as.boolean == b->as.boolean);
  if (a->type == SKULK_INTEGER) assert_true(a->as.integer == b->as.integer);
  if (a->type == SKULK_NUMBER) assert_true(a->as.number == b->as.number);
  if (a->type == SKULK_ACTOR) assert_true(a->as.actor == b->as.actor);
  if (a->type == SKULK_STRING) assert_memory_equal(a->as.string, b->as.string, a->length);
  for (size_t i = 0; a->type == SKULK_TABLE && i < a->length; i++) {
    assert_same(&a->as.entries[i].key, &b->as.entries[i].key);
    assert_same(&a->as.entries[i].value, &b->as.entries[i].value);
  }
}

SEEDED(values_come_back_and_cut_ones_are_bad) {
  SkArena arena = {.memory = &memory};
  SkBuffer buffer = {.memory = &memory};
  SkError error;
  for (int round = 0; round < 500; round++) {
    skulk_value value = any_value(&arena, 0);
    assert_true(sk_value_pack(&buffer, &value, &error));
    SkReader reader = sk_reader(buffer.items, buffer.count);
    skulk_value back = sk_value_unpack(&reader, &arena);
    assert_true(!reader.bad && !reader.left);
    assert_same(&back, &value);
    for (size_t cut = 0; cut < buffer.count; cut++) {
      reader = sk_reader(buffer.items, cut);
      assert_int_equal(sk_value_unpack(&reader, &arena).type, SKULK_NIL);
      assert_true(reader.bad);
    }
    buffer.count = 0;
    sk_arena_reset(&arena);
  }
  sk_arena_free(&arena);
  sk_buffer_free(&buffer);
}

static void assert_refused(skulk_value value, const char *why) {
  SkBuffer buffer = {.memory = &memory};
  SkError error;
  sk_put_u8(&buffer, 7);
  assert_false(sk_value_pack(&buffer, &value, &error));
  assert_non_null(strstr(error.message, why));
  assert_int_equal(buffer.count, 1);
  sk_buffer_free(&buffer);
}

SEEDED(bad_values_are_refused_with_the_reason) {
  skulk_entry entry = {skulk_integer(1), skulk_table(&entry, 1)};
  assert_refused(entry.value, "contains itself");
  entry.key = skulk_number(NAN);
  assert_refused(entry.value, "nil or NaN");
  assert_refused(skulk_table(NULL, 2), "entries are null");
  assert_refused((skulk_value){.type = SKULK_STRING, .length = 1}, "string value is null");
  assert_refused((skulk_value){.type = SKULK_STRING, .length = SIZE_MAX, .as.string = ""}, "larger than 16 MB");
}

SEEDED(whatever_depth_packs_also_unpacks) {
  skulk_entry chain[SK_MAX_DATA_DEPTH + 1];
  for (int i = 0; i <= SK_MAX_DATA_DEPTH; i++)
    chain[i] = (skulk_entry){skulk_integer(1), i ? skulk_table(&chain[i - 1], 1) : skulk_boolean(true)};
  assert_refused(skulk_table(&chain[SK_MAX_DATA_DEPTH], 1), "deep");
  SkArena arena = {.memory = &memory};
  SkBuffer buffer = {.memory = &memory};
  SkError error;
  assert_true(sk_value_pack(&buffer, &chain[SK_MAX_DATA_DEPTH].value, &error));
  SkReader reader = sk_reader(buffer.items, buffer.count);
  skulk_value back = sk_value_unpack(&reader, &arena);
  assert_same(&back, &chain[SK_MAX_DATA_DEPTH].value);
  sk_arena_free(&arena);
  sk_buffer_free(&buffer);
}

SEEDED(a_built_table_skips_nils) {
  SkArena arena = {.memory = &memory};
  SkTable table = {.arena = &arena};
  for (int i = 0; i < 20; i++) sk_table_append(&table, skulk_integer(i));
  sk_table_set(&table, "absent", sk_value_string(&arena, NULL));
  sk_table_set(&table, "name", sk_value_string(&arena, "north"));
  skulk_value value = sk_table_value(&table);
  assert_int_equal(value.length, 21);
  for (int i = 0; i < 20; i++)
    assert_true(table.entries[i].key.as.integer == i + 1 && table.entries[i].value.as.integer == i);
  assert_string_equal(skulk_to_string(skulk_field(&value, "name"), ""), "north");
  assert_int_equal(skulk_field(&value, "nam")->type, SKULK_NIL);
  sk_arena_free(&arena);
}

SEEDED(one_file_has_one_spelling) {
  static const char *const cases[][3] = {{"", "a.lua", "a.lua"},
                                         {"a/b", "../c", "a/c"},
                                         {"a", "../../c", "../c"},
                                         {"..", "../c", "../../c"},
                                         {"./a//b/", "./c/", "a/b/c"},
                                         {"a\\b", "..\\c", "a/c"},
                                         {"a", "/b/c", "/b/c"},
                                         {"/a", "../b", "/b"},
                                         {"/", "../b", "/b"},
                                         {"/a", "../../..", "/"},
                                         {"a", "C:\\b", "C:/b"},
                                         {"C:\\a", "../../b", "C:/b"},
                                         {"a", "\\\\server\\share\\b", "//server/share/b"},
                                         {"//server/share/a", "../b", "//server/share/b"},
                                         {"///a", "b", "/a/b"},
                                         {"a", "..", ""},
                                         {"é a", "..b/...", "é a/..b/..."}};
  for (size_t i = 0; i < SK_COUNT_OF(cases); i++) {
    char path[SK_MAX_PATH];
    assert_true(sk_path_resolve(path, cases[i][0], cases[i][1], (SkLinks){0}));
    assert_string_equal(path, cases[i][2]);
    assert_true(sk_path_join(path, "", path));
    assert_string_equal(path, cases[i][2]);
  }
}

static bool is_called_link(void *user, const char *folder) {
  (void)user;
  return strcmp(sk_path_name(folder), "link") == 0;
}

SEEDED(the_way_up_from_a_link_is_left_to_the_system) {
  char path[SK_MAX_PATH];
  assert_true(sk_path_resolve(path, "a/link/b", "../../../c/../d", (SkLinks){NULL, is_called_link}));
  assert_string_equal(path, "a/link/../../d");
}

SEEDED(a_path_that_does_not_fit_is_refused) {
  char name[SK_MAX_PATH] = "", path[SK_MAX_PATH] = "kept";
  memset(name, 'x', SK_MAX_PATH - 2);
  assert_false(sk_path_join(path, "a", name));
  assert_string_equal(path, "kept");
  assert_true(sk_path_join(path, "a", name + 1));
  assert_int_equal(strlen(path), SK_MAX_PATH - 1);
}

SEEDED(a_path_splits_into_folder_and_name) {
  static const char *const cases[][3] = {{"a/b/c", "a/b", "c"}, {"c", "", "c"}, {"/c", "/", "c"}, {"a\\c", "a", "c"}};
  for (size_t i = 0; i < SK_COUNT_OF(cases); i++) {
    char folder[SK_MAX_PATH];
    sk_path_folder(folder, cases[i][0]);
    assert_string_equal(folder, cases[i][1]);
    assert_string_equal(sk_path_name(cases[i][0]), cases[i][2]);
  }
  assert_true(sk_path_ends_with("a.lua", ".lua") && !sk_path_ends_with("lua", ".lua"));
}

SEEDED(an_error_can_be_rewritten_from_itself) {
  SkError error;
  assert_false(sk_fail_at(&error, SKULK_BAD_FILE, "a.lua", 3, "no %s", "luck"));
  assert_string_equal(error.message, "a.lua:3: no luck");
  sk_fail_at(&error, error.status, error.file, 0, "(%s)", error.message);
  assert_string_equal(error.message, "a.lua: (a.lua:3: no luck)");
  sk_fail(&error, SKULK_LIMIT, "%*d", (int)(SK_MAX_MESSAGE + pick(10)), 1);
  assert_true(strlen(error.message) == SK_MAX_MESSAGE - 1 && !error.file[0] && error.status == SKULK_LIMIT);
}

SEEDED(the_nearest_name_is_suggested_in_any_order) {
  static const char *const names[] = {"chase", "wait", "walk", "radius", "sense_radius"};
  static const char *const cases[][2] = {
      {"chsae", "chase"}, {"WALK", "walk"}, {"walt", "wait"}, {"radios", "radius"}, {"senseradius", "sense_radius"},
      {"zombie", NULL},   {"", NULL}};
  for (size_t i = 0; i < SK_COUNT_OF(cases) * SK_COUNT_OF(names); i++) {
    const char *const *test = cases[i / SK_COUNT_OF(names)];
    SkSuggestion suggestion = {.wrong = test[0]};
    for (size_t j = 0; j < SK_COUNT_OF(names); j++)
      sk_suggestion_offer(&suggestion, names[(i + j) % SK_COUNT_OF(names)]);
    assert_int_equal(sk_suggestion_is_close(&suggestion), test[1] != NULL);
    if (test[1]) assert_string_equal(suggestion.best, test[1]);
  }
}

static size_t least_edits(const char *a, const char *b) {
  if (!*a || !*b) return strlen(a) + strlen(b);
  size_t ways[] = {least_edits(a + 1, b + 1) + (*a != *b), least_edits(a + 1, b) + 1, least_edits(a, b + 1) + 1,
                   a[0] == b[1] && a[1] == b[0] ? least_edits(a + 2, b + 2) + 1 : SIZE_MAX};
  for (size_t i = 1; i < SK_COUNT_OF(ways); i++) ways[0] = ways[i] < ways[0] ? ways[i] : ways[0];
  return ways[0];
}

SEEDED(the_distance_is_the_least_number_of_edits) {
  for (int round = 0; round < 1000; round++) {
    char words[2][8] = {"", ""};
    for (int i = 0; i < 2; i++) {
      for (size_t at = 0, length = pick(7); at < length; at++) words[i][at] = "abc"[pick(3)];
    }
    SkSuggestion suggestion = {.wrong = words[0]};
    sk_suggestion_offer(&suggestion, words[1]);
    assert_int_equal(suggestion.distance, least_edits(words[0], words[1]));
  }
}

SEEDED(harmless_text_has_no_control_codes_or_broken_characters) {
  static const char *const cases[][2] = {
      {"é\t日本\n😀", "é\t日本\n😀"},         {"\033[2J\r\x7f", "\\x1b[2J\\x0d\\x7f"},
      {"\xc2\x9b", "\\xc2\\x9b"},           {"\xc0\xaf", "\\xc0\\xaf"},
      {"\xed\xa0\x80", "\\xed\\xa0\\x80"},  {"\xf4\x90\x80\x80", "\\xf4\\x90\\x80\\x80"},
      {"\xe6\x97!\xe6", "\\xe6\\x97!\\xe6"}};
  for (size_t i = 0; i < SK_COUNT_OF(cases); i++) {
    SkBuffer buffer = {.memory = &memory};
    sk_print_harmless(&buffer, cases[i][0], strlen(cases[i][0]));
    assert_string_equal(sk_buffer_string(&buffer), cases[i][1]);
    sk_buffer_free(&buffer);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SEEDED_TEST(numbers_have_one_form_on_every_machine),
      SEEDED_TEST(numbers_of_every_width_come_back),
      SEEDED_TEST(malformed_bytes_are_bad_and_read_as_zeros),
      SEEDED_TEST(values_come_back_and_cut_ones_are_bad),
      SEEDED_TEST(bad_values_are_refused_with_the_reason),
      SEEDED_TEST(whatever_depth_packs_also_unpacks),
      SEEDED_TEST(a_built_table_skips_nils),
      SEEDED_TEST(one_file_has_one_spelling),
      SEEDED_TEST(the_way_up_from_a_link_is_left_to_the_system),
      SEEDED_TEST(a_path_that_does_not_fit_is_refused),
      SEEDED_TEST(a_path_splits_into_folder_and_name),
      SEEDED_TEST(an_error_can_be_rewritten_from_itself),
      SEEDED_TEST(the_nearest_name_is_suggested_in_any_order),
      SEEDED_TEST(the_distance_is_the_least_number_of_edits),
      SEEDED_TEST(harmless_text_has_no_control_codes_or_broken_characters),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
