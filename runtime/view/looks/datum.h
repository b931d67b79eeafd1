/* Reads what scripts give to the viewer. A bad value is reported with its whole path, such as looks.bat.color, and
 * reads as the default. `false` reads as absent, so that scripts can write `hurt and "red"`. */
#ifndef SK_VIEW_LOOKS_DATUM_H
#define SK_VIEW_LOOKS_DATUM_H

#include "view/panels/notices.h"

#define SK_FAR 1e9 /* the largest coordinate that is drawn */

typedef struct SkDatum {
  const skulk_value *value;
  const struct SkDatum *parent; /* must outlive this one */
  const char *key;              /* null for an item of an array */
  size_t index;
  SkViewNotices *notices;
  bool emitted; /* it is seen only once, so a complaint is a passing notice */
} SkDatum;

SkDatum sk_datum_field(const SkDatum *table, const char *key);
/* The entry at `index`, from 0, whatever its key. */
SkDatum sk_datum_entry(const SkDatum *table, size_t index);
bool sk_datum_given(const SkDatum *datum);
/* Whether a name given to world:show() is `family`, or `family` followed by a dot and anything. */
bool sk_datum_in_family(const SkDatum *datum, const char *family);

void sk_datum_complain(const SkDatum *datum, const char *format, ...) SK_PRINTF(2, 3);
void sk_datum_expected(const SkDatum *datum, const char *what);

/* Whether it is a table. `keys`, separated by spaces, are all that it may have; null allows any string. */
bool sk_datum_record(const SkDatum *datum, const char *keys);
/* The length of an array. */
size_t sk_datum_list(const SkDatum *datum);

/* Each of these reads the field `key`, or the datum itself if `key` is null. */
double sk_datum_number(const SkDatum *datum, const char *key, double otherwise, double low, double high);
double sk_datum_place(const SkDatum *datum, const char *key, double otherwise);
bool sk_datum_flag(const SkDatum *datum, const char *key, bool otherwise);
SkColor sk_datum_color(const SkDatum *datum, const char *key, SkColor otherwise);
/* The position of the value among `words`, which are separated by spaces. */
int sk_datum_choice(const SkDatum *datum, const char *key, const char *words, int otherwise);
const char *sk_datum_string(const SkDatum *datum, const char *key, const char *otherwise);
typedef struct SkDigits {
  char text[32];
} SkDigits;
/* A string, or a number written into `digits`; "" if absent. */
const char *sk_datum_text(const SkDatum *datum, const char *key, SkDigits *digits);
/* An array of {x, y} pairs. */
size_t sk_datum_points(const SkDatum *datum, skulk_point *points, size_t least, size_t most, double far);

#endif
