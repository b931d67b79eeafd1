/* The keyboard, the mouse and gamepads, as the inputs that scripts read. */
#ifndef SK_VIEW_INPUT_DEVICES_H
#define SK_VIEW_INPUT_DEVICES_H

#include "view/stage/camera.h"

enum { SK_MAX_INPUTS = 32, SK_MAX_PADS = 8 };

typedef struct SkControl {
  uint32_t held;                /* a bit for each key and button that is down */
  double analogue[SK_MAX_PADS]; /* how far each pad's stick or trigger is pushed */
  bool muted[SK_MAX_PADS];      /* it must come back before it counts again */
  int presses;                  /* that no tick has seen yet */
  bool was_down;                /* in the last tick */
  double sent;
} SkControl;

typedef struct SkDevices {
  SkControl controls[SK_MAX_INPUTS];
  SDL_GameController *pads[SK_MAX_PADS];
  skulk_point pointer; /* on the screen */
  skulk_point pointer_sent;
  bool has_pointer;
  double pick, pick_sent; /* the item of the scene's menu that was clicked, for one tick */
} SkDevices;

/* Takes up the pads that are there already. SDL announces each only once, perhaps to the host or to an earlier view. */
void sk_devices_open(SkDevices *devices, SkViewNotices *notices);
/* True if the event is one of the game's. */
bool sk_devices_handle(SkDevices *devices, const SDL_Event *event, SkViewNotices *notices);
/* Gives the world what has changed. Call it once before each tick. */
void sk_devices_apply(SkDevices *devices, skulk_world *world, const SkCamera *camera);
/* Lets go of every button, so that the one that ended one scene is not still down in the next. */
void sk_devices_release(SkDevices *devices);
/* The world's inputs are no longer those that were sent, as after a rewind. */
void sk_devices_forget(SkDevices *devices);
void sk_devices_close(SkDevices *devices);

#endif
