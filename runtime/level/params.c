/* Properties into a spawn's params and tags, and into a marker's fields. */
#include <stdio.h>

#include "level/planner.h"

typedef struct Fitting {
  SkPlanner *planner;
  SkArena *arena;
  const SkMapObject *object;
  const char *property;
} Fitting;

static const skulk_value nil = {0};

static bool is_number(const skulk_value *value) { return value->type == SKULK_INTEGER || value->type == SKULK_NUMBER; }
static bool is_false(const skulk_value *value) { return value->type == SKULK_BOOLEAN && !value->as.boolean; }

/* An actor, zone or route is known by its name. Anything else is a place. */
static skulk_value follow_reference(const Fitting *fitting, uint64_t id) {
  SkPlanner *planner = fitting->planner;
  size_t index = sk_object_with_id(planner, id);
  if (index == SK_NO_OBJECT) {
    char label[SK_MAX_LABEL];
    if (id) {
      sk_level_warn(planner->level, "%s: the property \"%.100s\" refers to object %llu, which is not in the map",
                    sk_object_label(fitting->object, label), fitting->property, (unsigned long long)id);
    }
    return skulk_boolean(false);
  }
  if (planner->plan->fates[index].name) return skulk_string(planner->plan->fates[index].name);
  const SkMapObject *target = &planner->level->objects.items[index];
  sk_planner_spend(planner, fitting->object, 4 + target->point_count + strlen(target->name) / 64);
  SkVec centre = sk_box_centre(sk_object_bounds(target));
  SkTable place = {.arena = fitting->arena};
  sk_table_set(&place, "id", skulk_integer(target->id));
  if (target->name[0]) sk_table_set(&place, "name", skulk_string(target->name));
  sk_table_set(&place, "x", skulk_number(centre.x));
  sk_table_set(&place, "y", skulk_number(centre.y));
  return sk_table_value(&place);
}

/* A value that has no default to go by. Text that spells a number or a truth is one, unless something has that name. */
static skulk_value untyped(const Fitting *fitting, skulk_value value, bool guess) {
  if (!sk_planner_spend(fitting->planner, fitting->object, 1 + value.length / 64)) return nil;
  if (value.type == SK_REFERENCE) return follow_reference(fitting, value.as.actor);
  if (value.type == SKULK_STRING && guess && !sk_name_is_taken(fitting->planner, value.as.string)) {
    skulk_value read = sk_parse_number(value.as.string, value.length);
    if (read.type == SKULK_NIL) read = sk_parse_boolean(value.as.string);
    return read.type == SKULK_NIL ? value : read;
  }
  if (value.type != SKULK_TABLE) return value;
  skulk_entry *entries = sk_arena_alloc(fitting->arena, value.length * sizeof *entries);
  if (!entries) return nil;
  for (size_t i = 0; i < value.length; i++) {
    entries[i] = (skulk_entry){value.as.entries[i].key, untyped(fitting, value.as.entries[i].value, guess)};
  }
  return skulk_table(entries, value.length);
}

static skulk_value misfit(const Fitting *fitting, skulk_value value, const char *wanted) {
  char shown[64] = "a class or a list";
  if (value.type == SKULK_STRING) (void)snprintf(shown, sizeof shown, "\"%.40s\"", value.as.string);
  if (value.type == SKULK_BOOLEAN) (void)snprintf(shown, sizeof shown, "%s", value.as.boolean ? "true" : "false");
  if (value.type == SK_REFERENCE) (void)snprintf(shown, sizeof shown, "an object");
  if (is_number(&value)) (void)snprintf(shown, sizeof shown, "%.14g", skulk_to_number(&value, 0));
  sk_planner_fail(fitting->planner, fitting->object, "the property \"%.100s\" is %s, and must be %s", fitting->property,
                  shown, wanted);
  return nil;
}

/* The items of text such as "0.5, 1" or "{ boss, undead }". */
static skulk_value split_list(const Fitting *fitting, const char *text) {
  SkTable list = {.arena = fitting->arena};
  while (*text && sk_planner_spend(fitting->planner, fitting->object, 1)) {
    const char *item = text;
    size_t length = strcspn(text, ",{}[]\n");
    text += length + (text[length] != 0);
    length = sk_trim(&item, length);
    if (length) sk_table_append(&list, skulk_string(sk_arena_text(fitting->arena, item, length)));
  }
  return sk_table_value(&list);
}

static skulk_value fit(const Fitting *fitting, skulk_value value, const skulk_value *model);

