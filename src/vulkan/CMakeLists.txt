add_library(stillframe_vulkan INTERFACE)
add_library(stillframe::vulkan ALIAS stillframe_vulkan)
target_link_libraries(stillframe_vulkan INTERFACE stillframe::base)
