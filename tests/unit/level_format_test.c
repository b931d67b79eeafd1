/* Reading Tiled's files: every encoding, every way of saving them, and what is refused. */
#include <stdlib.h>

#include "level/lattice.h"
#include "level_fixture.h"

#define LAYER(data) XML_MAP("<layer name='ground' width='2' height='2'>" data "</layer>")
#define JSON_LAYER(inside) \
  JSON_MAP("\"layers\":[{\"type\":\"tilelayer\",\"name\":\"ground\",\"width\":2,\"height\":2," inside "}]")

static void every_encoding_gives_the_same_cells(void **state) {
  (void)state;
  static const char *const maps[] = {
      LAYER("<data encoding='csv'>\r\n1, 0,\r\n2147483653,\t300\r\n</data>"),
      LAYER("<data><tile gid='1'/> <tile/> <tile gid='2147483653'/> <tile gid='300'/></data>"),
      LAYER("<data encoding='base64'>\n AQAAAAAAAAAFAACALAEAAA==\n </data>"),
      LAYER("<data encoding='base64' compression='zlib'>eJxjZIAAVgaGBh1GBgYAA3sAtA==</data>"),
      LAYER("<data encoding='base64' compression='gzip'>H4sIAAAAAAACA2NkgABWBoYGHUYGBgCDHvNQEAAAAA==</data>"),
      LAYER("<data encoding='base64' compression='zstd'>KLUv/SAQgQAAAQAAAAAAAAAFAACALAEAAA==</data>"),
      JSON_LAYER("\"data\":[\"1\",0,2147483653,300.0]"),
      JSON_LAYER("\"encoding\":\"base64\",\"compression\":\"\",\"data\":\"AQAAAAAAAAAFAACALAEAAA==\""),
      JSON_LAYER("\"encoding\":\"base64\",\"compression\":\"zstd\",\"data\":\"KLUv/SAQgQAAAQAAAAAAAAAFAACALAEAAA==\""),
  };
  static const uint32_t cells[] = {1, 0, 0x80000005U, 300};
  for (size_t i = 0; i < SK_COUNT_OF(maps); i++) {
    const SkLevel *level = plan_text(maps[i])->level;
    assert_int_equal(level->tile_count, 3);
    assert_memory_equal(level->layers.items[0]->chunks[0].gids, cells, sizeof cells);
  }
}

static void chunks_may_be_negative_and_far_apart(void **state) {
  (void)state;
  const SkPlan *plan = plan_text(
      "<map infinite='1' width='9' height='9' tilewidth='10' tileheight='10'><layer name='walls' width='9' height='9'>"
      "<data encoding='csv'><chunk x='-3' y='-1' width='3' height='1'>0,1,1</chunk>"
      "<chunk x='0' y='-1' width='1' height='1'>1</chunk><chunk x='90000' y='90000' width='1' height='1'>1</chunk>"
      "</data></layer><layer name='empty' width='9' height='9'><data encoding='csv'/></layer></map>");
  assert_int_equal(plan->walls.count, 2);
  assert_box(plan->walls.items[0].box, -20, -10, 30, 10);
  assert_box(plan->walls.items[1].box, 900000, 900000, 10, 10);
  assert_int_equal(plan->grid.row_count, 0);
  assert_non_null(note_with("too large"));
}

/* Everything that a world or a script would get from the plan. */
static void summarise(SkBuffer *out) {
  const SkPlan *plan = &fixture.plan;
  skulk_value facts = sk_plan_describe(plan, &fixture.arena);
  static const char *const keys[] = {"properties", "counts", "layers", "objects", "bounds"};
  for (size_t i = 0; i < SK_COUNT_OF(keys); i++)
    assert_true(sk_value_pack(out, skulk_field(&facts, keys[i]), &fixture.error));
  SK_EACH (const SkPlannedWall, wall, plan->walls) sk_put_bytes(out, &wall->box, sizeof wall->box);
  SK_EACH (const SkPlannedActor, actor, plan->actors) assert_true(sk_value_pack(out, &actor->params, &fixture.error));
}

static void assert_same_plan(const char *one, const char *other) {
  SkMemory memory = {0};
  SkBuffer a = {.memory = &memory}, b = {.memory = &memory};
  plan_file(one, no_options);
  summarise(&a);
  plan_file(other, no_options);
  summarise(&b);
  assert_int_equal(a.count, b.count);
  assert_memory_equal(a.items, b.items, a.count);
  sk_buffer_free(&a);
  sk_buffer_free(&b);
}

static void json_gives_what_xml_gives(void **state) {
  (void)state;
  assert_same_plan(MAPS "turns/turns.tmx", MAPS "turns/turns.tmj");
  assert_same_plan(MAPS "keep/keep.tmx", MAPS "keep/keep.tmj");
}

