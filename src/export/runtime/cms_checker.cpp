// usage: checker INPUT ANSWER OUTPUT
// Prints the score, 1.0 or 0.0, and exits with 2 if it cannot tell.
#include "checker.hpp"

int main(int argc, char **argv)
{
    try {
        if (argc != 4)
            throw probity::Fault("usage: checker INPUT ANSWER OUTPUT");
        bool passes = probity::Checker()
                          .judge(probity::read_file(argv[2]), probity::read_file(argv[3]))
                          .kind == probity::Verdict::ACCEPTED;
        std::puts(passes ? "1.0" : "0.0");
        std::fputs(passes ? "translate:success\n" : "translate:wrong\n", stderr);
        return 0;
    } catch (const std::exception &fault) {
        std::fprintf(stderr, "no verdict: %s\n", fault.what());
        return 2;
    }
}
