// tool PRESET PICTURE: compiles the preset's shader, and writes a picture of one pixel.
#include <stillframe/encode.hpp>
#include <stillframe/preset_file.hpp>

#include <array>
#include <cstdio>

int main(int argc, char** argv) {
    if (argc != 3) {
        return 2;
    }
    const std::array<std::byte, 4> pixel{};
    const stillframe::PixelView view{{.size = {1, 1}, .format = stillframe::Format::rgba8, .pitch = 4}, pixel};
    const auto preset = stillframe::load_preset(argv[1]);
    const stillframe::Status status = preset ? stillframe::write_picture(view, argv[2]) : preset.error();
    if (!status) {
        std::puts(status.error().message());
        return 1;
    }
    std::printf("compiled: %s\n", std::string(preset->effect->name).c_str());
}
