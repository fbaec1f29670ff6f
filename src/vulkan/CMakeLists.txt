stillframe_library(vulkan CORE
    attach.cpp backend.cpp barriers.cpp device.cpp download.cpp fence.cpp formats.cpp functions.cpp programs.cpp
    recording.cpp storage.cpp transients.cpp)
target_link_libraries(stillframe_vulkan PUBLIC stillframe::render stillframe::vulkan_headers)
target_compile_definitions(stillframe_vulkan PRIVATE VK_NO_PROTOTYPES)

stillframe_embed_shader(stillframe_vulkan shaders/cover.vert cover_spirv)
foreach(multisampled 0 1)
    foreach(integer 0 1)
        stillframe_embed_shader(stillframe_vulkan shaders/pack.comp pack_${multisampled}${integer}_spirv
                                DEFINES MULTISAMPLED=${multisampled} INTEGER=${integer})
    endforeach()
endforeach()