static void the_way_of_saving_makes_no_difference(void **state) {
  (void)state;
  fixture.other = OBJECTS(
      "<object id='1' name='Zo\xc3\xab' type='sentry' x='3' y='4'><properties><property name='a'>1\n2</property>"
      "<property name='speed' type='int' value='5'/></properties></object>");
  static const char *const maps[] = {
      "\xef\xbb\xbf\r\n<?xml version='1.0'?>\r\n<!DOCTYPE map SYSTEM 'map.dtd'>\r\n<map tileheight='16' tilewidth='16' "
      "height='2' width='2' new='1'>\r\n\t<objectgroup name='things'><new/><object y='4.0' x=' 3' class='sentry' "
      "name='Zo&#235;' id='1'><properties><property value='5' type='int' name='speed'/><property name='a'>1\r\n2"
      "</property></properties></object></objectgroup></map>\r\n",
      "\xef\xbb\xbf" JSON_MAP(
          "\r\n\t\"layers\":[{\"objects\":[{\"y\":4,\"x\":3,\"type\":\"sentry\",\"name\":\"Zo\\u00eb\","
          "\"id\":1,\"propertytypes\":{\"speed\":\"int\"},\"properties\":{\"speed\":5,\"a\":\"1\\n2\"}}],"
          "\"name\":\"things\",\"type\":\"objectgroup\"}]"),
  };
  for (size_t i = 0; i < SK_COUNT_OF(maps); i++) {
    fixture.map = maps[i];
    assert_same_plan("other", "map");
  }

  char wide[2048] = "\xff\xfe";
  const char *narrow = maps[1] + 3;
  for (size_t i = 0; narrow[i]; i++) wide[2 + 2 * i] = narrow[i];
  fixture.map = wide;
  fixture.map_size = 2 + 2 * strlen(narrow);
  assert_same_plan("other", "map");
}

static void properties_keep_their_types(void **state) {
  (void)state;
  static const char *const maps[] = {
      XML_MAP("<properties><property name='n' type='int' value='-3'/><property name='f' type='float' value='2'/>"
              "<property name='b' type='bool' value='true'/><property name='c' type='color' value='#ff102030'/>"
              "<property name='l' type='list'><item type='object' value='9'/><item type='list'><item value='x'/></item>"
              "</property></properties>"),
      JSON_MAP("\"properties\":[{\"name\":\"n\",\"type\":\"int\",\"value\":-3},{\"name\":\"f\",\"type\":\"float\","
               "\"value\":2},"
               "{\"name\":\"b\",\"type\":\"bool\",\"value\":true},{\"name\":\"c\",\"type\":\"color\",\"value\":\"#"
               "ff102030\"},"
               "{\"name\":\"l\",\"type\":\"list\",\"value\":[{\"type\":\"object\",\"value\":9},"
               "{\"type\":\"list\",\"value\":[{\"type\":\"string\",\"value\":\"x\"}]}]}]"),
  };
  for (size_t i = 0; i < SK_COUNT_OF(maps); i++) {
    const skulk_value *properties = &plan_text(maps[i])->level->properties;
    assert_int_equal(skulk_field(properties, "n")->type, SKULK_INTEGER);
    assert_near(number_at(properties, "n"), -3);
    assert_int_equal(skulk_field(properties, "f")->type, SKULK_NUMBER);
    assert_true(skulk_field(properties, "b")->as.boolean);
    assert_string_equal(string_at(properties, "c"), "#ff102030");
    const skulk_entry *list = skulk_field(properties, "l")->as.entries;
    assert_int_equal(list[0].value.type, SK_REFERENCE);
    assert_int_equal(list[0].value.as.actor, 9);
    assert_string_equal(list[1].value.as.entries[0].value.as.string, "x");
  }
}

static void objects_inherit_from_template_tile_and_class(void **state) {
  (void)state;
  const SkLevel *level = plan_file(MAPS "keep/keep.tmx", no_options)->level;
  const SkMapObject *recruit = &level->objects.items[1];
  assert_string_equal(recruit->name, "recruit");
  assert_string_equal(recruit->class_name, "sentry");
  assert_near(recruit->degrees, 0);
  assert_near(number_at(&recruit->properties, "rest"), 21);
  assert_near(number_at(&recruit->properties, "speed"), 10);
  assert_string_equal(string_at(&recruit->properties, "facing"), "down");
  assert_near(number_at(skulk_field(&recruit->properties, "loot"), "gold"), 7);
  assert_string_equal(string_at(&recruit->properties, "voice"), "sounds/halt.ogg");
  assert_string_equal(string_at(&level->properties, "story"), "one\ntwo");

  level = plan_file(MAPS "keep/keep.tmx", TABLE(KEY("project", skulk_boolean(false))))->level;
  assert_string_equal(string_at(&level->objects.items[1].properties, "facing"), "(none)");
}

