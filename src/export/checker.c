/* The problem's own part of a checker: the rule for its answers, and where they stand. */
#include "export/export.h"
#include "export/form.h"
#include "export/shape.h"
#include "export/source.h"

static const char *const FORMS[] = {
    [PB_FORM_FRACTION] = "FRACTIONS", [PB_FORM_RESIDUE] = "RESIDUES",
    [PB_FORM_DECIMAL] = "DECIMALS",   [PB_FORM_SIGNIFICANT] = "DECIMALS",
    [PB_FORM_DOUBLE] = "DOUBLES",
};

static void write_tolerance(pb_text *out, bool applies, const fmpq_t tolerance)
{
    pb_text_add(out, ", \"");
    if (applies)
        pb_source_number(out, tolerance);
    pb_text_add(out, "\"");
}

static void write_format(pb_text *out, const pb_form *form)
{
    pb_text_format(out,
                   "// The form of the answers, their absolute tolerance and their relative one.\n"
                   "const Format FORMAT = {%s",
                   FORMS[form->kind]);
    write_tolerance(out, form->has_absolute, form->absolute);
    write_tolerance(out, form->has_relative, form->relative);
    pb_text_add(out, "};\n");
}

bool pb_export_checker(pb_text *out, const pb_problem *problem, const char *protocol,
                       const pb_form_override *override, pb_context *ctx)
{
    const pb_program *program = pb_problem_program(problem);
    const pb_tree *tree = &program->tree;
    pb_text part = pb_text_empty(ctx);
    pb_form form;
    pb_form_init(&form);
    bool ok = pb_export_form(&form, tree, override, ctx) ||
              PB_REJECT(ctx, &tree->script, tree->output->child[1]->span,
                        "the checker cannot be exported: it does not read the input, so its "
                        "tolerance must be a constant above 0; --tolerance gives one");
    write_format(&part, &form);
    pb_text_add(&part, "\n// What the model prints.\nShape output()\n{\n    return ");
    ok = ok && pb_write_shape(&part, program, ctx);
    pb_text_add(&part, ";\n}\n");
    ok = ok && pb_source_assemble(out, &tree->script, protocol, "checker",
                                  (const char *const[]){NULL}, &part, ctx);
    pb_form_clear(&form);
    pb_text_clear(&part);
    return ok;
}
