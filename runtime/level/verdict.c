/* Decides what each object and tile is: first by the options, then by convention. */
#include <stdio.h>

#include "base/bundled.h"
#include "level/planner.h"

enum { LONGEST_TYPE = 100, MAX_TYPES_TRIED = 4096 };

static const char *const marker_words[] = {"marker", "waypoint", NULL};
static const char *const route_words[] = {"route", "path", "patrol", NULL};
static const char *const zone_words[] = {"zone", "area", "trigger", "region", "room", NULL};
static const char *const place_words[] = {"player", "start", "spawn", NULL};
static const char *const wall_flags[] = {"collides", "collision", "collidable", "solid", "wall", NULL};

bool sk_is_role_word(const char *name, SkMapRole role) {
  static const char *const *const words[] = {[SK_ROLE_WALL] = sk_wall_words,
                                             [SK_ROLE_MARKER] = marker_words,
                                             [SK_ROLE_ROUTE] = route_words,
                                             [SK_ROLE_ZONE] = zone_words};
  return sk_name_among(name, words[role]);
}

bool sk_is_true(const skulk_value *value) {
  skulk_value flag = value->type == SKULK_STRING ? sk_parse_boolean(value->as.string) : *value;
  return flag.type == SKULK_BOOLEAN && flag.as.boolean;
}

static const skulk_value *property(const skulk_value *properties, const char *key) {
  for (size_t i = 0; i < properties->length; i++) {
    if (sk_same_name(properties->as.entries[i].key.as.string, key)) return &properties->as.entries[i].value;
  }
  return skulk_field(NULL, key);
}

const skulk_value *sk_inherited(const SkMapObject *object, const char *key) {
  const skulk_value *value = property(&object->properties, key);
  for (const SkMapLayer *layer = object->layer; layer && value->type == SKULK_NIL; layer = layer->group) {
    value = property(&layer->properties, key);
  }
  return value;
}

/* ---- Behaviours ---- */

static const SkKnownType *ask_for_type(SkPlanner *planner, const char *name) {
  SkKnownType *type = sk_map_pointer(&planner->types, sk_text_key(0, name));
  if (type || !sk_planner_ok(planner) || !planner->behaviours.find) return type && type->name ? type : NULL;
  if (planner->types.count >= MAX_TYPES_TRIED) {
    sk_level_warn(planner->level, "only the first %d names and classes are looked up as behaviours", MAX_TYPES_TRIED);
    return NULL;
  }
  SkArena *arena = &planner->plan->arena;
  type = sk_arena_alloc(arena, sizeof *type);
  SkKeyed *slot = sk_map_put(planner->memory, &planner->types, sk_text_key(0, name));
  if (!type || !slot) return NULL;
  slot->pointer = type;
  if (planner->behaviours.find(planner->behaviours.user, name, arena, &type->defaults, planner->error)) {
    type->name = sk_arena_string(arena, name);
  } else if (planner->error->status != SKULK_NOT_FOUND) {
    planner->failed = true;
  }
  return type->name ? type : NULL;
}

/* Tries the name as it is, and then "Route Mob" or "RouteMob" as "route_mob". */
static const SkKnownType *find_type(SkPlanner *planner, const char *name) {
  char exact[LONGEST_TYPE + 1], plain[2 * LONGEST_TYPE + 1];
  size_t length = sk_trim(&name, strlen(name)), used = 0;
  if (length == 0 || length > LONGEST_TYPE) return NULL;
  (void)snprintf(exact, sizeof exact, "%.*s", (int)length, name);
  const SkKnownType *type = ask_for_type(planner, exact);
  for (size_t i = 0; i < length; i++) {
    char c = exact[i];
    if (i > 0 && sk_lower(c) != c && exact[i - 1] >= 'a' && exact[i - 1] <= 'z') plain[used++] = '_';
    plain[used++] = (char)(c == ' ' || c == '-' ? '_' : sk_lower(c));
  }
  plain[used] = 0;
  return type ? type : ask_for_type(planner, plain);
}

