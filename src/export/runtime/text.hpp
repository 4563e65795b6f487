// Files, white space, and pieces of text in messages.
#pragma once

#include <cstdio>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>

namespace probity {

// Keeps the program from giving a verdict.
struct Fault : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// Reads standard input if there is no path.
inline std::string read_file(const char *path)
{
    std::FILE *file = path ? std::fopen(path, "rb") : stdin;
    std::string text;
    char block[1 << 16];
    for (size_t count; file && (count = std::fread(block, 1, sizeof block, file)) > 0;)
        text.append(block, count);
    if (!file || std::ferror(file) || (path && std::fclose(file)))
        throw Fault(std::string("cannot read ") + (path ? path : "standard input"));
    return text;
}

inline char byte_at(std::string_view text, size_t at) { return at < text.size() ? text[at] : '\0'; }
inline bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

// The length of the first of the parts that stands at `at`, or 0.
inline size_t length_of_any(std::string_view text, size_t at,
                            std::initializer_list<std::string_view> parts)
{
    for (std::string_view part : parts)
        if (at <= text.size() && text.substr(at, part.size()) == part)
            return part.size();
    return 0;
}

// Unicode's non-breaking and wide spaces count too.
inline size_t space_at(std::string_view text, size_t at)
{
    unsigned char byte = (unsigned char)byte_at(text, at);
    if (byte < 0x80)
        return byte == ' ' || (byte >= '\t' && byte <= '\r');
    return length_of_any(text, at,
                         {"\xC2\xA0", "\xE2\x80\x82", "\xE2\x80\x83", "\xE2\x80\x87",
                          "\xE2\x80\x89", "\xE2\x80\x8B", "\xE2\x80\xAF", "\xE2\x81\xA0",
                          "\xE3\x80\x80", "\xEF\xBB\xBF"});
}

inline size_t token_end(std::string_view text, size_t at)
{
    while (at < text.size() && !space_at(text, at))
        at++;
    return at;
}

inline std::string shown(std::string_view text)
{
    const size_t width = 60;
    std::string result;
    for (unsigned char byte : text.substr(0, width)) {
        char escape[8];
        std::snprintf(escape, sizeof escape, byte < ' ' || byte > '~' ? "\\x%02x" : "%c", byte);
        result += escape;
    }
    return text.size() > width ? result + "..." : result;
}

// Options with a value that Polygon and BAPCtools pass.
inline bool is_bookkeeping(std::string_view option)
{
    for (const char *known :
         {"--testset", "--group", "--testCase", "--testCaseFileName", "--testMarkupFileName",
          "--testOverviewLogFileName", "--constraints_file"})
        if (option == known)
            return true;
    return false;
}

} // namespace probity
