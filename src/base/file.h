/* Reading files, and writing files that appear complete or not at all. A file that cannot be
 * read or written is PB_BAD_CALL. */
#ifndef PB_BASE_FILE_H
#define PB_BASE_FILE_H

#include <iconv.h>
#include <stdio.h>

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

/* What a byte-order mark says. Text without one is UTF-8. */
typedef struct {
    const char *name;
    size_t mark_length;
    bool is_utf16;
} pb_encoding;

pb_encoding pb_marked_encoding(const char *bytes, size_t length);

/* To UTF-8. */
bool pb_open_converter(iconv_t *converter, pb_encoding encoding, pb_context *ctx);

/* Makes UTF-8 of a file as an editor saved it: drops a byte-order mark, converts UTF-16 that
 * starts with one, and ends a line at a lone '\r'. Broken UTF-16 is PB_BAD_INPUT. */
bool pb_decode_text(pb_text *text, pb_context *ctx);

/* The same, with the file's name in the message. */
bool pb_decode_file(pb_text *text, const char *name, pb_context *ctx);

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
