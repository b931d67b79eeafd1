/* What conventions and options make of a map. */
#include "base/random.h"
#include "level_fixture.h"

#define SENTRY(inside) OBJECTS("<object id='7' name='bob' type='sentry'>" inside "</object>")
#define BOX "width='8' height='8'"

static void the_keep_has_one_of_everything(void **state) {
  (void)state;
  const SkPlan *plan = plan_file(MAPS "keep/keep.tmx", no_options);
  assert_int_equal(plan->walls.count, 5);
  assert_string_equal(plan->walls.items[0].blocks, "enemy");
  assert_int_equal(plan->walls.items[0].object, 5);
  assert_string_equal(plan->grid.rows[0], "########");
  assert_string_equal(plan->grid.rows[1], "#......#");

  const SkPlannedActor *actors = plan->actors.items;
  assert_int_equal(plan->actors.count, 3);
  assert_string_equal(actors[0].name, "Zo\xc3\xab");
  assert_box(actors[0].box, 24, 24, 16, 8);
  assert_near(number_at(&actors[0].params, "speed"), 12.5);
  assert_near(number_at(&actors[0].params, "rest"), 4);
  assert_string_equal(actors[0].tags.as.entries[1].value.as.string, "undead");
  assert_near(number_at(skulk_field(skulk_field(&actors[0].params, "loot"), "chest"), "x"), 100);
  assert_box(actors[1].box, 80, 32, 16, 16);
  assert_null(actors[2].type);
  assert_string_equal(actors[2].name, "hall");

  const SkPlannedRoute *route = plan->routes.items;
  assert_string_equal(string_at(&actors[0].params, "beat"), route->name);
  assert_int_equal(route->point_count, 4);
  assert_true(sk_same(route->points[2], sk_vec(64, 48)) && sk_same(route->points[3], route->points[0]));

  assert_string_equal(plan->markers.items[0].tag, "well");
  assert_near(number_at(&plan->markers.items[0].fields, "depth"), 30);
  assert_non_null(note_with("\"voice\" is left out"));
  assert_non_null(note_with("there is no barrel.lua"));
  assert_int_equal(note_with("layer \"WALLS\": tiles are walls, by the layer's name")->count, 24);
  SK_EACH (const SkNote, note, plan->level->notes) assert_false(note->warning);
}

static void conventions_go_by_class_name_layer_and_shape(void **state) {
  (void)state;
  static const struct {
    const char *layer, *object;
    SkMapRole role;
  } cases[] = {
      {"a", "name=' Wall_02 ' " BOX ">", SK_ROLE_WALL},
      {"a", "class='SOLID' name='sentry' " BOX ">", SK_ROLE_WALL},
      {"Collision Layer 2", "name='north' " BOX ">", SK_ROLE_WALL},
      {"collisions", "name='sentry' " BOX ">", SK_ROLE_SPAWN},
      {"collisions", "name='player' " BOX ">", SK_ROLE_MARKER},
      {"collisions", ">", SK_ROLE_MARKER},
      {"collisions", BOX ">" PROPERTY("collides", "bool", "false"), SK_ROLE_NONE},
      {"a", BOX ">" PROPERTY("Collides", "string", "True"), SK_ROLE_WALL},
      {"Obstacles", BOX ">", SK_ROLE_WALL},
      {"Obstacles", "class='health' " BOX ">", SK_ROLE_NONE},
      {"wallpaper", BOX ">", SK_ROLE_NONE},
      {"a", "class='TallSentry'>", SK_ROLE_SPAWN},
      {"a", "class='enemy' name='Tall Sentry'>", SK_ROLE_SPAWN},
      {"a", "name='sentry'><polyline points='0,0 1,1'/>", SK_ROLE_ROUTE},
      {"a", "name='sentry' " BOX "><text>hi</text>", SK_ROLE_NONE},
      {"Paths", "><polygon points='0,0 1,1 0,1'/>", SK_ROLE_ROUTE},
      {"a", "><polygon points='0,0 1,1 0,1'/>", SK_ROLE_NONE},
      {"a", "name='route1'><point/>", SK_ROLE_MARKER},
      {"Markers", "name='sentry' " BOX ">", SK_ROLE_MARKER},
      {"a", "name='torch' " BOX "></object><object name='torch' " BOX ">", SK_ROLE_NONE},
      {"a", "class='Trigger' " BOX ">", SK_ROLE_ZONE},
  };
  for (size_t i = 0; i < SK_COUNT_OF(cases); i++) {
    char map[512];
    (void)snprintf(map, sizeof map, XML_MAP("<objectgroup name='%s'><object %s</object></objectgroup>"), cases[i].layer,
                   cases[i].object);
    if (plan_text(map)->fates[0].role != cases[i].role) fail_msg("the wrong role for %s", map);
  }
}

