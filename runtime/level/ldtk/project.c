/* A project's worlds and levels: which are loaded, and where they go. */
#include "level/lattice.h"
#include "level/ldtk/reader.h"

/* A level to load. */
typedef struct ChosenLevel {
  const json_t *json;
  SkMapPart *part;
} ChosenLevel;

typedef struct LevelChoice {
  SK_ARRAY(ChosenLevel) levels;
  SkBox bounds;
  bool has_bounds;
} LevelChoice;

bool sk_ldtk_claims(const SkMapFile *file, const json_t *root, const char *what) {
  if (sk_equal(what, "level")) return true;
  const char *ending = strrchr(file->path, '.');
  return sk_equal(what, "map") && ((ending && sk_same_name(ending, ".ldtk")) || json_object_get(root, "jsonVersion") ||
                                   json_object_get(root, "layerInstances"));
}

static bool is_called(SkLdtk *ldtk, const json_t *json, const char *name) {
  return sk_same_name(sk_ldtk_text(ldtk, json, "identifier"), name) || sk_equal(sk_ldtk_text(ldtk, json, "iid"), name);
}

static bool is_wanted(SkLdtk *ldtk, const json_t *json) {
  const skulk_value *names = &ldtk->loader->request->levels;
  for (size_t i = 0; i < names->length; i++) {
    if (is_called(ldtk, json, names->as.entries[i].value.as.string)) return true;
  }
  return names->length == 0;
}

static void refuse_option(SkLdtk *ldtk, const char *option, const SkSuggestion *nearest) {
  if (!sk_loader_ok(ldtk->loader)) return;
  ldtk->loader->failed = true;
  sk_fail(ldtk->loader->error, SKULK_BAD_ARGUMENT, "the map option %s has \"%.100s\", which is not in %s%s%.100s%s",
          option, nearest->wrong, ldtk->level->path, nearest->best ? "; did you mean \"" : "",
          nearest->best ? nearest->best : "", nearest->best ? "\"?" : "");
}

/* Worlds have coordinates of their own, so each goes to the right of those before it. */
static void place_world(SkLdtk *ldtk, LevelChoice *choice, size_t first) {
  if (first == choice->levels.count) return;
  SkBox bounds = choice->levels.items[first].part->box;
  for (size_t i = first; i < choice->levels.count; i++)
    bounds = sk_box_union(bounds, choice->levels.items[i].part->box);
  SkVec shift = ldtk->level->origin;
  if (choice->has_bounds) {
    shift.x = choice->bounds.max.x - bounds.min.x;
    sk_level_note(ldtk->level, 1, "the world \"%.100s\" is put to the right of the last; the option world picks one",
                  choice->levels.items[first].part->world);
  }
  for (size_t i = first; i < choice->levels.count; i++) {
    SkMapPart *part = choice->levels.items[i].part;
    part->box = (SkBox){sk_add(part->box.min, shift), sk_add(part->box.max, shift)};
    choice->bounds = choice->has_bounds ? sk_box_union(choice->bounds, part->box) : part->box;
    choice->has_bounds = true;
    if (part->depth != choice->levels.items[first].part->depth)
      sk_level_warn(ldtk->level, "levels at different depths are loaded into one plane; the option levels picks some");
  }
}

static void choose_levels(SkLdtk *ldtk, const json_t *world, LevelChoice *choice) {
  const char *layout = sk_ldtk_text(ldtk, world, "worldLayout"), *name = sk_ldtk_name(ldtk, world, "identifier");
  bool is_column = sk_equal(layout, "LinearVertical");
  size_t first = choice->levels.count;
  SkVec next = {0, 0};
  SK_LDTK_EACH (json, ldtk, world, "levels") {
    if (++ldtk->levels > SK_LEVEL_MAX_PARTS)
      sk_ldtk_fail(ldtk, "a project may have at most %d levels", SK_LEVEL_MAX_PARTS);
    ldtk->level_name = sk_ldtk_name(ldtk, json, "identifier");
    const char *iid = sk_ldtk_name(ldtk, json, "iid");
    SkMapPart *part =
        sk_loader_ok(ldtk->loader) && is_wanted(ldtk, json) ? sk_arena_alloc(&ldtk->level->arena, sizeof *part) : NULL;
    if (!part) continue;
    *part = (SkMapPart){.name = ldtk->level_name, .iid = iid, .world = name, .box.min = next};
    /* Before LDtk 0.6 levels had no places. */
    if (!is_column && !sk_equal(layout, "LinearHorizontal") && json_object_get(json, "worldX")) {
      part->box.min.x = sk_ldtk_number(ldtk, json, "worldX", NAN);
      part->box.min.y = sk_ldtk_number(ldtk, json, "worldY", NAN);
      part->depth = sk_ldtk_whole(ldtk, json, "worldDepth", -SK_LEVEL_MAX_CELLS, 0);
    }
    part->box.max.x = part->box.min.x + sk_ldtk_whole(ldtk, json, "pxWid", 0, NAN);
    part->box.max.y = part->box.min.y + sk_ldtk_whole(ldtk, json, "pxHei", 0, NAN);
    next = is_column ? sk_vec(0, part->box.max.y) : sk_vec(part->box.max.x, 0);
    SK_PUSH(ldtk->level->memory, choice->levels, (ChosenLevel){json, part});
  }
  ldtk->level_name = NULL;
  place_world(ldtk, choice, first);
}

