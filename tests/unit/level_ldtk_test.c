/* LDtk projects, old and new, whole and broken. */
#include "level/pictures.h"
#include "level_fixture.h"

#define CAVES MAPS "caves/caves.ldtk"
#define PROJECT(defs, rest) "{'jsonVersion':'1.5.3','defs':{" defs "}," rest "}"
#define LEVEL(name, layers) \
  "{'identifier':'" name "','worldX':-1,'worldY':-1,'pxWid':32,'pxHei':16,'layerInstances':[" layers "]}"
#define ROW(levels) "'worldLayout':'LinearHorizontal','levels':[" levels "]"
#define GRID_DEF(name, uid, values) \
  "{'identifier':'" name "','type':'IntGrid','uid':" uid ",'intGridValues':[" values "]}"
#define GRID(name, uid, cells) \
  "{'__identifier':'" name "','__type':'IntGrid','layerDefUid':" uid ",'__gridSize':16,'__cWid':2,'__cHei':1," cells "}"
#define ENTITIES(inside) "{'__identifier':'E','__type':'Entities','__gridSize':16,'entityInstances':[" inside "]}"
#define SENTRY(fields) "{'__identifier':'Sentry','px':[0,0],'width':16,'height':16,'fieldInstances':[" fields "]}"
#define ONE_GRID(cells) PROJECT("'layers':[" GRID_DEF("G", "1", "") "]", ROW(LEVEL("A", GRID("G", "1", cells))))

static const char *json(const char *text) {
  static char copy[4096];
  assert_true(strlen(text) < sizeof copy);
  size_t at = 0;
  for (; text[at]; at++) copy[at] = (char)(text[at] == '\'' ? '"' : text[at]);
  copy[at] = 0;
  return copy;
}

static void groups_and_tile_tags_make_walls(void **state) {
  (void)state;
  const SkPlan *plan = plan_file(CAVES, no_options);
  assert_int_equal(plan->walls.count, 3);
  assert_string_equal(plan->grid.rows[0], ".......#");
  assert_string_equal(plan->grid.rows[1], "........");
  assert_string_equal(plan->grid.rows[2], ".......#");
  assert_string_equal(plan->grid.rows[3], "####....");
  plan = plan_file(CAVES, TABLE(KEY("walls", TABLE(ITEM(1, "moss")))));
  assert_int_equal(plan->walls.count, 1);
  assert_box(plan->walls.items[0].box, 48, 0, 16, 32);
}

static void one_unnamed_layer_is_presumed_solid(void **state) {
  (void)state;
  const char *text = json(
      PROJECT("'layers':[" GRID_DEF("Decor", "1", "") "," GRID_DEF(
                  "Ground", "2", "{'value':1},{'value':2,'identifier':'Ladders'}") "]",
              ROW(LEVEL("A", GRID("Decor", "1", "'intGridCsv':[1,1]") "," GRID("Ground", "2", "'intGridCsv':[2,1]")))));
  assert_string_equal(plan_text(text)->grid.rows[0], ".#");
  assert_int_equal(plan_with(text, TABLE(KEY("classes", TABLE(TEXT("1", "ignore")))))->walls.count, 0);
  assert_int_equal(plan_with(text, TABLE(KEY("conventions", skulk_boolean(false))))->walls.count, 0);
}

static void old_projects_count_values_from_zero_and_size_entities_by_definition(void **state) {
  (void)state;
  const SkPlan *plan =
      plan_text(json(PROJECT("'entities':[{'uid':5,'width':8,'height':12,'pivotX':0.5,'pivotY':1}],"
                             "'layers':[" GRID_DEF("G", "1", "{'identifier':'wall'},{'identifier':'grass'}") "]",
                             ROW(LEVEL("A", ENTITIES("{'__identifier':'Sentry','defUid':5,'px':[8,16]}") "," GRID(
                                                "G", "1", "'intGrid':[{'coordId':0,'v':1},{'coordId':1,'v':0}]"))))));
  assert_string_equal(plan->grid.rows[0], ".#");
  assert_box(plan->actors.items[0].box, 4, 4, 8, 12);
}

static void worlds_and_linear_levels_do_not_overlap(void **state) {
  (void)state;
  const char *text =
      json(PROJECT("", "'levels':[],'worlds':[{'identifier':'Up'," ROW(LEVEL("A", "") "," LEVEL(
                           "B", "")) "},"
                                     "{'identifier':'Down','worldLayout':'LinearVertical','levels':[" LEVEL(
                                         "C", "") "," LEVEL("D", "") "]}]"));
  const SkLevel *level = plan_text(text)->level;
  assert_int_equal(level->parts.count, 4);
  assert_box(level->parts.items[1]->box, 32, 0, 32, 16);
  assert_box(level->parts.items[3]->box, 64, 16, 32, 16);
  assert_box(sk_level_bounds(plan_with(text, TABLE(TEXT("world", "down")))->level), 0, 0, 32, 32);
  assert_box(sk_level_bounds(plan_with(text, TABLE(KEY("levels", TABLE(ITEM(1, "B")))))->level), 0, 0, 32, 16);
  refused_with(text, TABLE(TEXT("world", "Dawn")), "did you mean \"Down\"");
  refused_with(text, TABLE(TEXT("world", "Up"), KEY("levels", TABLE(ITEM(1, "C")))), "levels has \"C\"");
  refused_with(XML_MAP(""), TABLE(TEXT("world", "Up")), "are for LDtk projects");
}

