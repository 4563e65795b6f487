#include "export/form.h"

#include "model/values/calculator.h"

enum { MOST_STEPS = 1000 };

/* Of constants, operators, and top-level variables that keep their first values. */
static bool evaluate(pb_value *value, pb_calculator *calc, const pb_node *node, int *steps)
{
    const pb_symbol *symbol = node->kind == PB_NODE_NAME ? node->symbol : NULL;
    pb_value x, y = 0;
    *value = node->constant;
    if (++*steps > MOST_STEPS)
        return false;
    if (symbol)
        return symbol->declaration && symbol->declaration->count == 2 && !symbol->assigned &&
               evaluate(value, calc, symbol->declaration->child[0], steps);
    if (node->kind != PB_NODE_OPERATOR)
        return node->kind == PB_NODE_CONSTANT;
    return evaluate(&x, calc, node->child[0], steps) &&
           (node->count == 1 || evaluate(&y, calc, node->child[1], steps)) &&
           pb_calculate_exactly(value, calc, (pb_operation)node->detail, x, y);
}

bool pb_export_form(pb_form *form, const pb_tree *tree, const pb_form_override *override,
                    pb_context *ctx)
{
    const pb_node *tolerance = tree->output->child[1];
    pb_form own;
    pb_form_init(&own);
    own.kind = tree->form;
    own.is_scientific = tree->is_scientific;
    own.ties_up = tree->ties_up;
    bool is_known = true;
    if (tolerance && !override->sets_format && !override->sets_tolerance) {
        pb_calculator calc = {.heap.ctx = ctx};
        pb_value value;
        int steps = 0;
        is_known = evaluate(&value, &calc, tolerance, &steps) &&
                   pb_exact_number(own.absolute, &calc, value) && fmpq_sgn(own.absolute) > 0;
        pb_heap_clear(&calc.heap);
        fmpq_set(own.relative, own.absolute);
        own.has_absolute = is_known && tree->absolute_tolerance;
        own.has_relative = is_known && tree->relative_tolerance;
    }
    pb_form_override_apply(form, &own, override);
    pb_form_clear(&own);
    return is_known;
}