/* A bundled behaviour, or one that this map uses, whose name is a slip of the fingers away; or null. */
static const char *type_near(SkPlanner *planner, const char *name) {
  SkSuggestion nearest = {.wrong = name};
  for (size_t i = 0; i < planner->types.capacity; i++) {
    const SkKnownType *type = planner->types.slots[i].key ? planner->types.slots[i].pointer : NULL;
    if (type && type->name) sk_suggestion_offer(&nearest, type->name);
  }
  for (const SkBundledFile *file = sk_bundled_files; file->name; file++) {
    char stem[LONGEST_TYPE];
    (void)snprintf(stem, sizeof stem, "%.*s", (int)strcspn(file->name, "."), file->name);
    SkSuggestion one = {.wrong = name};
    sk_suggestion_offer(&one, stem);
    const SkKnownType *type = sk_suggestion_is_close(&one) ? ask_for_type(planner, stem) : NULL;
    if (type) sk_suggestion_offer(&nearest, type->name);
  }
  return sk_suggestion_is_close(&nearest) && nearest.distance <= 2 ? nearest.best : NULL;
}

void sk_check_rules(SkPlanner *planner) {
  for (size_t i = 0; i < planner->options.rule_count; i++) {
    const SkRule *rule = &planner->options.rules[i];
    if (!rule->type || ask_for_type(planner, rule->type) || !sk_planner_ok(planner)) continue;
    SkSuggestion nearest = {.wrong = rule->type};
    const char *type = type_near(planner, rule->type);
    if (type) sk_suggestion_offer(&nearest, type);
    for (SkMapRole role = SK_ROLE_IGNORE; role < SK_ROLE_SPAWN; role++)
      sk_suggestion_offer(&nearest, sk_role_name(role));
    bool close = sk_suggestion_is_close(&nearest);
    sk_fail(
        planner->error, SKULK_BAD_ARGUMENT,
        "the map option %s.%.100s is \"%.100s\", which is no behaviour, nor wall, marker, route, zone or ignore%s%s%s",
        sk_match_option(rule->match), rule->key, rule->type, close ? "; did you mean \"" : "",
        close ? nearest.best : "", close ? "\"?" : "");
    planner->failed = true;
  }
}

/* ---- Options ---- */

static bool in_layer(const SkMapLayer *layer, const char *name) {
  while (layer && !sk_same_name(layer->name, name)) layer = layer->group;
  return layer != NULL;
}

static bool has_name(const SkMapObject *object, const char *name) {
  skulk_value id = name[0] == '#' ? sk_parse_number(name + 1, strlen(name + 1)) : (skulk_value){0};
  if (object->id && id.type == SKULK_INTEGER && id.as.integer == object->id) return true;
  return object->figure != SK_FIGURE_CELL && sk_same_name(object->name, name);
}

static bool has_class(const SkMapObject *object, const char *name) {
  for (size_t i = 0; i < object->labels.length; i++) {
    if (sk_same_name(object->labels.as.entries[i].value.as.string, name)) return true;
  }
  return sk_same_name(object->class_name, name);
}

static bool matches(const SkRule *rule, const SkMapObject *object) {
  bool any = rule->match == SK_MATCH_ANY;
  return ((any || rule->match == SK_MATCH_NAME) && has_name(object, rule->key)) ||
         ((any || rule->match == SK_MATCH_CLASS) && has_class(object, rule->key)) ||
         ((any || rule->match == SK_MATCH_LAYER) && in_layer(object->layer, rule->key));
}

static bool is_line(const SkMapObject *object) {
  return object->figure == SK_FIGURE_POLYLINE || object->figure == SK_FIGURE_POLYGON;
}

static bool suits(const SkMapObject *object, SkMapRole role) {
  switch (role) {
    case SK_ROLE_WALL: return object->figure != SK_FIGURE_POINT && object->figure != SK_FIGURE_TEXT;
    case SK_ROLE_ROUTE: return is_line(object);
    case SK_ROLE_ZONE: return suits(object, SK_ROLE_WALL) && object->figure != SK_FIGURE_POLYLINE;
    default: return true;
  }
}

