#include "script/run/display.h"

#include "script/script.h"

#define OLDEST 1e30
/* Ages are sums of time scales, which round. */
#define TICK_SLACK 1e-6

static uint32_t count_of(const SkDisplay *display, SkCueKind kind) {
  uint32_t count = 0;
  for (uint32_t i = 0; display && i < display->count; i++) count += display->cues[i].kind == kind;
  return count;
}

static bool has_more_than_states(const SkDisplay *display) {
  return display && count_of(display, SK_CUE_STATE) < display->count;
}

/* Null with no memory. */
static SkCue *add(SkScript *script, SkAgent *agent, SkCue cue) {
  SkDisplay *display = agent->display;
  /* One at a time, since a whole horde may have been paused. */
  size_t size = display->capacity * sizeof cue;
  bool full = display->count == display->capacity;
  SkCue *cues = full ? sk_mem_resize(script->memory, display->cues, size, size + sizeof cue) : display->cues;
  if (!cues) return NULL;
  display->cues = cues;
  display->capacity += full;
  cues[display->count] = cue;
  agent->actor.displays |= cue.kind != SK_CUE_STATE;
  return &cues[display->count++];
}

static void drop(SkScript *script, SkAgent *agent, uint32_t at) {
  SkDisplay *display = agent->display;
  sk_mem_free(script->memory, display->cues[at].telegraph, sizeof(SkTelegraph));
  display->count--;
  memmove(display->cues + at, display->cues + at + 1, (display->count - at) * sizeof *display->cues);
  agent->actor.displays = has_more_than_states(display);
}

static double age_of(const SkScript *script, const SkAgent *agent, const SkCue *cue) {
  if (cue->kind != SK_CUE_TEXT && sk_scope_at(agent, cue->level)->suspended_by) return cue->age;
  int64_t from = agent->display->settled;
  return cue->age + (sk_now(script) > from ? (double)(sk_now(script) - from) * agent->actor.time_scale : 0);
}

static bool is_over(const SkScript *script, const SkCue *cue, double age) {
  return cue->telegraph && cue->telegraph->seconds > 0 &&
         age + TICK_SLACK >= cue->telegraph->seconds / script->sim->clock.dt;
}

void sk_display_settle(SkScript *script, SkAgent *agent) {
  SkDisplay *display = agent->display;
  if (display) {
    for (uint32_t i = display->count; i-- > 0;) {
      display->cues[i].age = age_of(script, agent, &display->cues[i]);
      if (is_over(script, &display->cues[i], display->cues[i].age)) drop(script, agent, i);
    }
  } else if (!agent->buried) {
    display = agent->display = sk_mem_alloc(script->memory, sizeof *display);
    for (uint16_t level = 0; display && level < agent->depth; level++) {
      add(script, agent,
          (SkCue){SK_CUE_STATE, level, .age = (double)(sk_now(script) - sk_scope_at(agent, level)->since)});
    }
  }
  if (display)
    display->settled = agent->actor.paused_until > sk_now(script) ? agent->actor.paused_until : sk_now(script);
}

void sk_display_enter(SkScript *script, SkAgent *agent) {
  if (!agent->display) return;
  sk_display_settle(script, agent);
  add(script, agent, (SkCue){SK_CUE_STATE, .level = (uint16_t)(agent->depth - 1)});
}

void sk_display_leave(SkScript *script, SkAgent *agent) {
  for (uint32_t i = agent->display ? agent->display->count : 0; i-- > 0;) {
    const SkCue *cue = &agent->display->cues[i];
    if (cue->kind != SK_CUE_TEXT && cue->level == agent->depth - 1) drop(script, agent, i);
  }
}

bool sk_display_text(SkScript *script, SkAgent *agent, SkName name, SkName text) {
  for (uint32_t i = 0; agent->display && i < agent->display->count; i++) {
    const SkCue *cue = &agent->display->cues[i];
    if (cue->kind != SK_CUE_TEXT || cue->name != name) continue;
    if (cue->text == text) return true;
    drop(script, agent, i);
    break;
  }
  if (!name || !text) return true;
  if (count_of(agent->display, SK_CUE_TEXT) == SK_MAX_TEXTS) return false;
  sk_display_settle(script, agent);
  if (agent->display) add(script, agent, (SkCue){SK_CUE_TEXT, .name = name, .text = text});
  return true;
}

