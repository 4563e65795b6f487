// A number as text writes it. It is not evaluated, since it may be as long as 1e-999999999.
#pragma once

#include "integer.hpp"
#include "text.hpp"

namespace probity {

struct Numeral {
    enum Notation { INTEGER = 0, DECIMAL = 1, FRACTION = 2 };
    Notation notation = INTEGER;
    size_t length = 0; // in the text; 0 if there is no number
    int sign = 0;

    // The value, or the numerator, is 0.DIGITS * 10^magnitude. The digits start and end with no 0.
    std::string digits;
    long long magnitude = 0;
    std::string denominator; // without leading zeros, and so empty for 0

    // Takes the longest number that the text starts with: an integer, or one of the `notations`.
    explicit Numeral(std::string_view text, int notations = DECIMAL | FRACTION)
    {
        size_t at = byte_at(text, 0) == '+' || byte_at(text, 0) == '-';
        digits = take_digits(text, at);
        magnitude = (long long)digits.size();
        if (notations & FRACTION && byte_at(text, at) == '/' && is_digit(byte_at(text, at + 1))) {
            notation = FRACTION;
            denominator = take_digits(text, ++at);
            denominator.erase(0, denominator.find_first_not_of('0'));
        } else if (notations & DECIMAL) {
            size_t integer_end = at;
            if (byte_at(text, at) == '.')
                digits += take_digits(text, ++at);
            take_exponent(text, at);
            notation = at > integer_end ? DECIMAL : INTEGER;
        }
        length = digits.empty() ? 0 : at;
        digits.erase(digits.find_last_not_of('0') + 1);
        size_t zeros = digits.empty() ? 0 : digits.find_first_not_of('0');
        digits.erase(0, zeros);
        magnitude = digits.empty() ? 0 : magnitude - (long long)zeros;
        sign = digits.empty() ? 0 : text[0] == '-' ? -1 : 1;
    }

    bool is_all_of(std::string_view text) const { return length && length == text.size(); }
    bool divides_by_zero() const { return notation == FRACTION && denominator.empty(); }

    bool is_integer() const { return below() == "1" && magnitude >= (long long)digits.size(); }

    // Fractions are not reduced for this.
    bool operator==(const Numeral &other) const
    {
        return sign == other.sign && magnitude == other.magnitude && digits == other.digits &&
               below() == other.below();
    }

    Fraction value() const
    {
        long long zeros = magnitude - (long long)digits.size();
        Integer top = Integer::of_digits(digits + std::string(size_t(std::max(zeros, 0LL)), '0'));
        return {sign < 0 ? -top : top, notation == FRACTION
                                           ? Integer::of_digits(denominator)
                                           : Integer::power_of_ten(size_t(std::max(-zeros, 0LL)))};
    }

private:
    std::string below() const { return notation == FRACTION ? denominator : "1"; }

    static std::string_view take_digits(std::string_view text, size_t &at)
    {
        size_t start = at;
        while (is_digit(byte_at(text, at)))
            at++;
        return text.substr(start, at - start);
    }

    void take_exponent(std::string_view text, size_t &at)
    {
        const long long beyond_all_digits = 1LL << 50;
        char mark = byte_at(text, at), next = byte_at(text, at + 1);
        size_t start = at + 1 + (next == '+' || next == '-');
        if ((mark != 'e' && mark != 'E') || !is_digit(byte_at(text, start)))
            return;
        long long exponent = 0;
        for (char digit : take_digits(text, at = start))
            exponent = std::min(10 * exponent + (digit - '0'), beyond_all_digits);
        magnitude += next == '-' ? -exponent : exponent;
    }
};

// Of a number that the jury has written.
inline Fraction parse_number(std::string_view text)
{
    const long long largest_exponent = 1000000;
    Numeral numeral(text);
    long long most = largest_exponent + (long long)text.size();
    if (!numeral.is_all_of(text) || numeral.divides_by_zero() || numeral.magnitude > most ||
        numeral.magnitude < -most)
        throw Fault("'" + shown(text) + "' is not a number that can be used");
    return numeral.value();
}

} // namespace probity
