#include "view/looks/looks.h"

#include <math.h>
#include <skulk/inspect.h>
#include <string.h>

#include "base/text.h"

#define LOOK_KEYS "shape color size alpha layer hidden turns label badge sensors sensor_color " SK_COSTUME_KEYS
#define OWN_SHAPE_REACH 1.1
enum { MOST_BASES = 8 };

const SkSilhouette *sk_looks_silhouette(const SkDatum *name) {
  const SkSilhouette *silhouette = sk_silhouette_find(skulk_to_string(name->value, ""));
  if (silhouette) return silhouette;
  char what[400] = "one of:";
  for (size_t i = 0; i < sk_silhouette_count; i++) {
    SDL_strlcat(what, " ", sizeof what);
    SDL_strlcat(what, sk_silhouettes[i].name, sizeof what);
  }
  sk_datum_expected(name, what);
  return NULL;
}

static void read_own_shape(SkLooks *looks, const SkDatum *shape, SkLook *look) {
  skulk_point points[SK_PART_NUMBERS / 2];
  size_t count = sk_datum_points(shape, points, 3, SK_LENGTH(points), OWN_SHAPE_REACH), at = 0;
  if (!count) return;
  uint32_t key = sk_view_hash(points, count * sizeof *points) | 0x80000000U;
  while (at < looks->own_count && looks->own[at].key != key) at++;
  if (at == SK_MAX_OWN_SHAPES) {
    sk_datum_complain(shape, "is one too many: a scene may have %d shapes of its own", SK_MAX_OWN_SHAPES);
    return;
  }
  if (at == looks->own_count) {
    looks->own_count++;
    looks->own[at].key = key;
    looks->own[at].part = (SkSilhouettePart){.shade = 100, .corners = (uint8_t)count};
    memcpy(looks->own[at].part.xy, points, count * sizeof *points);
    looks->own[at].silhouette = (SkSilhouette){"", false, &looks->own[at].part, 1};
  }
  look->silhouette = &looks->own[at].silhouette;
  look->silhouette_key = key;
  look->turns = true;
}

static void use_silhouette(SkLook *look, const SkSilhouette *silhouette) {
  if (!silhouette) return;
  look->silhouette = silhouette;
  look->silhouette_key = sk_silhouette_key(silhouette);
  look->turns = !silhouette->upright;
}

/* Lays the fields that are given over `look`. */
static void apply(SkLooks *looks, const SkDatum *data, const char *keys, SkLook *look) {
  if (!sk_datum_record(data, keys)) return;
  SkDatum shape = sk_datum_field(data, "shape"), sensors = sk_datum_field(data, "sensors");
  if (shape.value->type == SKULK_TABLE) {
    read_own_shape(looks, &shape, look);
  } else if (strcmp(skulk_to_string(shape.value, ""), "body") == 0) {
    look->silhouette = NULL;
  } else if (sk_datum_given(&shape)) {
    use_silhouette(look, sk_looks_silhouette(&shape));
  }
  if (sensors.value->type == SKULK_STRING) {
    look->sensor = sensors.value->as.string;
    look->all_sensors = false;
  } else if (sensors.value->type == SKULK_BOOLEAN) {
    look->sensor = NULL;
    look->all_sensors = sensors.value->as.boolean;
  } else if (sk_datum_given(&sensors)) {
    sk_datum_expected(&sensors, "true, false or a sensor's name");
  }
  look->color = sk_datum_color(data, "color", look->color);
  look->sensor_color = sk_datum_color(data, "sensor_color", look->sensor_color);
  look->size = sk_datum_number(data, "size", look->size, 0, 4096);
  look->alpha = sk_datum_number(data, "alpha", look->alpha, 0, 1);
  look->layer = (int)sk_datum_number(data, "layer", look->layer, -2, 2);
  look->hidden = sk_datum_flag(data, "hidden", look->hidden);
  look->turns = sk_datum_flag(data, "turns", look->turns);
  look->labelled = sk_datum_flag(data, "label", look->labelled);
  look->badge = sk_datum_string(data, "badge", look->badge);
  look->turns_image = sk_datum_flag(data, "turns", look->turns_image);
  if (sk_datum_given(&shape)) look->costume.picture = NULL;
  sk_costume_apply(&look->costume, looks->assets, data);
  looks->any_sized |= look->size > 0 || look->costume.picture;
}

