# The compiler settings that every target of this project shares.
function(stillframe_target name)
    target_compile_features(${name} PUBLIC cxx_std_20)
    if(MSVC)
        target_compile_options(${name} PRIVATE /W4)
    else()
        # Vulkan's structs are meant to be filled in part, with the rest zero.
        target_compile_options(${name} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wundef -Wconversion
                                               -Wno-sign-conversion -Wno-missing-field-initializers)
    endif()
    set_target_properties(${name} PROPERTIES COMPILE_WARNING_AS_ERROR ${STILLFRAME_WERROR})
    if(STILLFRAME_SANITIZE)
        # The vptr check needs RTTI, which the core does without.
        target_compile_options(${name} PRIVATE -fsanitize=${STILLFRAME_SANITIZE} -fno-sanitize=vptr
                                               -fno-sanitize-recover=all)
        target_link_options(${name} PUBLIC -fsanitize=${STILLFRAME_SANITIZE})
    endif()
endfunction()

# For what an engine compiles with its own toolchain, which is C++20 in Unreal, and for checks of the public headers.
function(stillframe_engine_standards name)
    set_target_properties(${name} PROPERTIES CXX_STANDARD 20 C_STANDARD 99)
endfunction()

# Compiles a target's sources as one file, since most of the time goes on the headers and templates that they share.
# A source with options of its own stays apart.
function(stillframe_unity name)
    if(NOT STILLFRAME_UNITY)
        return()
    endif()
    set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    # g++ takes a private class in an included file for one in a header.
    target_compile_options(${name} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
endfunction()

# For code that nothing times, and that takes longer to optimise than it ever runs.
function(stillframe_unoptimised name)
    target_compile_options(${name} PRIVATE $<$<AND:$<CONFIG:Release>,$<NOT:$<BOOL:${MSVC}>>>:-O0>)
endfunction()

# stillframe_product(TARGET NAME) offers TARGET to other projects as stillframe::NAME, here and once it is installed.
function(stillframe_product target name)
    get_target_property(type ${target} TYPE)
    if(type STREQUAL EXECUTABLE)
        add_executable(stillframe::${name} ALIAS ${target})
    else()
        add_library(stillframe::${name} ALIAS ${target})
    endif()
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
    set_property(GLOBAL APPEND PROPERTY STILLFRAME_PRODUCTS ${target})
    # Another project builds only what it links.
    if(NOT PROJECT_IS_TOP_LEVEL AND NOT STILLFRAME_INSTALL)
        set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
endfunction()

# stillframe_library(NAME [CORE] SOURCE...) makes stillframe::NAME, and finds what Dependencies.cmake lists for it.
# CORE libraries keep to C++20, and do without exceptions and RTTI, as game engines do.
function(stillframe_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "CORE" "" "")
    set(target stillframe_${name})
    stillframe_find_for(${name} problem)
    if(problem)
        message(FATAL_ERROR "${problem} docs/building.md lists what each option needs.")
    endif()
    add_library(${target} STATIC ${arg_UNPARSED_ARGUMENTS})
    stillframe_product(${target} ${name})
    stillframe_target(${target})
    stillframe_unity(${target})
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
                                         PRIVATE "${PROJECT_SOURCE_DIR}/src")
    if(arg_CORE)
        stillframe_engine_standards(${target})
    endif()
    if(arg_CORE AND NOT MSVC)
        target_compile_options(${target} PRIVATE -fno-exceptions -fno-rtti)
        # Each frame would have more cold code to fetch: the table's stubs, and helpers that could not be inlined.
        target_compile_options(${target} PRIVATE "$<$<PLATFORM_ID:Linux>:-fno-plt;-fno-semantic-interposition>")
    endif()
endfunction()

# stillframe_program(NAME SOURCE...) makes a host program, which sees the public headers and apps/.
function(stillframe_program name)
    add_executable(${name} ${ARGN})
    stillframe_target(${name})
    target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/apps")
endfunction()
