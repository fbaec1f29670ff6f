# The build compiles the code in these pages, and reports a fault at the page's own line. See extract.cmake.
add_library(stillframe_doc_code OBJECT)
stillframe_target(stillframe_doc_code)
stillframe_engine_standards(stillframe_doc_code)
target_link_libraries(stillframe_doc_code PRIVATE stillframe::vulkan stillframe::opengl stillframe::media)
stillframe_unoptimised(stillframe_doc_code)
target_compile_options(stillframe_doc_code PRIVATE -Wno-unused)

function(stillframe_doc_code page language)
    cmake_path(GET page STEM name)
    set(source "${CMAKE_CURRENT_BINARY_DIR}/${name}.${language}")
    add_custom_command(
        OUTPUT "${source}"
        COMMAND "${CMAKE_COMMAND}" "-DPAGE=${PROJECT_SOURCE_DIR}/${page}" -DLANGUAGE=${language} "-DOUTPUT=${source}"
                -P "${CMAKE_CURRENT_SOURCE_DIR}/extract.cmake"
        DEPENDS extract.cmake "${PROJECT_SOURCE_DIR}/${page}"
        COMMENT "Taking the code from ${page}"
        VERBATIM)
    target_sources(stillframe_doc_code PRIVATE "${source}")
endfunction()

stillframe_doc_code(docs/c.md c)
stillframe_doc_code(docs/love.md lua) # tests/c runs this one.
stillframe_doc_code(docs/vulkan.md cpp)
stillframe_doc_code(docs/opengl.md cpp)
stillframe_doc_code(README.md cpp)
