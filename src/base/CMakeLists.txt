stillframe_library(base CORE format.cpp names.cpp pixels.cpp recycler.cpp worker.cpp)
target_link_libraries(stillframe_base PUBLIC Threads::Threads)
