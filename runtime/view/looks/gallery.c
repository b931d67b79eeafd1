/* The built-in silhouettes. Parts are painted in order. */
#include "view/looks/silhouette.h"

enum { PAIR = SK_PART_MIRROR_Y, TWIN = SK_PART_MIRROR_X, HEAD = SK_PART_HEAD, FLAT = SK_PART_FLAT };

// clang-format off
#define PART(flags, shade, round, ...) \
  {flags, shade, sizeof((double[]){__VA_ARGS__}) / sizeof(double) / 2, round, {__VA_ARGS__}}
#define HOOP(flags, shade, round, radius) {(flags) | SK_PART_HOLLOW, shade, 1, round, {0, 0, radius}}

static const SkSilhouettePart pawn[] = {
  PART(0, 100, .95, 0, 0),
  PART(FLAT | HEAD, 14, .04, .78, 0, .12, .42, .3, 0, .12, -.42)};
static const SkSilhouettePart arrow[] = {
  PART(0, 100, .06, 1.15, 0, -.85, .85, -.4, 0, -.85, -.85),
  PART(FLAT, 74, 0, 1.1, 0, -.85, .85, -.4, 0)};
static const SkSilhouettePart person[] = {
  PART(PAIR, 92, .2, .52, .66),
  PART(0, 72, .44, -.1, -.56, -.1, .56),
  PART(HEAD, 100, .54, .06, 0),
  PART(HEAD | FLAT | PAIR, 10, .1, .36, .2)};
static const SkSilhouettePart shambler[] = {
  PART(0, 88, .17, 0, .6, 1.2, .48),
  PART(0, 88, .17, 0, -.6, .98, -.56),
  PART(0, 60, .42, -.28, -.55, -.16, .55),
  PART(HEAD, 100, .5, .1, .03),
  PART(HEAD | FLAT | PAIR, 10, .1, .38, .2)};
static const SkSilhouettePart soldier[] = {
  PART(0, 45, .11, .1, .58, 1.35, .5),
  PART(0, 68, .26, -.3, -.7, .08, -.7, .08, .7, -.3, .7),
  PART(HEAD, 100, .58, 0, 0),
  PART(HEAD | FLAT, 12, .1, .26, -.32, .42, 0, .26, .32, .36, 0)};
static const SkSilhouettePart bug[] = {
  PART(PAIR, 55, .08, .2, .3, .55, .95),
  PART(PAIR, 55, .08, -.1, .3, -.15, 1.02),
  PART(PAIR, 55, .08, -.4, .3, -.85, .88),
  PART(PAIR, 70, .06, .8, .15, 1.22, .32),
  PART(HEAD, 70, .4, .62, 0),
  PART(0, 100, .64, -.36, 0, -.08, 0),
  PART(FLAT, 30, .04, -.95, 0, .5, 0)};
static const SkSilhouettePart beast[] = {
  PART(0, 60, .07, -.7, 0, -1.35, .28),
  PART(0, 76, .62, -.32, 0, -.1, 0),
  PART(HEAD | PAIR, 66, .24, .26, .52),
  PART(HEAD, 100, .14, 1.1, 0, .3, .34, .3, -.34),
  PART(HEAD | FLAT | PAIR, 10, .08, .62, .17)};
static const SkSilhouettePart ship[] = {
  PART(PAIR, 76, .04, .3, .15, -.5, 1.1, -.85, 1.1, -.6, .15),
  PART(0, 100, .06, 1.25, 0, .3, .28, -.85, .24, -.85, -.24, .3, -.28),
  PART(FLAT, 18, .12, .15, 0, .5, 0)};
static const SkSilhouettePart fighter[] = {
  PART(PAIR, 76, .04, 1, .72, -.1, 1.1, -.85, .5, -.55, .1, .05, .2, .1, .62),
  PART(0, 100, .1, .75, 0, 0, .32, -.85, 0, 0, -.32),
  PART(FLAT, 18, .15, .12, 0)};
