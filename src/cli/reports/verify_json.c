#include <math.h>

#include "cli/reports/verify_report.h"
#include "number/json.h"

enum { JSON_VERSION = 1 };

static void write_residue(pb_json *json, const pb_legs *legs)
{
    pb_json_long_integer(json, "modulus", legs->modulus);
    pb_json_long_integer(json, "residue", legs->has_residue ? legs->residue : NULL);
    pb_json_string(json, "residue_status", pb_leg_status_name(legs->residue_leg.status));
    pb_json_string(json, "residue_reason", legs->residue_leg.reason);
}

static void write_float(pb_json *json, const pb_legs *legs)
{
    bool available = legs->float_leg.status != PB_LEG_UNAVAILABLE;
    const char *kind = legs->binary.a_priori ? "a-priori" : "running";
    pb_json_measured_double(json, "float", legs->binary.value, available ? &legs->error : NULL);
    pb_json_double(json, "bound", available ? legs->binary.bound : NAN);
    pb_json_string(json, "bound_kind", available ? kind : NULL);
    pb_json_string(json, "float_status", pb_leg_status_name(legs->float_leg.status));
    pb_json_string(json, "float_reason", legs->float_leg.reason);
}

void pb_write_verification_json(pb_text *out, const pb_verification *verification)
{
    static const char *const routes[] = {
        [PB_ONE_ROUTE] = NULL,
        [PB_ROUTES_AGREE] = "agree",
        [PB_ROUTES_DISAGREE] = "disagree",
        [PB_ROUTES_SKIPPED] = "skipped",
    };
    pb_json json = pb_json_start(out);
    pb_json_begin_object(&json, NULL);
    pb_json_integer(&json, "version", JSON_VERSION);
    pb_json_bool(&json, "verified", pb_summarize_verification(verification).verified);
    pb_json_string(&json, "routes", routes[verification->routes]);
    pb_json_string(&json, "routes_reason",
                   verification->routes == PB_ROUTES_SKIPPED ? "too large"
                                                             : verification->difference.bytes);
    pb_json_begin_array(&json, "answers");
    for (size_t i = 0; i < verification->cases.count; i++) {
        const pb_checked_case *checked = &verification->cases.items[i];
        for (size_t k = 0; k < checked->answers.count; k++) {
            const pb_legs *legs = &checked->answers.items[k].legs;
            pb_json_begin_object(&json, NULL);
            pb_json_integer(&json, "case", (int64_t)i + 1);
            pb_json_integer(&json, "answer", (int64_t)k + 1);
            pb_json_fraction(&json, "exact", legs->exact);
            write_residue(&json, legs);
            write_float(&json, legs);
            pb_json_end_object(&json);
        }
    }
    pb_json_end_array(&json);
    pb_json_end_object(&json);
}
