/* Control flow. */
#include "model/compile/compiler.h"

/* A function that draws has places of its own. */
static bool draws_directly(const pb_node *node)
{
    if (!node || !(node->effects & PB_BRANCHES) || node->kind == PB_NODE_BLOCK)
        return false;
    for (size_t i = 0; i < node->count; i++)
        if (!(node->kind == PB_NODE_IF && i > 0) && draws_directly(node->child[i]))
            return true;
    return node->builtin && node->builtin->effects & PB_BRANCHES;
}

static void mark_place(pb_compiler *c, const pb_node *statement)
{
    if (draws_directly(statement))
        pb_emit(c, statement, (pb_instruction){.operation = PB_OP_PLACE});
}

static void compile_body(pb_compiler *c, pb_loop *loop, const pb_node *body)
{
    pb_loop *outer = c->loop;
    c->loop = loop;
    pb_compile_statement(c, body);
    c->loop = outer;
    pb_end_loop(c, loop);
}

static void compile_loop(pb_compiler *c, const pb_node *node)
{
    const pb_node *head = node->child[0];
    pb_loop loop = {.node = node, .top = pb_here(c), .step.operation = PB_OP_LOOP};
    mark_place(c, node);
    if (node->kind == PB_NODE_FOR) {
        pb_begin_each(c, &loop, node, head->child[0]);
        pb_name_item(c, head, loop.item);
    } else if (node->kind == PB_NODE_REPEAT) {
        pb_begin_repeat(c, &loop, node, pb_compile_value(c, head));
    } else if (head) {
        pb_compile_branch(c, head, false, &loop.exit);
    }
    compile_body(c, &loop, node->child[1]);
}

static void compile_if(pb_compiler *c, const pb_node *node)
{
    pb_label otherwise = {0}, done = {0};
    pb_compile_branch(c, node->child[0], false, &otherwise);
    pb_compile_statement(c, node->child[1]);
    if (node->child[2])
        pb_emit_goto(c, node, &done);
    pb_bind(c, &otherwise);
    if (node->child[2])
        pb_compile_statement(c, node->child[2]);
    pb_bind(c, &done);
}

static bool demands_graph(const pb_node *claim)
{
    return claim->kind == PB_NODE_AND
               ? demands_graph(claim->child[0]) || demands_graph(claim->child[1])
               : pb_tests_graph(claim);
}

/* A test of a graph gets a check of its own, which can then say what is wrong with the graph. */
static void compile_guard(pb_compiler *c, const pb_node *claim, pb_instruction on_failure)
{
    if (claim->kind == PB_NODE_AND && demands_graph(claim)) {
        compile_guard(c, claim->child[0], on_failure);
        compile_guard(c, claim->child[1], on_failure);
        return;
    }
    pb_label holds = {0};
    pb_compile_branch(c, claim, true, &holds);
    pb_emit(c, claim, on_failure);
    pb_bind(c, &holds);
}

static void compile_simple(pb_compiler *c, const pb_node *node)
{
    switch (node->kind) {
    case PB_NODE_DECLARE:
        pb_compile_declaration(c, node);
        break;
    case PB_NODE_ASSIGN:
        pb_compile_assignment(c, node);
        break;
    case PB_NODE_UPDATE:
        pb_compile_update(c, node);
        break;
    case PB_NODE_EVALUATE:
        if (node->child[0]->kind == PB_NODE_CALL)
            pb_compile_call(c, node->child[0], false);
        else
            pb_compile_value(c, node->child[0]);
        break;
    case PB_NODE_IF:
        compile_if(c, node);
        break;
    case PB_NODE_BREAK:
        pb_emit_goto(c, node, &c->loop->exit);
        break;
    case PB_NODE_CONTINUE:
        pb_emit_goto(c, node, &c->loop->next);
        break;
    case PB_NODE_STOP:
        pb_emit_goto(c, node, &c->stop);
        break;
    case PB_NODE_RETURN:
        pb_compile_return(c, node);
        break;
    case PB_NODE_ASSERT:
        compile_guard(c, node->child[0],
                      (pb_instruction){.operation = PB_OP_CHECK, .detail = PB_CHECK_ASSERTION});
        break;
    case PB_NODE_REQUIRE:
        compile_guard(c, node->child[0],
                      (pb_instruction){.operation = PB_OP_CHECK, .detail = PB_CHECK_REQUIREMENT});
        break;
    case PB_NODE_OBSERVE:
        compile_guard(c, node->child[0], (pb_instruction){.operation = PB_OP_DISCARD});
        break;
    case PB_NODE_PRINT:
        pb_emit(
            c, node,
            (pb_instruction){.operation = PB_OP_PRINT, .list = pb_compile_operands(c, node, 0)});
        break;
    default:
        pb_compile_read(c, node);
    }
}

void pb_compile_statement(pb_compiler *c, const pb_node *node)
{
    if (node->kind == PB_NODE_BLOCK || node->kind == PB_NODE_VAR) {
        for (size_t i = 0; i < node->count && !pb_failed(c->ctx); i++)
            pb_compile_statement(c, node->child[i]);
    } else if (node->kind == PB_NODE_WHILE || node->kind == PB_NODE_REPEAT ||
               node->kind == PB_NODE_FOR) {
        compile_loop(c, node);
    } else if (node->kind != PB_NODE_FUNCTION) {
        mark_place(c, node);
        compile_simple(c, node);
    }
}
