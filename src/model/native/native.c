#include "model/native/native.h"

#include <string.h>
#include <sys/mman.h>

#include "model/native/translator.h"
#include "number/arithmetic/arithmetics.h"

/* Code is made once the interpreter has run this long, and a little more for each instruction in
 * the program, without meeting a new form. That costs about what making the code does. */
enum { LEAST_PATIENCE = 2000, PATIENCE_PER_INSTRUCTION = 8 };

struct pb_translation {
    const pb_program *program;
    pb_scalar_sort sort;
    pb_forms *forms;   /* by register */
    uint32_t *entries; /* by instruction: where its code starts, or 0 */
    uint8_t *code;     /* or NULL */
    size_t size;
    uint64_t patience;
    pb_context *ctx;
};

struct pb_native {
    pb_translation translations[PB_SORTS_OF_ARITHMETIC];
};

static bool is_supported(void)
{
#if defined __x86_64__ && defined __LP64__ && !defined __CYGWIN__
    return __builtin_cpu_supports("popcnt");
#else
    return false;
#endif
}

static void discard_code(pb_translation *t)
{
    if (t->code) {
        munmap(t->code, t->size);
        pb_release_memory((double)t->size, t->ctx);
    }
    t->code = NULL;
    t->patience = LEAST_PATIENCE + PATIENCE_PER_INSTRUCTION * t->program->code.count;
}

bool pb_native_new(pb_native **native, const pb_program *program, pb_context *ctx)
{
    /* After a `stop` in the input, a solver could read a variable that has had no form yet. */
    const pb_tree *tree = &program->tree;
    *native = NULL;
    if (!tree->is_of_solver || tree->process->effects & PB_STOPS || !is_supported())
        return true;
    *native = PB_NEW(pb_native, 1, ctx);
    for (pb_scalar_sort sort = 0; *native && sort < PB_SORTS_OF_ARITHMETIC; sort++) {
        pb_translation *t = &(*native)->translations[sort];
        *t = (pb_translation){program, sort, PB_NEW(pb_forms, program->registers.count, ctx),
                              PB_NEW(uint32_t, program->code.count, ctx), .ctx = ctx};
        discard_code(t);
    }
    return !pb_failed(ctx);
}

void pb_native_free(pb_native *native)
{
    if (!native)
        return;
    for (pb_translation *t = native->translations;
         t < native->translations + PB_SORTS_OF_ARITHMETIC; t++) {
        discard_code(t);
        pb_free(t->forms, t->ctx);
        pb_free(t->entries, t->ctx);
    }
    pb_free(native, native->translations[0].ctx);
}

static void note(pb_translation *t, const pb_machine *m, pb_register reg)
{
    pb_forms forms = pb_forms_of(m->registers[reg]);
    if (reg && forms & ~t->forms[reg]) {
        t->forms[reg] |= forms;
        discard_code(t);
    }
}

/* Only the top-level variables are read before this machine has written them. */
pb_translation *pb_native_attach(pb_native *native, const pb_machine *m)
{
    const pb_scalar_methods *methods = m->calc.heap.scalars;
    pb_translation *t =
        &native->translations[methods == &pb_word_residue_methods  ? PB_IN_WORDS
                              : methods == &pb_double_word_methods ? PB_IN_DOUBLE_WORDS
                                                                   : PB_IN_OTHERS];
    const pb_tree *tree = &m->program->tree;
    for (size_t i = 0; i < tree->globals.count; i++)
        if (m->registers[tree->globals.items[i]->reg] != PB_UNSET)
            note(t, m, tree->globals.items[i]->reg);
    return t;
}

/* The memory is never writable and runnable at once. */
static bool install(pb_translation *t, const pb_assembler *a)
{
    t->size = pb_x86_size(a);
    if (!pb_claim_memory((double)t->size, NULL, t->ctx))
        return false;
    void *code = mmap(NULL, t->size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (code == MAP_FAILED) {
        pb_release_memory((double)t->size, t->ctx);
    } else {
        pb_x86_link(t->code = code, a);
        if (mprotect(code, t->size, PROT_READ | PROT_EXEC) != 0)
            discard_code(t);
    }
    t->patience = UINT64_MAX;
    return true;
}

bool pb_native_observe(pb_translation *t, const pb_machine *m, const pb_instruction *in)
{
    const pb_program *program = m->program;
    const pb_instruction *next = pb_next_instruction(m);
    if (in->operation == PB_OP_CALL && m->next == program->routines.items[in->detail].entry) {
        const pb_routine *routine = &program->routines.items[in->detail];
        for (size_t i = 0; i < pb_parameter_count(routine); i++)
            note(t, m, routine->first + (pb_register)i);
    } else {
        note(t, m, in->operation == PB_OP_RETURN ? next[-1].out : in->out);
    }
    if (t->code || --t->patience)
        return true;
    pb_assembler a = {.ctx = t->ctx};
    bool ok = pb_translate(&a, t->entries, program, t->forms, t->sort) && install(t, &a);
    pb_assembler_clear(&a);
    return ok;
}

void pb_native_run(pb_translation *t, pb_machine *m)
{
    if (!t->code || !t->entries[m->next])
        return;
    const pb_arithmetic *a = m->calc.arithmetic;
    pb_native_entry *enter = (pb_native_entry *)(uintptr_t)(t->code + PB_ENTRY_OFFSET);
    enter(m, t->code + t->entries[m->next], m->calc.steps - m->next, (uint64_t)a->modulus,
          a->reciprocal);
}