static SkLook check_over(SkLooks *looks, const SkDatum *data, const char *keys, SkLook look) {
  apply(looks, data, keys, &look);
  sk_costume_check(&look.costume, data);
  if (look.costume.picture) {
    SDL_Rect whole = sk_costume_frame(&look.costume, NULL, 0).untrimmed;
    looks->largest_picture = fmax(looks->largest_picture, hypot(whole.w, whole.h) * look.costume.scale);
  }
  return look;
}

static void check(SkLooks *looks, const SkDatum *data) {
  SkLook base = check_over(looks, data, LOOK_KEYS " states variants", (SkLook){.costume = SK_NO_COSTUME});
  SkDatum states = sk_datum_field(data, "states"), variants = sk_datum_field(data, "variants");
  for (size_t i = 0, count = sk_datum_record(&states, NULL) ? states.value->length : 0; i < count; i++) {
    SkDatum state = sk_datum_entry(&states, i);
    check_over(looks, &state, LOOK_KEYS, base);
  }
  for (size_t i = 0, count = sk_datum_list(&variants); i < count; i++) {
    SkDatum variant = sk_datum_entry(&variants, i);
    check_over(looks, &variant, LOOK_KEYS, base);
  }
}

static void forget_resolved(SkLooks *looks) {
  for (size_t i = 0; i < SK_LOOK_SLOTS; i++) looks->slots[i].type = NULL;
}

void sk_looks_read(SkLooks *looks, const SkDatum *shown) {
  looks->shown = *shown;
  looks->any_sized = false;
  looks->largest_picture = 0;
  looks->own_count = 0;
  forget_resolved(looks);
  for (size_t i = 0; i < shown->value->length; i++) {
    SkDatum group = sk_datum_entry(shown, i);
    if (!sk_datum_in_family(&group, "looks") || !sk_datum_record(&group, NULL)) continue;
    for (size_t at = 0; at < group.value->length; at++) {
      SkDatum data = sk_datum_entry(&group, at);
      check(looks, &data);
    }
  }
}

/* With no look of its own, a type is told from the others by its name, and shows its workings. */
static SkLook default_look(const skulk_pose *pose) {
  uint32_t hash = sk_view_hash(pose->type, strlen(pose->type));
  SkLook look = {.type_hash = hash, .color = sk_color_pick(hash), .alpha = 1, .labelled = true, .all_sensors = true};
  look.costume = SK_NO_COSTUME;
  return look;
}

static bool has_look(const SkLooks *looks, const char *type) {
  for (size_t i = 0; i < looks->shown.value->length; i++) {
    SkDatum group = sk_datum_entry(&looks->shown, i);
    if (sk_datum_in_family(&group, "looks") && sk_datum_field(&group, type).value->type == SKULK_TABLE) return true;
  }
  return false;
}

/* It is empty if there is none, or until sk_looks_learn_bases() has asked. */
static const char *base_of(SkLooks *looks, const char *type) {
  size_t at = 0;
  while (at < looks->type_count && strcmp(looks->types[at].name, type) != 0) at++;
  if (at == SK_MAX_TYPES || strlen(type) >= SK_TYPE_SIZE) return "";
  if (at == looks->type_count) {
    SDL_zero(looks->types[looks->type_count]);
    SDL_strlcpy(looks->types[looks->type_count++].name, type, SK_TYPE_SIZE);
  }
  return looks->types[at].base;
}

bool sk_looks_learn_bases(SkLooks *looks, skulk_world *world) {
  bool learnt = false;
  for (size_t i = 0; i < looks->type_count; i++) {
    skulk_value facts;
    if (looks->types[i].asked) continue;
    looks->types[i].asked = true;
    if (skulk_inspect_type(world, looks->types[i].name, &facts) != SKULK_OK) continue;
    SDL_strlcpy(looks->types[i].base, skulk_to_string(skulk_field(&facts, "extends"), ""), SK_TYPE_SIZE);
    if (!*looks->types[i].base) continue;
    base_of(looks, looks->types[i].base);
    learnt = true;
  }
  if (learnt) forget_resolved(looks);
  return learnt;
}

/* The type itself, or the nearest of its bases that has a look. */
static const char *type_with_look(SkLooks *looks, const char *type) {
  for (int i = 0; i < MOST_BASES && *type && !has_look(looks, type); i++) type = base_of(looks, type);
  return type;
}