static void old_object_types_give_defaults_too(void **state) {
  (void)state;
  static const char *const files[] = {
      "<objecttypes><objecttype name='sentry'><property name='speed' type='int' "
      "default='9'/></objecttype></objecttypes>",
      "[{\"name\":\"sentry\",\"properties\":[{\"name\":\"speed\",\"type\":\"int\",\"value\":9}]}]"};
  for (size_t i = 0; i < SK_COUNT_OF(files); i++) {
    fixture.other = files[i];
    const SkPlan *plan = plan_with(OBJECTS("<object type='sentry'/>"), TABLE(TEXT("project", "other")));
    assert_near(number_at(&plan->actors.items[0].params, "speed"), 9);
  }
}

static void old_json_tiles_are_keyed_by_id(void **state) {
  (void)state;
  const SkPlan *plan =
      plan_text(JSON_MAP("\"tilesets\":[{\"firstgid\":1,\"tileproperties\":{\"3\":{\"speed\":\"8\"}},\"tiles\":{\"3\":{"
                         "\"type\":\"sentry\"}}}],"
                         "\"layers\":[{\"type\":\"tilelayer\",\"data\":[0,0,0,4]}]"));
  assert_int_equal(plan->actors.count, 1);
  assert_box(plan->actors.items[0].box, 16, 16, 16, 16);
  assert_near(number_at(&plan->actors.items[0].params, "speed"), 8);
}

static void bad_files_are_refused_with_the_cause(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {" \n", "map: the file is empty"},
      {"return {}", "neither XML nor JSON"},
      {"\n\n<map>\n<layer", "map:4: bad XML: the file is cut short"},
      {"{\"layers\":\n[{\"na", "map:2: bad JSON: the file is cut short"},
      {"<map name='Zo\xeb'/>", "save the file as UTF-8"},
      {"{\"name\":\"Zo\xeb\"}", "save the file as UTF-8"},
      {"<!DOCTYPE map [<!ENTITY a 'b'>]><map/>", "DOCTYPE"},
      {"<tileset/>", "not a Tiled map: it says that it is a \"tileset\""},
      {"{\"name\":\"package\"}", "not a Tiled map"},
      {"<map width='2' tilewidth='8' tileheight='8'/>", "no width or no height"},
      {"<map orientation='oblique'/>", "the orientation \"oblique\" is not supported"},
      {"{\"orientation\":\"oblique\"}", "the orientation \"oblique\" is not supported"},
      {XML_MAP("\n<tileset firstgid='1' source='../art/gone.tsx'/>"), "map:2: the tileset ../art/gone.tsx is missing"},
      {OBJECTS("<object template='gone.tx'/>"), "the template gone.tx is missing"},
      {XML_MAP("<tileset firstgid='1' source='map'/>"), "not a Tiled tileset"},
      {OBJECTS("<object id='4' name='bob' x='1,5'/>"), "object 4 \"bob\": x is \"1,5\", which is not a number"},
      {OBJECTS("<object x='1e300'/>"), "beyond the limit"},
      {OBJECTS("<object x='nan'/>"), "not a number"},
      {OBJECTS("<object><polygon points='0,0 1 2,2'/></object>"), "point 2 is not two numbers"},
      {OBJECTS("<object id='4'>" PROPERTY("hp", "int", "lots") "</object>"),
       "object 4: the property \"hp\" is \"lots\""},
      {LAYER("<data encoding='csv'>1,2,3</data>"), "layer \"ground\": the data has 3 cells where its size needs 4"},
      {LAYER("<data encoding='csv'>1,2,3,4,5</data>"), "more than the 4 cells"},
      {LAYER("<data encoding='csv'>1,-2,3,4</data>"), "cell 2 is \"-2\""},
      {LAYER("<data encoding='csv'>1,4294967296,3,4</data>"), "cell 2 is"},
      {LAYER("<data encoding='base64'>AQ!A</data>"), "not valid base64"},
      {LAYER("<data encoding='base64' compression='zlib'>eJxjZIAA</data>"), "zlib data is cut short or corrupt"},
      {LAYER("<data encoding='base64' compression='zstd'>AAAA</data>"), "zstd data is cut short or corrupt"},
      {LAYER("<data encoding='base64' compression='lzma'>AAAA</data>"), "\"lzma\" is not supported"},
      {LAYER("<data encoding='hex'/>"), "\"hex\" is not supported"},
      {JSON_LAYER("\"data\":[1,2,3]"), "3 cells where its size needs 4"},
      {JSON_LAYER("\"data\":[1,2,3,null]"), "cell 4 is not"},
      {JSON_MAP("\"layers\":{}"), "\"layers\" is not an array"},
  };
  for (size_t i = 0; i < SK_COUNT_OF(cases); i++) refused(cases[i][0], cases[i][1]);
}