static SkCue *add_telegraph(SkScript *script, SkAgent *agent, SkCue cue, const SkTelegraph *telegraph) {
  cue.telegraph = sk_mem_alloc(script->memory, sizeof *telegraph);
  if (!cue.telegraph) return NULL;
  *cue.telegraph = *telegraph;
  SkCue *added = add(script, agent, cue);
  if (!added) sk_mem_free(script->memory, cue.telegraph, sizeof *telegraph);
  return added;
}

void sk_display_telegraph(SkScript *script, SkAgent *agent, int level, const SkTelegraph *telegraph, SkName color) {
  sk_display_settle(script, agent);
  if (!agent->display) return;
  for (uint32_t i = 0; count_of(agent->display, SK_CUE_TELEGRAPH) == SK_MAX_TELEGRAPHS; i++) {
    if (agent->display->cues[i].telegraph) drop(script, agent, i);
  }
  add_telegraph(script, agent, (SkCue){SK_CUE_TELEGRAPH, (uint16_t)level, .text = color}, telegraph);
}

void sk_display_clear_telegraphs(SkScript *script, SkAgent *agent, int level) {
  for (uint32_t i = agent->display ? agent->display->count : 0; i-- > 0;) {
    if (agent->display->cues[i].telegraph && agent->display->cues[i].level == level) drop(script, agent, i);
  }
}

static skulk_telegraph read_telegraph(const SkScript *script, const SkAgent *agent, const SkCue *cue, double seconds) {
  const SkTelegraph *own = cue->telegraph;
  SkVec at = own->placed ? own->at : sk_actor_position(script->sim, &agent->actor);
  return (skulk_telegraph){.x = at.x,
                           .y = at.y,
                           .facing = own->aimed ? own->facing : sk_actor_facing(script->sim, &agent->actor),
                           .radius = own->radius,
                           .angle = own->angle,
                           .length = own->length,
                           .width = own->width,
                           .progress = own->seconds > 0 ? seconds / own->seconds : 0,
                           .color = sk_name_text(script->names, cue->text),
                           .follows = !own->placed};
}

skulk_display sk_display_read(const SkScript *script, const SkAgent *agent, SkDisplayRoom *room) {
  skulk_display read = {.size = sizeof read, .texts = room->texts, .telegraphs = room->telegraphs};
  double dt = script->sim->clock.dt;
  if (agent->depth) read.state_seconds = (double)(sk_now(script) - sk_top_scope(agent)->since) * dt;
  for (uint32_t i = 0; agent->display && i < agent->display->count; i++) {
    const SkCue *cue = &agent->display->cues[i];
    double age = age_of(script, agent, cue);
    if (cue->kind == SK_CUE_TEXT) {
      room->texts[read.text_count++] =
          (skulk_shown_text){sk_name_text(script->names, cue->name), sk_name_text(script->names, cue->text), age * dt};
    } else if (cue->kind == SK_CUE_STATE) {
      if (cue->level == agent->depth - 1) read.state_seconds = age * dt;
    } else if (!is_over(script, cue, age) && !sk_scope_at(agent, cue->level)->suspended_by) {
      room->telegraphs[read.telegraph_count++] = read_telegraph(script, agent, cue, age * dt);
    }
  }
  return read;
}

static void code_telegraph(SkCodec *codec, SkTelegraph *telegraph) {
  double *sizes[] = {&telegraph->radius, &telegraph->angle, &telegraph->length, &telegraph->width};
  for (size_t i = 0; i < SK_COUNT_OF(sizes); i++)
    *sizes[i] = sk_code_between(codec, *sizes[i], 0, SK_MAX_COORDINATE, "a telegraph's size");
  telegraph->seconds = sk_code_between(codec, telegraph->seconds, 0, SK_MAX_SECONDS, "a telegraph's time");
  telegraph->placed = sk_code_flag(codec, telegraph->placed);
  telegraph->aimed = sk_code_flag(codec, telegraph->aimed);
  telegraph->at = sk_code_vec(codec, telegraph->at, SK_MAX_COORDINATE, "a telegraph's place");
  telegraph->facing = sk_code_number(codec, telegraph->facing, SK_MAX_ANGLE, "an angle");
}

