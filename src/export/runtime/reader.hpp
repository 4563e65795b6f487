// Holds an input to the strict layout: single spaces, plain numbers, a newline after each line.
#pragma once

#include <cstdlib>
#include <optional>
#include <set>

#include "value.hpp"

namespace probity {

struct Invalid : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// Thrown where the model has read all of a case.
struct Stop {};

// What is being read, such as a[2][3].
struct Label {
    const char *name;
    std::initializer_list<Value> indices;
    Label(const char *name, std::initializer_list<Value> indices = {})
        : name(name), indices(indices)
    {
    }

    std::string text() const
    {
        std::string result = name;
        for (const Value &index : indices)
            result += "[" + index.text() + "]";
        return result;
    }
};

struct Places {
    size_t fewest, most;
};

// Rules for a word. If fixed text follows it, it may end without a space.
enum { DISTINCT = 1, INCREASING = 2, BEFORE_TEXT = 4 };

// An empty array takes the bounds that are read; any other keeps its own.
inline Range shape(Value &array, const Value &first, const Value &last, const Value &item = 0)
{
    Range indices(first, last);
    if (array.items().empty())
        array = filled(first, last, item);
    return indices;
}

class Reader {
public:
    std::string text;
    std::map<std::string, std::pair<Value, Value>, std::less<>> subtask; // narrower ranges
    std::map<std::string_view, std::pair<bool, bool>> bounds_hit;
    long long case_number = 0;

    Value number(const Label &label, std::optional<Places> places = {})
    {
        return take_number(label, true, places);
    }

    Value number(const Label &label, const Value &low, const Value &high,
                 std::optional<Places> places = {})
    {
        Value number = take_number(label, !is_integer(low) || !is_integer(high), places);
        hold_within(number, low, high, "");
        bounds_hit[label.name].first |= number == low;
        bounds_hit[label.name].second |= number == high;
        return number;
    }

    // Each array with such a rule has a history of its own, which these name by a number.
    Value distinct(int history, Value number) { return follow(history, DISTINCT, number); }
    Value increasing(int history, Value number) { return follow(history, INCREASING, number); }
    void forget(int history) { histories.erase(history); }

    Value word(const Label &label, std::string_view alphabet, int rules = 0)
    {
        return Value(1, take_word(label, alphabet, rules, std::string::npos));
    }

    void word_into(Value &array, const Value &first, const Value &last, const Label &label,
                   std::string_view alphabet, int rules = 0)
    {
        Range indices = shape(array, first, last);
        size_t length = cell_count(indices.length);
        if (length == 0)
            return;
        std::vector<Value> letters = take_word(label, alphabet, rules, length);
        if (letters.size() != length)
            reject(subject() + " has the length " + std::to_string(letters.size()) + ", not " +
                   std::to_string(length));
        for (size_t i = 0; i < length; i++)
            array.at(indices.first + i) = letters[i];
    }

    void literal(std::string_view wanted)
    {
        auto beside = [](char byte) {
            return byte == ' ' || byte == '\t' || byte == '\n' ? NO_SPACE : OPTIONAL_SPACE;
        };
        if (wanted.empty())
            return;
        item = "the text \"" + shown(wanted) + "\"";
        reach_item(beside(wanted.front()));
        if (text.compare(at, wanted.size(), wanted) != 0)
            reject_layout(item);
        at += wanted.size();
        after = beside(wanted.back());
    }

    // For a number that nothing may touch, even if the array after it is empty.
    void keep_apart()
    {
        if (at == number_end && at < text.size() && !space_at(text, at))
            reject_layout("a space");
    }

    void begin_line() { open_lines++; }
    void close_line() { open_lines--, end_line(); }

    void end_line()
    {
        if (open_lines)
            return;
        if (byte_at(text, at) != '\n')
            reject_layout("the end of the line");
        at++;
        after = NO_SPACE;
    }

    // The first line of a case may be the mark that ends the cases, which has no constraints.
    void begin_trial() { on_trial = true; }

    bool is_mark(bool found)
    {
        on_trial = false;
        if (!found && !held_back.empty())
            throw Invalid(held_back);
        return has_mark = found;
    }

    void one_case(void read_case())
    {
        case_number++;
        histories.clear();
        try {
            read_case();
        } catch (const Stop &) {
        }
    }

    void counted_cases(const Value &low, const Value &high, void read_case())
    {
        long long count = number("cases", low, high).word();
        end_line();
        while (case_number < count)
            one_case(read_case);
    }

