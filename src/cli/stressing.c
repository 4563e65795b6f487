#include "cli/stressing.h"

#include "cli/process.h"
#include "cli/reports/stress_report.h"
#include "cli/sampling.h"

/* For a generated input. Many quick ones find more than a few slow ones. */
enum { DEFAULT_STATES = 200000, DEFAULT_WORK = 50000000 };

pb_property_effort pb_stressing_effort(const pb_call *call, const pb_context *ctx)
{
    return pb_sampling_effort(call, DEFAULT_STATES, DEFAULT_WORK, ctx);
}

/* Nothing that goes wrong from here on may cost the failure that has been found. */
static void shrink(pb_stress *stress, pb_context *ctx)
{
    pb_relax_timeout();
    if (pb_stress_shrink(stress, ctx) || ctx->failure == PB_INTERNAL)
        return;
    pb_print_note("note: shrinking ends early: %s", ctx->message);
    pb_recover(ctx, ctx->failure);
}

bool pb_stressing_run(pb_stress *stress, const pb_stress_options *options, pb_context *ctx)
{
    if (pb_stress_search(stress, options, ctx) && stress->findings.has_counterexample)
        shrink(stress, ctx);
    return !pb_failed(ctx);
}

bool pb_stressing_report(const pb_stress *stress, const pb_call *call, pb_context *ctx)
{
    pb_text report = pb_text_empty(ctx);
    pb_stress_report_write(&report, stress, call);
    bool ok = pb_print(&report, ctx);
    pb_text_clear(&report);
    return ok;
}
