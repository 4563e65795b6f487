// Finds the answers in the jury's file, by the shape of what the model prints. Its other numbers,
// such as the 7 of "Case #7:", are text.
#pragma once

#include <vector>

#include "numeral.hpp"

namespace probity {

// A space in its text stands for any white space.
struct Shape {
    enum Kind { TEXT, ANSWER, INTEGER, LETTER, PAD, FILLED_PAD, ROW, EITHER, MANY, FEW } kind;
    std::string text;
    std::vector<Shape> parts;

    Shape(const char *text) : kind(TEXT), text(text) {}
    Shape(Kind kind, std::initializer_list<Shape> parts = {}) : kind(kind), parts(parts) {}

    bool has_answer() const
    {
        return kind == ANSWER || std::any_of(parts.begin(), parts.end(),
                                             [](const Shape &part) { return part.has_answer(); });
    }
};

inline Shape row(std::initializer_list<Shape> parts) { return {Shape::ROW, parts}; }
inline Shape maybe(std::initializer_list<Shape> parts) { return {Shape::EITHER, {row(parts), ""}}; }

// What may be text is text, so that a -1 for "impossible" gets no tolerance.
inline Shape either(std::initializer_list<Shape> parts)
{
    Shape shape(Shape::EITHER, parts);
    std::stable_partition(shape.parts.begin(), shape.parts.end(),
                          [](const Shape &part) { return !part.has_answer(); });
    return shape;
}

// Any number of times: as often as possible, or as seldom.
inline Shape many(std::initializer_list<Shape> parts) { return {Shape::MANY, parts}; }
inline Shape few(std::initializer_list<Shape> parts) { return {Shape::FEW, parts}; }

// A letter is any byte but a space.
inline const Shape ANSWER = Shape::ANSWER, INTEGER = Shape::INTEGER, LETTER = Shape::LETTER;

// The spaces that fill an answer's field, if its digits leave any.
inline const Shape PAD = either({Shape::PAD, Shape::FILLED_PAD});

// A plain integer whose value is known.
inline Shape integer(const char *digits)
{
    Shape shape = INTEGER;
    shape.text = digits;
    return shape;
}

// An ANSWER, a PAD or an INTEGER that is spelled as a decimal.
struct Mark {
    Shape::Kind kind;
    size_t start, end;
};

// Searches depth first, and takes no fork twice at one place of the text.
class Matcher {
public:
    explicit Matcher(const Shape &shape) : entry(compile(shape, DONE)) {}

    // Each token of the text has one space after it, and an answer is in one of the `notations`.
    // A strict match wants plain integers in their plain spelling.
    bool match(std::string_view text, int notations, bool is_strict, bool needs_point)
    {
        std::vector<std::vector<bool>> visited(steps.size());
        std::vector<Thread> waiting = {{entry, 0, 0, text.size()}};
        while (!waiting.empty()) {
            Thread t = waiting.back();
            waiting.pop_back();
            marks.resize(t.marks);
            for (; t.step != DONE; t.step = steps[t.step].next, t.longest = text.size()) {
                const Step &step = steps[t.step];
                if (step.kind == Shape::EITHER) {
                    visited[t.step].resize(text.size() + 1);
                    if (visited[t.step][t.at])
                        break;
                    visited[t.step][t.at] = true;
                    waiting.push_back({step.other, t.at, marks.size(), text.size()});
                } else if (step.kind == Shape::ANSWER || step.kind == Shape::INTEGER) {
                    bool is_answer = step.kind == Shape::ANSWER;
                    std::string_view rest = text.substr(t.at, t.longest);
                    Numeral number(rest, is_answer || !is_strict ? notations : 0);
                    if (!number.length ||
                        (is_answer && needs_point && !shows_point(rest.substr(0, number.length))))
                        break;
                    if (!ends_token(step.next))
                        waiting.push_back({t.step, t.at, marks.size(), number.length - 1});
                    if (!take_number(step, number, t.at))
                        break;
                } else if (!take_byte(step, text, t.at)) {
                    break;
                }
            }
            if (t.step == DONE && t.at == text.size())
                return true;
        }
        return false;
    }

    std::vector<Mark> marks;

private:
    static constexpr size_t DONE = size_t(-1);

    struct Step {
        Shape::Kind kind; // a TEXT is one byte, and an EITHER forks
        size_t next, other = DONE;
        std::string text = "";
    };

    struct Thread {
        size_t step, at, marks, longest;
    };

    std::vector<Step> steps;
    size_t entry;

    size_t add(Step step) { return steps.push_back(step), steps.size() - 1; }

    size_t compile_row(const Shape &shape, size_t next)
    {
        for (size_t i = shape.parts.size(); i-- > 0;)
            next = compile(shape.parts[i], next);
        for (size_t i = shape.text.size(); i-- > 0;)
            next = add({Shape::TEXT, next, DONE, shape.text.substr(i, 1)});
        return next;
    }

    // Returns the first of the steps that lead through the shape to `next`.
    size_t compile(const Shape &shape, size_t next)
    {
        if (shape.kind == Shape::TEXT || shape.kind == Shape::ROW)
            return compile_row(shape, next);
        if (shape.kind == Shape::EITHER) {
            size_t first = compile(shape.parts.back(), next);
            for (size_t i = shape.parts.size() - 1; i-- > 0;)
                first = add({Shape::EITHER, compile(shape.parts[i], next), first});
            return first;
        }
        if (shape.kind != Shape::MANY && shape.kind != Shape::FEW)
            return add({shape.kind, next, DONE, shape.text});
        size_t fork = add({Shape::EITHER, next, next}), body = compile_row(shape, fork);
        (shape.kind == Shape::MANY ? steps[fork].next : steps[fork].other) = body;
        return fork;
    }

    bool ends_token(size_t step) const { return step == DONE || steps[step].text == " "; }

    static bool shows_point(std::string_view number)
    {
        size_t point = number.find('.');
        return point != number.npos && is_digit(byte_at(number, point - 1)) &&
               is_digit(byte_at(number, point + 1));
    }

    // A fraction is an answer even where the model's text promised an integer.
    bool take_number(const Step &step, const Numeral &number, size_t &at)
    {
        bool is_answer = step.kind == Shape::ANSWER || !number.is_integer();
        if (is_answer || number.notation != Numeral::INTEGER)
            marks.push_back({is_answer ? Shape::ANSWER : Shape::INTEGER, at, at + number.length});
        at += number.length;
        return step.text.empty() || number == Numeral(step.text);
    }

    bool take_byte(const Step &step, std::string_view text, size_t &at)
    {
        if (step.kind == Shape::PAD || step.kind == Shape::FILLED_PAD) {
            marks.push_back({Shape::PAD, at, at + (step.kind == Shape::FILLED_PAD)});
            return step.kind == Shape::PAD || byte_at(text, at++) == ' ';
        }
        if (step.text == " " && (at == 0 || text[at - 1] == ' '))
            return true;
        if (at == text.size())
            return false;
        char byte = text[at++];
        return step.kind == Shape::LETTER ? byte != ' ' : byte == step.text[0];
    }
};

} // namespace probity
