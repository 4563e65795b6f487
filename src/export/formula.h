/* A model's expressions in LaTeX. */
#ifndef PB_EXPORT_FORMULA_H
#define PB_EXPORT_FORMULA_H

#include "model/syntax/tree.h"

/* These three are for math mode. What has no usual notation is shown as code. */
void pb_latex_formula(pb_text *out, const pb_script *script, const pb_node *node);
void pb_latex_name(pb_text *out, const pb_script *script, pb_span name);
void pb_latex_number(pb_text *out, const fmpq_t number);

/* These are for text mode, and write a typewriter's letters. */
void pb_latex_code(pb_text *out, const pb_script *script, pb_span span);
void pb_latex_quoted(pb_text *out, pb_value text);

/* Whether all of it has a usual notation. */
bool pb_latex_is_formula(const pb_node *node);

#endif