static void apply_rules(SkPlanner *planner, const SkMapObject *object, SkVerdict *verdict) {
  static const char *const reasons[] = {"the option names", "the option classes", "the option layers",
                                        "the option walls"};
  for (size_t i = 0; i < planner->options.rule_count; i++) {
    SkRule *rule = &planner->options.rules[i];
    if (!matches(rule, object)) continue;
    rule->used = true;
    if (verdict->role) continue;
    if (!suits(object, rule->role)) {
      sk_level_warn(planner->level, "layer \"%.100s\": %s cannot make a %s of a %s", object->layer->name,
                    reasons[rule->match], sk_role_name(rule->role), sk_figure_name(object->figure));
      continue;
    }
    if (!verdict->rule) verdict->rule = rule;
    verdict->role = rule->role;
    verdict->why = reasons[rule->match];
    if (rule->type) verdict->type = ask_for_type(planner, rule->type);
  }
}

void sk_note_unused_rules(SkPlanner *planner) {
  const SkLevel *level = planner->level;
  for (size_t i = 0; i < planner->options.rule_count; i++) {
    const SkRule *rule = &planner->options.rules[i];
    if (rule->used) continue;
    SkSuggestion nearest = {.wrong = rule->key};
    bool any = rule->match == SK_MATCH_ANY;
    for (size_t j = 0; (any || rule->match == SK_MATCH_LAYER) && j < level->layers.count; j++) {
      sk_suggestion_offer(&nearest, level->layers.items[j]->name);
    }
    for (size_t j = 0; j < level->objects.count && j < MAX_TYPES_TRIED; j++) {
      if (any || rule->match == SK_MATCH_NAME) sk_suggestion_offer(&nearest, level->objects.items[j].name);
      if (any || rule->match == SK_MATCH_CLASS) sk_suggestion_offer(&nearest, level->objects.items[j].class_name);
    }
    bool close = sk_suggestion_is_close(&nearest);
    if (close && nearest.distance == 0) continue; /* an empty layer */
    sk_level_warn(planner->level, "\"%.100s\" in the option %s matches nothing in the map%s%.100s%s", rule->key,
                  sk_match_option(rule->match), close ? "; did you mean \"" : "", close ? nearest.best : "",
                  close ? "\"?" : "");
  }
}

/* ---- Conventions ---- */

static bool decide(SkVerdict *verdict, SkMapRole role, const char *why) {
  verdict->role = role;
  verdict->why = why;
  return true;
}

static bool by_behaviour(SkPlanner *planner, const SkMapObject *object, const char *name, const char *why,
                         SkVerdict *verdict) {
  if (object->figure == SK_FIGURE_POLYLINE || object->figure == SK_FIGURE_TEXT) return false;
  verdict->type = find_type(planner, name);
  return verdict->type && decide(verdict, SK_ROLE_SPAWN, why);
}

/* Tile layers called "rooms" or "path" are art, so cells can only be walls by convention. */
static bool by_word(const SkMapObject *object, const char *name, bool walls, const char *why, SkVerdict *verdict) {
  static const SkMapRole roles[] = {SK_ROLE_WALL, SK_ROLE_ROUTE, SK_ROLE_ZONE, SK_ROLE_MARKER};
  size_t count = object->figure == SK_FIGURE_CELL ? 1 : SK_COUNT_OF(roles);
  for (size_t i = walls ? 0 : 1; i < count; i++) {
    if (!sk_is_role_word(name, roles[i]) || !suits(object, roles[i])) continue;
    bool is_route = roles[i] == SK_ROLE_MARKER && is_line(object);
    return decide(verdict, is_route ? SK_ROLE_ROUTE : roles[i], why);
  }
  return false;
}

/* Whether this is a picture in a layer called "wall", in a map that says elsewhere what is solid. */
static bool is_wallpaper(const SkPlanner *planner, const SkMapObject *object, const SkMapLayer *layer) {
  static const char *const words[] = {"wall", NULL};
  return planner->collision_layer && object->figure >= SK_FIGURE_TILE && sk_name_among(layer->name, words);
}

