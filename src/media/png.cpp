// PNG around ISA-L's deflate. The picture is cut into strips that are compressed independently, each into an IDAT
// chunk that ends on a byte boundary, so that threads can share the work and a strip stays in the cache.
#include "media/codecs.hpp"

#include "base/format.hpp"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <condition_variable>
#include <cstring>
#include <limits>
#include <memory>
#include <mutex>
#include <system_error>
#include <thread>

namespace stillframe::media {
namespace {

/// Rewrites a row as PNG stores it: red first, straight alpha, and the high byte of a sample first.
using PackRow = void (*)(const std::uint8_t* from, std::uint8_t* to, std::size_t width);

template <class Sample, std::size_t Stored, std::size_t Kept, bool BlueFirst, bool Premultiplied = false>
void pack_row(const std::uint8_t* __restrict from, std::uint8_t* __restrict to, std::size_t width) {
    constexpr std::uint32_t full = std::numeric_limits<Sample>::max();
    const auto load = [from](std::size_t index) -> std::uint32_t {
        Sample sample = 0;
        std::memcpy(&sample, from + index * sizeof sample, sizeof sample);
        return sample;
    };
    for (std::size_t x = 0; x < width; ++x) {
        for (std::size_t channel = 0; channel < Kept; ++channel) {
            std::uint32_t value = load(x * Stored + (BlueFirst && channel < 3 ? 2 - channel : channel));
            if (Premultiplied && channel < 3) {
                const std::uint32_t alpha = load(x * Stored + 3);
                value = alpha == 0 ? 0 : std::min(full, (value * full + alpha / 2) / alpha);
            }
            if constexpr (sizeof(Sample) == 2) {
                *to++ = static_cast<std::uint8_t>(value >> 8U);
            }
            *to++ = static_cast<std::uint8_t>(value);
        }
    }
}

struct Shape {
    std::size_t channels = 0; ///< 0 for a format that PNG cannot hold.
    std::size_t sample_bytes = 0;
    PackRow pack = nullptr; ///< Null if the rows are right as they are.
};

template <class Sample, bool BlueFirst>
Shape four_channel_shape(AlphaKind alpha) {
    switch (alpha) {
    case AlphaKind::opaque: return {3, sizeof(Sample), pack_row<Sample, 4, 3, BlueFirst>};
    case AlphaKind::premultiplied: return {4, sizeof(Sample), pack_row<Sample, 4, 4, BlueFirst, true>};
    default: return {4, sizeof(Sample), pack_row<Sample, 4, 4, BlueFirst>};
    }
}

Shape shape_of(const PixelLayout& layout) {
    switch (base::without_srgb(layout.format)) {
    case Format::rgb8: return {3, 1};
    case Format::r8:
    case Format::s8: return {1, 1};
    case Format::r16:
    case Format::d16: return {1, 2, pack_row<std::uint16_t, 1, 1, false>};
    case Format::rgba8: return four_channel_shape<std::uint8_t, false>(layout.alpha);
    case Format::bgra8: return four_channel_shape<std::uint8_t, true>(layout.alpha);
    case Format::rgba16: return four_channel_shape<std::uint16_t, false>(layout.alpha);
    default: return {};
    }
}

/// The Sub filter: each byte less the one a pixel to its left.
void filter_row(const std::uint8_t* __restrict row, std::uint8_t* __restrict to, std::size_t bytes,
                std::size_t pixel_bytes) {
    constexpr std::uint8_t sub = 1;
    *to++ = sub;
    std::memcpy(to, row, pixel_bytes);
    for (std::size_t i = pixel_bytes; i < bytes; ++i) {
        to[i] = static_cast<std::uint8_t>(row[i] - row[i - pixel_bytes]);
    }
}

/// The Adler-32 of two runs of bytes, from that of each.
std::uint32_t join_adler(std::uint32_t first, std::uint32_t second, std::size_t second_bytes) {
    constexpr std::uint64_t modulus = 65521;
    // Each sum of the second run started from 1, where it should have started from the first run's.
    const std::uint64_t carried = (first & 0xFFFFU) + modulus - 1;
    const std::uint64_t low = (carried + (second & 0xFFFFU)) % modulus;
    const std::uint64_t high = ((first >> 16U) + (second >> 16U) + carried * second_bytes) % modulus;
    return static_cast<std::uint32_t>(high << 16U | low);
}

constexpr std::size_t chunk_overhead = 12;

void append_chunk(Bytes& file, std::string_view type, std::span<const std::byte> data) {
    append_big_endian(file, data.size(), 4);
    const std::size_t start = file.size();
    append(file, type);
    append(file, data);
    append_big_endian(file,
                      crc32_gzip_refl(0, reinterpret_cast<const std::uint8_t*>(&file[start]), file.size() - start), 4);
}

Bytes big_endian(int width, std::initializer_list<std::size_t> numbers) {
    Bytes bytes;
    for (const std::size_t number : numbers) {
        append_big_endian(bytes, number, width);
    }
    return bytes;
}

void append_header(Bytes& file, const PixelLayout& layout, const Shape& shape) {
    append(file, "\x89PNG\r\n\x1a\n");
    const std::size_t color_type = (shape.channels >= 3 ? 2 : 0) + (shape.channels == 4 ? 4 : 0);
    Bytes header = big_endian(4, {layout.size.width, layout.size.height});
    append(header, big_endian(1, {8 * shape.sample_bytes, color_type, 0, 0, 0}));
    append_chunk(file, "IHDR", header);

    // cICP holds ITU-T H.273 codes: primaries, curve, matrix (none) and range (full).
    switch (base::resolve(layout.color_space, layout.format)) {
    case ColorSpace::srgb: append_chunk(file, "sRGB", big_endian(1, {0})); break;
    case ColorSpace::pq: append_chunk(file, "cICP", big_endian(1, {9, 16, 0, 1})); break;
    case ColorSpace::linear:
        append_chunk(file, "cICP", big_endian(1, {1, 8, 0, 1}));
        // The same for readers that predate cICP, in units of 1/100000.
        append_chunk(file, "gAMA", big_endian(4, {100000}));
        append_chunk(file, "cHRM", big_endian(4, {31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000}));
        break;
    default: break;
    }
}

/// Compresses the strips on any number of threads, and appends them to the file in order.
class Strips {
public:
    Strips(const PixelView& pixels, const Shape& shape, Bytes& file)
        : pixels_(pixels), shape_(shape), file_(file),
          row_bytes_(pixels.layout.size.width * shape.channels * shape.sample_bytes),
          rows_(static_cast<std::uint32_t>(
              std::clamp<std::size_t>(strip_bytes / (row_bytes_ + 1), 1, pixels.layout.size.height))),
          count_((pixels.layout.size.height + rows_ - 1) / rows_) {}

