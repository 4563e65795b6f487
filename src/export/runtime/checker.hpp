// Judges an output against the jury's, token by token and without rounding.
#pragma once

#include <cstdlib>
#include <optional>

#include "shape.hpp"

namespace probity {

enum Form { RESIDUES, FRACTIONS, DECIMALS, DOUBLES };

struct Format {
    Form form;
    const char *absolute, *relative; // an error within either passes; "" is no tolerance
};

// The problem's own part, which ends the file.
namespace problem {
extern const Format FORMAT;
Shape output();
} // namespace problem

struct Verdict {
    enum Kind { ACCEPTED, WRONG, MALFORMED } kind;
    std::string message;
};

// A typeset minus sign or en dash counts as '-'.
struct Tokens {
    std::string_view text = {}, gap = {};
    std::string token = {};
    size_t at = 0;

    bool next()
    {
        size_t start = at;
        while (size_t length = space_at(text, at))
            at += length;
        gap = text.substr(start, at - start);
        token.clear();
        while (at < text.size() && !space_at(text, at)) {
            size_t minus =
                text[at] & 0x80 ? length_of_any(text, at, {"\xE2\x88\x92", "\xE2\x80\x93"}) : 0;
            token += minus ? '-' : text[at];
            at += minus ? minus : 1;
        }
        return !token.empty();
    }
};

// The time grows with the numeral's digits, but not with its exponent.
inline int compare(const Numeral &numeral, const Fraction &bound)
{
    if (numeral.sign != bound.top.sign() || !numeral.sign)
        return (numeral.sign > bound.top.sign()) - (numeral.sign < bound.top.sign());
    if (numeral.notation == Numeral::FRACTION)
        return compare(numeral.value(), bound);
    if (numeral.magnitude > bound.top.most_digits() + 1)
        return numeral.sign;
    if (numeral.magnitude < -bound.bottom.most_digits())
        return -numeral.sign;
    return compare(numeral.value(), bound);
}

class Checker {
public:
    bool any_case = false, exact_spacing = false;
    std::optional<Fraction> absolute, relative;

    Checker()
    {
        if (*problem::FORMAT.absolute)
            absolute = parse_number(problem::FORMAT.absolute);
        if (*problem::FORMAT.relative)
            relative = parse_number(problem::FORMAT.relative);
    }

    Verdict judge(std::string_view jury_text, std::string_view output_text)
    {
        jury = {jury_text}, output = {output_text};
        find_marks();
        for (size_t count = 1;; count++) {
            bool is_expected = next_expected();
            Verdict verdict = output.next() == is_expected ? match_token() : malformed("");
            if (verdict.kind)
                return {verdict.kind, "token " + std::to_string(count) + ": expected " +
                                          named(expected) + ", found " + named(output.token) +
                                          (verdict.message.empty() ? "" : "; " + verdict.message)};
            if (!is_expected)
                return {Verdict::ACCEPTED,
                        std::to_string(answers) + (answers == 1 ? " answer" : " answers")};
        }
    }

private:
    const Form form = problem::FORMAT.form;
    Tokens jury, output;
    std::vector<Mark> marks; // in the jury's tokens, with one space after each
    size_t next_mark = 0, next_start = 0, answers = 0;
    std::string expected, expected_gap; // a token, less the spaces of its fields
    std::vector<Mark> inside;           // its marks

    static Verdict wrong(const char *why) { return {Verdict::WRONG, why}; }
    static Verdict malformed(const char *why) { return {Verdict::MALFORMED, why}; }

    static std::string named(const std::string &token)
    {
        return token.empty() ? "the end of the output" : shown(token);
    }

    bool has_tolerance() const { return form != RESIDUES && (absolute || relative); }
    bool takes_decimals() const { return has_tolerance() || form == DECIMALS || form == DOUBLES; }

    int notations() const
    {
        return (takes_decimals() ? Numeral::DECIMAL : 0) |
               (form == FRACTIONS ? Numeral::FRACTION : 0);
    }

    // A file that a solution has written may spell an answer as 1, and a plain integer as 1.000.
    void find_marks()
    {
        std::string text;
        for (Tokens tokens = jury; tokens.next();)
            text += tokens.token + " ";
        Matcher matcher(problem::output());
        if (!(takes_decimals() && matcher.match(text, notations(), true, true)) &&
            !matcher.match(text, notations(), true, false) &&
            !matcher.match(text, notations(), false, false))
            throw Fault("the jury's answer is not of the shape that the model prints");
        marks = std::move(matcher.marks);
    }

    bool next_expected()
    {
        expected.clear();
        inside.clear();
        for (bool goes_on = true; goes_on;) {
            goes_on = false;
            jury.next();
            if (expected.empty())
                expected_gap = jury.gap;
            size_t shift = next_start - expected.size(), end = next_start + jury.token.size();
            for (; next_mark < marks.size() && marks[next_mark].start <= end; next_mark++) {
                Mark mark = marks[next_mark];
                goes_on |= mark.end > end && !exact_spacing;
                answers += mark.kind == Shape::ANSWER;
                if (mark.kind != Shape::PAD || !exact_spacing)
                    inside.push_back(
                        {mark.kind, mark.start - shift, std::min(mark.end, end) - shift});
            }
            expected += jury.token;
            next_start = end + 1;
        }
        return !expected.empty();
    }

    bool stands_at(std::string_view text, size_t at, std::string_view part) const
    {
        auto folded = [&](char byte) {
            return any_case && byte >= 'A' && byte <= 'Z' ? byte | 32 : byte;
        };
        bool stands = at + part.size() <= text.size();
        for (size_t i = 0; stands && i < part.size(); i++)
            stands = folded(text[at + i]) == folded(part[i]);
        return stands;
    }

