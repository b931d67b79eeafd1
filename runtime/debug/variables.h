/* Showing values to the editor (variables.c), and running what it types (console.c). */
#ifndef SK_DEBUG_VARIABLES_H
#define SK_DEBUG_VARIABLES_H

#include "debug/channel.h"
#include "script/debug/evaluate.h"

/* The protocol's Variable, less its name, for what an expression gives. Null if it fails. */
json_t *sk_describe_expression(skulk_debugger *debugger, SkEvaluation *evaluation);
void sk_serve_scopes(SkEditorRequest *request);
void sk_serve_variables(SkEditorRequest *request);

void sk_serve_evaluate(SkEditorRequest *request);
void sk_serve_set_variable(SkEditorRequest *request);
void sk_serve_set_expression(SkEditorRequest *request);

#endif
