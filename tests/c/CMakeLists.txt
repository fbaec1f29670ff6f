find_package(Vulkan REQUIRED)

# Each public header compiles alone, and the C ones as C99 too.
file(GLOB headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/include/stillframe/*")
add_library(stillframe_headers_alone OBJECT)
stillframe_target(stillframe_headers_alone)
stillframe_engine_standards(stillframe_headers_alone)
target_link_libraries(stillframe_headers_alone PRIVATE stillframe::base Vulkan::Headers)
stillframe_unoptimised(stillframe_headers_alone)
set(functions "")
foreach(header IN LISTS headers)
    cmake_path(GET header FILENAME name)
    set(languages cpp)
    if(name MATCHES "\\.h$")
        list(APPEND languages c)
        file(READ "${header}" text)
        string(REGEX MATCHALL "\nSTILLFRAME_API [^(]+" declared "${text}")
        list(TRANSFORM declared REPLACE ".*[ *\n](stillframe_[a-z_]+)$" "C_FUNCTION(\\1)\n")
        string(APPEND functions ${declared})
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${header}")
    endif()
    foreach(language IN LISTS languages)
        file(CONFIGURE OUTPUT alone/${name}.${language} CONTENT "#include <stillframe/${name}>\n")
        target_sources(stillframe_headers_alone PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/alone/${name}.${language}")
    endforeach()
endforeach()
file(CONFIGURE OUTPUT generated/c_functions.inc CONTENT "${functions}")

stillframe_c_library(stillframe_c_lean OFF OFF)

stillframe_test(c_tests api_test.cpp hosts_test.cpp)
target_include_directories(c_tests PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
target_compile_definitions(c_tests PRIVATE
    STILLFRAME_PROJECT="${PROJECT_SOURCE_DIR}" STILLFRAME_BUILD="${PROJECT_BINARY_DIR}"
    STILLFRAME_VERSION="${PROJECT_VERSION}" WHOLE_LIBRARY="$<TARGET_FILE:stillframe_c>"
    LEAN_LIBRARY="$<TARGET_FILE:stillframe_c_lean>")
target_link_libraries(c_tests PRIVATE stillframe::c stillframe_test_files stillframe_gl_host ${CMAKE_DL_LIBS})
add_dependencies(c_tests example-sdl2-vulkan stillframe_c_lean stillframe_doc_code stillframe_love)