/* Each name in the option levels must have found one. */
static void check_choice(SkLdtk *ldtk, const json_t *project, const LevelChoice *choice) {
  const skulk_value *names = &ldtk->loader->request->levels;
  for (size_t i = 0; i < names->length && sk_loader_ok(ldtk->loader); i++) {
    SkSuggestion nearest = {.wrong = names->as.entries[i].value.as.string};
    size_t at = 0;
    while (at < choice->levels.count && !is_called(ldtk, choice->levels.items[at].json, nearest.wrong)) at++;
    if (at < choice->levels.count) continue;
    SK_LDTK_EACH (json, ldtk, project, "levels") sk_suggestion_offer(&nearest, sk_ldtk_text(ldtk, json, "identifier"));
    SK_LDTK_EACH (world, ldtk, project, "worlds") {
      if (ldtk->loader->request->world && !is_called(ldtk, world, ldtk->loader->request->world)) continue;
      SK_LDTK_EACH (json, ldtk, world, "levels") sk_suggestion_offer(&nearest, sk_ldtk_text(ldtk, json, "identifier"));
    }
    refuse_option(ldtk, "levels", &nearest);
  }
}

static void choose_worlds(SkLdtk *ldtk, const json_t *project, LevelChoice *choice) {
  SkSuggestion nearest = {.wrong = ldtk->loader->request->world};
  bool found = !nearest.wrong;
  if (!sk_ldtk_get(project, "levels") && !sk_ldtk_get(project, "worlds"))
    sk_ldtk_fail(ldtk, "this is not an LDtk project: it has no \"levels\"");
  if (found && !json_array_size(sk_ldtk_array(ldtk, project, "worlds"))) choose_levels(ldtk, project, choice);
  SK_LDTK_EACH (world, ldtk, project, "worlds") {
    if (!nearest.wrong || is_called(ldtk, world, nearest.wrong)) {
      found = true;
      choose_levels(ldtk, world, choice);
    } else {
      sk_suggestion_offer(&nearest, sk_ldtk_text(ldtk, world, "identifier"));
    }
  }
  if (!found) refuse_option(ldtk, "world", &nearest);
  check_choice(ldtk, project, choice);
}

static json_t *take_json(SkLoader *loader) {
  json_t *json = loader->ldtk;
  loader->ldtk = NULL;
  return json;
}

static void load_level(SkLdtk *ldtk, const json_t *json, SkMapPart *part) {
  SkLevel *level = ldtk->level;
  ldtk->level_name = part->name;
  if (!sk_in_world(part->box.min) || !sk_in_world(part->box.max))
    sk_ldtk_fail(ldtk, "it reaches more than %g pixels from the origin", SK_MAX_COORDINATE);
  const char *path = sk_ldtk_text(ldtk, json, "externalRelPath");
  json_t *separate = NULL;
  if (path[0] && !json_array_size(json_object_get(json, "layerInstances"))) {
    const SkMapFile *file = sk_loader_open(ldtk->loader, ldtk->project, path, "level");
    json = separate = take_json(ldtk->loader);
    if (!file || !separate) {
      if (file) sk_ldtk_fail(ldtk, "%s is not an LDtk level, or is another level's file", file->path);
      json_decref(separate);
      return;
    }
    ldtk->file = file->root;
  }
  part->properties = sk_ldtk_load_fields(ldtk, json, NULL, part->box.min, level->tile_width);
  SK_PUSH(level->memory, level->parts, part);
  sk_ldtk_load_layers(ldtk, json, part);
  json_decref(separate);
  ldtk->file = ldtk->project;
}

void sk_ldtk_load(SkLoader *loader, const SkNode *root) {
  SkLevel *level = loader->level;
  SkLdtk ldtk = {.loader = loader, .level = level, .project = root, .file = root};
  json_t *project = take_json(loader);
  LevelChoice choice = {.bounds = {level->origin, level->origin}};
  level->path = root->file->path;
  level->class_name = "";
  level->properties = skulk_table(NULL, 0);
  if (json_object_get(project, "layerInstances"))
    sk_ldtk_fail(&ldtk, "this is one level of an LDtk project: load the .ldtk file, and name it in the option levels");
  sk_ldtk_load_definitions(&ldtk, project);
  sk_lattice_shape(level);
  choose_worlds(&ldtk, project, &choice);
  SK_EACH (const ChosenLevel, chosen, choice.levels) {
    if (sk_loader_ok(loader)) load_level(&ldtk, chosen->json, chosen->part);
  }
  if (sk_loader_ok(loader)) {
    sk_ldtk_link(&ldtk);
    level->width = (int)ceil((choice.bounds.max.x - choice.bounds.min.x) / level->tile_width);
    level->height = (int)ceil((choice.bounds.max.y - choice.bounds.min.y) / level->tile_height);
    if (level->parts.count == 1) level->properties = level->parts.items[0]->properties;
  }
  json_decref(project);
  SK_RELEASE(level->memory, choice.levels);
  SK_RELEASE(level->memory, ldtk.links);
  SK_RELEASE(level->memory, ldtk.routes);
  sk_map_free(level->memory, &ldtk.known);
}
