find_package(Vulkan REQUIRED)

add_library(stillframe_discrete_layer MODULE layer.cpp memory.cpp queues.cpp)
stillframe_target(stillframe_discrete_layer)
stillframe_unity(stillframe_discrete_layer)
target_link_libraries(stillframe_discrete_layer PRIVATE Vulkan::Headers Threads::Threads)
set_target_properties(stillframe_discrete_layer PROPERTIES CXX_VISIBILITY_PRESET hidden)
file(GENERATE OUTPUT "$<TARGET_FILE_DIR:stillframe_discrete_layer>/manifest.json" INPUT manifest.json.in)
