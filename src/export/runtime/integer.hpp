// Integers of any length.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace probity {

class Integer {
public:
    Integer(long long number = 0) : negative(number < 0)
    {
        for (; number; number /= BASE)
            limbs.push_back(uint32_t(negative ? -(number % BASE) : number % BASE));
    }

    static Integer of_digits(std::string_view digits)
    {
        Integer number;
        for (size_t end = digits.size(), start; end > 0; end = start) {
            start = end - std::min(end, WIDTH);
            number.limbs.push_back(0);
            for (char digit : digits.substr(start, end - start))
                number.limbs.back() = 10 * number.limbs.back() + uint32_t(digit - '0');
        }
        number.trim();
        return number;
    }

    static Integer power_of_ten(size_t zeros) { return of_digits("1" + std::string(zeros, '0')); }

    int sign() const { return limbs.empty() ? 0 : negative ? -1 : 1; }
    Integer size() const { return negative ? -*this : *this; }
    long long most_digits() const { return (long long)(WIDTH * limbs.size()); }

    // Whether it is below 4e18 in size, so that the sum of two such numbers cannot overflow.
    bool is_word() const { return limbs.size() < 3 || (limbs.size() == 3 && limbs[2] < 4); }

    long long word() const
    {
        long long number = 0;
        for (size_t i = limbs.size(); i-- > 0;)
            number = number * BASE + limbs[i];
        return negative ? -number : number;
    }

    std::string text() const
    {
        std::string digits = (negative ? "-" : "") + std::to_string(limb(limbs.size() - 1));
        for (size_t i = limbs.size(); i-- > 1;)
            digits += std::to_string(BASE + limbs[i - 1]).substr(1);
        return digits;
    }

    friend int compare(const Integer &a, const Integer &b)
    {
        return a.sign() != b.sign() ? (a.sign() < b.sign() ? -1 : 1)
                                    : a.sign() * compare_sizes(a, b);
    }

    friend Integer operator-(Integer a)
    {
        a.negative = a.sign() > 0;
        return a;
    }

    friend Integer operator+(const Integer &a, const Integer &b)
    {
        if (compare_sizes(a, b) < 0)
            return b + a;
        Integer sum = a;
        sum.limbs.push_back(0);
        long long direction = a.negative == b.negative ? 1 : -1, carry = 0;
        for (size_t i = 0; i < sum.limbs.size(); i++) {
            long long digit = sum.limbs[i] + direction * b.limb(i) + carry;
            carry = (digit >= BASE) - (digit < 0);
            sum.limbs[i] = uint32_t(digit - carry * BASE);
        }
        sum.trim();
        return sum;
    }

    friend Integer operator-(const Integer &a, const Integer &b) { return a + -b; }

    friend Integer operator*(const Integer &a, const Integer &b)
    {
        Integer product;
        product.negative = a.negative != b.negative;
        product.limbs.resize(a.limbs.size() + b.limbs.size());
        for (size_t i = 0; i < a.limbs.size(); i++) {
            long long carry = 0, factor = a.limbs[i];
            for (size_t k = 0; factor && (k < b.limbs.size() || carry); k++, carry /= BASE) {
                carry += product.limbs[i + k] + factor * b.limb(k);
                product.limbs[i + k] = uint32_t(carry % BASE);
            }
        }
        product.trim();
        return product;
    }

    // Rounds towards minus infinity. The divisor is not 0.
    friend Integer operator/(const Integer &a, const Integer &b)
    {
        if (a.negative != b.negative && a.sign())
            return -((a.size() + b.size() - 1) / b.size());
        if (a.is_word() && b.is_word())
            return a.word() / b.word();
        // With a large leading limb, the estimate of each digit is at most 2 too high.
        Integer scale = BASE / (b.limbs.back() + 1), top = a.size() * scale;
        Integer divisor = b.size() * scale, quotient, rest;
        size_t length = divisor.limbs.size();
        quotient.limbs.resize(top.limbs.size());
        for (size_t i = top.limbs.size(); i-- > 0;) {
            rest.limbs.insert(rest.limbs.begin(), top.limbs[i]);
            rest.trim();
            long long digit =
                (rest.limb(length) * BASE + rest.limb(length - 1)) / divisor.limbs.back();
            if (digit)
                for (rest = rest - divisor * digit; rest.negative; digit--)
                    rest = rest + divisor;
            quotient.limbs[i] = uint32_t(digit);
        }
        quotient.trim();
        return quotient;
    }

    friend Integer common_divisor(Integer a, Integer b)
    {
        while (b.sign() && !(a.is_word() && b.is_word()))
            a = std::exchange(b, a - a / b * b);
        if (!b.sign())
            return a.size();
        long long x = a.word(), y = b.word();
        while (y)
            x = std::exchange(y, x % y);
        return x < 0 ? -x : x;
    }

private:
    static constexpr long long BASE = 1000000000;
    static constexpr size_t WIDTH = 9;
    bool negative;
    std::vector<uint32_t> limbs; // from the lowest; the last is not 0

    long long limb(size_t i) const { return i < limbs.size() ? limbs[i] : 0; }

    void trim()
    {
        while (!limbs.empty() && !limbs.back())
            limbs.pop_back();
        negative = negative && !limbs.empty();
    }

    static int compare_sizes(const Integer &a, const Integer &b)
    {
        for (size_t i = std::max(a.limbs.size(), b.limbs.size()); i-- > 0;)
            if (a.limb(i) != b.limb(i))
                return a.limb(i) < b.limb(i) ? -1 : 1;
        return 0;
    }
};

// The denominator is above 0. The arithmetic does not reduce.
struct Fraction {
    Integer top, bottom = 1;
};

inline Fraction operator-(const Fraction &a) { return {-a.top, a.bottom}; }

inline Fraction operator+(const Fraction &a, const Fraction &b)
{
    return {a.top * b.bottom + b.top * a.bottom, a.bottom * b.bottom};
}

inline Fraction operator*(const Fraction &a, const Fraction &b)
{
    return {a.top * b.top, a.bottom * b.bottom};
}

inline int compare(const Fraction &a, const Fraction &b)
{
    return compare(a.top * b.bottom, b.top * a.bottom);
}

} // namespace probity