    bool compress(std::uint32_t threads) {
        // With all memory taken here, nothing that the threads do can throw. Pages that stay untouched cost nothing.
        constexpr std::size_t last_chunks = 2 * chunk_overhead + 4;
        file_.reserve(file_.size() + count_ * (deflated_bound() + chunk_overhead) + last_chunks);
        std::vector<Scratch> scratches(std::min(threads, count_));
        for (Scratch& scratch : scratches) {
            scratch.row.resize(row_bytes_);
            scratch.filtered.resize(filtered_bound());
            scratch.deflated.resize(deflated_bound());
        }
        std::vector<std::jthread> helpers;
        helpers.reserve(scratches.size());
        for (Scratch& scratch : std::span(scratches).subspan(1)) {
            try {
                helpers.emplace_back([this, &scratch] { work(scratch); });
            } catch (const std::system_error&) {
                break; // The threads that there are take all of the strips.
            }
        }
        work(scratches.front());
        helpers.clear();
        append_chunk(file_, "IDAT", big_endian(4, {adler_}));
        return !failed_;
    }

private:
    static constexpr std::size_t strip_bytes = std::size_t{256} * 1024;

    using Buffer = std::vector<std::uint8_t>;

    struct Scratch {
        Buffer row;
        Buffer filtered;
        Buffer deflated;
        Buffer tables = Buffer(ISAL_DEF_LVL1_DEFAULT);
        std::unique_ptr<isal_zstream> stream = std::make_unique<isal_zstream>();
    };

