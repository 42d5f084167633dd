# engine/base holds no fault and is built once. The rest is built twice (faults/fault.h).
redstep_library(engine_base FOLDERS base LINKS redstep_world absl::flat_hash_map
  absl::inlined_vector)
redstep_library(engine_faulty FOLDERS . EXCLUDE "/base/[^/]*$" "/engine\\.cc$"
  LINKS redstep_engine_base)
target_compile_definitions(redstep_engine_faulty PRIVATE REDSTEP_FAULTY)
redstep_library(engine FOLDERS . EXCLUDE "/base/[^/]*$" "/faults/[^/]*$"
  LINKS redstep_engine_base redstep_engine_faulty)
# The faulty build has all the same code, so the linter and editors need read it only once.
set_target_properties(redstep_engine PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