    static bool is_integer(std::string_view text) { return Numeral(text, 0).is_all_of(text); }

    // Among decimals a plain integer is printed like the rest, so only its value counts.
    Verdict match_text(std::string_view text, std::string_view token, bool is_plain) const
    {
        if (text.size() == token.size() && stands_at(token, 0, text))
            return {};
        Numeral right(text), found(token, Numeral::DECIMAL);
        is_plain |= is_integer(text) &&
                    (long long)text.size() == std::max(right.magnitude, 1LL) + (right.sign < 0);
        if (takes_decimals() && is_plain && found.is_all_of(token))
            return found == right ? Verdict{}
                                  : wrong(has_tolerance() ? "integers get no tolerance" : "");
        return is_integer(text) && !is_integer(token) ? malformed("that is not an integer")
                                                      : wrong("");
    }

    static bool is_near(const Numeral &found, const Fraction &right, const Fraction &error)
    {
        return compare(found, right + -error) >= 0 && compare(found, right + error) <= 0;
    }

    Verdict match_answer(std::string_view text, std::string_view token) const
    {
        const long long longest_fraction = 10000; // digits, since reducing takes their square
        Numeral found(token, notations());
        if (!found.is_all_of(token) || found.divides_by_zero())
            return malformed(form == RESIDUES    ? "that is not an integer"
                             : form == FRACTIONS ? "that is not a fraction"
                                                 : "that is not a decimal");
        if (found == Numeral(text))
            return {};
        if (found.notation == Numeral::FRACTION) {
            if (found.magnitude + (long long)found.denominator.size() > longest_fraction)
                return wrong("");
            if (compare(common_divisor(found.value().top, found.value().bottom), 1) != 0)
                return malformed("that is not in lowest terms");
        }
        if (!has_tolerance())
            return form == DOUBLES && std::atof(std::string(text).c_str()) ==
                                          std::atof(std::string(token).c_str())
                       ? Verdict{}
                       : wrong("");
        Fraction right = parse_number(text), size = {right.top.size(), right.bottom};
        bool passes = (absolute && is_near(found, right, *absolute)) ||
                      (relative && is_near(found, right, *relative * size));
        return passes ? Verdict{} : wrong("the error is beyond the tolerance");
    }

    // How much of `rest` stands for an answer that `next` and then another answer follow, or 0.
    size_t answer_length(std::string_view written, std::string_view rest,
                         std::string_view next) const
    {
        bool could_go_on =
            next.empty() || std::string_view("0123456789./eE").find(next[0]) != next.npos;
        if (could_go_on && stands_at(rest, 0, written) && stands_at(rest, written.size(), next))
            return written.size();
        size_t length = Numeral(rest, notations() | Numeral::DECIMAL).length;
        if (length && stands_at(rest, length, next))
            return length;
        for (length = 1; length < rest.size(); length++)
            if (stands_at(rest, length, next))
                return length;
        return 0;
    }

    // The expected text after a mark, up to the next number. The pads that adjoin it are skipped.
    std::string_view text_after(size_t &mark) const
    {
        size_t start = inside[mark++].end;
        while (mark < inside.size() && inside[mark].kind == Shape::PAD)
            mark++;
        size_t end = mark < inside.size() ? inside[mark].start : expected.size();
        return std::string_view(expected).substr(start, end - start);
    }

    // How much of `rest` stands for a mark's number, or 0 if the text after it is not there.
    size_t measure(size_t mark, std::string_view written, std::string_view rest) const
    {
        bool may_break = mark + 1 < inside.size() && inside[mark + 1].kind == Shape::PAD &&
                         inside[mark + 1].start == inside[mark].end;
        std::string_view next = text_after(mark);
        if (may_break && Numeral(rest).is_all_of(rest))
            return rest.size();
        if (mark < inside.size())
            return answer_length(written, rest, next);
        bool closes = rest.size() > next.size() && stands_at(rest, rest.size() - next.size(), next);
        return closes ? rest.size() - next.size() : 0;
    }

    Verdict match_marks()
    {
        const char *const differs = "the text around the answer differs";
        std::string_view text = expected, rest = output.token;
        size_t taken = 0;
        for (size_t i = 0; i < inside.size(); taken = inside[i++].end) {
            auto [kind, start, end] = inside[i];
            if (!stands_at(rest, 0, text.substr(taken, start - taken)))
                return malformed(differs);
            rest.remove_prefix(start - taken);
            if (kind == Shape::PAD) {
                if (rest.empty() && end < text.size())
                    output.next(), rest = output.token;
                continue;
            }
            std::string_view written = text.substr(start, end - start);
            std::string_view found = rest.substr(0, measure(i, written, rest));
            Verdict verdict = found.empty()           ? malformed(differs)
                              : kind == Shape::ANSWER ? match_answer(written, found)
                                                      : match_text(written, found, true);
            if (verdict.kind)
                return verdict;
            rest.remove_prefix(found.size());
        }
        bool closes = rest.size() == text.size() - taken && stands_at(rest, 0, text.substr(taken));
        return closes ? Verdict{} : malformed(differs);
    }

    Verdict match_token()
    {
        const size_t slack = 16 << 20;
        if (output.token.size() > expected.size() + slack)
            return malformed("it is over 16 MiB too long");
        if (exact_spacing && output.gap != expected_gap)
            return malformed("the white space before it differs");
        if (output.token == expected)
            return {};
        return inside.empty() ? match_text(expected, output.token, false) : match_marks();
    }
};

} // namespace probity
