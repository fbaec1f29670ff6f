function(stillframe_c_settings target)
    stillframe_target(${target})
    stillframe_unity(${target})
    stillframe_engine_standards(${target})
    # A program in C needs no C++ compiler to use it.
    set_target_properties(${target} PROPERTIES INTERFACE_COMPILE_FEATURES "" POSITION_INDEPENDENT_CODE ON
                                               CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
                                         PRIVATE "${PROJECT_SOURCE_DIR}/src")
    target_compile_definitions(${target} PRIVATE STILLFRAME_C_BUILDING)
    target_link_libraries(${target} PRIVATE stillframe::render $<TARGET_NAME_IF_EXISTS:stillframe_vulkan>
                                            $<TARGET_NAME_IF_EXISTS:stillframe_opengl>)
endfunction()

# The part that every build has. The tests link it a second time, without the optional parts.
add_library(stillframe_c_common OBJECT EXCLUDE_FROM_ALL boundary.cpp drawing.cpp gpu.cpp player.cpp presets.cpp
            reads.cpp $<$<BOOL:${STILLFRAME_VULKAN}>:vulkan.cpp> $<$<BOOL:${STILLFRAME_OPENGL}>:opengl.cpp>)
stillframe_c_settings(stillframe_c_common)
target_compile_definitions(stillframe_c_common PRIVATE STILLFRAME_VERSION="${PROJECT_VERSION}" VK_NO_PROTOTYPES)

# stillframe_c_library(TARGET WITH_MEDIA WITH_AUTHORING) makes the shared library, which exports only the C API.
function(stillframe_c_library target with_media with_authoring)
    set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
    add_library(${target} SHARED $<TARGET_OBJECTS:stillframe_c_common>)
    stillframe_c_settings(${target})
    if(with_media)
        target_sources(${target} PRIVATE "${here}/media.cpp")
        target_link_libraries(${target} PRIVATE stillframe::media)
    endif()
    if(with_authoring)
        target_sources(${target} PRIVATE "${here}/files.cpp")
        target_link_libraries(${target} PRIVATE stillframe::authoring)
    endif()
    if(NOT with_media OR NOT with_authoring)
        target_sources(${target} PRIVATE "${here}/left_out.cpp")
        target_compile_definitions(${target} PRIVATE STILLFRAME_MEDIA=$<BOOL:${with_media}>
                                                     STILLFRAME_AUTHORING=$<BOOL:${with_authoring}>)
    endif()
    if(APPLE)
        target_link_options(${target} PRIVATE "LINKER:-exported_symbol,_stillframe_*")
    elseif(MINGW)
        # So that a game ships one DLL, without the compiler's three.
        target_link_options(${target} PRIVATE -static)
    elseif(NOT WIN32)
        target_link_options(${target} PRIVATE "LINKER:--version-script=${here}/exports.map")
        set_target_properties(${target} PROPERTIES LINK_DEPENDS "${here}/exports.map")
    endif()
endfunction()

stillframe_c_library(stillframe_c ${STILLFRAME_MEDIA} ${STILLFRAME_AUTHORING})
stillframe_product(stillframe_c c)
set_target_properties(stillframe_c PROPERTIES OUTPUT_NAME stillframe VERSION ${PROJECT_VERSION}
                                              SOVERSION ${PROJECT_VERSION_MAJOR})

# The layout is for GNU ld alone: gold refuses it, and lld makes a library whose exceptions cannot be caught. So it is
# left out wherever someone else may have chosen the linker.
if(PROJECT_IS_TOP_LEVEL AND LINUX AND CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT CMAKE_LINKER_TYPE
   AND NOT "${CMAKE_CXX_FLAGS} ${CMAKE_SHARED_LINKER_FLAGS}" MATCHES "-fuse-ld")
    set(layout "${CMAKE_CURRENT_SOURCE_DIR}/frame_layout.ld")
    target_compile_options(stillframe_c_common PRIVATE -ffunction-sections) # So that it can name a function.
    target_link_options(stillframe_c PRIVATE "LINKER:--script=${layout}")
    set_property(TARGET stillframe_c APPEND PROPERTY LINK_DEPENDS "${layout}")
    set_target_properties(stillframe_c PROPERTIES LINKER_TYPE BFD)
endif()
