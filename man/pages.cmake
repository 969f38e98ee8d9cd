# Script mode, from the top of the repository: WRITER writes scdoc sources, and SCDOC turns each
# NAME.N.scd into OUTPUT/manN/NAME.N.
file(REMOVE_RECURSE "${OUTPUT}")
file(MAKE_DIRECTORY "${OUTPUT}/man1" "${OUTPUT}/man3" "${OUTPUT}/man5")
execute_process(COMMAND "${WRITER}" "${OUTPUT}" COMMAND_ERROR_IS_FATAL ANY)

file(GLOB sources "${OUTPUT}/*.scd")
foreach(source IN LISTS sources)
  get_filename_component(page "${source}" NAME_WLE)
  string(REGEX MATCH "[0-9]$" section "${page}")
  execute_process(COMMAND "${SCDOC}" INPUT_FILE "${source}"
                  OUTPUT_FILE "${OUTPUT}/man${section}/${page}" RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "scdoc refused ${source}")
  endif()
endforeach()
