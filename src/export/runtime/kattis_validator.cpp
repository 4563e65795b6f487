// usage: validator [--set NAME=A..B]... < INPUT
// Exits with 42 for a valid input, 43 for an invalid one, and 2 if it cannot tell.
#include "validator.hpp"

int main(int argc, char **argv)
{
    try {
        probity::take_options({argv + 1, argv + argc}, 0);
        probity::validate(probity::read_file(nullptr));
        return 42;
    } catch (const probity::Invalid &invalid) {
        std::fprintf(stderr, "invalid: %s\n", invalid.what());
        return 43;
    } catch (const std::exception &fault) {
        std::fprintf(stderr, "no verdict: %s\n", fault.what());
        return 2;
    }
}
