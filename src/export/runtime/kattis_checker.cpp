// usage: checker INPUT ANSWER FEEDBACK_DIR [case_sensitive] [space_change_sensitive]
//                [float_[absolute_|relative_]tolerance E] < OUTPUT
// Exits with 42 for an accepted output, 43 for a rejected one, and 2 if it cannot tell.
#include <fstream>

#include "checker.hpp"

static void take_flags(probity::Checker &checker, char **flags)
{
    std::optional<probity::Fraction> both, absolute, relative;
    checker.any_case = true;
    for (; *flags; flags++) {
        std::string_view flag = *flags;
        auto *tolerance = flag == "float_tolerance"            ? &both
                          : flag == "float_absolute_tolerance" ? &absolute
                          : flag == "float_relative_tolerance" ? &relative
                                                               : nullptr;
        if (flag == "case_sensitive")
            checker.any_case = false;
        else if (flag == "space_change_sensitive")
            checker.exact_spacing = true;
        else if (!(tolerance || probity::is_bookkeeping(flag)) || !*++flags)
            throw probity::Fault("unexpected argument " + probity::shown(flag));
        else if (tolerance && (*tolerance = probity::parse_number(*flags))->top.sign() < 0)
            throw probity::Fault("a tolerance cannot be negative");
    }
    if (both || absolute || relative) {
        checker.absolute = absolute ? absolute : both;
        checker.relative = relative ? relative : both;
        if (checker.relative && compare(*checker.relative, probity::Fraction{1}) >= 0)
            throw probity::Fault("a relative tolerance of 1 or more lets 0 pass for every answer");
    }
}

int main(int argc, char **argv)
{
    auto report = [&](const char *file, const std::string &message) {
        if (argc > 3)
            std::ofstream(std::string(argv[3]) + "/" + file) << message << "\n";
    };
    try {
        if (argc < 4)
            throw probity::Fault("usage: checker INPUT ANSWER FEEDBACK_DIR [FLAG...] < OUTPUT");
        probity::Checker checker;
        take_flags(checker, argv + 4);
        probity::Verdict verdict =
            checker.judge(probity::read_file(argv[2]), probity::read_file(nullptr));
        report("judgemessage.txt", verdict.message);
        return verdict.kind == probity::Verdict::ACCEPTED ? 42 : 43;
    } catch (const std::exception &fault) {
        report("judgeerror.txt", fault.what());
        std::fprintf(stderr, "no verdict: %s\n", fault.what());
        return 2;
    }
}
