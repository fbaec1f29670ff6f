find_package(Vulkan REQUIRED)

add_library(stillframe_host STATIC device.cpp frames.cpp pipeline.cpp resources.cpp swapchain.cpp)
stillframe_target(stillframe_host)
target_include_directories(stillframe_host PUBLIC "${PROJECT_SOURCE_DIR}/apps" "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(stillframe_host PUBLIC stillframe::vulkan Vulkan::Vulkan)