static skulk_value fit_table(const Fitting *fitting, skulk_value value, const skulk_value *model) {
  bool wants_list = model->length == 0 || model->as.entries[0].key.type != SKULK_STRING;
  const SkMapObject *route =
      value.type == SK_REFERENCE ? sk_level_field_route(fitting->planner->level, value.as.actor) : NULL;
  if (route) return untyped(fitting, route->properties, false);
  if (value.type == SK_REFERENCE) return follow_reference(fitting, value.as.actor);
  if (value.type == SKULK_STRING && wants_list) value = split_list(fitting, value.as.string);
  if (value.type != SKULK_TABLE) return misfit(fitting, value, wants_list ? "a list, such as \"1, 2\"" : "a class");
  SkTable table = {.arena = fitting->arena};
  for (size_t i = 0; i < value.length; i++) {
    const skulk_entry *entry = &value.as.entries[i];
    const char *key = skulk_to_string(&entry->key, NULL);
    if (key) {
      sk_table_set(&table, key, fit(fitting, entry->value, skulk_field(model, key)));
    } else {
      const skulk_value *item =
          wants_list && model->length ? &model->as.entries[i < model->length ? i : 0].value : &nil;
      sk_table_append(&table, fit(fitting, entry->value, item));
    }
  }
  /* Tiled saves only the members of a class that were changed. */
  for (size_t i = 0; !wants_list && i < model->length; i++) {
    const char *key = skulk_to_string(&model->as.entries[i].key, NULL);
    skulk_value so_far = sk_table_value(&table);
    if (key && skulk_field(&so_far, key)->type == SKULK_NIL) sk_table_set(&table, key, model->as.entries[i].value);
  }
  return sk_table_value(&table);
}

static skulk_value fit_string(const Fitting *fitting, skulk_value value) {
  char text[32];
  if (is_number(&value)) {
    (void)snprintf(text, sizeof text, "%.14g", skulk_to_number(&value, 0));
    return sk_value_string(fitting->arena, text);
  }
  skulk_value resolved = untyped(fitting, value, false);
  if (value.type == SK_REFERENCE && is_false(&resolved)) return nil;
  if (resolved.type == SKULK_STRING) return resolved;
  return misfit(fitting, value, value.type == SK_REFERENCE ? "a route, a zone or an actor" : "a string");
}

/* `value` as the kind of thing that the default `model` is. Nil leaves the default standing. */
static skulk_value fit(const Fitting *fitting, skulk_value value, const skulk_value *model) {
  if (!sk_planner_spend(fitting->planner, fitting->object, 1 + value.length / 64)) return nil;
  if (model->type == SKULK_STRING) return fit_string(fitting, value);
  if (value.type == SKULK_STRING && model->type != SKULK_NIL && sk_same_name(value.as.string, "")) return nil;
  if (model->type == SKULK_TABLE) return fit_table(fitting, value, model);
  if (is_number(model)) {
    skulk_value number = value.type == SKULK_STRING ? sk_parse_number(value.as.string, value.length) : value;
    return is_number(&number) ? number : misfit(fitting, value, "a number, such as 12 or 0.5");
  }
  if (model->type == SKULK_BOOLEAN && model->as.boolean) {
    skulk_value truth = value.type == SKULK_STRING ? sk_parse_boolean(value.as.string) : value;
    return truth.type == SKULK_BOOLEAN ? truth : misfit(fitting, value, "true or false");
  }
  return untyped(fitting, value, true);
}

/* The behaviour's param of that name, in any letter case; or null, with the nearest offered. */
static const skulk_entry *find_param(const SkKnownType *type, SkSuggestion *nearest) {
  const skulk_entry *loose = NULL;
  for (size_t i = 0; i < type->defaults.length; i++) {
    const skulk_entry *param = &type->defaults.as.entries[i];
    if (param->key.type != SKULK_STRING) continue;
    if (sk_equal(param->key.as.string, nearest->wrong)) return param;
    if (sk_same_name(param->key.as.string, nearest->wrong)) loose = param;
  }
  for (size_t i = 0; !loose && i < type->defaults.length; i++) {
    const char *name = skulk_to_string(&type->defaults.as.entries[i].key, NULL);
    if (name) sk_suggestion_offer(nearest, name);
  }
  return loose;
}

static void note_spare_property(const Fitting *fitting, const SkKnownType *type, const SkSuggestion *nearest) {
  SkLevel *level = fitting->planner->level;
  char label[SK_MAX_LABEL];
  if (sk_same_name(fitting->property, "tags")) return;
  if (fitting->object->source != SK_FROM_DRAWING && sk_same_name(fitting->property, "name")) return;
  if (sk_suggestion_is_close(nearest)) {
    sk_level_warn(level, "%s: %s has no param \"%.100s\"; did you mean \"%s\"?",
                  sk_object_label(fitting->object, label), type->name, nearest->wrong, nearest->best);
  } else {
    sk_level_note(level, 1, "the property \"%.100s\" is left out: %s has no such param", nearest->wrong, type->name);
  }
}

