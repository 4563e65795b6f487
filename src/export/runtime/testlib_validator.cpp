// usage: validator [--group GROUP] [--set NAME=A..B]... < INPUT
// Exits with 0 for a valid input, and otherwise with 3 and FAIL.
#include "testlib.h"

#include "validator.hpp"

// testlib's own streams take the byte 255 for the end of the file.
static std::string read_input()
{
    std::string text = probity::read_file(nullptr);
#if (defined(ON_WINDOWS) && !defined(FOR_LINUX)) || defined(FOR_WINDOWS)
    size_t kept = 0;
    for (size_t at = 0; at < text.size(); at++)
        if (text.compare(at, 2, "\r\n") != 0)
            text[kept++] = text[at];
    text.resize(kept);
#endif
    return text;
}

int main(int argc, char **argv)
{
    registerValidation(argc, argv);
    try {
        probity::take_options({argv + 1, argv + argc}, 0);
        probity::validate(read_input());
    } catch (const std::exception &fault) {
        quitf(_fail, "%s", fault.what());
    }
    for (auto [name, hit] : probity::in.bounds_hit)
        validator.addBoundsHit(std::string(name), ValidatorBoundsHit(hit.first, hit.second));
    inf.readEof();
}