static void code_cue(SkCodec *codec, const SkAgent *agent, SkCue *cue) {
  cue->kind = (uint8_t)sk_code_u32(codec, cue->kind, SK_CUE_TELEGRAPH, "the kind of a shown thing");
  cue->age = sk_code_between(codec, cue->age, 0, OLDEST, "the age of a shown thing");
  if (cue->kind == SK_CUE_TEXT) {
    cue->name = sk_code_name(codec, cue->name, SK_NAME_PASSING, "a shown value's name");
  } else {
    cue->level = (uint16_t)sk_code_index(codec, cue->level, agent->depth, "the state of a shown thing");
  }
  if (cue->kind != SK_CUE_STATE) cue->text = sk_code_name(codec, cue->text, SK_NAME_PASSING, "a shown string");
}

void sk_display_code(SkCodec *codec, SkScript *script, SkAgent *agent) {
  /* The ages of states alone are left out of a hash, so that it is the same with no display as with one of those. */
  if (sk_codec_hashes(codec) && !agent->actor.displays) return;
  if (codec->reading) sk_display_free(script, agent);
  if (!sk_code_flag(codec, agent->display != NULL)) return;
  if (codec->reading) agent->display = sk_mem_alloc(script->memory, sizeof *agent->display);
  sk_code_check_memory(codec);
  SkDisplay *display = agent->display;
  if (!display) return;
  display->settled = (int64_t)sk_code_uint(codec, (uint64_t)display->settled, INT64_MAX / 2, "a tick");
  size_t most = SK_MAX_STATES + SK_MAX_TEXTS + SK_MAX_TELEGRAPHS;
  for (size_t i = 0, count = sk_code_count(codec, display->count, most, "the count of shown things"); i < count; i++) {
    SkCue cue = codec->reading ? (SkCue){0} : display->cues[i];
    SkTelegraph telegraph = cue.telegraph ? *cue.telegraph : (SkTelegraph){0};
    code_cue(codec, agent, &cue);
    if (cue.kind == SK_CUE_TELEGRAPH) code_telegraph(codec, &telegraph);
    if (!codec->reading) continue;
    if (cue.kind == SK_CUE_TELEGRAPH) {
      add_telegraph(script, agent, cue, &telegraph);
    } else {
      add(script, agent, cue);
    }
    sk_code_check_memory(codec);
  }
  sk_code_require(codec, sk_display_is_sound(agent), "what an actor shows");
}

bool sk_display_is_sound(const SkAgent *agent) {
  const SkDisplay *display = agent->display;
  for (uint32_t i = 0; display && i < display->count; i++) {
    if (display->cues[i].kind != SK_CUE_TEXT && display->cues[i].level >= agent->depth) return false;
  }
  return (!display || count_of(display, SK_CUE_STATE) == agent->depth) &&
         count_of(display, SK_CUE_TEXT) <= SK_MAX_TEXTS && count_of(display, SK_CUE_TELEGRAPH) <= SK_MAX_TELEGRAPHS &&
         agent->actor.displays == has_more_than_states(display);
}

void sk_display_mark_names(SkNames *names, const SkAgent *agent) {
  for (uint32_t i = 0; agent->display && i < agent->display->count; i++) {
    sk_name_mark(names, agent->display->cues[i].name);
    sk_name_mark(names, agent->display->cues[i].text);
  }
}

void sk_display_free(SkScript *script, SkAgent *agent) {
  SkDisplay *display = agent->display;
  if (!display) return;
  for (uint32_t i = 0; i < display->count; i++)
    sk_mem_free(script->memory, display->cues[i].telegraph, sizeof(SkTelegraph));
  sk_mem_free(script->memory, display->cues, display->capacity * sizeof *display->cues);
  sk_mem_free(script->memory, display, sizeof *display);
  agent->display = NULL;
  agent->actor.displays = false;
}
