// The values of a model: exact rationals, and arrays with bounds of their own.
#pragma once

#include <cmath>
#include <map>
#include <memory>
#include <type_traits>

#include "numeral.hpp"

namespace probity {

class Value {
public:
    Value() = default;

    template <class Word, class = std::enable_if_t<std::is_integral_v<Word>>> Value(Word number)
    {
        plain = (long long)number;
        if (plain >= WORD_LIMIT || plain <= -WORD_LIMIT)
            object = std::make_shared<Object>(Object{false, {plain}, {}});
    }

    explicit Value(Fraction number)
    {
        Integer divisor = common_divisor(number.top, number.bottom) * number.bottom.sign();
        if (compare(divisor, 1) != 0)
            number = {number.top / divisor, number.bottom / divisor};
        if (number.top.is_word() && compare(number.bottom, 1) == 0)
            plain = number.top.word();
        else
            object = std::make_shared<Object>(Object{false, std::move(number), {}});
    }

    Value(long long first_index, std::vector<Value> items)
        : plain(first_index),
          object(std::make_shared<Object>(Object{true, {0, 0}, std::move(items)}))
    {
    }

    bool is_word() const { return !object; }
    bool is_array() const { return object && object->is_array; }
    explicit operator bool() const { return object ? fraction().top.sign() != 0 : plain != 0; }
    long long word() const { return object ? refuse("an integer below 4e18") : plain; }

    Fraction fraction() const
    {
        if (is_array())
            refuse("a number");
        return object ? object->number : Fraction{plain};
    }

    long long first_index() const { return is_array() ? plain : refuse("an array"); }
    const std::vector<Value> &items() const { return first_index(), object->items; }
    const Value &operator[](const Value &index) const { return items()[offset(index)]; }

    // These are for writing. An array that is shared is copied first.
    Value &at(const Value &index) { return own_items()[offset(index)]; }

    std::vector<Value> &own_items()
    {
        first_index();
        if (object.use_count() > 1)
            object = std::make_shared<Object>(*object);
        return object->items;
    }

    void count_from_one() { first_index(), plain = 1; }

    std::string text() const
    {
        if (is_array())
            return "an array";
        Fraction number = fraction();
        return shown(number.top.text() +
                     (compare(number.bottom, 1) == 0 ? "" : "/" + number.bottom.text()));
    }

    long long refuse(const char *wanted) const
    {
        throw Fault(std::string("the model needs ") + wanted + ", not " + text());
    }

private:
    struct Object {
        bool is_array;
        Fraction number;
        std::vector<Value> items;
    };
    static constexpr long long WORD_LIMIT = 4000000000000000000;
    long long plain = 0; // the number, or an array's first index
    std::shared_ptr<Object> object;

    size_t offset(const Value &index) const
    {
        long long position = index.word() - plain;
        if (position < 0 || position >= (long long)items().size())
            index.refuse("an index within the array's bounds");
        return size_t(position);
    }
};

// A constant that is no machine word.
inline const Value &exact(const char *numeral)
{
    static std::map<const char *, Value> known;
    auto [place, is_new] = known.try_emplace(numeral);
    if (is_new)
        place->second = Value(parse_number(numeral));
    return place->second;
}

// A text equals the array of its characters, whatever the bounds of that.
inline constexpr long long ANY_BOUNDS = INT64_MIN;
inline Value letters(std::initializer_list<Value> codes) { return Value(ANY_BOUNDS, codes); }

// Numbers come before arrays, and arrays go by their items, lengths and first indices.
inline int order(const Value &a, const Value &b)
{
    if (a.is_word() && b.is_word())
        return (a.word() > b.word()) - (a.word() < b.word());
    if (a.is_array() != b.is_array())
        return a.is_array() - b.is_array();
    if (!a.is_array())
        return compare(a.fraction(), b.fraction());
    const std::vector<Value> &x = a.items(), &y = b.items();
    for (size_t i = 0; i < x.size() && i < y.size(); i++)
        if (int found = order(x[i], y[i]))
            return found;
    if (x.size() != y.size() || std::min(a.first_index(), b.first_index()) == ANY_BOUNDS)
        return order(x.size(), y.size());
    return order(a.first_index(), b.first_index());
}

inline int compare(const Value &a, const Value &b)
{
    if (a.is_array() != b.is_array())
        throw Fault("the model compares " + a.text() + " with " + b.text());
    return order(a, b);
}

inline bool operator==(const Value &a, const Value &b) { return compare(a, b) == 0; }
inline bool operator!=(const Value &a, const Value &b) { return compare(a, b) != 0; }
inline bool operator<(const Value &a, const Value &b) { return compare(a, b) < 0; }
inline bool operator<=(const Value &a, const Value &b) { return compare(a, b) <= 0; }
inline bool operator>(const Value &a, const Value &b) { return compare(a, b) > 0; }
inline bool operator>=(const Value &a, const Value &b) { return compare(a, b) >= 0; }

inline Value operator-(const Value &a) { return a.is_word() ? -a.word() : Value(-a.fraction()); }

inline Value operator+(const Value &a, const Value &b)
{
    return a.is_word() && b.is_word() ? a.word() + b.word() : Value(a.fraction() + b.fraction());
}

inline Value operator-(const Value &a, const Value &b) { return a + -b; }

inline Value operator*(const Value &a, const Value &b)
{
    bool fits = a.is_word() && b.is_word() && std::abs(double(a.word()) * double(b.word())) < 9e18;
    return fits ? a.word() * b.word() : Value(a.fraction() * b.fraction());
}

inline Value operator/(const Value &a, const Value &b)
{
    if (!b)
        throw Fault("the model divides " + a.text() + " by 0");
    return Value(a.fraction() * Fraction{b.fraction().bottom, b.fraction().top});
}

inline Value floor(const Value &a)
{
    return a.is_word() ? a : Value(Fraction{a.fraction().top / a.fraction().bottom});
}

inline Value floor_divide(const Value &a, const Value &b)
{
    if (!a.is_word() || !b.is_word() || !b)
        return floor(a / b);
    long long x = a.word(), y = b.word();
    return x / y - (x % y != 0 && (x < 0) != (y < 0));
}

inline Value operator%(const Value &a, const Value &b) { return a - floor_divide(a, b) * b; }
inline bool is_integer(const Value &a) { return a.is_word() || floor(a) == a; }
inline const Value &integer(const Value &a) { return is_integer(a) || a.refuse("an integer"), a; }

inline Value list(std::initializer_list<Value> items) { return Value(1, items); }

inline size_t cell_count(const Value &count)
{
    const long long most_cells = 100000000;
    if (count > most_cells)
        count.refuse("a length of at most 1e8");
    return size_t(std::max(count.word(), 0LL));
}

inline Value filled(const Value &first, const Value &last, const Value &item)
{
    return Value(first.word(), std::vector<Value>(cell_count(integer(last) - first + 1), item));
}

// first..last by step. It is listed only where it is used as a value.
struct Range {
    Value first, step, length;

    Range(Value first, Value last, Value step = 1)
        : first(first), step(step), length(std::max(floor_divide(last - first, step) + 1, Value(0)))
    {
    }

    struct Iterator {
        Value item, left, step;
        const Value &operator*() const { return item; }
        bool operator!=(std::nullptr_t) const { return bool(left); }
        void operator++() { item = item + step, left = left - 1; }
    };

    Iterator begin() const { return {first, length, step}; }
    std::nullptr_t end() const { return nullptr; }
};

// For an expression that takes statements.
template <class Statements> Value evaluate(Statements statements) { return statements(); }

} // namespace probity
