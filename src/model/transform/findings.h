/* Which reductions were used on a case, and which nearly applied. This is for `explain`. */
#ifndef PB_MODEL_FINDINGS_H
#define PB_MODEL_FINDINGS_H

#include "model/run/machine.h"

typedef enum {
    PB_REDUCTION_SLICE,
    PB_REDUCTION_TERMS,
    PB_REDUCTION_PARTS,
    PB_REDUCTION_GROUPS,
    PB_REDUCTION_URN,
    PB_REDUCTION_SHUFFLE,
    PB_REDUCTION_WEIGHTS,
    PB_REDUCTION_JOIN,
    PB_REDUCTION_FOLD,
    PB_REDUCTION_POOL,
    PB_REDUCTION_SYMMETRY,
    PB_REDUCTION_POWER,
    PB_REDUCTION_TOTAL,
    PB_REDUCTION_COUNTDOWN,
    PB_REDUCTION_CAP,
    PB_REDUCTION_WALK,
    PB_REDUCTIONS
} pb_reduction;

typedef struct {
    pb_reduction reduction;
    const pb_node *origin;
    const pb_node *obstacle; /* NULL if the reduction was used */
} pb_finding;

enum { PB_MOST_FINDINGS = 48, PB_MOST_FINDINGS_OF_A_KIND = 4 };

/* All zeros is an empty list. */
typedef struct {
    pb_finding items[PB_MOST_FINDINGS];
    size_t count;
} pb_findings;

/* These leave out what is listed already, and what there is no room for. A use takes the place of
 * an obstacle to it. */
void pb_note_finding(pb_findings *findings, pb_reduction reduction, const pb_node *node,
                     const pb_node *obstacle);
void pb_add_findings(pb_findings *findings, const pb_findings *others, bool uses_too);

/* Notes the draws whose outcomes the machine and its children have grouped. */
void pb_note_groups(pb_findings *findings, const pb_machine *m);
void pb_note_blocked_labels(pb_findings *findings, const pb_program *program);

bool pb_was_used(const pb_findings *findings, pb_reduction reduction);

/* One word, and what it stands for. */
const char *pb_reduction_name(pb_reduction reduction);
const char *pb_reduction_summary(pb_reduction reduction);

/* What an obstacle to it does. */
const char *pb_obstacle_summary(pb_reduction reduction);

static inline const pb_node *pb_next_origin(const pb_machine *m)
{
    return m->program->origins.items[m->next];
}

static inline const pb_node *pb_place_origin(const pb_program *program, uint32_t place)
{
    return program->origins.items[program->places.items[place].instruction];
}

static inline size_t pb_finding_line(const pb_program *program, const pb_node *node)
{
    return pb_script_line(&program->tree.script, node->span);
}

#endif
