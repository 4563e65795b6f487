/* Reading files. A file that cannot be read is PB_BAD_CALL. */
#ifndef PB_BASE_FILE_H
#define PB_BASE_FILE_H

#include "base/text.h"

/* Appends the file's bytes as they are. The path "-" is standard input. */
bool pb_read_file(pb_text *text, const char *path, pb_context *ctx);

/* Stops once the text has `enough` bytes, or somewhat more. */
bool pb_read_file_start(pb_text *text, const char *path, size_t enough, pb_context *ctx);

/* A file read a piece at a time. All zeros is a closed reader. */
typedef struct {
    const char *name;
    int descriptor;
    bool owns_descriptor;
} pb_file_reader;

bool pb_file_open(pb_file_reader *reader, const char *path, pb_context *ctx);
void pb_file_close(pb_file_reader *reader);

/* Appends nothing only at the end of the file. */
bool pb_file_read(pb_text *text, pb_file_reader *reader, pb_context *ctx);

/* Whether `path`, which may be NULL, is "-". */
bool pb_is_standard_input(const char *path);

/* What messages call the file at `path`. */
const char *pb_file_name(const char *path);

/* Whether both paths lead to one regular file. */
bool pb_same_file(const char *path, const char *other);

/* Fails with "cannot VERB PATH: " and the reason for an errno, and returns false. */
bool pb_refuse_file(const char *verb, const char *path, int error, pb_context *ctx);

#endif
