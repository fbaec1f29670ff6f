set(plugin "${PROJECT_BINARY_DIR}/integrations/unreal/Stillframe")
set(unity "${plugin}/Source/Stillframe/Private/StillframeCore.cpp")

# The packaged core, from the package alone and as Unreal compiles it. Linking shows that nothing is missing.
add_library(unreal_packaged_core MODULE "${unity}")
set_source_files_properties("${unity}" PROPERTIES GENERATED ON)
add_dependencies(unreal_packaged_core stillframe_unreal_plugin)
stillframe_engine_standards(unreal_packaged_core)
target_include_directories(unreal_packaged_core PRIVATE "${plugin}/Source/ThirdParty/StillframeCore")
# g++ takes a private class in an included file for one in a header.
target_compile_options(unreal_packaged_core PRIVATE -O0 -fno-exceptions -fno-rtti -Wall -Wshadow -Wundef -Werror
                       $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>
                       -include "${CMAKE_CURRENT_SOURCE_DIR}/clashing_macros.hpp")
target_link_options(unreal_packaged_core PRIVATE LINKER:--no-undefined)

find_program(STILLFRAME_SPIRV_OPT spirv-opt REQUIRED)
set(spirv "${CMAKE_CURRENT_BINARY_DIR}/spirv")
add_custom_command(
    OUTPUT "${spirv}/0.spv"
    COMMAND "${CMAKE_COMMAND}" "-DGLSLANG=${STILLFRAME_GLSLANG}" "-DSPIRV_OPT=${STILLFRAME_SPIRV_OPT}"
            "-DSHADERS=${plugin}/Shaders/Private" "-DOUTPUT=${spirv}" -P "${CMAKE_CURRENT_SOURCE_DIR}/compile_hlsl.cmake"
    DEPENDS compile_hlsl.cmake stillframe_unreal_plugin stillframe-write-hlsl
            "${PROJECT_SOURCE_DIR}/integrations/unreal/plugin/Shaders/Private/Main.ush"
    COMMENT "Compiling the plugin's HLSL"
    VERBATIM)

stillframe_test(unreal_tests director_test.cpp renderer_test.cpp "${spirv}/0.spv")
target_compile_definitions(unreal_tests PRIVATE SPIRV_FOLDER="${spirv}")
target_link_libraries(unreal_tests PRIVATE stillframe_unreal_glue stillframe_test_support)
