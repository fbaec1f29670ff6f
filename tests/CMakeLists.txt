find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

# The tests share one precompiled header, which holds only for these very options.
function(stillframe_test_options name)
    target_link_libraries(${name} PRIVATE GTest::gmock_main rapidcheck)
    # rapidcheck's headers use std::aligned_storage, which C++23 deprecates.
    target_compile_options(${name} PRIVATE -Wno-deprecated-declarations)
    target_compile_options(${name} PRIVATE -pthread) # Some tests get it from their libraries.
    # Tests spend longer compiling than running.
    target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-O0>)
endfunction()

file(CONFIGURE OUTPUT precompiled.cpp CONTENT "int main() {}\n")
stillframe_program(test_headers "${CMAKE_CURRENT_BINARY_DIR}/precompiled.cpp")
stillframe_test_options(test_headers)
target_precompile_headers(test_headers PRIVATE <algorithm> <chrono> <filesystem> <format> <fstream> <future> <random>
                          <ranges> <thread> <gmock/gmock.h>)

# stillframe_test(NAME SOURCE...) makes one GoogleTest program, which CTest runs as one test.
function(stillframe_test name)
    stillframe_program(${name} ${ARGN})
    stillframe_unity(${name})
    stillframe_test_options(${name})
    target_precompile_headers(${name} REUSE_FROM test_headers)
    target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}/tests")
    add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")
endfunction()

# stillframe_test_on(NAME DRIVER [EXCEPT PATTERN...]) runs such a program again on a driver of support/host.hpp.
# For the two oldest, Mesa is told to offer no more than macOS or an old phone does.
function(stillframe_test_on name driver)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "EXCEPT")
    list(JOIN arg_EXCEPT ":" except)
    add_test(NAME ${name}.${driver} COMMAND ${name} --gtest_brief=1 "--gtest_filter=*-${except}")
    set(environment RC_PARAMS=seed=1 STILLFRAME_TEST_DRIVER=${driver})
    if(driver MATCHES "^(opengl33|es)$")
        set(absent "-GL_ARB_compute_shader -GL_ARB_buffer_storage -GL_ARB_copy_image -GL_ARB_stencil_texturing")
        list(APPEND environment MESA_GL_VERSION_OVERRIDE=3.3 MESA_GLSL_VERSION_OVERRIDE=330
             MESA_GLES_VERSION_OVERRIDE=3.0 "MESA_EXTENSION_OVERRIDE=${absent}")
    endif()
    set_tests_properties(${name}.${driver} PROPERTIES ENVIRONMENT "${environment}")
endfunction()

add_subdirectory(core)
add_subdirectory(authoring)
if(STILLFRAME_MEDIA)
    add_subdirectory(media)
    add_subdirectory(fuzz)
endif()
if(STILLFRAME_VULKAN)
    add_subdirectory(layer)
    add_subdirectory(support)
    add_subdirectory(gpu)
    add_subdirectory(vulkan)
    add_subdirectory(opengl)
    add_subdirectory(conversion)
    add_subdirectory(stress)
endif()
if(STILLFRAME_UNREAL AND STILLFRAME_VULKAN)
    add_subdirectory(unreal)
endif()
if(STILLFRAME_APPS)
    add_subdirectory(c)
    add_subdirectory(cli)
    add_subdirectory(docs)
    add_subdirectory(examples)
endif()
if(STILLFRAME_APPS AND STILLFRAME_INSTALL)
    add_subdirectory(package)
endif()
