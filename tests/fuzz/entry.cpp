// What libFuzzer calls. `STILLFRAME_FUZZ=TARGET fuzzer [OPTION...] FOLDER` first puts the target's seeds in FOLDER.
#include "fuzz/targets.hpp"

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace {

const fuzz::Target& chosen_target() {
    const char* name = std::getenv("STILLFRAME_FUZZ");
    for (const fuzz::Target& target : fuzz::targets()) {
        if (name != nullptr && target.name == name) {
            return target;
        }
    }
    std::fputs("STILLFRAME_FUZZ must name a target of tests/fuzz/targets.cpp\n", stderr);
    std::exit(2);
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
    const std::filesystem::path corpus = (*arguments)[*count - 1];
    int index = 0;
    for (const std::string& seed : chosen_target().seeds()) {
        if (is_directory(corpus)) {
            std::ofstream(corpus / ("seed_" + std::to_string(index++)), std::ios::binary) << seed;
        }
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t count) {
    static const fuzz::Target& target = chosen_target();
    target.run({reinterpret_cast<const char*>(bytes), count});
    return 0;
}
// NOLINTEND(readability-identifier-naming)
