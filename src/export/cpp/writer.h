/* Turns the relevant part of a process into C++ over the values of runtime/value.hpp. A refusal is
 * recorded in the context, and the text is then of no use. */
#ifndef PB_EXPORT_CPP_WRITER_H
#define PB_EXPORT_CPP_WRITER_H

#include "export/relevance.h"
#include "export/source.h"
#include "model/compile/program.h"

/* What makes the order of evaluation matter, which C++ leaves open among operands. */
enum { PB_ORDERED_EFFECTS = PB_WRITES | PB_READS_INPUT | PB_STOPS | PB_OBSERVES };

/* An expression that has been evaluated into a constant already. */
typedef struct {
    const pb_node *node;
    unsigned number;
} pb_held_node;

/* What the program has for a READ_ITEM. A function that is written out may give it several. */
typedef struct {
    const pb_read_item *item;
    bool has_copies;
} pb_item_entry;

typedef struct {
    const pb_program *program;
    const pb_script *script;
    pb_relevance relevance;
    pb_item_entry *items; /* by where they start in the text */
    bool has_literals;
    pb_text *out;
    int depth;
    unsigned temporaries;
    PB_VECTOR(pb_held_node) held;
    bool uses_numbers, uses_sequences, uses_graphs; /* of the runtime's headers */
    pb_context *ctx;
} pb_cpp_writer;

/* names.c */
void pb_cpp_variable(pb_cpp_writer *w, const pb_symbol *symbol);
void pb_cpp_function_name(pb_cpp_writer *w, const pb_function *function);

/* Whether every path through the function returns a value. */
bool pb_always_returns(const pb_function *function);

/* expressions.c. A pattern is C++ with places for the further arguments:
 *
 *   $e  a node, as a value      $o  the same, bracketed if an operator could split it
 *   $c  a node, as a condition  $i  a node, as what `for` can go through
 *   $t  a node's source, as a string
 *   $s  a string                $u  an unsigned
 *
 * A newline indents. One after `{` goes deeper, and one before `}` comes back. */
void pb_cpp(pb_cpp_writer *w, const char *pattern, ...);

/* Writes the operation on operands that may be evaluated in any order. `right` may be NULL. */
void pb_cpp_operation(pb_cpp_writer *w, pb_operation operation, const pb_node *left,
                      const pb_node *right);

/* Writes statements that evaluate the node now. It then stands for that value, until `held` is cut
 * back. */
void pb_cpp_hold(pb_cpp_writer *w, const pb_node *node);

/* Opens the block of the loop. */
void pb_cpp_each(pb_cpp_writer *w, const pb_node *each);

/* A variable or an element, to be written. A BINDING that is not at the top level is declared. */
void pb_cpp_target(pb_cpp_writer *w, const pb_node *target);

void pb_cpp_refuse(pb_cpp_writer *w, const pb_node *node, const char *what);

/* calls.c */
void pb_cpp_call(pb_cpp_writer *w, const pb_node *call, bool needs_value);
void pb_cpp_list(pb_cpp_writer *w, const pb_node *generator);

/* statements.c. These write only what is relevant, each statement on a new line. */
void pb_cpp_statement(pb_cpp_writer *w, const pb_node *statement);

/* reads.c: a READ or a READ_FOR. */
void pb_cpp_read(pb_cpp_writer *w, const pb_node *read);

#endif
