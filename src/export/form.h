/* The form of a model's answers, as far as its text settles it. */
#ifndef PB_EXPORT_FORM_H
#define PB_EXPORT_FORM_H

#include "model/syntax/tree.h"

/* Applies the override. The modulus and the digits are only those of an override, since a model's
 * may depend on the input. Returns false, with no failure, if a tolerance that applies does. */
bool pb_export_form(pb_form *form, const pb_tree *tree, const pb_form_override *override,
                    pb_context *ctx);

#endif
