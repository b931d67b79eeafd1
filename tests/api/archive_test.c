/* A host whose files are in an archive. */
#include <time.h>

#include "harness.h"

typedef struct Packed {
  const char *name, *text;
  uint64_t stamp;
} Packed;

typedef struct Archive {
  Packed files[4];
  int reads, patterns;
} Archive;

static const Packed *find(const Archive *archive, const char *path) {
  for (const Packed *file = archive->files; file < archive->files + 4; file++) {
    if (file->text && strncmp(path, "game/", 5) == 0 && strcmp(file->name, path + 5) == 0) return file;
  }
  return NULL;
}

static bool read_file(void *user, const char *path, const void **data, size_t *size) {
  Archive *archive = user;
  const Packed *file = find(archive, path);
  archive->reads++;
  archive->patterns += strchr(path, '*') != NULL;
  if (file) *size = strlen(*data = file->text);
  return file != NULL;
}

static void list_folder(void *user, const char *folder, void (*visit)(void *, const char *), void *listing) {
  const Archive *archive = user;
  for (int i = 0; i < 4 && strcmp(folder, "game") == 0; i++) visit(listing, archive->files[i].name);
}

static uint64_t file_stamp(void *user, const char *path) { return find(user, path) ? find(user, path)->stamp : 99; }

static skulk_world *open_archive(Archive *archive) {
  *archive = (Archive){
      .files = {{"scene.lua", "world:load_map('yard.tmx')", 1},
                {"wasp.lua", "return { params = { sting = 1 }, mem = { a = 1 }, body = { radius = 4 } }", 1},
                {"yard.tmx",
                 "<map orientation='orthogonal' width='4' height='4' tilewidth='8' tileheight='8'><objectgroup>"
                 "<object id='1' type='wasp' x='8' y='8'/></objectgroup></map>",
                 1},
                {"a.tiled-project", "{\"propertyTypes\":[]}", 1}}};
  skulk_options options = {.size = sizeof options,
                           .user = archive,
                           .read_file = read_file,
                           .list_folder = list_folder,
                           .file_stamp = file_stamp};
  skulk_world *world;
  assert_int_equal(skulk_create(&options, &world), SKULK_OK);
  assert_int_equal(skulk_load_scene(world, "game/scene.lua"), SKULK_OK);
  return world;
}

/* For long enough that a change is seen, settles and is taken. */
static void watch(skulk_world *world) {
  for (clock_t start = clock(); clock() - start < CLOCKS_PER_SEC / 4;) assert_int_equal(skulk_watch(world), SKULK_OK);
}

TEST(a_listed_archive_is_asked_only_for_real_names) {
  Archive archive;
  skulk_world *world = open_archive(&archive);
  assert_int_not_equal(skulk_spawn(world, "wosp", NULL, NULL), SKULK_OK);
  assert_non_null(strstr(skulk_error(world), "'wasp'"));
  archive.files[3].text = "{ broken";
  assert_int_not_equal(skulk_load_scene(world, "game/scene.lua"), SKULK_OK);
  assert_non_null(strstr(skulk_error(world), "a.tiled-project"));
  assert_int_equal(archive.patterns, 0);
  skulk_destroy(world);
}

TEST(the_watcher_reads_only_what_has_a_new_stamp) {
  Archive archive;
  skulk_value value;
  skulk_world *world = open_archive(&archive);
  watch(world);
  archive.reads = 0;
  watch(world);
  assert_int_equal(archive.reads, 0);
  archive.files[1] = (Packed){"wasp.lua", "return { mem = { b = 2 } }", 2};
  watch(world);
  assert_int_equal(skulk_get_mem(world, 1, "b", &value), SKULK_OK);
  assert_near(skulk_to_number(&value, 0), 2, 0);
  assert_in_range(archive.reads, 1, 3);
  archive.files[1] = (Packed){"wasp.lua", "return { mem = { c = 3 } }", 0};
  watch(world);
  assert_int_equal(skulk_get_mem(world, 1, "c", &value), SKULK_OK);
  assert_near(skulk_to_number(&value, 0), 3, 0);
  skulk_destroy(world);
}

TEST(listing_needs_a_reader_and_older_options_still_work) {
  skulk_options options = {.size = sizeof options, .list_folder = list_folder};
  skulk_world *world;
  assert_int_equal(skulk_create(&options, &world), SKULK_BAD_ARGUMENT);
  options.size = offsetof(skulk_options, max_bullets);
  assert_int_equal(skulk_create(&options, &world), SKULK_OK);
  skulk_destroy(world);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_listed_archive_is_asked_only_for_real_names),
                                     cmocka_unit_test(the_watcher_reads_only_what_has_a_new_stamp),
                                     cmocka_unit_test(listing_needs_a_reader_and_older_options_still_work)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
