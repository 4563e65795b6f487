// usage: validator [--set NAME=A..B]... [INPUT [GROUP]]
// Exits with 0 for a valid input, 1 for an invalid one, and 2 if it cannot tell.
#include "validator.hpp"

int main(int argc, char **argv)
{
    try {
        std::vector<std::string> others = probity::take_options({argv + 1, argv + argc}, 2);
        probity::validate(probity::read_file(others.empty() ? nullptr : others[0].c_str()));
        return 0;
    } catch (const probity::Invalid &invalid) {
        std::fprintf(stderr, "invalid: %s\n", invalid.what());
        return 1;
    } catch (const std::exception &fault) {
        std::fprintf(stderr, "no verdict: %s\n", fault.what());
        return 2;
    }
}
