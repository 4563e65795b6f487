#include "api/handle.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/stream.h"
#include "crosscheck/solver/comparison.h"

const char *probity_version(void)
{
    return PACKAGE_VERSION;
}

probity *probity_new(void)
{
    probity *handle = calloc(1, sizeof *handle);
    if (!handle)
        return NULL;
    handle->plain_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!handle->plain_locale) {
        free(handle);
        return NULL;
    }
    pb_context_init(&handle->ctx, pb_default_limits());
    handle->input = handle->input_name = pb_text_empty(&handle->ctx);
    return handle;
}

static void forget_input(probity *handle)
{
    pb_api_forget_answers(handle);
    pb_text_clear(&handle->input);
    pb_text_clear(&handle->input_name);
}

void probity_free(probity *handle)
{
    if (!handle)
        return;
    forget_input(handle);
    pb_problem_free(handle->problem, &handle->ctx);
    pb_context_clear(&handle->ctx);
    freelocale(handle->plain_locale);
    free(handle);
    flint_cleanup(); /* its caches would be lost when this thread ends */
}

const char *probity_message(const probity *handle)
{
    return handle ? handle->ctx.message : "the handle is NULL";
}

/* The error bounds assume rounding to nearest and gradual underflow, which a program may have
 * switched off, if only by linking with -ffast-math. */
bool pb_api_enter(probity *handle)
{
    if (!handle)
        return false;
    fegetenv(&handle->caller_floats);
    fesetenv(FE_DFL_ENV);
    handle->caller_locale = uselocale(handle->plain_locale);
    handle->rejected = false;
    pb_context_restart(&handle->ctx);
    return true;
}

probity_status pb_api_leave(probity *handle)
{
    uselocale(handle->caller_locale);
    fesetenv(&handle->caller_floats);
    switch (atomic_load(&handle->ctx.failure)) {
    case PB_NO_FAILURE:
        return handle->rejected ? PROBITY_REJECTED : PROBITY_OK;
    case PB_BAD_CALL:
        return PROBITY_BAD_CALL;
    case PB_BAD_MODEL:
        return PROBITY_BAD_MODEL;
    case PB_BAD_INPUT:
        return PROBITY_BAD_INPUT;
    case PB_NO_ANSWER:
    case PB_ZERO_DIVISOR:
        return PROBITY_NO_ANSWER;
    case PB_INTERNAL:
        return PROBITY_BUG;
    case PB_CANCELLED:
        handle->ctx.cancelled = false;
        return PROBITY_CANCELLED;
    default:
        return PROBITY_LIMIT;
    }
}

bool pb_api_given(const void *pointer, const char *name, pb_context *ctx)
{
    return pointer || PB_FAIL(ctx, PB_BAD_CALL, "the argument `%s` is NULL", name);
}

bool pb_api_ready(probity *handle)
{
    if (!handle->problem)
        return PB_FAIL(&handle->ctx, PB_BAD_CALL, "no problem is loaded; call probity_load first");
    return pb_spend(&handle->ctx, 0);
}

pb_input pb_api_input(const probity *handle)
{
    return (pb_input){handle->input_name.length ? handle->input_name.bytes : "input",
                      pb_text_string(&handle->input), handle->input.length};
}

bool pb_api_solve(probity *handle, const pb_form_override *form, pb_case_visitor *visit, void *data)
{
    pb_input input = pb_api_input(handle);
    pb_solve_options options = handle->options;
    options.form = form;
    /* Every form has to number the answers alike. */
    pb_solver_plan plan = {&input, 1, .is_for_every_form = true,
                           .has_passed_generated = handle->solver_has_passed};
    if (handle->solver_is_admitted)
        options.route = PB_ROUTE_SOLVER;
    else if (!pb_admit_solver(&options, &handle->solver_has_passed, handle->problem, plan,
                              &handle->ctx))
        return false;
    handle->solver_is_admitted = options.route == PB_ROUTE_SOLVER;
    return pb_problem_solve(handle->problem, input, options, visit, data, &handle->ctx);
}

void pb_api_set_message(probity *handle, const char *message)
{
    snprintf(handle->ctx.message, sizeof handle->ctx.message, "%s", message ? message : "");
}

static void take_problem(probity *handle, pb_problem *problem)
{
    if (!problem)
        return;
    forget_input(handle);
    pb_problem_free(handle->problem, &handle->ctx);
    handle->problem = problem;
    handle->solver_has_passed = false;
}

probity_status probity_load(probity *handle, const char *problem)
{
    if (!pb_api_enter(handle))
        return PROBITY_BAD_CALL;
    if (pb_api_given(problem, "problem", &handle->ctx))
        take_problem(handle, pb_problem_open(problem, &handle->ctx));
    return pb_api_leave(handle);
}

static bool copy_text(pb_text *copy, const char *text, const char *name, pb_context *ctx)
{
    if (!pb_api_given(text, name, ctx))
        return false;
    pb_text_add(copy, text);
    return !copy->failed && pb_decode_text(copy, ctx);
}

