// The language's functions of numbers.
#pragma once

#include "value.hpp"

namespace probity {

inline Value abs(const Value &a) { return a < 0 ? -a : a; }
inline Value ceil(const Value &a) { return -floor(-a); }
inline Value numerator(const Value &a) { return Value(Fraction{a.fraction().top}); }
inline Value denominator(const Value &a) { return Value(Fraction{a.fraction().bottom}); }

inline const Value &natural(const Value &a)
{
    if (integer(a) < 0)
        a.refuse("a number that is not negative");
    return a;
}

inline Value power(const Value &base, const Value &exponent)
{
    const long long longest = 1 << 26;
    if (integer(exponent) < 0)
        return power(1 / base, -exponent);
    if (!exponent || base == 1)
        return 1;
    if (exponent > longest && base && base != -1)
        exponent.refuse("an exponent of at most 2 ** 26");
    Value root = power(base, floor_divide(exponent, 2));
    return exponent % 2 ? root * root * base : root * root;
}

inline Value shift_left(const Value &a, const Value &count)
{
    return natural(count) && integer(a) ? a * power(2, count) : integer(a);
}

inline Value shift_right(const Value &a, const Value &count)
{
    Value most = a.is_word() ? 64 : 4 * a.fraction().top.most_digits();
    return floor_divide(integer(a), power(2, natural(count) < most ? count : most));
}

// In two's complement, a block of bits at a time.
inline Value bitwise(const Value &a, const Value &b, long long operation(long long, long long))
{
    const long long block = 1LL << 60;
    if (integer(a).is_word() && integer(b).is_word())
        return operation(a.word(), b.word());
    return bitwise(floor_divide(a, block), floor_divide(integer(b), block), operation) * block +
           operation((a % block).word(), (b % block).word());
}

inline Value bit_and(const Value &a, const Value &b)
{
    return bitwise(a, b, [](long long x, long long y) { return x & y; });
}

inline Value bit_or(const Value &a, const Value &b)
{
    return bitwise(a, b, [](long long x, long long y) { return x | y; });
}

inline Value bit_xor(const Value &a, const Value &b)
{
    return bitwise(a, b, [](long long x, long long y) { return x ^ y; });
}

inline Value popcount(const Value &a)
{
    long long ones = 0;
    for (Value rest = natural(a); rest; rest = floor_divide(rest, 2))
        ones += bool(rest % 2);
    return ones;
}

inline Value gcd(const Value &a, const Value &b)
{
    return Value(Fraction{common_divisor(integer(a).fraction().top, integer(b).fraction().top)});
}

inline Value factorial(const Value &n)
{
    Value result = 1;
    for (const Value &factor : Range(1, cell_count(natural(n))))
        result = result * factor;
    return result;
}

inline Value binom(const Value &n, const Value &k)
{
    Value result = integer(k) <= integer(n) && k >= 0;
    for (const Value &i : Range(1, result ? cell_count(std::min(k, n - k)) : 0))
        result = result * (n - i + 1) / i;
    return result;
}

} // namespace probity
