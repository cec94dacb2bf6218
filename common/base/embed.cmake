# Joins the files in INPUTS into one C++ string literal, and writes that to OUTPUT.
set(text "")
foreach(input IN LISTS INPUTS)
    file(READ "${input}" part)
    string(APPEND text "${part}")
endforeach()
file(WRITE "${OUTPUT}" "R\"embedded(${text})embedded\"\n")