probity_status probity_load_text(probity *handle, const char *name, const char *model)
{
    if (!pb_api_enter(handle))
        return PROBITY_BAD_CALL;
    pb_context *ctx = &handle->ctx;
    pb_text text = pb_text_empty(ctx);
    if (pb_api_given(name, "name", ctx) && copy_text(&text, model, "model", ctx))
        take_problem(handle, pb_problem_from_text(name, pb_text_string(&text), text.length, ctx));
    pb_text_clear(&text);
    return pb_api_leave(handle);
}

/* Takes over the texts, which are whole unless the call has failed. */
static probity_status leave_with_input(probity *handle, pb_text input, pb_text name)
{
    if (pb_failed(&handle->ctx)) {
        pb_text_clear(&input);
        pb_text_clear(&name);
    } else {
        forget_input(handle);
        handle->input = input;
        handle->input_name = name;
    }
    return pb_api_leave(handle);
}

probity_status probity_set_input(probity *handle, const char *input)
{
    if (!pb_api_enter(handle))
        return PROBITY_BAD_CALL;
    pb_text text = pb_text_empty(&handle->ctx);
    copy_text(&text, input, "input", &handle->ctx);
    return leave_with_input(handle, text, pb_text_empty(&handle->ctx));
}

probity_status probity_read_input(probity *handle, const char *path)
{
    if (!pb_api_enter(handle))
        return PROBITY_BAD_CALL;
    pb_context *ctx = &handle->ctx;
    pb_text text = pb_text_empty(ctx), name = pb_text_empty(ctx);
    if (pb_api_given(path, "path", ctx) && pb_read_file(&text, path, ctx) &&
        pb_decode_text(&text, ctx))
        pb_text_add(&name, pb_file_name(path));
    return leave_with_input(handle, text, name);
}

static void choose_route(probity *handle, pb_route_kind route, bool is_chosen)
{
    if (is_chosen || handle->options.route == route)
        handle->options.route = is_chosen ? route : PB_ROUTE_AUTO;
}

static bool set_option(probity *handle, probity_option option, uint64_t value)
{
    static const struct {
        const char *name;
        uint64_t least, most;
    } rules[] = {
        [PROBITY_MAX_STATES] = {"PROBITY_MAX_STATES", 1, UINT64_MAX},
        [PROBITY_MAX_WORK] = {"PROBITY_MAX_WORK", 1, UINT64_MAX},
        [PROBITY_MAX_MEMORY] = {"PROBITY_MAX_MEMORY", 1, UINT64_MAX},
        [PROBITY_TIMEOUT] = {"PROBITY_TIMEOUT", 0, UINT64_MAX},
        [PROBITY_THREADS] = {"PROBITY_THREADS", 1, PB_MAX_THREADS},
        [PROBITY_GENERAL_ENGINE] = {"PROBITY_GENERAL_ENGINE", 0, 1},
        [PROBITY_UNCHECKED] = {"PROBITY_UNCHECKED", 0, 1},
        [PROBITY_SOLVER_ENGINE] = {"PROBITY_SOLVER_ENGINE", 0, 1},
    };
    pb_context *ctx = &handle->ctx;
    if ((size_t)option >= PB_COUNT(rules) || !rules[option].name)
        return PB_FAIL(ctx, PB_BAD_CALL, "there is no option number %d", (int)option);
    if (value < rules[option].least || value > rules[option].most)
        return PB_FAIL(ctx, PB_BAD_CALL, "%s takes %" PRIu64 "..%" PRIu64 ", not %" PRIu64,
                       rules[option].name, rules[option].least, rules[option].most, value);
    /* Room for the counters to pass a limit without wrapping. */
    value = PB_MIN(value, UINT64_C(1) << 62);
    switch (option) {
    case PROBITY_MAX_STATES:
        ctx->limits.states = value;
        break;
    case PROBITY_MAX_WORK:
        ctx->limits.work = value;
        break;
    case PROBITY_MAX_MEMORY:
        ctx->limits.memory = value;
        break;
    case PROBITY_TIMEOUT:
        ctx->limits.seconds = (double)value / 1000;
        break;
    case PROBITY_THREADS:
        ctx->limits.threads = (unsigned)value;
        break;
    case PROBITY_GENERAL_ENGINE:
        choose_route(handle, PB_ROUTE_GENERAL, value);
        break;
    case PROBITY_SOLVER_ENGINE:
        choose_route(handle, PB_ROUTE_SOLVER, value);
        break;
    case PROBITY_UNCHECKED:
        handle->options.unchecked = value;
        break;
    }
    return true;
}

probity_status probity_set_option(probity *handle, probity_option option, uint64_t value)
{
    if (!pb_api_enter(handle))
        return PROBITY_BAD_CALL;
    if (set_option(handle, option, value))
        pb_api_forget_answers(handle);
    return pb_api_leave(handle);
}

void probity_set_progress(probity *handle, probity_progress *report, void *data)
{
    if (!handle)
        return;
    handle->ctx.on_progress = report;
    handle->ctx.progress_data = data;
}

void probity_cancel(probity *handle)
{
    if (handle)
        pb_cancel(&handle->ctx);
}
