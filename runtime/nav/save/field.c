/* A field in a save. */
#include "nav/save/save.h"

/* A way out of a lead's cell, by its place among that cell's: the mesh's own numbers depend on the order of linking. */
static uint32_t code_portal(SkCodec *codec, const SkField *field, uint32_t lead, uint32_t portal) {
  SkSpan portals = field->mesh->cells.items[field->leads.items[lead].cell].contents;
  return portals.first + sk_code_index(codec, portal - portals.first, portals.count, "a portal");
}

static bool is_linked(const SkMesh *mesh, uint32_t cell) { return mesh->cells.items[cell].kind == SK_CELL_LINKED; }

static bool code_goal(SkCodec *codec, SkField *field, SkPlace goal) {
  goal.cell = sk_code_index(codec, goal.cell, field->mesh->cells.count, "a field's goal");
  goal.at = sk_code_vec(codec, goal.at, SK_SAVED_COORDINATE, "a field's goal");
  return !codec->reading || (is_linked(field->mesh, goal.cell) && sk_field_restore_goal(field, goal));
}

static bool code_step(SkCodec *codec, SkField *field, uint32_t onward, uint32_t portal) {
  portal = code_portal(codec, field, onward, portal);
  return !codec->reading || (is_linked(field->mesh, field->mesh->portals.items[portal].cell) &&
                             sk_field_restore_lead(field, onward, portal));
}

/* Each by how far back its onward lead is, or 0 at a goal. */
static void code_leads(SkCodec *codec, SkField *field) {
  static const SkLead unread = {.onward = SK_NONE};
  size_t count = sk_code_count(codec, field->leads.count, INT32_MAX, "the count of leads");
  for (uint32_t index = 0; index < count; index++) {
    const SkLead *lead = codec->reading ? &unread : &field->leads.items[index];
    uint32_t back = sk_code_u32(codec, lead->onward == SK_NONE ? 0 : index - lead->onward, index, "a lead");
    bool sound = back ? code_step(codec, field, index - back, lead->portal)
                      : code_goal(codec, field, (SkPlace){lead->cell, lead->ends[0].at});
    sk_code_check_memory(codec);
    sk_code_require(codec, sound, "a lead");
  }
}

static void code_frontier(SkCodec *codec, SkField *field) {
  size_t count = sk_code_count(codec, field->frontier.count, SIZE_MAX, "a frontier");
  for (size_t i = 0; i < count; i++) {
    SkFrontier entry = codec->reading ? (SkFrontier){0} : field->frontier.items[i];
    entry.lead = sk_code_index(codec, entry.lead, field->leads.count, "a frontier");
    entry.portal = code_portal(codec, field, entry.lead, entry.portal);
    if (codec->reading) sk_field_restore_frontier(field, entry.lead, entry.portal);
  }
  sk_code_check_memory(codec);
}

void sk_field_code(SkCodec *codec, SkField *field) {
  if (sk_codec_hashes(codec)) {
    sk_code_bits(codec, field->leads.count);
    sk_code_bits(codec, field->frontier.count);
    sk_code_number(codec, sk_field_reach(field), INFINITY, "a field's reach");
    return;
  }
  code_leads(codec, field);
  code_frontier(codec, field);
}
