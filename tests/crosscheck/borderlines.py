"""Certificates of one constant whose decimal or double is at the edge of being right, each with the
verdict that Python's own rounding gives."""
import math
import random
from fractions import Fraction

HAIR = Fraction(1, 3**70)


def certificate(value, *forms):
    lines = ["probity-certificate 1", "model |", "case 1", "state 0 end 0 |",
             f"term 0 constant {value}", f"answer 0 {value}", *forms, "end"]
    return "".join(line + "\n" for line in lines)


def decimal_text(digits, places):
    text = str(abs(digits)).zfill(places + 1)
    return "-" * (digits < 0) + (f"{text[:-places]}.{text[-places:]}" if places else text)


def decimals():
    for places in (0, 3):
        for half in range(-5, 6):
            for scaled in (Fraction(half, 2) + nudge for nudge in (-HAIR, 0, HAIR)):
                away = math.floor(abs(scaled) + Fraction(1, 2)) * (-1 if scaled < 0 else 1)
                for ties, right in (("even", round(scaled)), ("up", away)):
                    for digits in (math.floor(scaled), math.floor(scaled) + 1):
                        line = f"decimal {ties} {decimal_text(digits, places)}"
                        yield certificate(scaled / 10**places, line), digits == right


def double_text(number):
    exponent = max(math.frexp(number)[1] - 53, -1074) if number else -1074
    return f"{Fraction(number) / Fraction(2)**exponent} {exponent}"


def doubles():
    """Around the midpoints beside 0, subnormals, powers of two and ordinary numbers."""
    draw = random.Random(1)
    sizes = [0.0, 5e-324, 2.0**-1022, 2.0**-1021, 1.0, 2.0**1023]
    sizes += [math.ldexp(draw.random(), draw.randint(-1060, 1000)) for _ in range(4)]
    for centre in sizes + [-size for size in sizes[1:]]:
        for neighbour in (math.nextafter(centre, -math.inf), math.nextafter(centre, math.inf)):
            gap = Fraction(neighbour) - Fraction(centre)
            for nudge in (-HAIR, 0, HAIR):
                value = Fraction(centre) + gap * (Fraction(1, 2) + nudge)
                decimal = f"decimal even {round(value)}"
                for claimed in (centre, neighbour):
                    line = f"nearest {double_text(claimed)}"
                    yield certificate(value, decimal, line), claimed == float(value)


def bounds():
    for nudge in (-HAIR, 0, HAIR):
        for value in (Fraction(5, 4) + nudge, Fraction(3, 4) - nudge):
            yield certificate(value, "decimal even 1", "float 1 0 1 -2"), nudge <= 0


def residues():
    for value in (Fraction(-7, 5), Fraction(1, 6), Fraction(12)):
        for modulus in (1, 2, 12):
            for residue in range(-1, modulus + 1):
                has_one = modulus > 1 and math.gcd(value.denominator, modulus) == 1
                right = has_one and value.numerator * pow(value.denominator, -1, modulus) % modulus
                lines = f"residue {modulus} {residue}", f"decimal even {round(value)}"
                # Not in lowest terms, where a test that forgot to reduce would pass too much.
                text = certificate(f"{value.numerator * 6}/{value.denominator * 6}", *lines)
                yield text, has_one and residue == right


def every_case():
    for cases in (decimals, doubles, bounds, residues):
        yield from cases()
