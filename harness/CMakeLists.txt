redstep_library(harness FOLDERS . EXCLUDE "/cli/[^/]*$"
  LINKS redstep_corpus redstep_engine redstep_generators redstep_oracles absl::time pugixml::pugixml)

# The report's page, style and script go into the library.
foreach(file page.html page.css drawings.js tracks.js page.js)
  file(READ report/page/${file} ${file})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/page/${file})
endforeach()
configure_file(report/page_files.cc.in page_files.cc @ONLY)
target_sources(redstep_harness PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page_files.cc)

# What another project links to test its own engine with gtest/conformance.h.
add_library(redstep_conformance INTERFACE)
redstep_export(conformance)
target_link_libraries(redstep_conformance INTERFACE
  redstep_corpus redstep_generators redstep_oracles)
target_compile_definitions(redstep_conformance INTERFACE
  $<BUILD_INTERFACE:REDSTEP_CORPUS_DIR="${PROJECT_SOURCE_DIR}/corpus/cases">
  $<INSTALL_INTERFACE:REDSTEP_CORPUS_DIR="$<INSTALL_PREFIX>/${CMAKE_INSTALL_DATADIR}/redstep/cases">)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cc)
add_executable(redstep ${cli_sources})
redstep_configure(redstep)
target_link_libraries(redstep PRIVATE redstep_harness CLI11::CLI11)
target_compile_definitions(redstep PRIVATE REDSTEP_VERSION="${PROJECT_VERSION}")
set_target_properties(redstep PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# The commands only parse and print, and their libraries are slow to optimise. Not -O0: the linker
# would give the whole program these files' copies of std::string and other templates.
if(CMAKE_CXX_FLAGS_RELEASE MATCHES "-O[23]")
  target_compile_options(redstep PRIVATE $<$<CONFIG:Release>:-O1>)
  set_target_properties(redstep PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
endif()
