/* The sounds that scripts set off, as heard from the camera. */
#include <math.h>

#include "view/view.h"

#define WIDEST_PAN 0.7
#define EARSHOT 1.0 /* beyond the screen's edge, in widths of the screen */

void sk_sounds_play(skulk_view *view, const SkDatum *data, const skulk_point *at) {
  SkDatum file = sk_datum_field(data, data->value->type == SKULK_TABLE ? "file" : NULL);
  double volume = sk_datum_number(data, "volume", 1, 0, 1), pan = 0;
  const char *name = skulk_to_string(file.value, NULL);
  if (!name) {
    sk_datum_expected(&file, "the name of a WAV or Ogg file");
    return;
  }
  const SkAsset *asset = sk_assets_named(&view->assets, &sk_sound_kind, name);
  SkSound *sound = sk_asset_content(asset, &file);
  SkRect seen = view->camera.visible;
  if (at && seen.w > 0) {
    double dx = at->x - (seen.x + seen.w / 2), dy = at->y - (seen.y + seen.h / 2);
    pan = sk_view_clamp(dx / (seen.w / 2), -1, 1) * WIDEST_PAN;
    volume *= 1 - hypot(fmax(fabs(dx) - seen.w / 2, 0), fmax(fabs(dy) - seen.h / 2, 0)) / (EARSHOT * seen.w);
  }
  if (!sound || !view->audible || volume <= 0) return;
  /* A horde that cries out at once would otherwise deafen. */
  if (sound->last_tick == view->ticks_run && volume < sound->last_volume * 2) return;
  sound->last_tick = view->ticks_run;
  sound->last_volume = volume;
  if (view->options.sound) {
    view->options.sound(view->options.user, asset->path, volume, pan);
  } else if (!sk_speaker_play(&view->speaker, sound, volume, pan)) {
    sk_datum_complain(&file, "cannot use %s: SDL2_mixer cannot decode it", asset->path);
  }
}