static void points_are_a_route_or_a_list_as_the_param_wants(void **state) {
  (void)state;
  const SkPlan *plan = plan_text(json(PROJECT(
      "'entities':[{'fieldDefs':[{'uid':7,'editorDisplayMode':'PointPathLoop'}]}]",
      ROW(LEVEL(
          "A",
          ENTITIES(SENTRY(
              "{'__identifier':'beat','__type':'Array<Point>','defUid':7,'__value':[{'cx':1,'cy':0},{'cx':1,'cy':1}]},"
              "{'__identifier':'range','__type':'Array<Point>','__value':[{'cx':2,'cy':0}]}")))))));
  const skulk_value *params = &plan->actors.items[0].params;
  assert_string_equal(string_at(params, "beat"), "Sentry#1.beat");
  assert_int_equal(plan->routes.items[0].point_count, 4);
  assert_true(sk_same(plan->routes.items[0].points[3], sk_vec(8, 8)));
  assert_int_equal(plan->routes.items[1].point_count, 1);
  assert_near(number_at(&skulk_field(params, "range")->as.entries[0].value, "x"), 40);
}

typedef struct SeenTiles {
  skulk_tile tiles[8];
  size_t count;
} SeenTiles;

static void keep_tile(void *user, const skulk_tile *tile) {
  SeenTiles *seen = user;
  assert_true(seen->count < SK_COUNT_OF(seen->tiles));
  seen->tiles[seen->count++] = *tile;
}

static void stacked_tiles_and_unspawned_entities_are_drawn_bottom_first(void **state) {
  (void)state;
  SeenTiles seen = {0};
  sk_level_pictures(plan_file(CAVES, no_options)->level, (SkBox){{-99, -99}, {999, 999}}, 0, keep_tile, &seen);
  assert_int_equal(seen.count, 5);
  const skulk_tile *tiles = seen.tiles;
  assert_true(sk_path_ends_with(tiles[0].image, "maps/turns/sheet.png"));
  assert_true(tiles[0].x == 2 && tiles[0].source_x == 20 && tiles[0].opacity == 0.5 && !tiles[0].mirrored);
  assert_true(tiles[1].corners[0].x == 18 && tiles[1].opacity == 0.25 && tiles[1].mirrored);
  assert_true(tiles[2].x == 32 && tiles[2].y == 8 && tiles[2].w == 8 && tiles[2].h == 8);
  assert_true(sk_same(tiles[3].corners[0], sk_vec(112, 0)));
  seen.count = 0;
  sk_level_pictures(fixture.plan.level, (SkBox){{100, -9}, {101, -8}}, 0, keep_tile, &seen);
  assert_int_equal(seen.count, 1);
}

static void absurd_projects_are_refused_with_the_cause(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"{'jsonVersion':'1.5.3'}", "it has no \"defs\""},
      {PROJECT("", "'levels':7"), "\"levels\" is not an array"},
      {PROJECT("", "'levels':[7]"), "item 1 of \"levels\" is not an object"},
      {PROJECT("", "'levels':[{'identifier':'A','pxWid':-4}]"), "level \"A\": \"pxWid\" is -4"},
      {PROJECT("", "'levels':[{'worldX':1e30}]"), "beyond the limit"},
      {PROJECT("", "'levels':[{'pxWid':1,'pxHei':1,'layerInstances':null}]"), "\"layerInstances\" is missing"},
      {PROJECT("", "'levels':[{'pxWid':1,'pxHei':1,'externalRelPath':'map'}]"), "says that it is a \"map\""},
      {ONE_GRID("'intGridCsv':[1]"), "layer \"G\": \"intGridCsv\" has 1 cells, and the layer is 2 x 1"},
      {ONE_GRID("'intGridCsv':[1,null]"), "cell 2 is not a whole number"},
      {ONE_GRID("'intGrid':[{'coordId':2,'v':0}]"), "the cell 2 is outside"},
      {ONE_GRID("'intGrid':[],'__cWid':99999,'__cHei':99999"), "at most 16777216 cells"},
      {ONE_GRID("'__gridSize':0"), "\"__gridSize\" is 0"},
      {PROJECT("", ROW(LEVEL("A", ENTITIES("{'__identifier':'X','width':1,'height':1,'px':[1]}")))),
       "entity \"X\": \"px\" needs 2 numbers"},
      {PROJECT("", ROW(LEVEL("A", ENTITIES(SENTRY("{'__identifier':'speed','__value':'fast'}"))))), "must be a number"},
  };
  for (size_t i = 0; i < SK_COUNT_OF(cases); i++) refused(json(cases[i][0]), cases[i][1]);
  const char *whole = json(ONE_GRID("'intGridCsv':[1,1]"));
  for (fixture.map_size = 1; fixture.map_size < strlen(whole); fixture.map_size++) refused(whole, "cut short");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      LEVEL_TEST(groups_and_tile_tags_make_walls),
      LEVEL_TEST(one_unnamed_layer_is_presumed_solid),
      LEVEL_TEST(old_projects_count_values_from_zero_and_size_entities_by_definition),
      LEVEL_TEST(worlds_and_linear_levels_do_not_overlap),
      LEVEL_TEST(points_are_a_route_or_a_list_as_the_param_wants),
      LEVEL_TEST(stacked_tiles_and_unspawned_entities_are_drawn_bottom_first),
      LEVEL_TEST(absurd_projects_are_refused_with_the_cause),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
