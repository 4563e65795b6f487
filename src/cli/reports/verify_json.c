#include <math.h>

#include "cli/reports/verify_report.h"
#include "number/json.h"

enum { JSON_VERSION = 1 };

static void write_residue(pb_json *json, const pb_crosscheck *check)
{
    pb_json_long_integer(json, "modulus", check->modulus);
    pb_json_long_integer(json, "residue", check->has_residue ? check->residue : NULL);
    pb_json_string(json, "residue_status", pb_comparison_status_name(check->by_residue.status));
    pb_json_string(json, "residue_reason", check->by_residue.reason);
}

static void write_float(pb_json *json, const pb_crosscheck *check)
{
    bool available = check->by_float.status != PB_COMPARISON_UNAVAILABLE;
    const char *kind = check->binary.a_priori ? "a-priori" : "running";
    pb_json_measured_double(json, "float", check->binary.value,
                            available && !check->lacks_exact ? &check->error : NULL);
    pb_json_double(json, "bound", available ? check->binary.bound : NAN);
    pb_json_string(json, "bound_kind", available ? kind : NULL);
    pb_json_string(json, "float_status", pb_comparison_status_name(check->by_float.status));
    pb_json_string(json, "float_reason", check->by_float.reason);
}

static void write_sizes(pb_json *json, const pb_solver_comparison *solver)
{
    pb_text name = pb_text_empty(json->out->ctx);
    pb_json_begin_array(json, "sizes");
    for (size_t i = 0; i < solver->sizes.channels.count; i++) {
        const pb_sample_extent *extent = &solver->sizes.channels.items[i].extent;
        pb_text_truncate(&name, 0);
        pb_sizes_add_name(&name, solver->program, i);
        if (fmpz_is_zero(&extent->bound) || pb_sizes_count_cases(solver->program, i))
            continue;
        pb_json_begin_object(json, NULL);
        pb_json_text(json, "name", &name);
        pb_json_long_integer(json, "largest", &extent->value);
        pb_json_long_integer(json, "bound", &extent->bound);
        pb_json_end_object(json);
    }
    pb_json_end_array(json);
    pb_text_clear(&name);
}

static void write_solver(pb_json *json, const pb_solver_comparison *solver)
{
    static const char *const statuses[] = {[PB_SOLVER_NOT_COMPARED] = "not compared",
                                           [PB_SOLVER_AGREES] = "agrees",
                                           [PB_SOLVER_DIFFERS] = "differs",
                                           [PB_SOLVER_DOUBTED] = "doubted",
                                           [PB_SOLVER_UNTESTED] = "not compared"};
    pb_json_begin_object(json, "solver");
    pb_json_string(json, "status", statuses[solver->status]);
    pb_json_bool(json, "proved", solver->given.solved > 0);
    pb_json_begin_object(json, "tested");
    pb_json_count(json, "inputs", solver->generated.solved, true);
    write_sizes(json, solver);
    pb_json_count(json, "simulated_inputs", solver->generated.simulated, true);
    pb_json_count(json, "runs_on_this_input", solver->given.runs, true);
    pb_json_string(json, "simulation_reason", solver->given.obstacle.bytes);
    pb_json_end_object(json);
    if (solver->difference.length) {
        pb_json_begin_object(json, "counterexample");
        pb_json_string(json, "input", pb_text_string(&solver->input));
        pb_json_string(json, "process", solver->process_output.bytes);
        pb_json_string(json, "solver", solver->solver_output.bytes);
        pb_json_end_object(json);
    } else {
        pb_json_null(json, "counterexample");
    }
    pb_json_end_object(json);
}

void pb_write_verification_json(pb_text *out, const pb_verification *verification)
{
    static const char *const routes[] = {
        [PB_ONE_ROUTE] = NULL,
        [PB_ROUTES_AGREE] = "agree",
        [PB_ROUTES_DISAGREE] = "disagree",
        [PB_ROUTES_SKIPPED] = "skipped",
    };
    pb_json json = pb_json_document(out, JSON_VERSION);
    pb_json_bool(&json, "verified", pb_summarize_verification(verification).verified);
    pb_json_string(&json, "routes", routes[verification->routes]);
    pb_json_string(&json, "routes_reason",
                   verification->routes == PB_ROUTES_SKIPPED ? "too large"
                                                             : verification->difference.bytes);
    if (verification->uses_solver)
        write_solver(&json, &verification->solver);
    else
        pb_json_null(&json, "solver");
    pb_json_begin_array(&json, "answers");
    for (size_t i = 0; i < verification->cases.count; i++) {
        const pb_checked_case *checked = &verification->cases.items[i];
        for (size_t k = 0; k < checked->answers.count; k++) {
            const pb_crosscheck *check = &checked->answers.items[k].check;
            pb_json_begin_object(&json, NULL);
            pb_json_integer(&json, "case", (int64_t)i + 1);
            pb_json_integer(&json, "answer", (int64_t)k + 1);
            if (check->lacks_exact)
                pb_json_null(&json, "exact");
            else
                pb_json_fraction(&json, "exact", check->exact);
            write_residue(&json, check);
            write_float(&json, check);
            pb_json_end_object(&json);
        }
    }
    pb_json_end_array(&json);
    pb_json_end_object(&json);
}
