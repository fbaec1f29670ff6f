#pragma once

#include <OpenEXR/ImfChannelList.h>
#include <OpenEXR/ImfFrameBuffer.h>
#include <OpenEXR/ImfHeader.h>
#include <OpenEXR/ImfInputFile.h>

#include <map>
#include <string>
#include <vector>

namespace test {

/// By OpenEXR: the rows of each channel, under its name. Throws on failure.
inline std::map<std::string, std::vector<float>> read_exr(const std::string& path) {
    Imf::InputFile file(path.c_str());
    const Imath::Box2i window = file.header().dataWindow();
    std::map<std::string, std::vector<float>> channels;
    Imf::FrameBuffer slices;
    for (auto channel = file.header().channels().begin(); channel != file.header().channels().end(); ++channel) {
        std::vector<float>& values = channels[channel.name()];
        values.resize(static_cast<std::size_t>(window.size().x + 1) * (window.size().y + 1));
        slices.insert(channel.name(), Imf::Slice::Make(Imf::FLOAT, values.data(), window));
    }
    file.setFrameBuffer(slices);
    file.readPixels(window.min.y, window.max.y);
    return channels;
}

} // namespace test
