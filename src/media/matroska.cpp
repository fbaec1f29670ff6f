#include "media/matroska.hpp"

#include "base/format.hpp"

#include <bit>
#include <cmath>

namespace stillframe::media::matroska {
namespace {

using namespace std::string_view_literals;

/// From RFC 8794 and RFC 9559.
enum class Id : std::uint32_t {
    ebml = 0x1A45DFA3,
    doc_type = 0x4282,
    segment = 0x18538067,
    info = 0x1549A966,
    timestamp_scale = 0x2AD7B1,
    tracks = 0x1654AE6B,
    track_entry = 0xAE,
    track_number = 0xD7,
    track_uid = 0x73C5,
    track_type = 0x83,
    codec_id = 0x86,
    default_duration = 0x23E383,
    video = 0xE0,
    pixel_width = 0xB0,
    pixel_height = 0xBA,
    uncompressed_four_cc = 0x2EB524,
    cluster = 0x1F43B675,
    timestamp = 0xE7,
    simple_block = 0xA3,
};

constexpr std::uint64_t unknown_size = (std::uint64_t{1} << 56U) - 1;

/// An element that holds `parts`, and then `bytes_to_follow` more.
Bytes element(Id id, std::initializer_list<Bytes> parts, std::uint64_t bytes_to_follow = 0) {
    std::uint64_t size = bytes_to_follow;
    for (const Bytes& part : parts) {
        size += part.size();
    }
    const auto code = static_cast<std::uint32_t>(id);
    Bytes bytes;
    append_big_endian(bytes, code, static_cast<int>(std::bit_width(code) + 7) / 8);
    // A first byte of 1 says that seven more hold the size.
    append_big_endian(bytes, 1, 1);
    append_big_endian(bytes, size, 7);
    for (const Bytes& part : parts) {
        append(bytes, part);
    }
    return bytes;
}

Bytes number(Id id, std::uint64_t value) {
    Bytes bytes;
    append_big_endian(bytes, value, 8);
    return element(id, {bytes});
}

Bytes text(Id id, std::string_view value, std::uint64_t bytes_to_follow = 0) {
    Bytes bytes;
    append(bytes, value);
    return element(id, {bytes}, bytes_to_follow);
}

} // namespace

std::string_view four_cc(Format format) {
    switch (base::without_srgb(format)) {
    case Format::nv12: return "NV12";
    case Format::i420: return "I420";
    case Format::rgb8: return "RGB\x18";
    case Format::rgba8: return "RGB\0"sv;
    case Format::bgra8: return "BGR\0"sv;
    default: return {};
    }
}

Bytes stream_header(Size size, std::string_view four_cc, double fps) {
    constexpr std::uint64_t nanoseconds_per_tick = 1000;
    constexpr std::uint64_t video_track = 1;
    const Bytes video = element(Id::video, {number(Id::pixel_width, size.width), number(Id::pixel_height, size.height),
                                            text(Id::uncompressed_four_cc, four_cc)});
    const Bytes track =
        element(Id::track_entry,
                {number(Id::track_number, 1), number(Id::track_uid, 1), number(Id::track_type, video_track),
                 text(Id::codec_id, "V_UNCOMPRESSED"), number(Id::default_duration, std::llround(1e9 / fps)), video});
    Bytes bytes = element(Id::ebml, {text(Id::doc_type, "matroska")});
    append(bytes, element(Id::segment, {}, unknown_size));
    append(bytes, element(Id::info, {number(Id::timestamp_scale, nanoseconds_per_tick)}));
    append(bytes, element(Id::tracks, {track}));
    return bytes;
}

Bytes frame_header(std::chrono::microseconds time, std::size_t frame_bytes) {
    // Track 1, at the cluster's own time, a key frame.
    const Bytes block = text(Id::simple_block, "\x81\0\0\x80"sv, frame_bytes);
    return element(Id::cluster, {number(Id::timestamp, time.count()), block}, frame_bytes);
}

} // namespace stillframe::media::matroska
