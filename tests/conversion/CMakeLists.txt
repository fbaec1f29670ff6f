stillframe_test(conversion_tests converter.cpp reference.cpp texels.cpp
                color_test.cpp driver_test.cpp pairing_test.cpp rendered_test.cpp)
target_link_libraries(conversion_tests PRIVATE stillframe_test_host)
stillframe_embed_shader(conversion_tests shaders/fetch.comp fetch_row)
stillframe_embed_shader(conversion_tests shaders/paint.vert paint_vertices)
stillframe_embed_shader(conversion_tests shaders/paint.frag paint_depth)
stillframe_embed_shader(conversion_tests shaders/paint.frag paint_floats DEFINES TEXEL=vec4)
stillframe_embed_shader(conversion_tests shaders/paint.frag paint_integers DEFINES TEXEL=uvec4)

if(STILLFRAME_APPS)
    target_sources(conversion_tests PRIVATE files_test.cpp)
    target_link_libraries(conversion_tests PRIVATE stillframe_test_files stillframe::media)
endif()

stillframe_test_on(conversion_tests opengl33 EXCEPT Vulkan*)
# Tiling and files are the same on ES.
stillframe_test_on(conversion_tests es EXCEPT Vulkan* Files.* Clips.* Pairings.PackResultsBeyond*)
# These make hundreds of pipelines for tiny pictures, and Mesa compiles narrow vectors sooner.
set_property(TEST conversion_tests.opengl33 conversion_tests.es APPEND PROPERTY ENVIRONMENT LP_NATIVE_VECTOR_WIDTH=128)

# These two pass over every pixel.
set_source_files_properties(reference.cpp texels.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>
                            SKIP_PRECOMPILE_HEADERS ON)