static bool by_layer(const SkPlanner *planner, const SkMapObject *object, bool walls, SkVerdict *verdict) {
  static const char *const obstacles[] = {"obstacle", NULL};
  if (object->layer->automatic) return false;
  for (const SkMapLayer *layer = object->layer; layer; layer = layer->group) {
    /* Games also keep pickups and starting places in a layer of that name. */
    bool mixed = (object->name[0] || object->class_name[0]) && object->figure < SK_FIGURE_TILE &&
                 sk_name_among(layer->name, obstacles);
    if (by_word(object, layer->class_name, walls, "the layer's class", verdict)) return true;
    if (walls && is_wallpaper(planner, object, layer)) {
      sk_level_note(planner->level, 1,
                    "layer \"%.100s\": its name makes no walls, since the layer \"%.100s\" says what is solid",
                    layer->name, planner->collision_layer->name);
    } else if (by_word(object, layer->name, walls && !mixed, "the layer's name", verdict)) {
      return true;
    }
  }
  return false;
}

static int flag_among(const skulk_value *properties) {
  int flag = 0;
  for (const char *const *key = wall_flags; *key; key++) {
    const skulk_value *value = property(properties, *key);
    if (sk_is_true(value)) return 1;
    if (value->type == SKULK_BOOLEAN || sk_same_name(skulk_to_string(value, ""), "false")) flag = -1;
  }
  return flag;
}

int sk_wall_flag(const SkMapObject *object) {
  int flag = flag_among(&object->properties);
  for (const SkMapLayer *layer = object->layer; layer && !flag; layer = layer->group)
    flag = flag_among(&layer->properties);
  return flag;
}

static int one_way_among(const skulk_value *properties) {
  for (size_t i = 0; i < properties->length; i++) {
    const skulk_value *value = &properties->as.entries[i].value;
    if (value->type != SKULK_NIL && sk_name_among(properties->as.entries[i].key.as.string, sk_one_way_words))
      return sk_is_true(value) ? 1 : -1;
  }
  return 0;
}

static bool is_called_one_way(const SkMapObject *object) {
  bool called = sk_name_among(object->class_name, sk_one_way_words) || sk_name_among(object->name, sk_one_way_words);
  for (size_t i = 0; i < object->labels.length; i++)
    called |= sk_name_among(object->labels.as.entries[i].value.as.string, sk_one_way_words);
  for (const SkMapLayer *layer = object->layer; layer && !layer->automatic; layer = layer->group)
    called |= sk_name_among(layer->name, sk_one_way_words) || sk_name_among(layer->class_name, sk_one_way_words);
  return called;
}

int sk_one_way_flag(const SkMapObject *object, bool by_names) {
  int flag = one_way_among(&object->properties);
  for (const SkMapLayer *layer = object->layer; layer && !flag; layer = layer->group)
    flag = one_way_among(&layer->properties);
  return flag ? flag : by_names && is_called_one_way(object);
}

static bool is_collision_layer(const SkMapLayer *layer) {
  static const char *const words[] = {"collision", "collider", "solid", "blocked", NULL};
  while (layer && !sk_name_among(layer->name, words) && !sk_name_among(layer->class_name, words)) layer = layer->group;
  return layer != NULL;
}

/* Whether something in a collision layer will be a wall for everyone. */
static bool stops_all(const SkPlanner *planner, const SkMapObject *object) {
  for (size_t i = 0; i < planner->options.rule_count; i++) {
    const SkRule *rule = &planner->options.rules[i];
    bool diverts = (rule->role && rule->role != SK_ROLE_WALL) || sk_rule_setting(rule, "blocks")->type != SKULK_NIL;
    if (diverts && matches(rule, object)) return false;
  }
  return suits(object, SK_ROLE_WALL) && sk_wall_flag(object) >= 0 &&
         !skulk_to_string(sk_inherited(object, "blocks"), "")[0];
}

