/* What a handle of the public interface holds, and the frame around each of its calls. */
#ifndef PB_API_HANDLE_H
#define PB_API_HANDLE_H

#include <fenv.h>
#include <locale.h>
#ifdef HAVE_XLOCALE_H
#include <xlocale.h>
#endif

#include "problem/problem.h"

#pragma GCC visibility push(default)
#include "probity.h"
#pragma GCC visibility pop

typedef struct {
    size_t case_number;
    size_t start; /* in the sheet's `values`: of the answer, or of why it has no such form */
    bool exists;
} pb_sheet_entry;

/* Every answer to the input, in one form. */
typedef struct pb_sheet {
    struct pb_sheet *next;
    pb_text form;   /* empty for the problem's own */
    pb_text values; /* each ends in a NUL */
    pb_text output; /* whole only if every answer exists */
    const char *note;
    PB_VECTOR(pb_sheet_entry) entries;
} pb_sheet;

struct probity {
    pb_context ctx; /* lives as long as the handle, since its memory outlasts a call */
    pb_solve_options options;
    pb_problem *problem;
    pb_text input, input_name;
    pb_sheet *sheets;
    bool solver_has_passed;  /* on generated inputs */
    bool solver_is_admitted; /* for this input and these options */

    bool rejected; /* by this call, for the reason in the context's message */
    locale_t plain_locale, caller_locale;
    fenv_t caller_floats;
};

/* False for a NULL handle. Otherwise the call must end in pb_api_leave. */
bool pb_api_enter(probity *handle);
probity_status pb_api_leave(probity *handle);

/* Fails if `pointer` is NULL. */
bool pb_api_given(const void *pointer, const char *name, pb_context *ctx);

/* Fails if no problem is loaded, or if the handle has been cancelled. */
bool pb_api_ready(probity *handle);
pb_input pb_api_input(const probity *handle);

/* Visits the cases of the input. The first time, a solver is compared with the process. */
bool pb_api_solve(probity *handle, const pb_form_override *form, pb_case_visitor *visit,
                  void *data);

/* For a call that does not fail. */
void pb_api_set_message(probity *handle, const char *message);

void pb_api_forget_answers(probity *handle);

#endif