static const SkSilhouettePart cruiser[] = {
  PART(PAIR, 50, .06, .2, .86, .95, .86),
  PART(PAIR, 66, .03, .3, .3, .5, .72, .3, 1.08, -.3, 1.2, -.75, .8, -.6, .3),
  PART(PAIR | FLAT, 36, .05, -.35, .62, .15, .62),
  PART(0, 88, .04, 1.05, .16, .5, .46, -.6, .46, -.92, .2, -.92, -.2, -.6, -.46, .5, -.46, 1.05, -.16),
  PART(0, 25, .3, .05, 0),
  PART(FLAT, 100, .17, .05, 0)};
static const SkSilhouettePart turret[] = {
  PART(0, 50, .98, 0, 0),
  PART(FLAT, 34, .78, 0, 0),
  PART(HEAD, 82, .03, 0, -.16, 1.3, -.16, 1.3, .16, 0, .16),
  PART(0, 100, .52, 0, 0)};
static const SkSilhouettePart bolt[] = {
  PART(FLAT, 55, .1, -1.45, 0, .4, .45, .4, -.45),
  PART(FLAT, 100, .52, .2, 0, .6, 0)};
static const SkSilhouettePart rock[] = {
  PART(0, 84, .04, 1, .1, .66, .76, -.1, .98, -.82, .6, -.98, -.2, -.5, -.86, .2, -.96, .8, -.56),
  PART(FLAT, 58, .24, -.3, .26),
  PART(FLAT, 58, .14, .38, -.36),
  PART(FLAT, 58, .09, .42, .4)};

static const SkSilhouettePart disc[] = {PART(0, 100, 1, 0, 0)};
static const SkSilhouettePart dot[] = {PART(FLAT, 100, 1, 0, 0)};
static const SkSilhouettePart ring[] = {HOOP(0, 100, .14, .86)};
static const SkSilhouettePart square[] = {
  PART(0, 100, .14, -.84, -.84, .84, -.84, .84, .84, -.84, .84),
  PART(FLAT, 76, .06, -.58, -.58, .58, -.58, .58, .58, -.58, .58)};
static const SkSilhouettePart diamond[] = {
  PART(0, 100, .04, 0, -1.05, .8, 0, 0, 1.05, -.8, 0),
  PART(FLAT, 76, 0, 0, -1.05, .8, 0, 0, 1.05)};
static const SkSilhouettePart star[] = {
  PART(0, 100, .05, 0, -1.05, .27, -.37, 1, -.32, .44, .14, .62, .85, 0, .46, -.62, .85, -.44, .14, -1, -.32, -.27,
      -.37)};
static const SkSilhouettePart heart[] = {
  PART(TWIN, 100, .5, .45, -.35),
  PART(0, 100, .04, -.8, 0, .8, 0, 0, .9),
  PART(TWIN | FLAT, 100, .5, .45, -.35),
  PART(FLAT, 100, .3, 0, -.1)};
static const SkSilhouettePart cross[] = {
  PART(0, 100, .04, -.28, -.9, .28, -.9, .28, -.28, .9, -.28, .9, .28, .28, .28, .28, .9, -.28, .9, -.28, .28, -.9,
      .28, -.9, -.28, -.28, -.28)};
static const SkSilhouettePart crosshair[] = {
  HOOP(FLAT, 100, .07, .72),
  PART(FLAT | TWIN, 100, .07, .42, 0, 1.1, 0),
  PART(FLAT | PAIR, 100, .07, 0, .42, 0, 1.1)};
static const SkSilhouettePart coin[] = {
  PART(0, 100, .95, 0, 0),
  HOOP(FLAT, 70, .06, .66),
  PART(FLAT, 70, .1, 0, -.28, 0, .28)};
static const SkSilhouettePart key[] = {
  PART(0, 88, .11, .9, 0, .9, .45),
  PART(0, 88, .11, .48, 0, .48, .38),
  PART(0, 100, .13, -.3, 0, 1, 0),
  PART(0, 100, .5, -.6, 0),
  PART(FLAT, 12, .2, -.6, 0)};
static const SkSilhouettePart potion[] = {
  PART(0, 60, .04, -.22, -.95, .22, -.95, .22, 0, -.22, 0),
  PART(0, 100, .68, 0, .3),
  PART(FLAT, 64, .14, -.22, .14)};
