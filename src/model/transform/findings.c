#include "model/transform/findings.h"

static const struct {
    const char *name, *summary, *obstacle;
} WORDS[PB_REDUCTIONS] = {
    [PB_REDUCTION_SLICE] = {"slice",
                            .summary = "the query is given only the draws that it depends on"},
    [PB_REDUCTION_TERMS] = {"terms", .summary = "each term of the sum is averaged by itself"},
    [PB_REDUCTION_PARTS] = {"parts",
                            .summary = "an independent part becomes one draw from its law"},
    [PB_REDUCTION_GROUPS] = {"groups", "outcomes that the code does not tell apart become one",
                             "does more with the result than compare it for equality"},
    [PB_REDUCTION_URN] = {"urn",
                          .summary = "items that the code does not tell apart are only counted"},
    [PB_REDUCTION_SHUFFLE] = {"shuffle", .summary = "items that nothing looks at are not dealt"},
    [PB_REDUCTION_JOIN] = {"join", .summary = "draws that are only added or compared become one"},
    [PB_REDUCTION_WEIGHTS] = {"weights",
                              .summary = "the draw's weights are found in the asked arithmetic"},
    [PB_REDUCTION_FOLD] = {"fold", .summary = "stored draws are used up as they are made"},
    [PB_REDUCTION_POOL] = {"pool", "the sorted pool is drawn face by face, as counts",
                           "uses the list or one of its items in another way than by rank"},
    [PB_REDUCTION_SYMMETRY] = {"symmetry", "interchangeable cells are only counted",
                               "tells the cells apart"},
    [PB_REDUCTION_POWER] = {"power", "one turn of the loop is explored, and then repeated",
                            "tells the turns apart"},
    [PB_REDUCTION_COUNTDOWN] = {"countdown",
                                .summary = "runs with as many turns left are followed as one"},
    [PB_REDUCTION_TOTAL] = {"total", .summary = "a loop that only adds becomes one draw"},
    [PB_REDUCTION_CAP] =
        {"cap", "a count stops above all that it is compared with",
         "does more with the count than raise it and compare it with fixed integers"},
    [PB_REDUCTION_WALK] = {"walk",
                           .summary = "far from its borders, the walk takes many turns at once"},
};

const char *pb_reduction_name(pb_reduction reduction)
{
    return WORDS[reduction].name;
}

const char *pb_reduction_summary(pb_reduction reduction)
{
    return WORDS[reduction].summary;
}

const char *pb_obstacle_summary(pb_reduction reduction)
{
    return WORDS[reduction].obstacle;
}

void pb_note_finding(pb_findings *findings, pb_reduction reduction, const pb_node *node,
                     const pb_node *obstacle)
{
    size_t alike = 0;
    for (pb_finding *known = findings->items; known < findings->items + findings->count; known++) {
        alike += known->reduction == reduction;
        if (known->reduction == reduction && known->origin == node) {
            known->obstacle = obstacle ? known->obstacle : NULL;
            return;
        }
    }
    if (alike < PB_MOST_FINDINGS_OF_A_KIND && findings->count < PB_MOST_FINDINGS)
        findings->items[findings->count++] = (pb_finding){reduction, node, obstacle};
}

void pb_add_findings(pb_findings *findings, const pb_findings *others, bool uses_too)
{
    for (const pb_finding *other = others->items; other < others->items + others->count; other++)
        if (uses_too || other->obstacle)
            pb_note_finding(findings, other->reduction, other->origin, other->obstacle);
}

bool pb_was_used(const pb_findings *findings, pb_reduction reduction)
{
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].reduction == reduction && !findings->items[i].obstacle)
            return true;
    return false;
}

void pb_note_groups(pb_findings *findings, const pb_machine *m)
{
    for (size_t at = 0; m->grouped && at < m->program->end; at++)
        if (m->grouped[at])
            pb_note_finding(findings, PB_REDUCTION_GROUPS, m->program->origins.items[at], NULL);
}

void pb_note_blocked_labels(pb_findings *findings, const pb_program *program)
{
    for (uint32_t place = PB_FIRST_PLACE; place < program->places.count; place++) {
        uint32_t obstacle = program->places.items[place].label_obstacle;
        if (obstacle)
            pb_note_finding(findings, PB_REDUCTION_GROUPS, pb_place_origin(program, place),
                            program->origins.items[obstacle]);
    }
}
