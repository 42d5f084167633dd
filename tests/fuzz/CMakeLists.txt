# Adds the libFuzzer program <name>_fuzzer from <name>_fuzzer.cc. Other builds only list the
# source, for the linter.
add_custom_target(fuzzers)
function(redstep_fuzzer name)
  if(REDSTEP_LIBFUZZER)
    add_executable(${name}_fuzzer ${name}_fuzzer.cc)
    target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name}_fuzzer OBJECT EXCLUDE_FROM_ALL ${name}_fuzzer.cc)
  endif()
  redstep_configure(${name}_fuzzer)
  target_link_libraries(${name}_fuzzer PRIVATE ${ARGN})
  add_dependencies(fuzzers ${name}_fuzzer)
endfunction()

redstep_fuzzer(block_state redstep_corpus)
redstep_fuzzer(case redstep_corpus)
redstep_fuzzer(engine redstep_corpus redstep_engine redstep_generators redstep_oracles)
redstep_fuzzer(nbt redstep_corpus)
redstep_fuzzer(protocol redstep_corpus)
redstep_fuzzer(schematic redstep_corpus)
redstep_fuzzer(snbt redstep_corpus)

if(REDSTEP_LIBFUZZER)
  # Tracing every comparison in the search for near names would take nearly all the time.
  set_source_files_properties(../../model/world/block_text.cc TARGET_DIRECTORY redstep_world
    PROPERTIES COMPILE_OPTIONS -fno-sanitize-coverage=trace-cmp)
  # Not the whole harness, which would bring both engines with it.
  target_sources(protocol_fuzzer PRIVATE
    ../../harness/protocol/messages.cc ../../harness/protocol/told_world.cc)
endif()
