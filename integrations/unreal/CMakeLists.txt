# Assembles the plugin in the build folder, and builds all of it that needs no engine. See docs/unreal.md.
foreach(package SPIRV-Tools-opt spirv_cross_core spirv_cross_glsl spirv_cross_hlsl)
    find_package(${package} CONFIG REQUIRED)
endforeach()

set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")
set(play_embedded "${PROJECT_BINARY_DIR}/src/play/embedded")
set(render_embedded "${PROJECT_BINARY_DIR}/src/render/embedded")

stillframe_program(stillframe-write-hlsl tools/write_hlsl.cpp)
stillframe_unoptimised(stillframe-write-hlsl)
target_include_directories(stillframe-write-hlsl PRIVATE . "${PROJECT_SOURCE_DIR}/src")
target_include_directories(stillframe-write-hlsl SYSTEM PRIVATE "${render_embedded}")
target_link_libraries(stillframe-write-hlsl PRIVATE stillframe::render spirv-cross-hlsl SPIRV-Tools-opt)
stillframe_embed_shader(stillframe-write-hlsl tools/pack.frag pack_bytes_spirv DEFINES FLOATS=0)
stillframe_embed_shader(stillframe-write-hlsl tools/pack.frag pack_floats_spirv DEFINES FLOATS=1)
add_custom_command(
    OUTPUT "${generated}/program_names.hpp"
    COMMAND stillframe-write-hlsl "${generated}"
    DEPENDS stillframe-write-hlsl
    COMMENT "Writing the HLSL of the effects"
    VERBATIM)

add_library(stillframe_unreal_glue STATIC glue/director.cpp glue/graph_backend.cpp glue/legs.cpp glue/renderer.cpp
            glue/views.cpp glue/words.cpp "${generated}/program_names.hpp")
stillframe_target(stillframe_unreal_glue)
stillframe_engine_standards(stillframe_unreal_glue)
stillframe_unity(stillframe_unreal_glue)
target_include_directories(stillframe_unreal_glue PUBLIC . "${PROJECT_SOURCE_DIR}/src")
target_include_directories(stillframe_unreal_glue SYSTEM PUBLIC "${generated}")
target_link_libraries(stillframe_unreal_glue PUBLIC stillframe::render)
stillframe_unoptimised(stillframe_unreal_glue) # Only tests run this copy.

set(plugin "${CMAKE_CURRENT_BINARY_DIR}/Stillframe")
file(GLOB_RECURSE plugin_files CONFIGURE_DEPENDS plugin/*)
add_custom_command(
    OUTPUT "${plugin}/Source/Stillframe/Private/StillframeCore.cpp"
    COMMAND "${CMAKE_COMMAND}" "-DPLUGIN=${plugin}" "-DVERSION=${PROJECT_VERSION}" "-DGENERATED=${generated}"
            "-DEMBEDDED=${play_embedded};${render_embedded}" -P "${CMAKE_CURRENT_SOURCE_DIR}/assemble.cmake"
    # The libraries stand for their sources and headers.
    DEPENDS assemble.cmake ${plugin_files} stillframe_unreal_glue stillframe-write-hlsl stillframe_base stillframe_play
            stillframe_render
    COMMENT "Assembling the Unreal plugin"
    VERBATIM)
add_custom_target(stillframe_unreal_plugin ALL DEPENDS "${plugin}/Source/Stillframe/Private/StillframeCore.cpp")
