/* Reading the shape that a table describes: `radius`, or `w` and `h`, or `points`, or `shapes`. */
#ifndef SK_SCRIPT_VALUES_FORMS_H
#define SK_SCRIPT_VALUES_FORMS_H

#include "script/values/arguments.h"

/* As sk_rig_draft(), but it raises with no memory. */
SkRig *sk_check_draft(lua_State *L);
/* Each fills a draft. The body goes before the sensors. */
void sk_read_body_form(lua_State *L, int table, const char *what, SkRig *draft);
void sk_read_sensor_form(lua_State *L, int table, const char *what, SkRig *draft, SkSensor *sensor);

#endif
