/* Linked into a host: steps a space of the host's own Chipmunk2D after its main(). */
#include <chipmunk/chipmunk.h>
#include <stdio.h>

__attribute__((destructor)) static void use_own(void) {
  cpSpace *space = cpSpaceNew();
  cpBody *body = cpSpaceAddBody(space, cpBodyNew(1, 1));
  cpBodySetVelocity(body, cpv(3, 0));
  cpSpaceStep(space, 2);
  printf("moved %g\n", cpBodyGetPosition(body).x);
  cpSpaceFree(space);
  cpBodyFree(body);
}
