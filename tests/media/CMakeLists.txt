find_package(PkgConfig REQUIRED)
pkg_check_modules(STILLFRAME_DECODERS REQUIRED IMPORTED_TARGET libpng libjpeg OpenEXR)

stillframe_test(media_test fixture.cpp encode_test.cpp recorder_test.cpp saver_test.cpp)
target_link_libraries(media_test PRIVATE stillframe::media PkgConfig::STILLFRAME_DECODERS)
if(STILLFRAME_SANITIZE STREQUAL thread)
    # These spend their time in ffmpeg, on the same threads as the other recordings.
    set_property(TEST media_test APPEND PROPERTY ENVIRONMENT "GTEST_FILTER=-Videos.*")
endif()