static const SkSilhouettePart chest[] = {
  PART(0, 72, .05, -.9, -.1, .9, -.1, .9, .7, -.9, .7),
  PART(0, 100, .05, -.9, -.12, -.72, -.7, .72, -.7, .9, -.12),
  PART(0, 100, .16, 0, -.08, 0, .14)};
static const SkSilhouettePart flag[] = {
  PART(0, 100, .03, -.5, -.98, .9, -.5, -.5, 0),
  PART(0, 66, .08, -.55, -1, -.55, .95)};
static const SkSilhouettePart door[] = {
  PART(0, 100, .04, -.75, .95, -.75, -.35, -.55, -.75, 0, -.98, .55, -.75, .75, -.35, .75, .95),
  PART(FLAT, 40, 0, -.5, .98, -.5, -.3, -.35, -.56, 0, -.7, .35, -.56, .5, -.3, .5, .98),
  PART(FLAT, 100, .09, .26, .25)};
static const SkSilhouettePart stairs[] = {
  PART(0, 26, .04, -.92, -.92, .92, -.92, .92, .92, -.92, .92),
  PART(FLAT, 100, 0, -.8, -.8, -.34, -.8, -.34, .8, -.8, .8),
  PART(FLAT, 76, 0, -.24, -.3, .22, -.3, .22, .8, -.24, .8),
  PART(FLAT, 54, 0, .32, .2, .8, .2, .8, .8, .32, .8)};
static const SkSilhouettePart grave[] = {
  PART(0, 100, .04, -.62, .8, -.62, -.45, -.44, -.82, 0, -.98, .44, -.82, .62, -.45, .62, .8),
  PART(0, 70, .04, -.85, .72, .85, .72, .85, .95, -.85, .95),
  PART(FLAT, 42, .07, 0, -.55, 0, .3),
  PART(FLAT, 42, .07, -.27, -.25, .27, -.25)};
static const SkSilhouettePart tree[] = {
  PART(TWIN, 62, .55, .46, .36),
  PART(TWIN, 74, .52, .46, -.3),
  PART(FLAT, 100, .56, -.06, -.1)};
static const SkSilhouettePart skull[] = {
  PART(0, 84, .1, -.36, .3, .36, .3, .36, .85, -.36, .85),
  PART(0, 100, .8, 0, -.18),
  PART(TWIN | FLAT, 10, .22, .33, -.08),
  PART(FLAT, 10, .03, 0, .2, .08, .38, -.08, .38)};
static const SkSilhouettePart ghost[] = {
  PART(0, 100, .06, -.78, .92, -.78, -.3, -.55, -.76, 0, -.98, .55, -.76, .78, -.3, .78, .92, .39, .6, 0, .92, -.39,
      .6),
  PART(TWIN | FLAT, 10, .15, .3, -.3, .3, -.16)};

#define TURNING(parts) {#parts, false, parts, SK_LENGTH(parts)}
#define UPRIGHT(parts) {#parts, true, parts, SK_LENGTH(parts)}

const SkSilhouette sk_silhouettes[] = {
  TURNING(pawn), TURNING(arrow), TURNING(person), TURNING(shambler), TURNING(soldier), TURNING(bug), TURNING(beast),
  TURNING(ship), TURNING(fighter), TURNING(cruiser), TURNING(turret), TURNING(bolt), TURNING(rock),
  UPRIGHT(disc), UPRIGHT(dot), UPRIGHT(ring), UPRIGHT(square), UPRIGHT(diamond), UPRIGHT(star), UPRIGHT(heart),
  UPRIGHT(cross), UPRIGHT(crosshair), UPRIGHT(coin), UPRIGHT(key), UPRIGHT(potion), UPRIGHT(chest), UPRIGHT(flag),
  UPRIGHT(door), UPRIGHT(stairs), UPRIGHT(grave), UPRIGHT(tree), UPRIGHT(skull), UPRIGHT(ghost)};
// clang-format on

const size_t sk_silhouette_count = SK_LENGTH(sk_silhouettes);
