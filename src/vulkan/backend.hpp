#pragma once

#include "base/hot_code.hpp"
#include "vulkan/programs.hpp"

#include <array>

namespace stillframe::vulkan {

class Backend final : public render::Backend {
public:
    Status open(const Host& host);

    STILLFRAME_EACH_FRAME const render::Capabilities& capabilities() const override { return capabilities_; }
    render::FormatSupport support(Format format) const override;
    Result<render::Image> adopt(const void* description, const char* argument, render::Purpose purpose) const override;

    Result<std::unique_ptr<render::Surface>> make_surface(Size size, Format format) override;
    Result<std::unique_ptr<render::Buffer>> make_buffer(render::Memory memory, std::uint64_t bytes) override;
    Result<std::unique_ptr<render::Pipeline>> make_pipeline(const CompiledEffect& effect,
                                                            const render::DrawVariant& variant) override;
    Result<std::unique_ptr<render::Pipeline>> make_pipeline(const render::Conversion& conversion) override;
    Result<std::unique_ptr<render::Recording>> make_recording() override;
    Result<std::unique_ptr<render::Download>> make_download() override;

private:
    Device device_;
    Programs programs_{device_};
    render::Capabilities capabilities_;
    std::array<render::FormatSupport, static_cast<std::size_t>(Format::i420) + 1> support_{};
};

} // namespace stillframe::vulkan
