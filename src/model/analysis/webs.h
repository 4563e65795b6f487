/* A *web* is the registers among which numbers are passed on unchanged: by moves, into and out of
 * arrays, and as arguments. An analysis names the further instructions that it allows, and learns
 * which webs nothing else touches after the first draw. Queries count too. */
#ifndef PB_MODEL_WEBS_H
#define PB_MODEL_WEBS_H

#include "model/compile/program.h"

enum { PB_SLOT_OUT = 1, PB_SLOT_X = 2, PB_SLOT_Y = 4, PB_SLOT_LIST = 8 };

/* Two sets of an instruction's slots. The registers in the others are *spoilt*, with their webs. */
typedef struct {
    unsigned joined; /* are in one web */
    unsigned free;
} pb_web_use;

typedef struct pb_webs {
    const pb_program *program;
    bool *counts;      /* by instruction: it may run after a draw, and is no copy of another */
    bool *is_written;  /* by register: by such an instruction, or as a parameter */
    uint32_t *writers; /* by register: 1 more than its only writer of all; 0 or UINT32_MAX */
    pb_register *parents;
    uint32_t *spoilers; /* by root: 1 more than the only instruction that spoils it; likewise */
} pb_webs;

typedef pb_web_use pb_web_rule(const pb_webs *w, const pb_instruction *in, const void *data);

/* `late` is from pb_find_late_instructions. Clear the webs even if this fails. */
bool pb_find_webs(pb_webs *w, const pb_program *program, const bool *late, pb_web_rule *rule,
                  const void *data, pb_context *ctx);
void pb_webs_clear(pb_webs *w, pb_context *ctx);

/* What a rule gives for an instruction of which it knows nothing more. */
pb_web_use pb_plain_web_use(const pb_instruction *in);

/* A constant, or a register that keeps its value from the first draw on. It is in no web. */
static inline bool pb_is_steady(const pb_webs *w, pb_register reg)
{
    return reg <= 0 || (!w->is_written[reg] && !w->program->registers.items[reg].varies);
}

/* The only instruction that writes the register, or NULL. */
const pb_instruction *pb_only_writer(const pb_webs *w, pb_register reg);

/* One register that stands for the web; 0 if that is spoilt, or the register is steady. */
pb_register pb_web_of(const pb_webs *w, pb_register reg);

/* The same whether or not the web is spoilt. */
pb_register pb_web_root(const pb_webs *w, pb_register reg);

/* The instruction that alone spoils the register's web, or NULL. */
const pb_instruction *pb_only_spoiler(const pb_webs *w, pb_register reg);

/* Calls `visit` on each register in these slots. */
typedef void pb_slot_visitor(void *data, pb_register reg);
void pb_visit_slots(const pb_program *program, const pb_instruction *in, unsigned slots,
                    pb_slot_visitor *visit, void *data);

#endif
