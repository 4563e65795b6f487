// The language's functions of arrays and ranges.
#pragma once

#include "value.hpp"

namespace probity {

// Lets a loop keep the items that the array had at its start.
struct Items {
    Value array;
    auto begin() const { return array.items().begin(); }
    auto end() const { return array.items().end(); }
};

inline Items items(const Value &array) { return {array}; }

inline Value listed(const Range &range)
{
    std::vector<Value> result;
    result.reserve(cell_count(range.length));
    for (const Value &item : range)
        result.push_back(item);
    return Value(1, std::move(result));
}

inline Value len(const Value &array) { return array.items().size(); }

inline Value unpacked(const Value &array, size_t length)
{
    if (array.items().size() != length)
        len(array).refuse("as many items as it has names for");
    return Value(1, array.items());
}

inline Value slice(const Value &array, const Range &indices)
{
    std::vector<Value> result;
    for (const Value &index : indices)
        result.push_back(array[index]);
    return Value(1, std::move(result));
}

inline void append(Value &array, Value tail)
{
    std::vector<Value> &own = array.own_items();
    own.insert(own.end(), tail.items().begin(), tail.items().end());
    array.count_from_one();
}

inline Value concat(std::initializer_list<Value> arrays)
{
    Value result = list({});
    for (const Value &array : arrays)
        append(result, array);
    return result;
}

inline Value sorted(Value array)
{
    std::vector<Value> &own = array.own_items();
    std::sort(own.begin(), own.end(), [](auto &a, auto &b) { return order(a, b) < 0; });
    return array;
}

inline Value reversed(Value array)
{
    std::vector<Value> &own = array.own_items();
    std::reverse(own.begin(), own.end());
    return array;
}

inline bool is_in(const Value &item, const Value &array)
{
    return std::find(array.items().begin(), array.items().end(), item) != array.items().end();
}

inline bool is_in(const Value &item, const Range &range)
{
    Value offset = item - range.first, steps = floor_divide(offset, range.step);
    return steps * range.step == offset && steps >= 0 && steps < range.length;
}

inline Value sum(const Value &array)
{
    Value result = 0;
    for (const Value &item : array.items())
        result = result + item;
    return result;
}

inline Value product(const Value &array)
{
    Value result = 1;
    for (const Value &item : array.items())
        result = result * item;
    return result;
}

inline Value count(const Value &array)
{
    const std::vector<Value> &all = array.items();
    return std::count_if(all.begin(), all.end(), [](const Value &item) { return bool(item); });
}

inline Value any(const Value &array) { return count(array) > 0; }
inline Value all(const Value &array) { return count(array) == len(array); }

inline Value extreme(const Value &array, int direction)
{
    if (array.items().empty())
        throw Fault("the model takes the min or max of an empty sequence");
    Value result = array.items()[0];
    for (const Value &item : array.items())
        if (compare(item, result) == direction)
            result = item;
    return result;
}

inline Value min(const Value &array) { return extreme(array, -1); }
inline Value max(const Value &array) { return extreme(array, 1); }
inline Value min(const Value &a, const Value &b) { return b < a ? b : a; }
inline Value max(const Value &a, const Value &b) { return b > a ? b : a; }

} // namespace probity