    std::size_t filtered_bound() const { return rows_ * (row_bytes_ + 1); }
    /// What does not compress is stored, at 5 bytes more for each 64 KiB.
    std::size_t deflated_bound() const { return filtered_bound() + filtered_bound() / 1024 + 1024; }

    void work(Scratch& scratch) {
        for (std::uint32_t index = next_++; index < count_; index = next_++) {
            const std::size_t filtered = filter(index, scratch);
            const std::uint32_t adler = isal_adler32(1, scratch.filtered.data(), filtered);
            const std::size_t deflated = deflate(index, scratch, filtered);

            std::unique_lock lock(mutex_);
            appended_changed_.wait(lock, [&] { return appended_ == index; });
            append_chunk(file_, "IDAT", std::as_bytes(std::span(scratch.deflated).first(deflated)));
            adler_ = join_adler(adler_, adler, filtered);
            failed_ = failed_ || deflated == 0;
            ++appended_;
            appended_changed_.notify_all();
        }
    }

    std::size_t filter(std::uint32_t index, Scratch& scratch) const {
        const Size size = pixels_.layout.size;
        std::size_t filled = 0;
        for (std::uint32_t y = index * rows_; y < std::min(size.height, (index + 1) * rows_); ++y) {
            const auto* row = reinterpret_cast<const std::uint8_t*>(pixels_.row(y).data());
            if (shape_.pack != nullptr) {
                shape_.pack(row, scratch.row.data(), size.width);
                row = scratch.row.data();
            }
            filter_row(row, &scratch.filtered[filled], row_bytes_, shape_.channels * shape_.sample_bytes);
            filled += row_bytes_ + 1;
        }
        return filled;
    }

    /// Gives the compressed size, or 0.
    std::size_t deflate(std::uint32_t index, Scratch& scratch, std::size_t filtered) const {
        constexpr std::array<std::uint8_t, 2> zlib_header{0x78, 0x01};
        const std::size_t start = index == 0 ? zlib_header.size() : 0;
        std::copy_n(zlib_header.begin(), start, scratch.deflated.begin());

        isal_zstream& stream = *scratch.stream;
        isal_deflate_stateless_init(&stream);
        stream.level = 1;
        stream.level_buf = scratch.tables.data();
        stream.level_buf_size = static_cast<std::uint32_t>(scratch.tables.size());
        stream.flush = FULL_FLUSH;
        stream.end_of_stream = index + 1 == count_ ? 1 : 0;
        stream.next_in = scratch.filtered.data();
        stream.avail_in = static_cast<std::uint32_t>(filtered);
        stream.next_out = &scratch.deflated[start];
        stream.avail_out = static_cast<std::uint32_t>(scratch.deflated.size() - start);
        return isal_deflate_stateless(&stream) == COMP_OK ? start + stream.total_out : 0;
    }

    const PixelView& pixels_;
    const Shape& shape_;
    Bytes& file_;
    std::size_t row_bytes_;
    std::uint32_t rows_; ///< In each strip but the last.
    std::uint32_t count_;
    std::atomic<std::uint32_t> next_ = 0;

    std::mutex mutex_;
    std::condition_variable appended_changed_;
    std::uint32_t appended_ = 0;
    std::uint32_t adler_ = 1;
    bool failed_ = false;
};

} // namespace

Result<Bytes> encode_png(const PixelView& pixels, const EncodeOptions& options) {
    const Shape shape = shape_of(pixels.layout);
    if (shape.channels == 0) {
        return unsupported_format("PNG", pixels.layout.format, "rgb8, rgba8, bgra8, rgba16, r8, r16, d16 and s8");
    }
    const std::uint32_t threads =
        options.threads != 0 ? options.threads : std::clamp(std::thread::hardware_concurrency() / 2, 1U, 8U);
    Bytes file;
    append_header(file, pixels.layout, shape);
    if (!Strips(pixels, shape, file).compress(threads)) {
        return Error::fixed(ErrorCode::io, "ISA-L could not compress the picture");
    }
    append_chunk(file, "IEND", {});
    return file;
}

} // namespace stillframe::media
