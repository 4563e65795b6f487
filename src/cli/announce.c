/* Verdicts, as people, programs and each judge want them. */
#include <string.h>

#include "base/file_writer.h"
#include "base/json.h"
#include "cli/protocol.h"
#include "model/script.h"

enum { JSON_VERSION = 1 };

static const char *const HEADINGS[] = {
    [PB_VERDICT_ACCEPTED] = "accepted",      [PB_VERDICT_WRONG] = "wrong answer",
    [PB_VERDICT_MALFORMED] = "wrong format", [PB_VERDICT_MISSING] = "missing output",
    [PB_VERDICT_LEFT_OVER] = "extra output",
};

static const struct {
    const char *heading, *outcome;
} TESTLIB[] = {
    [PB_EXIT_DONE] = {"ok", "accepted"},
    [PB_EXIT_VERDICT_NO] = {"wrong answer", "wrong-answer"},
    [PB_EXIT_TESTLIB_FORMAT] = {"wrong output format", "presentation-error"},
    [PB_EXIT_TESTLIB_FAIL] = {"FAIL", "fail"},
};

/* In ASCII, which reads alike in every encoding that a judge may assume. */
static void write_xml_text(pb_text *out, const char *text)
{
    for (size_t left = strlen(text), length; left; text += length, left -= length) {
        size_t bytes = pb_utf8_length(text, left);
        uint32_t code = bytes ? pb_character_code(text, bytes) : '?';
        length = PB_MAX(bytes, 1);
        if (code < ' ' || code == 0xFFFE || code == 0xFFFF)
            pb_text_add(out, " ");
        else if (code > '~' || strchr("&<>\"", (int)code))
            pb_text_format(out, "&#%u;", (unsigned)code);
        else
            pb_text_repeat(out, (char)code, 1);
    }
}

static bool write_testlib_report(const pb_hearing *hearing, pb_exit_status status,
                                 const char *message, pb_context *ctx)
{
    pb_text report = pb_text_empty(ctx);
    if (hearing->as_xml) {
        pb_text_format(&report,
                       "<?xml version=\"1.0\" encoding=\"windows-1251\"?><result outcome = \"%s\">",
                       TESTLIB[status].outcome);
        write_xml_text(&report, message);
        pb_text_add(&report, "</result>\n");
    } else {
        pb_text_add(&report, message);
    }
    bool ok = !report.failed &&
              pb_write_file(hearing->feedback, pb_text_string(&report), report.length, ctx);
    pb_text_clear(&report);
    return ok;
}

static void write_kattis_feedback(const pb_hearing *hearing, const char *name, const char *message,
                                  pb_context *ctx)
{
    pb_text path = pb_text_empty(ctx), line = pb_text_empty(ctx);
    size_t length = strlen(hearing->feedback);
    bool needs_slash = length && hearing->feedback[length - 1] != '/';
    pb_text_format(&path, "%s%s%s", hearing->feedback, needs_slash ? "/" : "", name);
    pb_text_format(&line, "%s\n", message);
    if (!path.failed && !line.failed)
        pb_write_file(path.bytes, line.bytes, line.length, ctx);
    pb_text_clear(&path);
    pb_text_clear(&line);
}

static const char *or_null(const char *string)
{
    return *string ? string : NULL;
}

static void write_json(pb_text *out, const pb_verdict *verdict, const char *message)
{
    pb_json json = pb_json_document(out, JSON_VERSION);
    pb_json_bool(&json, "accepted", verdict->kind == PB_VERDICT_ACCEPTED);
    pb_json_string(&json, "verdict", pb_verdict_name(verdict->kind));
    pb_json_integer(&json, "right_answers", (int64_t)verdict->answers);
    pb_json_count(&json, "case", verdict->case_number, verdict->case_number > 0);
    pb_json_count(&json, "token", verdict->token, verdict->token > 0);
    pb_json_count(&json, "line", verdict->line, verdict->line > 0);
    pb_json_string(&json, "expected", or_null(verdict->expected));
    pb_json_string(&json, "found", or_null(verdict->found));
    pb_json_string(&json, "absolute_error", or_null(verdict->absolute_error));
    pb_json_string(&json, "relative_error", or_null(verdict->relative_error));
    pb_json_string(&json, "slip", pb_slip_name(verdict->slip));
    pb_json_string(&json, "message", message);
    pb_json_end_object(&json);
}

