stillframe_library(media
    encode.cpp exr.cpp jpeg.cpp png.cpp
    file_linux.cpp os_linux.cpp process_linux.cpp
    names.cpp picture_file.cpp saver.cpp
    ffmpeg_arguments.cpp letterbox.cpp matroska.cpp recorder.cpp sequence.cpp video.cpp)
target_link_libraries(stillframe_media PUBLIC stillframe::base PRIVATE PkgConfig::STILLFRAME_CODECS)
# At -O2, g++ leaves the row filter without vector instructions.
set_source_files_properties(png.cpp PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-ftree-vectorize>)
