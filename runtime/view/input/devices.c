#include "view/input/devices.h"

#include <math.h>

#define DEAD_ZONE 0.25
#define KEY(name) SDL_SCANCODE_##name
#define PAD(name) .button = (SDL_CONTROLLER_BUTTON_##name + 1)
#define AXIS(name, way) .axis = SDL_CONTROLLER_AXIS_##name, .sign = (way)

enum { KEYS = 3, MOUSE_BIT = KEYS, FIRST_PAD_BIT, MAX_PRESSES = 3, DIRECTIONS = 4 };

/* Keys are positions on a US keyboard, so that WASD keeps its shape on any layout. */
static const struct Binding {
  const char *name;
  SDL_Scancode keys[KEYS];
  int button; /* one more than SDL's number, so that 0 is none */
  int axis, sign;
  int mouse;
  bool two_way; /* from -1 to 1 */
} bindings[] = {
    {"left", {KEY(LEFT), KEY(A)}, PAD(DPAD_LEFT), AXIS(LEFTX, -1)},
    {"right", {KEY(RIGHT), KEY(D)}, PAD(DPAD_RIGHT), AXIS(LEFTX, 1)},
    {"up", {KEY(UP), KEY(W)}, PAD(DPAD_UP), AXIS(LEFTY, -1)},
    {"down", {KEY(DOWN), KEY(S)}, PAD(DPAD_DOWN), AXIS(LEFTY, 1)},
    {"action", {KEY(SPACE), KEY(RETURN), KEY(KP_ENTER)}, PAD(A)},
    {"action2", {KEY(X), KEY(LSHIFT), KEY(RSHIFT)}, PAD(B)},
    {"action3", {KEY(C)}, PAD(X)},
    {"action4", {KEY(V)}, PAD(Y)},
    {"previous", {KEY(Q)}, PAD(LEFTSHOULDER)},
    {"next", {KEY(E)}, PAD(RIGHTSHOULDER)},
    {"restart", {KEY(R)}, PAD(START)},
    {"save", {KEY(K)}, AXIS(TRIGGERLEFT, 1)},
    {"load", {KEY(L)}, AXIS(TRIGGERRIGHT, 1)},
    {"slot1", .keys = {KEY(1), KEY(KP_1)}},
    {"slot2", .keys = {KEY(2), KEY(KP_2)}},
    {"slot3", .keys = {KEY(3), KEY(KP_3)}},
    {"slot4", .keys = {KEY(4), KEY(KP_4)}},
    {"slot5", .keys = {KEY(5), KEY(KP_5)}},
    {"slot6", .keys = {KEY(6), KEY(KP_6)}},
    {"slot7", .keys = {KEY(7), KEY(KP_7)}},
    {"slot8", .keys = {KEY(8), KEY(KP_8)}},
    {"slot9", .keys = {KEY(9), KEY(KP_9)}},
    {"aim_x", AXIS(RIGHTX, 1), .two_way = true},
    {"aim_y", AXIS(RIGHTY, 1), .two_way = true},
    {"pointer", .mouse = SDL_BUTTON_LEFT},
    {"pointer2", .mouse = SDL_BUTTON_RIGHT},
};
_Static_assert(SK_LENGTH(bindings) <= SK_MAX_INPUTS, "each binding has a control");

static bool hold(SkControl *control, int bit, bool down) {
  if (down && !control->held && control->presses < MAX_PRESSES) control->presses++;
  control->held = down ? control->held | 1U << bit : control->held & ~(1U << bit);
  return true;
}

static bool push(SkControl *control, const struct Binding *binding, int pad, int position) {
  double way = position / 32767.0 * binding->sign;
  /* Sixteenths, so that a trembling thumb does not fill a recording. */
  double amount = round(sk_view_clamp((fabs(way) - DEAD_ZONE) / (0.95 - DEAD_ZONE), 0, 1) * 16) / 16;
  if (way < 0) amount = binding->two_way ? 0 - amount : 0;
  control->muted[pad] &= amount != 0;
  control->analogue[pad] = control->muted[pad] ? 0 : amount;
  return true;
}

static int pad_of(const SkDevices *devices, SDL_JoystickID id) {
  SDL_GameController *pad = SDL_GameControllerFromInstanceID(id);
  for (int i = 0; pad && i < SK_MAX_PADS; i++) {
    if (devices->pads[i] == pad) return i;
  }
  return -1;
}

static void plug(SkDevices *devices, int index, SkViewNotices *notices) {
  if (pad_of(devices, SDL_JoystickGetDeviceInstanceID(index)) >= 0) return;
  for (int i = 0; i < SK_MAX_PADS; i++) {
    if (devices->pads[i]) continue;
    devices->pads[i] = SDL_GameControllerOpen(index);
    const char *name = devices->pads[i] ? SDL_GameControllerName(devices->pads[i]) : NULL;
    if (name) sk_notices_add(notices, SKULK_LOG_INFO, "Gamepad: %s", name);
    return;
  }
}