static void merged_walls_cover_exactly_the_cells(void **state) {
  (void)state;
  enum { SIDE = 12 };
  for (uint64_t seed = 0; seed < 50; seed++) {
    SkRandom random = sk_random_stream(seed, 0);
    char cells[2 * SIDE * SIDE + 1] = "", map[1024];
    size_t solid = 0;
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) {
      bool wall = sk_random_unit(&random) < 0.7;
      memcpy(cells + 2 * i, wall ? "1," : "0,", 3);
      solid += wall;
    }
    (void)snprintf(map, sizeof map,
                   XML_MAP("<layer name='walls' width='12' height='12'><data encoding='csv'>%s</data></layer>"), cells);
    const SkPlan *plan = plan_text(map);
    double area = 0;
    SK_EACH (const SkPlannedWall, wall, plan->walls)
      area += (wall->box.max.x - wall->box.min.x) * (wall->box.max.y - wall->box.min.y);
    assert_near(area / 256, (double)solid);
    assert_true(plan->walls.count < solid / 2);
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++)
      assert_int_equal(plan->grid.rows[i / SIDE][i % SIDE] == '#', cells[2 * i] == '1');
  }
}

static void tile_shapes_merge_unless_they_differ(void **state) {
  (void)state;
  const char *map = XML_MAP(
      "<tileset firstgid='1'><tile id='0'><objectgroup><object y='8' width='16' height='8'/></objectgroup></tile>"
      "<tile id='1'><objectgroup><object y='8' width='16' height='8'>" PROPERTY(
          "transparent", "bool",
          "true") "</object></objectgroup></tile></tileset><layer><data encoding='csv'>1,1,1,2</data></layer>");
  const SkPlan *plan = plan_text(map);
  assert_int_equal(plan->walls.count, 3);
  assert_box(plan->walls.items[1].box, 0, 8, 32, 8);
  assert_true(plan->walls.items[2].transparent);
  assert_int_equal(plan_with(map, TABLE(KEY("tile_shapes", skulk_boolean(false))))->walls.count, 0);
  assert_true(warned("the map has no walls"));
}

static void properties_take_the_type_of_the_default(void **state) {
  (void)state;
  assert_near(number_at(&plan_text(SENTRY(PROPERTY("Speed", "string", "1e2")))->actors.items[0].params, "speed"), 100);
  assert_near(number_at(&plan_text(SENTRY(PROPERTY("beat", "string", "3")))->actors.items[0].params, "beat"), 3);
  assert_string_equal(string_at(&plan_text(SENTRY(PROPERTY("facing", "int", "2")))->actors.items[0].params, "facing"),
                      "2");
  assert_int_equal(plan_text(SENTRY(PROPERTY("speed", "string", "")))->actors.items[0].params.length, 0);
  const skulk_value *awake =
      skulk_field(&plan_text(SENTRY(PROPERTY("awake", "string", "FALSE")))->actors.items[0].params, "awake");
  assert_true(awake->type == SKULK_BOOLEAN && !awake->as.boolean);
  const skulk_value *range =
      skulk_field(&plan_text(SENTRY(PROPERTY("range", "string", "0.5, 3")))->actors.items[0].params, "range");
  assert_int_equal(range->length, 2);
  assert_near(skulk_to_number(&range->as.entries[0].value, 0), 0.5);

  refused(SENTRY(PROPERTY("speed", "string", "1,5")),
          "map:1: object 7 \"bob\": the property \"speed\" is \"1,5\", and must be a number");
  refused(SENTRY(PROPERTY("speed", "string", "0x10")), "must be a number");
  refused(SENTRY(PROPERTY("speed", "bool", "true")), "is true, and must be a number");
  refused(SENTRY(PROPERTY("awake", "string", "maybe")), "must be true or false");
}

static void slips_are_warned_of(void **state) {
  (void)state;
  assert_int_equal(plan_text(SENTRY(PROPERTY("sped", "int", "3")))->actors.items[0].params.length, 0);
  assert_true(warned("object 7 \"bob\": sentry has no param \"sped\"; did you mean \"speed\"?"));
  assert_int_equal(plan_text(OBJECTS("<object id='1' type='snetry'/><object type='sentry'/>"))->actors.count, 1);
  assert_true(warned("there is no behaviour \"snetry\"; did you mean \"sentry\"?"));
  plan_text(SENTRY(PROPERTY("beat", "object", "99")));
  assert_true(warned("refers to object 99, which is not in the map"));
  plan_text(OBJECTS("<object><star/></object>"));
  assert_true(warned("<star>"));
  refused(OBJECTS("<object type='broken'/>"), "broken.lua:1: it is broken");
}

