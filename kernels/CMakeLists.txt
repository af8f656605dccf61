# Compiles the CPU's step for the instruction set NAME, with the remaining arguments as flags.
function(hastings_add_instruction_set name)
  hastings_add_objects(${name} cpu/step_entry.cpp)
  target_compile_definitions(hastings_${name} PRIVATE HASTINGS_ISA=${name})
  # These two GCC passes reorder each Philox round, which lengthens it and spills its inputs.
  target_compile_options(hastings_${name} PRIVATE ${ARGN} -fno-tree-ter -fno-tree-reassoc)
  set_target_properties(hastings_${name} PROPERTIES UNITY_BUILD OFF)
  if(HASTINGS_SANITIZE)
    target_compile_options(hastings_${name} PRIVATE ${HASTINGS_SIMD_SANITIZER_EXCLUSIONS})
  else()
    # Also in a debug build, where the linker could otherwise share inline functions between sets.
    target_compile_options(hastings_${name} PRIVATE -O2)
  endif()
endfunction()

if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  hastings_add_instruction_set(baseline)
else()
  hastings_add_instruction_set(baseline -mno-avx)
  # Under the sanitizers each set takes minutes to build, and all have the same source.
  if(NOT HASTINGS_SANITIZE)
    target_compile_definitions(hastings_private INTERFACE HASTINGS_WITH_AVX)
    hastings_add_instruction_set(avx2 -mavx2 -mfma -mno-avx512f)
    hastings_add_instruction_set(avx512 -mavx512bw -mavx512dq -mavx512vl -mavx512cd -mfma -mprefer-vector-width=512)
  endif()
endif()

if(HASTINGS_WITH_CUDA)
  target_sources(hastings PRIVATE cuda/random_words.cu cuda/reductions.cu cuda/replica_exchange.cu)
endif()
