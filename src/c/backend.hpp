// The calls that each back end has in its own words.
#pragma once

#include "c/handles.hpp"

namespace stillframe::c {

GpuOptions gpu_options_of(const stillframe_gpu_options& options);

inline Frame frame_of(const stillframe_frame* frame) {
    const auto given = read_options(frame, "frame");
    return {given.number != nullptr ? std::optional(*given.number) : std::nullopt,
            given.seconds != nullptr ? std::optional(*given.seconds) : std::nullopt};
}

inline std::optional<Rect> rect_of(const stillframe_rect* rect) {
    return rect != nullptr ? std::optional(Rect{rect->x, rect->y, rect->width, rect->height}) : std::nullopt;
}

template <class ApiGpu, class ApiWork, DescribeImage Describe>
class Backend {
public:
    /// `make` takes GpuOptions and gives a Result<ApiGpu>.
    template <class Make>
    static Result<stillframe_gpu*> attach(const stillframe_gpu_options* options, Make make) {
        auto handle = std::make_unique<GpuHandle>();
        handle->home.describe = Describe;
        handle->home.options = read_options(options, "options");
        auto gpu = make(gpu_options_of(handle->home.options));
        if (!gpu) {
            return gpu.error();
        }
        handle->own = std::move(*gpu);
        handle->gpu = &handle->own;
        return handle.release();
    }

    template <class... Commands>
    static stillframe_work* record(stillframe_gpu* gpu, const stillframe_frame* frame, Commands... commands) {
        auto& handle = of_this_api<GpuHandle>(gpu, "gpu");
        return handle.home.template make<WorkHandle>(handle.own, commands..., frame_of(frame));
    }

    static ApiWork& work_of(stillframe_work* work) { return of_this_api<WorkHandle>(work, "work").own; }

    template <class... Queue>
    static Status submitted(stillframe_work* handle, Queue... queue) {
        auto& work = of_this_api<WorkHandle>(handle, "work");
        Status status = work.own.submitted(queue...);
        Home::free(&work);
        return status;
    }

private:
    struct GpuHandle final : stillframe_gpu {
        ApiGpu own;
    };

    struct WorkHandle final : stillframe_work {
        template <class... Arguments>
        WorkHandle(Home& from, ApiGpu& gpu, const Arguments&... arguments)
            : stillframe_work(from), own(gpu.record(arguments...)) {
            work = &own;
        }

        ApiWork own;
    };

    template <class Own, class Handle>
    static Own& of_this_api(Handle* handle, const char* argument) {
        if (need(handle, argument).home.describe != Describe) {
            refuse(ErrorCode::invalid_argument, argument, " belongs to another graphics API");
        }
        return static_cast<Own&>(*handle);
    }
};

} // namespace stillframe::c
