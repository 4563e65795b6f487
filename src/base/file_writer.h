/* Writing files that appear complete or not at all. One that cannot be written is PB_BAD_CALL. */
#ifndef PB_BASE_FILE_WRITER_H
#define PB_BASE_FILE_WRITER_H

#include <stdio.h>

#include "base/file.h"

/* Writes to a hidden file, which takes the place of `path` when it is committed. A device or a pipe
 * cannot be replaced, and is written directly. */
typedef struct {
    FILE *stream;
    pb_text path;
    pb_text draft; /* the hidden file's name, while it has one */
    bool direct;
} pb_file_writer;

/* After a success, exactly one of commit and discard must follow. */
bool pb_file_create(pb_file_writer *writer, const char *path, pb_context *ctx);
bool pb_file_write(pb_file_writer *writer, const char *bytes, size_t count, pb_context *ctx);
bool pb_file_commit(pb_file_writer *writer, pb_context *ctx);
void pb_file_discard(pb_file_writer *writer);

/* Create, write and commit in one. */
bool pb_write_file(const char *path, const char *bytes, size_t count, pb_context *ctx);

#endif