    void cases_until_eof(void read_case())
    {
        for (size_t before = std::string::npos; at != before && is_token_left();) {
            before = at;
            one_case(read_case);
        }
        hold_cases(case_number);
    }

    void cases_until_mark(void read_case())
    {
        while (!has_mark)
            one_case(read_case);
        hold_cases(case_number - 1);
    }

    void finish()
    {
        if (at < text.size())
            reject_layout("the end of the input");
    }

private:
    enum Spacing { NO_SPACE, OPTIONAL_SPACE, ONE_SPACE };
    size_t at = 0, start = 0, number_end = std::string::npos;
    Spacing after = NO_SPACE;
    int open_lines = 0;
    bool on_trial = false, has_mark = false;
    std::string item, held_back; // what was last read, and the trial's first fault
    std::map<int, std::set<Value>> histories;

    std::string located(const std::string &message, size_t place) const
    {
        auto line = 1 + std::count(text.begin(), text.begin() + std::ptrdiff_t(place), '\n');
        return "line " + std::to_string(line) + ": " + message;
    }

    std::string subject() const { return item + " = " + shown(text.substr(start, at - start)); }
    [[noreturn]] void reject(const std::string &message) { throw Invalid(located(message, start)); }

    // For a constraint, which counts only outside the mark.
    void object(const std::string &message)
    {
        if (!on_trial)
            reject(message);
        if (held_back.empty())
            held_back = located(message, start);
    }

    [[noreturn]] void reject_layout(const std::string &wanted)
    {
        size_t length = std::max(token_end(text, at) - at, space_at(text, at));
        std::string found = at == text.size()  ? "the end of the input"
                            : text[at] == '\n' ? "the end of a line"
                            : text[at] == ' '  ? "a space"
                                               : shown(text.substr(at, length));
        throw Invalid(located("found " + found + " where " + wanted + " is expected", at));
    }

    bool is_token_left() const
    {
        size_t next = at;
        while (size_t length = space_at(text, next))
            next += length;
        return next < text.size();
    }

    void reach_item(Spacing before)
    {
        Spacing gap = std::min(after, before);
        if (gap != NO_SPACE && byte_at(text, at) == ' ')
            at++;
        else if (gap == ONE_SPACE)
            reject_layout("a space before " + item);
        after = ONE_SPACE;
        start = at;
        if (at == text.size() || (before != NO_SPACE && space_at(text, at)))
            reject_layout(item);
    }

    void hold_within(const Value &value, const Value &low, const Value &high, const char *part)
    {
        if (value < low || value > high)
            object(part + subject() + " is outside " + low.text() + ".." + high.text());
    }

    void hold_to_subtask(const char *name, const Value &value, const char *part)
    {
        if (auto found = subtask.find(name); found != subtask.end())
            hold_within(value, found->second.first, found->second.second, part);
    }

    void hold_cases(long long count)
    {
        auto found = subtask.find("cases");
        if (found != subtask.end() && (count < found->second.first || count > found->second.second))
            reject("the number of cases, " + std::to_string(count) + ", is outside " +
                   found->second.first.text() + ".." + found->second.second.text());
    }

    void check_spelling(std::string_view written, const Numeral &numeral)
    {
        std::string_view digits = written.substr(written[0] == '-');
        std::string_view below = digits.substr(digits.find('/') + 1);
        auto has_leading_zero = [](std::string_view part) {
            return part[0] == '0' && is_digit(byte_at(part, 1));
        };
        if (!is_digit(digits.front()) || !is_digit(digits.back()) || has_leading_zero(digits) ||
            has_leading_zero(below) || digits.find_first_of("eE") != digits.npos ||
            (written[0] == '-' && !numeral.sign) || numeral.divides_by_zero())
            reject(subject() + " is not a number in its plain spelling");
    }

