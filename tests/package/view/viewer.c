/* Shows a world in the installed viewer until it has run three ticks. */
#include <skulk/view.h>

int main(void) {
  skulk_world *world = NULL;
  skulk_view *view = NULL;
  bool ok = skulk_create(NULL, &world) == SKULK_OK && skulk_spawn(world, "puppet", NULL, NULL) == SKULK_OK &&
            skulk_view_create(world, NULL, &view) == SKULK_OK;
  while (ok && skulk_tick(world) < 3) ok = skulk_view_frame(view);
  skulk_view_destroy(view);
  skulk_destroy(world);
  return ok ? 0 : 1;
}