void sk_find_collision_layer(SkPlanner *planner) {
  const SkLevel *level = planner->level;
  for (size_t i = 0; i < level->layers.count && !planner->collision_layer; i++) {
    const SkMapLayer *layer = level->layers.items[i];
    if (layer->automatic || !is_collision_layer(layer)) continue;
    SkMapObject cell = sk_cell_object(level, layer, 0, 0, 0);
    bool used = layer->tile_count && stops_all(planner, &cell);
    for (size_t at = 0; at < layer->object_count && !used; at++) {
      const SkMapObject *object = &level->objects.items[layer->first_object + at];
      used = sk_planner_spend(planner, object, sk_lookup_cost(object)) && stops_all(planner, object);
    }
    if (used) planner->collision_layer = layer;
  }
}

static bool has_solid_shape(SkPlanner *planner, const SkMapObject *object) {
  const SkTileInfo *tile = object->figure >= SK_FIGURE_TILE ? object->tile.info : NULL;
  for (size_t i = 0; tile && i < tile->shape_count; i++) {
    if (sk_wall_flag(&tile->shapes[i]) >= 0) return true;
    if (!sk_planner_spend(planner, object, tile->shapes[i].properties.length)) break;
  }
  return false;
}

static bool by_convention(SkPlanner *planner, const SkMapObject *object, int flag, SkVerdict *verdict) {
  bool walls = planner->options.wall_names && flag >= 0;
  if (by_behaviour(planner, object, object->class_name, "class", verdict)) return true;
  if (by_word(object, object->class_name, walls, "class", verdict)) return true;
  for (size_t i = 0; i < object->labels.length; i++) {
    const char *label = object->labels.as.entries[i].value.as.string;
    if (by_word(object, label, walls, object->layer->values ? "their group" : "a tag", verdict)) return true;
  }
  if (by_layer(planner, object, false, verdict)) return true;
  if (by_behaviour(planner, object, object->name, "name", verdict)) return true;
  if (by_word(object, object->name, walls, "name", verdict)) return true;
  if (walls && flag > 0 && suits(object, SK_ROLE_WALL)) return decide(verdict, SK_ROLE_WALL, "a property");
  if (walls && sk_one_way_flag(object, true) > 0 && suits(object, SK_ROLE_WALL))
    return decide(verdict, SK_ROLE_WALL, "being one-way");
  bool is_place = sk_name_among(object->class_name[0] ? object->class_name : object->name, place_words);
  if (is_place && object->figure != SK_FIGURE_CELL && !is_line(object)) {
    return decide(verdict, SK_ROLE_MARKER, object->class_name[0] ? "class" : "name");
  }
  if (by_layer(planner, object, walls, verdict)) return true;
  if (walls && object->layer->presumed_solid) return decide(verdict, SK_ROLE_WALL, "being the likeliest IntGrid layer");
  /* LDtk has no points or plain rectangles: these stand for them. */
  if (object->source == SK_FROM_FIXED_ENTITY) return decide(verdict, SK_ROLE_MARKER, "shape");
  if (object->source == SK_FROM_RESIZABLE_ENTITY && suits(object, SK_ROLE_ZONE))
    return decide(verdict, SK_ROLE_ZONE, "shape");
  /* A name too long for the world is a remark, and no guess is made from it. */
  if (strlen(object->name) > SK_MAX_NAME_LENGTH || strlen(object->class_name) > SK_MAX_NAME_LENGTH) return false;
  if (object->figure == SK_FIGURE_POINT) return decide(verdict, SK_ROLE_MARKER, "shape");
  if (object->figure == SK_FIGURE_POLYLINE) return decide(verdict, SK_ROLE_ROUTE, "shape");
  /* A name that several objects share is a kind of thing, and not a place. */
  const SkKeyed *namesakes = sk_map_find(&planner->names, sk_text_key(SK_ROLE_NONE, object->name));
  bool is_area = object->figure == SK_FIGURE_RECTANGLE && object->name[0] && !object->class_name[0] && namesakes &&
                 namesakes->number == 1;
  return is_area && !sk_is_role_word(object->name, SK_ROLE_WALL) &&
         decide(verdict, SK_ROLE_ZONE, "being a named rectangle");
}

