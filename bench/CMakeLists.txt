find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Vulkan REQUIRED)
pkg_check_modules(STILLFRAME_STB REQUIRED IMPORTED_TARGET stb)
pkg_check_modules(STILLFRAME_SFML REQUIRED IMPORTED_TARGET sfml-graphics)

# Nothing in these is timed, and their libraries are slow to optimise. At -O0, though, the linker could give timed code
# their copies of inline functions.
add_library(stillframe_bench_reports OBJECT chart.cpp main.cpp report.cpp survey.cpp)
stillframe_target(stillframe_bench_reports)
stillframe_unity(stillframe_bench_reports)
target_compile_options(stillframe_bench_reports PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(stillframe_bench_reports PUBLIC stillframe_host stillframe::c
                                               PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)

stillframe_program(stillframe-bench clients.cpp drawing.cpp files.cpp loop.cpp opengl.cpp probes.cpp readers.cpp
                   reading.cpp scene.cpp sfml.cpp survey_items.cpp tools.cpp vulkan.cpp vulkan_passes.cpp)
stillframe_unity(stillframe-bench)
target_link_libraries(stillframe-bench PRIVATE stillframe_bench_reports stillframe_gl_host stillframe::authoring
                                               stillframe::media PkgConfig::STILLFRAME_SFML PkgConfig::STILLFRAME_STB
                                               ${CMAKE_DL_LIBS})
stillframe_embed_shader(stillframe-bench shaders/load.comp load_comp)
stillframe_embed_shader(stillframe-bench shaders/mix.vert mix_vert)
stillframe_embed_shader(stillframe-bench shaders/mix.frag mix_frag)
# Its operator new must not be inlined into what is timed.
set_source_files_properties(probes.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# PKG_CONFIG_PATH would also swap the codecs that are measured for those of that folder.
set(STILLFRAME_BENCH_PLACEBO "" CACHE PATH "Where a libplacebo other than the system's is installed")
list(PREPEND CMAKE_PREFIX_PATH ${STILLFRAME_BENCH_PLACEBO})
pkg_check_modules(STILLFRAME_PLACEBO IMPORTED_TARGET libplacebo>=4.208)
if(STILLFRAME_PLACEBO_FOUND)
    set_target_properties(stillframe-bench PROPERTIES ENABLE_EXPORTS ON)
    add_library(stillframe-bench-placebo MODULE placebo.cpp)
    stillframe_target(stillframe-bench-placebo)
    target_include_directories(stillframe-bench-placebo PRIVATE "${PROJECT_SOURCE_DIR}/apps"
                                                                "${PROJECT_SOURCE_DIR}/include")
    target_link_libraries(stillframe-bench-placebo PRIVATE stillframe-bench PkgConfig::STILLFRAME_PLACEBO Vulkan::Headers)
    set_target_properties(stillframe-bench-placebo PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY
                                                              "$<TARGET_FILE_DIR:stillframe-bench>")
endif()

if(STILLFRAME_TESTS)
    # In a smoke run only a fault can miss a row: wrong or unverified pixels, a lost read, a broken limit.
    set(smoke $<TARGET_FILE:stillframe-bench> --smoke --validate --check)
    add_test(NAME bench_smoke COMMAND xvfb-run --auto-servernum ${smoke})
    add_test(NAME bench_survey_smoke COMMAND ${smoke} --survey)
    add_test(NAME bench_chart_smoke COMMAND ${smoke} --chart chart.svg)
    set_tests_properties(bench_smoke PROPERTIES FAIL_REGULAR_EXPRESSION
                         "ffmpeg is missing;render` is not;did not load;needs a display;has no room")
endif()
