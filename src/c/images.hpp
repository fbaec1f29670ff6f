// The images that calls on a GPU or a work are given.
#pragma once

#include "c/handles.hpp"

namespace stillframe::c {

inline bool is_still(stillframe_source source) {
    return source != nullptr && *static_cast<const std::size_t*>(source) == still_mark;
}

/// The C++ form of a stillframe_image or a stillframe_source, for the length of one call.
class Picture {
public:
    ImageRef image(const Home& home, stillframe_image given, const char* argument) {
        if (is_still(given)) {
            refuse(ErrorCode::invalid_argument, argument, " is a still, but must be one of the host's images");
        }
        return home.describe(given, argument, storage_);
    }

    template <class Variant = Source>
    Variant source(const Home& home, stillframe_source given, const char* argument) {
        return is_still(given) ? Variant(static_cast<const stillframe_still*>(given)->still)
                               : Variant(image(home, given, argument));
    }

private:
    ImageStorage storage_;
};

/// One description for both tells the library that it draws in place.
class SourceAndTarget {
public:
    SourceAndTarget(const Home& home, stillframe_image from, stillframe_image to) {
        source = pictures_[0].image(home, from, from == to ? "image" : "source");
        target = from == to ? source : pictures_[1].image(home, to, "target");
    }

    ImageRef source;
    ImageRef target;

private:
    std::array<Picture, 2> pictures_;
};

inline FreezeOptions freeze_options_of(const stillframe_freeze_options* options) {
    const auto given = read_options(options, "options");
    return {.size = from_c(given.size),
            .format = to_enum(given.format, Format::i420, "format"),
            .keep_alpha = given.keep_alpha,
            .blur = given.blur,
            .dim = given.dim};
}

} // namespace stillframe::c
