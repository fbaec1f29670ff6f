pkg_check_modules(STILLFRAME_IMGUI REQUIRED IMPORTED_TARGET imgui)
find_file(STILLFRAME_FONT Roboto-Regular.ttf PATHS /usr/share/fonts/truetype/roboto/unhinted/RobotoTTF REQUIRED
          DOC "The TrueType font that is built into the viewer")

file(READ "${STILLFRAME_FONT}" font_bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," font_bytes "${font_bytes}")
file(CONFIGURE OUTPUT font_file.cpp @ONLY CONTENT [[
#include <span>
namespace view {
std::span<const unsigned char> font_file() {
    static const unsigned char bytes[] = {@font_bytes@};
    return bytes;
}
}
]])

if(STILLFRAME_INSTALL)
    install(FILES "${PROJECT_SOURCE_DIR}/THIRD_PARTY" TYPE DOC)
    # The licences of what the programs link statically, where Debian keeps them.
    foreach(package glslang-dev spirv-tools libspirv-cross-c-shared-dev libimgui-dev libcli11-dev libglm-dev libstb-dev)
        install(FILES /usr/share/doc/${package}/copyright TYPE DOC RENAME copyright.${package} OPTIONAL)
    endforeach()
endif()

add_library(stillframe_view OBJECT dialog.cpp document.cpp easing_editor.cpp editor_actions.cpp editor_panels.cpp
            files.cpp gif_export.cpp gui.cpp inspector.cpp stage.cpp view.cpp widget_painter.cpp widgets.cpp
            "${CMAKE_CURRENT_BINARY_DIR}/font_file.cpp")
stillframe_target(stillframe_view)
stillframe_unity(stillframe_view)
target_include_directories(stillframe_view PRIVATE ..)
target_compile_definitions(stillframe_view PRIVATE GLFW_INCLUDE_NONE)
target_link_libraries(stillframe_view PRIVATE stillframe_arguments stillframe_gl_host stillframe::media glfw
                                              PkgConfig::STILLFRAME_IMGUI PkgConfig::STILLFRAME_PIXBUF)
target_link_libraries(stillframe PRIVATE stillframe_view)
# Laying out widgets takes far longer to optimise than it ever runs.
stillframe_unoptimised(stillframe_view)