static const char *renamed(const SkVerdict *verdict, const char *property) {
  return skulk_to_string(skulk_field(sk_rule_setting(verdict->rule, "rename"), property), property);
}

/* The first value given for a key stands. */
static void set_once(SkTable *table, const char *key, skulk_value value) {
  skulk_value so_far = sk_table_value(table);
  if (skulk_field(&so_far, key)->type == SKULK_NIL) sk_table_set(table, key, value);
}

static void add_rule_params(const Fitting *fitting, const SkVerdict *verdict, SkTable *params) {
  const skulk_value *given = sk_rule_setting(verdict->rule, "params");
  for (size_t i = 0; i < given->length && sk_planner_spend(fitting->planner, fitting->object, 1); i++) {
    SkSuggestion nearest = {.wrong = skulk_to_string(&given->as.entries[i].key, "")};
    const skulk_entry *param = verdict->role == SK_ROLE_SPAWN ? find_param(verdict->type, &nearest) : NULL;
    if (param || verdict->role != SK_ROLE_SPAWN) {
      set_once(params, param ? param->key.as.string : nearest.wrong, given->as.entries[i].value);
      continue;
    }
    fitting->planner->failed = true;
    sk_fail(fitting->planner->error, SKULK_BAD_ARGUMENT,
            "the map option %s.%.100s.params: %s has no param \"%.100s\"%s%s%s", sk_match_option(verdict->rule->match),
            verdict->rule->key, verdict->type->name, nearest.wrong, nearest.best ? "; did you mean \"" : "",
            nearest.best ? nearest.best : "", nearest.best ? "\"?" : "");
  }
}

skulk_value sk_plan_params(SkPlanner *planner, const SkMapObject *object, const SkVerdict *verdict) {
  Fitting fitting = {planner, &planner->plan->arena, object, ""};
  SkTable params = {.arena = fitting.arena};
  for (size_t i = 0; i < object->properties.length && sk_planner_spend(planner, object, 1); i++) {
    const skulk_entry *entry = &object->properties.as.entries[i];
    fitting.property = entry->key.as.string;
    SkSuggestion nearest = {.wrong = renamed(verdict, fitting.property)};
    const skulk_entry *param = find_param(verdict->type, &nearest);
    if (param) {
      set_once(&params, param->key.as.string, fit(&fitting, entry->value, &param->value));
    } else {
      note_spare_property(&fitting, verdict->type, &nearest);
    }
  }
  add_rule_params(&fitting, verdict, &params);
  return sk_table_value(&params);
}

skulk_value sk_plan_tags(SkPlanner *planner, const SkMapObject *object, const SkVerdict *verdict) {
  Fitting fitting = {planner, &planner->plan->arena, object, "tags"};
  SkTable tags = {.arena = fitting.arena};
  skulk_value own = *sk_inherited(object, "tags");
  if (verdict->role == SK_ROLE_SPAWN && skulk_field(&verdict->type->defaults, "tags")->type != SKULK_NIL) own = nil;
  if (own.type == SKULK_STRING) own = split_list(&fitting, own.as.string);
  if (own.type != SKULK_NIL && own.type != SKULK_TABLE) own = misfit(&fitting, own, "names, such as \"boss, undead\"");
  for (size_t i = 0; i < own.length; i++) sk_table_append(&tags, fit_string(&fitting, own.as.entries[i].value));
  for (size_t i = 0; i < object->labels.length; i++) sk_table_append(&tags, object->labels.as.entries[i].value);
  const skulk_value *given = sk_rule_setting(verdict->rule, "tags");
  for (size_t i = 0; i < given->length; i++) sk_table_append(&tags, given->as.entries[i].value);
  sk_planner_spend(planner, object, tags.count);
  return sk_table_value(&tags);
}

skulk_value sk_plan_marker_fields(SkPlanner *planner, const SkMapObject *object, const SkVerdict *verdict) {
  static const char *const own[] = {"tag", "x", "y"};
  Fitting fitting = {planner, &planner->plan->arena, object, ""};
  SkTable fields = {.arena = fitting.arena};
  for (size_t i = 0; i < object->properties.length; i++) {
    const skulk_entry *entry = &object->properties.as.entries[i];
    fitting.property = entry->key.as.string;
    const char *key = renamed(verdict, fitting.property);
    bool reserved = false;
    for (size_t j = 0; j < SK_COUNT_OF(own); j++) reserved = reserved || sk_equal(key, own[j]);
    if (!reserved) sk_table_set(&fields, key, untyped(&fitting, entry->value, true));
  }
  if (object->name[0]) set_once(&fields, "name", skulk_string(object->name));
  add_rule_params(&fitting, verdict, &fields);
  return sk_table_value(&fields);
}
