#include "fixture.hpp"

#include <jpeglib.h>
#include <png.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <random>
#include <stdexcept>

namespace {
thread_local std::uint64_t allocation_count = 0;
} // namespace

[[gnu::noinline]] void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    ++allocation_count;
    return std::malloc(size + (size == 0 ? 1 : 0));
}

void* operator new(std::size_t size) {
    void* memory = operator new(size, std::nothrow);
    return memory != nullptr ? memory : throw std::bad_alloc();
}

[[gnu::noinline]] void operator delete(void* memory) noexcept {
    std::free(memory);
}

void operator delete(void* memory, std::size_t /*size*/) noexcept {
    operator delete(memory);
}

namespace stillframe::test {

std::uint64_t allocations() {
    return allocation_count;
}

pid_t in_child(const std::function<bool()>& body) {
    const pid_t child = fork();
    if (child == 0) {
        _exit(body() ? 0 : 1);
    }
    return child;
}

bool succeeded(pid_t child) {
    int status = -1;
    waitpid(child, &status, 0);
    return status == 0;
}

PixelLayout layout_of(Size size, Format format, std::size_t padding) {
    return {size, format, std::size_t{size.width} * bytes_per_pixel(format) + padding, ColorSpace::automatic};
}

Bytes noise(std::size_t count, std::uint32_t seed) {
    std::mt19937 random(seed);
    Bytes bytes(count);
    std::ranges::generate(bytes, [&] { return static_cast<std::byte>(random()); });
    return bytes;
}

Pixels noise_pixels(Size size, Format format, std::uint32_t seed) {
    const PixelLayout layout = layout_of(size, format);
    return {layout, noise(layout.byte_size(), seed)};
}

Pixels flat(const PixelLayout& layout, const std::vector<std::uint8_t>& pixel, double seconds) {
    Bytes bytes(layout.byte_size(), std::byte{0xEE});
    const std::uint8_t* sample = pixel.data();
    for (std::uint32_t index = 0; index < layout.plane_count(); ++index) {
        const Plane plane = layout.plane(index);
        const std::size_t step = layout.format == Format::nv12 ? index + 1 : bytes_per_pixel(layout.format);
        std::byte* first_row = &bytes[plane.offset];
        for (std::size_t x = 0; x < plane.size.width; ++x) {
            std::memcpy(first_row + x * step, sample, step);
        }
        for (std::size_t y = 1; y < plane.size.height; ++y) {
            std::memcpy(first_row + y * plane.pitch, first_row, plane.pitch);
        }
        sample += step;
    }
    return {layout, std::move(bytes), {.seconds = seconds}};
}

void deliver(ReadRequest request, Pixels pixels) {
    request.on_done({.outcome = Outcome::done, .pixels = std::move(pixels)});
}

Picture decode_png(std::string_view file) {
    const png_error_ptr complain = [](png_structp, const char* message) { throw std::runtime_error(message); };
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, complain, complain);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &file, [](png_structp reader, png_bytep to, std::size_t count) {
        auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(reader));
        if (rest.copy(reinterpret_cast<char*>(to), count) != count) {
            png_error(reader, "the file is cut short");
        }
        rest.remove_prefix(count);
    });
    constexpr std::string_view tag_names("sRGB\0gAMA\0cHRM\0cICP\0", 20);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, reinterpret_cast<png_const_bytep>(tag_names.data()), 4);
    png_read_png(png, info, PNG_TRANSFORM_IDENTITY, nullptr);

    Picture picture{{png_get_image_width(png, info), png_get_image_height(png, info)},
                    png_get_channels(png, info),
                    png_get_bit_depth(png, info)};
    for (const png_byte* row : std::span(png_get_rows(png, info), picture.size.height)) {
        for (std::size_t i = 0; i < picture.size.width * picture.channels; ++i) {
            picture.samples.push_back(picture.bits == 16 ? png_get_uint_16(row + 2 * i) : row[i]);
        }
    }
    png_unknown_chunkp chunks = nullptr;
    const int count = png_get_unknown_chunks(png, info, &chunks);
    for (const png_unknown_chunk& chunk : std::span(chunks, count)) {
        picture.tags[reinterpret_cast<const char*>(chunk.name)].assign(chunk.data, chunk.data + chunk.size);
    }
    png_destroy_read_struct(&png, &info, nullptr);
    return picture;
}

Picture decode_jpeg(std::string_view file) {
    jpeg_error_mgr errors{};
    jpeg_decompress_struct jpeg{.err = jpeg_std_error(&errors)};
    errors.error_exit = errors.output_message = [](j_common_ptr common) {
        std::array<char, JMSG_LENGTH_MAX> message{};
        common->err->format_message(common, message.data());
        throw std::runtime_error(message.data());
    };
    jpeg_create_decompress(&jpeg);
    jpeg_mem_src(&jpeg, reinterpret_cast<const unsigned char*>(file.data()), file.size());
    jpeg_save_markers(&jpeg, JPEG_APP0 + 1, 0xFFFF);
    jpeg_read_header(&jpeg, TRUE);
    jpeg_start_decompress(&jpeg);

    Picture picture{{jpeg.output_width, jpeg.output_height}, static_cast<std::size_t>(jpeg.output_components), 8};
    if (const jpeg_marker_struct* marker = jpeg.marker_list) {
        picture.tags["APP1"].assign(marker->data, marker->data + marker->data_length);
    }
    std::vector<JSAMPLE> row(picture.size.width * picture.channels);
    while (jpeg.output_scanline < jpeg.output_height) {
        JSAMPROW start = row.data();
        jpeg_read_scanlines(&jpeg, &start, 1);
        picture.samples.insert(picture.samples.end(), row.begin(), row.end());
    }
    jpeg_finish_decompress(&jpeg);
    jpeg_destroy_decompress(&jpeg);
    return picture;
}

std::string_view as_text(const Bytes& bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

testing::AssertionResult fails(const Status& status, ErrorCode code, const std::vector<std::string>& words) {
    const std::string message = status.error().message();
    const auto said = [&](const std::string& word) { return message.contains(word); };
    return testing::AssertionResult(status.error().code() == code && std::ranges::all_of(words, said))
           << name(status.error().code()) << ": " << message;
}

} // namespace stillframe::test
