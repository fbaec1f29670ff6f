find_package(CLI11 REQUIRED)
find_package(glm REQUIRED)
find_package(glfw3 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(spirv_cross_core CONFIG REQUIRED)
find_package(spirv_cross_glsl CONFIG REQUIRED)
pkg_check_modules(STILLFRAME_PIXBUF REQUIRED IMPORTED_TARGET gdk-pixbuf-2.0 libjpeg libpng libwebp)

add_library(stillframe_arguments STATIC arguments.cpp effect_arguments.cpp)
stillframe_target(stillframe_arguments)
stillframe_unity(stillframe_arguments)
target_link_libraries(stillframe_arguments PUBLIC stillframe_host stillframe::authoring)

stillframe_program(stillframe
    main.cpp check.cpp effects.cpp interrupt.cpp input_picture.cpp picture_damage.cpp picture_file.cpp window.cpp
    demo/demo.cpp demo/film.cpp demo/game.cpp demo/gl_painter.cpp demo/hud.cpp demo/renderer.cpp demo/scene.cpp
    demo/vulkan_painter.cpp graphics/gl_graphics.cpp graphics/graphics.cpp graphics/vulkan_graphics.cpp
    render/plan.cpp render/render.cpp render/sink.cpp)
stillframe_unity(stillframe)
target_include_directories(stillframe PRIVATE .)
target_compile_definitions(stillframe PRIVATE STILLFRAME_VERSION="${PROJECT_VERSION}" GLFW_INCLUDE_NONE)
target_link_libraries(stillframe PRIVATE stillframe_arguments stillframe_host stillframe_gl_host stillframe::media
                                         CLI11::CLI11 glm::glm glfw spirv-cross-glsl PkgConfig::STILLFRAME_PIXBUF)
# CLI11 takes far longer to optimise than it ever runs.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)

stillframe_embed_effects(stillframe NAMESPACE cli::render_effects NAME render_effects FILES render/premultiply_light.glsl)
stillframe_embed_shader(stillframe demo/shaders/mesh.vert demo_mesh)
stillframe_embed_shader(stillframe demo/shaders/mesh.vert demo_shadow DEFINES SHADOW)
stillframe_embed_shader(stillframe demo/shaders/mesh.frag demo_solid)
stillframe_embed_shader(stillframe demo/shaders/mesh.frag demo_water DEFINES WATER)
stillframe_embed_shader(stillframe demo/shaders/screen.vert demo_screen)
stillframe_embed_shader(stillframe demo/shaders/sky.frag demo_sky)
stillframe_embed_shader(stillframe demo/shaders/bloom.frag demo_bright)
stillframe_embed_shader(stillframe demo/shaders/bloom.frag demo_blur_x DEFINES BLUR=x)
stillframe_embed_shader(stillframe demo/shaders/bloom.frag demo_blur_y DEFINES BLUR=y)
stillframe_embed_shader(stillframe demo/shaders/tonemap.frag demo_tonemap)
stillframe_embed_shader(stillframe demo/shaders/hud.vert demo_hud_vertex)
stillframe_embed_shader(stillframe demo/shaders/hud.frag demo_hud_fragment)

add_subdirectory(view)
