#include "cli/help.h"

#include <string.h>

enum { LABEL_WIDTH = 20 };

static const char PROBLEMS[] =
    "PROBLEM is the path of a model (any name with a '/' or a '.' in it) or a built-in:\n"
    "  duel      max1 hp1 max2 hp2            does fighter 1 outlast fighter 2?\n"
    "  frenzy    n, then n of attack health   does each minion survive?\n"
    "  race      W x y A B                    does player 1 reach W first?\n"
    "INPUT is a file. Without it, or as '-', it is standard input; -i TEXT gives it inline.\n";

static const char EXIT_STATUS[] = "Exit status:\n"
                                  "  0  done, accepted or verified\n"
                                  "  1  the verdict is no\n"
                                  "  2  the call, the model or the input is wrong\n"
                                  "  3  a limit was reached\n"
                                  "  4  probity found a bug in itself\n";

static void write_indented(pb_text *out, const char *lines, size_t most_lines)
{
    for (; *lines && most_lines > 0; most_lines--) {
        size_t length = strcspn(lines, "\n");
        pb_text_format(out, "  %.*s\n", (int)length, lines);
        lines += length + (lines[length] == '\n');
    }
}

static void write_option(pb_text *out, const pb_option_row *row)
{
    char label[64];
    snprintf(label, sizeof label, "%s%s%s %s", row->short_name ? row->short_name : "",
             row->short_name ? ", " : "", row->name, row->value ? row->value : "");
    pb_text_format(out, "  %-*s %s\n", LABEL_WIDTH, label, row->help);
}

static void write_overview(pb_text *out)
{
    pb_text_add(out, "probity computes the probabilities of discrete random processes exactly.\n\n"
                     "usage: probity COMMAND [ARGUMENT...] [OPTION...]\n\nCommands:\n");
    for (const pb_command *const *row = pb_commands; *row; row++)
        pb_text_format(out, "  %-9s %s\n", (*row)->name, (*row)->summary);
    pb_text_format(out, "\n%s\nExamples:\n", PROBLEMS);
    for (const pb_command *const *row = pb_commands; *row; row++)
        write_indented(out, (*row)->examples, 1);
    pb_text_format(out, "\n%s\n", EXIT_STATUS);
    pb_text_add(out, "'probity COMMAND --help' lists a command's options; 'probity --version' "
                     "prints the version.\n");
}

static void write_command_help(pb_text *out, const pb_command *command)
{
    pb_text_format(out, "usage: probity %s %s [OPTION...]\n\n%s\n", command->name,
                   command->operands, command->description);
    if (pb_option_in(PB_OPTION_INPUT, command->options))
        pb_text_format(out, "%s\n", PROBLEMS);
    pb_text_add(out, "Options:\n");
    for (pb_option option = 0; option < PB_OPTION_KINDS; option++) {
        if (pb_option_in(option, command->options | PB_TAKES(HELP)))
            write_option(out, &pb_option_table[option]);
    }
    pb_text_add(out, "\nExamples:\n");
    write_indented(out, command->examples, SIZE_MAX);
}

void pb_write_help(pb_text *out, const pb_command *command)
{
    if (command)
        write_command_help(out, command);
    else
        write_overview(out);
}

void pb_write_version(pb_text *out)
{
    pb_text_format(out, "%s\nGMP %s, MPFR %s, FLINT %s", PACKAGE_STRING, gmp_version,
                   mpfr_get_version(), flint_version);
#if __FLINT_VERSION < 3
    pb_text_format(out, ", Arb %s", arb_version);
#endif
    pb_text_add(out, "\n");
}
