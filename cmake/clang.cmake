# A toolchain file: Clang, with the standard library of the g++ on the PATH. Left to itself, Clang
# takes the distribution's, which may be too old.
set(CMAKE_CXX_COMPILER clang++-22)
execute_process(COMMAND g++ -print-libgcc-file-name OUTPUT_VARIABLE libgcc
  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
cmake_path(GET libgcc PARENT_PATH gcc_folder)
cmake_path(NORMAL_PATH gcc_folder)
set(CMAKE_CXX_FLAGS_INIT "--gcc-install-dir=${gcc_folder}")