static void unplug(SkDevices *devices, SDL_JoystickID id) {
  int pad = pad_of(devices, id);
  if (pad < 0) return;
  SDL_GameControllerClose(devices->pads[pad]);
  devices->pads[pad] = NULL;
  for (size_t i = 0; i < SK_LENGTH(bindings); i++) {
    hold(&devices->controls[i], FIRST_PAD_BIT + pad, false);
    devices->controls[i].analogue[pad] = 0;
    devices->controls[i].muted[pad] = false;
  }
}

void sk_devices_open(SkDevices *devices, SkViewNotices *notices) {
  for (int index = 0; SDL_WasInit(SDL_INIT_GAMECONTROLLER) && index < SDL_NumJoysticks(); index++) {
    if (SDL_IsGameController(index)) plug(devices, index, notices);
  }
}

/* A host may make up events of a pad that SDL does not have. */
static int sender_of(const SkDevices *devices, SDL_JoystickID id) { return SDL_max(pad_of(devices, id), 0); }

static bool offer(SkDevices *devices, size_t index, const SDL_Event *event) {
  const struct Binding *binding = &bindings[index];
  SkControl *control = &devices->controls[index];
  switch (event->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
      for (int i = 0; i < KEYS && binding->keys[i]; i++) {
        if (binding->keys[i] != event->key.keysym.scancode) continue;
        return event->key.repeat || hold(control, i, event->type == SDL_KEYDOWN);
      }
      return false;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
      return binding->mouse == event->button.button && hold(control, MOUSE_BIT, event->type == SDL_MOUSEBUTTONDOWN);
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
      if (binding->button != event->cbutton.button + 1) return false;
      return hold(control, FIRST_PAD_BIT + sender_of(devices, event->cbutton.which),
                  event->type == SDL_CONTROLLERBUTTONDOWN);
    case SDL_CONTROLLERAXISMOTION:
      return binding->sign && binding->axis == event->caxis.axis &&
             push(control, binding, sender_of(devices, event->caxis.which), event->caxis.value);
    default: return false;
  }
}

bool sk_devices_handle(SkDevices *devices, const SDL_Event *event, SkViewNotices *notices) {
  if (event->type == SDL_CONTROLLERDEVICEADDED) plug(devices, event->cdevice.which, notices);
  if (event->type == SDL_CONTROLLERDEVICEREMOVED) unplug(devices, event->cdevice.which);
  bool used = false;
  for (size_t i = 0; i < SK_LENGTH(bindings); i++) used |= offer(devices, i, event);
  return used;
}

static double furthest_push(const SkControl *control) {
  double furthest = 0;
  for (int pad = 0; pad < SK_MAX_PADS; pad++) {
    if (fabs(control->analogue[pad]) > fabs(furthest)) furthest = control->analogue[pad];
  }
  return furthest;
}

/* Each press is down for at least one tick, with at least one tick up before the next. */
static double value_for_tick(SkControl *control) {
  bool down = control->held;
  if (control->presses) {
    down = !control->was_down;
    control->presses -= down;
  }
  control->was_down = down;
  return down ? 1 : furthest_push(control);
}

static void send(skulk_world *world, const char *name, double value, double *sent) {
  if (value != *sent && skulk_set_input(world, name, value) == SKULK_OK) *sent = value;
}

void sk_devices_apply(SkDevices *devices, skulk_world *world, const SkCamera *camera) {
  for (size_t i = 0; i < SK_LENGTH(bindings); i++) {
    send(world, bindings[i].name, value_for_tick(&devices->controls[i]), &devices->controls[i].sent);
  }
  send(world, "pick", devices->pick, &devices->pick_sent);
  devices->pick = 0;
  if (!devices->has_pointer) return;
  skulk_point at = sk_camera_to_world(camera, devices->pointer);
  send(world, "pointer_x", round(at.x), &devices->pointer_sent.x);
  send(world, "pointer_y", round(at.y), &devices->pointer_sent.y);
}

void sk_devices_release(SkDevices *devices) {
  for (size_t i = DIRECTIONS; i < SK_LENGTH(bindings); i++) {
    SkControl *control = &devices->controls[i];
    SkControl released = {.sent = control->sent};
    for (int pad = 0; pad < SK_MAX_PADS; pad++)
      released.muted[pad] = control->muted[pad] || control->analogue[pad] != 0;
    *control = released;
  }
}

void sk_devices_forget(SkDevices *devices) {
  for (size_t i = 0; i < SK_LENGTH(bindings); i++) devices->controls[i].sent = NAN;
  devices->pointer_sent = (skulk_point){NAN, NAN};
  devices->pick_sent = NAN;
}

void sk_devices_close(SkDevices *devices) {
  for (int i = 0; i < SK_MAX_PADS; i++) {
    if (devices->pads[i]) SDL_GameControllerClose(devices->pads[i]);
  }
}
