find_package(PkgConfig REQUIRED)
find_package(OpenEXR 3 REQUIRED)
pkg_check_modules(STILLFRAME_CODECS REQUIRED IMPORTED_TARGET libisal libturbojpeg)

stillframe_library(media encode.cpp exr.cpp jpeg.cpp names.cpp os_posix.cpp picture_file.cpp png.cpp saver.cpp)
target_link_libraries(stillframe_media PUBLIC stillframe::base PRIVATE OpenEXR::OpenEXR PkgConfig::STILLFRAME_CODECS)
# At -O2, g++ leaves the row filter without vector instructions.
set_source_files_properties(png.cpp PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
