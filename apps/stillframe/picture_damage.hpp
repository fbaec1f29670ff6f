// gdk-pixbuf fills in what a damaged PNG, JPEG or WebP lacks, and says nothing. The libraries under it do tell, so
// these run the file through them and keep no pixels. Each gives that library's complaint, or nothing.
#pragma once

#include <string>
#include <string_view>

namespace cli {

std::string find_png_damage(std::string_view bytes);
/// These two formats have no checksum, so damage that still decodes goes unseen.
std::string find_jpeg_damage(std::string_view bytes);
std::string find_webp_damage(std::string_view bytes);

} // namespace cli