SkVerdict sk_judge(SkPlanner *planner, const SkMapObject *object) {
  SkVerdict verdict = {0};
  if (object->source == SK_FROM_FIELD) {
    bool ignored = planner->verdicts[object->owner - 1].role == SK_ROLE_IGNORE && planner->options.spawns;
    decide(&verdict, ignored ? SK_ROLE_IGNORE : SK_ROLE_ROUTE, "being points");
    return verdict;
  }
  apply_rules(planner, object, &verdict);
  if (!verdict.role && sk_is_true(sk_rule_setting(verdict.rule, "one_way")) && suits(object, SK_ROLE_WALL))
    verdict.role = SK_ROLE_WALL;
  int flag = verdict.role ? 0 : sk_wall_flag(object);
  if (!verdict.role && planner->options.conventions) by_convention(planner, object, flag, &verdict);
  if (!verdict.role && planner->options.tile_shapes && flag >= 0 && has_solid_shape(planner, object)) {
    decide(&verdict, SK_ROLE_WALL, "their collision shapes");
  }
  if (verdict.role == SK_ROLE_SPAWN && !planner->options.spawns) decide(&verdict, SK_ROLE_IGNORE, "the option spawns");
  return verdict;
}

/* ---- Notes ---- */

static void warn_of_unknown_type(SkPlanner *planner, const SkMapObject *object, const SkVerdict *verdict) {
  const char *name = object->class_name[0] ? object->class_name : object->name;
  bool guessed = !verdict->role || sk_equal(verdict->why, "shape") || sk_equal(verdict->why, "being a named rectangle");
  if (!name[0] || !guessed || verdict->rule || !planner->options.conventions || !planner->options.spawns) return;
  if (object->figure == SK_FIGURE_CELL || object->figure == SK_FIGURE_TEXT || is_line(object)) return;
  SkKeyed *seen = sk_map_put(planner->memory, &planner->names, sk_text_key(SK_ROLE_SPAWN, name));
  if (!seen || seen->number++ || planner->level->notes.count > (size_t)2 * SK_LEVEL_MAX_NOTES) return;
  char label[SK_MAX_LABEL];
  const char *near = type_near(planner, name);
  if (near) {
    sk_level_warn(planner->level, "%s: there is no behaviour \"%.100s\"; did you mean \"%s\"?",
                  sk_object_label(object, label), name, near);
  } else if (object->class_name[0] || !verdict->role) {
    sk_level_note(planner->level, 1, "\"%.100s\" spawns nothing: there is no %.100s.lua", name, name);
  }
}

void sk_note_verdict(SkPlanner *planner, const SkMapObject *object, const SkVerdict *verdict, size_t count) {
  bool is_cell = object->figure == SK_FIGURE_CELL;
  if (is_cell && !verdict->role) return;
  if (object->source == SK_FROM_FIELD) {
    if (verdict->role == SK_ROLE_ROUTE)
      sk_level_note(planner->level, count, "layer \"%.100s\": arrays of points are routes", object->layer->name);
    return;
  }
  char which[SK_MAX_LABEL] = "", outcome[SK_MAX_LABEL] = "are only data for scripts";
  if (object->class_name[0]) {
    (void)snprintf(which, sizeof which, " of class \"%.100s\"", object->class_name);
  } else if (object->name[0]) {
    (void)snprintf(which, sizeof which, " named \"%.100s\"", object->name);
  }
  if (verdict->role == SK_ROLE_SPAWN) {
    (void)snprintf(outcome, sizeof outcome, "spawn %s, by %s", verdict->type->name, verdict->why);
  } else if (verdict->role == SK_ROLE_IGNORE) {
    (void)snprintf(outcome, sizeof outcome, "are ignored, by %s", verdict->why);
  } else if (verdict->role) {
    (void)snprintf(outcome, sizeof outcome, "are %ss, by %s", sk_role_name(verdict->role), verdict->why);
  }
  sk_level_note(planner->level, count, "layer \"%.100s\": %s%s %s", object->layer->name, is_cell ? "tiles" : "objects",
                which, outcome);
  warn_of_unknown_type(planner, object, verdict);
}
