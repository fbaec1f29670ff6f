find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Vulkan REQUIRED)
pkg_check_modules(STILLFRAME_STB REQUIRED IMPORTED_TARGET stb)

stillframe_program(stillframe-bench drawing.cpp files.cpp loop.cpp main.cpp passes.cpp probes.cpp readers.cpp
                   reading.cpp report.cpp scene.cpp)
target_link_libraries(stillframe-bench PRIVATE stillframe_host stillframe::media CLI11::CLI11 fmt::fmt
                                               nlohmann_json::nlohmann_json PkgConfig::STILLFRAME_STB ${CMAKE_DL_LIBS})
stillframe_embed_shader(stillframe-bench shaders/load.comp load_comp)
stillframe_embed_shader(stillframe-bench shaders/mix.vert mix_vert)
stillframe_embed_shader(stillframe-bench shaders/mix.frag mix_frag)
# Nothing in these is timed, and their libraries are slow to optimise.
set_source_files_properties(main.cpp report.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O0>)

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
    add_test(NAME bench_smoke COMMAND stillframe-bench --smoke --validate --check)
    set_tests_properties(bench_smoke PROPERTIES FAIL_REGULAR_EXPRESSION "ffmpeg is missing;render` is not;did not load")
endif()
