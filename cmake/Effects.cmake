set(STILLFRAME_EMBED_EFFECTS "" CACHE FILEPATH
    "A stillframe-embed-effects of this version to run instead of building one. Cross builds need it")

function(stillframe_ask_for_embed_effects)
    message(FATAL_ERROR "Set STILLFRAME_EMBED_EFFECTS to a stillframe-embed-effects that runs on this machine. "
                        "A native build of Stillframe makes one, and installs it.")
endfunction()

# stillframe_embed_effects(TARGET NAMESPACE ns NAME basename FILES a.glsl...) compiles effects into TARGET.
# `#include "basename.hpp"` then declares `stillframe::Effect ns::a()` for each file, and `ns::all()`.
# Call it from the folder that made TARGET.
function(stillframe_embed_effects target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAMESPACE;NAME" "FILES")
    if(NOT arg_NAMESPACE OR NOT arg_NAME OR NOT arg_FILES)
        message(FATAL_ERROR "stillframe_embed_effects needs NAMESPACE, NAME and FILES")
    endif()
    if(STILLFRAME_EMBED_EFFECTS)
        set(program "${STILLFRAME_EMBED_EFFECTS}")
    elseif(TARGET stillframe::embed_effects AND NOT CMAKE_CROSSCOMPILING)
        set(program "$<TARGET_FILE:stillframe::embed_effects>")
    else()
        stillframe_ask_for_embed_effects()
    endif()
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/embedded")
    file(MAKE_DIRECTORY "${folder}")
    set(output "${folder}/${arg_NAME}")
    # The prelude and the helpers of effects/lib are inside the program, so depending on it covers them.
    add_custom_command(
        OUTPUT "${output}.hpp" "${output}.cpp"
        COMMAND "${program}" ${arg_NAMESPACE} "${output}" ${arg_FILES}
        DEPENDS "${program}" ${arg_FILES}
        WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
        COMMENT "Compiling ${arg_NAME}"
        VERBATIM)
    target_sources(${target} PRIVATE "${output}.hpp" "${output}.cpp")
    target_include_directories(${target} SYSTEM PRIVATE "${folder}")
endfunction()
