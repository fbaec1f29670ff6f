#include "media/codecs.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

#include <ImfChannelList.h>
#include <ImfChromaticitiesAttribute.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfOutputFile.h>

#include <algorithm>
#include <cstring>

namespace stillframe::media {
namespace {

class MemoryStream final : public Imf::OStream {
public:
    explicit MemoryStream(Bytes& bytes) : Imf::OStream("memory"), bytes_(bytes) {}

    void write(const char* data, int count) override {
        bytes_.resize(std::max(bytes_.size(), position_ + count));
        std::memcpy(bytes_.data() + position_, data, count);
        position_ += count;
    }
    std::uint64_t tellp() override { return position_; }
    void seekp(std::uint64_t position) override { position_ = position; }

private:
    Bytes& bytes_;
    std::size_t position_ = 0;
};

/// In memory order. None for a format that EXR cannot hold.
std::vector<const char*> channel_names(const PixelLayout& layout, const EncodeOptions& options) {
    switch (layout.format) {
    case Format::rgba16f:
    case Format::rgba32f:
        return layout.alpha == AlphaKind::opaque ? std::vector{"R", "G", "B"} : std::vector{"R", "G", "B", "A"};
    case Format::rg16f:
    case Format::rg32f: return {"R", "G"};
    case Format::r16f:
    case Format::r32f: return {options.exr_depth ? "Z" : "Y"};
    case Format::d32f: return {"Z"};
    case Format::r32ui: return {"id"};
    default: return {};
    }
}

} // namespace

Result<Bytes> encode_exr(const PixelView& pixels, const EncodeOptions& options) {
    const PixelLayout& layout = pixels.layout;
    const std::vector<const char*> names = channel_names(layout, options);
    if (names.empty()) {
        return unsupported_format("EXR", layout.format, "rgba16f, rgba32f, rg16f, rg32f, r16f, r32f, d32f and r32ui");
    }
    const ColorSpace space = base::resolve(layout.color_space, layout.format);
    if (names.size() >= 3 && space != ColorSpace::linear && space != ColorSpace::data) {
        return base::make_error(ErrorCode::unsupported, "EXR holds linear light or data, not ", space, " colour");
    }
    const base::FormatFacts& facts = base::facts(layout.format);
    const std::size_t sample_bytes = facts.bytes / facts.channels;
    const Imf::PixelType float_type = sample_bytes == 2 ? Imf::HALF : Imf::FLOAT;
    const Imf::PixelType type = layout.format == Format::r32ui ? Imf::UINT : float_type;

    const int height = static_cast<int>(layout.size.height);
    Imf::Header header(static_cast<int>(layout.size.width), height);
    header.compression() = Imf::ZIP_COMPRESSION;
    if (names.size() >= 3 && space == ColorSpace::linear) {
        // The default ones are BT.709's.
        header.insert("chromaticities", Imf::ChromaticitiesAttribute(Imf::Chromaticities()));
    }
    // A slice serves for reading files too, so it asks for memory that is not const.
    char* sample = const_cast<char*>(reinterpret_cast<const char*>(pixels.bytes.data()));
    Imf::FrameBuffer slices;
    for (const char* name : names) {
        header.channels().insert(name, Imf::Channel(type));
        slices.insert(name, Imf::Slice(type, sample, facts.bytes, layout.pitch));
        sample += sample_bytes;
    }

    Bytes file;
    {
        // The file is complete once `output` is destroyed.
        MemoryStream stream(file);
        Imf::OutputFile output(stream, header);
        output.setFrameBuffer(slices);
        output.writePixels(height);
    }
    return file;
}

} // namespace stillframe::media
