#include "base/hot_code.hpp"
#include "base/pixel_store.hpp"

#include <utility>

namespace stillframe {
namespace {

struct HeapStore final : base::PixelStore {
    const std::byte* data() override { return bytes.data(); }

    std::vector<std::byte> bytes;
};

} // namespace

Pixels::Pixels(const PixelLayout& layout, std::vector<std::byte> bytes, Stamp stamp) {
    if (bytes.size() >= layout.byte_size()) {
        auto store = std::make_shared<HeapStore>();
        store->layout = layout;
        store->stamp = stamp;
        store->bytes = std::move(bytes);
        store_ = std::move(store);
    }
}

PixelLayout Pixels::layout() const {
    return store_ ? store_->layout : PixelLayout{};
}

STILLFRAME_EACH_FRAME Stamp Pixels::stamp() const {
    return store_ ? store_->stamp : Stamp{};
}

STILLFRAME_EACH_FRAME PixelView Pixels::view() const {
    return store_ ? PixelView{store_->layout, {store_->data(), store_->layout.byte_size()}} : PixelView{};
}

} // namespace stillframe
