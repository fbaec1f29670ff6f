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

# stillframe_library(NAME [CORE] SOURCE...) makes stillframe::NAME.
# CORE libraries do without exceptions and RTTI, as game engines do.
function(stillframe_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "CORE" "" "")
    set(target stillframe_${name})
    add_library(${target} STATIC ${arg_UNPARSED_ARGUMENTS})
    add_library(stillframe::${name} ALIAS ${target})
    stillframe_target(${target})
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_include_directories(${target} PUBLIC "${PROJECT_SOURCE_DIR}/include" PRIVATE "${PROJECT_SOURCE_DIR}/src")
    if(arg_CORE AND NOT MSVC)
        target_compile_options(${target} PRIVATE -fno-exceptions -fno-rtti)
    endif()
endfunction()

# stillframe_program(NAME SOURCE...) makes a host program, which sees the public headers and apps/.
function(stillframe_program name)
    add_executable(${name} ${ARGN})
    stillframe_target(${name})
    target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/apps")
endfunction()
