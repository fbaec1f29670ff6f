find_package(fmt REQUIRED)
find_package(PNG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(STILLFRAME_TURBOJPEG REQUIRED IMPORTED_TARGET libturbojpeg)

stillframe_test(cli_tests authoring_test.cpp demo_test.cpp harness.cpp parameters_test.cpp pictures_test.cpp render_test.cpp
                view_test.cpp)
target_compile_definitions(cli_tests PRIVATE STILLFRAME_PROGRAM="$<TARGET_FILE:stillframe>"
                                             STILLFRAME_PROJECT="${PROJECT_SOURCE_DIR}")
target_link_libraries(cli_tests PRIVATE stillframe_arguments stillframe_test_support fmt::fmt PNG::PNG
                                        PkgConfig::STILLFRAME_TURBOJPEG)
add_dependencies(cli_tests stillframe)
