cmake_minimum_required(VERSION 4.4)
project(redstep VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Differential conformance harness for Minecraft Java redstone")

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "redstep needs GCC 16; ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}")
endif()

option(REDSTEP_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(REDSTEP_LIBFUZZER "Link the programs in tests/fuzz with libFuzzer (Clang)" OFF)
option(REDSTEP_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

find_package(absl REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(ZLIB REQUIRED)

include(GNUInstallDirs)
include(cmake/targets.cmake)

add_subdirectory(model)
add_subdirectory(engine)
add_subdirectory(oracles)
add_subdirectory(generators)
add_subdirectory(corpus)
add_subdirectory(harness)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/install.cmake)
endif()
if(REDSTEP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(REDSTEP_TESTS OR REDSTEP_LIBFUZZER)
  add_subdirectory(tests/fuzz)
endif()