static pb_exit_status tell_testlib(const pb_hearing *hearing, pb_verdict_kind kind,
                                   const char *message, pb_context *ctx)
{
    pb_exit_status status = kind == PB_VERDICT_ACCEPTED ? PB_EXIT_DONE
                            : kind == PB_VERDICT_WRONG  ? PB_EXIT_VERDICT_NO
                                                        : PB_EXIT_TESTLIB_FORMAT;
    if (!hearing->feedback || write_testlib_report(hearing, status, message, ctx))
        fprintf(stderr, "%s %s\n", TESTLIB[status].heading, message);
    return status;
}

pb_exit_status pb_announce_verdict(const pb_hearing *hearing, const pb_verdict *verdict,
                                   pb_context *ctx)
{
    bool accepted = verdict->kind == PB_VERDICT_ACCEPTED;
    pb_exit_status status = accepted ? PB_EXIT_DONE : PB_EXIT_VERDICT_NO;
    pb_text message = pb_text_empty(ctx), out = pb_text_empty(ctx);
    if (hearing->protocol != PB_PROTOCOL_TESTLIB)
        pb_text_format(&message, "%s: ", HEADINGS[verdict->kind]);
    pb_verdict_describe(&message, verdict);
    const char *words = pb_text_string(&message);
    if (pb_option_given(&hearing->options, PB_OPTION_JSON))
        write_json(&out, verdict, words);
    else if (hearing->protocol == PB_PROTOCOL_NONE)
        pb_text_format(&out, "%s\n", words);
    else if (hearing->protocol == PB_PROTOCOL_CMS)
        pb_text_add(&out, accepted ? "1.0\n" : "0.0\n");

    bool ok = !message.failed && pb_print(&out, ctx);
    if (ok && hearing->protocol == PB_PROTOCOL_TESTLIB) {
        status = tell_testlib(hearing, verdict->kind, words, ctx);
    } else if (ok && hearing->protocol == PB_PROTOCOL_KATTIS) {
        write_kattis_feedback(hearing, "judgemessage.txt", words, ctx);
        status = accepted ? PB_EXIT_KATTIS_YES : PB_EXIT_KATTIS_NO;
    } else if (ok && hearing->protocol == PB_PROTOCOL_CMS) {
        /* Contestants see this, so it gives no answer away. */
        fputs(accepted ? "translate:success\n" : "translate:wrong\n", stderr);
        status = PB_EXIT_DONE;
    }
    pb_text_clear(&message);
    pb_text_clear(&out);
    return status;
}

pb_exit_status pb_announce_validity(const pb_hearing *hearing, const char *fault, pb_context *ctx)
{
    pb_text out = pb_text_empty(ctx);
    if (pb_option_given(&hearing->options, PB_OPTION_JSON)) {
        pb_json json = pb_json_document(&out, JSON_VERSION);
        pb_json_bool(&json, "valid", !fault);
        pb_json_string(&json, "message", fault);
        pb_json_end_object(&json);
    } else if (!hearing->protocol) {
        pb_text_format(&out, "%s%s\n", fault ? "invalid: " : "valid", fault ? fault : "");
    }
    pb_print(&out, ctx);
    pb_text_clear(&out);
    if (fault && hearing->protocol)
        fprintf(stderr, "%s%s\n", hearing->protocol == PB_PROTOCOL_TESTLIB ? "FAIL " : "", fault);
    if (hearing->protocol == PB_PROTOCOL_KATTIS)
        return fault ? PB_EXIT_KATTIS_NO : PB_EXIT_KATTIS_YES;
    return !fault ? PB_EXIT_DONE : hearing->protocol ? PB_EXIT_TESTLIB_FAIL : PB_EXIT_VERDICT_NO;
}

void pb_announce_failure(const pb_hearing *hearing, const pb_context *ctx)
{
    if (!hearing->feedback)
        return;
    pb_context fresh; /* the other may have run out of memory or time */
    pb_context_init(&fresh, (pb_limits){.memory = UINT64_MAX});
    if (hearing->protocol == PB_PROTOCOL_TESTLIB)
        write_testlib_report(hearing, PB_EXIT_TESTLIB_FAIL, ctx->message, &fresh);
    else
        write_kattis_feedback(hearing, "judgeerror.txt", ctx->message, &fresh);
    pb_context_clear(&fresh);
}
