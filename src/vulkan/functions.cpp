#include "vulkan/functions.hpp"

#include "base/hot_code.hpp"
#include "base/text.hpp"

#include <type_traits>

namespace stillframe::vulkan {

Status Functions::load(const Host& host) {
    const char* missing = nullptr;
    const auto fetch = [&](auto& function, auto loader, auto owner, const char* name) {
        if (missing == nullptr) {
            function = reinterpret_cast<std::remove_reference_t<decltype(function)>>(loader(owner, name));
            missing = function == nullptr ? name : nullptr;
        }
    };
#define STILLFRAME_FROM_INSTANCE(name) fetch(name, host.get_instance_proc_addr, host.instance, #name);
#define STILLFRAME_FROM_DEVICE(name) fetch(name, vkGetDeviceProcAddr, host.device, #name);
    STILLFRAME_INSTANCE_FUNCTIONS(STILLFRAME_FROM_INSTANCE)
    STILLFRAME_DEVICE_FUNCTIONS(STILLFRAME_FROM_DEVICE)
#undef STILLFRAME_FROM_INSTANCE
#undef STILLFRAME_FROM_DEVICE
    if (missing != nullptr) {
        return base::make_error(ErrorCode::unsupported, "host.get_instance_proc_addr does not give ", missing,
                                "; the instance must be made for Vulkan 1.2 or later");
    }
    return {};
}

STILLFRAME_EACH_FRAME Status status_of(VkResult result, const char* call) {
    switch (result) {
    case VK_ERROR_DEVICE_LOST: return base::make_error(ErrorCode::device_lost, call, " found the device lost");
    case VK_ERROR_OUT_OF_HOST_MEMORY:
        return base::make_error(ErrorCode::out_of_memory, call, " ran out of host memory");
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        return base::make_error(ErrorCode::out_of_memory, call, " ran out of device memory");
    default:
        return result >= VK_SUCCESS
                   ? Status()
                   : base::make_error(ErrorCode::driver, call, " failed with VkResult ", static_cast<int>(result));
    }
}

} // namespace stillframe::vulkan
