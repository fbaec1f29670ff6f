# stillframe_embed_shader(TARGET FILE NAME [DEFINES MACRO...]) compiles GLSL to SPIR-V at build time.
# `#include "NAME.h"` then gives TARGET the array `const uint32_t NAME[]`. Shaders may include files under src/.
function(stillframe_embed_shader target file name)
    cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "DEFINES")
    find_program(STILLFRAME_GLSLANG NAMES glslangValidator glslang HINTS ENV VULKAN_SDK PATH_SUFFIXES bin REQUIRED)
    list(TRANSFORM arg_DEFINES PREPEND -D)
    cmake_path(ABSOLUTE_PATH file)
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/spirv")
    file(MAKE_DIRECTORY "${folder}")
    add_custom_command(
        OUTPUT "${folder}/${name}.h"
        COMMAND "${STILLFRAME_GLSLANG}" --quiet --target-env vulkan1.1 "-I${stillframe_SOURCE_DIR}/src" ${arg_DEFINES}
                --vn ${name} --depfile "${folder}/${name}.d" -o "${folder}/${name}.h" "${file}"
        DEPENDS "${file}"
        DEPFILE "${folder}/${name}.d"
        COMMENT "Compiling shader ${name}"
        VERBATIM)
    target_sources(${target} PRIVATE "${folder}/${name}.h")
    target_include_directories(${target} SYSTEM PRIVATE "${folder}")
endfunction()