static size_t allowed_bytes, allowed_calls;

static void *stingy(void *user, void *block, size_t old_size, size_t new_size) {
  (void)user, (void)old_size;
  if (new_size == 0) {
    free(block);
    return NULL;
  }
  return new_size > allowed_bytes || allowed_calls-- == 0 ? NULL : realloc(block, new_size);
}

static void sizes_are_capped_before_allocating(void **state) {
  (void)state;
  fixture.memory.allocate = stingy;
  allowed_bytes = 1 << 20;
  allowed_calls = SIZE_MAX;
  refused(XML_MAP("<layer name='sea' width='100000' height='100000'><data/></layer>"),
          "100000 x 100000 cells are too many");
  fixture.other =
      "{\"propertyTypes\":[{\"name\":\"A\",\"members\":[{\"name\":\"a\",\"type\":\"class\",\"propertyType\":\"A\"}]}]}";
  refused_with(OBJECTS("<object type='A'/>"), TABLE(TEXT("project", "other")), "a class contains itself");
  char deep[2048] = "<map>";
  for (size_t i = 0; i < 200; i++) memcpy(deep + 5 + 7 * i, "<group>", 8);
  refused(deep, "nests more than 64 deep");
}

static void each_refused_allocation_is_a_clean_error(void **state) {
  (void)state;
  static const char *const paths[] = {MAPS "keep/keep.tmx", MAPS "keep/keep.tmj", MAPS "turns/turns.tmx", "map"};
  fixture.map = LAYER("<data encoding='base64' compression='zlib'>eJxjZIAAVgaGBh1GBgYAA3sAtA==</data>");
  fixture.memory.allocate = stingy;
  allowed_bytes = SIZE_MAX;
  for (size_t i = 0; i < SK_COUNT_OF(paths); i++) {
    size_t calls = 0;
    for (;; calls++) {
      allowed_calls = calls;
      fixture.memory.failed = false;
      if (try_file(paths[i], TABLE(KEY("names", TABLE(TEXT("hall", "wall")))))) {
        sk_plan_describe(&fixture.plan, &fixture.arena);
        if (!fixture.memory.failed) break;
      } else {
        assert_int_equal(fixture.error.status, SKULK_OUT_OF_MEMORY);
      }
    }
    assert_true(calls > 5);
  }
}

/* Other people's maps, with counts from Tiled's own export. They are not part of this repository. */
static void real_maps_give_their_counts(void **state) {
  (void)state;
  FILE *list = fopen(SKULK_SOURCE_DIR "/../shared/maps/expected.tsv", "r");
  if (!list) {
    skip();
    return;
  }
  char line[512], path[SK_MAX_PATH], counts[64];
  size_t maps = 0;
  assert_non_null(fgets(line, sizeof line, list));
  for (; fgets(line, sizeof line, list); maps++) {
    assert_true(sk_path_join(path, SKULK_SOURCE_DIR "/../shared/maps", strtok(line, "\t")));
    const char *orientation = strtok(NULL, "\t"), *expected = strtok(NULL, "\r\n");
    const SkLevel *level = plan_file(path, no_options)->level;
    assert_string_equal(sk_orientation_name(level->lattice.orientation), orientation);
    (void)snprintf(counts, sizeof counts, "%zu\t%zu\t%zu", level->tile_layer_count, level->tile_count,
                   level->objects.count);
    assert_string_equal(counts, expected);
  }
  (void)fclose(list);
  assert_true(maps > 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      LEVEL_TEST(every_encoding_gives_the_same_cells),
      LEVEL_TEST(chunks_may_be_negative_and_far_apart),
      LEVEL_TEST(json_gives_what_xml_gives),
      LEVEL_TEST(the_way_of_saving_makes_no_difference),
      LEVEL_TEST(properties_keep_their_types),
      LEVEL_TEST(objects_inherit_from_template_tile_and_class),
      LEVEL_TEST(old_object_types_give_defaults_too),
      LEVEL_TEST(old_json_tiles_are_keyed_by_id),
      LEVEL_TEST(bad_files_are_refused_with_the_cause),
      LEVEL_TEST(sizes_are_capped_before_allocating),
      LEVEL_TEST(each_refused_allocation_is_a_clean_error),
      LEVEL_TEST(real_maps_give_their_counts),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