    Value take_number(const Label &label, bool has_fractions, std::optional<Places> places)
    {
        item = label.text();
        reach_item(ONE_SPACE);
        bool is_decimal = places ? places->most > 0 : has_fractions;
        std::string_view rest = std::string_view(text).substr(at);
        Numeral numeral(rest, is_decimal ? Numeral::DECIMAL | Numeral::FRACTION : 0);
        // Fixed text may start with a point.
        size_t point = rest.substr(0, numeral.length).find('.');
        if (point != rest.npos && !is_digit(byte_at(rest, point + 1)) &&
            token_end(rest, point) > point + 1)
            numeral = Numeral(rest.substr(0, point), 0), point = rest.npos;
        if (!numeral.length)
            reject_layout(item);
        number_end = at += numeral.length;
        check_spelling(rest.substr(0, numeral.length), numeral);
        size_t found = point == rest.npos ? 0 : numeral.length - point - 1;
        if (places && (numeral.notation == Numeral::FRACTION || found < places->fewest ||
                       found > places->most))
            object(subject() + " is no decimal with " + std::to_string(places->fewest) + ".." +
                   std::to_string(places->most) + " places");
        bool is_short = numeral.notation == Numeral::INTEGER && numeral.length <= 18;
        Value number = is_short ? std::atoll(std::string(rest.substr(0, numeral.length)).c_str())
                                : Value(numeral.value());
        hold_to_subtask(label.name, number, "");
        return number;
    }

    Value follow(int history, int rule, const Value &number)
    {
        std::set<Value> &seen = histories[history];
        if (rule & INCREASING && !seen.empty() && number <= *seen.begin())
            object(subject() + " is not increasing");
        if (rule & INCREASING)
            seen.clear();
        if (!seen.insert(number).second)
            object(subject() + " is not distinct");
        return number;
    }

    // The character of UTF-8 at `place`, which moves past it; -1 for a stray byte.
    static long take_character(std::string_view bytes, size_t &place)
    {
        const long least[] = {0, 0x80, 0x800, 0x10000};
        long lead = (unsigned char)bytes[place++];
        size_t more = (lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0);
        long code = more ? lead & (0x3F >> more) : lead < 0x80 ? lead : -1;
        for (size_t i = 0; i < more; i++) {
            if ((byte_at(bytes, place + i) & 0xC0) != 0x80)
                return -1;
            code = code << 6 | (bytes[place + i] & 0x3F);
        }
        if (lead >= 0xF8 || code < least[more])
            return -1;
        place += more;
        return code;
    }

    // A '-' between two letters or two digits makes a range.
    static bool is_among(long code, std::string_view alphabet)
    {
        auto kind = [](char byte) {
            return is_digit(byte) ? 1 : (byte | 32) >= 'a' && (byte | 32) <= 'z' ? 2 : 0;
        };
        for (size_t i = 0; code >= 0 && i < alphabet.size();) {
            bool is_range = byte_at(alphabet, i + 1) == '-' && kind(alphabet[i]) &&
                            kind(alphabet[i]) == kind(byte_at(alphabet, i + 2));
            long first = take_character(alphabet, i);
            long last = is_range ? take_character(alphabet, ++i) : first;
            if (code >= first && code <= last)
                return true;
        }
        return false;
    }

    std::vector<Value> take_word(const Label &label, std::string_view alphabet, int rules,
                                 size_t length)
    {
        const int of_letters = -1;
        item = label.text();
        reach_item(ONE_SPACE);
        std::vector<Value> letters;
        for (size_t next = at; at < text.size() && !space_at(text, at); at = next) {
            long code = take_character(text, next);
            bool is_known = is_among(code, alphabet);
            if (rules & BEFORE_TEXT && !letters.empty() && (!is_known || letters.size() == length))
                break;
            if (!is_known && held_back.empty())
                object(item + " has '" + shown(text.substr(at, next - at)) +
                       "', which is not among \"" + shown(alphabet) + "\"");
            letters.push_back(code);
        }
        if (length == std::string::npos)
            hold_to_subtask(label.name, letters.size(), "the length of ");
        forget(of_letters);
        for (size_t i = 0; rules & (DISTINCT | INCREASING) && i < letters.size(); i++)
            follow(of_letters, rules, letters[i]);
        return letters;
    }
};

inline Reader in;

// Why a test of a graph has just failed.
inline std::string reason;

inline void require(bool holds, const char *condition)
{
    if (!holds)
        throw Invalid("case " + std::to_string(in.case_number) + " breaks the requirement " +
                      condition + reason);
    reason.clear();
}

inline void model_assert(bool holds, const char *condition)
{
    if (!holds)
        throw Fault(std::string("the model's assertion ") + condition + " fails");
}

inline Value returned(std::optional<Value> result)
{
    if (!result)
        throw Fault("a function of the model returns no value");
    return *result;
}

// Each call in the model's text has a sum of its own.
inline Value sum_over_cases(int call, const Value &term)
{
    static std::map<int, Value> sums;
    return sums[call] = sums[call] + term;
}

} // namespace probity