static void references_tell_namesakes_apart(void **state) {
  (void)state;
  const SkPlan *plan = plan_text(OBJECTS("<object id='1' name='sentry'>" PROPERTY(
      "beat", "object", "2") "</object>"
                             "<object id='2' name='sentry'/><object id='3' name='sentry'/>"
                             "<object id='4' name='lap'><polyline points='0,0 1,1'/></object>"
                             "<object id='5' name='lap'><polyline points='0,0 2,2'/></object>"));
  assert_string_equal(string_at(&plan->actors.items[0].params, "beat"), "sentry#2");
  assert_string_equal(plan->actors.items[1].name, "sentry#2");
  assert_string_equal(plan->actors.items[2].name, "sentry");
  assert_string_equal(plan->routes.items[1].name, "lap#5");
  assert_true(warned("another route has that name"));
}

static const char *const game = XML_MAP(
    "<tileset firstgid='1'><tile id='1' type='half'/></tileset>"
    "<layer name='walls'><data encoding='csv'>1,1,1,1</data></layer>"
    "<group name='Logic'><layer name='hard'><data encoding='csv'>1,0,0,2</data></layer></group>"
    "<objectgroup name='cast'><object id='1' name='mob' " BOX ">" PROPERTY("velocity", "int", "9") "</object>"
    "<object id='2' name='mob' " BOX "/><object id='3' name='sentry'/></objectgroup>");

static void options_override_conventions(void **state) {
  (void)state;
  skulk_value mob = TABLE(TEXT("as", "sentry"), KEY("params", TABLE(KEY("speed", skulk_integer(5)))),
                          KEY("rename", TABLE(TEXT("velocity", "speed"))), KEY("tags", TABLE(ITEM(1, "red"))));
  const SkPlan *plan =
      plan_with(game, TABLE(KEY("walls", TABLE(ITEM(1, "logic"))),
                            KEY("classes", TABLE(KEY("half", TABLE(KEY("transparent", skulk_boolean(true)))))),
                            KEY("names", TABLE(KEY("MOB", mob), KEY("sentry", skulk_boolean(false))))));
  assert_int_equal(plan->walls.count, 2);
  assert_box(plan->walls.items[1].box, 16, 16, 16, 16);
  assert_true(plan->walls.items[1].transparent);
  assert_int_equal(plan->actors.count, 2);
  assert_near(number_at(&plan->actors.items[0].params, "speed"), 9);
  assert_near(number_at(&plan->actors.items[1].params, "speed"), 5);
  assert_string_equal(plan->actors.items[1].tags.as.entries[0].value.as.string, "red");

  plan = plan_with(game, TABLE(KEY("conventions", skulk_boolean(false)),
                               KEY("names", TABLE(TEXT("#2", "wall"), TEXT("mob", "marker"))),
                               KEY("layers", TABLE(TEXT("hard", "sentry"), TEXT("csat", "zone")))));
  assert_int_equal(plan->walls.count, 1);
  assert_int_equal(plan->markers.count, 1);
  assert_int_equal(plan->actors.count, 2);
  assert_true(warned("\"csat\" in the option layers matches nothing in the map; did you mean \"cast\"?"));
}

static void wrong_options_are_errors(void **state) {
  (void)state;
  refused_with(game, TABLE(TEXT("wals", "a")), "no map option \"wals\"; did you mean \"walls\"?");
  refused_with(game, TABLE(TEXT("walls", "a")), "walls must be a list of names");
  refused_with(game, TABLE(ITEM(1, "a")), "need names");
  refused_with(game, TABLE(KEY("x", skulk_number(NAN))), "x must be a number");
  refused_with(game, skulk_string("a"), "must be a table");
  refused_with(game, TABLE(KEY("names", TABLE(ITEM(1, "a")))), "not a list");
  refused_with(game, TABLE(KEY("names", TABLE(TEXT("mob", "wal")))), "did you mean \"wall\"?");
  refused_with(game, TABLE(KEY("names", TABLE(KEY("mob", TABLE(TEXT("blokcs", "a")))))),
               "\"names.mob.blokcs\"; did you mean \"blocks\"?");
  refused_with(game, TABLE(KEY("names", TABLE(KEY("sentry", TABLE(KEY("params", TABLE(TEXT("sped", "a")))))))),
               "sentry has no param \"sped\"; did you mean \"speed\"?");
  refused_with(game, TABLE(TEXT("project", "gone.tiled-project")), "gone.tiled-project: there is no such project");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      LEVEL_TEST(the_keep_has_one_of_everything),
      LEVEL_TEST(conventions_go_by_class_name_layer_and_shape),
      LEVEL_TEST(merged_walls_cover_exactly_the_cells),
      LEVEL_TEST(tile_shapes_merge_unless_they_differ),
      LEVEL_TEST(properties_take_the_type_of_the_default),
      LEVEL_TEST(slips_are_warned_of),
      LEVEL_TEST(references_tell_namesakes_apart),
      LEVEL_TEST(options_override_conventions),
      LEVEL_TEST(wrong_options_are_errors),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
