/* What a model may print, as an expression over the shapes of runtime/shape.hpp. It covers every
 * output, and tells answers from the numbers that get no tolerance. */
#ifndef PB_EXPORT_SHAPE_H
#define PB_EXPORT_SHAPE_H

#include "model/compile/program.h"

bool pb_write_shape(pb_text *out, const pb_program *program, pb_context *ctx);

#endif
