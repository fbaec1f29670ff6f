// Drawing and freezing in a work, and the stills that this gives.
#include "base/format.hpp"
#include "c/images.hpp"

using namespace stillframe;
using namespace stillframe::c;

namespace {

/// Borrows a Home's spare settings.
class BlendSettings {
public:
    explicit BlendSettings(Home& home) : home_(home) { trade(); }
    BlendSettings(const BlendSettings&) = delete;
    BlendSettings& operator=(const BlendSettings&) = delete;
    ~BlendSettings() {
        for (Setting& setting : list) {
            setting.value.texture = {};
        }
        trade();
    }

    std::vector<Setting> list;

private:
    void trade() {
        const std::lock_guard lock(home_.spare_settings_mutex);
        list.swap(home_.spare_settings);
    }

    Home& home_;
};

} // namespace

PixelView c::view_of(const stillframe_pixel_view* pixels) {
    const auto given = read_struct(pixels, "pixels");
    const Format format = given.format != 0 ? to_enum(given.format, Format::i420, "pixels.format") : Format::rgba8;
    const PixelLayout layout{
        .size = from_c(given.size),
        .format = format,
        .pitch = given.pitch != 0 ? given.pitch : std::size_t{given.size.width} * bytes_per_pixel(format),
        .color_space = base::resolve(to_enum(given.color_space, ColorSpace::data, "pixels.color_space"), format),
        .alpha = to_enum(given.alpha, AlphaKind::premultiplied, "pixels.alpha")};
    const std::size_t bytes = given.byte_size != 0 ? given.byte_size : layout.byte_size();
    return {layout, need_list(static_cast<const std::byte*>(given.data), bytes, "pixels.data")};
}

void stillframe_work_discard(stillframe_work* work) {
    Home::free(work);
}

stillframe_code stillframe_work_draw(stillframe_work* work, const stillframe_step* step, stillframe_image image,
                                     stillframe_error* error) {
    return stillframe_work_draw_to(work, step, image, image, error);
}

stillframe_code stillframe_work_draw_to(stillframe_work* work, const stillframe_step* step, stillframe_image source,
                                        stillframe_image target, stillframe_error* error) {
    return call(report_to(work, error), [&] {
        const SourceAndTarget images(need(work, "work").home, source, target);
        return work->work->draw(need(step, "step").step, images.source, images.target);
    });
}

stillframe_code stillframe_work_draw_still(stillframe_work* work, const stillframe_still* still,
                                           stillframe_image target, stillframe_fit fit, stillframe_error* error) {
    return call(report_to(work, error), [&] {
        Picture picture;
        const ImageRef image = picture.image(need(work, "work").home, target, "target");
        return work->work->draw(need(still, "still").still, image, to_enum(fit, Fit::stretch, "fit"));
    });
}

stillframe_code stillframe_work_draw_blend(stillframe_work* work, const stillframe_blend* blend,
                                           stillframe_image target, stillframe_error* error) {
    return call(report_to(work, error), [&] {
        Home& home = need(work, "work").home;
        const auto given = read_struct(blend, "blend");
        std::array<Picture, 3> pictures;
        const ImageRef image = pictures[0].image(home, target, "target");
        const auto side = [&](Picture& picture, stillframe_source source, stillframe_color color, const char* name) {
            return source != nullptr ? picture.source<Blend::Side>(home, source, name) : Blend::Side(from_c(color));
        };
        BlendSettings settings(home);
        return work->work->draw(Blend{.effect = effect_of(given.effect_name, given.effect),
                                      .progress = given.progress,
                                      .from = side(pictures[1], given.from, given.from_color, "from"),
                                      .to = side(pictures[2], given.to, given.to_color, "to"),
                                      .settings = assign_settings(settings.list, given.settings, given.setting_count),
                                      .fit = to_enum(given.fit, Fit::stretch, "fit"),
                                      .bars = from_c(given.bars)},
                                image);
    });
}

stillframe_still* stillframe_work_freeze(stillframe_work* work, stillframe_source source,
                                         const stillframe_freeze_options* options, stillframe_error* error) {
    return produce<stillframe_still*>(report_to(work, error), [&] {
        Picture picture;
        const Source from = picture.source(need(work, "work").home, source, "source");
        return hand_out(work->home, work->work->freeze(from, freeze_options_of(options)));
    });
}

stillframe_still* stillframe_work_upload(stillframe_work* work, const stillframe_pixel_view* pixels,
                                         stillframe_error* error) {
    return produce<stillframe_still*>(report_to(work, error), [&] {
        const stillframe_work& handle = need(work, "work");
        return hand_out(handle.home, handle.work->upload(view_of(pixels)));
    });
}

stillframe_code stillframe_still_describe(const stillframe_still* still, stillframe_still_info* info,
                                          stillframe_error* error) {
    return call(error, [&] {
        const Still& own = need(still, "still").still;
        OutStruct(info, "info")
            .write({.size = to_c(own.size()),
                    .format = static_cast<stillframe_format>(own.format()),
                    .color_space = static_cast<stillframe_color_space>(own.color_space()),
                    .ready = own.ready()});
        return Status();
    });
}

void stillframe_still_release(stillframe_still* still) {
    Home::free(still);
}
