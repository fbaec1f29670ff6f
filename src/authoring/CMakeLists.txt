if(STILLFRAME_EMBED_EFFECTS AND NOT STILLFRAME_AUTHORING)
    return()
endif()

set(preamble_files "${PROJECT_SOURCE_DIR}/src/render/shaders/srgb.glsl" "${CMAKE_CURRENT_SOURCE_DIR}/effect_prelude.glsl"
                   "${CMAKE_CURRENT_SOURCE_DIR}/effect_webgl.glsl" "${CMAKE_CURRENT_SOURCE_DIR}/effect_main.glsl")
file(GLOB helper_files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/effects/lib/*.glsl")
set(embedded_glsl "${CMAKE_CURRENT_BINARY_DIR}/embedded_glsl.cpp")
add_custom_command(
    OUTPUT "${embedded_glsl}"
    COMMAND "${CMAKE_COMMAND}" "-DFILES=${preamble_files}" "-DHELPERS=${helper_files}" "-DOUTPUT=${embedded_glsl}"
            -P "${CMAKE_CURRENT_SOURCE_DIR}/embed_glsl.cmake"
    DEPENDS embed_glsl.cmake ${preamble_files} ${helper_files}
    COMMENT "Embedding the effect prelude and helpers"
    VERBATIM)

# A target of its own, because stillframe::play needs it at build time and preset files need stillframe::play.
stillframe_library(compiler comments.cpp compile_effect.cpp condition.cpp defaults.cpp dialect.cpp glsl.cpp glslang.cpp
                   limits.cpp preprocessor.cpp text_file.cpp spirv.cpp tokens.cpp uniforms.cpp "${embedded_glsl}")
# glslang is built without RTTI, so a class that derives from one of its own has to be too.
set_source_files_properties(glslang.cpp PROPERTIES COMPILE_OPTIONS $<$<NOT:$<BOOL:${MSVC}>>:-fno-rtti>)
target_link_libraries(stillframe_compiler PRIVATE glslang::glslang glslang::SPIRV
                                                  glslang::glslang-default-resource-limits)
target_compile_definitions(stillframe_compiler PRIVATE STILLFRAME_OPENGL=$<BOOL:${STILLFRAME_OPENGL}>)
if(STILLFRAME_OPENGL)
    target_link_libraries(stillframe_compiler PRIVATE spirv-cross-glsl)
endif()

if(STILLFRAME_AUTHORING)
    stillframe_library(authoring fields.cpp file_names.cpp notation.cpp preset_pictures.cpp preset_reader.cpp
                       preset_writer.cpp toml_tree.cpp)
    target_link_libraries(stillframe_authoring PUBLIC stillframe::compiler stillframe::play
                                               PRIVATE tomlplusplus::tomlplusplus)
endif()