/* Higher for a key that reaches further into the path, and then for a longer one. 0 if it is no part of the path. */
static size_t specificity(const char *path, const SkDatum *entry) {
  size_t end = entry->key ? sk_path_part_end(path, entry->key) : 0;
  return end ? end << 16 | strlen(entry->key) : 0;
}

/* Every key that is part of the path counts, and the most specific lies on top. */
static void apply_states(SkLooks *looks, const SkDatum *states, const char *path, SkLook *look) {
  for (size_t applied = 0; states->value->type == SKULK_TABLE;) {
    size_t least = SIZE_MAX;
    SkDatum next;
    for (size_t i = 0; i < states->value->length; i++) {
      SkDatum entry = sk_datum_entry(states, i);
      size_t rank = specificity(path, &entry);
      if (rank > applied && rank < least) least = rank, next = entry;
    }
    if (least == SIZE_MAX) return;
    apply(looks, &next, LOOK_KEYS, look);
    look->costume.of_state = sk_datum_string(&next, "animation", look->costume.of_state);
    applied = least;
  }
}

static SkLook resolve(SkLooks *looks, const skulk_pose *pose, int variant) {
  /* The looks have been checked already. */
  SkViewNotices *notices = looks->shown.notices;
  int left_out = notices->data.left_out;
  SkLook look = default_look(pose);
  const char *type = type_with_look(looks, pose->type);
  for (size_t i = 0; i < looks->shown.value->length; i++) {
    SkDatum group = sk_datum_entry(&looks->shown, i), data = sk_datum_field(&group, type);
    if (!sk_datum_in_family(&group, "looks") || data.value->type != SKULK_TABLE) continue;
    if (!look.described) look.labelled = look.all_sensors = false;
    look.described = true;
    apply(looks, &data, NULL, &look);
    SkDatum variants = sk_datum_field(&data, "variants"), states = sk_datum_field(&data, "states");
    if (variant >= 1 && (size_t)variant <= sk_datum_list(&variants)) {
      SkDatum chosen = sk_datum_entry(&variants, (size_t)variant - 1);
      apply(looks, &chosen, LOOK_KEYS, &look);
    }
    if (pose->state) apply_states(looks, &states, pose->state, &look);
  }
  if (look.costume.picture && pose->state) sk_costume_meet_state(&look.costume, pose->state);
  if (look.costume.picture) look.turns = look.turns_image;
  notices->data.left_out = left_out;
  return look;
}

const SkLook *sk_looks_of(SkLooks *looks, const skulk_pose *pose, const SkShowing *showing) {
  int variant = (int)showing->variant;
  uint64_t mixed = ((uintptr_t)pose->type * 31 + (uintptr_t)pose->state + (uint64_t)variant) * 0x9e3779b97f4a7c15U;
  size_t at = (size_t)(mixed >> 40) % SK_LOOK_SLOTS;
  for (int probes = 0;; probes++, at = (at + 1) % SK_LOOK_SLOTS) {
    if (!looks->slots[at].type || probes == 4) break;
    if (looks->slots[at].type == pose->type && looks->slots[at].state == pose->state &&
        looks->slots[at].variant == variant) {
      return &looks->slots[at].look;
    }
  }
  looks->slots[at].type = pose->type;
  looks->slots[at].state = pose->state;
  looks->slots[at].variant = variant;
  looks->slots[at].look = resolve(looks, pose, variant);
  return &looks->slots[at].look;
}

SkShowing sk_looks_showing(const skulk_pose *pose) {
  SkShowing showing = {.health = 1, .scale = 1, .alpha = 1};
  for (uint32_t i = 0; i < pose->shown_count; i++) {
    const char *name = pose->shown[i].name;
    double value = pose->shown[i].value;
    if (strcmp(name, "bank") == 0) showing.bank = sk_view_clamp(value, -1, 1);
    if (strcmp(name, "health") == 0) showing.health = sk_view_clamp(value, 0, 1);
    if (strcmp(name, "scale") == 0) showing.scale = sk_view_clamp(value, 0, 64);
    if (strcmp(name, "alpha") == 0) showing.alpha = sk_view_clamp(value, 0, 1);
    if (strcmp(name, "flash") == 0) showing.flash = sk_view_clamp(value, 0, 1);
    if (strcmp(name, "range") == 0) showing.range = sk_view_clamp(value, 0, SK_FAR);
    if (strcmp(name, "variant") == 0) showing.variant = sk_view_clamp(value, 0, 1e6);
  }
  return showing;
}
