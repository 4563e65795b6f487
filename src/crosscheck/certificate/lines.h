/* The lines of a certificate, on their way to its file. A failure stays in the context. */
#ifndef PB_CERTIFICATE_LINES_H
#define PB_CERTIFICATE_LINES_H

#include "base/file_writer.h"
#include "crosscheck/case.h"

typedef struct {
    pb_file_writer *file;
    pb_text text;
} pb_lines;

/* These start with a space. */
void pb_put_number(pb_lines *lines, const fmpq_t number);
void pb_put_text(pb_lines *lines, const char *bytes, size_t count);

bool pb_end_line(pb_lines *lines);

/* A line under the keyword for each line of the text. */
bool pb_put_text_lines(pb_lines *lines, const char *keyword, const char *bytes, size_t count);

/* answers.c. The `term`, `answer` and `output` lines of a case. */
bool pb_put_answers(pb_lines *lines, const pb_printout *printout, const pb_checked_case *checked);

#endif
