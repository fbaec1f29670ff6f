#include "picture_damage.hpp"

#include <array>
#include <csetjmp>
#include <cstdio>
#include <new>

// These need <cstdio> first, and jerror.h needs jpeglib.h.
#include <jpeglib.h>
#include <png.h>
#include <webp/decode.h>

#include <jerror.h>

namespace cli {
namespace {

// libpng and libjpeg leave by longjmp, so the functions that they jump out of hold nothing that has a destructor.

void read_png_bytes(png_structp png, png_bytep place, std::size_t size) {
    std::string_view& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
    if (rest.copy(reinterpret_cast<char*>(place), size) < size) {
        png_error(png, "the file is truncated");
    }
    rest.remove_prefix(size);
}

[[noreturn]] void stop_png(png_structp png, png_const_charp complaint) {
    *static_cast<std::string*>(png_get_error_ptr(png)) = complaint;
    png_longjmp(png, 1);
}

void skim_png(png_structp png, png_infop info) {
    if (setjmp(png_jmpbuf(png)) != 0) {
        return;
    }
    png_read_info(png, info);
    for (int pass = png_set_interlace_handling(png); pass > 0; --pass) {
        for (png_uint_32 row = png_get_image_height(png, info); row > 0; --row) {
            png_read_row(png, nullptr, nullptr);
        }
    }
}

struct JpegReading {
    jpeg_decompress_struct decoder{};
    jpeg_error_mgr errors{};
    std::jmp_buf exit{};
    std::array<char, JMSG_LENGTH_MAX> complaint{};
};

[[noreturn]] void stop_jpeg(j_common_ptr decoder) {
    JpegReading& reading = *static_cast<JpegReading*>(decoder->client_data);
    reading.errors.format_message(decoder, reading.complaint.data());
    std::longjmp(reading.exit, 1);
}

/// Cameras write odd headers, which cost no pixels. Any other warning means that some were made up.
void hear_jpeg_message(j_common_ptr decoder, int level) {
    const JpegReading& reading = *static_cast<JpegReading*>(decoder->client_data);
    const bool in_header = reading.decoder.input_scan_number == 0;
    const int code = reading.errors.msg_code;
    if (level < 0 && !in_header && code != JWRN_NOT_SEQUENTIAL && code != JWRN_ADOBE_XFORM) {
        stop_jpeg(decoder);
    }
}

void skim_jpeg(JpegReading& reading, std::string_view bytes) {
    if (setjmp(reading.exit) != 0) {
        return;
    }
    jpeg_decompress_struct* decoder = &reading.decoder;
    jpeg_create_decompress(decoder);
    jpeg_mem_src(decoder, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    jpeg_read_header(decoder, TRUE);
    // One pixel for each block is the least work that reads all the data.
    decoder->scale_num = 1;
    decoder->scale_denom = DCTSIZE;
    jpeg_start_decompress(decoder);
    JSAMPARRAY row = decoder->mem->alloc_sarray(reinterpret_cast<j_common_ptr>(decoder), JPOOL_IMAGE,
                                                decoder->output_width * decoder->output_components, 1);
    while (decoder->output_scanline < decoder->output_height) {
        jpeg_read_scanlines(decoder, row, 1);
    }
    jpeg_finish_decompress(decoder);
}

} // namespace

std::string find_png_damage(std::string_view bytes) {
    std::string complaint;
    png_structp png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, &complaint, stop_png, [](png_structp, png_const_charp) {});
    png_infop info = png_create_info_struct(png);
    if (info == nullptr) {
        png_destroy_read_struct(&png, nullptr, nullptr);
        throw std::bad_alloc();
    }
    png_set_read_fn(png, &bytes, read_png_bytes);
    skim_png(png, info);
    png_destroy_read_struct(&png, &info, nullptr);
    return complaint;
}

std::string find_jpeg_damage(std::string_view bytes) {
    JpegReading reading;
    reading.decoder.err = jpeg_std_error(&reading.errors);
    reading.decoder.client_data = &reading;
    reading.errors.error_exit = stop_jpeg;
    reading.errors.emit_message = hear_jpeg_message;
    skim_jpeg(reading, bytes);
    jpeg_destroy_decompress(&reading.decoder);
    return reading.complaint.data();
}

std::string find_webp_damage(std::string_view bytes) {
    WebPDecoderConfig config{};
    if (WebPInitDecoderConfig(&config) == 0) {
        return "libwebp is of another version than the program was built for";
    }
    config.options.use_scaling = config.options.scaled_width = config.options.scaled_height = 1;
    const VP8StatusCode status = WebPDecode(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size(), &config);
    WebPFreeDecBuffer(&config.output);
    // An animation is unsupported here, but not damaged.
    return status == VP8_STATUS_NOT_ENOUGH_DATA   ? "the WebP data ends before its pixels do"
           : status == VP8_STATUS_BITSTREAM_ERROR ? "the WebP data is corrupt"
                                                  : "";
}

} // namespace cli
