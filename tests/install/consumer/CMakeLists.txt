# Someone else's project. It fetches redstep if given a git URL, and otherwise finds it installed.
cmake_minimum_required(VERSION 4.4)
project(lamp_engine CXX)

if(REDSTEP_URL)
  include(FetchContent)
  FetchContent_Declare(redstep GIT_REPOSITORY ${REDSTEP_URL} GIT_TAG ${REDSTEP_TAG})
  FetchContent_MakeAvailable(redstep)
else()
  find_package(redstep REQUIRED)
endif()
find_package(GTest REQUIRED)

add_executable(lamp_engine_test lamp_engine_test.cc)
target_link_libraries(lamp_engine_test PRIVATE redstep::conformance GTest::gtest_main)
