/* What scripts have done to bodies, in a save: alterations and attachments. */
#include "physics/alterations.h"
#include "physics/attachments.h"
#include "physics/internal.h"
#include "physics/save/save.h"

static SkSwitch code_switch(SkCodec *codec, SkSwitch value) {
  return (SkSwitch)sk_code_uint(codec, value, SK_SWITCHED_ON, "a change to a body");
}

static double code_size(SkCodec *codec, double size) {
  size = sk_code_between(codec, size, 0, SK_MAX_SIZE, "a changed size");
  sk_code_require(codec, size == 0 || size >= SK_MIN_SIZE, "a changed size");
  return size;
}

void sk_body_code_alterations(SkCodec *codec, SkPhysics *physics, uint32_t index) {
  if (!sk_code_flag(codec, sk_body_extra(physics, index)->alterations != NULL)) return;
  SkAlterations *alterations = sk_body_alterations(physics, index);
  if (!alterations) sk_code_out_of_memory(codec);
  SkRig *rig = sk_rig_code_borrowed(codec, physics, alterations->rig);
  const SkTags *tags = sk_tags_code_shared(codec, physics, alterations->tags);
  sk_code_require(codec, rig && tags && rig->sensor_count == sk_body(physics, index)->rig->sensor_count,
                  "a changed body");
  if (codec->reading) {
    sk_rig_release(physics->memory, alterations->rig);
    alterations->rig = sk_rig_share(rig);
    alterations->tags = tags;
  }
  alterations->solid = code_switch(codec, alterations->solid);
  alterations->size.x = code_size(codec, alterations->size.x);
  alterations->size.y = code_size(codec, alterations->size.y);
  for (uint32_t i = 0; i < alterations->rig->sensor_count; i++) {
    alterations->sensors[i].enabled = code_switch(codec, alterations->sensors[i].enabled);
    alterations->sensors[i].range = code_size(codec, alterations->sensors[i].range);
  }
  if (codec->reading) sk_body_switch_sensors(physics, index);
}

static uint32_t code_living_slot(SkCodec *codec, const SkPhysics *physics, uint32_t slot) {
  slot = sk_code_index(codec, slot, physics->bodies.count, "an attachment");
  sk_code_require(codec, sk_body(physics, slot)->id, "an attachment");
  return slot;
}

static void code_attachment(SkCodec *codec, SkPhysics *physics, uint32_t part) {
  part = code_living_slot(codec, physics, part);
  uint32_t parent = code_living_slot(codec, physics, sk_body_parent(physics, part));
  if (codec->reading) {
    const SkRig *rig = sk_body(physics, part)->rig;
    sk_code_require(codec,
                    rig->is_part && rig->type == SK_KINEMATIC && sk_body_extra(physics, part)->alterations &&
                        sk_body_parent(physics, part) == SK_NONE && !sk_body_carries(physics, part, parent) &&
                        sk_body_has_room_for(physics, parent, part),
                    "an attachment");
    if (!sk_parts_link(physics, part, parent)) sk_code_out_of_memory(codec);
  }
  SkAttachment *attachment = sk_body_extra(physics, part)->attachment;
  attachment->turns = sk_code_flag(codec, attachment->turns);
  attachment->offset = sk_code_vec(codec, attachment->offset, SK_MAX_ANCHOR, "a part's offset");
  attachment->heading = sk_heading_code(codec, attachment->heading);
  attachment->stepped_arm = sk_code_vec(codec, attachment->stepped_arm, 2 * SK_MAX_ANCHOR, "a part's offset");
}

void sk_physics_code_attachments(SkCodec *codec, SkPhysics *physics) {
  for (uint32_t part = 0; !codec->reading && physics->carriers.count && part < physics->bodies.count; part++) {
    if (sk_body_parent(physics, part) != SK_NONE && sk_code_flag(codec, true)) code_attachment(codec, physics, part);
  }
  while (sk_code_flag(codec, false)) code_attachment(codec, physics, 0);
}
